// Arrays, views and copies. Where the tool need not tell overloads apart, one template stands for them all.
#pragma once

#include "coordinates.h"

namespace Concurrency {

template <class T, int N = 1>
class array;
template <class T, int N = 1>
class array_view;

#define AMP_PORT_ACCESS(Element, qualifier)                                                                      \
  AMP_PORT_SUBSCRIPT Element& operator[](const index<N>&) qualifier;                                             \
  AMP_PORT_SUBSCRIPT Element& operator()(const index<N>&) qualifier;                                             \
  AMP_PORT_SUBSCRIPT std::conditional_t<N == 1, Element&, array_view<Element, N - 1>> operator[](int) qualifier; \
  AMP_PORT_SUBSCRIPT std::conditional_t<N == 1, Element&, array_view<Element, N - 1>> operator()(int) qualifier; \
  AMP_PORT_SUBSCRIPT Element& operator()(int, int) qualifier;                                                    \
  AMP_PORT_SUBSCRIPT Element& operator()(int, int, int) qualifier;                                               \
  AMP_PORT_DEVICE_VAL Element* data() qualifier;                                                                 \
  array_view<Element, N> section(const index<N>&, const Concurrency::extent<N>&) qualifier;                      \
  array_view<Element, N> section(const index<N>&) qualifier;                                                     \
  array_view<Element, N> section(const Concurrency::extent<N>&) qualifier;                                       \
  array_view<Element, N> section(int, host_int) qualifier;                                                       \
  array_view<Element, N> section(int, int, host_int, host_int) qualifier;                                        \
  array_view<Element, N> section(int, int, int, host_int, host_int, host_int) qualifier;                         \
  template <int M>                                                                                               \
  array_view<Element, M> view_as(const Concurrency::extent<M>&) qualifier;                                       \
  template <class Other>                                                                                         \
  array_view<std::conditional_t<std::is_const_v<Element>, const Other, Other>, 1> reinterpret_as() qualifier;

#define AMP_PORT_CONTAINER                          \
  static const int rank = N;                        \
  typedef T value_type;                             \
  AMP_PORT_PROPERTY(Concurrency::extent<N>, extent) \
  template <class Destination>                      \
  void copy_to(Destination&&) const;

// A shape, and then anything.
#define AMP_PORT_SHAPED(name)                                                   \
  template <class... Rest>                                                      \
  explicit name(const Concurrency::extent<N>&);                                 \
  template <class... Rest>                                                      \
  requires(sizeof...(Rest) > 0) name(const Concurrency::extent<N>&, Rest&&...); \
  template <class... Rest>                                                      \
  requires(N == 1) explicit(sizeof...(Rest) == 0) name(host_int, Rest&&...);    \
  template <class... Rest>                                                      \
  requires(N == 2) name(host_int, host_int, Rest&&...);                         \
  template <class... Rest>                                                      \
  requires(N == 3) name(host_int, host_int, host_int, Rest&&...);

template <class T, int N>
class AMP_PORT_SOURCE array {
 public:
  AMP_PORT_CONTAINER
  AMP_PORT_SHAPED(array)
  AMP_PORT_ACCESS(T, )
  AMP_PORT_ACCESS(const T, const)
  AMP_PORT_PROPERTY(Concurrency::accelerator_view, accelerator_view)
  AMP_PORT_PROPERTY(Concurrency::accelerator_view, associated_accelerator_view)
  AMP_PORT_PROPERTY(access_type, cpu_access_type)
  template <class... Place>
  explicit array(const array_view<const T, N>&, const Place&...);
  array(const array&);
  array& operator=(const array&);
  array& operator=(const array_view<const T, N>&);
  operator std::vector<T>() const;
};

template <class T, int N>
class AMP_PORT_SOURCE array_view {
  typedef std::remove_const_t<T> plain;

 public:
  AMP_PORT_CONTAINER
  AMP_PORT_SHAPED(array_view)
  AMP_PORT_ACCESS(T, const)
  AMP_PORT_PROPERTY(accelerator_view, source_accelerator_view)
  array_view(std::conditional_t<std::is_const_v<T>, const array<plain, N>, array<plain, N>>&);
  array_view(const array_view&);
  template <std::same_as<plain> Writable>
  array_view(const array_view<Writable, N>&);
  template <class Source>
  requires requires(Source& source) { std::size(source); }
  explicit array_view(Source&);
  AMP_PORT_SUBSCRIPT T& get_ref(const index<N>&) const;
  void synchronize(access_type = access_type_read) const;
  completion_future synchronize_async(access_type = access_type_read) const;
  void synchronize_to(const accelerator_view&, access_type = access_type_read) const;
  completion_future synchronize_to_async(const accelerator_view&, access_type = access_type_read) const;
  void refresh() const;
  void discard_data() const;
};

// Only a call with one of the library's types is the library's, or else this would hide std::copy.
template <class... Arguments>
concept copies_a_container = (requires { std::remove_cvref_t<Arguments>::rank; } || ...);

// Each takes its arguments as std::copy does, so that it is the better match wherever both apply.
#define AMP_PORT_COPY(result, name)                                                  \
  template <class Source, class Destination>                                         \
  requires copies_a_container<Source, Destination> result name(Source, Destination); \
  template <class First, class Third>                                                \
  requires copies_a_container<First, Third> result name(First, First, Third)         \
  AMP_PORT_PREFERRED;                                                                \
  template <class First, class Second, class Third, class... Rest>                   \
  requires copies_a_container<First, Third, Rest...> result name(First, Second, Third, Rest...);
AMP_PORT_COPY(void, copy)
AMP_PORT_COPY(completion_future, copy_async)

}  // namespace Concurrency
