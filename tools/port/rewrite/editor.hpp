// What all the rewriting shares: changing the text of syntax nodes, and spelling types and names.
#pragma once

#include "../analysis/values.hpp"

namespace amp::port::porter {

// The casts that are wanted around expressions. They are held back to the end, because in a template or macro a cast
// that one use needs could change the value in another.
struct casts {
  struct site {
    // For each use, the ways to spell the type that it converts the expression to.
    std::set<std::set<std::string>> types;
    // A cast that names its type, as the text before that, the type, and the text up to the expression.
    std::optional<std::array<std::string, 3>> naming;
    std::optional<change> deduced;
  };

  void add_to(edits& changes) const;

  std::map<std::pair<layer, span>, site> sites;
};

// Changes one function, or what lies outside functions.
class editor {
 public:
  editor(unit_facts& facts, sources& files, edits& changes, casts& wanted)
      : facts(facts), files(files), changes(changes), wanted_(wanted) {}

  // An editor whose changes inside `function`, or inside its class, go to that layer.
  [[nodiscard]] editor within(const FunctionDecl* function, layer in) const;

  // Reports the range if it has no text of its own.
  std::optional<span> text_to_change(SourceRange range);
  void add(const span& where, depth level, const change& wanted) { changes.add(layer_at(where), where, level, wanted); }
  void wrap(SourceRange range, depth level, const std::string& before, const std::string& after);
  void replace(SourceRange range, depth level, const std::string& text);
  // Adds `.member()`, and parentheses if they are needed.
  void call_member(const Expr* expression, const std::string& member);
  void report(SourceLocation location, const std::string& message);
  [[nodiscard]] std::string quoted(const span& where, depth limit = depth::all) const {
    return quote(layer_at(where), where, limit);
  }

  // Notes that an expression is converted to the type that it has with its implicit casts. Gives its site, if it has
  // one.
  casts::site* note_conversion(const Expr* converted);

  // A name of ampcl, with `amp::` if it is needed there.
  [[nodiscard]] std::string ours(StringRef name, SourceLocation where) const;
  // `val`, for use with no type after it.
  [[nodiscard]] std::string deduced_val(SourceLocation where) const;
  // A type, in terms of the template parameters of the function where it can be.
  [[nodiscard]] std::string spell(QualType type) const;
  [[nodiscard]] std::string val_of(QualType type, SourceLocation where) const;

  unit_facts& facts;
  sources& files;
  edits& changes;
  const FunctionDecl* function = nullptr;
  layer in = layer::original;

 private:
  [[nodiscard]] layer layer_at(const span& where) const;
  [[nodiscard]] std::string parameter_for(QualType type, StringRef preferred) const;
  [[nodiscard]] std::string spell_instance(const ClassTemplateSpecializationDecl* instance) const;

  casts& wanted_;
  std::vector<span> homes_;
};

// The text of a declaration of a function, from its `template` to its `}` or `;`.
std::optional<span> extent_of(const FunctionDecl* function, const editor& edit);

bool is_library_name(const NamedDecl* declaration);
// What must come before a declaration's name for it to be found from anywhere, such as `geometry::`.
std::string scope_of(const NamedDecl* declaration);
// A struct's name with its scope, and with its template's parameters as the arguments.
std::string full_name_of(const CXXRecordDecl* record);

}  // namespace amp::port::porter
