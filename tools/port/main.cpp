// ampcl-port: rewrites C++ AMP sources for ampcl, or checks ampcl sources against the rules for kernels.
#include "clang.hpp"

int main(int count, const char** arguments) {
  llvm::cl::ParseCommandLineOptions(count, arguments, "Ports C++ AMP sources to ampcl.\n");
}
