// A shared library that a test loads, has make a back end, and closes.
#include "amp/runtime/backend/backend.hpp"

namespace {

struct backend_without_devices final : amp::detail::runtime::backend {
  std::vector<amp::detail::runtime::device*> devices() override { return {}; }
  amp::detail::runtime::device* find_device(const std::string& /*path*/) override { return nullptr; }
};

}  // namespace

extern "C" [[gnu::visibility("default")]] amp::detail::runtime::backend* backend_of_plugin() {
  static backend_without_devices made;
  return &made;
}
