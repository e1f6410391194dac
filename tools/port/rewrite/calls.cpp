// The calls in device code: of the user's functions, of the library's, and subscripts.
#include "rewrite.hpp"

namespace amp::port::porter {
namespace {

const Expr* name_in(const call& made) {
  const auto* const called = dyn_cast<CallExpr>(made.expression);
  return called != nullptr ? called->getCallee()->IgnoreParenImpCasts() : nullptr;
}

// Between plain types, C++ ranks conversions. Between vals, all of them are as good as each other.
bool is_overloaded(const FunctionDecl* function, unit_facts& facts) {
  return llvm::count_if(function->getDeclContext()->getRedeclContext()->lookup(function->getDeclName()),
                        [&](const NamedDecl* each) {
                          const FunctionDecl* const other = each->getAsFunction();
                          const auto* const constructor = dyn_cast_or_null<CXXConstructorDecl>(other);
                          if (other == nullptr || (constructor != nullptr && constructor->isCopyOrMoveConstructor()))
                            return false;
                          return other->getNumParams() >= function->getMinRequiredArguments() &&
                                 other->getMinRequiredArguments() <= function->getNumParams() &&
                                 facts.restriction_of(other).amp;
                        }) > 1;
}

bool is_deduced_from(const call& made, unsigned at) {
  if (made.callee->getPrimaryTemplate() == nullptr) return false;
  const auto* const name = dyn_cast_or_null<DeclRefExpr>(name_in(made));
  if (name != nullptr && name->getNumTemplateArgs() == made.callee->getTemplateSpecializationArgs()->size())
    return false;
  const FunctionDecl* const pattern = pattern_of(made.callee);
  return pattern->getParamDecl(std::min(at, pattern->getNumParams() - 1))->getType()->isDependentType();
}

// A static method is in the struct for plain arguments, and in its twin for vals.
void choose_class(const call& made, bool goes_to_twin, editor& edit) {
  const auto* const name = dyn_cast_or_null<DeclRefExpr>(name_in(made));
  const auto* const method = dyn_cast<CXXMethodDecl>(made.callee);
  if (name == nullptr || method == nullptr || !method->isStatic()) return;
  if (name->hasQualifier() && goes_to_twin) {
    const NestedNameSpecifierLoc qualifier = name->getQualifierLoc();
    edit.wrap({qualifier.getBeginLoc(), qualifier.getTypeLoc().getEndLoc()}, depth::type,
              edit.ours("val", name->getBeginLoc()) + "<", ">");
  } else if (!name->hasQualifier() && !goes_to_twin && edit.in == layer::twin) {
    edit.wrap(name->getLocation(), depth::word, scope_of(method), "");
  }
}

void rewrite_user_call(const call& made, editor& edit) {
  values device(edit.facts, true);
  const bool goes_to_twin = edit.facts.layer_of(made.callee) == layer::twin && !is_lambda(made.callee) &&
                            enclosing_function(made.callee) == nullptr;
  choose_class(made, goes_to_twin, edit);
  convert_arguments(made, edit);
  if (edit.facts.is_renamed(made.callee) && made.callee->getIdentifier() != nullptr)
    edit.wrap(
        isa<DeclRefExpr>(name_in(made)) ? cast<DeclRefExpr>(name_in(made))->getLocation() : name_in(made)->getExprLoc(),
        depth::type, "", "_amp");
  if (isa<CXXConversionDecl>(made.callee) && name_in(made)->getExprLoc().isInvalid() && device.is_val(made.expression))
    edit.wrap(made.expression->getSourceRange(), depth::statement,
              edit.val_of(made.expression->getType(), made.expression->getBeginLoc()) + "(", ")");
  if (!goes_to_twin || made.object == nullptr || device.is_val(made.object)) return;
  if (made.object->getType()->isPointerType() || !edit.facts.is_element(as_written(made.object)->getType()))
    return edit.report(made.expression->getBeginLoc(),
                       "this method now belongs to the val of its struct, and the object here cannot be made one. Call "
                       "it on a local copy of the struct.");
  lift(made.object, edit);
}

bool is_projection_by_val(const Expr* view, values& device) {
  const std::optional<call> made = as_call(as_written(view));
  return made && has_mark(made->callee, "subscript") &&
         (device.is_val(made->arguments[0]) || is_projection_by_val(made->object, device));
}

void rewrite_subscript(const call& made, editor& edit) {
  values device(edit.facts, true);
  const QualType result = made.expression->getType();
  const bool is_projection = has_mark(result, "source");
  if (const CXXRecordDecl* record = result->getAsCXXRecordDecl();
      record && !is_projection && !edit.facts.is_element(result))
    edit.report(made.expression->getBeginLoc(), "a kernel cannot use elements of type '" +
                                                    edit.spell(result.getUnqualifiedType()) +
                                                    "': " + edit.facts.obstacle_to_registering(record) + ".");
  if (const auto* member = dyn_cast<MemberExpr>(name_in(made));
      member != nullptr && made.callee->getIdentifier() != nullptr)
    edit.replace(member->getMemberLoc(), depth::word, "operator[]");
  if (!made.arguments[0]->getType()->isIntegerType()) return;

  for (const Expr* each : made.arguments)
    if (is_floating_to_integer(each)) cast_explicitly(each, edit);
  // Plain integers alone would mean access on the host.
  if (is_projection || is_projection_by_val(made.object, device) ||
      llvm::any_of(made.arguments, [&](const Expr* each) { return device.is_val(each); }))
    return;
  is_floating_to_integer(made.arguments[0]) ? convert(made.arguments[0], meeting::exact, edit)
                                            : lift(made.arguments[0], edit);
}

// `data()` is the host's pointer.
void rewrite_data(const call& made, editor& edit) {
  const auto* const container = cast<ClassTemplateSpecializationDecl>(cast<CXXMethodDecl>(made.callee)->getParent());
  const auto object = edit.text_to_change(made.object->getSourceRange());
  if (!object) return;
  const bool is_generic = pattern_of(edit.function)->isDependentContext() || edit.function->isTemplateInstantiation();
  const std::string whole =
      made.object->getType()->isPointerType() ? "(*" + edit.quoted(*object) + ")" : edit.quoted(*object);
  const std::string rank = is_generic ? "decltype(" + whole + ".extent)::rank"
                                      : llvm::toString(container->getTemplateArgs()[1].getAsIntegral(), 10);
  edit.replace(made.expression->getSourceRange(), depth::word, "(&" + whole + "[amp::index<" + rank + ">()])");
}

// In fast_math, an integer beside a float counts as a float.
bool is_converted_anyway(const call& made, const Expr* argument) {
  const auto* const scope = dyn_cast<NamespaceDecl>(made.callee->getDeclContext());
  return scope != nullptr && scope->getName() == "fast_math" && as_written(argument)->getType()->isIntegerType();
}

void rewrite_library_call(const call& made, editor& edit) {
  values device(edit.facts, true);
  const auto* const name = dyn_cast_or_null<DeclRefExpr>(name_in(made));
  const bool has_vals = llvm::any_of(made.arguments, [&](const Expr* each) { return device.is_val(each); });
  const bool is_standard = name != nullptr && !is_in_library(made.callee) && is_library_name(made.callee);
  if (is_standard && has_vals && (name->hasQualifier() || name->hasExplicitTemplateArgs()))
    edit.replace(name->getSourceRange(), depth::word, "amp::" + made.callee->getNameAsString());
  if (made.callee->getNameAsString() == "direct3d_printf")
    edit.replace(name->getSourceRange(), depth::word, "amp::printf");

  const bool is_maths = has_vals && (is_standard || has_mark(made.callee, "maths"));
  const bool takes_anything = isa<CXXConstructorDecl>(made.callee) && has_mark(made.expression->getType(), "number");
  for (unsigned at = 0; at < made.arguments.size() && at < made.callee->getNumParams(); ++at) {
    const Expr* const argument = made.arguments[at];
    const QualType type = made.callee->getParamDecl(at)->getType();
    const bool is_converted =
        !edit.facts.parsed.context().hasSameUnqualifiedType(as_written(argument)->getType(), argument->getType());
    if (is_spelled(type, "host_int")) {
      if (device.is_val(argument))
        edit.report(argument->getBeginLoc(),
                    "this is device data, but an extent and the number of a dimension are values of the host in ampcl. "
                    "Keep the size in an int of its own, or add the offset to the subscript.");
    } else if (type.getNonReferenceType()->isArithmeticType() && !takes_anything) {
      edit.note_conversion(argument);
      if (is_maths ? is_converted && !is_converted_anyway(made, argument)
                   : is_floating_to_integer(argument) && is_in_library(made.callee))
        cast_explicitly(argument, edit);
    } else if (type->isPointerType() && has_mark(made.callee, "device_val")) {
      convert(argument, meeting::exact, edit);
    }
  }
}

}  // namespace

void convert_arguments(const call& made, editor& edit) {
  unit_facts& facts = edit.facts;
  values device(facts, true);
  const layer home = facts.layer_of(made.callee);
  // With plain arguments alone, the host's version would be chosen.
  const bool could_miss = (home == layer::copy || facts.rival_of(made.callee) != nullptr) &&
                          llvm::none_of(made.arguments, [&](const Expr* each) { return device.is_val(each); });
  const bool is_hidden_friend = home == layer::twin && !isa<CXXMethodDecl>(made.callee);
  const bool all_exact = could_miss || is_hidden_friend || is_overloaded(made.callee, facts);
  for (unsigned at = 0; at < made.arguments.size() && at < made.callee->getNumParams(); ++at) {
    const ParmVarDecl* const parameter = made.callee->getParamDecl(at);
    const Expr* const argument = made.arguments[at];
    if (!facts.is_val(parameter)) {
      if (device.is_val(argument))
        edit.report(argument->getBeginLoc(),
                    "this is device data, and a val cannot stand for the type of the parameter. Give the parameter the "
                    "argument's type.");
    } else if (!is_mutable_reference(parameter->getType()) || argument->getType()->isArrayType()) {
      convert(argument, all_exact || is_deduced_from(made, at) ? meeting::exact : meeting::implicit, edit);
    }
  }
}

void report_if_absent(const call& made, editor& edit) {
  for (const AnnotateAttr* mark : made.callee->specific_attrs<AnnotateAttr>())
    if (StringRef advice = mark->getAnnotation(); advice.consume_front("absent: "))
      edit.report(made.expression->getBeginLoc(),
                  "ampcl has no " + made.callee->getNameAsString() + ". " + advice.str());
}

void read_swizzle_whole(const MemberExpr* member, editor& edit) {
  const auto* const inner = dyn_cast<MemberExpr>(as_written(member->getBase()));
  if (inner == nullptr || !values(edit.facts, true).is_inexact(inner)) return;
  std::string name = inner->getMemberDecl()->getNameAsString();
  for (char& letter : name)
    if (const std::size_t at = StringRef("rgba").find(letter); at != StringRef::npos) letter = "xyzw"[at];
  edit.replace(inner->getMemberLoc(), depth::word, "get_" + name + "()");
}

void rewrite_call(const call& made, editor& edit) {
  values device(edit.facts, true);
  if (has_mark(made.callee, "subscript")) return rewrite_subscript(made, edit);
  if (has_mark(made.callee, "device_val") && made.object != nullptr) return rewrite_data(made, edit);
  if (made.callee->getOverloadedOperator() == OO_Equal && device.is_built_in(made) && device.is_val(made.object))
    return convert(made.arguments[0], meeting::implicit, edit);
  if (device.is_built_in(made)) return;
  if (!edit.facts.is_users(made.callee)) return rewrite_library_call(made, edit);
  if (!edit.facts.restriction_of(made.callee).amp && edit.facts.rival_of(made.callee) != nullptr)
    return edit.report(made.expression->getBeginLoc(),
                       "the overload for the device is a template that the tool cannot choose. Give it another name.");
  device.goes_to_device(made) ? rewrite_user_call(made, edit) : choose_class(made, false, edit);
}

}  // namespace amp::port::porter
