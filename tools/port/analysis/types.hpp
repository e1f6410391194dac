// What the tool asks of a declaration or type that does not depend on the rest of the program.
#pragma once

#include "../parse/unit.hpp"

namespace amp::port::porter {

// Whether a declaration of the headers in cpp_amp/ has this mark. See cpp_amp/amp.h for their meanings.
bool has_mark(const Decl* declaration, StringRef mark);
bool has_mark(QualType type, StringRef mark);
// Whether a parameter is spelled with this typedef, or is a pointer to it.
bool is_spelled(QualType type, StringRef typedef_name);
// Whether it is C++ AMP's class template of this name.
bool is_library_class(QualType type, StringRef name);
bool is_in_library(const Decl* declaration);
bool is_number(QualType type);
bool is_mutable_reference(QualType type);

// What a reference, pointer or array leads to in the end.
QualType innermost(QualType type);

// The declaration in the source that this one is an instance of, or else itself. An explicit specialisation of a
// function counts as an instance too, since its signature must stay that of its template.
const FunctionDecl* pattern_of(const FunctionDecl* function);
const CXXRecordDecl* pattern_of(const CXXRecordDecl* record);

bool is_lambda(const FunctionDecl* function);
const FunctionDecl* enclosing_function(const Decl* declaration);
// The class of a method, or of a friend that is defined inside one.
const CXXRecordDecl* owner_of(const FunctionDecl* function);

// The expressions and statements that make up a function: its initialisers, and its body.
std::vector<const Stmt*> parts_of(const FunctionDecl* function);
// What a statement evaluates. Unlike `children()`, it leaves out the body of a lambda.
std::vector<const Stmt*> operands_of(const Stmt* statement);
// Whether `test` holds for a statement or for anything that it evaluates.
bool any_part(const Stmt* statement, llvm::function_ref<bool(const Stmt*)> test);

// An expression without its parentheses, and without the conversions and copies that the compiler added.
const Expr* as_written(const Expr* expression);
const VarDecl* variable_of(const Expr* expression);

// A call of any kind: of a function, a method, an operator or a constructor.
struct call {
  const Expr* expression;
  const FunctionDecl* callee;
  const Expr* object;                  // Of a method, which may be a pointer to it.
  std::vector<const Expr*> arguments;  // Those that are written, in the order of the parameters.
};

std::optional<call> as_call(const Stmt* statement);

}  // namespace amp::port::porter
