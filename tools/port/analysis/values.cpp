#include "values.hpp"

namespace amp::port::porter {

bool values::is_val(const Expr* expression) {
  expression = as_written(expression);
  if (!facts_.fits_val(expression->getType())) return false;
  if (!on_device_ && is_val_of_macro(expression)) return true;
  if (const auto* member = dyn_cast<MemberExpr>(expression)) return is_val_member(member);
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(expression))
    return is_val(element->getBase()) || (on_device_ && is_val(element->getIdx()));
  if (const auto* rewritten = dyn_cast<CXXRewrittenBinaryOperator>(expression))
    return on_device_ && is_val(rewritten->getSemanticForm());
  if (const auto* unary = dyn_cast<UnaryOperator>(expression))
    return (on_device_ || unary->isIncrementDecrementOp()) && is_val(unary->getSubExpr());
  if (const auto* binary = dyn_cast<BinaryOperator>(expression)) {
    if (binary->isAssignmentOp()) return is_val(binary->getLHS());
    if (!on_device_ || binary->isLogicalOp()) return false;
    return is_val(binary->getRHS()) || (!binary->isCommaOp() && is_val(binary->getLHS()));
  }
  if (const std::optional<call> made = resolve(expression)) return is_val_result(*made);
  if (!on_device_) return false;

  if (const auto* name = dyn_cast<DeclRefExpr>(expression))
    return isa<VarDecl>(name->getDecl()) && facts_.is_val(name->getDecl());
  if (isa<CXXThisExpr>(expression)) return facts_.is_twinned(expression->getType()->getPointeeCXXRecordDecl());
  if (const auto* choice = dyn_cast<ConditionalOperator>(expression))
    return is_val(choice->getTrueExpr()) || is_val(choice->getFalseExpr());
  if (const auto* cast = dyn_cast<ExplicitCastExpr>(expression))
    return is_val(cast->getSubExpr()) || facts_.known.vals.contains(facts_.key_of(cast));
  const auto* const list = dyn_cast<InitListExpr>(expression);
  return list != nullptr && llvm::any_of(list->inits(), [&](const Expr* each) { return varies(each); });
}

bool values::is_val_of_macro(const Expr* expression) {
  expression = as_written(expression);
  if (!facts_.parsed.is_in_macro_body(expression->getExprLoc())) return false;
  const auto* const cast = dyn_cast<ExplicitCastExpr>(expression);
  if (cast != nullptr && facts_.known.vals.contains(facts_.key_of(cast))) return true;
  const auto* const binary = dyn_cast<BinaryOperator>(expression);
  const auto* const choice = dyn_cast<ConditionalOperator>(expression);
  const std::optional<call> made = as_call(expression);
  if ((binary != nullptr && binary->isLogicalOp()) || (made && facts_.is_users(made->callee))) return false;
  return llvm::any_of(operands_of(expression), [&](const Stmt* each) {
    return isa<Expr>(each) && (choice == nullptr || each != choice->getCond()) &&
           is_val_of_macro(llvm::cast<Expr>(each));
  });
}

bool values::is_val_member(const MemberExpr* member) {
  const ValueDecl* const field = member->getMemberDecl();
  const QualType whole = innermost(member->getBase()->getType());
  if (has_mark(whole, "number")) return field->getName() != "size" && is_val(member->getBase());
  if (!isa<FieldDecl>(field)) return false;
  return facts_.is_element(whole) ? is_val(member->getBase()) : facts_.is_val(field);
}

bool values::is_val_result(const call& made) {
  if (facts_.is_users(made.callee) && !is_built_in(made)) {
    if (isa<CXXConstructorDecl>(made.callee)) return on_device_ && goes_to_device(made);
    return facts_.is_val(made.callee) && goes_to_device(made);
  }
  if (has_mark(made.callee, "val")) return true;
  if (made.callee->getOverloadedOperator() == OO_Equal) return is_val(made.object);
  if (!on_device_) return false;
  if (has_mark(made.callee, "subscript") || has_mark(made.callee, "device_val")) return true;
  if (made.object != nullptr && !facts_.is_element(innermost(made.object->getType()))) return false;
  return (made.object != nullptr && is_val(made.object)) ||
         llvm::any_of(made.arguments, [&](const Expr* each) { return is_val(each); });
}

bool values::varies(const Expr* expression) {
  expression = as_written(expression);
  if (is_val(expression)) return true;
  if (!on_device_ || !facts_.fits_val(expression->getType()) || isa<UnaryExprOrTypeTraitExpr>(expression)) return false;
  if (const std::optional<call> made = resolve(expression); made && facts_.is_users(made->callee)) return false;
  return llvm::any_of(operands_of(expression),
                      [&](const Stmt* each) { return isa<Expr>(each) && varies(cast<Expr>(each)); });
}

bool values::is_inexact(const Expr* expression) {
  expression = as_written(expression);
  if (const auto* member = dyn_cast<MemberExpr>(expression))
    return has_mark(member->getBase()->getType(), "number") && is_library_class(member->getType(), "vector_of");
  return has_mark(variable_of(expression), "tile_static");
}

std::optional<call> values::resolve(const Stmt* statement) {
  std::optional<call> made = as_call(statement);
  if (!made || !facts_.is_users(made->callee)) return made;
  const restriction allowed = facts_.restriction_of(made->callee);
  if (on_device_ ? allowed.amp : allowed.cpu) return made;
  const FunctionDecl* const rival = facts_.rival_of(made->callee);
  if (rival != nullptr && !rival->isDependentContext()) made->callee = rival;
  return made;
}

bool values::is_built_in(const call& made) {
  const auto* const method = dyn_cast<CXXMethodDecl>(made.callee);
  if (method == nullptr) return false;
  return method->isTrivial() || (facts_.is_registrable(method->getParent()) && facts_.is_like_default(method));
}

bool values::goes_to_device(const call& made) {
  if (!on_device_) {
    const FunctionDecl* const outer = enclosing_function(made.callee);
    const bool is_hosts_own = outer != nullptr && facts_.has(facts_.known.device_functions, outer);
    return !is_hosts_own && facts_.has(facts_.known.device_functions, made.callee) &&
           facts_.layer_of(made.callee) == layer::original && !facts_.is_amp_only(made.callee);
  }
  // A lambda has only one version.
  if (is_lambda(made.callee) || !facts_.is_plain_callable(made.callee)) return true;
  return (made.object != nullptr && varies(made.object)) ||
         llvm::any_of(made.arguments, [&](const Expr* each) { return varies(each); });
}

}  // namespace amp::port::porter
