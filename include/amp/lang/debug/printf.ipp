// Checks a printf format against its arguments, and rewrites it for OpenCL C or prints with it.
#pragma once

#include <algorithm>
#include <cstdarg>
#include <cstddef>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "amp/lang/debug/printf.hpp"

namespace amp::detail {

// One `%` of a format.
struct print_conversion {
  std::string start;        // The percent sign, flags, width and precision.
  std::string_view length;  // As the user wrote it.
  char letter = '\0';

  [[nodiscard]] bool is_one_of(std::string_view letters) const {
    return letters.find(letter) != std::string_view::npos;
  }
};

// Removes from `rest`, which follows a percent sign, the rest of that conversion.
inline print_conversion take_conversion(std::string_view& rest) {
  const auto take = [&](std::string_view any_of, std::size_t most = std::string_view::npos) {
    const std::string_view taken = rest.substr(0, std::min(most, rest.find_first_not_of(any_of)));
    rest.remove_prefix(taken.size());
    return taken;
  };
  print_conversion found{"%", {}};
  found.start += take("-+ #0");
  found.start += take("0123456789");
  found.start += take(".", 1);
  found.start += take("0123456789");
  found.length = take("hljzt", 2);
  if (!rest.empty()) {
    found.letter = rest.front();
    rest.remove_prefix(1);
  }
  return found;
}

// Why `conversion` cannot print `argument`, or else nothing.
inline std::string print_mismatch(const print_conversion& conversion, const print_argument& argument) {
  if (!conversion.is_one_of("diouxXcfFeEgGaAs"))
    return "has a conversion that a device cannot print. Use one of d i o u x X c f F e E g G a A s, and write the "
           "width and precision as digits.";
  const std::string used = std::string("uses %") + conversion.letter;
  if (argument.text != nullptr) return conversion.letter == 's' ? "" : used + " for a string. Use %s.";
  if (ir::is_floating(argument.type))
    return conversion.is_one_of("fFeEgGaA") ? "" : used + " for a floating-point value. Use %f or %g.";
  const bool fits = conversion.is_one_of(ir::size_of(argument.type) == 8 ? "diouxX" : "diouxXc");
  return fits ? "" : used + " for an integer. Use %d, %u or %x.";
}

// The conversion with the length that the argument's type needs. `wide` is the modifier for 64-bit integers. C ignores
// the `l` of a double, but without it PoCL prints a float.
inline std::string spell_conversion(const print_conversion& conversion, const print_argument& argument,
                                    std::string_view wide) {
  std::string_view length;
  if (ir::size_of(argument.type) == 8) {
    length = ir::is_floating(argument.type) ? "l" : wide;
  } else if (conversion.is_one_of("diouxX") && (conversion.length == "h" || conversion.length == "hh")) {
    length = conversion.length;
  }
  return conversion.start + std::string(length) + conversion.letter;
}

template <class Plain>
std::string format_on_host(const std::string& format, Plain plain) {
  std::string text(static_cast<std::size_t>(std::max(0, std::snprintf(nullptr, 0, format.c_str(), plain))), '\0');
  std::snprintf(text.data(), text.size() + 1, format.c_str(), plain);
  return text;
}

inline std::string format_on_host(const print_conversion& conversion, const print_argument& argument) {
  const std::string format = spell_conversion(conversion, argument, "ll");
  if (argument.text != nullptr) return format_on_host(format, argument.text);
  if (argument.type == ir::scalar::float32) return format_on_host(format, double{ir::from_bits<float>(argument.bits)});
  if (argument.type == ir::scalar::float64) return format_on_host(format, ir::from_bits<double>(argument.bits));
  if (ir::size_of(argument.type) == 8) return format_on_host(format, static_cast<unsigned long long>(argument.bits));
  return format_on_host(format, static_cast<unsigned>(argument.bits));
}

AMP_DETAIL_API int print(const char* format, std::initializer_list<print_argument> arguments) {
  const auto refuse_format = [&](const std::string& fault) {
    const source_position where = arguments.size() == 0 ? source_position{} : arguments.begin()->where;
    refuse(where, "amp::printf's format \"" + std::string(format) + "\" " + fault);
  };
  std::string output;  // Inside a kernel, the device's format; outside, the finished text.
  const auto append_text = [&](std::string_view text) {
    for (const char each : text) output.append(each == '%' && trace::is_tracing() ? 2 : 1, each);
  };
  std::vector<trace::temporary> recorded;
  const print_argument* next = arguments.begin();
  std::string_view rest = format;
  for (std::size_t percent = rest.find('%'); percent != std::string_view::npos; percent = rest.find('%')) {
    output += rest.substr(0, percent);
    rest.remove_prefix(percent + 1);
    const print_conversion conversion = take_conversion(rest);
    if (conversion.letter == '%') {
      append_text("%");
      continue;
    }
    if (next == arguments.end()) refuse_format("needs more values than it is given. Write %% for a percent sign.");
    const print_argument& argument = *next++;
    if (const std::string fault = print_mismatch(conversion, argument); !fault.empty()) refuse_format(fault);
    if (argument.recorded == trace::temporary::none) {
      append_text(format_on_host(conversion, argument));
    } else {
      output += spell_conversion(conversion, argument, "l");
      recorded.push_back(argument.recorded);
    }
  }
  if (next != arguments.end()) refuse_format("is given more values than it has conversions.");
  output += rest;
  if (!trace::is_tracing()) return static_cast<int>(std::fwrite(output.data(), 1, output.size(), stdout));
  trace::print(output, recorded);
  return 0;
}

AMP_DETAIL_API int print_unchecked(const char* format, ...) {
  std::va_list values;
  va_start(values, format);
  const int count = std::vprintf(format, values);
  va_end(values);
  return count;
}

}  // namespace amp::detail
