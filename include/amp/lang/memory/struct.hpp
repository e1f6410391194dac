// `AMP_STRUCT`, which lets a `val`, an array or a view hold a user's struct.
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

/// The members of a registered struct T, each as a `val`. AMP_STRUCT defines it.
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

// The constructors of a val whose members are vals.
template <class T, class Members = member_types<T>, class Indices = decltype(detail::indices_of(Members{}))>
class struct_val;

template <class T, class... Members, std::size_t... Index>
class struct_val<T, type_list<Members...>, std::index_sequence<Index...>> : public val_methods<T> {
 public:
  struct_val() = default;

  /// Member by member.
  explicit(sizeof...(Members) == 1) struct_val(val<Members>... members) : val_methods<T>{{{}, members...}} {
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

template <class... Members>
constexpr bool can_be_vals(type_list<Members...> /*list*/) {
  return (((element_type<Members> || structured<Members> ||
            (std::is_pointer_v<Members> && element_type<std::remove_pointer_t<Members>>)) &&
           !std::is_const_v<Members>)&&...);
}

template <class T>
constexpr bool check_members() {
  static_assert(std::is_trivially_copyable_v<T> && std::is_standard_layout_v<T>,
                "AMP_STRUCT needs a trivially copyable struct of standard layout: no virtual functions, copy "
                "constructor or destructor of its own, and all data in one class.");
  static_assert(can_be_vals(member_types<T>{}),
                "A member of this struct cannot be a val. Register a nested struct first; use C arrays, and leave out "
                "const.");
  static_assert(
      !requires(T plain) { plain.val = plain.val; }, "A member of a registered struct cannot be called val.");
  return true;
}

// The alignment that puts a member at `offset`, where the user asked for more than its type needs.
constexpr std::size_t alignment_at(std::size_t offset, std::size_t of_struct) {
  return std::size_t{1} << std::countr_zero(offset | of_struct);
}

}  // namespace detail

/// A registered struct whose members are vals. It has the layout of T, and starts as zero.
template <detail::structured T>
class val<T> : public detail::struct_val<T> {
 public:
  using detail::struct_val<T>::struct_val;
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

// clang-format off
// `action(argument)` for each of up to 64 arguments.
#define AMP_DETAIL_FOR_EACH(action, ...) AMP_DETAIL_RESCAN_64(AMP_DETAIL_EACH(action, __VA_ARGS__, ))
#define AMP_DETAIL_EACH(action, first, ...)                                                                            \
  action(first) __VA_OPT__(AMP_DETAIL_EACH_LATER AMP_DETAIL_CALL(action, __VA_ARGS__))
#define AMP_DETAIL_EACH_LATER() AMP_DETAIL_EACH
#define AMP_DETAIL_CALL ()
#define AMP_DETAIL_RESCAN_64(...)                                                                                      \
  AMP_DETAIL_RESCAN_16(AMP_DETAIL_RESCAN_16(AMP_DETAIL_RESCAN_16(AMP_DETAIL_RESCAN_16(__VA_ARGS__))))
#define AMP_DETAIL_RESCAN_16(...)                                                                                      \
  AMP_DETAIL_RESCAN_4(AMP_DETAIL_RESCAN_4(AMP_DETAIL_RESCAN_4(AMP_DETAIL_RESCAN_4(__VA_ARGS__))))
#define AMP_DETAIL_RESCAN_4(...)                                                                                       \
  AMP_DETAIL_RESCAN(AMP_DETAIL_RESCAN(AMP_DETAIL_RESCAN(AMP_DETAIL_RESCAN(__VA_ARGS__))))
#define AMP_DETAIL_RESCAN(...) __VA_ARGS__

#define AMP_DETAIL_WITHOUT_FIRST(first, ...) __VA_ARGS__
#define AMP_DETAIL_DROP_FIRST(...) AMP_DETAIL_WITHOUT_FIRST(__VA_ARGS__)
#define AMP_DETAIL_AND_MEMBER(name) , amp_object.name
#define AMP_DETAIL_SAME_OFFSET(name) && offsetof(AmpPlain, name) == offsetof(AmpVals, name)
#define AMP_DETAIL_VAL_MEMBER(name)                                                                                    \
  alignas(decltype(AmpPlain::name)) alignas(::amp::detail::alignment_at(offsetof(AmpPlain, name), alignof(AmpPlain)))  \
  ::amp::val<decltype(AmpPlain::name)> name;

/// Registers a struct, at global scope: `AMP_STRUCT(particle, position, mass)`. List all its members, in order.
// Inside namespace amp the user's type could be hidden, so there it is only ever a template argument.
#define AMP_STRUCT(type, ...)                                                                                          \
  template <>                                                                                                          \
  struct amp::detail::structure<type> {                                                                                \
    template <class AmpObject, class AmpVisit>                                                                         \
    static auto members(AmpObject& amp_object, AmpVisit amp_visit) {                                                   \
      return amp_visit(AMP_DETAIL_DROP_FIRST(AMP_DETAIL_FOR_EACH(AMP_DETAIL_AND_MEMBER, __VA_ARGS__)));                \
    }                                                                                                                  \
    template <class AmpPlain, class AmpVals>                                                                           \
    static constexpr auto same_layout(const AmpPlain* amp_plain = nullptr) {                                           \
      if (amp_plain != nullptr) {                                                                                      \
        [[maybe_unused]] const auto& [__VA_ARGS__] = *amp_plain; /* AMP_STRUCT must list every member. */              \
      }                                                                                                                \
      return sizeof(AmpPlain) == sizeof(AmpVals) AMP_DETAIL_FOR_EACH(AMP_DETAIL_SAME_OFFSET, __VA_ARGS__);             \
    }                                                                                                                  \
  };                                                                                                                   \
  static_assert(::amp::detail::check_members<type>());                                                                 \
  template <class AmpPlain>                                                                                            \
  struct amp::val_members<type, AmpPlain> : ::amp::detail::struct_base<AmpPlain> {                                     \
    AMP_DETAIL_FOR_EACH(AMP_DETAIL_VAL_MEMBER, __VA_ARGS__)                                                            \
  };                                                                                                                   \
  static_assert(::amp::detail::structure<type>::same_layout<type, ::amp::val_members<type>>(),                         \
                "AMP_STRUCT must list the members in the order of their declaration, and the struct cannot be packed.");
// clang-format on

// MSVC's traditional preprocessor lacks __VA_OPT__, and would report the macro above in pages of errors.
#if defined(_MSVC_TRADITIONAL) && _MSVC_TRADITIONAL
#undef AMP_STRUCT
#define AMP_STRUCT(...) static_assert(false, "With MSVC, AMP_STRUCT needs the option /Zc:preprocessor.");
#endif
