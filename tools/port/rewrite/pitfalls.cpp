// Reports what may compile after the port, and yet not do what it did.
#include "../analysis/inference.hpp"
#include "rewrite.hpp"

namespace amp::port::porter {
namespace {

// The tool learns types from a template's instances, so it can do nothing for one that has none.
void report_unused_templates(editor& edit) {
  unit_facts& facts = edit.facts;
  for (const FunctionDecl* function : facts.found.functions) {
    if (!function->isDependentContext() || !function->doesThisDeclarationHaveABody() ||
        !facts.restriction_of(function).amp || facts.has(facts.known.device_functions, function) ||
        facts.has(facts.known.host_functions, function))
      continue;
    if ((is_lambda(function) && facts.is_amp_only(function)) || is_in_named_header(function, facts))
      edit.report(function->getLocation(),
                  "this is part of a template that these files never use, so its types are unknown and it is left "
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

// Some reductions leave out their last barriers, since the work-items of a GPU's warp run in step. Here they do not.
void report_lockstep(editor& edit) {
  const auto is_fence = [&](const Stmt* statement) {
    const std::optional<call> made = as_call(statement);
    const bool is_found = made && made->object == nullptr && is_in_library(made->callee) &&
                          StringRef(made->callee->getNameAsString()).endswith("memory_fence");
    if (is_found)
      edit.report(statement->getBeginLoc(),
                  "a fence does not wait, and work-items do not run in step as in a GPU's warp. If they read each "
                  "other's results here, have the whole tile reach a barrier.wait() instead.");
    return is_found;
  };
  for (const FunctionDecl* function : edit.facts.device_bodies)
    if (function->getBody() != nullptr) any_part(function->getBody(), is_fence);
  for (const DeclaratorDecl* each : edit.facts.found.variables)
    if (innermost(each->getType()).isVolatileQualified() && edit.facts.is_val(each))
      edit.report(each->getLocation(),
                  "`volatile` does not make work-items run in step. If they read each other's results through this, "
                  "put barriers between the steps.");
}

}  // namespace

void report_pitfalls(editor& edit) {
  report_unused_templates(edit);
  report_types_of_vals(edit);
  report_lockstep(edit);
}

}  // namespace amp::port::porter
