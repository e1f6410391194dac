// Verifies the IR after each pass, and notes which passes changed it. AMP_DUMP_IR=1 prints the IR too.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "amp/ir/kernel.hpp"
#include "amp/lower/pass_observer.hpp"
#include "amp/lower/pass_printer.hpp"

namespace differential {

// The passes and steps that one program has been through, and whether each has fired.
using fired_passes = std::map<std::string, bool, std::less<>>;

class pass_watcher : public amp::detail::passes::pass_observer {
 public:
  // With `reads_back`, each kernel must also come back unchanged from being printed and parsed.
  pass_watcher(fired_passes& fired, bool reads_back) : fired_(fired), reads_back_(reads_back) {}

  void started(const amp::detail::ir::kernel& input) override;
  void ran(std::string_view pass, const amp::detail::ir::kernel& result) override;
  void applied(std::string_view step, const amp::detail::ir::kernel* part) override;

  // What the latest pass has left.
  amp::detail::ir::kernel latest;

 private:
  fired_passes& fired_;
  bool reads_back_;
  amp::detail::passes::pass_printer printer_;
  std::uint64_t fingerprint_ = 0;  // Of `latest`.
};

}  // namespace differential
