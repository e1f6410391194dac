// What the library tells a user who has asked for nothing, or for source lines.
#include <amp/amp.hpp>
#include <chrono>
#include <cstdio>
#include <string>
#include <thread>

#include "support/catch.hpp"
#include "support/errors.hpp"
#include "support/output.hpp"

TEST_CASE("a kernel that keeps changing shape gets one warning that says where", "[lowering]") {
  const amp::array_view<int, 1> data(32);
  const std::string warnings = output_to(stderr, [&] {
    for (int turns = 1; turns < 25; ++turns)
      static_cast<void>(amp::opencl_source(data.extent, [=](amp::index<1> idx) {
        for (int turn = 0; turn < turns; ++turn) data[idx] *= 3;
      }));
  });
  CHECK_THAT(warnings, mentions("keeps being rebuilt") && mentions("plain loop near " + line(-3)));
  CHECK(warnings.find("rebuilt") == warnings.rfind("rebuilt"));
}

TEST_CASE("a slow kernel gets one notice, with its line and the likely cause", "[opencl]") {
  const amp::array_view<int, 1> data(32);
  const auto launch = [&](int turns) {
    amp::parallel_for_each(data.extent, [=](amp::index<1> idx) {
      for (int turn = 0; turn < turns; ++turn) data[idx] += 3;
    });
    data.synchronize();
  };
  const std::string position = line(-5);
  CHECK(output_to(stderr, [&] { launch(1); }).empty());
  const std::string notices = output_to(stderr, [&] {
    const notice_delay at_once(std::chrono::milliseconds(0));
    launch(2);
    launch(3);
  });
  CHECK_THAT(notices, mentions(position + ": learning") && mentions("likely cause"));
  CHECK(notices.find("ampcl:") == notices.rfind("ampcl:"));
}

namespace {

// The notice for a kernel that is learned in good time, and whose code then takes long to generate.
template <class Kernel>
std::string notice_of_build(const Kernel& kernel, amp::detail::source_position where) {
  static_cast<void>(amp::opencl_source(amp::extent<1>(32), kernel, where));
  return output_to(stderr, [&] {
    const notice_delay at_once(std::chrono::milliseconds(0));
    static_cast<void>(amp::opencl_source(amp::extent<1>(32), kernel, where));
  });
}

}  // namespace

TEST_CASE("the notice of a slow build blames a plain loop only if there is one", "[lowering]") {
  using amp::detail::source_position;
  const amp::array_view<int, 1> data(64);
  const auto unrolled = [=](amp::index<1> idx) {
    amp::val<int> sum = 0;
    for (int turn = 0; turn < 30; ++turn) sum += (data[idx + turn] * 3 + 1) * sum;
    data[idx] = sum;
  };
  const std::string loop = line(-3);
  CHECK_THAT(notice_of_build(unrolled, source_position::here()),
             mentions("near " + loop + " is written out 30 times") && mentions("val counter"));

  const auto small = [=](amp::index<1> idx) { data[idx] += 3; };
  CHECK_THAT(notice_of_build(small, source_position::here()), mentions("busy machine") && !mentions("loop"));

  const auto large = [=](amp::index<1> idx) {
    const auto mix = [](const amp::val<int>& x) { return (x * x + 1) ^ (x >> 3); };
    const auto four_times = [](const auto& step) { return [=](const auto& x) { return step(step(step(step(x)))); }; };
    data[idx] = four_times(four_times(four_times(mix)))(amp::val<int>(data[idx]));
  };
  CHECK_THAT(notice_of_build(large, source_position::here()), mentions("make it shorter") && !mentions("loop"));

  amp::set_check(true);
  const std::string checked = notice_of_build(large, source_position::here());
  amp::set_check(false);
  CHECK_THAT(checked, mentions("With checks off") && !mentions("loop"));
}

TEST_CASE("a driver's step repeats the advice for its kernel, and has none for hand-written code") {
  using amp::detail::build_step;
  using amp::detail::slow_notice;
  { const slow_notice quick("advised.cpp:1", build_step::generating, "Do this."); }
  const std::string notices = output_to(stderr, [] {
    const notice_delay at_once(std::chrono::milliseconds(0));
    const slow_notice advised("advised.cpp:1", build_step::building), other("by_hand", build_step::building);
  });
  CHECK(notices ==
        "ampcl: advised.cpp:1: the build of this kernel is taking long. Do this.\n"
        "ampcl: by_hand: the build of this kernel is taking long.\n");
}

TEST_CASE("the notice comes while the work is going on, and counts the steps before") {
  using amp::detail::build_step;
  using amp::detail::slow_notice;
  const std::string during = output_to(stderr, [] {
    const notice_delay soon(std::chrono::milliseconds(20));
    const slow_notice notice("waiting.cpp:1", build_step::building);
    while (lseek(fileno(stderr), 0, SEEK_CUR) == 0) std::this_thread::yield();
  });
  CHECK_THAT(during, mentions("waiting.cpp:1: the build"));

  const std::string in_all = output_to(stderr, [] {
    const std::chrono::milliseconds delay(20);
    {
      const slow_notice first("steps.cpp:2", build_step::learning);
      std::this_thread::sleep_for(delay);
    }
    const notice_delay passed(delay);
    const slow_notice second("steps.cpp:2", build_step::generating);
  });
  CHECK_THAT(in_all, mentions("steps.cpp:2: generating"));
}

TEST_CASE("source lines name the C++ line of each access") {
  const amp::array_view<int, 1> in(40), out(40);
  const auto kernel = [=](amp::index<1> idx) {
    const amp::val<int> loaded = in[idx];
    out[idx] = loaded + idx[0];
  };
  const int first = __LINE__ - 3;
  CHECK_THAT(amp::opencl_source(out.extent, kernel), !mentions("#line"));
  amp::set_source_lines(true);
  const std::string source = amp::opencl_source(out.extent, kernel);
  amp::parallel_for_each(out.extent, kernel);
  amp::set_source_lines(false);
  for (const int number : {first, first + 1})
    CHECK_THAT(source, mentions("#line " + std::to_string(number) + " \"" __FILE__));
  CHECK(out[39] == 39);
}

TEST_CASE("only the library's own folders count as the kernel language") {
  using amp::detail::lies_in_language;
  const char* header = "/opt/include/amp/lang/language_files.hpp";
  CHECK(lies_in_language("/opt/include/amp/lang/values/val.hpp", header));
  CHECK(lies_in_language("/opt/include/amp/graphics/vector.hpp", header));
  CHECK_FALSE(lies_in_language("/opt/include/amp/algorithm/fold.hpp", header));
  CHECK_FALSE(lies_in_language("/home/swamp/lang/kernel.cpp", header));
  CHECK(lies_in_language(R"(C:\amp\lang\values\val.hpp)", R"(C:\amp\lang\language_files.hpp)"));
}
