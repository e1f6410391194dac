// The text of the user's files, and ways to find things in it.
#pragma once

#include <compare>

#include "../clang.hpp"

namespace amp::port::porter {

using namespace clang;

// Some bytes of a file. The path is absolute and has no links in it, so every translation unit gives the same one.
struct span {
  std::string file;
  unsigned begin = 0, end = 0;

  auto operator<=>(const span&) const = default;
  [[nodiscard]] bool contains(const span& other) const;
  [[nodiscard]] span from(unsigned first) const { return {file, first, end}; }
  [[nodiscard]] span to(unsigned last) const { return {file, begin, last}; }
};

struct token {
  span where;
  StringRef text;
};

// Each file is read once. Its text then changes only by the repairs that make it parse, and those keep its lines.
class sources {
 public:
  const std::string& text_of(const std::string& file);
  StringRef text_of(const span& where) { return StringRef(text_of(where.file)).slice(where.begin, where.end); }
  span whole(const std::string& file) { return {file, 0, static_cast<unsigned>(text_of(file).size())}; }
  unsigned line_of(const span& where);
  bool is_utf16(const std::string& file);

  [[nodiscard]] const std::map<std::string, std::string>& repaired() const { return repaired_; }
  void set_repaired(std::map<std::string, std::string> texts) { repaired_ = std::move(texts); }

  // Without the preprocessor, and without comments.
  std::vector<token> tokens_of(const span& where);
  token token_after(const span& where);
  std::optional<span> next(StringRef wanted, const span& after);

  // `where` with the `const` and `volatile` on either side of it.
  span with_qualifiers(span where);
  span with_spaces_after(const span& where);
  // `where` with its indentation and the comment lines above it, if it starts a line.
  span with_heading(span where);
  // `where` up to the end of its line, if only a comment follows it.
  span with_rest_of_line(const span& where);
  StringRef indentation_of(const span& where);

 private:
  void lex(const span& where, llvm::function_ref<bool(const token&)> wants_more);

  std::map<std::string, std::string> on_disk_, repaired_;
};

// As the user would write it: relative to the working folder, if it is inside.
std::string shown_path(const std::string& file);
std::string real_path_of(StringRef file);

}  // namespace amp::port::porter
