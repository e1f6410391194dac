// The route through the passes: each launch is lowered to the scalar form and to the CPU form, and both are
// interpreted.
#pragma once

#include "pass_watcher.hpp"
#include "program.hpp"

namespace differential {

// The program's `device_seed` chooses the devices. `reads_back` is as for pass_watcher.
outcome by_passes(const program& run, fired_passes& fired, bool reads_back);

}  // namespace differential
