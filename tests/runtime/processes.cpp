// Environment variables, the disk cache, signals, forks and exit, each seen from outside a process.
#include <future>

#include "amp/runtime/backend/backend.hpp"
#include "amp/runtime/backend/disk_cache.hpp"
#include "runtime/scenario.hpp"

namespace {

namespace fs = std::filesystem;

bool driver_gets_no_cache() {
  return amp::detail::runtime::info_of(amp::detail::queue_of(opencl_device().default_view)).quirks.may_abort_compiling;
}

std::vector<fs::path> binaries_in(const scratch_folder& cache) {
  std::vector<fs::path> found = cache.files();
  std::erase_if(found, [](const fs::path& each) { return fs::is_directory(each); });
  return found;
}

TEST_CASE("a process exits cleanly with cold work queued, and its static views write back", "[opencl][large]") {
  const std::string cold = "AMP_CACHE_DIR= POCL_KERNEL_CACHE=0 AMP_ZERO_COPY=";
  CHECK(run(cold + '0', "return") == "continued\nstatic 1\n");
  CHECK(run(cold + '1', "return", "shared") == "continued\nstatic 1\n");
  CHECK(run(cold + '0', "exit-in-thread") == "continued\nstatic 1\n");
}

TEST_CASE("the application keeps its signals, whenever the driver installs its handlers", "[opencl][large]") {
  CHECK(run("", "signals") == "kept kept received");
  CHECK(run("POCL_SIGFPE_HANDLER=0 AMP_CACHE_DIR=", "signals", "shared") == "kept kept received");
}

TEST_CASE("no integer division in a kernel ends the process", "[opencl][large]") {
  CHECK(run("AMP_VECTORIZE=1", "divide") == "right right right right ");
  CHECK(run("AMP_VECTORIZE=0", "divide") == "right right right right ");
}

TEST_CASE("kernels neither use nor change the application's floating-point environment", "[opencl][large]") {
  CHECK(run("", "floating-point") == "nearest nearest kept");
}

TEST_CASE("a child that is forked before any driver starts can use one", "[opencl][large]") {
  CHECK(run("", "fork-before-use") == "10 5");
}

TEST_CASE("a child that is forked later keeps settled data, is refused the rest, and exits", "[opencl][large]") {
  const scratch_folder folder;
  const std::string expected = "5 10 refused refused refused refused 7";
  CHECK(run("AMP_ZERO_COPY=0", "fork-with-work-queued") == expected);
  CHECK(run("AMP_ZERO_COPY=1 " + set("AMP_PROFILE", folder.path / "p.json"), "fork-with-work-queued") == expected);
  const std::string timeline = text_of(folder.path / "p.json");
  CHECK((timeline.rfind('[') == 0 && timeline.find(']') == timeline.size() - 2));
  CHECK(run("", "fork-during-launches") == "ended");
  CHECK(run("", "fork-during-first-launch") == "ended");
}

TEST_CASE("an allocation that fails throws out_of_memory, and loses nothing", "[opencl][large]") {
  if (!opencl_device().is_cpu || !fs::exists("/proc/self/statm")) return;
  CHECK(run("", "out-of-memory") == "out_of_memory out_of_memory out_of_memory 6");
}

TEST_CASE("AMP_DEVICE and set_default choose the default", "[opencl][large]") {
  const amp::accelerator best = amp::accelerator::get_all().front();
  const std::string path = best.device_path;
  CHECK(run("AMP_DEVICE=", "default") == path);
  CHECK(run("AMP_DEVICE=host", "default") == "host");
  CHECK(run("AMP_DEVICE='" + std::string(best.description).substr(1, 6) + "'", "default") == path);
  CHECK(run("AMP_DEVICE=abacus", "set-default") == "111 host");
  CHECK_THAT(run("AMP_DEVICE=abacus", "default"), mentions("AMP_DEVICE") && mentions("abacus") && mentions(path));
}

TEST_CASE("with no OpenCL device the host is the default, with a notice", "[opencl][large]") {
  const scratch_folder no_drivers;
  CHECK_THAT(run(set("OCL_ICD_VENDORS", no_drivers.path) + "AMP_DEVICE= AMP_BACKEND=opencl", "default"),
             mentions("no OpenCL device") && mentions("\nhost"));
}

TEST_CASE("a switch with a bad value names itself", "[opencl][large]") {
  CHECK_THAT(run("AMP_VECTORIZE=yes AMP_ZERO_COPY=yes", "launch"), mentions("is \"yes\": set it to 0 or 1"));
  CHECK_THAT(run("AMP_DUMP=/dev/null/kernels", "launch"), mentions("AMP_DUMP"));
  CHECK_THAT(run("AMP_PROFILE=/dev/null/profile.json", "launch"), mentions("AMP_PROFILE"));
}

TEST_CASE("AMP_DUMP and AMP_PROFILE write the source and a timeline", "[opencl][large]") {
  const scratch_folder dump, profile;
  run(set("AMP_DUMP", dump.path) + set("AMP_PROFILE", profile.path / "p.json") + "AMP_ZERO_COPY=0", "launch");
  REQUIRE(dump.files().size() == 1);
  CHECK_THAT(text_of(dump.files()[0]), mentions("kernel void"));
  const std::string timeline = text_of(profile.path / "p.json");
  CHECK_THAT(timeline, mentions(R"("cat":"build")") && mentions(R"("cat":"transfer")") &&
                           mentions(R"("cat":"kernel")") && mentions("scenarios.cpp:"));
  for (const char* each : {"start", "launch", "replay", "trace", "generate", "memory", "wait"})
    CHECK_THAT(timeline, mentions(std::string(R"("cat":")") + each + '"'));
  CHECK((timeline.starts_with("[\n{") && timeline.ends_with("}\n]\n")));
}

TEST_CASE("a profile can start and stop while queues are in use", "[opencl]") {
  const scratch_folder folder;
  const amp::array_view<int> data(4);
  add_to(data, 1);
  amp::set_profile_file(folder.path / "p.json");
  CHECK(amp::get_profile_file() == folder.path / "p.json");
  add_to(data, 1);
  { const amp::detail::profile_scope scope("trace", R"(C:\"odd".cpp)"); }
  amp::set_profile_file("");
  CHECK_THAT(text_of(folder.path / "p.json"), mentions(R"("cat":"kernel")") && mentions(R"("C:\\\"odd\".cpp")"));
}

TEST_CASE("processes share the disk cache, and a bad one only means a rebuild", "[opencl][driver][large]") {
  const scratch_folder cache;
  const std::string environment = set("AMP_CACHE_DIR", cache.path);
  std::vector<std::future<std::string>> starts(8);
  for (auto& each : starts) each = std::async(std::launch::async, [&] { return run(environment, "launch"); });
  for (auto& each : starts) CHECK_THAT(each.get(), Catch::Matchers::Equals(built) || Catch::Matchers::Equals(cached));
  REQUIRE(binaries_in(cache).size() == (driver_gets_no_cache() ? 0 : 1));
  if (driver_gets_no_cache()) return;
  CHECK(run(environment, "launch") == cached);

  const fs::path entry = binaries_in(cache)[0];
  fs::resize_file(entry, fs::file_size(entry) / 2);
  CHECK(run(environment, "launch") == built);
  CHECK(run(environment, "launch") == cached);

  CHECK(run(environment + "EDITED=1", "launch") == "result 2 built 1 hits 0");
  CHECK(run(set("AMP_CACHE_DIR", entry / "below-a-file"), "launch") == built);
  CHECK(run("AMP_CACHE_DIR=", "launch") == built);
}

TEST_CASE("a value that has varied in earlier processes, or a kernel that has moved, builds nothing",
          "[opencl][large]") {
  if (driver_gets_no_cache()) return;
  const scratch_folder cache;
  const auto with = [&](const std::string& settings) {
    return run(set("AMP_CACHE_DIR", cache.path) + settings, "seeded");
  };
  CHECK(with("SEED=1") == "result 1 built 1 hits 0");
  CHECK(with("SEED=1 LINE=50") == "result 1 built 0 hits 1");
  CHECK(with("SEED=2") == "result 2 built 1 hits 0");
  CHECK(with("SEED=3") == "result 3 built 0 hits 1");
  CHECK(with("SEED=1 LINE=60") == "result 1 built 0 hits 1");
}

TEST_CASE("a kernel is saved though the process has queued it twice", "[opencl][driver][large]") {
  const scratch_folder cache;
  CHECK(run(set("AMP_CACHE_DIR", cache.path), "save-during-launch") == "3 4294967295");
  CHECK(binaries_in(cache).size() == (driver_gets_no_cache() ? 0 : 1));
}

TEST_CASE("the disk cache checks its entries and bounds its size", "[opencl]") {
  const scratch_folder folder;
  const amp::detail::runtime::disk_cache cache(folder.path, 2500);
  const std::string binary(1000, 'b');
  const auto entry = [&](const char* key) { return folder.path / (amp::detail::runtime::digest(key) + ".ampcl"); };
  std::ofstream(folder.path / "not ours.txt") << std::string(5000, 'x');

  cache.store("old but used", binary);
  cache.store("unused", binary);
  for (const auto& each : folder.files()) fs::last_write_time(each, fs::last_write_time(each) - std::chrono::hours(1));
  CHECK(cache.load("old but used") == binary);
  cache.store("new", binary);
  CHECK_FALSE(cache.load("unused"));
  CHECK(folder.files().size() == 3);

  fs::copy_file(entry("new"), entry("another key"));
  CHECK_FALSE(cache.load("another key"));
  std::fstream(entry("new"), std::ios::in | std::ios::out | std::ios::binary).seekp(500).put('c');
  CHECK_FALSE(cache.load("new"));
}

#if defined(AMP_DETAIL_CAN_KEEP_LOADED) && defined(__GLIBC__)
TEST_CASE("a shared library that has made a back end stays loaded") {
  const char* const path = PROCESS_FOLDER "/libprocess_plugin.so";
  const auto is_loaded = [&] { return text_of("/proc/self/maps").find("libprocess_plugin") != std::string::npos; };
  void* plugin = dlopen(path, RTLD_NOW);
  REQUIRE(plugin != nullptr);
  dlclose(plugin);
  REQUIRE(!is_loaded());

  plugin = dlopen(path, RTLD_NOW);
  auto* const backend = reinterpret_cast<amp::detail::runtime::backend* (*)()>(dlsym(plugin, "backend_of_plugin"))();
  dlclose(plugin);
  REQUIRE(is_loaded());
  CHECK(backend->devices().empty());
}
#endif

}  // namespace
