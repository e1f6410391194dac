// The accelerators that the tests of split launches share.
#pragma once

#include <vector>

#include "amp/split.hpp"
#include "runtime/fixtures.hpp"

// Views in two contexts, which therefore keep separate copies of data. They are on one device.
inline const std::vector<amp::accelerator_view>& two_views() {
  static const std::vector<amp::accelerator_view> views{opencl_device().default_view,
                                                        amp::opencl::adopt_queue(application().queue.get())};
  return views;
}
