// The entry point of every Catch2 program.
#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"

#include "amp/launch/test_hooks.hpp"

int main(int count, char** arguments) {
  // The programs share a kernel cache, through which one run would otherwise change what the next builds.
  amp::detail::launch::hooks().remembers_values = false;
  return Catch::Session().run(count, arguments);
}
