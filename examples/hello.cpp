// A first kernel: a lambda that runs once for each index of an extent.
#include <amp/amp.hpp>

#include <iostream>
#include <string>

#include "support/example.hpp"

int main(int argc, char** argv) try {
  example::parse(argc, argv, "Decodes a greeting, with one work-item for each letter.");

  std::string text = "Gdkkn+\037vnqkc";
  const amp::array_view<char> letters(text);  // A view moves the data to whoever uses it next.

  amp::parallel_for_each(letters.extent, [=](amp::index<1> idx) {
    letters[idx] += 1;
    if (idx[0] == 0) amp::printf("Hello from work-item %d of %d\n", idx[0], letters.extent[0]);
  });
  letters.synchronize();  // Waits for the kernel, and brings `text` up to date.

  std::cout << text << '\n';
  example::check(text == "Hello, world", "every letter is decoded");
} catch (const std::exception& error) {
  return example::fail(error);
}
