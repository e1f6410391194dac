#include "check.hpp"

#include "walker.hpp"

namespace amp::port {
namespace check {
namespace {

// What has been found in all the files so far.
class results {
 public:
  void check_unit(const clang::ASTContext& context) {
    const auto* launcher = look_up<clang::FunctionTemplateDecl>(context, {"amp", "detail", "erase_kernel"});
    if (launcher == nullptr) return;  // The file does not include ampcl.
    const library known(context, *launcher);
    const survey unit(context, known, *launcher);
    for (const clang::CallExpr* call : unit.vals_through_ellipsis)
      reporter(context, of_kernels_).passes_to_ellipsis(*call);
    for (const clang::FunctionDecl* kernel : unit.kernels)
      walker(context, known, unit, of_kernels_).check(*kernel, storage::outside);
    for (const clang::FunctionDecl* helper : unit.shared_helpers)
      walker(context, known, unit, of_helpers_[linked_name(*helper)]).check(*helper, storage::local);
  }

  // Those of the kernels, and of the helpers in other files that they call.
  std::set<finding> take_findings() {
    std::set<std::string>& called = of_kernels_.calls_elsewhere;
    while (!called.empty()) {
      if (auto helper = of_helpers_.extract(called.extract(called.begin()).value())) {
        of_kernels_.findings.merge(helper.mapped().findings);
        called.merge(helper.mapped().calls_elsewhere);
      }
    }
    return std::move(of_kernels_.findings);
  }

  // For clang::tooling::newFrontendActionFactory.
  std::unique_ptr<clang::ASTConsumer> newASTConsumer() { return std::make_unique<consumer>(*this); }

 private:
  struct consumer : clang::ASTConsumer {
    explicit consumer(results& all) : into(all) {}

    void HandleTranslationUnit(clang::ASTContext& context) override {
      if (!context.getDiagnostics().hasErrorOccurred()) into.check_unit(context);
    }

    results& into;
  };

  verdict of_kernels_;
  std::map<std::string, verdict> of_helpers_;
};

// A path as it is seen from the current folder, if it lies within that.
llvm::StringRef shortened(llvm::StringRef path) {
  llvm::SmallString<256> folder;
  if (!llvm::sys::fs::real_path(".", folder)) path.consume_front((folder + "/").str());
  return path;
}

}  // namespace
}  // namespace check

int run_check(const clang::tooling::CompilationDatabase& commands, llvm::ArrayRef<std::string> files) {
  namespace tooling = clang::tooling;
  tooling::ClangTool tool(commands, files);
  // The first leaves out the library's runtime, which has no kernels. The others hide warnings, of which one would be
  // an error: that of a val in a call to printf.
  tool.appendArgumentsAdjuster(tooling::getInsertArgumentAdjuster({"-DAMP_COMPILED", "-w", "-Wno-non-pod-varargs"},
                                                                  tooling::ArgumentInsertPosition::END));
  check::results all;
  const bool has_failed = tool.run(tooling::newFrontendActionFactory(&all).get()) != 0;
  const std::set<check::finding> findings = all.take_findings();
  for (const check::finding& each : findings)
    llvm::outs() << check::shortened(each.file) << ':' << each.line << ": " << each.message << '\n';
  return has_failed ? 2 : findings.empty() ? 0 : 1;
}

}  // namespace amp::port
