// The port from start to end: parse, work out what must change, write the result, and report what is left.
#pragma once

#include "clang.hpp"

namespace amp::port {

struct port_options {
  bool in_place = false;
  bool compiles_result = true;
};

// Gives the exit status: 0 if all is ported, 1 if something is left to do by hand, and 2 if a file could not be read,
// parsed or written.
int run_port(const clang::tooling::CompilationDatabase& commands, llvm::ArrayRef<std::string> files,
             const port_options& options);

}  // namespace amp::port
