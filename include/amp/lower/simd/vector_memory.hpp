// Turns each load, store or atomic operation that varies between lanes into the cheapest access that does the same.
//
//   in[first + lane]         one vector
//   in[first - lane]         one vector, reversed
//   in[first + 3 * lane]     three vectors, and shuffles that pick every third element
//   in[min(x, n)]            one vector if a test finds the lanes consecutive, and otherwise a loop over them
//   small_table[loaded]      one look-up in registers, if the processor has that
//   in[loaded]               a scalar access for each lane, or one gather if the processor has a good one
//
// Stores that fill a struct are combined (interleaving.hpp), as are pairs of adjacent elements (paired_accesses.hpp).
//
// What must hold:
// - An idle lane never stores and never faults. So under a mask nothing is reversed, strided or interleaved, and
//   a vector moves whole only if all lanes are active or it is in the thread's own memory, which has margins.
// - The gaps between strided lanes are read only if no other thread can be writing them, and are never stored to.
// - A guess from analysis/patterns.hpp is tested as the kernel runs.
//
// A `mask` of no_value means that all lanes are active. Under any other, at least one lane is.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "amp/analysis/linear_expressions.hpp"
#include "amp/analysis/patterns.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/simd/interleaving.hpp"
#include "amp/lower/simd/lanes.hpp"
#include "amp/lower/simd/paired_accesses.hpp"
#include "amp/lower/simd/vector_addresses.hpp"
#include "amp/lower/simd/vector_atomics.hpp"

namespace amp::detail::passes {

class memory_vectorizer {
 public:
  memory_vectorizer(lane_builder& build, const ir::kernel& original, const uniformity& analysis,
                    const processors::instruction_set& processor)
      : build_(build),
        linear_(original),
        addresses_(build, analysis, linear_),
        patterns_(guess_patterns(original, analysis)),
        pairs_(original, analysis, linear_),
        interleaving_(original, analysis, linear_),
        is_written_(find_written(original)),
        processor_(processor) {}

  // Returns the result as a vector, if the statement has one.
  value vectorize(const statement& access, value mask) {
    const vector_address address = addresses_.split(access.operands[0]);
    if (ir::is_atomic(access)) {
      if (!address.has_stride(0) || !lanes_can_combine(build_.kernel(), access))
        return lane_by_lane(access, address, mask);
      return combine_lanes(build_, access, addresses_.materialise(address.offset), mask);
    }
    if (const interleaved_stores* group = group_of(access, mask)) {
      if (group->last == &access) store_interleaved(group->fields);
      return no_value;
    }
    if (const auto begun = begun_.extract(&access)) {
      return access.op == operation::load ? begun.mapped() : store_pair(access, address, mask);
    }
    if (address.has_stride(1)) return contiguous(access, addresses_.materialise(address.offset), mask);
    if (is_in_small_table(access) && !pairs_.find(access)) return look_up(access, mask);
    if (is_probably_contiguous(address)) return contiguous_if_it_is(access, address, mask);
    if (mask == no_value && address.has_stride(-1)) return reversed(access, address);
    for (const int stride : {2, 3, 4}) {
      if (mask == no_value && address.has_stride(stride) && may_read_gaps(access))
        return strided_load(access, address, stride);
    }
    const std::optional<pairing> own = pairs_.find(access);
    if ((!own || mask != no_value) && should_gather(access, address, mask))
      return repeat(access, {access.operands[0], build_.as_mask(mask)}, build_.lanes());
    if (own && own->is_earlier && !address.has_stride(0) && group_of(*own->partner, mask) == nullptr) {
      if (access.op == operation::load) return load_pair(access, *own, address, mask);
      begun_[own->partner] = no_value;  // Both are stored at the later one.
      return no_value;
    }
    return mask == no_value ? unrolled(access, address) : for_some(access, address, mask);
  }

  // Whether an access is much slower under a mask, even one with every lane set.
  [[nodiscard]] bool suffers_from_mask(const statement& each) const {
    return (each.op == operation::load || each.op == operation::store) &&
           patterns_[each.operands[0]] == pattern::strided;
  }

 private:
  [[nodiscard]] scalar element_of(const statement& access) const {
    return ir::accessed_type(build_.kernel(), access).element;
  }

  [[nodiscard]] const interleaved_stores* group_of(const statement& access, value mask) const {
    return mask == no_value ? interleaving_.group_of(access) : nullptr;
  }

  [[nodiscard]] bool is_private(const statement& access) const {
    return build_.kernel().memories[access.immediate].space == ir::address_space::thread;
  }

  // Reading an element that another thread may be writing would be a race, even if the value is not used.
  [[nodiscard]] bool may_read_gaps(const statement& access) const {
    return access.op == operation::load && (is_private(access) || !is_written_[access.immediate]);
  }

  [[nodiscard]] bool is_in_small_table(const statement& access) const {
    const ir::memory& accessed = build_.kernel().memories[access.immediate];
    return processor_.has_table_lookups && accessed.space == ir::address_space::constant &&
           ir::can_look_up(accessed, part_type(access));
  }

  // What the access moves in each part of a vector; see split_vectors.hpp.
  [[nodiscard]] ir::type part_type(const statement& access) const {
    return {element_of(access), static_cast<std::uint8_t>(std::min(build_.lanes(), most_lanes))};
  }

  // The instruction is no quicker than 16 plain loads. It pays where those would need more: a multiplication for each,
  // or stand-ins for idle lanes.
  [[nodiscard]] bool should_gather(const statement& access, const vector_address& address, value mask) const {
    return processor_.has_gathers && access.op == operation::load && address.spread != no_value &&
           (mask != no_value || !address.scale.known) && build_.type_of(access.operands[0]).element == scalar::int32 &&
           ir::can_gather(build_.kernel().memories[access.immediate], part_type(access));
  }

  // Idle lanes look up the first entry.
  value look_up(const statement& load, value mask) {
    value index = build_.convert(scalar::int32, load.operands[0]);
    if (mask != no_value) index = build_.select(mask, index, build_.constant(build_.type_of(index), 0));
    return repeat(load, {index}, build_.lanes());
  }

  [[nodiscard]] bool is_probably_contiguous(const vector_address& address) const {
    return address.spread != no_value && patterns_[address.spread] == pattern::consecutive &&
           address.scale.known == 1 && address.stride.known == 0;
  }

  // Appends the same access with other operands. `lanes` is the width of its result.
  value repeat(const statement& access, std::vector<value> operands, int lanes) {
    if (access.result != no_value) {
      const ir::type result{element_of(access), static_cast<std::uint8_t>(lanes)};
      return build_.emit(access.op, result, std::move(operands), access.immediate);
    }
    build_.effect(access.op, std::move(operands), access.immediate);
    return no_value;
  }

  // Appends a branch between two ways of making an access.
  template <class Then, class Otherwise>
  value either_way(const statement& access, value condition, Then then, Otherwise otherwise) {
    if (access.result != no_value)
      return build_.choose(condition, build_.vector_of(element_of(access)), then, otherwise);
    build_.branch(condition, then, otherwise);
    return no_value;
  }

  value contiguous(const statement& access, value first, value mask) {
    std::vector<value> operands{first};
    if (access.op == operation::store) operands.push_back(build_.as_vector(access.operands[1]));
    const auto move_vector = [&] { return repeat(access, operands, build_.lanes()); };
    if (mask == no_value) return move_vector();
    if (is_private(access)) {
      // Such memory has a margin of a vector at each end, so idle lanes cannot fault. They store what was there before,
      // which no other thread can see.
      if (access.op == operation::store) {
        const value before = build_.load(access.immediate, build_.type_of(operands[1]), first);
        operands[1] = build_.select(mask, operands[1], before);
      }
      return move_vector();
    }
    return either_way(access, build_.all(mask), move_vector, [&] {
      operands.push_back(mask);
      return move_vector();
    });
  }

  // Lanes that count up by one may still have wrapped round in between, so the first must also be less than the last.
  value contiguous_if_it_is(const statement& access, const vector_address& address, value mask) {
    const scalar counted_in = build_.type_of(address.spread).element;
    const value first = build_.lane_of(address.spread, 0);
    const value expected = build_.add(build_.as_vector(first), build_.convert(counted_in, build_.lane_numbers()));
    const value in_order = build_.binary(operation::less, first, build_.lane_of(address.spread, build_.lanes() - 1));
    const value counts_up = build_.all(build_.binary(operation::equal, address.spread, expected));
    return either_way(
        access, build_.both(counts_up, in_order),
        [&] { return contiguous(access, addresses_.in_lane(address, build_.int32(0), first), mask); },
        [&] { return lane_by_lane(access, address, mask); });
  }

  value reversed(const statement& access, const vector_address& address) {
    const int last = build_.lanes() - 1;
    const auto reverse = [&](value vector) { return build_.shuffle(vector, [&](int lane) { return last - lane; }); };
    const value lowest = addresses_.in_lane(address, build_.int32(last), no_value);
    if (access.op == operation::load) return reverse(repeat(access, {lowest}, build_.lanes()));
    return repeat(access, {lowest, reverse(build_.as_vector(access.operands[1]))}, build_.lanes());
  }

  // Loads whole vectors that cover the first lane's element to the last lane's, and picks some lanes from each. The
  // last vector is moved back so that it reads nothing beyond the last lane's element.
  value strided_load(const statement& access, const vector_address& address, int stride) {
    const int lanes = build_.lanes();
    value result = no_value;
    for (int taken = 0; taken < lanes;) {
      const int start = std::min(taken * stride, (lanes - 1) * (stride - 1));
      const value first = build_.with(operation::add, addresses_.materialise(address.offset), start);
      const value picked = build_.shuffle(repeat(access, {first}, lanes),
                                          [&](int lane) { return std::clamp(lane * stride - start, 0, lanes - 1); });
      result = taken == 0 ? picked
                          : build_.select(build_.with(operation::less, build_.lane_numbers(), taken), result, picked);
      taken = (start + lanes - 1) / stride + 1;
    }
    return result;
  }

  // Element e of the whole run is field e % stride of lane e / stride.
  void store_interleaved(const std::vector<const statement*>& fields) {
    const int stride = static_cast<int>(fields.size());
    const vector_address address = addresses_.split(fields[0]->operands[0]);
    const value first_spread = build_.lane_of(address.spread, 0);
    const value first = addresses_.in_lane(address, build_.int32(0), first_spread);
    for (int start = 0; start < stride * build_.lanes(); start += build_.lanes()) {
      const value elements = build_.with(operation::add, build_.lane_numbers(), start);
      const value field_numbers = build_.with(operation::modulo, elements, stride);
      value mixed = no_value;
      for (int number = 0; const statement* field : fields) {
        const value spaced =
            build_.shuffle(build_.as_vector(field->operands[1]), [&](int lane) { return (start + lane) / stride; });
        const value is_own = build_.with(operation::equal, field_numbers, number++);
        mixed = mixed == no_value ? spaced : build_.select(is_own, spaced, mixed);
      }
      build_.store(fields[0]->immediate, build_.with(operation::add, first, start), mixed);
    }
  }

  // An access for each active lane. In a gather, idle lanes repeat the first active lane's load, which is quicker than
  // a loop of unpredictable length. That needs the spread alone to decide the index.
  value for_some(const statement& access, vector_address address, value mask) {
    const bool gathers = access.op == operation::load && address.spread != no_value && address.stride.known == 0;
    if (!gathers) return lane_by_lane(access, address, mask);
    const value active = build_.as_vector(build_.first_active(mask, address.spread));
    address.spread = build_.select(mask, address.spread, active);
    return unrolled(access, address);
  }

  // A scalar access for every lane, written out.
  value unrolled(const statement& access, const vector_address& address) {
    std::vector<value> results;
    for (int lane = 0; lane < build_.lanes(); ++lane) {
      std::vector<value> operands{
          addresses_.in_lane(address, build_.int32(lane), build_.lane_of(address.spread, lane))};
      if (access.op == operation::store) operands.push_back(build_.lane_of(access.operands[1], lane));
      results.push_back(repeat(access, std::move(operands), 1));
    }
    if (access.op == operation::store) return no_value;
    return build_.emit(operation::pack, build_.vector_of(element_of(access)), std::move(results));
  }

  // The index of the lower element of a lane's pair.
  value lower_index(const vector_address& address, const pairing& own, int lane) {
    const value index = addresses_.in_lane(address, build_.int32(lane), build_.lane_of(address.spread, lane));
    return build_.with(operation::subtract, index, own.is_lower ? 0 : 1);
  }

  pair_shuffler shuffler_for(const statement& access, const vector_address& address) {
    return {build_, element_of(access), address.has_stride(2)};
  }

  template <class All, class Some>
  void by_mask(value mask, All all, Some some) {
    if (mask == no_value) return all();
    build_.branch(build_.all(mask), all, some);
  }

  // Loads both of a pair. Returns the earlier one's result, and keeps the later one's for when it is reached.
  value load_pair(const statement& earlier, const pairing& own, const vector_address& address, value mask) {
    const std::uint32_t first = build_.kernel().add_variable({build_.vector_of(element_of(earlier))});
    const std::uint32_t second = build_.kernel().add_variable({build_.vector_of(element_of(earlier))});
    const auto load_all = [&] {
      const auto [lower, upper] = shuffler_for(earlier, address).split([&](int lane, int elements) {
        return repeat(earlier, {lower_index(address, own, lane)}, elements);
      });
      build_.assign(first, own.is_lower ? lower : upper);
      build_.assign(second, own.is_lower ? upper : lower);
    };
    by_mask(mask, load_all, [&] {
      build_.assign(first, for_some(earlier, address, mask));
      build_.assign(second, for_some(earlier, addresses_.moved(address, own.is_lower ? 1 : -1), mask));
    });
    begun_[own.partner] = build_.read(second);
    return build_.read(first);
  }

  value store_pair(const statement& later, const vector_address& address, value mask) {
    const pairing own = *pairs_.find(later);
    const statement& earlier = *own.partner;
    const auto store_all = [&] {
      const value lower = build_.as_vector((own.is_lower ? later : earlier).operands[1]);
      const value upper = build_.as_vector((own.is_lower ? earlier : later).operands[1]);
      shuffler_for(later, address).zip(lower, upper, [&](int lane, value both) {
        build_.store(later.immediate, lower_index(address, own, lane), both);
      });
    };
    by_mask(mask, store_all, [&] {
      lane_by_lane(earlier, addresses_.moved(address, own.is_lower ? 1 : -1), mask);
      lane_by_lane(later, address, mask);
    });
    return no_value;
  }

  // A loop that makes a scalar access for each active lane.
  value lane_by_lane(const statement& access, const vector_address& address, value mask) {
    std::vector<value> operands = access.operands;
    operands[0] = address.spread;
    return build_.for_each_lane(mask, std::move(operands), [&](value lane, std::vector<value> scalars) {
      scalars[0] = addresses_.in_lane(address, lane, scalars[0]);
      return repeat(access, std::move(scalars), 1);
    });
  }

  lane_builder& build_;
  linear_analysis linear_;
  address_splitter addresses_;
  std::vector<pattern> patterns_;
  pair_finder pairs_;
  std::unordered_map<const statement*, value> begun_;  // The later access of each pair under way, with a load's result.
  interleaving interleaving_;
  std::vector<bool> is_written_;
  processors::instruction_set processor_;
};

}  // namespace amp::detail::passes
