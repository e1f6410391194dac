// One source file and its headers, as clang parsed them.
#pragma once

#include "../text/sources.hpp"

namespace amp::port::porter {

// Where a function may run. A function with no `restrict` has neither.
struct restriction {
  bool amp = false, cpu = false;
};

struct parse_error {
  unsigned id;
  std::string file;
  unsigned line;
  std::optional<span> where;  // If it is in the user's own text.
  std::string message;
  std::vector<std::pair<span, std::string>> fixes;
};

class unit {
 public:
  // Parses `command`'s file with `flags` before its own, reading the `texts` in place of those files.
  unit(const tooling::CompileCommand& command, const std::vector<std::string>& flags,
       const std::map<std::string, std::string>& texts);
  unit(const unit&) = delete;
  ~unit();

  [[nodiscard]] ASTContext& context() const { return compiler_->getASTContext(); }
  [[nodiscard]] const SourceManager& locations() const { return compiler_->getSourceManager(); }

  // The text of a range, in a file or in the body of a macro. There is none if it is in a system header, or if it
  // begins and ends in different macros.
  // Where a range is all that a macro expands to, its text is the macro's use, or if `in_body` the macro's body.
  [[nodiscard]] std::optional<span> span_of(SourceRange range, bool in_body = false) const;
  // The nearest place in the user's text, for a message.
  [[nodiscard]] std::optional<span> place_of(SourceLocation location) const;
  // A name for a token that is the same in every translation unit and instantiation.
  [[nodiscard]] std::string name_of(SourceLocation location) const;
  [[nodiscard]] bool is_in_macro_body(SourceLocation location) const;
  [[nodiscard]] bool is_users(SourceLocation location) const;

  [[nodiscard]] std::vector<std::string> include_folders() const;
  // Whether one of its files has been repaired since it was parsed.
  [[nodiscard]] bool is_stale(sources& files) const;

  tooling::CompileCommand command;
  std::string main_file;
  std::set<std::string> user_files;
  std::vector<parse_error> errors;
  std::string printed_errors;
  std::map<SourceLocation, restriction> restrictions;  // By the `)` that closes the function's parameters.
  // Where `#include <amp.h>` must be added: the first use of its keywords, or the first include that lets POSIX's
  // `index()` in, if either comes before it.
  SourceLocation needs_library_at;
  bool includes_library = false;

 private:
  class error_collector;
  class include_watcher;
  class restriction_watcher;

  [[nodiscard]] std::optional<span> spelled(SourceLocation first, SourceLocation past) const;

  std::map<std::string, std::string> texts_;
  std::map<const FileEntry*, std::string> paths_;
  std::unique_ptr<CompilerInstance> compiler_;
  std::unique_ptr<FrontendAction> action_;
};

}  // namespace amp::port::porter
