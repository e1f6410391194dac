// Writes the operations that yield a value, and stores, as OpenCL C expressions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "amp/codegen/gpu_functions.hpp"
#include "amp/codegen/memories.hpp"
#include "amp/codegen/prelude.hpp"
#include "amp/codegen/spelling.hpp"
#include "amp/codegen/vector_functions.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::codegen {

// How tightly an expression binds, from loosest to tightest. Operators whose precedence readers forget, such as `&` and
// `|`, share a level, so that mixing them gives brackets.
enum class binding : std::uint8_t { choice, logical, bitwise, comparison, sum, product, prefix, primary };

struct expression {
  std::string text;
  binding strength = binding::primary;
  // The outermost operation, where a user of the text needs it: an infix operator, a work-item's id or `mask_bits`.
  // It is `constant` for any other, and once the value has been given a name.
  ir::operation op = ir::operation::constant;
};

// An operand's text, in brackets unless it binds at least as tightly as `needed`.
inline std::string at_least(binding needed, const expression& operand) {
  return operand.strength < needed ? '(' + operand.text + ')' : operand.text;
}

inline std::string joined(const std::vector<std::string>& parts, const char* separator = ", ") {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : separator) + part;
  return text;
}

inline constexpr std::size_t longest_inlined = 60;  // A value with more characters gets a name.

inline constexpr const char* streaming_argument = "past_cache";

inline std::string stream_name(std::uint64_t memory) { return "stream" + std::to_string(memory); }

class expression_writer {
 public:
  expression_writer(const ir::kernel& kernel, const std::vector<std::string>& launch_arguments, prelude& helpers,
                    memory_table& memories, bool ids_are_arguments, bool may_have_offset)
      : kernel_(kernel),
        launch_arguments_(launch_arguments),
        helpers_(helpers),
        memories_(memories),
        ids_are_arguments_(ids_are_arguments),
        may_have_offset_(may_have_offset),
        values_(kernel.values.size()) {}

  // What stands for a value in later expressions.
  expression& operator[](ir::value value) { return values_[value]; }

  expression write(const ir::statement& each) {
    if (ir::accesses_memory(each)) return access(each);
    const ir::type of = kernel_.values[each.result];
    const std::string spelling(ir::facts(each.op).spelling);
    switch (ir::family_of(each.op)) {
      case ir::family::leaf:
        return leaf(each, of);
      case ir::family::prefix:
        return {(each.op == ir::operation::logical_not && of.lanes > 1 ? "~" : spelling) +
                    at_least(binding::primary, operand(each, 0)),
                binding::prefix};
      case ir::family::infix:
        return infix(each, of);
      case ir::family::comparison:
        return comparison(each);
      case ir::family::call:
      case ir::family::math:
        if (each.op == operation::rsqrt && has_native_version(each, of) && of.lanes > 1) {
          return {fast_rsqrt_function(helpers_, of) + '(' + operand(each, 0).text + ')'};
        }
        return {(has_native_version(each, of) ? "native_" : "") + spelling + '(' + operands_from(each, 0) + ')'};
      default:
        return special(each, of);
    }
  }

  std::string address_of(const ir::statement& each) {
    const scalar element = in_memory(ir::accessed_type(kernel_, each)).element;
    return memories_.array(each.immediate, element) + " + " + at_least(binding::product, operand(each, 0));
  }

  // Only whole pieces of 16 bytes can go past the cache. Any other store must come after what the stream has held back.
  std::string streamed_store(const ir::statement& each) {
    const ir::type of = ir::accessed_type(kernel_, each);
    const ir::type stored = in_memory(of);
    const std::string stream = '&' + stream_name(each.immediate);
    if (each.operands.size() > 2 || bytes_of(stored) < 16)
      return flush_stream_function(helpers_) + '(' + stream + "), " + access(each).text;
    const std::string data = convert(operand(each, 1), of, stored).text;
    return streamed_store_function(helpers_, stored) + '(' +
           joined({stream, address_of(each), data, streaming_argument}) + ')';
  }

  [[nodiscard]] std::string operands_from(const ir::statement& each, std::size_t first) const {
    std::vector<std::string> texts;
    for (std::size_t which = first; which < each.operands.size(); ++which) texts.push_back(operand(each, which).text);
    return joined(texts);
  }

 private:
  using operation = ir::operation;
  using scalar = ir::scalar;

  [[nodiscard]] const expression& operand(const ir::statement& each, std::size_t which) const {
    return values_[each.operands[which]];
  }

  static bool has_native_version(const ir::statement& each, ir::type of) {
    constexpr operation native[] = {operation::cos, operation::exp,   operation::exp10, operation::exp2,
                                    operation::log, operation::log10, operation::log2,  operation::rsqrt,
                                    operation::sin, operation::sqrt,  operation::tan};
    return each.immediate == ir::fast_precision && of.element == scalar::float32 &&
           std::find(std::begin(native), std::end(native), each.op) != std::end(native);
  }

  [[nodiscard]] expression leaf(const ir::statement& each, ir::type of) const {
    if (each.op == operation::parameter) return {parameter_name(each.immediate)};
    if (each.op == operation::launch_argument) return {launch_arguments_[each.immediate]};
    if (each.op == operation::constant) {
      std::string text = literal(of, each.immediate);
      const binding strength = text[0] == '-' || text[0] == '(' ? binding::prefix : binding::primary;
      return {std::move(text), strength};
    }
    if (each.op == operation::lane_index) {
      std::vector<std::string> lanes(of.lanes);
      for (std::size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane] = std::to_string(lane);
      return {'(' + type_name(of) + ")(" + joined(lanes) + ')', binding::prefix};
    }
    const std::string axis = std::to_string(each.immediate);
    std::string id = ids_are_arguments_ ? "id" + axis : std::string(ir::facts(each.op).spelling) + '(' + axis + ')';
    if (each.op == operation::group_id && each.immediate > 0 && may_have_offset_) {  // Only a global id has the offset.
      const int side = kernel_.tile[kernel_.tile.size() - 1 - each.immediate];
      id = '(' + id + " + get_global_offset(" + axis + ") / " + std::to_string(side) + ')';
    }
    return {"(long)" + id, binding::prefix, each.op};
  }

  [[nodiscard]] expression infix(const ir::statement& each, ir::type of) const {
    std::string symbol(ir::facts(each.op).spelling);
    binding strength = binding::bitwise;
    binding needed = binding::prefix;
    if (each.op == operation::add || each.op == operation::subtract) {
      strength = binding::sum;
      needed = binding::product;
    } else if (each.op == operation::multiply || each.op == operation::divide || each.op == operation::modulo) {
      strength = binding::product;
    } else if (of == ir::type{scalar::boolean} && each.op != operation::bit_xor) {
      symbol += symbol;
      strength = binding::logical;
      needed = binding::comparison;
    }
    const expression& left = operand(each, 0);
    const bool chains = left.strength == strength && (strength >= binding::sum || left.op == each.op);
    return {(chains ? left.text : at_least(needed, left)) + ' ' + symbol + ' ' + at_least(needed, operand(each, 1)),
            strength, each.op};
  }

  expression comparison(const ir::statement& each) {
    const ir::type compared = kernel_.values[each.operands[0]];
    const bool is_equality = each.op == operation::equal || each.op == operation::not_equal;
    const auto mask = masks_.find(each.operands[0]);
    const bool is_inlined_mask_bits = mask != masks_.end() && operand(each, 0).op == operation::mask_bits;
    // mask_bits(m) != 0 becomes any_lane(m).
    if (is_inlined_mask_bits && is_equality && operand(each, 1).text == "0U") {
      const std::string any =
          any_lane_function(helpers_, kernel_.values[mask->second].lanes) + '(' + values_[mask->second].text + ')';
      return each.op == operation::equal ? expression{'!' + any, binding::prefix} : expression{any};
    }
    const bool of_masks = compared.lanes > 1 && compared.element == scalar::boolean;
    // True is -1 in a mask, and so less than false. Two masks are therefore compared with their operands swapped.
    const expression result{at_least(binding::sum, operand(each, of_masks ? 1 : 0)) + ' ' +
                                std::string(ir::facts(each.op).spelling) + ' ' +
                                at_least(binding::sum, operand(each, of_masks ? 0 : 1)),
                            binding::comparison};
    return compared.lanes == 1 ? result : resize_mask(result, mask_for(compared), scalar::int32);
  }

  // OpenCL's comparisons give, and its selections take, lanes as wide as the data's.
  static ir::type mask_for(ir::type data) {
    return {data.element == scalar::boolean ? scalar::int32 : ir::integer_of(ir::size_of(data.element), true),
            data.lanes};
  }

  expression resize_mask(const expression& mask, ir::type from, scalar to) {
    return from.element == to ? mask : cast(mask, {to, from.lanes});
  }

  expression cast(const expression& from, ir::type to) {
    if (to.lanes > 1) return {helpers_.vector_conversion() + '(' + type_name(to) + ", " + from.text + ')'};
    // An id is written with a cast to long, which this cast replaces.
    const bool is_id = from.op != operation::constant && ir::family_of(from.op) == ir::family::leaf;
    const std::string text = is_id ? from.text.substr(from.text.find(')') + 1) : at_least(binding::prefix, from);
    return {'(' + type_name(to) + ')' + text, binding::prefix};
  }

  expression convert(const expression& value, ir::type from, ir::type to) {
    if (from == to) return value;
    if (to.element == scalar::boolean) {
      const expression test{at_least(binding::sum, value) + " != " + literal(from, 0), binding::comparison};
      return to.lanes == 1 ? test : resize_mask(test, mask_for(from), scalar::int32);
    }
    if (from.element == scalar::boolean && from.lanes > 1) {
      return convert({'-' + at_least(binding::primary, value), binding::prefix}, mask_for(from), to);
    }
    return cast(value, to);
  }

  expression select(const ir::statement& each, ir::type of) {
    expression condition = operand(each, 0);
    const ir::type tested = kernel_.values[each.operands[0]];
    if (tested.lanes > 1) condition = resize_mask(condition, mask_for(tested), mask_for(of).element);
    const expression chosen{at_least(binding::logical, condition) + " ? " +
                                at_least(binding::logical, operand(each, 1)) + " : " +
                                at_least(binding::logical, operand(each, 2)),
                            binding::choice};
    const bool promotes = of.lanes == 1 && ir::is_integer(of.element) && ir::size_of(of.element) < 4;
    return promotes ? cast(chosen, of) : chosen;
  }

  expression special(const ir::statement& each, ir::type of) {
    const ir::type from = kernel_.values[each.operands[0]];
    const expression& first = operand(each, 0);
    switch (each.op) {
      case operation::convert:
        return convert(first, from, of);
      case operation::reinterpret: {
        const std::string bits = convert(first, from, in_memory(from)).text;
        return convert({"as_" + type_name(in_memory(of)) + '(' + bits + ')'}, in_memory(of), of);
      }
      case operation::select:
        return select(each, of);
      case operation::multiply_add:
        return {helpers_.multiply_add(of) + '(' + operands_from(each, 0) + ')'};
      case operation::half_conversion:
        return {half_conversion_function(helpers_, of) + '(' + first.text + ')'};
      case operation::mask_bits:
        masks_[each.result] = each.operands[0];
        return {mask_bits_function(helpers_, from.lanes) + '(' + first.text + ')', binding::primary, each.op};
      case operation::shuffle: {
        std::string text = at_least(binding::primary, first) + ".s";
        for (unsigned lane = 0; lane < of.lanes; ++lane) text += hexadecimal(each.immediate >> (4 * lane), 1);
        return of == ir::type{scalar::boolean} ? expression{text + " != 0", binding::comparison} : expression{text};
      }
      default:
        std::vector<std::string> lanes;
        for (const ir::value lane : each.operands) {
          const bool is_mask = of.element == scalar::boolean;
          lanes.push_back(is_mask ? "-(int)" + at_least(binding::prefix, values_[lane]) : values_[lane].text);
        }
        return {'(' + type_name(of) + ")(" + joined(lanes) + ')', binding::prefix};
    }
  }

  expression access(const ir::statement& each) {
    if (each.op == operation::lane_exchange) {
      const std::string word = "as_uint(" + operand(each, 1).text + ')';
      return {"as_" + type_name(kernel_.values[each.result]) + '(' + shuffle_function(helpers_) + '(' +
              joined({shuffled_words, word, operand(each, 0).text}) + "))"};
    }
    const ir::type of = ir::accessed_type(kernel_, each);
    const ir::type stored = in_memory(of);
    const std::string array = memories_.array(each.immediate, stored.element);
    if (ir::is_look_up(kernel_, each) && each.operands.size() > 1)
      return {gather_function(helpers_, stored) + '(' + array + ", " + operands_from(each, 0) + ')'};
    if (ir::is_look_up(kernel_, each)) {
      const std::string function = look_up_function(helpers_, stored, kernel_.memories[each.immediate].bytes);
      return convert({function + '(' + array + ", " + operand(each, 0).text + ')'}, stored, of);
    }
    const std::string address = address_of(each);
    std::string lvalue = array + '[' + operand(each, 0).text + ']';
    if (each.op == operation::report_fault)
      return {helpers_.report_fault(kernel_.rank) + '(' + array + ", " + operands_from(each, 1) + ')'};
    if (ir::is_atomic(each)) {
      const std::string function = helpers_.atomic(each.op, of.element, memories_.qualifier(each.immediate));
      return {function + "(&" + lvalue + ", " + operands_from(each, 1) + ')'};
    }
    const bool is_load = each.op == operation::load;
    const std::string data = is_load ? "" : convert(operand(each, 1), of, stored).text;
    if (each.operands.size() > (is_load ? 1U : 2U)) {
      const std::string& mask = values_[each.operands.back()].text;
      if (!is_load) return {masked_store_function(helpers_, stored) + '(' + joined({address, data, mask}) + ')'};
      return convert({masked_load_function(helpers_, stored) + '(' + joined({address, mask}) + ')'}, stored, of);
    }
    if (of.lanes > 1 && helpers_.aligns_wide_loads && is_load && memories_.qualifier(each.immediate) == "global")
      return {wide_load_function(helpers_, of) + '(' + address + ')'};
    if (of.lanes > 1) lvalue = "*(" + memories_.pointer_to(each.immediate, of) + ")(" + address + ')';
    if (!is_load) return {lvalue + " = " + data};
    return convert({lvalue, of.lanes > 1 ? binding::prefix : binding::primary}, stored, of);
  }

  const ir::kernel& kernel_;
  const std::vector<std::string>& launch_arguments_;
  prelude& helpers_;
  memory_table& memories_;
  bool ids_are_arguments_;
  bool may_have_offset_;
  std::vector<expression> values_;
  std::map<ir::value, ir::value> masks_;  // By the value that holds a mask's bits.
};

}  // namespace amp::detail::codegen
