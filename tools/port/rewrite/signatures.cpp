// The parameters and result of a function's version for the device, and the place where that version goes.
#include "rewrite.hpp"

namespace amp::port::porter {
namespace {

void rewrite_result(const FunctionDecl* declaration, editor& edit) {
  unit_facts& facts = edit.facts;
  if (!facts.has(facts.known.vals, declaration) || facts.has(facts.known.generic, declaration)) return;
  if (declaration->getDeclaredReturnType()->getContainedAutoType() != nullptr) return;
  const TypeSourceInfo* const converted =
      isa<CXXConversionDecl>(declaration) ? declaration->getNameInfo().getNamedTypeInfo() : nullptr;
  const FunctionTypeLoc type = declaration->getFunctionTypeLoc();
  if (converted != nullptr) return rewrite_type(converted->getTypeLoc(), edit);
  if (!type || type.getReturnLoc().getSourceRange().isInvalid()) return;
  // What a const reference referred to may now be a temporary val, made from a plain value. So it is returned by value.
  const auto reference = type.getReturnLoc().getAs<LValueReferenceTypeLoc>();
  if (!reference || is_mutable_reference(reference.getType())) return rewrite_type(type.getReturnLoc(), edit);
  rewrite_type(reference.getPointeeLoc(), edit);
  if (const auto sign = edit.text_to_change(reference.getAmpLoc()))
    edit.add(*sign, depth::word, {"", edit.files.with_spaces_after(*sign) == *sign ? " " : "", ""});
}

// A val is no literal type, and a copy for the device says that it is one.
void rewrite_specifiers(const span& text, const FunctionDecl* declaration, editor& edit) {
  const std::vector<token> all = edit.files.tokens_of(text);
  const bool is_copy = edit.in != layer::original && !edit.facts.is_amp_only(declaration);
  for (std::size_t at = 0; at < all.size() && all[at].text != "{"; ++at) {
    if (all[at].text == "constexpr") edit.add(all[at].where, depth::word, {"", "inline", ""});
    if (is_copy && all[at].text == "restrict" && at + 5 < all.size() && all[at + 3].text == "," &&
        all[at + 5].text == ")")
      edit.add(all[at + 2].where.to(all[at + 4].where.end), depth::word, {"", "amp", ""});
  }
}

// Whether two overloads on `restrict` both do nothing, so that one of them is enough.
bool is_alike(const FunctionDecl* a, const FunctionDecl* b, editor& edit) {
  const auto body_of = [&](const FunctionDecl* function) {
    const auto* const constructor = dyn_cast<CXXConstructorDecl>(function);
    const auto text = function->doesThisDeclarationHaveABody()
                          ? edit.facts.parsed.span_of(function->getBody()->getSourceRange())
                          : std::nullopt;
    if (!text ||
        (constructor != nullptr && llvm::any_of(constructor->inits(), [](auto* each) { return each->isWritten(); })))
      return std::string("?");
    std::string words;
    for (const token& each : edit.files.tokens_of(*text)) words += each.text;
    return words;
  };
  return body_of(a) == body_of(b) && (body_of(a) == "{}" || body_of(a) == "{return*this;}");
}

void rename(const FunctionDecl* declaration, editor& edit) {
  if (declaration->getIdentifier() != nullptr) return edit.wrap(declaration->getLocation(), depth::type, "", "_amp");
  const std::optional<span> own = extent_of(declaration, edit);
  if (own && edit.in == layer::original && is_alike(declaration, edit.facts.rival_of(declaration), edit))
    return edit.add(*own, depth::declaration, {"", "", ""});
  edit.report(declaration->getLocation(),
              "this differs between the host and the device, and has neither a name nor a parameter by which the two "
              "versions could be told apart. Keep one version, or give the device's a parameter of its own.");
}

void add_copy(const span& text, const FunctionDecl* declaration, editor& edit) {
  const std::string indentation = edit.files.indentation_of(text).str();
  if (declaration->getBeginLoc().isMacroID() && declaration->getEndLoc().isMacroID())
    return edit.changes.add(layer::original, text, depth::declaration,
                            {"", std::nullopt, " " + quote(layer::copy, text)});
  const std::string gap = edit.files.text_of(text).contains('\n') ? "\n\n" : "\n";
  edit.changes.add(layer::original, edit.files.with_rest_of_line(text), depth::declaration,
                   {"", std::nullopt, gap + indentation + quote(layer::copy, text)});
}

// A method that is defined outside its class goes on being so, as a method of the twin.
void add_twin_definition(const span& text, const FunctionDecl* declaration, editor& edit) {
  const NestedNameSpecifierLoc qualifier = declaration->getQualifierLoc();
  edit.wrap({qualifier.getBeginLoc(), qualifier.getTypeLoc().getEndLoc()}, depth::type, "amp::val<", ">");
  const std::string moved = at_global_scope(declaration, quote(layer::twin, text));
  const change wanted =
      edit.facts.is_amp_only(declaration) ? change{"", moved, ""} : change{"", std::nullopt, "\n\n" + moved};
  edit.changes.add(layer::original, wanted.instead ? text : edit.files.with_rest_of_line(text), depth::declaration,
                   wanted);
}

}  // namespace

std::string at_global_scope(const Decl* declaration, const std::string& text) {
  std::string closing, opening;
  for (const DeclContext* scope = declaration->getLexicalDeclContext(); scope != nullptr;
       scope = scope->getLexicalParent()) {
    if (const auto* space = dyn_cast<NamespaceDecl>(scope)) {
      const std::string name = space->isAnonymousNamespace() ? "" : " " + space->getNameAsString();
      // `namespace a::b {` has one pair of braces for both.
      const auto* const outer = dyn_cast<NamespaceDecl>(space->getLexicalParent());
      const bool shares_braces = outer != nullptr && outer->getRBraceLoc() == space->getRBraceLoc();
      if (!shares_braces) closing += "}  // namespace" + name + "\n";
      opening.insert(
          0, shares_braces ? "::" + name.substr(1) : (space->isInline() ? "\ninline namespace" : "\nnamespace") + name);
      const std::size_t line_end = opening.find('\n', 1);
      if (!StringRef(opening).substr(0, line_end).endswith("{"))
        opening.insert(std::min(line_end, opening.size()), " {");
    } else if (const auto* linkage = dyn_cast<LinkageSpecDecl>(scope); linkage != nullptr && linkage->hasBraces()) {
      closing += "}\n";
      opening.insert(0, linkage->getLanguage() == LinkageSpecDecl::lang_c ? "\nextern \"C\" {" : "\nextern \"C++\" {");
    }
  }
  return closing.empty() ? text : closing + "\n" + text + "\n" + opening;
}

void rewrite_signature(const FunctionDecl* declaration, editor edit) {
  for (const ParmVarDecl* each : declaration->parameters()) {
    if (each->getTypeSourceInfo() == nullptr || each->isImplicit()) continue;
    rewrite_declarations({each}, edit);
    if (each->hasDefaultArg() && !each->hasInheritedDefaultArg() && !declaration->isDependentContext() &&
        edit.facts.is_val(each))
      convert(each->getDefaultArg(), meeting::implicit, edit);
  }
  rewrite_result(declaration, edit);
  if (is_lambda(declaration) || declaration->isDefaulted()) return;
  if (edit.facts.is_renamed(declaration)) rename(declaration, edit);

  const std::optional<span> text = extent_of(declaration, edit);
  const FunctionDecl* const outer = enclosing_function(declaration);
  if (outer != nullptr && edit.facts.has(edit.facts.known.device_functions, outer)) return;
  if (!text) return;
  rewrite_specifiers(*text, declaration, edit);
  if (edit.in == layer::copy) add_copy(*text, declaration, edit);
  if (edit.in != layer::twin) return;
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(declaration))
    rewrite_constructor_for_twin(constructor, edit);
  if (isa<CXXMethodDecl>(declaration) && declaration->getQualifierLoc()) add_twin_definition(*text, declaration, edit);
}

}  // namespace amp::port::porter
