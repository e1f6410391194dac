// Copies code for one work-item, with given values in place of its coordinates.
#pragma once

#include <utility>
#include <vector>

#include "amp/analysis/coordinates.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/copier.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"

namespace amp::detail::passes {

// `copy_kernel` copies the whole body for the work-item at `index`. Asking for a single value copies just the
// statements that it depends on, which is safe if it has a slope (analysis/slopes.hpp).
class item_copier : public copier {
 public:
  item_copier(const ir::kernel& from, builder& build, std::vector<value> index)
      : copier(from, build), index_(std::move(index)), definitions_(definitions_in(from)) {}

 protected:
  value substitute(const statement& each) override { return is_coordinate(each) ? index_[each.immediate] : no_value; }

  value supply(value wanted) override {
    copy(*definitions_[wanted]);
    return (*this)(wanted);
  }

 private:
  std::vector<value> index_;
  std::vector<const statement*> definitions_;
};

}  // namespace amp::detail::passes
