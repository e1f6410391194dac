// The buffer in which a checked kernel reports its first fault.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "amp/runtime/memory/memory.hpp"
#include "amp/simplify/checks.hpp"
#include "amp/support/error.hpp"
#include "amp/support/fault.hpp"

namespace amp::detail::launch {

class fault_report {
 public:
  explicit fault_report(std::size_t rank)
      : words_(passes::report_field::item + rank),
        whole_{0, words_ * sizeof(std::int32_t), true},
        storage_(runtime::allocate(whole_.bytes, alignof(std::int32_t))) {}

  [[nodiscard]] runtime::buffer_argument argument() const { return {storage_->current_home, {&whole_, 1}, {}}; }

  // Waits for the kernel.
  void throw_fault(std::span<const passes::check_site> sites) const {
    runtime::allow_host_access(*storage_, {0, whole_.bytes}, runtime::intent::read);
    std::vector<std::int32_t> words(words_);
    std::memcpy(words.data(), storage_->host, whole_.bytes);
    if (words[passes::report_field::site] == 0) return;
    const auto wide = [&](std::size_t field) {
      return std::int64_t{words[field + 1]} * (std::int64_t{1} << 32) + static_cast<std::uint32_t>(words[field]);
    };
    const passes::check_site& site = sites[static_cast<std::size_t>(words[passes::report_field::site] - 1)];
    throw check_error(describe_fault(site.where, site.checked, std::span(words).subspan(passes::report_field::item),
                                     wide(passes::report_field::subscript), wide(passes::report_field::extent)));
  }

 private:
  std::size_t words_;
  runtime::access whole_;
  std::shared_ptr<runtime::source> storage_;
};

}  // namespace amp::detail::launch
