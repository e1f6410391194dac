#include "edits.hpp"

#include <llvm/Support/Regex.h>

namespace amp::port::porter {
namespace {

// No source or path has this character in it. It stands before, between and after the parts of a quote.
constexpr char quote_mark = '\1';
constexpr unsigned outermost = static_cast<unsigned>(depth::all);

// What must be at global scope closes a namespace and opens it again, and often nothing follows in it.
void drop_empty_namespaces(rewritten_file& file) {
  const llvm::Regex empty("\n(namespace[A-Za-z0-9_: ]*) \\{[\r\n]+\\}  // \\1\r?\n(\r?\n)?");
  for (SmallVector<StringRef> found; empty.match(file.text, &found);) {
    const auto start = static_cast<std::size_t>(found[0].data() - file.text.data()) + 1;
    const auto first =
        file.old_lines.begin() + static_cast<std::ptrdiff_t>(StringRef(file.text).take_front(start).count('\n'));
    file.old_lines.erase(first, first + static_cast<std::ptrdiff_t>(found[0].count('\n') - 1));
    file.text.erase(start, found[0].size() - 1);
  }
}

}  // namespace

std::string quote(layer in, const span& where, depth limit) {
  const std::string mark(1, quote_mark);
  return mark + std::to_string(static_cast<int>(in)) + mark + where.file + mark + std::to_string(where.begin) + mark +
         std::to_string(where.end) + mark + std::to_string(static_cast<unsigned>(limit)) + mark;
}

bool edits::place::operator<(const place& other) const {
  return std::tie(in, where.file, where.begin, other.where.end, other.level) <
         std::tie(other.in, other.where.file, other.where.begin, where.end, level);
}

void edits::add(layer in, const span& where, depth level, const change& wanted) {
  const auto [entry, is_new] = changes_.try_emplace({in, where, static_cast<unsigned>(level)}, wanted);
  if (is_new || entry->second == wanted) return;
  entry->second.reset();
  report(where,
         "this is part of a template or macro whose uses need different changes, so it is left alone. Write it so "
         "that it serves them all, or give each use a version of its own.");
}

std::set<std::string> edits::changed_files() const {
  std::set<std::string> all;
  for (const auto& [at, wanted] : changes_)
    if (at.in == layer::original) all.insert(at.where.file);
  for (const auto& [file, text] : files_.repaired()) all.insert(file);
  return all;
}

class edits::writer {
 public:
  writer(edits& all, const std::string& file)
      : all_(all), line_end_(StringRef(all.files_.text_of(file)).contains("\r\n") ? "\r\n" : "\n") {}

  // Writes `range` with the changes inside it. Of the changes to the whole of it, only those below `limit` apply.
  void write(layer in, const span& range, unsigned limit) {
    unsigned done = range.begin;
    for (auto next = all_.changes_.lower_bound({in, range, outermost}); next != all_.changes_.end(); ++next) {
      const auto& [at, wanted] = *next;
      if (at.in != in || at.where.file != range.file || at.where.begin >= range.end) break;
      if (wanted && at.where.begin < done && done < at.where.end && range.contains(at.where) && at.where != range)
        all_.report(at.where, "two changes overlap here, and one of them is not made. Compare this with the original.");
      if (!wanted || !range.from(done).contains(at.where) || (at.where == range && at.level >= limit)) continue;
      copy(range.from(done).to(at.where.begin));
      expand(wanted->before, at);
      wanted->instead ? expand(*wanted->instead, at) : write(in, at.where, at.level);
      expand(wanted->after, at);
      done = at.where.end;
    }
    copy(range.from(done));
  }

  rewritten_file result{"", {1}};

 private:
  void copy(const span& range) {
    line_ = result.old_lines.back() = all_.files_.line_of(range);
    for (const char c : all_.files_.text_of(range)) {
      result.text += c;
      if (c == '\n') result.old_lines.push_back(++line_);
    }
  }

  void insert(StringRef text) {
    for (const char c : text) {
      if (c == '\n') result.old_lines.push_back(line_);
      if (c != '\r') result.text += c == '\n' ? line_end_ : std::string(1, c);
    }
  }

  void expand(StringRef text, const place& owner) {
    SmallVector<StringRef> parts;
    text.split(parts, quote_mark);
    insert(parts[0]);
    for (std::size_t at = 1; at < parts.size(); at += 6) {
      const auto number = [&](std::size_t part) { return static_cast<unsigned>(std::stoul(parts[at + part].str())); };
      const auto in = static_cast<layer>(number(0));
      const span range{parts[at + 1].str(), number(2), number(3)};
      write(in, range, in == owner.in && range == owner.where ? std::min(owner.level, number(4)) : number(4));
      insert(parts[at + 5]);
    }
  }

  edits& all_;
  std::string line_end_;
  unsigned line_ = 1;
};

rewritten_file edits::apply(const std::string& file) {
  writer out(*this, file);
  out.write(layer::original, files_.whole(file), outermost);
  drop_empty_namespaces(out.result);
  return std::move(out.result);
}

}  // namespace amp::port::porter
