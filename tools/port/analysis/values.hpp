// The types that expressions will have after the port.
#pragma once

#include "program.hpp"

namespace amp::port::porter {

// Looks at the code of one side. On the host the vals are few: the components of an index, texels, the fields that
// were changed, and the results of functions that the host shares with the device.
class values {
 public:
  values(unit_facts& facts, bool on_device) : facts_(facts), on_device_(on_device) {}

  // Whether it will be a val, or a plain array of vals or pointer to one.
  bool is_val(const Expr* expression);
  // Whether it is part of a macro, and made from a cast there that a kernel needs to be a val.
  bool is_val_of_macro(const Expr* expression);
  // Whether it may differ between work-items. `a && b` and `c ? 1 : 2` may, although their types are plain.
  bool varies(const Expr* expression);
  // Whether it converts to its val without being one: a variable in tile memory, or a swizzle.
  bool is_inexact(const Expr* expression);

  // The call with the overload for this side as its callee, where clang chose the other.
  std::optional<call> resolve(const Stmt* statement);
  // Whether a call of the user's function goes to its version for the device.
  bool goes_to_device(const call& made);
  // Whether it is a copy, an assignment or a constructor that a val does for itself.
  bool is_built_in(const call& made);

 private:
  bool is_val_member(const MemberExpr* member);
  bool is_val_result(const call& made);

  unit_facts& facts_;
  bool on_device_;
};

}  // namespace amp::port::porter
