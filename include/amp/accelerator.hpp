// `accelerator`, a device that runs kernels, and `accelerator_view`, a queue of work on one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "amp/completion_future.hpp"
#include "amp/containers/host_only.hpp"
#include "amp/runtime/device.hpp"
#include "amp/support/config.hpp"
#include "amp/support/text.hpp"

namespace amp {

/// When a view hands its work to the device: at each launch, or in batches of the driver's choosing.
enum queuing_mode { queuing_mode_immediate, queuing_mode_automatic };

/// How the host means to use data. For an array it is a record only: the host can always reach every array.
enum access_type {
  access_type_none = 0,
  access_type_read = 1,
  access_type_write = 2,
  access_type_read_write = access_type_read | access_type_write,
  access_type_auto = 4,
};

class accelerator;
class accelerator_view;

namespace detail {

struct accelerator_record;

AMP_DETAIL_API accelerator_view view_of(std::shared_ptr<runtime::queue> queue, queuing_mode mode);
AMP_DETAIL_API const accelerator_view& host_view();
AMP_DETAIL_API const accelerator_view& default_view();  // A quicker `accelerator().default_view`.

// What an array that asks for `wanted` gets. Asking for the accelerator's default fixes that default.
AMP_DETAIL_API access_type cpu_access_on(const accelerator_view& view, access_type wanted);

}  // namespace detail

/// An in-order queue on an accelerator. Copies refer to the same queue. Work on different views may overlap, and is
/// ordered only where it shares data. Destroying the last reference to a created view waits for its work.
class accelerator_view {
 public:
  const amp::accelerator& accelerator;
  const amp::queuing_mode queuing_mode;
  const unsigned version;        ///< The accelerator's.
  const bool is_debug = false;   ///< Always false: `set_check` turns checks on for every view.
  const bool is_auto_selection;  ///< Whether this came from `accelerator::get_auto_selection_view`.

  accelerator_view(const accelerator_view&) = default;
  accelerator_view& operator=(const accelerator_view& other) { return detail::replace(*this, other); }
  ~accelerator_view() = default;

  [[nodiscard]] AMP_DETAIL_API amp::accelerator get_accelerator() const;
  [[nodiscard]] amp::queuing_mode get_queuing_mode() const { return queuing_mode; }
  [[nodiscard]] unsigned get_version() const { return version; }
  [[nodiscard]] bool get_is_debug() const { return is_debug; }
  [[nodiscard]] bool get_is_auto_selection() const { return is_auto_selection; }

  /// Starts the queued work, without waiting for it.
  void flush(detail::source_position where = detail::source_position::here()) const {
    detail::refuse_in_kernel("flush()", where);
    detail::runtime::flush(*queue_);
  }

  /// Waits for the queued work. Throws `accelerator_view_removed` if the device was lost.
  void wait(detail::source_position where = detail::source_position::here()) const {
    detail::refuse_in_kernel("an accelerator_view's wait()", where);
    detail::runtime::wait(*queue_);
  }

  /// A future that is ready when the work queued so far has ended.
  completion_future create_marker(detail::source_position where = detail::source_position::here()) const {
    detail::refuse_in_kernel("create_marker()", where);
    return completion_future(detail::runtime::mark(*queue_));
  }

  friend bool operator==(const accelerator_view& a, const accelerator_view& b) {
    return a.queue_ == b.queue_ && a.is_auto_selection == b.is_auto_selection;
  }

 private:
  friend struct detail::accelerator_record;

  accelerator_view(const amp::accelerator& owner, unsigned version, std::shared_ptr<detail::runtime::queue> queue,
                   amp::queuing_mode mode, bool is_auto_selection)
      : accelerator(owner),
        queuing_mode(mode),
        version(version),
        is_auto_selection(is_auto_selection),
        queue_(std::move(queue)) {}

  std::shared_ptr<detail::runtime::queue> queue_;
};

/// An OpenCL device, the CPU run directly, or the host. Copies refer to the same device.
class accelerator {
 public:
  static constexpr wchar_t default_accelerator[] = L"default";
  static constexpr wchar_t cpu_accelerator[] = L"host";  ///< Runs the lambda itself, with no OpenCL.
  static constexpr wchar_t direct3d_ref[] = L"host";
  static constexpr wchar_t direct3d_warp[] = L"cpu";  ///< The best CPU device.

  const detail::text& device_path;  ///< Unique. Like `description`, it converts to both string types and prints.
  const detail::text& description;
  const unsigned version;              ///< Of OpenCL: the major number in the high 16 bits, the minor in the low.
  const std::size_t dedicated_memory;  ///< In kilobytes. Zero for a device that shares the host's memory.
  const bool is_debug = false;         ///< Always false: `set_check` turns checks on for every device.
  const bool is_emulated;              ///< True of the host alone.
  const bool is_cpu;                   ///< True of a CPU device, and of the host.
  const bool has_display = false;      ///< Always false: OpenCL does not say.
  const bool supports_double_precision;
  const bool supports_limited_double_precision;
  const bool supports_cpu_shared_memory;
  const access_type& default_cpu_access_type;
  const accelerator_view default_view;

  /// The default: that of `set_default` or `AMP_DEVICE`, else the best GPU, else a CPU device, else the host.
  AMP_DETAIL_API accelerator();

  /// By a device's path, part of its name, "gpu", "cpu" or "host". Throws `runtime_exception` if there is none.
  AMP_DETAIL_API explicit accelerator(const std::string& path);
  AMP_DETAIL_API explicit accelerator(const std::wstring& path);

  accelerator(const accelerator&) = default;
  accelerator& operator=(const accelerator& other) { return detail::replace(*this, other); }
  ~accelerator() = default;

  /// The best first, and the host last.
  [[nodiscard]] AMP_DETAIL_API static std::vector<accelerator> get_all();

  /// Chooses the default, in place of `AMP_DEVICE`. False, with no change, once the default has been used.
  AMP_DETAIL_API static bool set_default(const std::string& path);
  AMP_DETAIL_API static bool set_default(const std::wstring& path);

  /// A view that leaves the choice of device to the library, which takes the default.
  [[nodiscard]] AMP_DETAIL_API static accelerator_view get_auto_selection_view();

  /// A new queue. After `accelerator_view_removed`, this starts afresh on the device.
  [[nodiscard]] AMP_DETAIL_API accelerator_view create_view(queuing_mode mode = queuing_mode_automatic) const;

  /// `count` accelerators that each have `compute_units` of this one's, or else an equal share. The same call gives the
  /// same accelerators again. Throws `unsupported_feature` if the device cannot be divided so; most GPUs cannot.
  [[nodiscard]] AMP_DETAIL_API std::vector<accelerator> sub_devices(std::int64_t count,
                                                                    std::int64_t compute_units = 0) const;

  /// False, with no change, once it has been set or an array has taken it.
  AMP_DETAIL_API bool set_default_cpu_access_type(access_type type) const;

  [[nodiscard]] detail::text get_device_path() const { return device_path; }
  [[nodiscard]] detail::text get_description() const { return description; }
  [[nodiscard]] unsigned get_version() const { return version; }
  [[nodiscard]] std::size_t get_dedicated_memory() const { return dedicated_memory; }
  [[nodiscard]] bool get_is_debug() const { return is_debug; }
  [[nodiscard]] bool get_is_emulated() const { return is_emulated; }
  [[nodiscard]] bool get_is_cpu() const { return is_cpu; }
  [[nodiscard]] bool get_has_display() const { return has_display; }
  [[nodiscard]] bool get_supports_double_precision() const { return supports_double_precision; }
  [[nodiscard]] bool get_supports_limited_double_precision() const { return supports_limited_double_precision; }
  [[nodiscard]] bool get_supports_cpu_shared_memory() const { return supports_cpu_shared_memory; }
  [[nodiscard]] access_type get_default_cpu_access_type() const { return default_cpu_access_type; }
  [[nodiscard]] accelerator_view get_default_view() const { return default_view; }

  friend bool operator==(const accelerator& a, const accelerator& b) { return a.default_view == b.default_view; }

 private:
  friend struct detail::accelerator_record;

  AMP_DETAIL_API explicit accelerator(detail::accelerator_record& record);
};

namespace detail {

AMP_DETAIL_API const std::shared_ptr<runtime::queue>& shared_queue_of(const accelerator_view& view);

inline runtime::queue& queue_of(const accelerator_view& view) { return *shared_queue_of(view); }

}  // namespace detail
}  // namespace amp

#ifndef AMP_COMPILED
#include "amp/accelerator.ipp"
#endif
