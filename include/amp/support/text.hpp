// A string that serves as both a wide and a narrow one, since C++ AMP programs expect the first and most others the
// second.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>
#include <string_view>

namespace amp::detail {

// Drivers name their devices in ASCII, so a character converts to itself, and any other becomes a question mark.
template <class To, class From>
std::basic_string<To> recode(std::basic_string_view<From> text) {
  std::basic_string<To> result;
  for (const From each : text) result += static_cast<std::size_t>(each) < 128 ? static_cast<To>(each) : To{'?'};
  return result;
}

class text : public std::wstring {
 public:
  explicit text(std::string_view narrow) : std::wstring(recode<wchar_t>(narrow)) {}

  operator std::string() const { return recode<char, wchar_t>(*this); }

  friend bool operator==(const text& a, std::string_view b) { return std::string(a) == b; }

  template <class Traits>
  friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const text& printed) {
    return out << std::string(printed);
  }
};

}  // namespace amp::detail
