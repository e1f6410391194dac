// Writes out the conversions that C++ makes by itself between plain types, and not between vals.
#include "rewrite.hpp"

namespace amp::port::porter {
namespace {

// A val checks that a plain integer fits it, where C++ would wrap.
bool may_not_fit(const Expr* written, QualType to, const ASTContext& context) {
  const QualType from = written->getType();
  if (!from->isIntegralOrEnumerationType() || !to->isIntegerType() || context.hasSameUnqualifiedType(from, to))
    return false;
  if (context.getTypeSize(to) >= std::max(context.getTypeSize(from), context.getTypeSize(context.IntTy))) return false;
  Expr::EvalResult constant;
  if (!written->EvaluateAsInt(constant, context)) return true;
  return constant.Val.getInt().isNegative() ||
         constant.Val.getInt().getActiveBits() >= context.getIntWidth(to) + to->isBooleanType();
}

// In `T x(val<int>(name));` the cast would declare a parameter.
bool could_be_declarator(const Expr* written, editor& edit) {
  if (isa<IntegerLiteral, FloatingLiteral>(written)) return false;
  const auto& parents = edit.facts.parsed.context().getParents(*written);
  for (DynTypedNode node = parents.empty() ? DynTypedNode() : parents[0]; node.get<Expr>() != nullptr;) {
    if (!isa<ImplicitCastExpr, MaterializeTemporaryExpr, CXXConstructExpr, ExprWithCleanups>(node.get<Expr>()))
      return false;
    const auto& outer = edit.facts.parsed.context().getParents(node);
    if (outer.empty()) return false;
    node = outer[0];
    if (const auto* variable = node.get<VarDecl>()) return variable->getInitStyle() == VarDecl::CallInit;
  }
  return false;
}

void cast_to(bool is_val, const Expr* converted, editor& edit) {
  const Expr* const written = as_written(converted);
  const std::string type = edit.spell(converted->getType().getUnqualifiedType());
  const std::string before = is_val ? edit.ours("val", written->getBeginLoc()) + "<" : "", after = is_val ? ">" : "";
  const bool is_functional = (is_val || !StringRef(type).contains(' ')) && !could_be_declarator(written, edit);
  if (edit.text_to_change(written->getSourceRange()))
    edit.note_conversion(converted)->naming = {(is_functional ? "" : "static_cast<") + before, type,
                                               after + (is_functional ? "(" : ">(")};
}

void cast_to_val(const Expr* converted, editor& edit) { cast_to(true, converted, edit); }

void convert_pointer(const Expr* converted, meeting how, editor& edit) {
  const Expr* const written = as_written(converted);
  ASTContext& context = edit.facts.parsed.context();
  const bool is_val = values(edit.facts, true).is_val(written);
  if (written->isNullPointerConstant(context, Expr::NPC_ValueDependentIsNotNull) != Expr::NPCK_NotNull) {
    if (!isa<CXXNullPtrLiteralExpr>(written)) edit.replace(written->getSourceRange(), depth::word, "nullptr");
    if (how == meeting::exact) cast_to_val(converted, edit);
    return;
  }
  const bool is_array = written->getType()->isArrayType();
  if (!is_val && !is_array)
    return edit.report(
        written->getBeginLoc(),
        "this points to a value of the host, such as a capture, where a pointer to device data is needed. "
        "Copy the value to a local variable, and point to that.");
  if (isa<CXXThisExpr>(written)) edit.replace(written->getSourceRange(), depth::word, "&*this");
  if (!is_val)
    return edit.wrap(written->getSourceRange(), depth::access, edit.deduced_val(written->getBeginLoc()) + "(",
                     ").begin()");
  if (how != meeting::exact) return;
  const QualType own = is_array ? context.getArrayDecayedType(written->getType()) : written->getType();
  if (!context.hasSameUnqualifiedType(own, converted->getType())) return cast_to_val(converted, edit);
  if (is_array) edit.call_member(written, "begin");
}

// Puts the type before braces, or around an argument that a constructor converts, so that it is clear who makes it.
void name_type(const Expr* written, bool has_braces, meeting how, editor& edit) {
  const bool is_val = values(edit.facts, true).is_val(written);
  const std::string type = is_val ? edit.val_of(written->getType(), written->getBeginLoc())
                                  : edit.spell(written->getType().getUnqualifiedType());
  const bool is_direct = how == meeting::direct_initialise;
  edit.wrap(written->getSourceRange(), depth::statement, (is_direct ? "(" : "") + type + (has_braces ? "" : "("),
            is_direct || !has_braces ? ")" : "");
}

void convert_list(const InitListExpr* list, meeting how, editor& edit) {
  const bool is_val = values(edit.facts, true).is_val(list);
  // The braces that C++ lets an inner list do without are put in.
  const bool lacks_braces =
      list->getSyntacticForm() == nullptr && list->getNumInits() > 0 && !list->getType()->isScalarType();
  if (lacks_braces && list->getType()->isRecordType()) {
    const std::string type = is_val ? edit.val_of(list->getType(), list->getBeginLoc()) : edit.spell(list->getType());
    return edit.wrap(list->getSourceRange(), depth::statement, type + "{", (is_val ? missing_members(list) : "") + "}");
  }
  if (lacks_braces) edit.wrap(list->getSourceRange(), depth::statement, "{", "}");
  if (!list->getType()->isRecordType()) {
    const bool holds_numbers =
        !list->getType()->isArrayType() || list->getType()->getAsArrayTypeUnsafe()->getElementType()->isScalarType();
    if (!holds_numbers && list->getNumInits() > 0 && is_all_zeros(list))
      return edit.replace(list->getSourceRange(), depth::word, "{}");
    for (const Expr* each : list->inits())
      if (!is_left_out(each, list)) convert(each, meeting::implicit, edit);
    return;
  }
  if (list->getSyntacticForm() != nullptr && list->getSyntacticForm()->getNumInits() == 0 && how != meeting::exact)
    return;
  const bool is_clear =
      how == meeting::direct_initialise || (how == meeting::copy_initialise && list->getNumInits() > 1);
  if (!is_val || !is_clear) name_type(list, true, how, edit);
}

void convert_construction(const CXXConstructExpr* made, meeting how, editor& edit) {
  const bool has_arguments = made->getNumArgs() > 0 && !isa<CXXDefaultArgExpr>(made->getArg(0));
  if (how == meeting::direct_initialise || (!has_arguments && !made->isListInitialization())) return;
  if (how == meeting::copy_initialise && made->isListInitialization() && values(edit.facts, true).is_val(made)) return;
  name_type(made, made->isListInitialization(), how, edit);
}

}  // namespace

bool is_left_out(const Expr* member, const InitListExpr* list) {
  const auto* const made = dyn_cast<CXXConstructExpr>(member->IgnoreImplicit());
  return isa<ImplicitValueInitExpr>(member) ||
         (made != nullptr && made->getNumArgs() == 0 && !isa<CXXTemporaryObjectExpr>(made) &&
          made->getParenOrBraceRange().isInvalid()) ||
         (list->getSyntacticForm() != nullptr && member->getBeginLoc() == list->getRBraceLoc());
}

std::string missing_members(const InitListExpr* list) {
  std::string all;
  for (const Expr* each : list->inits())
    if (is_left_out(each, list)) all += ", {}";
  return all;
}

bool is_all_zeros(const InitListExpr* list) {
  return llvm::all_of(list->inits(), [](const Expr* each) {
    const Expr* const written = as_written(each);
    if (const auto* inner = dyn_cast<InitListExpr>(written)) return is_all_zeros(inner);
    const auto* const literal = dyn_cast<IntegerLiteral>(written);
    return isa<ImplicitValueInitExpr>(written) || (literal != nullptr && literal->getValue().isZero());
  });
}

bool is_floating_to_integer(const Expr* converted) {
  const QualType from = as_written(converted)->getType();
  return (from->isRealFloatingType() || has_mark(from, "number")) && converted->getType()->isIntegerType();
}

void cast_explicitly(const Expr* converted, editor& edit) {
  cast_to(values(edit.facts, true).is_val(converted), converted, edit);
}

void cast_on_host(const Expr* converted, editor& edit) { cast_to(false, converted, edit); }

void lift(const Expr* expression, editor& edit) {
  const Expr* const written = as_written(expression);
  const std::string opening = edit.deduced_val(written->getBeginLoc()) + "(";
  const bool needs_guard = could_be_declarator(written, edit);
  if (edit.text_to_change(written->getSourceRange()))
    edit.note_conversion(expression)->deduced = {(needs_guard ? "(" : "") + opening, std::nullopt,
                                                 needs_guard ? "))" : ")"};
}

void convert(const Expr* converted, meeting how, editor& edit) {
  const Expr* const written = as_written(converted);
  const ASTContext& context = edit.facts.parsed.context();
  const QualType to = converted->getType();
  if (isa<ImplicitValueInitExpr>(written) || !edit.facts.fits_val(to)) return;
  if (const auto* list = dyn_cast<InitListExpr>(written)) return convert_list(list, how, edit);
  if (const auto* made = dyn_cast<CXXConstructExpr>(written); made != nullptr && !isa<CXXTemporaryObjectExpr>(made))
    return convert_construction(made, how, edit);
  if (to->isPointerType()) {
    if (edit.facts.is_element(to->getPointeeType())) convert_pointer(converted, how, edit);
    return;
  }

  values device(edit.facts, true);
  const bool is_val = device.is_val(written);
  if (to->isArrayType()) {
    if (how == meeting::exact && device.is_inexact(written)) edit.call_member(written, "get");
    if (how == meeting::exact && !is_val) lift(written, edit);
    return;
  }
  edit.note_conversion(converted);
  if (is_val && written->getType()->isPointerType()) return cast_to(false, converted, edit);
  const bool is_same = context.hasSameUnqualifiedType(written->getType(), to);
  if (is_floating_to_integer(converted) || (!is_val && may_not_fit(written, to, context)) ||
      (how == meeting::exact && !is_same))
    return cast_to_val(converted, edit);
  if (how == meeting::exact && (!is_val || device.is_inexact(written))) lift(converted, edit);
}

}  // namespace amp::port::porter
