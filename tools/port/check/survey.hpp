// Looks through a whole translation unit: for its kernels, and for what a call that is decided at run time may reach.
#pragma once

#include "library.hpp"

namespace amp::port::check {

using functions = std::vector<const clang::FunctionDecl*>;

// The call operators of a class that have a body. For a template, those are the instances that the program uses.
functions call_operators(const clang::CXXRecordDecl* record);

class survey {
 public:
  survey(const clang::ASTContext& context, const library& known, const clang::FunctionTemplateDecl& launcher);

  // What a std::function or a function pointer from outside the kernel may call. `variable` holds it, or is null.
  [[nodiscard]] functions targets_of(clang::QualType signature, const clang::ValueDecl* variable) const;

  // The versions of a virtual method in the classes that derive from `base`.
  [[nodiscard]] functions overriders_of(const clang::CXXMethodDecl& method, const clang::CXXRecordDecl& base) const;

  functions kernels;
  functions shared_helpers;                                   // Those that a kernel in another source file could call.
  std::vector<const clang::CallExpr*> vals_through_ellipsis;  // These are wrong on the host too.

 private:
  void add_launched(const clang::FunctionTemplateDecl& launcher);
  void add_wrapped(const clang::ClassTemplateDecl* wrapper);
  void visit(const clang::Decl& declared);
  void visit_function(const clang::FunctionDecl& function);
  void visit(const clang::Stmt* statement);
  [[nodiscard]] functions held_by_std_functions(clang::QualType signature) const;

  const clang::ASTContext& context_;
  const library& library_;
  std::set<const clang::Decl*> visited_;
  std::set<const clang::FunctionDecl*> addresses_taken_;
  std::vector<const clang::CXXMethodDecl*> virtual_methods_;
};

}  // namespace amp::port::check
