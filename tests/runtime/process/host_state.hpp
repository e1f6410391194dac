// Scenarios in which the application has signal handlers, floating-point modes, children or limits of its own.
#pragma once

#include <string_view>

// Does nothing if there is none of that name.
void run_host_state_scenario(std::string_view name);
