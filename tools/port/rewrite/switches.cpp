// C++ cannot switch on a val. Branches on the device choose the label instead, and the switch itself stays as it is,
// with its fall-through, its `break`s and its comments.
//
//   switch (k) { case 1: ... case 4: ... }    becomes    switch (k == 1 ? 1 : k == 4 ? 4 : 0) { case 1: ... }
#include "rewrite.hpp"

namespace amp::port::porter {

void rewrite_switch(const SwitchStmt* choice, editor& edit) {
  const Expr* const condition = as_written(choice->getCond());
  const std::optional<span> text = edit.text_to_change(condition->getSourceRange());
  if (!text) return;
  if (choice->getConditionVariable() != nullptr || (choice->getInit() != nullptr && !isa<DeclRefExpr>(condition)))
    return edit.report(choice->getBeginLoc(),
                       "this switch on device data declares a variable. Declare it on the line before.");

  std::vector<std::string> labels;
  std::set<std::int64_t> taken;
  for (const SwitchCase* each = choice->getSwitchCaseList(); each != nullptr; each = each->getNextSwitchCase()) {
    const auto* const labelled = dyn_cast<CaseStmt>(each);
    if (labelled == nullptr) continue;
    if (labelled->caseStmtIsGNURange())
      return edit.report(each->getBeginLoc(), "a range of cases on device data is not ported. Write `if` and `else`.");
    const std::optional<span> label = edit.text_to_change(labelled->getLHS()->getSourceRange());
    if (!label) return;
    const bool is_simple = !isa<BinaryOperator, ConditionalOperator>(labelled->getLHS()->IgnoreImplicit());
    labels.insert(labels.begin(), is_simple ? edit.quoted(*label) : "(" + edit.quoted(*label) + ")");
    taken.insert(labelled->getLHS()->EvaluateKnownConstInt(edit.facts.parsed.context()).getExtValue());
  }

  std::int64_t unused = 0;
  while (taken.contains(unused)) ++unused;
  const bool is_named = isa<DeclRefExpr>(condition);
  std::string selector = is_named ? edit.quoted(*text) : "selector";
  while (!is_named && StringRef(edit.files.text_of(text->file)).contains(selector)) selector += "_";
  const bool is_in_macro = choice->getBeginLoc().isMacroID();
  const std::string gap =
      labels.size() > 3 && !is_in_macro ? "\n" + edit.files.indentation_of(*text).str() + "        " : " ";
  // An enumerator and a number share no type in `?:`, and a scoped enum is no number at all.
  const bool is_scoped = choice->getCond()->getType()->isEnumeralType();
  const std::string sign = !is_scoped && condition->getType()->isEnumeralType() ? "+" : "";
  std::string chain = is_named ? "" : "const auto " + selector + " = " + edit.quoted(*text) + ";" + gap;
  for (const std::string& label : labels) chain += selector + " == " + label + " ? " + sign + label + " :" + gap;
  chain += is_scoped ? "static_cast<" + edit.spell(choice->getCond()->getType()) + ">(" + std::to_string(unused) + ")"
                     : std::to_string(unused);
  edit.add(*text, depth::statement, {"", chain, ""});
}

}  // namespace amp::port::porter
