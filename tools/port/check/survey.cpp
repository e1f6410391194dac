#include "survey.hpp"

namespace amp::port::check {

using llvm::dyn_cast;

namespace {

// The types from which the program makes this class, through a constructor of one parameter.
std::vector<clang::QualType> sources_of(const clang::CXXRecordDecl& record) {
  std::vector<clang::QualType> sources;
  const auto add = [&](const clang::FunctionDecl* function) {
    if (llvm::isa_and_nonnull<clang::CXXConstructorDecl>(function) && function->isUsed() &&
        function->getNumParams() == 1)
      sources.push_back(function->getParamDecl(0)->getType().getNonReferenceType());
  };
  for (const clang::Decl* member : record.decls()) {
    add(dyn_cast<clang::FunctionDecl>(member));
    if (const auto* pattern = dyn_cast<clang::FunctionTemplateDecl>(member))
      llvm::for_each(pattern->specializations(), add);
  }
  llvm::erase_if(sources, [&](clang::QualType source) { return source->getAsCXXRecordDecl() == &record; });
  return sources;
}

const clang::CXXRecordDecl* without_relaxed(clang::QualType kernel) {
  const clang::CXXRecordDecl* record = kernel->getAsCXXRecordDecl();
  if (record == nullptr || !is_named(*record, "amp::detail::relaxed_kernel")) return record;
  return first_template_argument(record)->getAsCXXRecordDecl();
}

// The lambda, functor or function with which a variable starts.
functions first_held_by(const clang::ValueDecl* variable) {
  const auto* declared = llvm::dyn_cast_or_null<clang::VarDecl>(variable);
  if (declared == nullptr || llvm::isa<clang::ParmVarDecl>(declared) || !declared->hasInit()) return {};
  if (!is_std_function(declared->getType()) && !declared->getType()->isFunctionPointerType()) return {};
  const clang::Expr* start = declared->getInit()->IgnoreUnlessSpelledInSource();
  if (const auto* built = dyn_cast<clang::CXXConstructExpr>(start); built != nullptr && built->getNumArgs() == 1)
    start = built->getArg(0)->IgnoreUnlessSpelledInSource();
  if (const auto* address = dyn_cast<clang::UnaryOperator>(start)) start = address->getSubExpr();
  if (const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(start->getReferencedDeclOfCallee()))
    return {function};
  return is_std_function(start->getType()) ? functions{} : call_operators(start->getType()->getAsCXXRecordDecl());
}

}  // namespace

functions call_operators(const clang::CXXRecordDecl* record) {
  functions found;
  if (record == nullptr || !record->hasDefinition()) return found;
  const auto add = [&](const clang::FunctionDecl* function) {
    if (function != nullptr && function->getOverloadedOperator() == clang::OO_Call && function->hasBody())
      found.push_back(function);
  };
  for (const clang::Decl* member : record->getDefinition()->decls()) {
    add(dyn_cast<clang::FunctionDecl>(member));
    if (const auto* pattern = dyn_cast<clang::FunctionTemplateDecl>(member))
      llvm::for_each(pattern->specializations(), add);
  }
  for (const clang::CXXBaseSpecifier& base : record->bases())
    if (found.empty()) found = call_operators(base.getType()->getAsCXXRecordDecl());
  return found;
}

survey::survey(const clang::ASTContext& context, const library& known, const clang::FunctionTemplateDecl& launcher)
    : context_(context), library_(known) {
  add_launched(launcher);
  add_wrapped(look_up<clang::ClassTemplateDecl>(context, {"amp", "compiled_kernel"}));
  add_wrapped(look_up<clang::ClassTemplateDecl>(context, {"amp", "program"}));
  for (const clang::Decl* each : context.getTranslationUnitDecl()->decls()) visit(*each);
}

// Each instance of the launcher holds the lambda with which the library runs one kernel.
void survey::add_launched(const clang::FunctionTemplateDecl& launcher) {
  for (const clang::FunctionDecl* instance : launcher.specializations())
    for (const clang::Decl* local : instance->decls())
      llvm::append_range(kernels, call_operators(dyn_cast<clang::CXXRecordDecl>(local)));
}

// What a compiled_kernel or a program is made from is a kernel, even if only another source file launches it.
void survey::add_wrapped(const clang::ClassTemplateDecl* wrapper) {
  if (wrapper == nullptr) return;
  for (const clang::CXXRecordDecl* instance : wrapper->specializations())
    for (const clang::QualType source : sources_of(*instance))
      for (const clang::FunctionDecl* body : call_operators(without_relaxed(source)))
        if (library_.works_on_vals(body->getType())) kernels.push_back(body);
}

void survey::visit(const clang::Decl& declared) {
  if (library_.is_system(declared) || !visited_.insert(&declared).second) return;
  const auto visit_all = [this](const auto& all) {
    for (const clang::Decl* each : all) visit(*each);
  };
  if (const auto* pattern = dyn_cast<clang::FunctionTemplateDecl>(&declared)) visit_all(pattern->specializations());
  if (const auto* pattern = dyn_cast<clang::ClassTemplateDecl>(&declared)) visit_all(pattern->specializations());
  if (const auto* variable = dyn_cast<clang::VarDecl>(&declared); variable != nullptr && variable->isFileVarDecl())
    visit(variable->getInit());
  const auto* scope = dyn_cast<clang::DeclContext>(&declared);
  if (scope == nullptr || scope->isDependentContext()) return;
  if (const auto* function = dyn_cast<clang::FunctionDecl>(&declared)) visit_function(*function);
  visit_all(scope->decls());
}

void survey::visit_function(const clang::FunctionDecl& function) {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  if (method != nullptr && method->isVirtual() && method->isFirstDecl()) virtual_methods_.push_back(method);
  if (!function.doesThisDeclarationHaveABody() || library_.contains(function.getLocation())) return;
  visit(function.getBody());
  const bool is_shared = function.isExternallyVisible() && !function.isInlined() &&
                         function.getTemplateSpecializationKind() != clang::TSK_ImplicitInstantiation;
  const bool has_vals = library_.works_on_vals(function.getType()) ||
                        (method != nullptr && method->isInstance() && library_.holds_vals(method->getThisObjectType()));
  if (is_shared && has_vals) shared_helpers.push_back(&function);
}

void survey::visit(const clang::Stmt* statement) {
  if (statement == nullptr) return;
  if (const auto* name = dyn_cast<clang::DeclRefExpr>(statement))
    if (const auto* function = dyn_cast<clang::FunctionDecl>(name->getDecl())) addresses_taken_.insert(function);
  const auto* call = dyn_cast<clang::CallExpr>(statement);
  const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  if (callee != nullptr && callee->isVariadic() && !callee->hasBody()) {
    const auto is_val = [this](const clang::Expr* each) {
      return each->isPRValue() && library_.holds_vals(each->getType());
    };
    if (std::any_of(call->arg_begin() + callee->getNumParams(), call->arg_end(), is_val))
      vals_through_ellipsis.push_back(call);
  }
  for (const clang::Stmt* child : statement->children()) {
    const bool names_callee = callee != nullptr && child == call->getCallee() && !llvm::isa<clang::MemberExpr>(child);
    if (!names_callee && !llvm::isa_and_nonnull<clang::UnaryExprOrTypeTraitExpr>(child)) visit(child);
  }
}

functions survey::targets_of(clang::QualType signature, const clang::ValueDecl* variable) const {
  functions found = first_held_by(variable);
  // A signature with no val in it is as likely to belong to the host's code.
  if (!found.empty() || !library_.works_on_vals(signature)) return found;
  found = held_by_std_functions(signature);
  for (const clang::FunctionDecl* function : addresses_taken_)
    if (function->getASTContext().hasSameFunctionTypeIgnoringExceptionSpec(function->getType(), signature))
      found.push_back(function);
  return found;
}

functions survey::held_by_std_functions(clang::QualType signature) const {
  functions found;
  for (const clang::CXXRecordDecl* instance :
       look_up<clang::ClassTemplateDecl>(context_, {"std", "function"})->specializations()) {
    if (!context_.hasSameType(first_template_argument(instance), signature)) continue;
    for (const clang::QualType source : sources_of(*instance))
      llvm::append_range(found, call_operators(source->getAsCXXRecordDecl()));
  }
  return found;
}

functions survey::overriders_of(const clang::CXXMethodDecl& method, const clang::CXXRecordDecl& base) const {
  functions found;
  for (const clang::CXXMethodDecl* each : virtual_methods_)
    if (each->getParent()->isDerivedFrom(&base) && method.getCorrespondingMethodInClass(each->getParent()) == each)
      found.push_back(each);
  return found;
}

}  // namespace amp::port::check
