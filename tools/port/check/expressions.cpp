// The walker's expressions, other than calls.
#include "walker.hpp"

namespace amp::port::check {

using clang::Stmt;
using llvm::cast;
using llvm::dyn_cast;

value walker::evaluate(const clang::Expr* expression) {
  if (expression == nullptr || !flow_.is_reachable) return {};
  value result = evaluate_by_kind(*expression);
  if (expression->isPRValue() && expression->getType()->isArithmeticType()) result.at.clear();
  return result;
}

value walker::evaluate_by_kind(const clang::Expr& expression) {
  if (const auto* call = dyn_cast<clang::CallExpr>(&expression)) return evaluate_call(*call);
  if (const auto* conversion = dyn_cast<clang::CastExpr>(&expression)) return evaluate_cast(*conversion);
  if (const auto* operation = dyn_cast<clang::BinaryOperator>(&expression)) return evaluate_binary(*operation);
  switch (expression.getStmtClass()) {
    case Stmt::DeclRefExprClass:
      return evaluate_name(*cast<clang::DeclRefExpr>(expression).getDecl());
    case Stmt::CXXThisExprClass:
      return here().self;
    case Stmt::MemberExprClass:
      return evaluate_member(cast<clang::MemberExpr>(expression));
    case Stmt::UnaryOperatorClass:
      return evaluate_unary(cast<clang::UnaryOperator>(expression));
    case Stmt::ConditionalOperatorClass:
      return evaluate_choice(cast<clang::ConditionalOperator>(expression));
    case Stmt::InitListExprClass:
      if (expression.isGLValue() || expression.getType()->isScalarType()) return evaluate_children(expression);
      return make_object(expression);
    case Stmt::CXXConstructExprClass:
    case Stmt::CXXTemporaryObjectExprClass:
    case Stmt::CXXStdInitializerListExprClass:
    case Stmt::ArrayInitLoopExprClass:
      return make_object(expression);
    case Stmt::MaterializeTemporaryExprClass:
      return hold(expression.getType(), evaluate_children(expression));
    case Stmt::LambdaExprClass:
      return make_closure(cast<clang::LambdaExpr>(expression));
    case Stmt::CXXNewExprClass:
      return make_on_heap(cast<clang::CXXNewExpr>(expression));
    case Stmt::CXXDefaultArgExprClass:
      return evaluate(cast<clang::CXXDefaultArgExpr>(expression).getExpr());
    case Stmt::CXXDefaultInitExprClass:
      return evaluate(cast<clang::CXXDefaultInitExpr>(expression).getExpr());
    case Stmt::OpaqueValueExprClass:
      return evaluate(cast<clang::OpaqueValueExpr>(expression).getSourceExpr());
    case Stmt::AtomicExprClass: {
      const auto& atomic = cast<clang::AtomicExpr>(expression);
      const value place = evaluate(atomic.getPtr());
      if (!atomic.getPtr()->getType()->getPointeeType().isConstQualified()) write(atomic, place, {}, false);
      return read(place);
    }
    case Stmt::CXXThrowExprClass:
      abandon(expression);
      return {};
    case Stmt::ConstantExprClass:
    case Stmt::CXXNoexceptExprClass:
    case Stmt::CXXTypeidExprClass:
    case Stmt::UnaryExprOrTypeTraitExprClass:
      return {};  // Their operands do not run.
    default:
      return evaluate_children(expression);
  }
}

value walker::evaluate_children(const clang::Expr& expression) {
  value result;
  for (const Stmt* child : expression.children()) {
    if (const auto* operand = llvm::dyn_cast_or_null<clang::Expr>(child)) {
      result.add(evaluate(operand));
    } else {
      walk(child);
    }
  }
  return result;
}

value walker::evaluate_name(const clang::ValueDecl& named) {
  if (const auto bound = here().variables.find(&named); bound != here().variables.end()) return bound->second;
  // What the standard library keeps for itself is no concern of the kernel's.
  if (here().blamed != nullptr && llvm::isa<clang::VarDecl>(named) && library_.is_system(named)) return {};
  return {{memory_.outside(named)}};
}

value walker::evaluate_member(const clang::MemberExpr& access) {
  value whole = evaluate(access.getBase());
  if (const auto* field = dyn_cast<clang::FieldDecl>(access.getMemberDecl())) return member_of(whole, *field);
  if (llvm::isa<clang::VarDecl>(access.getMemberDecl())) return evaluate_name(*access.getMemberDecl());
  return whole;
}

value walker::evaluate_cast(const clang::CastExpr& conversion) {
  value operand = evaluate(conversion.getSubExpr());
  const clang::QualType to = conversion.getType();
  switch (conversion.getCastKind()) {
    case clang::CK_ToVoid:
    case clang::CK_LValueToRValue:
    case clang::CK_LValueToRValueBitCast: {
      value result = read(operand);
      if (is_pointer(to))
        for (object* pointer : operand.at) result.at.merge(memory_.load(pointer));
      return result;
    }
    case clang::CK_ArrayToPointerDecay:
      for (object* array : std::exchange(operand.at, {}))
        operand.at.insert(memory_.elements(array, to->getPointeeType()));
      return operand;
    case clang::CK_BitCast:
    case clang::CK_LValueBitCast: {
      const clang::QualType seen_as = conversion.isGLValue() ? to : to->getPointeeType();
      const bool is_of_val =
          llvm::any_of(operand.at, [this](const object* each) { return library_.holds_vals(each->type); });
      if (is_of_val && here().blamed == nullptr && !seen_as.isNull() && !seen_as->isVoidType() &&
          !library_.holds_vals(seen_as))
        report_.uses_bytes(conversion);
      return operand;
    }
    default:
      return operand;
  }
}

value walker::evaluate_unary(const clang::UnaryOperator& operation) {
  value operand = evaluate(operation.getSubExpr());
  if (!operation.isIncrementDecrementOp()) return operand;
  value old = read(operand);
  write(operation, operand, {}, false);
  if (operation.isPrefix()) return operand;
  if (operation.getType()->isPointerType())
    for (object* pointer : operand.at) old.at.merge(memory_.load(pointer));
  return old;
}

value walker::evaluate_binary(const clang::BinaryOperator& operation) {
  if (operation.isLogicalOp()) {
    const auto rest = [&] { return evaluate(operation.getRHS()); };
    const auto nothing = [] { return value{}; };
    if (operation.getOpcode() == clang::BO_LAnd) return branch(*operation.getLHS(), rest, nothing);
    return branch(*operation.getLHS(), nothing, rest);
  }
  if (operation.isCommaOp()) return evaluate(operation.getLHS()), evaluate(operation.getRHS());
  if (!operation.isAssignmentOp()) return evaluate_children(operation);
  const value assigned = evaluate(operation.getRHS());
  value place = evaluate(operation.getLHS());
  if (operation.isCompoundAssignmentOp()) {
    read(place);
    write(operation, place, assigned, false);
  } else {
    assign(operation, place, operation.getType(), assigned);
  }
  return place;
}

value walker::evaluate_choice(const clang::ConditionalOperator& choice) {
  value result = branch(
      *choice.getCond(), [&] { return evaluate(choice.getTrueExpr()); },
      [&] { return evaluate(choice.getFalseExpr()); });
  const std::optional<narrowing> narrowed = narrowing_of(choice, library_, context_);
  if (!narrowed || here().blamed != nullptr) return result;
  if (narrowed->is_refused) report_narrowing(*narrowed);
  for (object* each : result.at) each->narrowed = narrowed;  // Whether it does harm depends on its use.
  return result;
}

}  // namespace amp::port::check
