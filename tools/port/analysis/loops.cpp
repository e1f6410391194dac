#include "loops.hpp"

namespace amp::port::porter {
namespace {

constexpr std::int64_t most_turns = 16, most_turns_in_nest = 64;

std::optional<std::int64_t> constant_of(const Expr* expression, const ASTContext& context) {
  Expr::EvalResult result;
  if (expression == nullptr || !expression->EvaluateAsInt(result, context)) return std::nullopt;
  return result.Val.getInt().getExtValue();
}

// What `++i`, `i--`, `i += 2` and the like add to the counter.
std::optional<std::int64_t> step_of(const Expr* step, const VarDecl* counter) {
  if (const auto* unary = dyn_cast_or_null<UnaryOperator>(step))
    if (unary->isIncrementDecrementOp() && variable_of(unary->getSubExpr()) == counter)
      return unary->isIncrementOp() ? 1 : -1;
  const auto* const binary = dyn_cast_or_null<CompoundAssignOperator>(step);
  if (binary == nullptr || variable_of(binary->getLHS()) != counter) return std::nullopt;
  const auto amount = constant_of(binary->getRHS(), counter->getASTContext());
  if (amount && binary->getOpcode() == BO_SubAssign) return -*amount;
  return binary->getOpcode() == BO_AddAssign ? amount : std::nullopt;
}

// Within one turn.
std::optional<std::int64_t> turns_of(const ForStmt* loop) {
  const auto* const start = dyn_cast_or_null<DeclStmt>(loop->getInit());
  const auto* const counter = start && start->isSingleDecl() ? dyn_cast<VarDecl>(start->getSingleDecl()) : nullptr;
  const auto* const test = dyn_cast_or_null<BinaryOperator>(loop->getCond());
  if (counter == nullptr || test == nullptr || !test->isComparisonOp() || variable_of(test->getLHS()) != counter)
    return std::nullopt;
  const auto first = constant_of(counter->getInit(), counter->getASTContext());
  const auto last = constant_of(test->getRHS(), counter->getASTContext());
  const auto step = step_of(loop->getInc(), counter);
  if (!first || !last || !step || *step == 0) return std::nullopt;
  return std::abs((*last - *first) / *step);
}

// How many times the statement's innermost code is repeated, if it has no branches and only short loops.
std::optional<std::int64_t> copies_of(const Stmt* statement, unit_facts& facts) {
  if (const auto* loop = dyn_cast<ForStmt>(statement)) {
    const auto turns = turns_of(loop);
    const auto inner = copies_of(loop->getBody(), facts);
    if (!turns || !inner || *turns > most_turns) return std::nullopt;
    return *turns * *inner;
  }
  const auto* const binary = dyn_cast<BinaryOperator>(statement);
  const std::optional<call> made = as_call(statement);
  if (isa<IfStmt, WhileStmt, DoStmt, SwitchStmt, CXXForRangeStmt, ConditionalOperator>(statement) ||
      (binary != nullptr && binary->isLogicalOp()) ||
      (made && facts.is_users(made->callee) && !made->callee->isTrivial()))
    return std::nullopt;
  std::int64_t most = 1;
  for (const Stmt* part : operands_of(statement)) {
    const auto inner = copies_of(part, facts);
    if (!inner) return std::nullopt;
    most = std::max(most, *inner);
  }
  return most;
}

}  // namespace

bool is_short_loop(const ForStmt* loop, unit_facts& facts) {
  return copies_of(loop, facts).value_or(most_turns_in_nest + 1) <= most_turns_in_nest;
}

}  // namespace amp::port::porter
