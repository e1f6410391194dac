// Where each function may run, and where its version for the device goes.
#include "program.hpp"

namespace amp::port::porter {
namespace {

bool have_same_parameters(const FunctionDecl* a, const FunctionDecl* b) {
  return std::equal(a->param_begin(), a->param_end(), b->param_begin(), b->param_end(), [&](auto* x, auto* y) {
    return a->getASTContext().hasSameUnqualifiedType(x->getType(), y->getType());
  });
}

}  // namespace

const key& unit_facts::key_of(const Decl* declaration) {
  if (const auto known_key = keys_.find(declaration); known_key != keys_.end()) return known_key->second;
  const auto* const parameter = dyn_cast<ParmVarDecl>(declaration);
  const auto* const owner = parameter != nullptr ? dyn_cast<FunctionDecl>(parameter->getDeclContext()) : nullptr;
  if (owner != nullptr)
    return keys_[declaration] = key_of(owner) + "#" + std::to_string(parameter->getFunctionScopeIndex());
  if (const auto* record = dyn_cast<CXXRecordDecl>(declaration))
    return keys_[declaration] = parsed.name_of(pattern_of(record)->getLocation());
  const auto* const function = dyn_cast<FunctionDecl>(declaration);
  if (function == nullptr) return keys_[declaration] = parsed.name_of(declaration->getLocation());
  // The members that the compiler declares are all at the name of their class.
  const std::string kind = function->isImplicit() && !is_lambda(function)
                               ? function->Decl::getDeclKindName() + std::to_string(function->getNumParams())
                               : "";
  return keys_[declaration] = parsed.name_of(pattern_of(function)->getLocation()) + "()" + kind;
}

key unit_facts::key_of(const ExplicitCastExpr* cast) const {
  const SourceLocation start =
      isa<CXXFunctionalCastExpr>(cast) ? llvm::cast<CXXFunctionalCastExpr>(cast)->getLParenLoc() : cast->getBeginLoc();
  return parsed.name_of(start) + " cast";
}

restriction unit_facts::restriction_of(const FunctionDecl* function) {
  for (const FunctionDecl* each : function->redecls()) {
    const FunctionTypeLoc type = each->getFunctionTypeLoc();
    const auto written = type ? parsed.restrictions.find(type.getRParenLoc()) : parsed.restrictions.end();
    if (written != parsed.restrictions.end()) return written->second;
  }
  if (function->isDefaulted() || !is_users(function)) return {true, true};
  const FunctionDecl* const outer = enclosing_function(function);
  return outer != nullptr ? restriction_of(outer) : restriction{.cpu = true};
}

bool unit_facts::is_amp_only(const FunctionDecl* function) { return !restriction_of(function).cpu; }

const FunctionDecl* unit_facts::rival_of(const FunctionDecl* function) {
  const restriction own = restriction_of(function);
  if (own.amp == own.cpu || is_lambda(function)) return nullptr;
  const FunctionDecl* best = nullptr;
  for (const NamedDecl* each : function->getDeclContext()->getRedeclContext()->lookup(function->getDeclName())) {
    const FunctionDecl* const other = each->getAsFunction();
    if (other == nullptr || other->getNumParams() != function->getNumParams()) continue;
    const restriction others = restriction_of(other);
    if (others.amp == own.amp || others.cpu == own.cpu) continue;
    if (best == nullptr || have_same_parameters(function, other)) best = other;
  }
  // Constructors that take different types are ordinary overloads, whatever their restrictions.
  const bool is_unrelated = best != nullptr && isa<CXXConstructorDecl>(best) && !have_same_parameters(function, best);
  return is_unrelated ? nullptr : best;
}

bool unit_facts::is_plain_callable(const FunctionDecl* function) {
  const auto [entry, is_new] = plain_callable.try_emplace(function, true);
  if (!is_new || !is_users(function)) return entry->second;
  if (is_amp_only(function) && has(known.device_functions, function)) return entry->second = false;
  if (rival_of(function) != nullptr) return entry->second = false;
  const FunctionDecl* const definition = function->getDefinition();
  const auto is_source = [](const ParmVarDecl* each) { return has_mark(innermost(each->getType()), "source"); };
  if (definition == nullptr) return entry->second = llvm::none_of(function->parameters(), is_source);

  const auto needs_device = [&](const Stmt* statement) {
    if (const auto* declarations = dyn_cast<DeclStmt>(statement))
      return llvm::any_of(declarations->decls(), [](const Decl* each) { return has_mark(each, "tile_static"); });
    const auto* const expression = dyn_cast<Expr>(statement);
    if (expression == nullptr || expression->getType().isNull()) return false;
    if (has_mark(innermost(expression->getType()), "source")) return true;
    if (const auto* member = dyn_cast<MemberExpr>(expression); member && isa<FieldDecl>(member->getMemberDecl()))
      return has(known.vals, member->getMemberDecl());
    // A lambda may use the variables around it.
    if (const auto* name = dyn_cast<DeclRefExpr>(expression); name != nullptr && isa<VarDecl>(name->getDecl()))
      return enclosing_function(name->getDecl()) != definition && is_val(name->getDecl());
    const std::optional<call> called = as_call(expression);
    return called && (called->callee->getNameAsString() == "direct3d_printf" || !is_plain_callable(called->callee));
  };
  return entry->second =
             llvm::none_of(parts_of(definition), [&](const Stmt* part) { return any_part(part, needs_device); });
}

bool unit_facts::has_val_parameter(const FunctionDecl* function) {
  return llvm::any_of(function->parameters(),
                      [&](const ParmVarDecl* each) { return has(known.vals, each) && !has(known.generic, each); });
}

bool unit_facts::reaches_rival(const FunctionDecl* function, std::set<const FunctionDecl*>& seen) {
  if (!is_users(function) || !seen.insert(function).second) return false;
  if (rival_of(function) != nullptr) return true;
  const FunctionDecl* const definition = function->getDefinition();
  const auto calls_rival = [&](const Stmt* statement) {
    const std::optional<call> called = as_call(statement);
    return called && reaches_rival(called->callee, seen);
  };
  return definition != nullptr &&
         llvm::any_of(parts_of(definition), [&](const Stmt* part) { return any_part(part, calls_rival); });
}

// A function that serves both sides is copied if the copy can be told from it by its parameters. Otherwise the host
// shares the device's version, whose vals compute at once there, unless the two sides call different overloads.
layer unit_facts::layer_of(const FunctionDecl* function) {
  if (const FunctionDecl* outer = enclosing_function(function))
    if (is_lambda(function) || has(known.device_functions, outer))
      return has(known.device_functions, outer) ? layer_of(outer) : layer::original;
  if (is_lambda(function)) return layer::original;
  if (const CXXRecordDecl* owner = owner_of(function); owner != nullptr && has(known.twinned, owner))
    return layer::twin;
  if (is_amp_only(function) || !has(known.host_functions, function)) return layer::original;
  if (has_val_parameter(function)) return layer::copy;
  std::set<const FunctionDecl*> seen;
  if (reaches_rival(function, seen)) known.two_sided.insert(key_of(function));
  return has(known.two_sided, function) ? layer::copy : layer::original;
}

bool unit_facts::is_renamed(const FunctionDecl* function) {
  if (is_lambda(function) || !has(known.device_functions, function) || has_val_parameter(function)) return false;
  const layer home = layer_of(function);
  if (home == layer::copy) return enclosing_function(function) == nullptr;
  return home == layer::original && is_amp_only(function) && rival_of(function) != nullptr;
}

}  // namespace amp::port::porter
