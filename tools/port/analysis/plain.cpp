// What had better stay plain: the structs that the host or memory holds, and the numbers that ampcl needs on the host.
#include "inference.hpp"

namespace amp::port::porter {
namespace {

void hold_on_host(QualType type, unit_facts& facts) {
  const CXXRecordDecl* const record = innermost(type)->getAsCXXRecordDecl();
  if (record == nullptr) return;
  if (facts.is_users(record)) {
    if (!facts.known.host_structs.insert(facts.key_of(record)).second && !record->getTemplateInstantiationPattern())
      return;
    if (!record->hasDefinition()) return;
    for (const FieldDecl* field : record->fields())
      if (!field->getType()->isPointerType() && !field->getType()->isReferenceType())
        hold_on_host(field->getType(), facts);
  } else if (const auto* container = dyn_cast<ClassTemplateSpecializationDecl>(record)) {
    const TemplateArgumentList& arguments = container->getTemplateArgs();
    const bool has_elements = arguments.size() > 0 && arguments[0].getKind() == TemplateArgument::Type;
    if (!has_elements) return;
    const CXXRecordDecl* const element = innermost(arguments[0].getAsType())->getAsCXXRecordDecl();
    if (element != nullptr && !facts.has(facts.known.host_structs, element))
      hold_on_host(arguments[0].getAsType(), facts);
  }
}

void note_element(QualType type, unit_facts& facts) {
  const CXXRecordDecl* const record = innermost(type)->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition()) return;
  if (facts.is_users(record)) {
    facts.known.elements.insert(facts.key_of(record));
    for (const FieldDecl* field : record->fields())
      if (!field->getType()->isPointerType() && !field->getType()->isReferenceType())
        note_element(field->getType(), facts);
  } else if (is_library_class(innermost(type), "array") || is_library_class(innermost(type), "array_view")) {
    note_element(cast<ClassTemplateSpecializationDecl>(record)->getTemplateArgs()[0].getAsType(), facts);
  }
}

// Whether a use of `type` inside the declaration `user` may run on the host. A struct's use of itself does not count.
bool is_host_use(QualType type, const Decl* user, unit_facts& facts) {
  const auto* const function = isa<FunctionDecl>(user) ? cast<FunctionDecl>(user) : enclosing_function(user);
  if (function == nullptr) return !isa<FieldDecl>(user);
  return !facts.is_amp_only(function) && owner_of(function) != innermost(type)->getAsCXXRecordDecl();
}

class pinner {
 public:
  pinner(const FunctionDecl* function, unit_facts& facts) : function_(function), facts_(facts) {}

  void visit(const Stmt* statement) {
    if (const std::optional<call> made = as_call(statement)) visit_call(*made);
    if (const auto* declarations = dyn_cast<DeclStmt>(statement)) {
      for (const Decl* each : declarations->decls())
        if (const auto* variable = dyn_cast<VarDecl>(each); variable && variable->hasInit() && is_pinned(variable))
          pin_all(variable->getInit());
    }
    const auto* const assignment = dyn_cast<BinaryOperator>(statement);
    if (assignment != nullptr && assignment->isAssignmentOp() && is_pinned(root_of(assignment->getLHS())))
      pin_all(assignment);
    const auto* const element = dyn_cast<ArraySubscriptExpr>(statement);
    if (const VarDecl* array = element != nullptr ? variable_of(element->getBase()) : nullptr)
      if (is_pinned(array) || facts_.has(facts_.known.separate, array)) pin_all(element->getIdx());
    if (const auto* exit = dyn_cast<ReturnStmt>(statement); exit && exit->getRetValue() && is_pinned(function_))
      pin_all(exit->getRetValue());
  }

 private:
  bool is_pinned(const Decl* declaration) {
    return declaration != nullptr && facts_.has(facts_.known.pinned, declaration);
  }

  static const VarDecl* root_of(const Expr* target) {
    const auto* const element = dyn_cast<ArraySubscriptExpr>(as_written(target));
    return element != nullptr ? root_of(element->getBase()) : variable_of(target);
  }

  void visit_call(const call& made) {
    for (unsigned at = 0; at < made.arguments.size() && at < made.callee->getNumParams(); ++at) {
      const ParmVarDecl* const parameter = made.callee->getParamDecl(at);
      if (is_spelled(parameter->getType(), "host_int") || (facts_.is_users(parameter) && is_pinned(parameter)))
        pin_all(made.arguments[at]);
      const VarDecl* const array = variable_of(made.arguments[at]);
      if (is_spelled(parameter->getType(), "val_int") && array != nullptr && array->getType()->isArrayType())
        facts_.known.separate.insert(facts_.key_of(array));
    }
  }

  void pin_all(const Expr* expression) {
    any_part(expression, [&](const Stmt* part) {
      const auto* const name = dyn_cast<DeclRefExpr>(part);
      if (name != nullptr && facts_.is_users(name->getDecl()))
        facts_.known.pinned.insert(facts_.key_of(name->getDecl()));
      return false;
    });
  }

  const FunctionDecl* function_;
  unit_facts& facts_;
};

}  // namespace

void find_host_structs(unit_facts& facts) {
  for (const DeclaratorDecl* each : facts.found.variables) {
    const QualType type = each->getType().getNonReferenceType();
    const bool is_in_memory = type->isArrayType() || has_mark(each, "tile_static") || has_mark(type, "source");
    if (is_in_memory || is_host_use(type, each, facts)) hold_on_host(type, facts);
    if (is_in_memory) note_element(type, facts);
  }
  for (const CXXRecordDecl* record : facts.found.records)
    for (const CXXBaseSpecifier& base : record->bases())
      if (const CXXRecordDecl* parent = base.getType()->getAsCXXRecordDecl())
        facts.known.bases.insert(facts.key_of(parent));
  for (const auto& [made, user] : facts.found.constructions)
    if (is_host_use(made->getType(), user, facts)) hold_on_host(made->getType(), facts);
}

void pin(const FunctionDecl* function, unit_facts& facts) {
  pinner pins(function, facts);
  for (const Stmt* part : parts_of(function)) any_part(part, [&](const Stmt* each) { return pins.visit(each), false; });
}

}  // namespace amp::port::porter
