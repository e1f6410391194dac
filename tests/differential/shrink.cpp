// Makes a failing program smaller, one node at a time.
#include <algorithm>

#include "program.hpp"
#include "support/undefined_behaviour.hpp"

namespace differential {
namespace {

bool is_atom(const node& n) {
  return n.is == kind::host || n.is == kind::flat_index || n.is == kind::plain_copy || n.is == kind::plain_alias ||
         n.is == kind::plain_assign;
}

// A subscript that keeps work-items apart. Losing it could make a race that no order of work-items reveals.
bool separates(const node& n) {
  if (n.is == kind::flat_index || n.is == kind::coordinate) return true;
  return (n.is == kind::binary || n.is == kind::convert) &&
         std::any_of(n.children.begin(), n.children.end(), separates);
}

// Smaller nodes that could stand where this one does.
std::vector<node> replacements(const node& n) {
  std::vector<node> found;
  if (is_statement(n.is) && (n.is != kind::block || !n.children.empty())) found.emplace_back();
  if (is_value(n.is) && n.is != kind::constant) found.push_back({kind::constant, n.type, 0});
  if (n.is == kind::block || is_atom(n)) return found;
  for (const node& child : n.children) {
    const bool same_sort = is_statement(n.is) == is_statement(child.is) && is_value(n.is) == is_value(child.is);
    if (same_sort && n.is != kind::member && (is_statement(n.is) || child.type == n.type)) found.push_back(child);
  }
  return found;
}

class shrinker {
 public:
  shrinker(program& whole, const std::function<bool(const program&)>& fails) : whole_(whole), fails_(fails) {}

  // Returns whether anything became smaller.
  bool pass() {
    progressed_ = false;
    for (std::size_t i = whole_.launches.size(); i-- > 0 && whole_.launches.size() > 1;) {
      std::vector<launch> fewer = whole_.launches;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
      attempt(whole_.launches, fewer);
    }
    visit(whole_.body);
    for (function& helper : whole_.helpers) visit(helper.body);
    return progressed_;
  }

 private:
  void visit(node& n) {
    for (const node& smaller : replacements(n))
      if (attempt(n, smaller)) return visit(n);
    if (is_atom(n)) return;
    const bool is_shared = n.is == kind::element || n.is == kind::grid_element || n.is == kind::tile_element;
    for (std::size_t i = n.is == kind::host_loop ? 1 : 0; i < n.children.size(); ++i)
      if (!is_shared || !separates(n[i])) visit(n.children[i]);
  }

  template <class Part>
  bool attempt(Part& part, Part smaller) {
    std::swap(part, smaller);
    if (still_fails()) return progressed_ = true;
    std::swap(part, smaller);
    return false;
  }

  [[nodiscard]] bool still_fails() const try { return fails_(whole_); } catch (const testing::undefined_behaviour&) {
    return false;
  }

  program& whole_;
  const std::function<bool(const program&)>& fails_;
  bool progressed_ = false;
};

}  // namespace

program shrink(program failing, const std::function<bool(const program&)>& fails) {
  for (shrinker search(failing, fails); search.pass();) continue;
  return failing;
}

}  // namespace differential
