// Registers a struct, and gives it a twin: a specialisation of `val` with its constructors and methods for the device.
//
//   struct point { float x; float twice() const restrict(amp, cpu) { return 2 * x; } };
//
//   AMP_STRUCT(point, x)
//   template <>
//   class amp::val<point> : public amp::val_struct<point> {
//    public:
//     using val_struct::val_struct;
//     val<float> twice() const restrict(amp) { return 2 * x; }
//   };
#include "rewrite.hpp"

namespace amp::port::porter {
namespace {

std::vector<const FunctionDecl*> functions_in(const CXXRecordDecl* record) {
  std::vector<const FunctionDecl*> all;
  for (const Decl* each : record->decls()) {
    const auto* const befriended = dyn_cast<FriendDecl>(each);
    const Decl* const member = befriended != nullptr ? befriended->getFriendDecl() : each;
    const FunctionDecl* const function = member != nullptr ? member->getAsFunction() : nullptr;
    if (function != nullptr && !function->isImplicit() && (!befriended || function->doesThisDeclarationHaveABody()))
      all.push_back(function);
  }
  return all;
}

std::string template_parameters_of(const CXXRecordDecl* record) {
  std::vector<std::string> parts;
  if (const ClassTemplateDecl* generic = record->getDescribedClassTemplate()) {
    for (const NamedDecl* each : *generic->getTemplateParameters()) {
      const auto* const value = dyn_cast<NonTypeTemplateParmDecl>(each);
      const std::string kind =
          value != nullptr ? value->getType().getAsString(record->getASTContext().getPrintingPolicy()) : "class";
      parts.push_back(kind + " " + each->getNameAsString());
    }
  }
  return llvm::join(parts, ", ");
}

class registrar {
 public:
  registrar(const CXXRecordDecl* record, editor& edit) : record_(record), edit_(edit) {}

  void run() {
    if (edit_.facts.is_hoisted(record_)) return hoist();
    const CXXRecordDecl* outermost = record_;
    while (const auto* outer = dyn_cast<CXXRecordDecl>(outermost->getLexicalDeclContext())) outermost = outer;
    const auto own_end = edit_.text_to_change(record_->getBraceRange().getEnd());
    const auto end = edit_.text_to_change(outermost->getBraceRange().getEnd());
    const auto semicolon = end ? edit_.files.next(";", *end) : std::nullopt;
    if (!own_end || !semicolon) return;
    if (record_->getBraceRange().getBegin().isMacroID())
      return edit_.report(record_->getLocation(),
                          "this struct must be registered, but a macro declares it. Write it out.");
    make_public();
    rename_field_called_val();
    for (const FunctionDecl* each : functions_in(record_)) use_default(each);
    // The structs inside a class are registered after it, in the order in which they end.
    const auto level = static_cast<depth>(static_cast<unsigned>(depth::declaration) + own_end->begin);
    edit_.add(edit_.files.with_rest_of_line(*semicolon), level,
              {"", std::nullopt, "\n" + at_global_scope(outermost, registration() + twin())});
  }

 private:
  // Moves the struct to global scope, before the function or class that it was in.
  void hoist() {
    const Decl* outermost = record_;
    while (!outermost->getLexicalDeclContext()->getRedeclContext()->isFileContext())
      outermost = cast<Decl>(outermost->getLexicalDeclContext());
    const auto text = edit_.text_to_change(record_->getSourceRange());
    const auto start = edit_.text_to_change(outermost->getBeginLoc());
    if (!text || !start) return;
    name_ = (is_library_name(record_) ? "::" : "") + record_->getNameAsString();
    rename_field_called_val();
    edit_.add(*text, depth::declaration,
              {"", "using " + record_->getNameAsString() + " = ::" + record_->getNameAsString(), ""});
    const auto level = static_cast<depth>(static_cast<unsigned>(depth::file) - text->begin);
    edit_.add(edit_.files.whole(start->file).from(edit_.files.with_heading(*start).begin), level,
              {at_global_scope(outermost, quote(layer::twin, *text) + ";\n" + registration() + twin()) + "\n\n",
               std::nullopt, ""});
  }

  void make_public() {
    bool is_first_section = true;
    for (const Decl* each : record_->decls()) {
      const auto* const section = dyn_cast<AccessSpecDecl>(each);
      is_first_section = is_first_section && section == nullptr;
      if (each->getAccess() == AS_public || each->getAccess() == AS_none || each->isImplicit()) continue;
      if (section != nullptr) edit_.replace(section->getAccessSpecifierLoc(), depth::word, "public");
      if (is_first_section) edit_.wrap(record_->getBraceRange().getBegin(), depth::word, "", " public:");
    }
  }

  // The same word may be in the struct itself and in what is copied from it.
  void rename_in_all_layers(SourceLocation where) {
    if (const auto text = edit_.text_to_change(where))
      for (const layer in : {layer::original, layer::copy, layer::twin})
        edit_.changes.add(in, *text, depth::word, {"", "val_", ""});
  }

  void rename_field_called_val() {
    const auto is_it = [&](const ValueDecl* member) {
      const auto* const field = dyn_cast_or_null<FieldDecl>(member);
      return field != nullptr && field->getName() == "val" &&
             pattern_of(cast<CXXRecordDecl>(field->getParent())) == record_;
    };
    for (const FieldDecl* field : record_->fields())
      if (is_it(field)) rename_in_all_layers(field->getLocation());
    for (const MemberExpr* member : edit_.facts.found.members)
      if (is_it(member->getMemberDecl())) rename_in_all_layers(member->getMemberLoc());
    for (const FunctionDecl* function : edit_.facts.found.functions)
      if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function))
        for (const CXXCtorInitializer* each : constructor->inits())
          if (each->isWritten() && is_it(each->getMember())) rename_in_all_layers(each->getMemberLocation());
  }

  // A registered struct must be trivially copyable.
  void use_default(const FunctionDecl* function) {
    if (!function->isUserProvided() || !edit_.facts.is_like_default(function)) return;
    const auto text = edit_.text_to_change({function->getFunctionTypeLoc().getRParenLoc(), function->getEndLoc()});
    if (!text) return;
    const std::vector<token> all = edit_.files.tokens_of(*text);
    const auto body = llvm::find_if(all, [](const token& each) { return each.text == ":" || each.text == "{"; });
    edit_.add(text->from(std::prev(body)->where.end), depth::declaration, {"", " = default;", ""});
  }

  std::string registration() const {
    std::string fields;
    for (const FieldDecl* field : record_->fields()) fields += ", " + name_of_field(field);
    if (parameters_.empty()) return "AMP_STRUCT(" + name_ + fields + ")";
    return "AMP_STRUCT_TEMPLATE((" + parameters_ + "), (" + name_ + ")" + fields + ")";
  }

  // A function that only the device may call leaves the struct, since it may not compile with plain types.
  void remove(const FunctionDecl* function, const span& text) {
    const auto stays = [&](const FunctionDecl* each) { return isa<CXXConstructorDecl>(each) && !is_moved(each); };
    const std::vector<const FunctionDecl*> all = functions_in(record_);
    const auto first_constructor =
        llvm::find_if(all, [](const FunctionDecl* each) { return isa<CXXConstructorDecl>(each); });
    // With no constructor left it would become an aggregate.
    if (isa<CXXConstructorDecl>(function) && function == *first_constructor && llvm::none_of(all, stays))
      return edit_.add(text, depth::declaration, {"", record_->getNameAsString() + "() = default;", ""});
    const StringRef before = edit_.files.text_of(span{text.file, 0, text.begin});
    const unsigned line_end = before.endswith("\r\n") ? 2 : before.endswith("\n") ? 1 : 0;
    edit_.add(text.from(text.begin - line_end), depth::declaration, {"", "", ""});
  }

  bool is_in_twin(const FunctionDecl* function) const {
    return edit_.facts.has(edit_.facts.known.device_functions, function) && !function->isDefaulted() &&
           !edit_.facts.is_like_default(function);
  }
  bool is_moved(const FunctionDecl* function) const {
    return is_in_twin(function) && edit_.facts.is_amp_only(function);
  }

  std::string twin() {
    std::string members, indentation = "  ";
    bool has_constructor = false, has_default_constructor = false;
    for (const FunctionDecl* each : functions_in(record_)) {
      const std::optional<span> text = is_in_twin(each) ? extent_of(each, edit_) : std::nullopt;
      if (!text) continue;
      if (each->getBeginLoc().isMacroID() && each->getEndLoc().isMacroID()) {
        edit_.report(each->getLocation(),
                     "this method is needed for device data, but a macro declares it. Write it out.");
        continue;
      }
      const span whole = edit_.files.with_rest_of_line(edit_.files.with_heading(*text));
      if (whole.begin != text->begin) indentation = edit_.files.indentation_of(*text);
      members += (edit_.files.text_of(whole).contains('\n') ? "\n\n" : "\n") +
                 (whole.begin == text->begin ? indentation : "") + quote(layer::twin, whole);
      if (is_moved(each)) remove(each, whole);
      const auto* const constructor = dyn_cast<CXXConstructorDecl>(each);
      has_constructor = has_constructor || constructor != nullptr;
      has_default_constructor =
          has_default_constructor || (constructor != nullptr && constructor->isDefaultConstructor());
    }
    const std::string initial = has_default_constructor ? "" : assignments_for(record_, nullptr, edit_);
    if (!initial.empty() || (has_constructor && !has_default_constructor))
      members.insert(0, "\n" + indentation + (initial.empty() ? "val() = default;" : "val() {" + initial + " }"));
    if (members.empty()) return "";

    const std::string base = "amp::val_struct<" + name_ + ">";
    std::string inherited = "\n" + indentation + "using " + base + "::val_struct;";
    for (const FieldDecl* field : record_->fields())
      if (!parameters_.empty()) inherited += "\n" + indentation + "using " + base + "::" + name_of_field(field) + ";";
    return "\n\ntemplate <" + parameters_ + ">\nclass amp::val<" + name_ + "> : public " + base +
           " {\npublic:" + inherited + members + "\n};";
  }

  const CXXRecordDecl* record_;
  editor& edit_;
  std::string name_ = full_name_of(record_);
  const std::string parameters_ = template_parameters_of(record_);
};

}  // namespace

// `val<S>` cannot have a member of its own name.
std::string name_of_field(const FieldDecl* field) {
  return field->getName() == "val" ? "val_" : field->getNameAsString();
}

void register_struct(const CXXRecordDecl* record, editor& edit) { registrar(record, edit).run(); }

}  // namespace amp::port::porter
