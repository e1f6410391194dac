// The calls whose callee is decided at run time.
#include "walker.hpp"

namespace amp::port::check {

// `(object.*method)(arguments...)`
value walker::call_member_pointer(const clang::BinaryOperator& access, const clang::CallExpr& expression) {
  const clang::QualType holder = access.getLHS()->getType();
  invocation call{&expression,
                  {{evaluate(access.getLHS()), holder->isPointerType() ? holder->getPointeeType() : holder, true}}};
  const value method = evaluate(access.getRHS());
  for (const clang::Expr* each : expression.arguments()) call.arguments.push_back(evaluate_argument(*each));
  value result;
  for (const object* target : method.at)
    for (const clang::FunctionDecl* callee : callees_at(*target, access.getRHS()->getType()->getPointeeType()))
      if (has_object(*callee) && callee->getNumParams() == expression.getNumArgs()) result.add(invoke(*callee, call));
  return result;
}

value walker::call_virtual(const clang::CXXMethodDecl& method, const invocation& call) {
  value result;
  for (object* self : call.arguments[0].given.at) {
    const clang::CXXRecordDecl* record = self->type->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition()) record = method.getParent();
    functions versions = self->lives == storage::outside ? survey_.overriders_of(method, *record) : functions{};
    const clang::CXXMethodDecl* own = method.getCorrespondingMethodInClass(record);
    if (own != nullptr && !own->isPure()) versions.push_back(own);
    invocation on_one = call;
    on_one.arguments[0].given.at = {self};
    for (const clang::FunctionDecl* each : versions) result.add(invoke(*each, on_one));
  }
  return result;
}

// What may run when this object is called. For one outside the kernel that is a guess, and each is given only once.
functions walker::callees_at(const object& target, clang::QualType signature) {
  if (const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(target.variable)) return {function};
  if (target.lives != storage::outside) return call_operators(target.type->getAsCXXRecordDecl());
  functions guesses = survey_.targets_of(signature, target.nearest_variable());
  llvm::erase_if(guesses, [this](const clang::FunctionDecl* each) { return !guessed_.insert(each).second; });
  return guesses;
}

// Calls each function, lambda or functor that a pointer or a std::function may hold.
value walker::call_indirectly(const places& targets, clang::QualType signature, const invocation& call) {
  const auto suits = [&](const clang::FunctionDecl& callee) {
    const auto is_alike = [this](const auto& pair) {
      const auto& [parameter, passed] = pair;
      return library_.holds_vals(parameter->getType().getNonReferenceType()) == library_.holds_vals(passed.type);
    };
    return callee.getNumParams() == call.arguments.size() &&
           (callee.getPrimaryTemplate() == nullptr ||
            llvm::all_of(llvm::zip(callee.parameters(), call.arguments), is_alike));
  };
  value result;
  for (object* target : targets) {
    for (const clang::FunctionDecl* callee : callees_at(*target, signature)) {
      if (!suits(*callee)) continue;
      invocation direct = call;
      if (has_object(*callee)) direct.arguments.insert(direct.arguments.begin(), {{{target}}, target->type, true});
      result.add(invoke(*callee, direct));
    }
  }
  return result;
}

// A std::function is taken for a pointer to its callable.
value walker::call_std_function(const clang::CXXMethodDecl& method, const invocation& call) {
  const value& self = call.arguments[0].given;
  if (method.getOverloadedOperator() == clang::OO_Call) {
    read(self);
    places targets;
    for (object* each : self.at) targets.merge(memory_.load(each));
    const invocation inner{call.site, {call.arguments.begin() + 1, call.arguments.end()}};
    return call_indirectly(targets, first_template_argument(method.getParent()), inner);
  }
  if (method.isConst() || call.arguments.size() != 2) return {};
  if (method.getOverloadedOperator() == clang::OO_Equal) write(*call.site, self, {}, true);
  const argument& source = call.arguments[1];
  for (object* target : self.at)
    for (object* each : source.given.at)
      target->targets.merge(holds_address(source.type) ? memory_.load(each) : places{each});
  return self;
}

}  // namespace amp::port::check
