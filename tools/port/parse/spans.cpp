// From clang's locations, which may lie inside macros, to bytes of the user's files.
#include "unit.hpp"

namespace amp::port::porter {
namespace {

// A token, in a file or in the body of a macro, that begins or ends exactly where some other token does.
struct equivalent {
  SourceLocation token;
  std::vector<SourceLocation> parameters;  // Those whose arguments it lies in.
};

// Lists them from the innermost macro to the outermost, with an argument after the parameter that it replaces.
std::vector<equivalent> equivalents_of(SourceLocation token, bool is_end, const SourceManager& locations,
                                       const LangOptions& language) {
  if (token.isFileID()) return {{token, {}}};
  std::vector<equivalent> found;
  if (!locations.isMacroArgExpansion(token)) found.push_back({token, {}});
  const unsigned length = Lexer::MeasureTokenLength(locations.getSpellingLoc(token), locations, language);
  SourceLocation outer;
  if (is_end ? locations.isAtEndOfImmediateMacroExpansion(token.getLocWithOffset(static_cast<int>(length)), &outer)
             : locations.isAtStartOfImmediateMacroExpansion(token, &outer))
    llvm::append_range(found, equivalents_of(outer, is_end, locations, language));
  if (!locations.isMacroArgExpansion(token)) return found;
  for (equivalent each : equivalents_of(locations.getImmediateSpellingLoc(token), is_end, locations, language)) {
    each.parameters.push_back(locations.getImmediateExpansionRange(token).getBegin());
    found.push_back(each);
  }
  return found;
}

}  // namespace

std::optional<span> unit::spelled(SourceLocation first, SourceLocation past) const {
  const auto [file, begin] = locations().getDecomposedLoc(first);
  const auto path = paths_.find(locations().getFileEntryForID(file));
  const unsigned end = locations().getFileOffset(past);
  if (path == paths_.end() || locations().getFileID(past) != file || end <= begin) return std::nullopt;
  return span{path->second, begin, end};
}

std::optional<span> unit::span_of(SourceRange range, bool in_body) const {
  if (range.isInvalid()) return std::nullopt;
  const LangOptions& language = compiler_->getLangOpts();
  std::vector<equivalent> firsts = equivalents_of(range.getBegin(), false, locations(), language);
  const std::vector<equivalent> lasts = equivalents_of(range.getEnd(), true, locations(), language);
  if (!in_body) std::reverse(firsts.begin(), firsts.end());
  for (const auto& [first, parameters] : firsts) {
    for (const equivalent& end : lasts) {
      if (locations().getFileID(first) != locations().getFileID(end.token) || parameters != end.parameters) continue;
      const SourceLocation last = locations().getSpellingLoc(end.token);
      // The parser splits a `>>` that closes two lists, and the first half must not take in the second.
      const bool closes_list = *locations().getCharacterData(last) == '>' && range.getBegin() != range.getEnd();
      const unsigned length = closes_list ? 1 : Lexer::MeasureTokenLength(last, locations(), language);
      if (auto found = spelled(locations().getSpellingLoc(first), last.getLocWithOffset(static_cast<int>(length))))
        return found;
    }
  }
  return std::nullopt;
}

std::optional<span> unit::place_of(SourceLocation location) const {
  if (location.isInvalid()) return std::nullopt;
  location = locations().getFileLoc(location);
  return spelled(location, location.getLocWithOffset(1));
}

std::string unit::name_of(SourceLocation location) const {
  const auto [file, offset] = locations().getDecomposedSpellingLoc(location);
  const auto path = paths_.find(locations().getFileEntryForID(file));
  if (path != paths_.end()) return path->second + ":" + std::to_string(offset);
  const auto place = place_of(location);
  return place ? place->file + ":" + std::to_string(place->begin) + "+" + std::to_string(offset) : "";
}

bool unit::is_in_macro_body(SourceLocation location) const {
  while (locations().isMacroArgExpansion(location)) location = locations().getImmediateSpellingLoc(location);
  return location.isMacroID();
}

bool unit::is_users(SourceLocation location) const { return place_of(location).has_value(); }

}  // namespace amp::port::porter
