// The calls that the walker does not follow, but judges by their signatures: those of the kernel language, and those of
// functions that this source file only declares.
#include "walker.hpp"

namespace amp::port::check {

namespace {

bool changes_first_operand(clang::OverloadedOperatorKind symbol) {
  return clang::CXXOperatorCallExpr::isAssignmentOp(symbol) || symbol == clang::OO_PlusPlus ||
         symbol == clang::OO_MinusMinus;
}

bool is_one_of(const clang::FunctionDecl& function, std::initializer_list<llvm::StringRef> names) {
  return function.getIdentifier() != nullptr && llvm::is_contained(names, function.getName());
}

bool allocates(const clang::FunctionDecl& function) {
  return function.getOverloadedOperator() == clang::OO_New || function.getOverloadedOperator() == clang::OO_Array_New ||
         is_one_of(function, {"__builtin_operator_new"}) || function.hasAttr<clang::RestrictAttr>();
}

bool frees(const clang::FunctionDecl& function) {
  return function.getOverloadedOperator() == clang::OO_Delete ||
         function.getOverloadedOperator() == clang::OO_Array_Delete ||
         is_one_of(function, {"free", "__builtin_operator_delete"});
}

// A method such as `begin` is not const only so that its result may be written to.
bool has_const_twin(const clang::FunctionDecl& function) {
  return llvm::any_of(function.getDeclContext()->lookup(function.getDeclName()), [](const clang::NamedDecl* each) {
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(each);
    return method != nullptr && method->isConst();
  });
}

}  // namespace

value walker::call_language(const clang::FunctionDecl& callee, const invocation& call) {
  check_narrowed_arguments(callee, call);
  value operands;
  for (const argument& each : call.arguments) {
    operands.add_choice(each.is_reference ? read(each.given) : each.given);
    const clang::QualType pointee = each.type->getPointeeType();
    const bool is_second_result = !pointee.isNull() && pointee->isArithmeticType() && !pointee.isConstQualified();
    if (is_second_result && !has_object(callee)) write(*call.site, each.given, {}, false);
  }
  if (call.arguments.empty()) return {};

  const argument& first = call.arguments[0];
  const clang::QualType type = callee.getReturnType().getNonReferenceType();
  if (llvm::isa<clang::CXXConversionDecl>(callee) && type->isBooleanType() && library_.is_val(first.type)) {
    ++tests_of_vals_;
    return {{}, &blame(*call.site)};
  }
  // A view is not plain data, though it is no val: one that is chosen on the device becomes control flow.
  const bool is_plain = first.type.isTriviallyCopyableType(context_);
  const bool prints = callee.getOverloadedOperator() == clang::OO_LessLess && callee.getReturnType()->isReferenceType();
  if (prints || changes_first_operand(callee.getOverloadedOperator())) {
    check_is_inside(*call.site, first.given.at);
    if (is_plain) write(*call.site, first.given, operands, callee.getOverloadedOperator() == clang::OO_Equal);
    if (callee.getReturnType()->isReferenceType()) return first.given;
  }

  value result = library_.holds_vals(type) ? value{} : operands;
  const bool is_value = is_plain || (library_.holds_vals(first.type) && !library::is_container(first.type));
  if (callee.getReturnType()->isReferenceType() && is_value) {
    for (object* whole : first.given.at) result.at.insert(memory_.elements(whole, type));  // A component.
  } else if (callee.getReturnType()->isReferenceType()) {
    result.at = {memory_.make(type)};  // An element of an array or view, which a kernel is free to change.
  } else if (type->isPointerType()) {
    result.at = {memory_.make(type->getPointeeType())};
  }
  return result;
}

value walker::call_undefined(const clang::FunctionDecl& callee, const invocation& call) {
  if (callee.isNoReturn()) {
    // clang puts a trap before each val that is passed through `...`.
    if (!is_one_of(callee, {"__builtin_trap"})) abandon(*call.site);
    return {};
  }
  if (allocates(callee)) return allocate(context_.CharTy);
  if (frees(callee)) return {};
  if (!library_.is_system(callee)) report_.note_call_elsewhere(callee);

  // The parts of the C library that have state of their own.
  const bool passes_val = llvm::is_contained(survey_.vals_through_ellipsis, call.site);
  if (callee.isExternC() && is_one_of(callee, {"printf", "puts", "putchar", "perror"}) && !passes_val)
    report_.host_output(blame(*call.site));
  if (callee.isExternC() && is_one_of(callee, {"rand", "srand", "random", "srandom", "drand48", "lrand48", "mrand48"}))
    report_.outside_write(blame(*call.site));
  if (passes_val) return {};

  value result;
  const bool gives_address = callee.getReturnType()->isPointerType() || callee.getReturnType()->isReferenceType() ||
                             call.site->getType()->isPointerType();
  const std::size_t declared = callee.getNumParams() + (has_object(callee) ? 1 : 0);
  for (std::size_t position = 0; position < call.arguments.size(); ++position) {
    const argument& each = call.arguments[position];
    result.add_choice(read(each.given));
    if (gives_address && position == 0) result.at = each.given.at;
    const bool is_only_reached =
        position == 0 && has_object(callee) && (llvm::isa<clang::CXXConstructorDecl>(callee) || has_const_twin(callee));
    if (position < declared && !is_only_reached) pass_to_undefined(callee, *call.site, each);
  }
  return result;
}

void walker::pass_to_undefined(const clang::FunctionDecl& callee, const clang::Expr& site, const argument& passed) {
  const clang::QualType reached = passed.is_reference ? passed.type : passed.type->getPointeeType();
  if (reached.isNull()) return;
  const bool is_users = !library_.is_system(callee) && callee.getBuiltinID() == 0;
  const auto holds_vals = [this](const object* each) { return library_.holds_vals(each->type); };
  if (reached->isVoidType() && here().blamed == nullptr && llvm::any_of(passed.given.at, holds_vals))
    return report_.uses_bytes(site);
  if (reached.isConstQualified() || callee.hasAttr<clang::PureAttr>() || callee.hasAttr<clang::ConstAttr>()) return;
  // A user's function may well only read what it could change. A number that it takes by reference is a result.
  if (!is_users || (passed.is_reference && reached->isScalarType())) write(site, passed.given, {}, false);
}

void walker::check_narrowed_arguments(const clang::FunctionDecl& callee, const invocation& call) {
  for (std::size_t position = 0; position < call.arguments.size(); ++position)
    for (const object* each : call.arguments[position].given.at)
      if (each->narrowed && harms(*each->narrowed, callee, call, position)) report_narrowing(*each->narrowed);
}

// Whether a function of the language gives another result for this argument than for the one that C++ would pass.
bool walker::harms(const narrowing& narrowed, const clang::FunctionDecl& callee, const invocation& call,
                   std::size_t position) const {
  const clang::QualType first = call.arguments[0].type;
  const std::optional<number> target = number_of(first, library_, context_);
  if (llvm::isa<clang::CXXConstructorDecl>(callee)) {
    if (target) return narrowed.harms_conversion_to(*target);
    return is_named(*first->getAsCXXRecordDecl(), "amp::detail::operand") && !narrowed.keeps_value();  // A comparison.
  }
  const clang::OverloadedOperatorKind symbol = callee.getOverloadedOperator();
  if (changes_first_operand(symbol))
    return position == 0 || (symbol != clang::OO_Equal && narrowed.harms_update_of(target.value_or(narrowed.kept)));
  if (llvm::isa<clang::CXXConversionDecl>(callee) || symbol == clang::OO_Exclaim) return false;
  if (symbol == clang::OO_LessLess || symbol == clang::OO_GreaterGreater)
    return position == 0 && narrowed.harms_arithmetic_with({});
  // An atomic function converts its operand to the type of its target.
  if (library_.is_val(first) && library_.held_by(first)->isPointerType()) return false;
  std::optional<number> other;
  if (call.arguments.size() == 2) other = number_of(call.arguments[1 - position].type, library_, context_);
  return narrowed.harms_arithmetic_with(other.value_or(number{}));
}

void walker::report_narrowing(const narrowing& narrowed) {
  report_.narrows(*narrowed.choice, narrowed.held, narrowed.wanted.name());
}

}  // namespace amp::port::check
