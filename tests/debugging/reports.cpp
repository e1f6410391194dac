// What the library tells a user who has asked for nothing, or for source lines.
#include <amp/amp.hpp>
#include <cstdio>
#include <string>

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
