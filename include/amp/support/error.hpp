// The exceptions that the library throws.
#pragma once

#include <stdexcept>
#include <string>

#include "amp/support/config.hpp"
#include "amp/support/source_position.hpp"

namespace amp {

/// The base of every error that the library reports.
class AMP_DETAIL_EXPORTED runtime_exception : public std::runtime_error {
 public:
  explicit runtime_exception(const std::string& message, int code = -1) : std::runtime_error(message), code_(code) {}

  /// The OpenCL status where a driver reported the failure, and otherwise -1. Never zero.
  [[nodiscard]] int get_error_code() const noexcept { return code_; }

 private:
  int code_;
};

/// A kernel cannot be lowered. The message has the file and line, the cause and the fix.
class AMP_DETAIL_EXPORTED kernel_error : public runtime_exception {
 public:
  using runtime_exception::runtime_exception;
  kernel_error(detail::source_position where, const std::string& message)
      : runtime_exception(to_string(where) + ": " + message) {}
};

/// A launch extent is not positive, or its tile does not divide it.
class AMP_DETAIL_EXPORTED invalid_compute_domain : public runtime_exception {
 public:
  using runtime_exception::runtime_exception;
};

/// A kernel needs more than the device has.
class AMP_DETAIL_EXPORTED unsupported_feature : public runtime_exception {
 public:
  using runtime_exception::runtime_exception;
};

/// An allocation is too large, or the driver refused it.
class AMP_DETAIL_EXPORTED out_of_memory : public runtime_exception {
 public:
  using runtime_exception::runtime_exception;
};

/// The device was lost. Work can go on on another accelerator_view.
class AMP_DETAIL_EXPORTED accelerator_view_removed : public runtime_exception {
 public:
  using runtime_exception::runtime_exception;

  /// The OpenCL status that revealed the loss.
  [[nodiscard]] int get_view_removed_reason() const noexcept { return get_error_code(); }
};

/// With checks on, a kernel went out of bounds, raced, or failed an assertion.
class AMP_DETAIL_EXPORTED check_error : public runtime_exception {
 public:
  using runtime_exception::runtime_exception;
};

}  // namespace amp
