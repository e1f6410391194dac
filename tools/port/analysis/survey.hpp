// Lists of what a unit declares and names in the user's own files.
#pragma once

#include "types.hpp"

namespace amp::port::porter {

// A name that is written with no qualifier before it.
struct name_use {
  SourceLocation where;
  const NamedDecl* target;
  const Decl* user;  // The innermost declaration around it.
  bool has_template_arguments;
};

struct survey {
  explicit survey(const unit& parsed);

  std::vector<const FunctionDecl*> functions;    // Every declaration, with templates, their instances and lambdas.
  std::vector<const CXXRecordDecl*> records;     // Definitions, likewise.
  std::vector<const DeclaratorDecl*> variables;  // With parameters and fields.
  std::vector<std::pair<const Expr*, const Decl*>> constructions;  // Each with the declaration around it.
  std::vector<name_use> names;
  std::vector<std::pair<TypeLoc, const Decl*>> template_arguments;
  std::vector<const MemberExpr*> members;
  std::vector<const UsingDirectiveDecl*> library_directives;  // Each `using namespace concurrency`.
  std::vector<const DeclContext*> scopes_with_val;            // Where something of the user's is called `val`.
};

}  // namespace amp::port::porter
