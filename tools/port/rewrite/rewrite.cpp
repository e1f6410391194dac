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
    const std::vector<token> all = edit.files.tokens_of(edit.files.whole(place->file));
    first = all[all.size() > 3 && all[2].text == "once" ? 3 : 0].where;
    first = edit.files.with_heading(first);
  } else if (llvm::none_of(edit.facts.found.names,
                           [](const name_use& use) { return use.target->getName() == "index"; })) {
    return;
  }
  edit.add(edit.files.whole(first.file).from(first.begin), depth::file, {"#include <amp.h>\n", std::nullopt, ""});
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
  report_pitfalls(edit);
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
