// Follows device data through one function.
//
// What is given device data must be a val. What is changed at all becomes one too, unless it is pinned: a plain
// variable that changes under a device condition gives the right result, but can take minutes to learn.
#include "inference.hpp"
#include "loops.hpp"
#include "values.hpp"

namespace amp::port::porter {
namespace {

enum class need { preferred, required };

bool is_in_union(const MemberExpr* member) {
  const auto* const outer = dyn_cast<MemberExpr>(as_written(member->getBase()));
  return innermost(member->getBase()->getType())->isUnionType() || (outer != nullptr && is_in_union(outer));
}

class data_follower {
 public:
  data_follower(const FunctionDecl* function, unit_facts& facts) : function_(function), facts_(facts) {}

  void run() {
    note_type(function_, function_->getReturnType());
    const FunctionDecl* const pattern = pattern_of(function_);
    for (const ParmVarDecl* each : function_->parameters()) {
      note_type(each, each->getType());
      const unsigned last = pattern->getNumParams() - 1;
      const QualType written = pattern->getParamDecl(std::min(each->getFunctionScopeIndex(), last))->getType();
      if (isa<PackExpansionType>(written) ||
          (written->isRValueReferenceType() && written->getPointeeType()->isTemplateTypeParmType()) ||
          (pattern->getParamDecl(last)->isParameterPack() && each->getFunctionScopeIndex() >= last))
        facts_.known.generic.insert(facts_.key_of(each));
    }
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function_))
      for (const CXXCtorInitializer* each : constructor->inits()) visit_initialiser(each);
    for (const Stmt* part : parts_of(function_)) visit(part);
    if (returns_ > 1) mark(function_, need::preferred);
  }

 private:
  void note_type(const Decl* declaration, QualType type) {
    if (!facts_.fits_val(type)) facts_.known.generic.insert(facts_.key_of(declaration));
  }

  void mark(const Decl* declaration, need strength) {
    if (strength == need::preferred && facts_.has(facts_.known.pinned, declaration)) return;
    if (const auto* variable = dyn_cast<VarDecl>(declaration)) {
      // A captured variable belongs to the host.
      const FunctionDecl* const owner = enclosing_function(variable);
      if (!variable->hasLocalStorage() || variable->isConstexpr() || !facts_.has(facts_.known.device_functions, owner))
        return;
    }
    const auto* const field = dyn_cast<FieldDecl>(declaration);
    if (field != nullptr && (field->isBitField() || field->getParent()->isUnion())) return;
    if (facts_.is_users(declaration)) make_val(declaration, facts_);
  }

  // Makes a val of what an lvalue or pointer leads to.
  void touch(const Expr* target, need strength) {
    target = as_written(target);
    if (const VarDecl* variable = variable_of(target)) return mark(variable, strength);
    if (isa<CXXThisExpr>(target)) return twin(target->getType(), facts_);
    if (const auto* member = dyn_cast<MemberExpr>(target)) {
      if (is_in_union(member)) return;
      if (facts_.is_element(innermost(member->getBase()->getType()))) return touch(member->getBase(), strength);
      return mark(member->getMemberDecl(), strength);
    }
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(target)) return touch(element->getBase(), strength);
    if (const std::optional<call> made = device_.resolve(target)) {
      if (!target->isLValue() && !target->getType()->isPointerType()) return;
      if (facts_.is_users(made->callee)) mark(made->callee, strength);
      if (made->object != nullptr) touch(made->object, strength);
    } else if (isa<UnaryOperator, BinaryOperator, ConditionalOperator, ExplicitCastExpr>(target)) {
      for (const Stmt* each : operands_of(target)) {
        const auto* const part = cast<Expr>(each);
        if (part->isLValue() || part->getType()->isPointerType()) touch(part, strength);
      }
    }
  }

  // A struct that is not registered changes field by field.
  void touch_fields(QualType type) {
    const CXXRecordDecl* const record = type->getAsCXXRecordDecl();
    if (record == nullptr || !facts_.is_users(record) || facts_.is_element(type) || record->isUnion()) return;
    for (const FieldDecl* field : record->fields()) {
      mark(field, need::preferred);
      touch_fields(field->getType());
    }
  }

  void flow(const Decl* target, QualType type, const Expr* source) {
    if (device_.varies(source)) mark(target, need::required);
    // What a val refers or points to must be a val.
    const bool aliases = is_mutable_reference(type) || type.getNonReferenceType()->isPointerType();
    if (aliases && facts_.is_val(target) && !is_plain_member(source)) touch(source, need::required);
    if (is_mutable_reference(type)) touch(source, need::preferred);
  }

  // An array in a plain struct is not worth a val of the whole struct: it can be copied to a table.
  bool is_plain_member(const Expr* source) {
    const auto* const member = dyn_cast<MemberExpr>(as_written(source));
    return member != nullptr && member->getType()->isArrayType() && member->getType().isConstQualified();
  }

  // A val is made by a constructor of its twin.
  void construct_as_val(const Expr* source) {
    const std::optional<call> made = device_.resolve(as_written(source));
    if (made && isa<CXXConstructExpr>(made->expression) && !isa<CXXTemporaryObjectExpr>(made->expression) &&
        !device_.is_built_in(*made))
      visit_user_call(*made);
  }

  void visit_initialiser(const CXXCtorInitializer* initialiser) {
    const FieldDecl* const field = initialiser->getMember();
    const bool is_twin = facts_.is_twinned(cast<CXXMethodDecl>(function_)->getParent());
    if (field != nullptr && !is_twin) flow(field, field->getType(), initialiser->getInit());
    if (is_twin || (field != nullptr && facts_.is_val(field))) construct_as_val(initialiser->getInit());
  }

  void visit_variable(const VarDecl* variable) {
    note_type(variable, variable->getType());
    if (has_mark(variable, "tile_static")) return twin(variable->getType(), facts_);
    if (!variable->hasInit()) return mark(variable, need::preferred);
    flow(variable, variable->getType(), variable->getInit());
    if (facts_.is_val(variable)) construct_as_val(variable->getInit());
  }

  void visit_user_call(const call& made) {
    reach_on_device(made.callee, facts_);
    for (unsigned at = 0; at < made.arguments.size() && at < made.callee->getNumParams(); ++at)
      flow(made.callee->getParamDecl(at), made.callee->getParamDecl(at)->getType(), made.arguments[at]);
  }

  void visit_call(const call& made) {
    const bool is_users = facts_.is_users(made.callee) && !device_.is_built_in(made);
    const bool is_given_data = llvm::any_of(made.arguments, [&](const Expr* each) { return device_.varies(each); });
    const need strength = !is_users && is_given_data ? need::required : need::preferred;
    const auto* const method = dyn_cast<CXXMethodDecl>(made.callee);
    if (made.object != nullptr && !method->isConst()) {
      touch(made.object, strength);
      if (!is_users) touch_fields(made.object->getType());
    }
    for (unsigned at = 0; at < made.arguments.size() && at < made.callee->getNumParams(); ++at) {
      const QualType type = made.callee->getParamDecl(at)->getType();
      if (is_mutable_reference(type) || (type->isPointerType() && !type->getPointeeType().isConstQualified()))
        touch(made.arguments[at], strength);
    }
    if (has_mark(made.callee, "subscript") || has_mark(made.callee, "device_val"))
      twin(made.expression->getType(), facts_);
    if (is_users && device_.goes_to_device(made)) visit_user_call(made);
    if (isa<CXXConstructorDecl>(made.callee))
      if (const auto* end = method->getParent()->getDestructor(); end != nullptr && !facts_.is_plain_callable(end))
        reach_on_device(end, facts_);
  }

  void visit_loop(const ForStmt* loop) {
    const bool is_short = is_short_loop(loop, facts_);
    for (const Stmt* part : operands_of(loop))
      if (!is_short || part != loop->getInc()) visit(part);
    // The counters of one loop share a type.
    const auto* const counters = dyn_cast_or_null<DeclStmt>(loop->getInit());
    const auto is_val = [&](const Decl* each) { return isa<VarDecl>(each) && facts_.is_val(each); };
    if (counters != nullptr && llvm::any_of(counters->decls(), is_val))
      for (const Decl* each : counters->decls()) mark(each, need::required);
  }

  void visit_list(const InitListExpr* list) {
    const CXXRecordDecl* const record = list->getType()->getAsCXXRecordDecl();
    if (device_.is_val(list)) return twin(list->getType(), facts_);
    if (record == nullptr || facts_.is_element(list->getType()) || record->isUnion()) return;
    for (const FieldDecl* field : record->fields())
      if (const unsigned at = record->getNumBases() + field->getFieldIndex(); at < list->getNumInits())
        flow(field, field->getType(), list->getInit(at));
  }

  void visit_expression(const Expr* expression) {
    if (const std::optional<call> made = device_.resolve(expression)) visit_call(*made);
    if (const auto* list = dyn_cast<InitListExpr>(expression)) visit_list(list);
    if (const auto* cast = dyn_cast<ExplicitCastExpr>(expression);
        cast && is_number(cast->getType()) && device_.is_val(cast))
      facts_.known.vals.insert(facts_.key_of(cast));
    if (const auto* unary = dyn_cast<UnaryOperator>(expression))
      if (unary->isIncrementDecrementOp() || unary->getOpcode() == UO_AddrOf)
        touch(unary->getSubExpr(), need::preferred);
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(expression))
      if (device_.varies(element->getIdx()) && !is_plain_member(element->getBase()))
        touch(element->getBase(), need::required);
    if (const auto* choice = dyn_cast<ConditionalOperator>(expression))
      if (choice->getType()->isPointerType() && device_.varies(choice)) touch(choice, need::required);
    const auto* const binary = dyn_cast<BinaryOperator>(expression);
    if (binary == nullptr) return;
    if (binary->isAssignmentOp())
      touch(binary->getLHS(), device_.varies(binary->getRHS()) ? need::required : need::preferred);
    if (binary->getType()->isPointerType() && device_.varies(binary)) touch(binary, need::required);
  }

  void visit(const Stmt* statement) {
    if (const auto* loop = dyn_cast<ForStmt>(statement)) return visit_loop(loop);
    for (const Stmt* part : operands_of(statement)) visit(part);
    if (const auto* expression = dyn_cast<Expr>(statement)) visit_expression(expression);
    if (const auto* declarations = dyn_cast<DeclStmt>(statement))
      for (const Decl* each : declarations->decls())
        if (const auto* variable = dyn_cast<VarDecl>(each)) visit_variable(variable);
    if (const auto* loop = dyn_cast<CXXForRangeStmt>(statement))
      flow(loop->getLoopVariable(), loop->getLoopVariable()->getType(), loop->getRangeInit());
    if (const auto* exit = dyn_cast<ReturnStmt>(statement); exit != nullptr && exit->getRetValue() != nullptr) {
      ++returns_;
      flow(function_, function_->getReturnType(), exit->getRetValue());
    }
  }

  const FunctionDecl* function_;
  unit_facts& facts_;
  values device_{facts_, true};
  int returns_ = 0;
};

}  // namespace

void follow_device_data(const FunctionDecl* function, unit_facts& facts) { data_follower(function, facts).run(); }

}  // namespace amp::port::porter
