// `AMP_STRUCT` and `AMP_STRUCT_TEMPLATE`, which let a `val`, an array or a view hold a user's struct.
#pragma once

#include <bit>
#include <cstddef>
#include <type_traits>

#include "amp/lang/memory/std_array.hpp"
#include "amp/lang/memory/struct.hpp"

namespace amp::detail {

template <class... Members>
constexpr bool can_be_vals(type_list<Members...> /*list*/) {
  return (((element_type<Members> || structured<Members> ||
            (std::is_pointer_v<Members> && element_type<std::remove_pointer_t<Members>>)) &&
           !std::is_const_v<Members>)&&...);
}

template <class T>
constexpr bool check_members() {
  static_assert(!std::is_union_v<T>,
                "A union cannot be registered, since each val has one type. Keep one of its members in a struct, and "
                "read that as the others with amp::bit_cast.");
  static_assert(std::is_trivially_copyable_v<T> && std::is_standard_layout_v<T>,
                "AMP_STRUCT needs a trivially copyable struct of standard layout: no virtual functions, copy "
                "constructor or destructor of its own, and all data in one class.");
  static_assert(can_be_vals(member_types<T>{}),
                "A member of this struct cannot be a val. Register a nested struct first, leave out const, and in "
                "place of a union keep one of its members and use amp::bit_cast.");
  static_assert(std::is_empty_v<T> || !std::is_same_v<member_types<T>, type_list<>>,
                "AMP_STRUCT must list every member, and this struct is not empty.");
  static_assert(
      !requires(T plain) { plain.val = plain.val; }, "A member of a registered struct cannot be called val.");
  return true;
}

// The alignment that puts a member at `offset`, where the user asked for more than its type needs.
constexpr std::size_t alignment_at(std::size_t offset, std::size_t of_struct) {
  return std::size_t{1} << std::countr_zero(offset | of_struct);
}

}  // namespace amp::detail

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

// The first three arguments are in parentheses. The parameters are those of a class template, and otherwise empty.
// Inside namespace amp the user's type could be hidden, so there it is only ever a template argument.
#define AMP_DETAIL_REGISTER(parameters, parameters_and_comma, type, ...)                                               \
  template <AMP_DETAIL_RESCAN parameters>                                                                              \
  struct amp::detail::structure<AMP_DETAIL_RESCAN type> {                                                              \
    template <class AmpObject, class AmpVisit>                                                                         \
    static auto members([[maybe_unused]] AmpObject& amp_object, AmpVisit amp_visit) {                                  \
      return amp_visit(__VA_OPT__(AMP_DETAIL_DROP_FIRST(AMP_DETAIL_FOR_EACH(AMP_DETAIL_AND_MEMBER, __VA_ARGS__))));    \
    }                                                                                                                  \
    template <class AmpPlain, class AmpVals>                                                                           \
    static constexpr auto same_layout([[maybe_unused]] const AmpPlain* amp_plain = nullptr) {                          \
      __VA_OPT__(if (amp_plain != nullptr) {                                                                           \
        [[maybe_unused]] const auto& [__VA_ARGS__] = *amp_plain; /* AMP_STRUCT must list every member. */              \
      })                                                                                                               \
      return sizeof(AmpPlain) == sizeof(AmpVals) __VA_OPT__(AMP_DETAIL_FOR_EACH(AMP_DETAIL_SAME_OFFSET, __VA_ARGS__)); \
    }                                                                                                                  \
  };                                                                                                                   \
  template <AMP_DETAIL_RESCAN parameters_and_comma class AmpPlain>                                                     \
  struct alignas(AmpPlain) amp::val_members<AMP_DETAIL_RESCAN type, AmpPlain> : ::amp::detail::struct_base<AmpPlain> { \
    static_assert(::amp::detail::check_members<AmpPlain>());                                                           \
    __VA_OPT__(AMP_DETAIL_FOR_EACH(AMP_DETAIL_VAL_MEMBER, __VA_ARGS__))                                                \
  };

/// Registers a struct, at global scope: `AMP_STRUCT(particle, position, mass)`. List all its members, in order.
#define AMP_STRUCT(type, ...)                                                                                          \
  AMP_DETAIL_REGISTER((), (), (type), __VA_ARGS__)                                                                     \
  static_assert(::amp::detail::check_layout<type>());

/// The same for a class template: `AMP_STRUCT_TEMPLATE((class T, int N), (polygon<T, N>), corners, colour)`.
/// Each instance is checked when a kernel first uses it.
#define AMP_STRUCT_TEMPLATE(parameters, type, ...)                                                                     \
  AMP_DETAIL_REGISTER(parameters, (AMP_DETAIL_RESCAN parameters,), type, __VA_ARGS__)
// clang-format on

// MSVC's traditional preprocessor lacks __VA_OPT__, and would report the macro above in pages of errors.
#if defined(_MSVC_TRADITIONAL) && _MSVC_TRADITIONAL
#undef AMP_STRUCT
#undef AMP_STRUCT_TEMPLATE
#define AMP_STRUCT(...) static_assert(false, "With MSVC, AMP_STRUCT needs the option /Zc:preprocessor.");
#define AMP_STRUCT_TEMPLATE(...) AMP_STRUCT()
#endif
