// Runs a scenario of process/scenarios.cpp in a process of its own.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>

#include "runtime/fixtures.hpp"

// What the scenario printed, followed by a mark if it failed or crashed.
inline std::string run(const std::string& environment, const std::string& scenario,
                       const std::string& program = "direct") {
  const std::string command = "AMP_DEVICE=" + std::string(opencl_device().device_path) + ' ' + environment +
                              " '" PROCESS_FOLDER "/process_" + program + "' " + scenario + " 2>&1";
  std::FILE* const output = popen(command.c_str(), "r");
  std::string text;
  for (int each = std::fgetc(output); each != EOF; each = std::fgetc(output)) text += static_cast<char>(each);
  return pclose(output) == 0 ? text : text + " [failed]";
}

inline std::string set(const std::string& variable, const std::filesystem::path& path) {
  return variable + "='" + path.string() + "' ";
}

// What the scenario "launch" prints.
inline const std::string built = "result 1 built 1 hits 0", cached = "result 1 built 0 hits 1";
