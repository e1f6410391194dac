// ampcl-port: rewrites C++ AMP sources for ampcl, or checks ampcl sources against the rules for kernels.
#include <clang/Tooling/CommonOptionsParser.h>

#include "check/check.hpp"
#include "port.hpp"

namespace {

namespace cl = llvm::cl;
namespace tooling = clang::tooling;

constexpr const char* overview = R"(Ports C++ AMP sources, and the headers that they include, to ampcl.

  ampcl-port [-i] FILE... [-- COMPILER_FLAGS]
  ampcl-port --check FILE... [-- COMPILER_FLAGS]

Name all of a program's source files in one command. What is left to do by hand is listed as file:line.
The exit status is 0 if nothing is listed, 1 if something is, and 2 if a file cannot be read, parsed or written.
)";

cl::OptionCategory category("Options");
cl::list<std::string> files(cl::Positional, cl::desc("FILE..."), cl::cat(category));
cl::opt<bool> in_place("i", cl::desc("Rewrite the files, instead of printing a diff"), cl::cat(category));
cl::opt<bool> check("check", cl::desc("List the rules for kernels that ampcl sources break"), cl::cat(category));
cl::opt<bool> no_compile("no-compile", cl::desc("Do not compile the result to find what is left"), cl::cat(category));
cl::opt<std::string> build_folder("p", cl::desc("Take each file's flags from compile_commands.json in this folder"),
                                  cl::value_desc("folder"), cl::cat(category));

// Every file is read as C++20, with clang's own headers and ampcl's.
std::unique_ptr<tooling::CompilationDatabase> with_our_flags(std::unique_ptr<tooling::CompilationDatabase> given) {
  auto adjusted = std::make_unique<tooling::ArgumentsAdjustingCompilations>(std::move(given));
  adjusted->appendArgumentsAdjuster(tooling::getClangStripOutputAdjuster());
  adjusted->appendArgumentsAdjuster(tooling::getClangStripDependencyFileAdjuster());
  adjusted->appendArgumentsAdjuster(tooling::getClangSyntaxOnlyAdjuster());
  adjusted->appendArgumentsAdjuster(tooling::getInsertArgumentAdjuster(
      {"-xc++", "-resource-dir", AMP_PORT_CLANG_RESOURCES}, tooling::ArgumentInsertPosition::BEGIN));
  adjusted->appendArgumentsAdjuster(tooling::getInsertArgumentAdjuster(
      {"-std=c++20", "-isystem", AMP_PORT_SOURCE_FOLDER "/include"}, tooling::ArgumentInsertPosition::END));
  return adjusted;
}

int misuse(const std::string& message) {
  llvm::errs() << "ampcl-port: " << llvm::StringRef(message).trim() << "\nSee ampcl-port --help.\n";
  return 2;
}

}  // namespace

int main(int count, const char** arguments) {
  std::string error;
  std::unique_ptr<tooling::CompilationDatabase> commands =
      tooling::FixedCompilationDatabase::loadFromCommandLine(count, arguments, error);
  if (!error.empty()) return misuse(error);
  cl::HideUnrelatedOptions(category);
  if (!cl::ParseCommandLineOptions(count, arguments, overview, &llvm::errs())) return 2;
  if (files.empty()) return misuse("name at least one file.");
  if (check && in_place) return misuse("--check changes nothing, so it does not take -i.");
  if (commands && !build_folder.empty()) return misuse("give either -p or compiler flags, and not both.");

  if (!build_folder.empty()) {
    commands = tooling::CompilationDatabase::loadFromDirectory(build_folder, error);
    if (!commands) return misuse("there is no usable compile_commands.json in " + build_folder + ".");
  }
  if (!commands) commands = std::make_unique<tooling::FixedCompilationDatabase>(".", std::vector<std::string>());
  commands = with_our_flags(std::move(commands));
  if (check) return amp::port::run_check(*commands, files);
  return amp::port::run_port(*commands, files, {.in_place = in_place, .compiles_result = !no_compile});
}
