// The broken rules that were found, and the words for each.
#pragma once

#include <tuple>

#include "../clang.hpp"

namespace amp::port::check {

struct finding {
  std::string file;
  unsigned line = 0;
  std::string message;

  bool operator<(const finding& other) const {
    return std::tie(file, line, message) < std::tie(other.file, other.line, other.message);
  }
};

// What came of checking some code.
struct verdict {
  std::set<finding> findings;
  std::set<std::string> calls_elsewhere;  // The functions that it calls and another source file defines.
};

// A name by which every source file knows this function.
inline std::string linked_name(const clang::FunctionDecl& function) {
  return function.getQualifiedNameAsString() + ' ' + function.getType().getCanonicalType().getAsString();
}

class reporter {
 public:
  reporter(const clang::ASTContext& context, verdict& into) : context_(context), verdict_(into) {}

  // `variable` is null for memory that has no name.
  void plain_change(const clang::Expr& change, const clang::ValueDecl* variable, const clang::Expr& condition) {
    const clang::SourceLocation here = change.getExprLoc();
    std::string changed = "plain data";
    if (variable != nullptr && variable->getIdentifier() != nullptr) {
      const bool is_whole = variable->getType().getNonReferenceType()->isScalarType();
      changed = (is_whole ? "the plain variable `" : "plain data in `") + variable->getNameAsString() + "` (" +
                line_of(variable->getLocation(), here) + ")";
    }
    add(change, "rule 1",
        "changes " + changed + " under a device condition (" + line_of(condition.getExprLoc(), here) +
            "). Make it an amp::val.");
  }

  void outside_write(const clang::Expr& write) {
    add(write, "rule 3",
        "changes state outside the kernel, which happens on the host, once for each run of the lambda. Use a local "
        "variable, or write to an array_view.");
  }

  void host_output(const clang::Expr& call) {
    add(call, "rule 3", "prints on the host, once for each run of the lambda. Use amp::printf.");
  }

  void abandons_kernel(const clang::Expr& exit) {
    add(exit, "rule 3",
        "throws or ends the program under a device condition, and the host runs both sides of that. "
        "Use AMP_ASSERT.");
  }

  void narrows(const clang::Expr& choice, clang::QualType kept, const std::string& wanted) {
    add(choice, "narrowing",
        "has the type val<" + kept.getCanonicalType().getAsString(context_.getPrintingPolicy()) +
            ">, where plain operands would give " + wanted + ". Use amp::select, or cast the val.");
  }

  void uses_bytes(const clang::Expr& use) {
    add(use, "bytes of a val",
        "uses the bytes of a val, which in a kernel are not its value. Use =, == or amp::bit_cast.");
  }

  void passes_to_ellipsis(const clang::Expr& call) {
    add(call, "bytes of a val",
        "passes a val through `...`, which does not give its value. Use amp::printf, or on the host pass value().");
  }

  void too_large(const clang::Expr& call) {
    add(call, "not checked", "and the rest of its kernel make too many calls to follow.");
  }

  void note_call_elsewhere(const clang::FunctionDecl& callee) { verdict_.calls_elsewhere.insert(linked_name(callee)); }

 private:
  void add(const clang::Expr& culprit, const std::string& rule, const std::string& text) {
    finding found = position_of(culprit.getExprLoc());
    found.message = rule + ": `" + quote(culprit) + "` " + text;
    verdict_.findings.insert(std::move(found));
  }

  [[nodiscard]] finding position_of(clang::SourceLocation where) const {
    const clang::SourceManager& sources = context_.getSourceManager();
    const clang::SourceLocation in_file = sources.getFileLoc(where);
    const clang::FileEntry* file = sources.getFileEntryForID(sources.getFileID(in_file));
    return {file == nullptr ? "" : file->tryGetRealPathName().str(), sources.getSpellingLineNumber(in_file), ""};
  }

  // "line 12", with the file's name if `from` is in another.
  [[nodiscard]] std::string line_of(clang::SourceLocation where, clang::SourceLocation from) const {
    const finding position = position_of(where);
    std::string line = "line " + std::to_string(position.line);
    if (position.file == position_of(from).file) return line;
    return line + " of " + llvm::sys::path::filename(position.file).str();
  }

  // The start of an expression, as it is written.
  [[nodiscard]] std::string quote(const clang::Expr& expression) const {
    constexpr std::size_t longest = 48;
    const clang::SourceManager& sources = context_.getSourceManager();
    const clang::CharSourceRange whole = clang::CharSourceRange::getTokenRange(expression.getSourceRange());
    llvm::StringRef text = clang::Lexer::getSourceText(whole, sources, context_.getLangOpts());
    if (text.empty())  // It is part of a macro.
      text = clang::Lexer::getSourceText(sources.getExpansionRange(whole), sources, context_.getLangOpts());
    const llvm::StringRef start = text.substr(0, std::min(longest, text.find_first_of("\r\n")));
    return start.str() + (start.size() < text.size() ? "..." : "");
  }

  const clang::ASTContext& context_;
  verdict& verdict_;
};

}  // namespace amp::port::check
