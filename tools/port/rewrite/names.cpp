// Qualifies the names that would now be ambiguous, or would find something else.
//
// That happens to a name of the user's that ampcl has too, and to any name in a twin, which lies in namespace amp.
#include "rewrite.hpp"

namespace amp::port::porter {
namespace {

bool has_only_struct_parameters(const FunctionDecl* function, unit_facts& facts) {
  return function->getNumParams() > 0 && llvm::all_of(function->parameters(), [&](const ParmVarDecl* each) {
           const CXXRecordDecl* const record = innermost(each->getType())->getAsCXXRecordDecl();
           return record != nullptr && facts.is_users(record);
         });
}

// Whether the name has no qualifier that it could be given, or needs none anywhere.
bool is_found_anyway(const NamedDecl* target) {
  const auto* const function = dyn_cast<FunctionDecl>(target);
  return enclosing_function(target) != nullptr || target->isTemplateParameter() ||
         isa<ParmVarDecl, FieldDecl>(target) || (function != nullptr && owner_of(function) != nullptr);
}

bool clashes(const name_use& use, unit_facts& facts) {
  const DeclContext* const scope = use.target->getDeclContext()->getRedeclContext();
  if (!is_library_name(use.target) || !facts.is_users(use.target) || scope->isRecord()) return false;
  const bool is_library_in_sight = !facts.found.library_directives.empty();
  // A val brings ampcl's functions with it, and one of them could be the better match.
  if (const auto* function = dyn_cast<FunctionDecl>(use.target))
    return (is_library_in_sight || facts.has(facts.known.device_functions, function)) &&
           !has_only_struct_parameters(function, facts);
  // Inside a class its own name comes first, and the name of a member that is being defined takes no `::`.
  const auto* const record = dyn_cast<CXXRecordDecl>(use.target);
  if (record != nullptr &&
      record->Encloses(isa<DeclContext>(use.user) ? cast<DeclContext>(use.user) : use.user->getDeclContext())) {
    const auto* const member = dyn_cast<FunctionDecl>(use.user);
    const bool is_early_result =
        member != nullptr && member->isOutOfLine() && member->getReturnTypeSourceRange().fullyContains(use.where);
    if (!is_early_result) return false;
  }
  const bool is_inside_scope = scope_of(use.target) != "::" && scope->Encloses(use.user->getDeclContext());
  return is_library_in_sight && !is_inside_scope;
}

bool is_in_twin(const Decl* user, unit_facts& facts) {
  const auto* const function = isa<FunctionDecl>(user) ? cast<FunctionDecl>(user) : enclosing_function(user);
  if (function != nullptr) return facts.layer_of(function) == layer::twin;
  const auto* const record = dyn_cast<CXXRecordDecl>(user->getDeclContext());
  return record != nullptr && facts.has(facts.known.twinned, record);
}

change qualified_for_twin(const name_use& use, unit_facts& facts) {
  const NamedDecl* const target = use.target;
  const auto* const record = dyn_cast<CXXRecordDecl>(target);
  std::string scope = scope_of(target);
  const bool is_ours = scope == "Concurrency::" && is_in_library(target);
  if (is_ours || (!facts.is_users(target) && !is_in_library(target) && (isa<FunctionDecl>(target) || scope == "::")))
    return {};
  const auto* const owner = dyn_cast<CXXRecordDecl>(target->getDeclContext()->getRedeclContext());
  if (isa<TypeDecl>(target) && owner != nullptr && pattern_of(owner)->isDependentContext()) scope = "typename " + scope;
  // Inside a class template, its bare name stood for itself with its arguments.
  const std::string arguments =
      record != nullptr && !use.has_template_arguments
          ? full_name_of(pattern_of(record)).substr(scope_of(target).size() + target->getName().size())
          : "";
  return {scope, std::nullopt, arguments};
}

}  // namespace

bool is_library_name(const NamedDecl* declaration) {
  static const std::set<StringRef> names = [] {
    SmallVector<StringRef> all;
    StringRef(AMP_PORT_LIBRARY_NAMES).split(all, ',');
    return std::set<StringRef>(all.begin(), all.end());
  }();
  return declaration->getIdentifier() != nullptr && names.contains(declaration->getName());
}

std::string scope_of(const NamedDecl* declaration) {
  const DeclContext* scope = declaration->getDeclContext();
  const auto is_nameless = [](const DeclContext* each) {
    const auto* const space = dyn_cast<NamespaceDecl>(each);
    return each->isTransparentContext() || (space != nullptr && (space->isAnonymousNamespace() || space->isInline()));
  };
  while (is_nameless(scope)) scope = scope->getParent();
  if (scope->isFunctionOrMethod()) return "";
  if (scope->isTranslationUnit()) return is_library_name(declaration) ? "::" : "";
  if (const auto* record = dyn_cast<CXXRecordDecl>(scope)) return full_name_of(pattern_of(record)) + "::";
  return scope_of(cast<NamedDecl>(scope)) + cast<NamedDecl>(scope)->getNameAsString() + "::";
}

std::string full_name_of(const CXXRecordDecl* record) {
  if (const TypedefNameDecl* alias = record->getTypedefNameForAnonDecl())
    return scope_of(alias) + alias->getNameAsString();
  std::string name = scope_of(record);
  llvm::raw_string_ostream out(name);
  record->getNameForDiagnostic(out, record->getASTContext().getPrintingPolicy(), /*Qualified=*/false);
  const ClassTemplateDecl* const generic = record->getDescribedClassTemplate();
  if (generic == nullptr) return name;
  std::vector<std::string> parameters;
  for (const NamedDecl* each : *generic->getTemplateParameters()) parameters.push_back(each->getNameAsString());
  return name + "<" + llvm::join(parameters, ", ") + ">";
}

void qualify_names(editor& edit) {
  unit_facts& facts = edit.facts;
  // In a template, one name may find functions in several namespaces, and is then left to find them.
  std::map<SourceLocation, std::set<std::string>> scopes;
  for (const name_use& use : facts.found.names)
    if (isa<FunctionDecl>(use.target))
      scopes[use.where].insert(scope_of(use.target) + (facts.is_users(use.target) ? "" : " "));

  for (const name_use& use : facts.found.names) {
    if (is_found_anyway(use.target) || scopes[use.where].size() > 1) continue;
    const bool does_clash = clashes(use, facts), is_copied = is_in_twin(use.user, facts);
    const std::optional<span> text = does_clash || is_copied
                                         ? facts.parsed.span_of(facts.parsed.locations().getSpellingLoc(use.where))
                                         : std::nullopt;
    if (!text) continue;
    for (const layer in : {layer::original, layer::copy})
      if (does_clash) edit.changes.add(in, *text, depth::word, {scope_of(use.target), std::nullopt, ""});
    if (const change wanted = is_copied ? qualified_for_twin(use, facts) : change{}; wanted != change{})
      edit.changes.add(layer::twin, *text, depth::word, wanted);
  }
}

}  // namespace amp::port::porter
