// The body of a function that runs on the device.
#include "rewrite.hpp"

namespace amp::port::porter {
namespace {

bool is_table(const InitListExpr* list) {
  return list->getNumInits() > 0 && !list->getInit(0)->getType()->isScalarType() && !is_all_zeros(list);
}

class device_rewriter {
 public:
  explicit device_rewriter(editor& edit) : edit_(edit) {}

  void run() {
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(edit_.function)) {
      for (const CXXCtorInitializer* each : constructor->inits()) {
        const FieldDecl* const field = each->getMember();
        const bool has_text = each->isWritten() || each->isInClassMemberInitializer();
        if (has_text && field != nullptr && (facts_.is_twinned(constructor->getParent()) || facts_.is_val(field)))
          convert(each->getInit(), meeting::direct_initialise, edit_);
      }
    }
    for (const Stmt* part : parts_of(edit_.function))
      if (!edit_.function->isDefaulted() || isa<CXXDefaultInitExpr>(part)) visit(part);
  }

 private:
  void visit(const Stmt* statement) {
    if (const auto* size = dyn_cast<UnaryExprOrTypeTraitExpr>(statement)) visit_size(size);
    if (const auto* cast = dyn_cast<ImplicitCastExpr>(statement); cast && cast->getCastKind() == CK_LValueToRValue)
      if (reads_bits(cast->getSubExpr()->IgnoreParens())) return;
    if (const auto* expression = dyn_cast<Expr>(statement)) visit_expression(expression);
    if (const auto* declarations = dyn_cast<DeclStmt>(statement)) visit_declarations(declarations);
    if (const auto* loop = dyn_cast<CXXForRangeStmt>(statement)) rewrite_declarations({loop->getLoopVariable()}, edit_);
    if (const auto* choice = dyn_cast<SwitchStmt>(statement); choice != nullptr && device_.is_val(choice->getCond()))
      rewrite_switch(choice, edit_);
    if (const auto* exit = dyn_cast<ReturnStmt>(statement);
        exit && exit->getRetValue() && facts_.is_val(edit_.function)) {
      const QualType result = edit_.function->getDeclaredReturnType();
      if (!is_mutable_reference(edit_.function->getReturnType()))
        convert(exit->getRetValue(),
                result->getContainedAutoType() != nullptr ? meeting::exact : meeting::copy_initialise, edit_);
    }
    for (const Stmt* part : operands_of(statement)) {
      // A macro may use its argument twice, and a cast around it would then reach both.
      const auto* const operand = dyn_cast<Expr>(part);
      if (operand && operand->getBeginLoc().isMacroID() && isa<BinaryOperator, CallExpr>(statement) &&
          operand->getType()->isArithmeticType())
        edit_.note_conversion(operand);
      visit(part);
    }
  }

  void visit_declarations(const DeclStmt* declarations) {
    std::vector<const DeclaratorDecl*> group;
    for (const Decl* each : declarations->decls()) {
      const auto* const variable = dyn_cast<VarDecl>(each);
      if (variable == nullptr || variable->isImplicit()) continue;
      if (isa<DecompositionDecl>(variable)) return;
      group.push_back(variable);
      visit_variable(variable);
    }
    rewrite_declarations(group, edit_);
  }

  void visit_variable(const VarDecl* variable) {
    const QualType type = variable->getType();
    if (!facts_.is_val(variable)) {
      const CXXRecordDecl* const record = innermost(type)->getAsCXXRecordDecl();
      if (has_mark(variable, "tile_static"))
        edit_.report(variable->getLocation(),
                     "tile memory cannot hold this type: " +
                         (record != nullptr ? facts_.obstacle_to_registering(record) : "use a number") + ".");
      else if (variable->hasInit() && device_.is_val(variable->getInit()))
        edit_.report(
            variable->getLocation(),
            "this is given device data, but a val cannot stand for its type. Give it the type of its initialiser.");
      return;
    }
    if (!variable->hasInit() || is_mutable_reference(type) || has_mark(variable, "tile_static")) return;
    const Expr* const written = as_written(variable->getInit());
    // A table of rows or structs is written as the plain array that it was, which may leave out inner braces.
    if (const auto* list = dyn_cast<InitListExpr>(written);
        list && type->isArrayType() && !device_.is_val(list) && is_table(list)) {
      const bool is_direct = variable->getInitStyle() != VarDecl::CInit;
      const std::string plain = "typename decltype(" + variable->getNameAsString() + ")::value_type";
      return edit_.wrap(list->getSourceRange(), depth::statement, (is_direct ? "(" : "") + plain, is_direct ? ")" : "");
    }
    // The variable's own constructor is that of the twin, whatever its arguments.
    if (isa<CXXConstructExpr>(written) && !isa<CXXTemporaryObjectExpr>(written)) {
      const call made = *device_.resolve(written);
      if (facts_.is_users(made.callee) && !device_.is_built_in(made) && !device_.goes_to_device(made))
        convert_arguments(made, edit_);
      if (cast<CXXConstructExpr>(written)->isListInitialization()) return;
    }
    const bool is_deduced = type->getContainedAutoType() != nullptr || facts_.has(facts_.known.generic, variable);
    const bool is_direct = variable->getInitStyle() != VarDecl::CInit;
    convert(variable->getInit(),
            is_direct && !is_deduced ? meeting::direct_initialise
            : is_deduced             ? meeting::exact
                                     : meeting::copy_initialise,
            edit_);
  }

  // An array in tile memory is only a handle.
  void visit_size(const UnaryExprOrTypeTraitExpr* size) {
    if (!size->isArgumentType() && size->getTypeOfArgument()->isArrayType() &&
        device_.is_inexact(size->getArgumentExpr()))
      edit_.call_member(as_written(size->getArgumentExpr()), "get");
  }

  // Turns `*(int*)&x` and `reinterpret_cast<int&>(x)` into `bit_cast<int>(x)`.
  bool reads_bits(const Expr* read) {
    const auto operand_of = [](const Expr* outer, UnaryOperatorKind kind) -> const Expr* {
      const auto* const unary = dyn_cast<UnaryOperator>(as_written(outer));
      return unary != nullptr && unary->getOpcode() == kind ? as_written(unary->getSubExpr()) : nullptr;
    };
    const Expr* const pointer = operand_of(read, UO_Deref);
    const auto* const cast = dyn_cast<ExplicitCastExpr>(pointer != nullptr ? pointer : read);
    if (cast == nullptr || (cast->getCastKind() != CK_BitCast && cast->getCastKind() != CK_LValueBitCast)) return false;
    const Expr* const source = pointer != nullptr ? operand_of(cast->getSubExpr(), UO_AddrOf) : cast->getSubExpr();
    const ASTContext& context = facts_.parsed.context();
    if (source == nullptr || !device_.is_val(source) || !source->getType()->isArithmeticType() ||
        !read->getType()->isArithmeticType() ||
        context.getTypeSize(source->getType()) != context.getTypeSize(read->getType()))
      return false;
    if (const auto text = edit_.text_to_change(source->getSourceRange()))
      edit_.replace(
          read->getSourceRange(), depth::word,
          "amp::bit_cast<" + edit_.spell(read->getType().getUnqualifiedType()) + ">(" + edit_.quoted(*text) + ")");
    visit(source);
    return true;
  }

  void visit_cast(const ExplicitCastExpr* cast) {
    if (cast->getType()->isVoidType() || !device_.is_val(cast->getSubExpr())) return;
    if (!device_.is_val(cast) || cast->getCastKind() == CK_LValueBitCast)
      return edit_.report(cast->getBeginLoc(),
                          "a val cannot be cast like this. Cast a pointer to it, or use amp::bit_cast.");
    rewrite_type(cast->getTypeInfoAsWritten()->getTypeLoc(), edit_);
    if (isa<CXXReinterpretCastExpr, CXXConstCastExpr>(cast) && cast->getType()->isPointerType())
      edit_.replace(cast->getBeginLoc(), depth::word, "static_cast");
  }

  // With one val among its arms, `?:` takes the type of that val.
  void visit_choice(const ConditionalOperator* choice) {
    if (!device_.is_val(choice)) return;
    for (const Expr* arm : {choice->getTrueExpr(), choice->getFalseExpr()}) {
      if (choice->isLValue() && device_.is_val(choice->getTrueExpr()) && device_.is_val(choice->getFalseExpr()))
        continue;
      convert(arm, device_.is_val(arm) ? meeting::exact : meeting::implicit, edit_);
    }
  }

  void visit_binary(const BinaryOperator* binary) {
    const Expr *left = binary->getLHS(), *right = binary->getRHS();
    if (binary->isAssignmentOp() && !device_.is_val(left) && device_.is_val(right))
      edit_.report(binary->getOperatorLoc(),
                   "device data is stored where a val cannot be, such as in an extent, a union or a bit-field. Keep it "
                   "in a variable of its own.");
    if (binary->getOpcode() == BO_Assign && device_.is_val(left)) convert(right, meeting::implicit, edit_);
    if (binary->isComparisonOp() && left->getType()->isPointerType() && device_.is_val(binary)) {
      convert(left, meeting::implicit, edit_);
      convert(right, meeting::implicit, edit_);
    }
    if (binary->isAdditiveOp() &&
        (binary->getOpcode() == BO_Sub || right->getType()->isPointerType() || !device_.is_val(left)))
      for (const Expr* side : {left, right})
        if (as_written(side)->getType()->isArrayType() && device_.is_val(binary)) convert(side, meeting::exact, edit_);
  }

  void visit_list(const InitListExpr* list) {
    if (!list->getType()->isRecordType()) return;
    const bool is_val = device_.is_val(list);
    for (const FieldDecl* field : list->getType()->getAsRecordDecl()->fields()) {
      const unsigned at = list->getType()->getAsCXXRecordDecl()->getNumBases() + field->getFieldIndex();
      if (at < list->getNumInits() && !is_left_out(list->getInit(at), list) && (is_val || facts_.is_val(field)))
        convert(list->getInit(at), meeting::implicit, edit_);
    }
    if (const std::string rest = missing_members(list); is_val && !rest.empty() && list->getSyntacticForm() != nullptr)
      edit_.wrap(list->getRBraceLoc(), depth::word, rest, "");
  }

  // A val has only the fields of its struct, and none of its constants.
  void visit_member(const MemberExpr* member) {
    read_swizzle_whole(member, edit_);
    const ValueDecl* const named = member->getMemberDecl();
    if (isa<VarDecl, EnumConstantDecl>(named) && facts_.is_users(named) && device_.is_val(member->getBase()))
      edit_.replace(
          member->getSourceRange(), depth::word,
          edit_.spell(innermost(member->getBase()->getType()).getUnqualifiedType()) + "::" + named->getNameAsString());
  }

  void visit_expression(const Expr* expression) {
    if (const std::optional<call> made = device_.resolve(expression)) {
      report_if_absent(*made, edit_);
      rewrite_call(*made, edit_);
    }
    if (const auto* made = dyn_cast<CXXTemporaryObjectExpr>(expression); made != nullptr && device_.is_val(made))
      rewrite_type(made->getTypeSourceInfo()->getTypeLoc(), edit_);
    if (const auto* cast = dyn_cast<ExplicitCastExpr>(expression)) visit_cast(cast);
    if (const auto* choice = dyn_cast<ConditionalOperator>(expression)) visit_choice(choice);
    if (const auto* binary = dyn_cast<BinaryOperator>(expression)) visit_binary(binary);
    if (const auto* list = dyn_cast<InitListExpr>(expression)) visit_list(list);
    if (const auto* unary = dyn_cast<UnaryOperator>(expression); unary && unary->getOpcode() == UO_Deref)
      if (as_written(unary->getSubExpr())->getType()->isArrayType() && device_.is_val(unary))
        convert(unary->getSubExpr(), meeting::exact, edit_);
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(expression); element && device_.is_val(element->getIdx()))
      visit_element(element);
    if (const auto* member = dyn_cast<MemberExpr>(expression)) visit_member(member);
  }

  void visit_element(const ArraySubscriptExpr* element) {
    const Expr* const array = as_written(element->getBase());
    if (device_.is_val(array)) return;
    if (array->getType()->isArrayType() && facts_.is_element(array->getType())) return lift(array, edit_);
    const CXXRecordDecl* const record = innermost(element->getType())->getAsCXXRecordDecl();
    edit_.report(element->getBeginLoc(),
                 "device data cannot subscript this" +
                     (record != nullptr && !facts_.obstacle_to_registering(record).empty()
                          ? ", since a val cannot hold its elements: " + facts_.obstacle_to_registering(record) + "."
                          : ". Copy it to a local array of numbers first."));
  }

  editor& edit_;
  unit_facts& facts_ = edit_.facts;
  values device_{facts_, true};
};

}  // namespace

void rewrite_device_body(editor edit) { device_rewriter(edit).run(); }

}  // namespace amp::port::porter
