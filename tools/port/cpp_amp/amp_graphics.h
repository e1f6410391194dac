// C++ AMP's <amp_graphics.h>.
#pragma once
#pragma clang system_header

#include <amp_short_vectors.h>

namespace Concurrency::graphics {

enum filter_mode { filter_point, filter_linear };
enum address_mode { address_wrap, address_mirror, address_clamp, address_border };

class sampler {
 public:
  sampler();
  sampler(graphics::filter_mode);
  sampler(graphics::address_mode, float_4 border = float_4());
  sampler(graphics::filter_mode, graphics::address_mode, float_4 border = float_4());
  AMP_PORT_PROPERTY(graphics::filter_mode, filter_mode)
  AMP_PORT_PROPERTY(graphics::address_mode, address_mode)
  AMP_PORT_PROPERTY(float_4, border_color)
};

#define AMP_PORT_TEXTURE                                                   \
  AMP_PORT_CONTAINER                                                       \
  typedef std::remove_const_t<T> texel;                                    \
  typedef typename short_vector_traits<texel>::value_type scalar_type;     \
  AMP_PORT_PROPERTY(Concurrency::accelerator_view, accelerator_view)       \
  AMP_PORT_PROPERTY(unsigned, bits_per_scalar_element)                     \
  AMP_PORT_PROPERTY(unsigned, mipmap_levels)                               \
  AMP_PORT_PROPERTY(unsigned, data_length)                                 \
  Concurrency::extent<N> get_mipmap_extent(host_int) const;                \
  AMP_PORT_VAL const texel operator[](const index<N>&) const;              \
  AMP_PORT_VAL const texel operator[](int) const;                          \
  AMP_PORT_VAL const texel operator()(const index<N>&) const;              \
  AMP_PORT_VAL const texel operator()(int, int = 0, int = 0) const;        \
  AMP_PORT_VAL const texel get(const index<N>&, unsigned level = 0) const; \
  void set(const index<N>&, const texel&) const;

template <class T, int N>
class texture_view;

template <class T, int N>
class AMP_PORT_SOURCE texture {
 public:
  AMP_PORT_TEXTURE
  AMP_PORT_SHAPED(texture)
  AMP_PORT_PROPERTY(Concurrency::accelerator_view, associated_accelerator_view)
  AMP_PORT_PROPERTY(unsigned, row_pitch)
  AMP_PORT_PROPERTY(unsigned, depth_pitch)
  template <class... Place>
  texture(const texture&, const Place&...);
  template <class Viewed, class... Place>
  texture(const texture_view<Viewed, N>&, const Place&...);
  void* data() const;
};

#define AMP_PORT_GATHER(name)                                                                \
  AMP_PORT_VAL const gather_return_type name(const sampler&, const coordinates_type&) const; \
  template <address_mode = address_clamp>                                                    \
  AMP_PORT_VAL const gather_return_type name(const coordinates_type&) const;

template <class T, int N>
class AMP_PORT_SOURCE texture_view {
 public:
  AMP_PORT_TEXTURE
  typedef typename short_vector<float, N>::type coordinates_type;
  typedef vector_of<scalar_type, 4> gather_return_type;
  texture_view(const texture<texel, N>&, unsigned first = 0, unsigned levels = 0);
  template <class Viewed>
  texture_view(const texture_view<Viewed, N>&, unsigned first = 0, unsigned levels = 0);
  AMP_PORT_VAL const texel sample(const sampler&, const coordinates_type&, float level = 0) const;
  template <filter_mode = filter_linear, address_mode = address_clamp>
  AMP_PORT_VAL const texel sample(const coordinates_type&, float level = 0) const;
  AMP_PORT_GATHER(gather_red)
  AMP_PORT_GATHER(gather_green)
  AMP_PORT_GATHER(gather_blue)
  AMP_PORT_GATHER(gather_alpha)
};

template <class T, int N>
class AMP_PORT_SOURCE writeonly_texture_view {
 public:
  AMP_PORT_TEXTURE
  writeonly_texture_view(texture<T, N>&);
};

using Concurrency::copy, Concurrency::copy_async;

}  // namespace Concurrency::graphics
