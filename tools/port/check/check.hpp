// `ampcl-port --check`: finds broken rules for kernels in ampcl source.
#pragma once

#include <clang/Tooling/CompilationDatabase.h>
#include <llvm/ADT/ArrayRef.h>

#include <string>

namespace amp::port {

// Prints each broken rule on the standard output. Gives the exit status: 0 if there is none, 1 if there is any, and 2
// if a file does not compile. The commands must find ampcl's headers and clang's own.
int run_check(const clang::tooling::CompilationDatabase& commands, llvm::ArrayRef<std::string> files);

}  // namespace amp::port
