// Which loops keep a plain counter.
#pragma once

#include "program.hpp"

namespace amp::port::porter {

// A loop with a plain counter is unrolled, and each device branch in it is learned once for each turn. So it keeps
// one only if its bounds are constants, and it has few turns and no branches.
bool is_short_loop(const ForStmt* loop, unit_facts& facts);

}  // namespace amp::port::porter
