// A kernel as machine code in this process, compiled by clang or taken from the disk cache.
#pragma once

#include <dlfcn.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

#include "amp/runtime/backend/context.hpp"
#include "amp/runtime/backend/disk_cache.hpp"
#include "amp/runtime/direct/builtins.hpp"
#include "amp/runtime/direct/compiler.hpp"
#include "amp/runtime/direct/folders.hpp"
#include "amp/runtime/direct/launch_history.hpp"
#include "amp/runtime/direct/thread.hpp"
#include "amp/support/settings.hpp"
#include "amp/support/slow_notice.hpp"

namespace amp::detail::runtime::direct {

// It is never unloaded. codegen/direct_entry.hpp writes the three symbols that it looks for.
class program final : public runtime::program {
 public:
  // Runs one of OpenCL's work-items. Each argument is in the low bytes of its word. `is_alone` promises that
  // no other thread runs any of the launch meanwhile.
  using entry_point = void (*)(const std::uint64_t* arguments, std::size_t x, std::size_t y, std::size_t z,
                               bool is_alone);

  // Throws `cannot_build`.
  program(const runtime::context& owner, const compiler& clang, const std::string& source, const std::string& name,
          const std::string& label)
      : runtime::program(label, owner.id) {
    const slow_notice notice(label, build_step::building);
    const builtins needed(source);
    const std::string cache = get_cache_directory();
    const private_cache own_cache(cache);
    const disk_cache saved(own_cache.path());
    const std::string key = clang.identity() + needed.text() + without_kernel_name(source, name);

    if (const std::optional<std::string> binary = own_cache.is_usable() ? saved.load(key) : std::nullopt) {
      is_from_disk_cache = !first_failure(cache, [&](const std::filesystem::path& library) {
        if (!write_file(library, *binary)) throw cannot_build(last_error());
        load(library);
      });
      if (is_from_disk_cache) return;
    }
    const std::optional<cannot_build> failure = first_failure(cache, [&](const std::filesystem::path& library) {
      clang.compile(needed.text() + source, needed.libraries(), library);
      load(library);
      std::ifstream file(library, std::ios::binary);
      if (own_cache.is_usable()) saved.store(key, {std::istreambuf_iterator<char>(file), {}});
    });
    if (failure) throw cannot_build(failure->what());
  }

  entry_point run = nullptr;
  std::size_t stack_bytes = 0;  // At least as many as `run` needs.
  launch_history history;

 private:
  // Calls `attempt(path for a library)` in one scratch folder after another, until it does not throw `cannot_build`.
  // If it always does, this gives the first failure.
  template <class Attempt>
  static std::optional<cannot_build> first_failure(const std::string& cache, Attempt attempt) {
    std::optional<cannot_build> failure;
    for (const std::string& parent : {environment_variable("TMPDIR").value_or(""), std::string("/tmp"), cache}) {
      if (parent.empty()) continue;
      try {
        const scratch_folder scratch(parent);
        // The loader knows a library by its path, even after the file has gone, so no path may be used twice.
        attempt(scratch.path() / ("kernel" + std::to_string(unique_number()) + ".so"));
        return std::nullopt;
      } catch (const cannot_build& error) {
        if (!failure) failure.emplace(error.what());
      }
    }
    return failure;
  }

  void load(const std::filesystem::path& file) {
    void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw cannot_build(dlerror());
    const auto find = [&](const char* symbol) {
      void* const address = dlsym(library, symbol);
      if (address == nullptr) throw cannot_build(dlerror());
      return address;
    };
    run = reinterpret_cast<entry_point>(find("ampcl_run"));
    parameter_count = *static_cast<const std::uint64_t*>(find("ampcl_parameter_count"));
    stack_bytes = *static_cast<const std::uint64_t*>(find("ampcl_stack_bytes"));
    max_group_size = 1;
    if (stack_bytes > thread_stack_bytes) throw cannot_build("its private arrays are too large for a thread's stack");
  }
};

}  // namespace amp::detail::runtime::direct
