#include "rewrite.hpp"

namespace amp::port::porter {
namespace {

// Whether the declaration is one of the source's own, and no instance of a template.
bool is_written(const FunctionDecl* function) {
  if (function->isImplicit() || function->isTemplateInstantiation()) return false;
  for (const DeclContext* scope = function->getLexicalParent(); scope != nullptr; scope = scope->getLexicalParent()) {
    if (const auto* outer = dyn_cast<FunctionDecl>(scope)) return is_written(outer);
    if (const auto* record = dyn_cast<CXXRecordDecl>(scope); record && record != pattern_of(record)) return false;
  }
  return true;
}

void rewrite_fields(const CXXRecordDecl* record, const editor& outside) {
  const FunctionDecl* const outer = enclosing_function(record);
  const bool is_on_device = outer != nullptr && outside.facts.has(outside.facts.known.device_functions, outer);
  editor edit = is_on_device ? outside.within(outer, outside.facts.layer_of(outer)) : outside;
  std::map<SourceLocation, std::vector<const DeclaratorDecl*>> groups;
  for (const FieldDecl* field : record->fields()) groups[field->getBeginLoc()].push_back(field);
  for (const auto& [start, group] : groups) rewrite_declarations(group, edit);
}

void include_library(editor& edit) {
  const unit& parsed = edit.facts.parsed;
  const std::optional<span> place = parsed.place_of(parsed.needs_library_at);
  if (!place) return;
  const span line =
      place->from(place->begin - (parsed.locations().getSpellingColumnNumber(parsed.needs_library_at) - 1));
  span first = edit.files.token_after(line.to(line.begin)).where;
  if (edit.files.text_of(first) != "#") {
    first = edit.files.token_after({place->file, 0, 0}).where;
  } else if (llvm::none_of(edit.facts.found.names,
                           [](const name_use& use) { return use.target->getName() == "index"; })) {
    return;
  }
  edit.add(first, depth::declaration, {"#include <amp.h>\n", std::nullopt, ""});
}

// The tool learns types from a template's instances, so it can do nothing for one that has none.
void report_unused_templates(editor& edit) {
  unit_facts& facts = edit.facts;
  for (const FunctionDecl* function : facts.found.functions) {
    if (!function->isDependentContext() || !function->doesThisDeclarationHaveABody() || !facts.is_amp_only(function) ||
        facts.has(facts.known.device_functions, function) || facts.has(facts.known.host_functions, function))
      continue;
    if (is_lambda(function))
      edit.report(function->getLocation(),
                  "this kernel is in a template that these files never use, so its types are unknown and it is left "
                  "alone. Name a file that uses it in the same command.");
  }
}

// Whether a template's type is deduced from a parameter whose declaration stays as it is, and that is given a val.
bool is_deduced_as_val(QualType type, const FunctionDecl* function, unit_facts& facts) {
  const auto* const substituted =
      (isa<ReferenceType>(type) ? type->getPointeeType() : type)->getAs<SubstTemplateTypeParmType>();
  if (substituted == nullptr) return false;
  const FunctionDecl* const pattern = pattern_of(function);
  return llvm::any_of(pattern->parameters(), [&](const ParmVarDecl* each) {
    const auto* const written = innermost(each->getType().getNonPackExpansionType())->getAs<TemplateTypeParmType>();
    return facts.has(facts.known.vals, each) && facts.has(facts.known.generic, each) && written != nullptr &&
           written->getIndex() == substituted->getReplacedParameter()->getIndex();
  });
}

// A trait compiles for a val too, and gives another answer.
void report_types_of_vals(editor& edit) {
  for (const auto& [argument, user] : edit.facts.found.template_arguments) {
    const auto* const function = isa<FunctionDecl>(user) ? cast<FunctionDecl>(user) : enclosing_function(user);
    const auto place = edit.facts.parsed.place_of(argument.getBeginLoc());
    if (!edit.facts.device_bodies.count(function) || !place ||
        edit.files.text_of(span{place->file, 0, place->begin}).endswith("forward<"))
      continue;
    const auto taken = argument.getUnqualifiedLoc().getAs<DecltypeTypeLoc>();
    if (taken ? values(edit.facts, true).is_val(taken.getUnderlyingExpr())
              : edit.facts.fits_val(argument.getType()) && is_deduced_as_val(argument.getType(), function, edit.facts))
      edit.report(argument.getBeginLoc(),
                  "this type is now a val, for which a trait may give another answer. If the plain type is meant, use "
                  "its value_type.");
  }
}

void rewrite_unit(editor& edit) {
  unit_facts& facts = edit.facts;
  for (const FunctionDecl* function : facts.device_bodies)
    rewrite_device_body(edit.within(function, facts.layer_of(function)));
  for (const FunctionDecl* function : facts.host_bodies) rewrite_host_body(edit.within(function, layer::original));
  for (const FunctionDecl* function : facts.found.functions)
    if (facts.has(facts.known.device_functions, function) && is_written(function))
      rewrite_signature(function, edit.within(function, facts.layer_of(function)));
  for (const DeclaratorDecl* each : facts.found.variables)
    if (const auto* global = dyn_cast<VarDecl>(each); global && global->isFileVarDecl() && global->hasInit())
      if (!global->getInit()->isInstantiationDependent()) rewrite_host_initialiser(global->getInit(), edit);
  for (const CXXRecordDecl* record : facts.found.records) {
    if (record != pattern_of(record) || record->isLambda()) continue;
    facts.has(facts.known.twinned, record) ? register_struct(record, edit) : rewrite_fields(record, edit);
  }
  qualify_names(edit);
  include_library(edit);
  report_unused_templates(edit);
  report_types_of_vals(edit);
}

}  // namespace

void rewrite(program& whole, sources& files, edits& changes) {
  casts wanted;
  std::deque<editor> units;
  for (unit_facts& facts : whole.units) units.emplace_back(facts, files, changes, wanted);
  const auto uses_cpp_amp = [](const editor& each) {
    return each.facts.parsed.includes_library || !each.facts.parsed.restrictions.empty();
  };
  if (llvm::none_of(units, uses_cpp_amp)) return;
  llvm::for_each(units, rewrite_unit);
  unify_streams(units);
  wanted.add_to(changes);
}

}  // namespace amp::port::porter
