// A twin's members belong to its base, so its constructors assign them instead of initialising them.
//
//   point(float a) : x(a) {}    becomes    val(val<float> a) { this->x = a; }
#include "rewrite.hpp"

namespace amp::port::porter {
namespace {

// `arguments` has the parentheses or braces around them, if there are any.
std::string assignment_to(const FieldDecl* field, const span& arguments, const Expr* value, editor& edit) {
  const std::string target = "this->" + name_of_field(field);
  const std::vector<token> all = edit.files.tokens_of(arguments);
  const auto* const list = dyn_cast<InitListExpr>(value);
  const auto* const parentheses = dyn_cast<ParenListExpr>(value);
  const auto* const made = dyn_cast<CXXConstructExpr>(value->IgnoreImplicit());
  const bool is_scalar = field->getType()->isScalarType() || field->getType()->isTemplateTypeParmType();
  const bool is_one_value = made != nullptr ? made->getConstructor()->isCopyOrMoveConstructor()
                                            : is_scalar && (!list || list->getNumInits() == 1) &&
                                                  (!parentheses || parentheses->getNumExprs() == 1);
  if (is_one_value && all.size() > 2)
    return " " + target + " = " + quote(layer::twin, all[1].where.to(all[all.size() - 2].where.end)) + ";";
  return " " + target + " = decltype(" + target + ")" + quote(layer::twin, arguments) + ";";
}

}  // namespace

std::string assignments_for(const CXXRecordDecl* record, const CXXConstructorDecl* constructor, editor& edit) {
  std::string all;
  for (const FieldDecl* field : record->fields()) {
    const CXXCtorInitializer* written = nullptr;
    if (constructor != nullptr)
      for (const CXXCtorInitializer* each : constructor->inits())
        if (each->isWritten() && each->getMember() == field) written = each;
    if (written != nullptr) {
      if (const auto text = edit.text_to_change({written->getLParenLoc(), written->getRParenLoc()}))
        all += assignment_to(field, *text, written->getInit(), edit);
    } else if (const Expr* initial = field->getInClassInitializer()) {
      const auto text = edit.text_to_change(initial->getSourceRange());
      if (!text) continue;
      const auto brace = edit.files.next("{", text->to(text->begin));
      const bool has_braces = field->getInClassInitStyle() == ICIS_ListInit || (brace && brace->begin == text->begin);
      all += has_braces ? assignment_to(field, text->from(brace->begin), initial, edit)
                        : " this->" + name_of_field(field) + " = " + quote(layer::twin, *text) + ";";
    }
  }
  return all;
}

void rewrite_constructor_for_twin(const CXXConstructorDecl* constructor, editor& edit) {
  edit.replace(constructor->getNameInfo().getSourceRange(), depth::type, "val");
  if (!constructor->doesThisDeclarationHaveABody()) return;
  if (constructor->isDelegatingConstructor())
    return edit.replace((*constructor->init_begin())->getTypeSourceInfo()->getTypeLoc().getSourceRange(), depth::type,
                        "val");
  const auto text =
      edit.text_to_change({constructor->getFunctionTypeLoc().getRParenLoc(), constructor->getBody()->getBeginLoc()});
  if (!text) return;
  const std::vector<token> all = edit.files.tokens_of(*text);
  const auto start = llvm::find_if(all, [](const token& each) { return each.text == ":" || each.text == "{"; });
  std::string assignments = assignments_for(constructor->getParent(), constructor, edit);
  if (edit.files.text_of(text->from(text->end).to(text->end + 1)) == "}") assignments += " ";
  if (assignments.size() > 1 || start->text == ":")
    edit.add(text->from(start->where.begin), depth::statement, {"", "{" + assignments, ""});
}

}  // namespace amp::port::porter
