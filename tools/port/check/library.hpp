// What the checker knows of ampcl and of the standard library.
#pragma once

#include "../clang.hpp"

namespace amp::port::check {

// The first declaration of a qualified name such as {"amp", "val"} that is a Kind, or null.
template <class Kind>
const Kind* look_up(const clang::ASTContext& context, std::initializer_list<const char*> name) {
  const clang::DeclContext* scope = context.getTranslationUnitDecl();
  const clang::NamedDecl* found = nullptr;
  for (const char* part : name) {
    if (scope == nullptr) return nullptr;
    const auto results = scope->lookup(&context.Idents.get(part));
    if (results.empty()) return nullptr;
    found = results.front();
    scope = llvm::dyn_cast<clang::DeclContext>(found);
  }
  return llvm::dyn_cast<Kind>(found);
}

inline bool is_standard(const clang::CXXRecordDecl* record, llvm::StringRef name) {
  return record != nullptr && record->getIdentifier() != nullptr && record->getName() == name &&
         record->isInStdNamespace();
}

inline bool is_named(const clang::CXXRecordDecl& record, llvm::StringRef qualified) {
  return qualified.endswith(record.getName()) && record.getQualifiedNameAsString() == qualified;
}

inline bool is_std_function(clang::QualType type) { return is_standard(type->getAsCXXRecordDecl(), "function"); }

inline clang::QualType first_template_argument(const clang::CXXRecordDecl* record) {
  return llvm::cast<clang::ClassTemplateSpecializationDecl>(record)->getTemplateArgs()[0].getAsType();
}

// The library as one translation unit includes it.
class library {
 public:
  // `launcher` is amp::detail::erase_kernel, through which every launch passes.
  library(const clang::ASTContext& context, const clang::FunctionTemplateDecl& launcher)
      : sources_(context.getSourceManager()),
        val_(look_up<clang::ClassTemplateDecl>(context, {"amp", "val"})->getCanonicalDecl()),
        folder_(llvm::sys::path::parent_path(path_of(launcher.getLocation())).str() + "/") {}

  [[nodiscard]] bool contains(clang::SourceLocation where) const { return path_of(where).startswith(folder_); }

  // Whether this belongs to the standard library or its like. ampcl may be on the system's path too.
  [[nodiscard]] bool is_system(const clang::Decl& declared) const {
    return sources_.isInSystemHeader(declared.getLocation()) && !contains(declared.getLocation());
  }

  // Whether this is part of the kernel language, which records a kernel and so is not itself under the rules. The
  // rest of the library, such as its algorithms, is written in the language as a user's code is.
  [[nodiscard]] bool is_language(const clang::Decl& declared) const {
    static const std::set<llvm::StringRef> language{"accelerator", "array",   "array_view",  "containers", "extent",
                                                    "graphics",    "host",    "index",       "lang",       "launch",
                                                    "runtime",     "support", "tiled_index", "trace"};
    llvm::StringRef path = path_of(declared.getLocation());
    if (!path.consume_front(folder_)) return false;
    const bool calls_users = path.endswith("/user_function.hpp");
    return !calls_users && language.contains(path.substr(0, path.find_first_of("/.")));
  }

  // A class of the language. A `std::optional` of vals counts as one, since its plain flag is meant to follow them.
  [[nodiscard]] bool is_language_class(const clang::CXXRecordDecl* record) const {
    if (record == nullptr) return false;
    return is_language(*record) || (is_standard(record, "optional") && holds_vals(first_template_argument(record)));
  }

  // An array or a view.
  [[nodiscard]] static bool is_container(clang::QualType type) {
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition()) return false;
    return is_named(*record, "amp::detail::elements") ||
           llvm::any_of(record->bases(), [](const auto& base) { return is_container(base.getType()); });
  }

  // T for a val<T> or a class derived from it, and otherwise a null type.
  [[nodiscard]] clang::QualType held_by(clang::QualType type) const {
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition()) return {};
    const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
    if (instance != nullptr && instance->getSpecializedTemplate()->getCanonicalDecl() == val_)
      return first_template_argument(instance);
    for (const clang::CXXBaseSpecifier& base : record->bases())
      if (const clang::QualType held = held_by(base.getType()); !held.isNull()) return held;
    return {};
  }

  [[nodiscard]] bool is_val(clang::QualType type) const { return !held_by(type).isNull(); }

  // Whether there is a val among the bytes of this type.
  [[nodiscard]] bool holds_vals(clang::QualType type) const {
    const clang::CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition()) return false;
    if (const auto known = holds_vals_.find(record); known != holds_vals_.end()) return known->second;
    const auto holds = [this](const auto& part) { return holds_vals(part.getType()); };
    const bool answer = is_val(clang::QualType(record->getTypeForDecl(), 0)) || llvm::any_of(record->bases(), holds) ||
                        llvm::any_of(record->fields(), [&](const clang::FieldDecl* field) { return holds(*field); });
    return holds_vals_[record] = answer;
  }

  // Whether a function of this type takes or gives vals, and so is probably meant for kernels.
  [[nodiscard]] bool works_on_vals(clang::QualType function) const {
    const auto* signature = function->getAs<clang::FunctionProtoType>();
    const auto has_vals = [this](clang::QualType type) { return holds_vals(type.getNonReferenceType()); };
    return signature != nullptr &&
           (has_vals(signature->getReturnType()) || llvm::any_of(signature->param_types(), has_vals));
  }

 private:
  [[nodiscard]] llvm::StringRef path_of(clang::SourceLocation where) const {
    const clang::FileEntry* file = sources_.getFileEntryForID(sources_.getFileID(sources_.getExpansionLoc(where)));
    return file == nullptr ? "" : file->tryGetRealPathName();
  }

  const clang::SourceManager& sources_;
  const clang::Decl* val_;
  std::string folder_;
  mutable std::map<const clang::CXXRecordDecl*, bool> holds_vals_;
};

}  // namespace amp::port::check
