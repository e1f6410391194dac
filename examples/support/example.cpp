#include "example.hpp"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <set>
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
  return {name, help, text_of(value), true, set};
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
      options.add_options()(each.name, each.help, cxxopts::value<std::string>()->default_value(each.default_text), "N");
  options.add_options()("h,help", "Show this text");
  return options;
}

// An output with the name of an input would destroy it, and a default name can be just that.
void require_distinct(const std::vector<std::string>& paths) {
  std::set<std::filesystem::path> seen;
  for (const std::string& path : paths) {
    std::error_code ignored;  // Reading or writing the file will report it.
    const auto whole = std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
    if (!whole.empty() && !seen.insert(whole).second)
      throw usage_error(path + " would be overwritten, since it stands for two of the files");
  }
}

void set_all(const std::vector<argument>& arguments, const cxxopts::ParseResult& given) {
  std::vector<std::string> paths = given.unmatched();
  std::size_t place = 0;
  for (const argument& each : arguments) {
    if (each.is_option) {
      if (given.count(each.name) > 0) each.set(given[each.name].as<std::string>());
      continue;
    }
    if (place == paths.size()) paths.push_back(each.default_text);
    if (paths[place].empty()) throw usage_error(each.name + " is missing");
    each.set(paths[place++]);
  }
  if (place < paths.size()) throw usage_error("'" + paths[place] + "' is one argument too many");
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
  return {name, help, path, false, [&path](const std::string& word) { path = word; }};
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
  std::cerr << program_name << ": " << error.what() << (is_usage ? "; see --help\n" : "\n");
  return is_usage ? 2 : 1;
}

}  // namespace example
