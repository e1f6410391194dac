// How the walker makes, reads and writes objects.
#include "walker.hpp"

namespace amp::port::check {

using llvm::dyn_cast;

// The result leads nowhere: it only says which device condition the value depends on.
value walker::read(const value& place) {
  value result;
  result.add_choice(place);
  std::vector<const object*> within(place.at.begin(), place.at.end());
  for (const object* each : place.at)
    for (const object* around = each->whole; around != nullptr; around = around->whole) read_changes(around, result);
  while (!within.empty()) {
    const object* each = within.back();
    within.pop_back();
    read_changes(each, result);
    for (const auto& [field, part] : each->parts) within.push_back(part);
  }
  return result;
}

void walker::read_changes(const object* changed, value& result) {
  const auto found = flow_.changes.find(changed);
  if (found == flow_.changes.end()) return;
  for (const change& each : found->second) {
    if (each.condition == nullptr) continue;
    const clang::ValueDecl* variable = changed->nearest_variable();
    if (each.write != nullptr) report_.plain_change(*each.write, variable, *each.condition);
    result.add_choice({{}, each.condition, each.write != nullptr});
  }
}

void walker::check_is_inside(const clang::Expr& site, const places& written) {
  const auto is_outside = [](const object* each) { return each->lives == storage::outside; };
  if (llvm::any_of(written, is_outside)) report_.outside_write(blame(site));
}

// Changes plain data. If it `replaces` the old value, how that came about no longer matters.
void walker::write(const clang::Expr& site, const value& place, const value& written, bool replaces) {
  check_is_inside(site, place.at);
  value cause = place;
  cause.add_choice(written);
  const clang::Expr* condition = cause.is_reported ? nullptr : cause.chosen_by;
  decisions_ += condition != nullptr ? 1 : 0;
  for (const object* each : place.at) {
    if (each->lives == storage::outside || library_.holds_vals(each->type)) continue;
    if (replaces && place.at.size() == 1 && !each->is_many) flow_.forget(each);
    // Standard algorithms such as count_if have plain variables of their own, which the user cannot mend.
    const clang::ValueDecl* variable = each->nearest_variable();
    const bool is_users = here().blamed == nullptr || each->lives == storage::heap ||
                          (variable != nullptr && !library_.is_system(*variable));
    flow_.add(each, {is_users ? &blame(site) : nullptr, condition, ++time_, flow_.parted});
  }
}

void walker::assign(const clang::Expr& site, const value& place, clang::QualType type, const value& assigned) {
  write(site, place, assigned, true);
  for (object* each : place.at) store(each, type, assigned);
}

void walker::store(object* target, clang::QualType type, const value& stored) {
  if (is_pointer(type) || type->isReferenceType()) return target->targets.insert(stored.at.begin(), stored.at.end());
  for (object* source : stored.at) memory_.copy(target, source, type);
}

// A plain variable may start from a choice, as in `bool inside = x > 0 && x < n`. It is then a device condition itself.
void walker::note_choice(const object* target, clang::QualType type, const value& stored) {
  if (stored.chosen_by != nullptr && !library_.is_language_class(type->getAsCXXRecordDecl()))
    flow_.add(target, {nullptr, stored.chosen_by});
}

// The object that the result of an expression becomes. One of class type has been made already.
value walker::hold(clang::QualType type, const value& initial) {
  if (type->isReferenceType()) return initial;
  places held = initial.at;
  if (type->isScalarType() || held.empty()) {
    held = {memory_.make(type)};
    store(*held.begin(), type, initial);
  }
  for (const object* each : held) note_choice(each, type, initial);
  return {held};
}

void walker::bind(const clang::VarDecl& variable, const value& initial) {
  const value held = here().variables[&variable] = hold(variable.getType(), initial);
  if (variable.getType()->isReferenceType()) return;
  for (object* each : held.at) each->variable = &variable;
}

void walker::initialise(object* target, clang::QualType type, const clang::Expr* initialiser) {
  if (initialiser == nullptr) return;
  if (type->isReferenceType() || type->isScalarType()) {
    const value initial = evaluate(initialiser);
    store(target, type, initial);
    return note_choice(target, type, initial);
  }
  const clang::Expr* inner = initialiser->IgnoreImplicit();
  if (const auto* built = dyn_cast<clang::CXXConstructExpr>(inner)) {
    invocation call{built, {}};
    for (const clang::Expr* each : built->arguments()) call.arguments.push_back(evaluate_argument(*each));
    const clang::QualType element = context_.getBaseElementType(type);
    construct(type->isArrayType() ? memory_.elements(target, element) : target, *built->getConstructor(), call);
  } else if (const auto* inherited = dyn_cast<clang::CXXInheritedCtorInitExpr>(inner)) {
    const std::vector<argument>& given = here().call->arguments;
    construct(target, *inherited->getConstructor(), {inherited, {given.begin() + 1, given.end()}});
  } else if (const auto* list = dyn_cast<clang::InitListExpr>(inner)) {
    initialise_list(target, *list);
  } else if (const auto* copied = dyn_cast<clang::ArrayInitLoopExpr>(inner)) {
    const value source = evaluate(copied->getCommonExpr());
    store(target, type, source);
    note_choice(target, type, read(source));
  } else if (const auto* braces = dyn_cast<clang::CXXStdInitializerListExpr>(inner)) {
    const clang::FieldDecl* start = *type->getAsRecordDecl()->field_begin();
    for (object* array : evaluate(braces->getSubExpr()).at)
      memory_.member(target, start)->targets.insert(memory_.elements(array, start->getType()->getPointeeType()));
  } else {
    const value initial = evaluate(initialiser);
    store(target, type, initial);
    note_choice(target, type, read(initial));
  }
}

void walker::initialise_list(object* target, const clang::InitListExpr& list) {
  const clang::QualType type = list.getType();
  if (list.isTransparent()) return initialise(target, type, list.getInit(0));
  const auto* next = list.inits().begin();
  const auto fill = [&](object* part, clang::QualType part_type) {
    if (next != list.inits().end()) initialise(part, part_type, *next++);
  };
  if (const clang::ArrayType* array = type->getAsArrayTypeUnsafe()) {
    while (next != list.inits().end()) fill(memory_.elements(target, array->getElementType()), array->getElementType());
  } else if (const clang::FieldDecl* active = list.getInitializedFieldInUnion()) {
    fill(memory_.member(target, active), active->getType());
  } else if (const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl()) {
    for (const clang::CXXBaseSpecifier& base : record->bases()) fill(target, base.getType());
    for (const clang::FieldDecl* field : record->fields())
      if (!field->isUnnamedBitfield()) fill(memory_.member(target, field), field->getType());
  }
}

value walker::make_object(const clang::Expr& initialiser) {
  object* made = memory_.make(initialiser.getType());
  initialise(made, initialiser.getType(), &initialiser);
  return {{made}};
}

value walker::make_closure(const clang::LambdaExpr& lambda) {
  object* closure = memory_.make(lambda.getType());
  for (const auto& [field, captured] : llvm::zip(lambda.getLambdaClass()->fields(), lambda.capture_inits()))
    initialise(memory_.member(closure, field), field->getType(), captured);
  return {{closure}};
}

value walker::make_on_heap(const clang::CXXNewExpr& creation) {
  const clang::QualType type = creation.getAllocatedType();
  const bool is_placed = creation.getOperatorNew()->isReservedGlobalPlacementOperator();
  value place = is_placed ? evaluate(creation.getPlacementArg(0)) : allocate(type);
  if (is_placed) write(creation, place, {}, true);
  object* made = place.at.size() == 1 ? *place.at.begin() : memory_.make(type);
  if (creation.hasInitializer()) initialise(made, creation.getInitializer()->getType(), creation.getInitializer());
  return place;
}

value walker::allocate(clang::QualType type) {
  object* made = memory_.make(type, storage::heap);
  for (const frame& each : llvm::reverse(frames_)) {
    if (each.blamed == nullptr) break;
    if (!each.self.at.empty()) made->owner = *each.self.at.begin();
  }
  return {{made}};
}

value walker::member_of(const value& whole, const clang::FieldDecl& field) {
  value result;
  result.add_choice(whole);
  for (object* each : whole.at) {
    object* member = memory_.member(each, &field);
    result.at.merge(field.getType()->isReferenceType() ? memory_.load(member) : places{member});
  }
  return result;
}

}  // namespace amp::port::check
