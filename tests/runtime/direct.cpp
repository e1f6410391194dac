// Choosing the direct back end, and what happens when its compiler or its folders fail.
#include "amp/runtime/backends.hpp"
#include "runtime/scenario.hpp"

#ifdef AMP_DETAIL_HAS_DIRECT

namespace {

namespace fs = std::filesystem;

bool lacks_clang() { return !amp::detail::runtime::direct::find_clang(); }

// A script that stands in for clang.
std::string as_compiler(const fs::path& file, const std::string& commands) {
  std::ofstream(file) << "#!/bin/sh\n" << commands << '\n';
  fs::permissions(file, fs::perms::owner_all);
  return "AMP_BACKEND= AMP_DEVICE=direct AMP_CACHE_DIR= " + set("AMP_CLANG", file);
}

TEST_CASE("a CPU runs kernels directly if there is a clang, with or without a driver", "[opencl][driver][large]") {
  if (lacks_clang()) return;
  const scratch_folder empty;
  CHECK(run("AMP_BACKEND= AMP_DEVICE=cpu", "default") == "direct");
  CHECK_THAT(run("AMP_BACKEND=opencl AMP_DEVICE=", "default"), mentions("opencl:"));
  CHECK_THAT(run("AMP_BACKEND= AMP_DEVICE= AMP_CLANG= " + set("PATH", empty.path), "default"), mentions("opencl:"));
  const std::string no_driver = "AMP_BACKEND= AMP_DEVICE= AMP_CACHE_DIR= " + set("OCL_ICD_VENDORS", empty.path);
  CHECK(run(no_driver, "launch") == built);
  CHECK(run(no_driver + "AMP_THREADS=7", "launch") == built);
  CHECK(run(no_driver + "AMP_VECTORIZE=0", "launch") == "result 1 built 0 hits 0");
}

TEST_CASE("a setting of the direct back end that cannot be met names itself", "[opencl][driver][large]") {
  if (lacks_clang()) return;
  const scratch_folder empty;
  CHECK_THAT(run("AMP_BACKEND=quick", "launch"), mentions("set it to direct or opencl"));
  CHECK_THAT(run("AMP_BACKEND= AMP_THREADS=0", "launch"), mentions("AMP_THREADS is \"0\""));
  CHECK_THAT(run("AMP_BACKEND= AMP_CLANG=/absent/clang", "launch"), mentions("AMP_CLANG is \"/absent/clang\""));
  CHECK_THAT(run("AMP_BACKEND=direct AMP_CLANG= " + set("PATH", empty.path), "launch"), mentions("Install clang"));
}

TEST_CASE("a compiler that fails, is killed or writes nothing costs a warning, and no result",
          "[opencl][driver][large]") {
  const scratch_folder folder;
  const fs::path file = folder.path / "a compiler; $(really)";
  CHECK_THAT(run(as_compiler(file, "echo No space left on device >&2; exit 1"), "launch"),
             mentions("scenarios.cpp:") && mentions("cannot be built to run directly") && mentions("No space left") &&
                 mentions("result 1 ") && !mentions("[failed]"));
  CHECK_THAT(run(as_compiler(file, "kill -9 $$") + "AMP_BACKEND=direct", "launch"),
             mentions("killed by signal 9") && mentions("result 1 ") && !mentions("[failed]"));
  CHECK_THAT(run(as_compiler(file, "exit 0") + set("OCL_ICD_VENDORS", folder.path), "launch"),
             mentions("on the host, slowly") && mentions("result 1 ") && !mentions("[failed]"));
}

TEST_CASE("direct kernels are cached, need no writable folder of the user's, and leave no file",
          "[opencl][driver][large]") {
  if (lacks_clang()) return;
  const scratch_folder cache, temporary;
  const std::string direct = "AMP_BACKEND=direct AMP_DEVICE= ";
  const std::string environment = direct + set("AMP_CACHE_DIR", cache.path) + set("TMPDIR", temporary.path);
  CHECK(run(environment, "launch") == built);
  CHECK(run(environment, "launch") == cached);
  for (const fs::directory_entry& each : fs::recursive_directory_iterator(cache.path)) {
    if (each.is_regular_file()) fs::resize_file(each, each.file_size() / 2);
  }
  CHECK(run(environment, "launch") == built);
  CHECK(temporary.files().empty());
  CHECK(run(direct + "AMP_CACHE_DIR=/dev/null/cache TMPDIR=/dev/null/tmp", "launch") == built);
}

}  // namespace

#endif
