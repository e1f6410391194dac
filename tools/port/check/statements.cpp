// The walker's control flow: branches, loops and jumps.
#include "walker.hpp"

namespace amp::port::check {

using llvm::dyn_cast;

void walker::walk(const clang::Stmt* statement) {
  if (statement == nullptr) return;
  if (const auto* block = dyn_cast<clang::CompoundStmt>(statement)) return walk_block(*block);
  if (const auto* entry = dyn_cast<clang::SwitchCase>(statement)) {
    flow_.merge(*here().switch_entry);
    return walk(entry->getSubStmt());
  }
  if (const auto* labelled = dyn_cast<clang::LabelStmt>(statement)) {
    meeting& label = here().labels[labelled->getDecl()];
    label.arrive(flow_);
    flow_ = std::exchange(label, {}).onward();
    return walk(labelled->getSubStmt());
  }
  if (!flow_.is_reachable) return;

  if (const auto* expression = dyn_cast<clang::Expr>(statement)) {
    evaluate(expression);
  } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement)) {
    for (const clang::Decl* each : declarations->decls())
      if (const auto* variable = dyn_cast<clang::VarDecl>(each)) declare(*variable);
  } else if (const auto* conditional = dyn_cast<clang::IfStmt>(statement)) {
    walk_if(*conditional);
  } else if (const auto* selection = dyn_cast<clang::SwitchStmt>(statement)) {
    walk_switch(*selection);
  } else if (llvm::isa<clang::ForStmt, clang::CXXForRangeStmt, clang::WhileStmt, clang::DoStmt>(statement)) {
    walk_any_loop(*statement);
  } else if (const auto* exit = dyn_cast<clang::ReturnStmt>(statement)) {
    walk_return(*exit);
  } else if (llvm::isa<clang::BreakStmt>(statement)) {
    jump({meeting::end_of_loop, meeting::end_of_switch});
  } else if (llvm::isa<clang::ContinueStmt>(statement)) {
    jump({meeting::end_of_turn});
  } else if (const auto* leap = dyn_cast<clang::GotoStmt>(statement)) {
    jump({meeting::end_of_function}, &here().labels[leap->getLabel()]);
  } else if (!llvm::isa<clang::CXXCatchStmt>(statement)) {
    for (const clang::Stmt* child : statement->children()) walk(child);
  }
}

void walker::walk_block(const clang::CompoundStmt& block) {
  for (const clang::Stmt* each : block.body()) walk(each);
  for (const clang::Stmt* each : llvm::reverse(block.body()))
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(each))
      for (const clang::Decl* declared : declarations->decls()) destroy(dyn_cast<clang::VarDecl>(declared));
}

// Only a user's destructor can break a rule.
void walker::destroy(const clang::VarDecl* variable) {
  const auto bound = here().variables.find(variable);
  if (bound == here().variables.end()) return;
  const clang::CXXRecordDecl* record = variable->getType()->getAsCXXRecordDecl();
  const clang::CXXDestructorDecl* destructor = record != nullptr ? record->getDestructor() : nullptr;
  if (destructor == nullptr || !destructor->isUserProvided() || library_.is_system(*destructor)) return;
  if (variable->hasInit() && flow_.is_reachable)
    invoke(*destructor, {variable->getInit(), {{bound->second, variable->getType(), true}}});
}

void walker::declare(const clang::VarDecl& variable) {
  if (variable.hasGlobalStorage()) return;
  const value initial = evaluate(variable.getInit());
  if (variable.getType()->getContainedDeducedType() == nullptr) accept_type_of(initial);
  for (const object* each : initial.at) {
    // The library's own `auto` only hands a user's result on.
    const bool is_handed_on =
        here().blamed != nullptr || (each->narrowed && library_.contains(variable.getLocation()) &&
                                     !library_.contains(each->narrowed->choice->getExprLoc()));
    if (each->narrowed && !is_handed_on) report_narrowing(*each->narrowed);
  }
  bind(variable, initial);
  if (const auto* structured = dyn_cast<clang::DecompositionDecl>(&variable)) {
    for (const clang::BindingDecl* binding : structured->bindings()) {
      if (const clang::VarDecl* holder = binding->getHoldingVar()) declare(*holder);
      here().variables[binding] = evaluate(binding->getBinding());
    }
  }
}

std::optional<bool> walker::constant(const clang::Expr* condition) const {
  bool result = true;
  if (condition == nullptr || condition->EvaluateAsBooleanCondition(result, context_)) return result;
  return std::nullopt;
}

// The walk has reached a condition whose ways meet at `end`.
void walker::decide(meeting& end, const value& tested) {
  if (tested.chosen_by == nullptr) return;
  ++decisions_;
  ++time_;
  end.decided[time_] = flow_.parted[time_] = tested.chosen_by;
}

// The walk has reached the end of the innermost open statement.
void walker::close(meeting& end) {
  end.arrive(flow_);
  open_.pop_back();
  flow_ = end.onward();
}

value walker::branch(const clang::Expr& condition, llvm::function_ref<value()> if_true,
                     llvm::function_ref<value()> if_false) {
  const value tested = evaluate(&condition);
  if (const std::optional<bool> known = constant(&condition)) return *known ? if_true() : if_false();
  meeting end{meeting::end_of_branch};
  decide(end, tested);
  open_.push_back(&end);
  flow before = flow_;
  value result = if_true();
  end.arrive(std::exchange(flow_, std::move(before)));
  result.add(if_false());
  close(end);
  result.add_choice(tested);
  return result;
}

void walker::walk_if(const clang::IfStmt& statement) {
  walk(statement.getInit());
  walk(statement.getConditionVariableDeclStmt());
  if (statement.isConsteval()) return walk(statement.isNegatedConsteval() ? statement.getThen() : statement.getElse());
  const auto arm = [this](const clang::Stmt* body) { return [this, body] { return walk(body), value{}; }; };
  branch(*statement.getCond(), arm(statement.getThen()), arm(statement.getElse()));
}

void walker::walk_switch(const clang::SwitchStmt& statement) {
  walk(statement.getInit());
  walk(statement.getConditionVariableDeclStmt());
  meeting end{meeting::end_of_switch};
  decide(end, evaluate(statement.getCond()));
  open_.push_back(&end);
  const flow entry = std::exchange(flow_, {});
  const flow* const outer = std::exchange(here().switch_entry, &entry);
  walk(statement.getBody());
  here().switch_entry = outer;
  bool has_default = false;
  for (const clang::SwitchCase* each = statement.getSwitchCaseList(); each != nullptr; each = each->getNextSwitchCase())
    has_default = has_default || llvm::isa<clang::DefaultStmt>(each);
  if (!has_default) end.arrive(entry);
  close(end);
}

void walker::walk_any_loop(const clang::Stmt& statement) {
  if (const auto* loop = dyn_cast<clang::ForStmt>(&statement)) {
    walk(loop->getInit());
    walk_loop({loop->getConditionVariableDeclStmt(), loop->getCond(), nullptr, loop->getBody(), loop->getInc()});
  } else if (const auto* range = dyn_cast<clang::CXXForRangeStmt>(&statement)) {
    walk(range->getInit());
    for (const clang::Stmt* each : {range->getRangeStmt(), range->getBeginStmt(), range->getEndStmt()}) walk(each);
    walk_loop({nullptr, range->getCond(), range->getLoopVarStmt(), range->getBody(), range->getInc()});
  } else if (const auto* repeated = dyn_cast<clang::WhileStmt>(&statement)) {
    walk_loop({repeated->getConditionVariableDeclStmt(), repeated->getCond(), nullptr, repeated->getBody()});
  } else {
    const auto& once = llvm::cast<clang::DoStmt>(statement);
    walk_loop({.condition = once.getCond(), .body = once.getBody(), .tests_first = false});
  }
}

// Two turns show all that one turn can do to the next. In a loop that a val ends, the turns themselves are ways that
// meet, at its top. A loop with a plain end is unrolled instead, even if a device condition can break out of it.
void walker::walk_loop(const loop_parts& loop) {
  meeting end{meeting::end_of_loop};
  open_.push_back(&end);
  const int start = ++time_, decisions_before = decisions_;
  const clang::Expr* ended_by = loop.tests_first ? test_loop(loop, end) : nullptr;
  for (int turn = 0; turn < 2 && (turn == 0 || decisions_ != decisions_before); ++turn) {
    meeting next{meeting::end_of_turn};
    open_.push_back(&next);
    walk(loop.element);
    walk(loop.body);
    close(next);
    evaluate(loop.step);
    if (const clang::Expr* tested = test_loop(loop, end)) ended_by = tested;
    if (ended_by == nullptr && !end.has_plain_exit) ended_by = end.device_exit;
    if (ended_by != nullptr) flow_.depend_on(ended_by, [&](const change& each) { return each.time > start; });
  }
  flow_.is_reachable = false;
  close(end);
}

// Gives the device condition, if the loop's own condition tests a val.
const clang::Expr* walker::test_loop(const loop_parts& loop, meeting& end) {
  const int tests_before = tests_of_vals_;
  walk(loop.condition_variable);
  const value tested = evaluate(loop.condition);
  const std::optional<bool> known = constant(loop.condition);
  if (known && *known) return nullptr;
  decide(end, tested);
  end.arrive(flow_);
  end.has_plain_exit = true;
  if (known) flow_.is_reachable = false;
  return tests_of_vals_ != tests_before ? tested.chosen_by : nullptr;
}

void walker::walk_return(const clang::ReturnStmt& statement) {
  const value result = evaluate(statement.getRetValue());
  const clang::FunctionDecl& function = *here().function;
  if (function.getReturnType()->getContainedDeducedType() == nullptr && function.getPrimaryTemplate() == nullptr)
    accept_type_of(result);
  here().result.add(result);
  jump({meeting::end_of_function});
}

// Leaves all the open statements within the innermost one of these kinds, for its end or else for a label.
void walker::jump(std::initializer_list<meeting::kind> kinds, meeting* label) {
  decisions causes;
  const clang::Expr* guard = nullptr;
  for (meeting* each : llvm::reverse(open_)) {
    if (each->is == meeting::end_of_loop && guard != nullptr) each->device_exit = guard;
    if (each->is == meeting::end_of_loop && guard == nullptr) each->has_plain_exit = true;
    if (llvm::is_contained(kinds, each->is)) {
      meeting& target = label != nullptr ? *label : *each;
      target.decided.merge(causes);
      target.arrive(flow_);
      break;
    }
    each->is_bypassed = true;
    for (const auto& [time, condition] : each->decided) {
      if (!flow_.parted.contains(time)) continue;
      causes[time] = condition;
      if (each->is != meeting::end_of_turn) guard = condition;
    }
  }
  flow_.is_reachable = false;
}

// A `throw`, or a call that does not return.
void walker::abandon(const clang::Expr& exit) {
  const meeting& innermost = *open_.back();
  if (innermost.is == meeting::end_of_branch && !innermost.decided.empty() && here().blamed == nullptr)
    report_.abandons_kernel(exit);
  flow_.is_reachable = false;
}

}  // namespace amp::port::check
