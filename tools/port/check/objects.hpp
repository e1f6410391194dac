// A model of a kernel's memory, which tells what a reference, a pointer or a capture may stand for.
#pragma once

#include <deque>

#include "library.hpp"
#include "narrowing.hpp"

namespace amp::port::check {

struct object;
using places = std::set<object*>;

enum class storage { local, heap, outside };

// A variable, a temporary, a function, or a part of one of these. One object stands for all the elements of an array.
struct object {
  clang::QualType type;
  storage lives = storage::local;
  bool is_many = false;                                // It is, or lies in, the elements of an array.
  object* whole = nullptr;                             // What it is a part of.
  const object* owner = nullptr;                       // The standard container that allocated it.
  const clang::ValueDecl* variable = nullptr;          // What names it.
  std::map<const clang::FieldDecl*, object*> parts{};  // Made on demand. The elements have the null key.
  places targets{};  // Of a pointer, a reference or a std::function: all that it has ever been given.
  std::optional<narrowing> narrowed{};

  [[nodiscard]] const clang::ValueDecl* nearest_variable() const {
    const object* around = whole != nullptr ? whole : owner;
    return variable != nullptr || around == nullptr ? variable : around->nearest_variable();
  }
};

// What is known of the result of an expression.
struct value {
  places at;  // What it may be, if it is a glvalue or of class type, or else what it may point to.
  const clang::Expr* chosen_by = nullptr;  // The device condition on which this plain result depends.
  bool is_reported = false;                // It depends on that only through a variable that has been reported.

  void add_choice(const value& other) {
    if (other.chosen_by == nullptr || (chosen_by != nullptr && !is_reported)) return;
    chosen_by = other.chosen_by;
    is_reported = other.is_reported;
  }

  void add(const value& other) {
    at.insert(other.at.begin(), other.at.end());
    add_choice(other);
  }
};

inline bool is_pointer(clang::QualType type) { return type->isPointerType() || type->isMemberFunctionPointerType(); }

inline bool holds_address(clang::QualType type) {
  return is_pointer(type) || type->isReferenceType() || is_std_function(type);
}

class memory {
 public:
  explicit memory(const library& known) : library_(known) {}

  object* make(clang::QualType type, storage lives = storage::local) {
    return &objects_.emplace_back(object{.type = type, .lives = lives, .is_many = lives == storage::heap});
  }

  object* outside(const clang::ValueDecl& variable) {
    object* made = make(variable.getType().getNonReferenceType(), storage::outside);
    made->variable = &variable;
    return made;
  }

  object* member(object* whole, const clang::FieldDecl* field) { return part(whole, field, field->getType()); }
  object* elements(object* whole, clang::QualType type) { return part(whole, nullptr, type); }

  // What a pointer, reference or std::function leads to. One that is outside the kernel can only lead outside.
  places load(object* holder) {
    if (holder->lives != storage::outside) return holder->targets;
    const clang::QualType target = holder->type->getPointeeType();
    return {elements(holder, target.isNull() ? holder->type : target)};
  }

  // Gives the pointers within `to` the targets of those within `from`.
  void copy(object* to, object* from, clang::QualType type) {
    if (holds_address(type)) return to->targets.merge(load(from));
    if (const clang::ArrayType* array = type->getAsArrayTypeUnsafe()) {
      const clang::QualType element = array->getElementType();
      return copy(elements(to, element), elements(from, element), element);
    }
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition() || library_.is_language_class(record)) return;
    for (const clang::CXXBaseSpecifier& base : record->bases()) copy(to, from, base.getType());
    for (const clang::FieldDecl* field : record->fields())
      copy(member(to, field), member(from, field), field->getType());
  }

 private:
  object* part(object* whole, const clang::FieldDecl* field, clang::QualType type) {
    object*& found = whole->parts[field];
    if (found == nullptr) {
      found = make(type, whole->lives);
      found->is_many = whole->is_many || field == nullptr;
      found->whole = whole;
    }
    return found;
  }

  const library& library_;
  std::deque<object> objects_;
};

}  // namespace amp::port::check
