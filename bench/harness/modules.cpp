// Runs the OpenMP and ISPC baselines, which are loaded by name.
#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>

#include "harness/contenders.hpp"

namespace bench {
namespace {

std::vector<std::filesystem::path> modules_named(const std::string& start) {
  std::vector<std::filesystem::path> found;
  for (const auto& entry : std::filesystem::directory_iterator(moved_folder().value_or(BENCH_MODULE_FOLDER)))
    if (entry.path().extension() == ".module" && entry.path().filename().string().starts_with(start))
      found.push_back(entry.path());
  return found;
}

void* find_symbol(const std::filesystem::path& module, const std::string& name) {
  void* library = dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* symbol = library == nullptr ? nullptr : dlsym(library, name.c_str());
  if (symbol == nullptr) throw std::runtime_error(dlerror());
  return symbol;
}

// Calls `function` with the buffers and then the integers, moving one buffer at a time into the argument list.
template <class... Arguments>
void call(void* function, std::span<const buffer> buffers, Arguments... arguments) {
  if (buffers.empty()) return reinterpret_cast<void (*)(Arguments...)>(function)(arguments...);
  if constexpr (sizeof...(Arguments) < 8) {
    call(function, buffers.first(buffers.size() - 1), buffers.back().data, arguments...);
  } else {
    throw std::logic_error("a baseline has too many buffers");
  }
}

}  // namespace

bool has_module(const std::string& module) { return !modules_named(module).empty(); }

variants module_variants(const std::string& module, const std::string& kernel, workload& work) {
  variants all;
  for (const auto& path : modules_named(module)) {
    void* function = find_symbol(path, kernel);
    if (module != "ispc") {
      all.push_back({"", [&work, function] { call(function, work.buffers, work.size); }});
      continue;
    }
    auto* spread =
        reinterpret_cast<void (*)(int, int, const std::function<void(int, int)>&)>(find_symbol(path, "spread"));
    all.push_back({path.stem().string(), [&work, function, spread] {
                     spread(work.domain[0], work.tile.empty() ? 16 : work.tile[0],
                            [&](int begin, int end) { call(function, work.buffers, work.size, begin, end); });
                   }});
  }
  return all;
}

double measure_peak(const std::string& function) {
  return reinterpret_cast<double (*)()>(find_symbol(modules_named("openmp").at(0), function))();
}

}  // namespace bench
