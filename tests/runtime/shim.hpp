// Stands between the library and the OpenCL loader, to fail chosen calls and count the objects that are alive.
#pragma once

#include <string>

namespace shim {

// Lets `calls` calls through, and fails the next with `status`; if `lasting`, every later one too.
void fail_after(int calls, int status, bool lasting);

// Stops failing. Gives the name of the first function that was made to fail, or nothing.
std::string heal();

// Objects made or retained, less those released.
long references();

}  // namespace shim
