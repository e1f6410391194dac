// One launch of a hand-written OpenCL C kernel, gathered an argument at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "amp/array_view.hpp"
#include "amp/runtime/launch.hpp"

namespace amp::detail {

// OpenCL C has no bool parameters.
template <class Argument, class Plain = std::remove_cvref_t<Argument>>
concept kernel_argument = any_container<Plain> ||(scalar_type<Plain> && !std::same_as<Plain, bool>);

class kernel_arguments {
 public:
  kernel_arguments(std::shared_ptr<runtime::queue> queue, const std::string& source, const std::string& name,
                   std::span<const int> extents, std::span<const int> tile)
      : queue_(std::move(queue)),
        range_(range_of(name, extents, tile)),
        program_(runtime::build_program(*queue_, source, name)) {
    std::size_t tile_size = 1;
    for (const int side : tile) tile_size *= static_cast<std::size_t>(side);
    if (tile_size > runtime::max_group_size(*program_)) {
      throw unsupported_feature(name + ": a tile of " + std::to_string(tile_size) +
                                " work-items is beyond the limit of " +
                                std::to_string(runtime::max_group_size(*program_)) + '.');
    }
  }

  template <scalar_type T>
  void add(T value) {
    runtime::scalar_argument given{0, sizeof value};
    std::memcpy(&given.bits, &value, sizeof value);
    scalar_parameters_.push_back(scalars_.size() + data_.size());
    scalars_.push_back(given);
  }

  template <any_container Container>
  void add(Container& data) {
    parameters_.push_back(scalars_.size() + data_.size());
    data_.push_back({window_of(data).source, window_of(data).region(), writable_container<Container&>});
  }

  void launch() {
    const runtime::stable_homes stable;
    std::vector<runtime::buffer_argument> buffers;
    for (datum& each : data_) {
      const std::size_t bytes = each.part.bytes();
      if (bytes != 0 && (each.of->home_offset + each.part.offset != 0 || !each.part.axes.empty())) {
        each.stand_in = runtime::allocate(bytes, 1, queue_);
        runtime::copy(each.original(), each.packed());
      }
      each.touched = {0, bytes, each.is_writable};
      buffers.push_back({(each.stand_in ? each.stand_in : each.of)->current_home, {&each.touched, 1}, {}});
    }
    parameters_.insert(parameters_.end(), scalar_parameters_.begin(), scalar_parameters_.end());
    runtime::enqueue(*queue_, *program_, buffers, scalars_, range_, parameters_);
    for (const datum& each : data_) {
      if (each.stand_in && each.is_writable) runtime::copy(each.packed(), each.original());
    }
  }

 private:
  struct datum {
    std::shared_ptr<runtime::source> of;
    runtime::region part;
    bool is_writable;
    std::shared_ptr<runtime::source> stand_in{};
    runtime::access touched{};

    [[nodiscard]] runtime::copy_end original() const { return {of.get(), part}; }
    [[nodiscard]] runtime::copy_end packed() const { return {stand_in.get(), {0, part.bytes()}}; }
  };

  static runtime::ndrange range_of(const std::string& name, std::span<const int> extents, std::span<const int> tile) {
    runtime::ndrange range{static_cast<unsigned>(extents.size())};
    for (std::size_t d = 0; d < extents.size(); ++d) {
      if (extents[d] <= 0 || (!tile.empty() && extents[d] % tile[d] != 0)) {
        throw invalid_compute_domain(name + ": the extent " + describe(extents) + " must be positive" +
                                     (tile.empty() ? "." : ", and a multiple of the tile " + describe(tile) + '.'));
      }
      range.global[extents.size() - 1 - d] = static_cast<std::size_t>(extents[d]);
      if (!tile.empty()) range.local[extents.size() - 1 - d] = static_cast<std::size_t>(tile[d]);
    }
    return range;
  }

  std::shared_ptr<runtime::queue> queue_;
  runtime::ndrange range_;
  std::shared_ptr<runtime::program> program_;
  std::vector<datum> data_;
  std::vector<runtime::scalar_argument> scalars_;
  std::vector<std::size_t> parameters_, scalar_parameters_;
};

}  // namespace amp::detail
