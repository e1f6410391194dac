// Reads the text that ir/printer.hpp writes, so that a pass can be run alone on IR from a test or from a dump.
// The library itself does not include this.
//
// Text written by hand may also name its values (`%sum`), leave out the `kernel` line and a construct's label, indent
// by any amount, and hold comments from `;` to the end of a line. Each statement's source position is its line of the
// text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/ir/printer.hpp"
#include "amp/ir/walk.hpp"
#include "amp/support/error.hpp"

namespace amp::detail::ir {

class parser {
 public:
  explicit parser(const std::string& text) {
    std::istringstream stream(text);
    unsigned number = 0;
    for (std::string each; std::getline(stream, each);) {
      line split{++number, each.find_first_not_of(' '), words_of(each)};
      if (!split.words.empty()) lines_.push_back(std::move(split));
    }
  }

  kernel run() && {
    kernel_.name = "parsed";
    while (next_ < lines_.size() && declare(lines_[next_].words)) ++next_;
    if (next_ < lines_.size()) kernel_.body = read_region();
    require(next_ == lines_.size(), "is indented less than the first statement");
    for_each_statement(kernel_.body, [&](statement& each) {
      if (is_construct(each) && each.immediate == kernel_label) each.immediate = kernel_.add_label();
    });
    return std::move(kernel_);
  }

 private:
  using word_list = std::vector<std::string>;

  struct line {
    unsigned number = 0;
    std::size_t indent = 0;
    word_list words;
  };

  // A quoted text is one word, and holds no quote of its own.
  static word_list words_of(const std::string& text) {
    word_list words;
    for (std::size_t at = 0; (at = text.find_first_not_of(" \r", at)) != std::string::npos && text[at] != ';';) {
      const std::size_t end = text.find_first_of(" \r;", text[at] == '"' ? text.find('"', at + 1) : at);
      words.push_back(text.substr(at, end - at));
      at = end;
    }
    return words;
  }

  void require(bool condition, const std::string& fault) const {
    if (!condition) throw runtime_exception("line " + std::to_string(lines_[next_].number) + " of the IR " + fault);
  }

  [[nodiscard]] const std::string& word(std::size_t position) const {
    require(position < lines_[next_].words.size(), "ends too soon");
    return lines_[next_].words[position];
  }

  [[nodiscard]] std::uint64_t integer(const std::string& text, int base = 0) const {
    char* end = nullptr;
    const std::uint64_t bits = std::strtoull(text.c_str(), &end, base);
    require(!text.empty() && *end == '\0', "has `" + text + "` where it needs an integer");
    return bits;
  }

  template <class Enumeration, class Names>
  [[nodiscard]] Enumeration named(const Names& names, const std::string& text, const char* what) const {
    const auto found = std::find(names.begin(), names.end(), text);
    require(found != names.end(), "has `" + text + "` where it needs " + what);
    return static_cast<Enumeration>(found - names.begin());
  }

  [[nodiscard]] type type_named(const std::string& text) const {
    const std::size_t cross = text.find('x');
    const std::uint64_t lanes = cross == std::string::npos ? 1 : integer(text.substr(cross + 1));
    require(lanes >= 1 && lanes <= 16, "has a vector of " + std::to_string(lanes) + " lanes");
    return {named<scalar>(scalar_names, text.substr(0, cross), "a type"), static_cast<std::uint8_t>(lanes)};
  }

  [[nodiscard]] operation operation_named(const std::string& text) const {
    std::vector<std::string_view> names;
    for (const operation_facts& each : operation_table) names.push_back(each.name);
    return named<operation>(names, text, "an operation");
  }

  [[nodiscard]] std::uint64_t constant_bits(scalar of, const std::string& text) const {
    if (!is_floating(of)) return with_type(of, [&]<class T>(T) { return to_bits(from_bits<T>(integer(text))); });
    if (text.starts_with('#')) return integer(text.substr(1));
    char* end = nullptr;
    const std::uint64_t bits =
        of == scalar::float32 ? to_bits(std::strtof(text.c_str(), &end)) : to_bits(std::strtod(text.c_str(), &end));
    require(!text.empty() && *end == '\0', "has `" + text + "` where it needs a number");
    return bits;
  }

  [[nodiscard]] std::string unquoted(const std::string& text) const {
    require(text.size() >= 2 && text.front() == '"' && text.back() == '"', "needs a format in quotes");
    std::string format;
    for (std::size_t at = 1; at + 1 < text.size(); at += text[at] == '\\' ? 3U : 1U)
      format += text[at] == '\\' ? static_cast<char>(integer(text.substr(at + 1, 2), 16)) : text[at];
    return format;
  }

  template <class Item>
  void add(std::vector<Item>& list, Item added) {
    require(integer(word(1)) == list.size(), "must declare number " + std::to_string(list.size()) + " first");
    list.push_back(std::move(added));
  }

  // Returns whether the line is a declaration.
  bool declare(const word_list& words) {
    if (words[0] == "kernel") {
      require(word(2) == "rank" && (words.size() <= 4 || word(4) == "tile"),
              "must be `kernel NAME rank N [tile N...]`");
      kernel_.name = word(1);
      kernel_.rank = static_cast<int>(integer(word(3)));
      for (std::size_t at = 5; at < words.size(); ++at) kernel_.tile.push_back(static_cast<int>(integer(word(at))));
    } else if (words[0] == "memory") {
      memory made{named<address_space>(space_names, word(2), "an address space")};
      if (words.size() == 4) made.bytes = static_cast<std::size_t>(integer(word(3)));
      if (words.size() > 4) made.view_start = static_cast<std::uint32_t>(integer(word(4)));
      made.starts_at_view = made.view_start && word(3) == "from";
      add(kernel_.memories, made);
    } else if (words[0] == "parameter") {
      add(kernel_.parameters, type_named(word(2)).element);
    } else if (words[0] == "format") {
      add(kernel_.formats, unquoted(word(2)));
    } else if (words[0] == "variable") {
      add(kernel_.variables,
          {type_named(word(2)), named<variable_kind>(variable_kind_names, word(3), "a kind of variable")});
    } else {
      return false;
    }
    return true;
  }

  // The lines from the next one on that are indented as it is, with their contents.
  region read_region() {
    region statements;
    const std::size_t indent = lines_[next_].indent;
    const auto read_contents = [&] {
      return ++next_ < lines_.size() && lines_[next_].indent > indent ? read_region() : region{};
    };
    while (next_ < lines_.size() && lines_[next_].indent >= indent) {
      require(lines_[next_].indent == indent, "is not indented like the statement before it");
      if (word(0) == "otherwise") {
        require(!statements.empty() && statements.back().op == operation::branch, "follows no branch");
        statements.back().otherwise = read_contents();
      } else if (statement& added = statements.emplace_back(read_statement()); is_construct(added)) {
        added.body = read_contents();
      } else {
        ++next_;
      }
    }
    return statements;
  }

  statement read_statement() {
    const bool has_result = word(0).starts_with('%');
    require(!has_result || (word(0).ends_with(':') && word(2) == "="), "must begin `%NAME: TYPE =`");
    const type of = has_result ? type_named(word(1)) : type{};
    const std::size_t first = has_result ? 3 : 0;
    const std::string& head = word(first);
    const std::size_t bracket = head.find('[');

    statement made{.op = operation_named(head.substr(0, bracket)), .where = {"IR", lines_[next_].number}};
    if (bracket != std::string::npos) {
      require(head.back() == ']', "lacks a closing bracket");
      const std::string immediate = head.substr(bracket + 1, head.size() - bracket - 2);
      made.immediate = made.op == operation::constant ? constant_bits(of.element, immediate) : integer(immediate);
    }
    if (is_construct(made)) kernel_.labels = std::max(kernel_.labels, static_cast<label>(made.immediate + 1));
    for (std::size_t at = first + 1; at < lines_[next_].words.size(); ++at) {
      const auto found = values_.find(word(at));
      require(found != values_.end(), "uses " + word(at) + ", which is not defined before it");
      made.operands.push_back(found->second);
    }
    if (has_result) {
      made.result = kernel_.add_value(of);
      const std::string name = word(0).substr(0, word(0).size() - 1);
      require(values_.emplace(name, made.result).second, "defines " + name + " again");
    }
    return made;
  }

  std::vector<line> lines_;
  std::size_t next_ = 0;
  kernel kernel_;
  std::map<std::string, value> values_;
};

// Values are numbered in the order of their definitions. Throws a runtime_exception that names the line of a mistake in
// the syntax; whether the types fit is for `verify` to say.
inline kernel parse(const std::string& text) { return parser(text).run(); }

}  // namespace amp::detail::ir
