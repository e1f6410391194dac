// How the walker follows a call into its callee.
#include "walker.hpp"

namespace amp::port::check {

using llvm::dyn_cast;

namespace {

constexpr int most_calls = 2'000'000;  // In one kernel.

// Copying a std::shared_ptr changes a count outside the kernel, but only for as long as the copy lives.
bool counts_owners(const clang::CXXRecordDecl* record) {
  return is_standard(record, "__shared_count") || is_standard(record, "__weak_count");
}

bool is_local_to(const clang::FunctionDecl& function, const clang::ValueDecl& name) {
  const auto* variable = dyn_cast<clang::VarDecl>(&name);
  return variable != nullptr && variable->getDeclContext() == &function && !variable->isInitCapture();
}

}  // namespace

void walker::check(const clang::FunctionDecl& function, storage callers) {
  invocation call{nullptr, {}};
  value given;
  const auto add = [&](clang::QualType type, const clang::ValueDecl* name) {
    const bool is_callers = type->isPointerType() || type->isReferenceType();
    object* made = memory_.make(is_callers ? type->getPointeeType() : type, is_callers ? callers : storage::local);
    made->variable = name;
    call.arguments.push_back({{{made}}, type.getNonReferenceType(), type->isReferenceType()});
    if (is_callers) given.at.insert(made);
  };
  if (has_object(function)) add(llvm::cast<clang::CXXMethodDecl>(function).getThisType(), nullptr);
  for (const clang::ParmVarDecl* parameter : function.parameters()) add(parameter->getType(), parameter);
  follow(*function.getDefinition(), call);
  read(given);  // As the caller will.
}

walker::argument walker::evaluate_argument(const clang::Expr& given) {
  return {evaluate(&given), given.getType(), given.isGLValue()};
}

value walker::evaluate_call(const clang::CallExpr& expression) {
  if (const auto* access = dyn_cast<clang::BinaryOperator>(expression.getCallee()->IgnoreParens());
      access != nullptr && access->isPtrMemOp() && llvm::isa<clang::CXXMemberCallExpr>(expression))
    return call_member_pointer(*access, expression);
  const clang::FunctionDecl* callee = expression.getDirectCallee();
  const auto* member_call = dyn_cast<clang::CXXMemberCallExpr>(&expression);
  const value target = callee == nullptr || member_call != nullptr ? evaluate(expression.getCallee()) : value{};
  if (expression.isUnevaluatedBuiltinCall(context_)) return {};
  invocation call{&expression, {}};
  if (member_call != nullptr && callee != nullptr)
    call.arguments.push_back({target, member_call->getObjectType(), true});
  for (const clang::Expr* each : expression.arguments()) call.arguments.push_back(evaluate_argument(*each));
  if (!flow_.is_reachable) return {};
  if (callee == nullptr) {
    const clang::QualType signature = expression.getCallee()->getType()->getPointeeType();
    return signature.isNull() ? value{} : call_indirectly(target.at, signature, call);
  }
  const auto* method = dyn_cast<clang::CXXMethodDecl>(callee);
  const auto* access = dyn_cast<clang::MemberExpr>(expression.getCallee()->IgnoreParens());
  if (method != nullptr && method->isVirtual() && (access == nullptr || !access->hasQualifier()))
    return call_virtual(*method, call);
  return invoke(*callee, call);
}

void walker::construct(object* target, const clang::CXXConstructorDecl& constructor, invocation call) {
  const clang::CXXRecordDecl* record = constructor.getParent();
  const clang::QualType type = context_.getRecordType(record);
  if (constructor.isCopyOrMoveConstructor() && (constructor.isTrivial() || library_.is_language_class(record))) {
    const value& source = call.arguments[0].given;
    store(target, type, source);
    note_choice(target, type, read(source));
    for (const object* each : source.at)
      if (each->narrowed) target->narrowed = each->narrowed;
  } else if (!constructor.isTrivial() && flow_.is_reachable) {
    call.arguments.insert(call.arguments.begin(), {{{target}}, type, true});
    invoke(constructor, call);
  }
}

value walker::invoke(const clang::FunctionDecl& callee, const invocation& call) {
  const auto* method = has_object(callee) ? llvm::cast<clang::CXXMethodDecl>(&callee) : nullptr;
  const clang::CXXRecordDecl* record = method != nullptr ? method->getParent() : nullptr;
  if (counts_owners(record)) return {};
  if (is_standard(record, "function")) return call_std_function(*method, call);
  if (llvm::isa<clang::CXXConversionDecl>(callee) && record->isLambda()) return call.arguments[0].given;
  if (library_.is_language(callee) || library_.is_language_class(record)) return call_language(callee, call);
  if (callee.isTrivial() && callee.getOverloadedOperator() == clang::OO_Equal) {
    value assigned = read(call.arguments[1].given);
    assigned.at = call.arguments[1].given.at;
    if (!record->isEmpty()) assign(*call.site, call.arguments[0].given, context_.getRecordType(record), assigned);
    return call.arguments[0].given;
  }
  const clang::FunctionDecl* definition = nullptr;
  if (callee.getBuiltinID() != 0 || !callee.hasBody(definition)) return call_undefined(callee, call);

  // The second level of a recursion is the first that has the function itself as its caller.
  const auto depth = llvm::count_if(frames_, [&](const frame& each) { return each.function == definition; });
  if (depth >= (library_.is_system(callee) ? 1 : 2)) return {};
  if (++calls_ == most_calls) report_.too_large(blame(*call.site));
  return calls_ < most_calls ? follow(*definition, call) : value{};
}

value walker::follow(const clang::FunctionDecl& definition, const invocation& call) {
  const bool is_written = !library_.is_system(definition) && !definition.isImplicit() && !definition.isDefaulted();
  frames_.push_back({&definition, &call, is_written || frames_.empty() ? nullptr : &blame(*call.site)});
  meeting end{meeting::end_of_function};
  open_.push_back(&end);
  bind_arguments();
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&definition)) initialise_members(*constructor);
  walk(definition.getBody());
  close(end);

  value result = here().result;
  result.add_choice({{}, end.chosen_by()});
  for (const auto& [variable, held] : here().variables)
    for (const object* each : held.at)
      if (each->variable == variable && is_local_to(definition, *variable)) flow_.forget(each);
  frames_.pop_back();
  return result;
}

void walker::bind_arguments() {
  const clang::FunctionDecl& function = *here().function;
  llvm::ArrayRef<argument> arguments = here().call->arguments;
  if (has_object(function)) {
    here().self = arguments.front().given;
    arguments = arguments.drop_front();
    const clang::CXXRecordDecl& record = *llvm::cast<clang::CXXMethodDecl>(function).getParent();
    if (record.isLambda()) bind_captures(record);
  }
  for (const auto& [parameter, passed] : llvm::zip(function.parameters(), arguments)) {
    if (function.getPrimaryTemplate() == nullptr) accept_type_of(passed.given);
    // Through a std::function, a parameter that is taken by value is a copy of what the caller passed.
    const clang::QualType type = parameter->getType();
    const bool needs_copy = passed.is_reference && !type->isReferenceType();
    bind(*parameter, needs_copy ? read(passed.given) : passed.given);
  }
}

void walker::bind_captures(const clang::CXXRecordDecl& closure) {
  const value self = std::exchange(here().self, {});
  for (const auto& [capture, field] : llvm::zip(closure.captures(), closure.fields())) {
    const value captured = member_of(self, *field);
    if (capture.capturesVariable()) {
      here().variables[capture.getCapturedVar()] = captured;
      for (object* each : captured.at)
        if (each->variable == nullptr && (each->lives == storage::outside || !field->getType()->isReferenceType()))
          each->variable = capture.getCapturedVar();
    } else if (capture.getCaptureKind() == clang::LCK_StarThis) {
      here().self = captured;
    } else if (capture.capturesThis()) {
      for (object* pointer : captured.at) here().self.at.merge(memory_.load(pointer));
    }
  }
}

void walker::initialise_members(const clang::CXXConstructorDecl& constructor) {
  for (const clang::CXXCtorInitializer* each : constructor.inits()) {
    object* target = *here().self.at.begin();
    if (const clang::IndirectFieldDecl* nested = each->getIndirectMember()) {
      for (const clang::NamedDecl* step : nested->chain())
        target = memory_.member(target, llvm::cast<clang::FieldDecl>(step));
    } else if (each->isMemberInitializer()) {
      target = memory_.member(target, each->getMember());
    }
    initialise(target, each->isAnyMemberInitializer() ? target->type : each->getInit()->getType(), each->getInit());
  }
}

}  // namespace amp::port::check
