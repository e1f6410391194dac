#include "sources.hpp"

namespace amp::port::porter {

bool span::contains(const span& other) const { return file == other.file && begin <= other.begin && other.end <= end; }

const std::string& sources::text_of(const std::string& file) {
  if (const auto found = repaired_.find(file); found != repaired_.end()) return found->second;
  const auto [entry, is_new] = on_disk_.try_emplace(file);
  if (is_new) {
    if (const auto buffer = llvm::MemoryBuffer::getFile(file)) entry->second = (*buffer)->getBuffer().str();
  }
  return entry->second;
}

unsigned sources::line_of(const span& where) {
  return 1 + static_cast<unsigned>(text_of(span{where.file, 0, where.begin}).count('\n'));
}

bool sources::is_utf16(const std::string& file) {
  const StringRef start = StringRef(text_of(file)).take_front(2);
  return start == "\xFF\xFE" || start == "\xFE\xFF" || start.contains('\0');
}

void sources::lex(const span& where, llvm::function_ref<bool(const token&)> wants_more) {
  LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.LineComment = true;
  const std::string& text = text_of(where.file);
  const char* const start = text.c_str();
  Lexer lexer(SourceLocation(), language, start, start + where.begin, start + text.size());
  for (Token each; lexer.LexFromRawLexer(each), each.isNot(tok::eof);) {
    const auto end = static_cast<unsigned>(lexer.getBufferLocation() - start);
    const span found{where.file, end - each.getLength(), end};
    if (end > where.end || !wants_more({found, text_of(found)})) return;
  }
}

std::vector<token> sources::tokens_of(const span& where) {
  std::vector<token> all;
  lex(where, [&](const token& each) { return all.push_back(each), true; });
  return all;
}

token sources::token_after(const span& where) {
  token found{where.from(where.end), ""};
  lex(whole(where.file).from(where.end), [&](const token& each) { return found = each, false; });
  return found;
}

std::optional<span> sources::next(StringRef wanted, const span& after) {
  std::optional<span> found;
  lex(whole(after.file).from(after.end), [&](const token& each) {
    if (each.text == wanted) found = each.where;
    return !found;
  });
  return found;
}

span sources::with_qualifiers(span where) {
  const auto is_qualifier = [](StringRef word) { return word == "const" || word == "volatile"; };
  for (token after; after = token_after(where), is_qualifier(after.text);) where.end = after.where.end;
  while (true) {
    const StringRef before = text_of(span{where.file, 0, where.begin}).rtrim(" \t");
    std::size_t start = before.size();
    while (start > 0 && isAsciiIdentifierContinue(static_cast<unsigned char>(before[start - 1]))) --start;
    if (!is_qualifier(before.substr(start))) return where;
    where.begin = static_cast<unsigned>(start);
  }
}

span sources::with_spaces_after(const span& where) {
  const StringRef rest = StringRef(text_of(where.file)).substr(where.end);
  return where.to(where.end + static_cast<unsigned>(rest.size() - rest.ltrim(" \t").size()));
}

span sources::with_heading(span where) {
  StringRef before = text_of(span{where.file, 0, where.begin}).rtrim(" \t");
  while (before.endswith("\n")) {
    where.begin = static_cast<unsigned>(before.size());
    const std::size_t line_start = before.drop_back().rfind('\n') + 1;
    if (!before.substr(line_start).ltrim().startswith("//")) break;
    before = before.take_front(line_start);
  }
  return where;
}

span sources::with_rest_of_line(const span& where) {
  const StringRef rest =
      StringRef(text_of(where.file)).substr(where.end).take_until([](char c) { return c == '\r' || c == '\n'; });
  const bool is_free = rest.trim().empty() || rest.ltrim().startswith("//");
  return is_free ? where.to(where.end + static_cast<unsigned>(rest.size())) : where;
}

StringRef sources::indentation_of(const span& where) {
  const StringRef before = text_of(span{where.file, 0, where.begin});
  return before.substr(before.rfind('\n') + 1).take_while([](char c) { return c == ' ' || c == '\t'; });
}

std::string real_path_of(StringRef file) {
  SmallString<256> real;
  return llvm::sys::fs::real_path(file, real) ? file.str() : real.str().str();
}

std::string shown_path(const std::string& file) {
  static const std::string working_folder = real_path_of(".") + "/";
  StringRef path = file;
  path.consume_front(working_folder);
  return path.str();
}

}  // namespace amp::port::porter
