// `val<S>` for a struct that is registered (registration.hpp): each of its members is a `val`.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <iosfwd>
#include <memory>
#include <type_traits>
#include <utility>

#include "amp/lang/memory/pointer.hpp"
#include "amp/lang/values/basic_math.hpp"

namespace amp {

/// The members of a registered struct T, each as a `val`. AMP_STRUCT defines it. `Plain` is for that macro alone.
template <class T, class Plain = T>
struct val_members;

/// Specialise this right after AMP_STRUCT to give `val<T>` methods. It must derive from `val_members<T>`, and add no
/// data and no constructors.
template <class T>
struct val_methods : val_members<T> {};

namespace detail {

// The value of a struct that was made outside the kernel.
template <structured T>
T peek_struct(const val<T>& source, source_position where) {
  refuse_value_of_device_data(std::addressof(source), where);
  std::array<unsigned char, sizeof(T)> bytes;
  std::memcpy(bytes.data(), static_cast<const void*>(std::addressof(source)), sizeof(T));
  return std::bit_cast<T>(bytes);
}

// Lies beneath the members, so that a member called `value` or `self` hides the function, and not the reverse.
template <class T>
struct struct_base {
  using value_type = T;

  /// The plain struct. Inside a kernel this throws kernel_error, unless the val was made outside.
  [[nodiscard]] T value(source_position where = source_position::here()) const { return peek_struct(self(), where); }

  /// `*this` as a `val<T>`, for use in methods.
  [[nodiscard]] val<T>& self() { return static_cast<val<T>&>(*this); }
  [[nodiscard]] const val<T>& self() const { return static_cast<const val<T>&>(*this); }
};

// Tells the tracer that the caller's own by-value parameter is needed no more.
template <class T>
void drop(val<T>& owned) {
  if constexpr (structured<T>) {
    structure<T>::members(owned, [](auto&... members) { (detail::drop(members), ...); });
  } else if constexpr (!std::is_array_v<T>) {
    if (trace::is_tracing()) trace::drop(std::addressof(owned));
  }
}

template <class... Members>
auto indices_of(type_list<Members...> /*list*/) -> std::index_sequence_for<Members...>;

// A struct that the library registers by hand has no `same_layout`.
template <class T>
constexpr bool check_layout() {
  static_assert(sizeof(val_members<T>) > 0);  // Its own checks come first.
  if constexpr (requires { &structure<T>::template same_layout<T, val_members<T>>; }) {
    static_assert(
        structure<T>::template same_layout<T, val_members<T>>(),
        "AMP_STRUCT must list the members in the order of their declaration, and the struct cannot be packed.");
  }
  return true;
}

// The constructors of a val whose members are vals.
template <class T, bool TakesMembers = true, class Members = member_types<T>,
          class Indices = decltype(detail::indices_of(Members{}))>
class struct_val;

template <class T, bool TakesMembers, class... Members, std::size_t... Index>
class struct_val<T, TakesMembers, type_list<Members...>, std::index_sequence<Index...>> : public val_methods<T> {
  static_assert(check_layout<T>());

 public:
  struct_val() = default;

  /// Member by member.
  explicit(sizeof...(Members) == 1) struct_val(val<Members>... members) requires TakesMembers
      : val_methods<T>{{{}, members...}} {
    (detail::drop(members), ...);
  }

  /// From a plain struct.
  template <std::same_as<T> Plain>
  struct_val(const Plain& plain)
      : struct_val(
            structure<T>::members(plain,
                                  [](const auto&... members) {
                                    return std::array<const void*, sizeof...(Members)>{std::addressof(members)...};
                                  }),
            std::in_place) {}

  explicit struct_val(unrecorded tag) : val_methods<T>{{{}, val<Members>(tag)...}} {}

 private:
  struct_val(const std::array<const void*, sizeof...(Members)>& plain, std::in_place_t /*tag*/)
      : val_methods<T>{{{}, val<Members>(*static_cast<const Members*>(plain[Index]))...}} {}
};

// An empty struct's one byte is a val too, since the tracer knows a struct by the val at its start.
template <class T, bool TakesMembers>
class struct_val<T, TakesMembers, type_list<>, std::index_sequence<>> : public val_methods<T> {
 public:
  struct_val() = default;

  template <std::same_as<T> Plain>
  struct_val(const Plain& /*plain*/) {}

  explicit struct_val(unrecorded tag) : filler_(tag) {}

 private:
  val<unsigned char> filler_;
};

// `if (condition) target = source;`, with no branch except for a pointer.
template <class T>
void assign_if(const val<bool>& condition, val<T>& target, const val<T>& source) {
  if constexpr (scalar_type<T>) {
    target = amp::select(condition, source, target);
  } else if constexpr (structured<T>) {
    zip_members<T>(target, source, [&](auto& to, const auto& from) { detail::assign_if(condition, to, from); });
  } else if constexpr (std::is_array_v<T>) {
    for (int at = 0; at < target.size(); ++at) detail::assign_if(condition, target[at], source[at]);
  } else if (condition) {
    target = source;
  }
}

}  // namespace detail

/// A registered struct whose members are vals. It has the layout of T, and starts as zero.
template <detail::structured T>
class val<T> : public detail::struct_val<T> {
 public:
  using detail::struct_val<T>::struct_val;
};

/// The base for a specialisation of `val<T>` that has constructors of its own. Those that it offers are the default
/// one, the one from a plain T and, if T is an aggregate, the one that goes member by member.
template <detail::structured T>
class val_struct : public detail::struct_val<T, std::is_aggregate_v<T>> {
 public:
  using detail::struct_val<T, std::is_aggregate_v<T>>::struct_val;
};

template <detail::structured T>
val(T) -> val<T>;

/// `select` for structs, arrays and pointers.
template <detail::number_or_val Condition, class T>
requires(!scalar_type<T>) val<T> select(Condition condition, const val<T>& if_true,
                                        const std::type_identity_t<val<T>>& if_false) {
  val<T> chosen = if_false;
  detail::assign_if(detail::consume<bool>(condition), chosen, if_true);
  return chosen;
}

template <detail::number_or_val Condition, detail::structured T>
val<T> select(Condition condition, const T& if_true, const std::type_identity_t<val<T>>& if_false) {
  return amp::select(detail::consume<bool>(condition), val<T>(if_true), if_false);
}

template <class Char, class Traits, detail::structured T>
auto operator<<(std::basic_ostream<Char, Traits>& out, const val<T>& printed)
    -> decltype(out << std::declval<const T&>()) {
  return out << detail::peek_struct(printed, {});
}

}  // namespace amp
