// Accelerators, futures and exceptions.
#pragma once

namespace Concurrency {

enum queuing_mode { queuing_mode_immediate, queuing_mode_automatic };
enum access_type {
  access_type_none,
  access_type_read,
  access_type_write,
  access_type_read_write,
  access_type_auto,
};

struct runtime_exception : std::exception {
  runtime_exception(const char* message, int code);
  explicit runtime_exception(int code);
  int get_error_code() const;
};

#define AMP_PORT_EXCEPTION(name)        \
  struct name : runtime_exception {     \
    name();                             \
    explicit name(const char* message); \
  };
AMP_PORT_EXCEPTION(out_of_memory)
AMP_PORT_EXCEPTION(invalid_compute_domain)
AMP_PORT_EXCEPTION(unsupported_feature)
AMP_PORT_EXCEPTION(uninitialized_object)

struct accelerator_view_removed : runtime_exception {
  accelerator_view_removed(const char* message, int reason);
  explicit accelerator_view_removed(int reason);
  int get_view_removed_reason() const;
};

struct completion_future {
  bool valid() const;
  void get() const;
  void wait() const;
  template <class Duration>
  std::future_status wait_for(const Duration&) const;
  template <class Time>
  std::future_status wait_until(const Time&) const;
  template <class Function>
  void then(const Function&) const;
  operator std::shared_future<void>() const;
};

#define AMP_PORT_PROPERTY(type, name) \
  static type name;                   \
  type get_##name() const;

class accelerator;

class accelerator_view {
 public:
  accelerator_view(const accelerator_view&);
  AMP_PORT_PROPERTY(Concurrency::accelerator, accelerator)
  AMP_PORT_PROPERTY(Concurrency::queuing_mode, queuing_mode)
  AMP_PORT_PROPERTY(unsigned, version)
  AMP_PORT_PROPERTY(bool, is_debug)
  AMP_PORT_PROPERTY(bool, is_auto_selection)
  void flush() const;
  void wait() const;
  completion_future create_marker() const;
  bool operator==(const accelerator_view&) const;
};

class accelerator {
 public:
  static const wchar_t default_accelerator[], cpu_accelerator[], direct3d_ref[], direct3d_warp[];
  accelerator();
  explicit accelerator(const std::wstring& path);
  static std::vector<accelerator> get_all();
  static bool set_default(const std::wstring& path);
  static accelerator_view get_auto_selection_view();
  AMP_PORT_PROPERTY(std::wstring, device_path)
  AMP_PORT_PROPERTY(std::wstring, description)
  AMP_PORT_PROPERTY(unsigned, version)
  AMP_PORT_PROPERTY(std::size_t, dedicated_memory)
  AMP_PORT_PROPERTY(bool, is_debug)
  AMP_PORT_PROPERTY(bool, is_emulated)
  AMP_PORT_PROPERTY(bool, has_display)
  AMP_PORT_PROPERTY(bool, supports_double_precision)
  AMP_PORT_PROPERTY(bool, supports_limited_double_precision)
  AMP_PORT_PROPERTY(bool, supports_cpu_shared_memory)
  AMP_PORT_PROPERTY(access_type, default_cpu_access_type)
  AMP_PORT_PROPERTY(accelerator_view, default_view)
  bool set_default_cpu_access_type(access_type) const;
  accelerator_view create_view(queuing_mode = queuing_mode_automatic) const;
  bool operator==(const accelerator&) const;
};

AMP_PORT_ABSENT("Delete the call: the library cleans up when the program ends.") void amp_uninitialize();

}  // namespace Concurrency
