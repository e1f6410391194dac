// Turns the facts into changes of text.
#pragma once

#include "editor.hpp"

namespace amp::port::porter {

void rewrite(program& whole, sources& files, edits& changes);

// The steps of `rewrite`.
void rewrite_device_body(editor edit);
void rewrite_host_body(editor edit);
void rewrite_host_initialiser(const Expr* initialiser, editor& edit);
void rewrite_switch(const SwitchStmt* choice, editor& edit);
// Changes the types of a declaration's parameters and result, and puts the device's version where it belongs.
void rewrite_signature(const FunctionDecl* declaration, editor edit);
void register_struct(const CXXRecordDecl* record, editor& edit);
std::string name_of_field(const FieldDecl* field);
void rewrite_constructor_for_twin(const CXXConstructorDecl* constructor, editor& edit);
std::string assignments_for(const CXXRecordDecl* record, const CXXConstructorDecl* constructor, editor& edit);
void qualify_names(editor& edit);
void report_pitfalls(editor& edit);
void unify_streams(std::deque<editor>& units);

// Changes the types of variables or fields that are declared together, as far as they become vals.
void rewrite_declarations(llvm::ArrayRef<const DeclaratorDecl*> group, editor& edit);
// Changes a type that has no name in it, as in a cast or a result, to its val.
void rewrite_type(TypeLoc type, editor& edit);

// `text`, with the namespaces around `declaration` closed before it and opened again after it.
std::string at_global_scope(const Decl* declaration, const std::string& text);

// How an expression meets the val that it is converted to.
enum class meeting {
  implicit,         // Whatever converts implicitly will do.
  exact,            // It must be that very val, for an overload to be chosen or a type deduced.
  copy_initialise,  // It follows the `=` of a declaration, or a `return`.
  direct_initialise,
};

// Makes an expression convert to a val of the type that it has with its implicit casts, as it did to that type.
void convert(const Expr* converted, meeting how, editor& edit);
// Makes an expression a val of its own type.
void lift(const Expr* expression, editor& edit);
// Makes an expression's implicit conversion a cast, to a val only if it is one already.
void cast_explicitly(const Expr* converted, editor& edit);
void cast_on_host(const Expr* converted, editor& edit);
// Whether a member of an aggregate is not written in its list.
bool is_left_out(const Expr* member, const InitListExpr* list);
// A val is made from every member, where an aggregate takes the rest as zero. This gives `, {}` for each of those.
std::string missing_members(const InitListExpr* list);
bool is_all_zeros(const InitListExpr* list);
bool is_floating_to_integer(const Expr* converted);

void rewrite_call(const call& made, editor& edit);
// Converts the arguments for the device's version of the user's function.
void convert_arguments(const call& made, editor& edit);
void report_if_absent(const call& made, editor& edit);
// A swizzle has no members of its own, so `v.xy.x` becomes `v.get_xy().x`.
void read_swizzle_whole(const MemberExpr* member, editor& edit);

}  // namespace amp::port::porter
