// A whole program, written once with ampcl and once with OpenMP.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace bench::programs {

// Its constructor makes the input. Both versions are run equally often, so a simulation may go on from run to run.
class program {
 public:
  virtual ~program() = default;

  virtual void with_ampcl() = 0;  // Returns once the result is ready.
  virtual void with_twin() = 0;
  [[nodiscard]] virtual const char* twin_name() const { return "OpenMP"; }
  [[nodiscard]] virtual bool results_agree() = 0;
};

inline std::map<std::string, std::function<std::unique_ptr<program>()>>& all() {
  static std::map<std::string, std::function<std::unique_ptr<program>()>> makers;
  return makers;
}

// Each file calls this to initialise a constant of its own.
template <class Program>
bool add(const std::string& name) {
  return all().emplace(name, [] { return std::make_unique<Program>(); }).second;
}

}  // namespace bench::programs
