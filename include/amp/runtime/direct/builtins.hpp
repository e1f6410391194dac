// Defines the part of OpenCL C's library that generated kernels use, which a driver would otherwise supply.
//
// A kernel gets only the functions that it names: clang takes longer to read OpenCL's whole header than to compile a
// small kernel. Maths comes from the C library, eight floats or four doubles at a time from libmvec where that has the
// function. lower/driver/driver_maths.hpp has made every such call one of those two sizes.
#pragma once

#include <dlfcn.h>

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "amp/runtime/direct/builtin_text.hpp"
#include "amp/runtime/direct/processor.hpp"
#include "amp/support/process/process.hpp"

namespace amp::detail::runtime::direct {

// A shared library of the system, which stays loaded once it has been asked for.
class system_library {
 public:
  explicit system_library(const char* name) : handle_(dlopen(name, RTLD_LAZY)) {
    if (handle_ == nullptr) dlerror();  // The error is not the application's.
  }

  // The file in which the library's function lies. Empty if there is no such function.
  [[nodiscard]] std::string file_of(const std::string& function) const {
    const void* const address = handle_ != nullptr ? dlsym(handle_, function.c_str()) : nullptr;
    Dl_info found{};
    if (address != nullptr && dladdr(address, &found) != 0) return found.dli_fname;
    dlerror();
    return {};
  }

 private:
  void* handle_;
};

struct scalar_maths : system_library {
  scalar_maths() : system_library("libm.so.6") {}
};

struct vector_maths : system_library {
  vector_maths() : system_library("libmvec.so.1") {}
};

// The text that goes before a kernel's source, and the libraries that it calls.
class builtins {
 public:
  explicit builtins(std::string_view source) : text_(builtin_text::types) {
    text_ += "#define FLOAT_LANES " + std::to_string(native_float_lanes()) + '\n';
    const auto is_in_name = [](char each) {
      return each == '_' || (each >= '0' && each <= '9') || ((each | 0x20) >= 'a' && (each | 0x20) <= 'z');
    };
    // A name in a string that the kernel prints gets a definition too, which does no harm.
    for (std::size_t start = 0, end = 0; end < source.size(); ++end) {
      if (is_in_name(source[end])) continue;
      if (source[end] == '(') define(std::string(source.substr(start, end - start)));
      start = end + 1;
    }
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::vector<std::string> libraries() const { return {libraries_.begin(), libraries_.end()}; }

 private:
  void define(const std::string& name) {
    if (!seen_.insert(name).second) return;
    if (name.starts_with("as_")) {
      text_ += "#define " + name + "(x) __builtin_astype((x), " + name.substr(3) + ")\n";
    } else if (name.starts_with("convert_")) {
      text_ += "#define " + name + "(x) __builtin_convertvector((x), " + name.substr(8) + ")\n";
    } else if (name.starts_with("atomic_")) {
      define("#atomics");
    } else if (name.starts_with("atom_")) {  // The same functions, on 64 bits.
      define("#atomics");
      text_ += "#define " + name + " atomic_" + name.substr(5) + '\n';
    } else if (name.starts_with("native_")) {
      define(name.substr(7));
      text_ += "#define " + name + ' ' + name.substr(7) + '\n';
    } else if (is_listed(name, builtin_text::unary_maths)) {
      define_from_library(name, 1);
    } else if (is_listed(name, builtin_text::binary_maths)) {
      define_from_library(name, 2);
    }
    for (const builtin_text::definition& each : builtin_text::definitions) {
      if (each.name != name) continue;
      if (!each.needs.empty()) define(std::string(each.needs));
      if (each.may_call_libm) link(immortal<scalar_maths>().file_of("floor"));
      (text_ += each.text) += '\n';
    }
  }

  static bool is_listed(const std::string& name, std::string_view list) {
    return list.find(' ' + name + ' ') != std::string_view::npos;
  }

  void define_from_library(const std::string& name, int operands) {
    const std::string count = std::to_string(operands), each_a_vector(static_cast<std::size_t>(operands), 'v');
    const auto define_for = [&](const std::string& type, const std::string& lanes, const std::string& scalar) {
      const std::string vector = "_ZGVdN" + lanes + each_a_vector + '_' + scalar;  // The name of its AVX2 form.
      const bool has_vector = native_float_lanes() >= 8 && !is_listed(scalar, builtin_text::too_rough_in_libmvec) &&
                              link(immortal<vector_maths>().file_of(vector));
      if (!has_vector) link(immortal<scalar_maths>().file_of(scalar));
      text_ += (has_vector ? "FROM_LIBMVEC" : "FROM_LIBM") + count + '(' + name + ", " + type + ", " + lanes + ", \"" +
               (has_vector ? vector : scalar) + "\")\n";
    };
    define_for("float", "8", name + 'f');
    define_for("double", "4", name);
  }

  bool link(const std::string& file) {
    if (!file.empty()) libraries_.insert(file);
    return !file.empty();
  }

  std::string text_;
  std::set<std::string> seen_, libraries_;
};

}  // namespace amp::detail::runtime::direct
