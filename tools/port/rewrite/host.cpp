// Code that stays on the host, where it meets the few vals that ampcl has there.
//
//   a[idx] = idx[0];    becomes    a.at(idx) = idx[0].value();
#include "rewrite.hpp"

namespace amp::port::porter {
namespace {

// What the code around an expression does with it.
enum class use {
  as_it_is,  // Assigns to it, tests it, takes a member of it, or ignores it: a val will do.
  reads,
  aliases,  // Takes its address, or binds a reference that can change it.
};

class host_rewriter {
 public:
  explicit host_rewriter(editor& edit) : edit_(edit) {}

  void visit(const Stmt* statement, use how) {
    const auto* const expression = dyn_cast<Expr>(statement);
    if (expression == nullptr) {
      const bool takes_values = isa<ReturnStmt, DeclStmt>(statement);
      const bool gives_reference = isa<ReturnStmt>(statement) && edit_.function->getReturnType()->isReferenceType();
      for (const Stmt* part : operands_of(statement))
        visit(part, gives_reference ? use::aliases : takes_values ? use_by_type(part) : use::as_it_is);
      return;
    }
    const auto* const cast = dyn_cast<ImplicitCastExpr>(expression);
    if (cast != nullptr && cast->getCastKind() == CK_LValueToRValue) how = use::reads;
    // What a macro gives is made plain outside it, since kernels use the same macro.
    if (isa<ParenExpr>(expression) && host_.is_val_of_macro(expression))
      make_plain(expression, std::exchange(how, use::as_it_is));
    if (expression != as_written(expression)) {
      for (const Stmt* part : operands_of(expression)) visit(part, how);
      return;
    }
    if (host_.is_val(expression)) make_plain(expression, how);
    visit_parts(expression);
  }

  static use use_by_type(const Stmt* part) {
    const auto* const expression = dyn_cast<Expr>(part);
    if (expression == nullptr) return use::as_it_is;
    const bool is_array = as_written(expression)->getType()->isArrayType();
    return is_array || (expression->isLValue() && !expression->getType().isConstQualified()) ? use::aliases
                                                                                             : use::reads;
  }

 private:
  void make_plain(const Expr* expression, use how) {
    if (how == use::reads) edit_.call_member(expression, "value");
    if (how == use::aliases)
      edit_.report(
          expression->getBeginLoc(),
          "this is a val in ampcl, so a plain reference or pointer cannot refer to it. Use `auto&`, or work on "
          "a copy from value() and assign that back.");
  }

  void visit_parts(const Expr* expression) {
    if (host_.is_val_of_macro(expression)) {
      for (const Stmt* part : operands_of(expression)) {
        const auto* const operand = cast<Expr>(part);
        if (operand->getType()->isArithmeticType()) edit_.note_conversion(operand);
        host_.is_val_of_macro(operand) ? visit_parts(as_written(operand)) : visit(part, use::reads);
      }
      return;
    }
    if (const std::optional<call> made = host_.resolve(expression)) return visit_call(*made);
    if (const auto* member = dyn_cast<MemberExpr>(expression)) read_swizzle_whole(member, edit_);
    const auto* const binary = dyn_cast<BinaryOperator>(expression);
    const auto* const unary = dyn_cast<UnaryOperator>(expression);
    const auto* const choice = dyn_cast<ConditionalOperator>(expression);
    const auto* const element = dyn_cast<ArraySubscriptExpr>(expression);
    if (binary != nullptr && binary->getOpcode() == BO_Assign && host_.is_val(binary) &&
        is_floating_to_integer(binary->getRHS()))
      cast_on_host(binary->getRHS(), edit_);
    for (const Stmt* part : operands_of(expression)) {
      const bool takes_val =
          isa<MemberExpr, UnaryExprOrTypeTraitExpr>(expression) || (element && part == element->getBase()) ||
          (unary && unary->isIncrementDecrementOp()) || (choice && part == choice->getCond()) ||
          (binary &&
           (binary->isLogicalOp() || ((binary->isAssignmentOp() || binary->isCommaOp()) && part == binary->getLHS())));
      const auto* const operand = dyn_cast<Expr>(part);
      if (operand && operand->getBeginLoc().isMacroID() && operand->getType()->isArithmeticType() && (binary || choice))
        edit_.note_conversion(operand);
      visit(part, takes_val ? use::as_it_is : choice != nullptr ? use::reads : use_by_type(part));
    }
  }

  void subscript_with_at(const call& made) {
    const auto* const symbol = dyn_cast<CXXOperatorCallExpr>(made.expression);
    if (symbol == nullptr) return;
    const auto object = edit_.text_to_change(made.object->getSourceRange());
    const auto whole = edit_.text_to_change(symbol->getSourceRange());
    if (!object || !whole) return;
    // If the object is the argument of a macro, its name in the macro's body comes first.
    const span opening =
        edit_.files.token_after(whole->contains(*object) ? *object : edit_.files.tokens_of(*whole)[0].where).where;
    edit_.add(opening, depth::word, {"", ".at(", ""});
    edit_.add(whole->from(whole->end - 1), depth::word, {"", ")", ""});
  }

  void visit_call(const call& made) {
    report_if_absent(made, edit_);
    if (has_mark(made.callee, "subscript") && !made.arguments[0]->getType()->isIntegerType()) subscript_with_at(made);
    const bool is_users = edit_.facts.is_users(made.callee);
    const bool takes_vals = made.callee->getNameAsString() == "swap" && !is_users &&
                            llvm::all_of(made.arguments, [&](const Expr* each) { return host_.is_val(each); });
    if (made.object != nullptr) {
      const bool assigns = made.callee->getOverloadedOperator() == OO_Equal;
      visit(made.object, assigns ? use::as_it_is : use_by_type(made.object));
    } else if (const auto* called = dyn_cast<CallExpr>(made.expression)) {
      visit(called->getCallee(), use::as_it_is);
    }
    const FunctionDecl* const pattern = pattern_of(made.callee);
    for (unsigned at = 0; at < made.arguments.size(); ++at) {
      const Expr* const argument = made.arguments[at];
      const QualType type = at < pattern->getNumParams() ? pattern->getParamDecl(at)->getType() : QualType();
      // The standard library's forwarding references only pass a value on.
      const bool is_passed_on = !is_users && (type.isNull() || type.getNonPackExpansionType()->isRValueReferenceType());
      if (!type.isNull() && is_spelled(type, "val_int") && is_floating_to_integer(argument))
        cast_on_host(argument, edit_);
      visit(argument, takes_vals ? use::as_it_is : is_passed_on ? use::reads : use_by_type(argument));
    }
  }

  editor& edit_;
  values host_{edit_.facts, false};
};

}  // namespace

void rewrite_host_body(editor edit) {
  if (edit.function->isDefaulted()) return;
  for (const Stmt* part : parts_of(edit.function)) host_rewriter(edit).visit(part, host_rewriter::use_by_type(part));
}

void rewrite_host_initialiser(const Expr* initialiser, editor& edit) {
  host_rewriter(edit).visit(initialiser, host_rewriter::use_by_type(initialiser));
}

}  // namespace amp::port::porter
