// Writes a lowered kernel, scalar or vectorised, as an OpenCL C 1.2 program.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "amp/codegen/direct_entry.hpp"
#include "amp/codegen/expressions.hpp"
#include "amp/codegen/inlining.hpp"
#include "amp/codegen/loop_tests.hpp"
#include "amp/codegen/memories.hpp"
#include "amp/codegen/prelude.hpp"
#include "amp/codegen/spelling.hpp"
#include "amp/codegen/vector_functions.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::codegen {

struct emitter_options {
  bool source_lines = false;
  bool may_have_offset = false;        // The launch may be cut into pieces along OpenCL's second and third dimensions.
  bool joins_loop_tests = false;       // A loop that begins with two tests has both in its `while`.
  bool long_formats = false;           // Keeps the `l` in the format for a double.
  bool unused_addition = false;        // The kernel begins with one, of floats.
  bool body_apart = false;             // The kernel only calls a function, which is never inlined, with its global ids.
  bool direct_entry = false;           // With `body_apart`: see direct_entry.hpp.
  bool volatile_memory = false;        // Declares written memory and all variables volatile.
  bool volatile_values = false;        // Declares named values volatile too.
  bool pairs_words = false;            // See launch_plan.
  std::set<std::uint64_t> streamed{};  // The memories whose vector stores go past the cache, if the launch says so.
  std::set<std::uint64_t> prefetched{};  // The memories whose vector loads also ask for what lies ahead.
};

class emitter {
 public:
  emitter(const ir::kernel& kernel, std::vector<std::string> launch_arguments, prelude& helpers,
          emitter_options options)
      : kernel_(kernel),
        launch_arguments_(std::move(launch_arguments)),
        helpers_(helpers),
        options_(std::move(options)) {}

  // The kernel function. What it needs before it is added to the prelude.
  std::string function(const std::string& attributes) {
    const bool streams = !options_.streamed.empty();
    const destination end{streams ? destination::after_construct : destination::end_of_kernel, ir::kernel_label};
    destinations_[ir::kernel_label] = end;
    if (options_.unused_addition) line("{ float unused = 0; unused += 1.0f; }");
    for (const std::uint64_t memory : options_.streamed)
      line(stream_type(helpers_) + ' ' + stream_name(memory) + " = {0};");
    write(kernel_.body, end);
    write_label(label_name(ir::kernel_label));
    for (const std::uint64_t memory : options_.streamed)
      line(flush_stream_function(helpers_) + "(&" + stream_name(memory) + ");");
    if (streams) line(finish_streams_function(helpers_) + "();");

    std::vector<std::string> arguments = memories_.arguments();
    std::string body = declare_scalars(arguments);
    const std::string head = attributes + signature("kernel void " + kernel_.name, arguments);
    for (const std::string& declaration : memories_.declarations()) body += "  " + declaration + '\n';
    body += variable_declarations_ + body_ + "}\n";
    if (!options_.body_apart) return head + body;

    std::string call = "  work(";
    for (const std::string& argument : arguments) call += argument.substr(argument.rfind(' ') + 1) + ", ";
    call += "get_global_id(0), get_global_id(1), get_global_id(2)";
    call += options_.direct_entry ? ", false);\n" : ");\n";
    std::string entry = head + call + "}\n";
    if (options_.direct_entry)
      entry = "#ifdef AMP_DIRECT\n" + direct_entry(kernel_, arguments) + "#else\n" + entry + "#endif\n";
    arguments.insert(arguments.end(), {"size_t id0", "size_t id1", "size_t id2"});
    if (options_.direct_entry) arguments.emplace_back("bool is_alone");  // The direct back end's atomics read it.
    return signature("__attribute__((noinline))\nstatic void work", arguments) + body + '\n' + entry;
  }

 private:
  using operation = ir::operation;

  // Where control goes next. Two exits that end up at the same point have equal destinations, so an exit to where
  // control would go anyway needs no jump.
  struct destination {
    enum { end_of_kernel, after_construct, head_of_loop } kind = end_of_kernel;
    std::uint64_t label = 0;

    friend bool operator==(const destination&, const destination&) = default;
  };

  static std::string signature(const std::string& function, const std::vector<std::string>& arguments) {
    return function + '(' + (arguments.empty() ? "void" : "\n    " + joined(arguments, ",\n    ")) + ") {\n";
  }

  static constexpr std::size_t deepest_nesting = 32;  // Drivers refuse brackets that nest much deeper.

  [[nodiscard]] bool needs_directive(source_position where) const {
    return options_.source_lines && where.file != nullptr;
  }

  void line(const std::string& text, source_position where = {}) {
    if (needs_directive(where))
      body_ += "#line " + std::to_string(where.line) + ' ' + string_literal(where.file) + '\n';
    body_ += std::string(2 * depth_, ' ') + text + '\n';
  }

  std::string declared(ir::type of, const std::string& name) {
    if (of.element == ir::scalar::float64) helpers_.enable("cl_khr_fp64");
    return type_name(of) + ' ' + name;
  }

  // Appends the arguments that are not memories. Returns the statements that take pairs apart.
  std::string declare_scalars(std::vector<std::string>& arguments) {
    std::vector<std::pair<ir::type, std::string>> scalars;
    for (const ir::scalar of : kernel_.parameters)
      scalars.emplace_back(in_memory({of}), parameter_name(scalars.size()));
    for (const std::string& name : launch_arguments_) scalars.emplace_back(ir::type{ir::scalar::int32}, name);
    const auto is_word = [&](std::size_t at) {
      return at < scalars.size() && ir::size_of(scalars[at].first.element) == 4;
    };
    std::string unpacking;
    for (std::size_t at = 0; at < scalars.size();) {
      if (!options_.pairs_words || !is_word(at) || !is_word(at + 1)) {
        arguments.push_back(declared(scalars[at].first, scalars[at].second));
        ++at;
        continue;
      }
      const std::string pair = scalars[at].second + "_and_" + scalars[at + 1].second;
      arguments.push_back("int2 " + pair);
      for (const char* half : {".x", ".y"}) {
        const auto& [of, name] = scalars[at++];
        unpacking += "  const " + declared(of, name) + " = as_" + type_name(of) + '(' + pair + half + ");\n";
      }
    }
    return unpacking;
  }

  const std::string& variable_name(std::uint64_t variable) {
    const auto [entry, is_new] = variable_names_.try_emplace(variable, 'x' + std::to_string(variable_names_.size()));
    if (is_new) {
      variable_declarations_ += options_.volatile_memory ? "  volatile " : "  ";
      variable_declarations_ += keeps_mask(variable) ? kept_mask_type(helpers_) + ' ' + entry->second
                                                     : declared(kernel_.variables[variable].of, entry->second);
      variable_declarations_ += ";\n";
    }
    return entry->second;
  }

  [[nodiscard]] bool keeps_mask(std::uint64_t variable) const {
    return kernel_.variables[variable].of == ir::type{ir::scalar::boolean, 16};
  }

  std::string reading_of(const ir::statement& read) {
    const std::string& name = variable_name(read.immediate);
    return keeps_mask(read.immediate) ? "KEPT_MASK(" + name + ')' : name;
  }

  std::string assignment(const ir::statement& assign) {
    const std::string& assigned = values_[assign.operands[0]].text;
    return variable_name(assign.immediate) + " = " +
           (keeps_mask(assign.immediate) ? "KEEP_MASK(" + assigned + ')' : assigned);
  }

  static std::string label_name(std::uint64_t label) { return "done" + std::to_string(label); }

  void write(std::span<const ir::statement> statements, destination after) {
    for (std::size_t at = 0; at < statements.size(); ++at) {
      const ir::statement& each = statements[at];
      if (each.op == operation::exit) {
        if (destinations_[each.immediate] != after) line(jump(destinations_[each.immediate]));
        return;  // Folding a branch may have left statements behind it.
      }
      if (ir::is_construct(each)) {
        destination next{destination::after_construct, each.immediate};
        if (at + 1 == statements.size()) {
          next = after;
        } else if (statements[at + 1].op == operation::exit) {
          next = destinations_[statements[at + 1].immediate];
        }
        write_construct(each, next);
      } else if (each.result != ir::no_value) {
        write_value(each);
      } else if (each.op != operation::barrier || each.immediate != 0) {
        line(effect(each) + ';', each.where);
      }
    }
  }

  [[nodiscard]] bool is_prefetched(const ir::statement& each) const {
    return each.op == operation::load && kernel_.values[each.result].lanes > 1 &&
           options_.prefetched.contains(each.immediate) && !ir::is_look_up(kernel_, each);
  }

  [[nodiscard]] bool can_inline(const ir::statement& each) const {
    const bool needs_own_line = !ir::is_pure(each.op) && needs_directive(each.where);
    return inlining_.is_used(each.result) && inlining_.may_inline(each.result) && !needs_own_line;
  }

  void write_value(const ir::statement& each) {
    const ir::type of = kernel_.values[each.result];
    if (of.element == ir::scalar::float64) helpers_.enable("cl_khr_fp64");
    if (is_prefetched(each)) line(prefetch_function(helpers_) + '(' + values_.address_of(each) + ");");
    expression written = each.op == operation::read ? expression{reading_of(each)} : values_.write(each);
    if (!inlining_.is_used(each.result)) return line(written.text + ';', each.where);
    if (!can_inline(each) || written.text.size() > longest_inlined) {
      const std::string name = 'v' + std::to_string(named_values_++);
      line((options_.volatile_values ? "const volatile " : "const ") + declared(of, name) + " = " + written.text + ';',
           each.where);
      written = {name};
    }
    values_[each.result] = std::move(written);
  }

  std::string effect(const ir::statement& each) {
    if (each.op == operation::store) {
      return options_.streamed.contains(each.immediate) ? values_.streamed_store(each) : values_.write(each).text;
    }
    if (each.op == operation::assign) return assignment(each);
    if (each.op == operation::print) {
      const std::string& format = kernel_.formats[each.immediate];
      return "printf(" + string_literal(options_.long_formats ? format : without_long_floats(format)) +
             (each.operands.empty() ? "" : ", ") + values_.operands_from(each, 0) + ')';
    }
    std::vector<std::string> flags;
    if ((each.immediate & ir::tile_fence) != 0) flags.emplace_back("CLK_LOCAL_MEM_FENCE");
    if ((each.immediate & ir::global_fence) != 0) flags.emplace_back("CLK_GLOBAL_MEM_FENCE");
    return (each.op == operation::barrier ? "barrier(" : "mem_fence(") + (flags.empty() ? "0" : joined(flags, " | ")) +
           ')';
  }

  std::string jump(destination to) {
    if (to.kind == destination::end_of_kernel) return "return;";
    if (!loops_.empty() && to == destinations_[loops_.back()]) return "break;";
    if (!loops_.empty() && to == destination{destination::head_of_loop, loops_.back()}) return "continue;";
    const std::string name =
        to.kind == destination::head_of_loop ? "next" + std::to_string(to.label) : label_name(to.label);
    used_labels_.insert(name);
    return "goto " + name + ';';
  }

  void write_label(const std::string& name) {
    if (used_labels_.contains(name)) line(name + ":;");
  }

  void write_indented(std::span<const ir::statement> statements, destination after) {
    ++depth_;
    write(statements, after);
    --depth_;
  }

  static bool only_exits(const ir::statement& each) {
    return each.op == operation::branch && each.otherwise.empty() && each.body.size() == 1 &&
           each.body[0].op == operation::exit;
  }

  void write_construct(const ir::statement& each, destination next) {
    destinations_[each.immediate] = next;
    if (each.op == operation::block) {
      write(each.body, next);
    } else if (each.op == operation::loop) {
      write_loop(each);
    } else if (only_exits(each)) {
      line("if (" + values_[each.operands[0]].text + ") " + jump(destinations_[each.body[0].immediate]));
    } else if (depth_ > deepest_nesting) {
      write_flat_branch(each);
    } else {
      line("if (" + values_[each.operands[0]].text + ") {");
      write_indented(each.body, next);
      if (!each.otherwise.empty()) line("} else {");
      write_indented(each.otherwise, next);
      line("}");
    }
    write_label(label_name(each.immediate));
  }

  // Writes a branch with `goto`, and so without nesting any deeper.
  void write_flat_branch(const ir::statement& branch) {
    const destination end{destination::after_construct, branch.immediate};
    const std::string otherwise = "otherwise" + std::to_string(branch.immediate);
    line("if (" + inverted(kernel_, values_, branch.operands[0]).text + ") goto " + otherwise + ';');
    write(branch.body, end);
    if (!branch.otherwise.empty()) line(jump(end));
    line(otherwise + ":;");
    write(branch.otherwise, end);
  }

  loop_parts parts_of(const ir::statement& loop) {
    const auto only_leaves_loop = [&](const ir::statement& each) {
      return only_exits(each) && destinations_[each.body[0].immediate] == destinations_[loop.immediate];
    };
    const auto needs_no_name = [&](const ir::statement& each) { return !is_prefetched(each) && can_inline(each); };
    const auto variable_read_by = [&](const ir::statement& each) { return reading_of(each); };
    return loop_splitter{kernel_, values_, only_leaves_loop, needs_no_name, variable_read_by}.split(
        loop.body, options_.joins_loop_tests);
  }

  void write_loop(const ir::statement& loop) {
    const loop_parts parts = parts_of(loop);
    line("while (" + parts.condition + ") {");
    // A volatile store at the head of the loop keeps the driver's compiler from merging it with an inner loop.
    if (options_.volatile_memory) line("  volatile int head" + std::to_string(loop.immediate) + " = 0;");
    loops_.push_back(loop.immediate);
    for (const statement_span part : {parts.first_values, parts.second_values, parts.rest})
      write_indented(part, {destination::head_of_loop, loop.immediate});
    loops_.pop_back();
    write_label("next" + std::to_string(loop.immediate));
    line("}");
  }

  const ir::kernel& kernel_;
  std::vector<std::string> launch_arguments_;
  prelude& helpers_;
  emitter_options options_;
  memory_table memories_{kernel_, helpers_, options_.volatile_memory};
  inlining inlining_{kernel_};
  expression_writer values_{kernel_,   launch_arguments_,   helpers_,
                            memories_, options_.body_apart, options_.may_have_offset};
  std::map<std::uint64_t, destination> destinations_;  // By label: where an exit leads.
  std::vector<std::uint64_t> loops_;
  std::set<std::string> used_labels_;
  std::map<std::uint64_t, std::string> variable_names_;
  std::string variable_declarations_;
  std::string body_;
  std::size_t named_values_ = 0;
  std::size_t depth_ = 1;
};

}  // namespace amp::detail::codegen
