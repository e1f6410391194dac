// Indices, extents and launches.
#pragma once

#include "accelerators.h"

namespace Concurrency {

#define AMP_PORT_SCALAR_OPERATOR(name, component, symbol) \
  name& operator symbol##=(component);                    \
  friend name operator symbol(const name&, component);    \
  friend name operator symbol(component, const name&);

#define AMP_PORT_COORDINATES(name, component)      \
  static const int rank = N;                       \
  typedef int value_type;                          \
  name();                                          \
  explicit name(component);                        \
  name(component, component);                      \
  name(component, component, component);           \
  explicit name(const component*);                 \
  name& operator+=(const name&);                   \
  name& operator-=(const name&);                   \
  name& operator++();                              \
  name& operator--();                              \
  name operator++(int);                            \
  name operator--(int);                            \
  friend name operator+(const name&, const name&); \
  friend name operator-(const name&, const name&); \
  AMP_PORT_SCALAR_OPERATOR(name, component, +)     \
  AMP_PORT_SCALAR_OPERATOR(name, component, -)     \
  AMP_PORT_SCALAR_OPERATOR(name, component, *)     \
  AMP_PORT_SCALAR_OPERATOR(name, component, /)     \
  AMP_PORT_SCALAR_OPERATOR(name, component, %)     \
  int components[N];

template <int N>
class AMP_PORT_SOURCE index {
 public:
  AMP_PORT_COORDINATES(index, val_int)
  AMP_PORT_VAL int& operator[](host_int);
  AMP_PORT_VAL int operator[](host_int) const;
  AMP_PORT_VAL friend bool operator==(const index&, const index&);
  AMP_PORT_VAL friend bool operator!=(const index&, const index&);
};

template <int D0, int D1 = 0, int D2 = 0>
class tiled_extent;

template <int N>
class extent {
 public:
  AMP_PORT_COORDINATES(extent, host_int)
  int& operator[](host_int);
  int operator[](host_int) const;
  unsigned size() const;
  AMP_PORT_VAL bool contains(const index<N>&) const;
  template <int... Tile>
  tiled_extent<Tile...> tile() const;
  extent operator+(const index<N>&) const;
  extent operator-(const index<N>&) const;
  extent& operator+=(const index<N>&);
  extent& operator-=(const index<N>&);
  friend bool operator==(const extent&, const extent&);
  friend bool operator!=(const extent&, const extent&);
};

#define AMP_PORT_TILE_RANK (D2 > 0 ? 3 : D1 > 0 ? 2 : 1)
#define AMP_PORT_TILE_PROPERTIES                                   \
  static const int tile_dim0 = D0, tile_dim1 = D1, tile_dim2 = D2; \
  AMP_PORT_PROPERTY(Concurrency::extent<AMP_PORT_TILE_RANK>, tile_extent)

template <int D0, int D1, int D2>
class tiled_extent : public extent<AMP_PORT_TILE_RANK> {
 public:
  AMP_PORT_TILE_PROPERTIES
  tiled_extent();
  tiled_extent(const extent<AMP_PORT_TILE_RANK>&);
  tiled_extent pad() const;
  tiled_extent truncate() const;
};

class AMP_PORT_SOURCE tile_barrier {
 public:
  void wait() const;
  void wait_with_all_memory_fence() const;
  void wait_with_global_memory_fence() const;
  void wait_with_tile_static_memory_fence() const;
};

void all_memory_fence(const tile_barrier&);
void global_memory_fence(const tile_barrier&);
void tile_static_memory_fence(const tile_barrier&);

template <int D0, int D1 = 0, int D2 = 0>
class AMP_PORT_SOURCE tiled_index {
 public:
  static const int rank = AMP_PORT_TILE_RANK;
  AMP_PORT_TILE_PROPERTIES
  tiled_index();
  const index<rank> global, local, tile, tile_origin;
  const tile_barrier barrier;
  operator const index<rank>() const;
};

// The tool finds a launch's kernel by the one call in each of these bodies.
#define AMP_PORT_LAUNCH(domain, point, ...)                                              \
  template <__VA_ARGS__, class Kernel>                                                   \
  void parallel_for_each(const domain&, const Kernel& kernel) {                          \
    kernel(point());                                                                     \
  }                                                                                      \
  template <__VA_ARGS__, class Kernel>                                                   \
  void parallel_for_each(const accelerator_view&, const domain&, const Kernel& kernel) { \
    kernel(point());                                                                     \
  }
#define AMP_PORT_TILE D0, D1, D2
AMP_PORT_LAUNCH(extent<N>, index<N>, int N)
AMP_PORT_LAUNCH(tiled_extent<AMP_PORT_TILE>, tiled_index<AMP_PORT_TILE>, int D0, int D1, int D2)

}  // namespace Concurrency
