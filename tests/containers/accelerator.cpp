// The properties of accelerators and their views.
#include <set>
#include <sstream>
#include <string>

#include "amp/amp.hpp"
#include "support/catch.hpp"

namespace {

using amp::accelerator;
using amp::accelerator_view;

TEST_CASE("every accelerator is found again by its path, and has each property both ways") {
  std::set<std::string> paths;
  for (const accelerator& each : accelerator::get_all()) {
    CHECK(paths.insert(each.device_path).second);
    CHECK(accelerator(each.device_path) == each);
    CHECK(accelerator(std::string(each.get_device_path())) == each);
    CHECK(std::string(each.get_description()) == std::string(each.description));
    CHECK(each.get_version() == each.version);
    CHECK((each.is_emulated || each.version >= 0x10002));
    CHECK(each.get_is_emulated() == (each.device_path == accelerator::cpu_accelerator));
    CHECK(each.get_is_debug() == each.is_debug);
    CHECK(each.get_has_display() == each.has_display);
    CHECK((each.get_dedicated_memory() == 0) == each.supports_cpu_shared_memory);
    CHECK(each.get_supports_cpu_shared_memory() == each.supports_cpu_shared_memory);
    CHECK(each.get_supports_double_precision() == each.supports_double_precision);
    CHECK(each.get_supports_limited_double_precision() == each.supports_limited_double_precision);
    CHECK(each.get_default_view() == each.default_view);
    CHECK(each.default_view.accelerator.default_view.get_accelerator() == each);
  }
}

TEST_CASE("accelerators have C++ AMP's names") {
  CHECK(accelerator(accelerator::default_accelerator) == accelerator());
  CHECK(accelerator(accelerator::direct3d_ref) == accelerator::get_all().back());
  CHECK(accelerator(accelerator::cpu_accelerator) == accelerator("host"));
  CHECK_THROWS_WITH(accelerator(L"abacus"), mentions("abacus") && mentions("host"));
  CHECK_THROWS_AS(accelerator(""), amp::runtime_exception);
  CHECK_THROWS_AS(accelerator::set_default("abacus"), amp::runtime_exception);
}

TEST_CASE("the default cannot change once used") {
  const accelerator before;
  CHECK_FALSE(accelerator::set_default(accelerator::cpu_accelerator));
  CHECK(accelerator() == before);
}

TEST_CASE("paths serve as wide and as narrow strings") {
  const accelerator host("host");
  const std::string narrow = host.device_path;
  const std::wstring wide = host.device_path;
  std::ostringstream narrow_stream;
  std::wostringstream wide_stream;
  narrow_stream << host.device_path;
  wide_stream << host.device_path;
  CHECK(narrow == "host");
  CHECK(narrow_stream.str() == narrow);
  CHECK((wide == L"host" && wide_stream.str() == wide));
  CHECK((host.device_path == "host" && host.device_path == narrow && host.device_path != "cpu"));
  CHECK((host.device_path == wide && host.device_path == host.get_device_path()));
}

TEST_CASE("views are equal only to their copies") {
  accelerator chosen("host");
  chosen = accelerator();
  accelerator_view view = chosen.create_view(amp::queuing_mode_immediate);
  CHECK(view != chosen.default_view);
  CHECK(view != chosen.create_view());
  CHECK(view == accelerator_view(view));
  CHECK(view.queuing_mode == amp::queuing_mode_immediate);
  CHECK(view.get_version() == chosen.version);
  CHECK_FALSE((view.get_is_debug() || view.is_auto_selection));

  view = accelerator::get_auto_selection_view();
  CHECK(view.get_is_auto_selection());
  CHECK(view.get_queuing_mode() == amp::queuing_mode_automatic);
  CHECK(view.accelerator == chosen);
}

TEST_CASE("an array fixes the default access type") {
  const accelerator chosen;
  const amp::array<int> data(1, chosen.default_view);
  CHECK_FALSE(chosen.set_default_cpu_access_type(amp::access_type_write));
  CHECK(chosen.get_default_cpu_access_type() == data.cpu_access_type);
}

}  // namespace
