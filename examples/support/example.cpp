#include "example.hpp"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <new>
#include <sstream>
#include <stdexcept>
#include <type_traits>

#define CXXOPTS_NO_REGEX  // Halves the time that this file takes to compile.
#include <cxxopts.hpp>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace example {
namespace {

std::string program_name = "example";

struct usage_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... Parts>
std::string text_of(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

template <class Number>
argument number_option(const std::string& name, Number& value, Number least, Number most, const std::string& help) {
  const auto set = [=, &value](const std::string& word) {
    std::istringstream text(word);
    if (text >> value && text.eof() && least <= value && value <= most) return;
    throw usage_error(text_of("--", name, " needs a ", std::is_integral_v<Number> ? "whole number" : "number", " from ",
                              least, " to ", most, ", not '", word, "'"));
  };
  return {name, help, text_of(value), true, false, set};
}

// The usage line names the files, and the lines under it describe them.
std::string usage_of_files(const std::vector<argument>& arguments) {
  std::string names, descriptions;
  for (const argument& each : arguments) {
    if (each.is_option) continue;
    const bool is_required = each.default_text.empty();
    names += is_required ? " " + each.name : " [" + each.name + "]";
    descriptions +=
        "\n  " + each.name + ": " + each.help + (is_required ? "" : " (default: " + each.default_text + ")");
  }
  return names + (descriptions.empty() ? "" : "\n" + descriptions);
}

cxxopts::Options options_for(const std::string& purpose, const std::vector<argument>& arguments) {
  cxxopts::Options options(program_name, purpose + '\n');
  options.custom_help("[OPTION...]" + usage_of_files(arguments)).set_width(120);
  for (const argument& each : arguments)
    if (each.is_option)
      options.add_options()(each.name, each.help, cxxopts::value<std::string>()->default_value(each.default_text),
                            each.is_file ? "FILE" : "N");
  options.add_options()("h,help", "Show this text");
  return options;
}

bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code ignored;  // Reading or writing the file will report it.
  const auto whole = [&](const std::filesystem::path& path) {
    return weakly_canonical(absolute(path, ignored), ignored);
  };
  if (is_character_file(a, ignored)) return false;  // Such as /dev/null.
  return equivalent(a, b, ignored) || (!whole(a).empty() && whole(a) == whole(b));
}

// An output with the name of an input would destroy it, and a default name can be just that.
void require_distinct(const std::vector<std::string>& paths) {
  for (std::size_t later = 0; later < paths.size(); ++later)
    for (std::size_t earlier = 0; earlier < later; ++earlier)
      if (is_same_file(paths[earlier], paths[later]))
        throw usage_error(paths[later] + " would be overwritten, since it stands for two of the files");
}

void set_all(const std::vector<argument>& arguments, const cxxopts::ParseResult& given) {
  const std::vector<std::string>& words = given.unmatched();
  auto next = words.begin();
  std::vector<std::string> paths;
  for (const argument& each : arguments) {
    std::string word = each.default_text;
    if (each.is_option && given.count(each.name) > 0) word = given[each.name].as<std::string>();
    if (!each.is_option && next != words.end()) word = *next++;
    if (word.empty()) throw usage_error((each.is_option ? "the value of --" : "") + each.name + " is missing");
    if (each.is_file) paths.push_back(word);
    if (word != each.default_text) each.set(word);
  }
  if (next != words.end()) throw usage_error("'" + *next + "' is one argument too many");
  require_distinct(paths);
}

double milliseconds_for(const std::function<void()>& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

argument option(const std::string& name, int& value, int least, int most, const std::string& help) {
  return number_option(name, value, least, most, help);
}

argument option(const std::string& name, float& value, float least, float most, const std::string& help) {
  return number_option(name, value, least, most, help);
}

argument file(const std::string& name, std::string& path, const std::string& help) {
  return {name, help, path, false, true, [&path](const std::string& word) { path = word; }};
}

argument file_option(const std::string& name, std::string& path, const std::string& help) {
  argument option = file(name, path, help);
  option.is_option = true;
  return option;
}

void parse(int argc, char** argv, const std::string& purpose, const std::vector<argument>& arguments) try {
  program_name = argv[0];
  program_name.erase(0, program_name.find_last_of("/\\") + 1);
  cxxopts::Options options = options_for(purpose, arguments);
  const cxxopts::ParseResult given = options.parse(argc, argv);
  if (given.count("help") > 0) {
    std::cout << options.help();
    std::exit(0);
  }
  set_all(arguments, given);
} catch (const usage_error&) {
  throw;
} catch (const std::exception& error) {  // The name of cxxopts's own base class differs between its versions.
  throw usage_error(error.what());
}

void check(bool holds, const std::string& claim) {
  if (!holds) throw std::runtime_error("this check failed: " + claim);
  std::cout << "Checked: " << claim << '\n';
}

void compare_times(const std::function<void()>& on_device, const std::function<void()>& on_host) {
  const double first = milliseconds_for(on_device), again = milliseconds_for(on_device);
  const double host = milliseconds_for(on_host);
  std::printf("Device %.1f ms (%.1f ms the first time), plain loop on one core %.1f ms\n", again, first, host);
}

void show_progress(long long done, long long total) {
#if __has_include(<unistd.h>)
  static const bool is_terminal = isatty(STDERR_FILENO) != 0;
#else
  constexpr bool is_terminal = false;
#endif
  static long long shown = 0;
  const long long percent = is_terminal ? 100 * done / total : 10 * done / total * 10;
  const bool is_only_step = shown == 0 && done == total;
  if (percent != shown && !is_only_step)
    std::cerr << percent << "% done" << (is_terminal && done < total ? '\r' : '\n');
  shown = done < total ? percent : 0;
}

int fail(const std::exception& error) {
  const bool is_usage = dynamic_cast<const usage_error*>(&error) != nullptr;
  const bool is_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  std::cerr << program_name << ": " << (is_memory ? "there is not enough memory for this size" : error.what())
            << (is_usage ? "; see --help\n" : "\n");
  return is_usage ? 2 : 1;
}

}  // namespace example
