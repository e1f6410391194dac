// Lets a test or a dump watch a kernel go through the passes.
#pragma once

#include <string_view>

#include "amp/ir/kernel.hpp"

namespace amp::detail::passes {

// This base class ignores everything.
class pass_observer {
 public:
  pass_observer() = default;
  pass_observer(const pass_observer&) = delete;
  pass_observer& operator=(const pass_observer&) = delete;
  virtual ~pass_observer() = default;

  // Lowering starts from this kernel. It starts a second time if the CPU form proves too large.
  virtual void started(const ir::kernel& /*input*/) {}

  // A pass of the list in lower/lower.hpp has run. It may have changed nothing.
  virtual void ran(std::string_view /*pass*/, const ir::kernel& /*result*/) {}

  // A step within a pass has found work to do. `part` is what it made, if that is a kernel of its own, or else null.
  virtual void applied(std::string_view /*step*/, const ir::kernel* /*part*/) {}
};

}  // namespace amp::detail::passes
