// Has a context build a program once, and does what every back end's builds need: the dump, the profile and the count.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "amp/runtime/backend/context.hpp"
#include "amp/runtime/backend/disk_cache.hpp"
#include "amp/support/profile.hpp"
#include "amp/support/settings.hpp"
#include "amp/support/stats.hpp"

namespace amp::detail::runtime {

// Writes the source to the folder that AMP_DUMP names, if any.
inline void dump_source(const std::string& source, const std::string& name) {
  const std::string folder = get_dump_directory();
  if (folder.empty() || write_file(std::filesystem::path(folder) / (name + '-' + digest(source) + ".cl"), source))
    return;
  throw runtime_exception("cannot write kernels to \"" + folder + "\": set AMP_DUMP to a writable folder.");
}

inline std::shared_ptr<program> find_or_build(context& owner, const std::string& source, const std::string& name,
                                              std::string_view given_label) {
  owner.throw_if_lost();
  return owner.programs.find(name + '\n' + source, [&] {
    const std::string label(given_label.empty() ? name : given_label);
    const profile_scope scope("build", label);
    dump_source(source, name);
    std::shared_ptr<program> built = owner.build(source, name, label);
    (built->is_from_disk_cache ? counters().cache_hits : counters().programs_built).add();
    return built;
  });
}

}  // namespace amp::detail::runtime
