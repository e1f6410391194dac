// What AMP_DUMP_IR turns on: the IR is written to the standard error after each pass, and then verified.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "amp/ir/kernel.hpp"
#include "amp/ir/printer.hpp"
#include "amp/ir/variable_rules.hpp"
#include "amp/ir/verifier.hpp"
#include "amp/lower/pass_observer.hpp"

namespace amp::detail::passes {

// The headings are comments, so the text under any one of them can be given to `ir::parse` as it is.
class pass_printer : public pass_observer {
 public:
  void started(const ir::kernel& input) override { show("before the passes", &input); }
  void ran(std::string_view pass, const ir::kernel& result) override { show("after " + std::string(pass), &result); }

  void applied(std::string_view step, const ir::kernel* part) override {
    show("within the next pass: " + std::string(step), part);
  }

 private:
  void show(const std::string& heading, const ir::kernel* kernel) {
    const std::string text = kernel != nullptr ? ir::to_string(*kernel) : "";
    const bool is_same = kernel != nullptr && text == last_shown_;
    std::fputs(("; " + heading + (is_same ? ": no change\n" : '\n' + text)).c_str(), stderr);
    if (kernel == nullptr) return;
    last_shown_ = text;
    ir::verify(*kernel);
    ir::verify_variables(*kernel);
  }

  std::string last_shown_;
};

}  // namespace amp::detail::passes
