#include "editor.hpp"

#include <llvm/ADT/SetOperations.h>

namespace amp::port::porter {
namespace {

const Decl* outermost_around(const FunctionDecl* function) {
  const FunctionDecl* const outer = enclosing_function(function);
  return outer != nullptr ? outermost_around(outer) : function;
}

// Each parameter of the templates around a function, with its argument.
std::vector<std::pair<const NamedDecl*, TemplateArgument>> template_arguments_around(const FunctionDecl* function) {
  std::vector<std::pair<const NamedDecl*, TemplateArgument>> all;
  const auto add = [&](const TemplateDecl* declaration, const TemplateArgumentList& arguments) {
    for (unsigned at = 0; at < arguments.size(); ++at)
      all.emplace_back(declaration->getTemplateParameters()->getParam(at), arguments[at]);
  };
  for (const DeclContext* scope = function; scope != nullptr; scope = scope->getLexicalParent()) {
    const auto* const outer = dyn_cast<FunctionDecl>(scope);
    if (outer != nullptr && outer->getPrimaryTemplate() != nullptr && outer->isTemplateInstantiation())
      add(outer->getTemplateInstantiationPattern()->getDescribedFunctionTemplate(),
          *outer->getTemplateSpecializationArgs());
    const auto* const instance = dyn_cast<ClassTemplateSpecializationDecl>(scope);
    if (instance != nullptr && !instance->isExplicitSpecialization())
      add(instance->getSpecializedTemplate(), instance->getTemplateArgs());
  }
  return all;
}

}  // namespace

void casts::add_to(edits& changes) const {
  for (const auto& [at, wanted] : sites) {
    if (!wanted.naming) {
      if (wanted.deduced) changes.add(at.first, at.second, depth::conversion, *wanted.deduced);
      continue;
    }
    const auto& [before, preferred, after] = *wanted.naming;
    std::set<std::string> common = *wanted.types.begin();
    for (const std::set<std::string>& each : wanted.types) llvm::set_intersect(common, each);
    if (common.empty()) {
      changes.report(at.second,
                     "this needs a cast to " + preferred +
                         " in one use of its template or macro, and another type in another. Write a cast that "
                         "serves each use, or use amp::select for `?:`.");
    } else {
      const std::string type = common.contains(preferred) ? preferred : *common.begin();
      changes.add(at.first, at.second, depth::conversion, {before + type + after, std::nullopt, ")"});
    }
  }
}

std::optional<span> extent_of(const FunctionDecl* function, const editor& edit) {
  SourceRange range = function->getSourceRange();
  if (const FunctionTemplateDecl* generic = function->getDescribedFunctionTemplate())
    if (function->getNumTemplateParameterLists() == 0 && generic->getBeginLoc().isValid())
      range.setBegin(generic->getBeginLoc());
  std::optional<span> text = edit.facts.parsed.span_of(range, /*in_body=*/true);
  if (!text || (function->doesThisDeclarationHaveABody() && !function->isDefaulted())) return text;
  const std::optional<span> end = edit.files.next(";", *text);
  return end ? text->to(end->end) : text;
}

editor editor::within(const FunctionDecl* inside, layer target) const {
  editor inner(facts, files, changes, wanted_);
  inner.function = inside;
  inner.in = target;
  if (target == layer::original) return inner;
  const auto* const outermost = cast<FunctionDecl>(outermost_around(inside));
  const FunctionDecl* const written = outermost->getTemplateInstantiationPattern(/*ForDefinition=*/true);
  if (const auto text = extent_of(written != nullptr ? written : outermost, *this)) inner.homes_.push_back(*text);
  if (const CXXRecordDecl* owner = owner_of(outermost); owner != nullptr && target == layer::twin)
    if (const auto text = facts.parsed.span_of(pattern_of(owner)->getSourceRange())) inner.homes_.push_back(*text);
  return inner;
}

// A macro's body is changed where it stands, since it is not copied with the function.
layer editor::layer_at(const span& where) const {
  return llvm::any_of(homes_, [&](const span& home) { return home.contains(where); }) ? in : layer::original;
}

std::optional<span> editor::text_to_change(SourceRange range) {
  std::optional<span> text = facts.parsed.span_of(range);
  if (!text)
    report(range.getBegin(),
           "what must change here is pieced together by a macro, or comes from a system header. Write it out.");
  return text;
}

void editor::wrap(SourceRange range, depth level, const std::string& before, const std::string& after) {
  if (const auto text = text_to_change(range)) add(*text, level, {before, std::nullopt, after});
}

void editor::replace(SourceRange range, depth level, const std::string& text) {
  if (const auto old = text_to_change(range)) add(*old, level, {"", text, ""});
}

void editor::call_member(const Expr* expression, const std::string& member) {
  const Expr* const written = expression->IgnoreImplicit();
  const auto* const symbol = dyn_cast<CXXOperatorCallExpr>(written);
  const bool is_postfix = symbol != nullptr
                              ? symbol->getOperator() == OO_Subscript || symbol->getOperator() == OO_Call
                              : isa<DeclRefExpr, MemberExpr, CallExpr, ArraySubscriptExpr, ParenExpr>(written);
  wrap(written->getSourceRange(), depth::access, is_postfix ? "" : "(", (is_postfix ? "." : ").") + member + "()");
}

void editor::report(SourceLocation location, const std::string& message) {
  if (const auto place = facts.parsed.place_of(location)) changes.report(*place, message);
}

casts::site* editor::note_conversion(const Expr* converted) {
  const std::optional<span> text = facts.parsed.span_of(as_written(converted)->getSourceRange());
  if (!text) return nullptr;
  casts::site& site = wanted_.sites[{layer_at(*text), *text}];
  const QualType type = converted->getType().getUnqualifiedType();
  std::set<std::string> spellings{spell(type), spell(type.getCanonicalType())};
  for (const auto& [parameter, argument] : template_arguments_around(function))
    if (parameter_for(type, parameter->getName()) == parameter->getName())
      spellings.insert(parameter->getNameAsString());
  spellings.erase("");
  site.types.insert(spellings);
  return &site;
}

std::string editor::ours(StringRef name, SourceLocation where) const {
  const SourceManager& locations = facts.parsed.locations();
  const FileID file = locations.getFileID(locations.getSpellingLoc(where));
  // A header cannot count on a directive in another file.
  const auto is_in_force = [&](const UsingDirectiveDecl* directive) {
    return directive->getDeclContext()->isTranslationUnit() &&
           (file == locations.getMainFileID() || locations.getFileID(directive->getLocation()) == file) &&
           locations.isBeforeInTranslationUnit(directive->getLocation(), locations.getSpellingLoc(where));
  };
  const auto hides_val = [&](const DeclContext* scope) {
    return function != nullptr ? scope->Encloses(function) : scope->isRecord();
  };
  const bool is_hidden =
      name == "val" && (facts.known.declares_val || llvm::any_of(facts.found.scopes_with_val, hides_val));
  return (!is_hidden && llvm::any_of(facts.found.library_directives, is_in_force) ? "" : "amp::") + name.str();
}

// Inside a twin, `val` alone is the twin itself.
std::string editor::deduced_val(SourceLocation where) const {
  return in == layer::twin ? "amp::val" : ours("val", where);
}

std::string editor::val_of(QualType type, SourceLocation where) const {
  return ours("val", where) + "<" + spell(type.getUnqualifiedType()) + ">";
}

std::string editor::parameter_for(QualType type, StringRef preferred) const {
  std::string found;
  for (const auto& [parameter, argument] : template_arguments_around(function)) {
    if (argument.getKind() != TemplateArgument::Type || !facts.parsed.context().hasSameType(argument.getAsType(), type))
      continue;
    if (!parameter->isImplicit() && (found.empty() || parameter->getName() == preferred)) found = parameter->getName();
  }
  return found;
}

std::string editor::spell_instance(const ClassTemplateSpecializationDecl* instance) const {
  const TemplateArgumentList& arguments = instance->getTemplateArgs();
  if (is_in_library(instance) && instance->getName() == "vector_of") {
    const QualType component = arguments[0].getAsType();
    const std::string name = component->isUnsignedIntegerType() ? "uint"
                             : component->isRecordType()        ? component->getAsRecordDecl()->getNameAsString()
                                                                : component.getAsString();
    return "amp::graphics::" + name + "_" + llvm::toString(arguments[1].getAsIntegral(), 10);
  }
  std::vector<std::string> parts;
  for (const TemplateArgument& each : arguments.asArray()) {
    std::string text = each.getKind() == TemplateArgument::Type ? parameter_for(each.getAsType(), "") : "";
    for (const auto& [parameter, argument] : template_arguments_around(function))
      if (text.empty() && each.getKind() == TemplateArgument::Integral && argument.structurallyEquals(each))
        text = parameter->getNameAsString();
    llvm::raw_string_ostream out(text);
    if (text.empty()) each.print(facts.parsed.context().getPrintingPolicy(), out, /*IncludeType=*/false);
    parts.push_back(text);
  }
  return scope_of(instance) + instance->getNameAsString() + "<" + llvm::join(parts, ", ") + ">";
}

std::string editor::spell(QualType type) const {
  if (type.isConstQualified() && !type->isArrayType()) return "const " + spell(type.getUnqualifiedType());
  if (const auto* substituted = type->getAs<SubstTemplateTypeParmType>()) {
    const IdentifierInfo* const name = substituted->getReplacedParameter()->getIdentifier();
    if (std::string own = parameter_for(type, name != nullptr ? name->getName() : ""); !own.empty()) return own;
  }
  if (type->isPointerType() && !type->getPointeeType()->isArrayType()) return spell(type->getPointeeType()) + "*";
  const TagDecl* const tag = type->getAsTagDecl();
  if (const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(tag)) return spell_instance(instance);
  if (tag != nullptr) {
    const NamedDecl* const named =
        tag->getTypedefNameForAnonDecl() ? cast<NamedDecl>(tag->getTypedefNameForAnonDecl()) : tag;
    return named->getIdentifier() == nullptr ? "int" : scope_of(named) + named->getNameAsString();
  }
  // A typedef of the user's may be one that they change, as from float to double.
  const auto* const alias = type->getAs<TypedefType>();
  if (alias != nullptr && facts.is_users(alias->getDecl()) && alias->getDecl()->getDeclContext()->isFileContext() &&
      !alias->getDecl()->getUnderlyingType().hasQualifiers())
    return scope_of(alias->getDecl()) + alias->getDecl()->getNameAsString();
  return type.getCanonicalType().getAsString(facts.parsed.context().getPrintingPolicy());
}

}  // namespace amp::port::porter
