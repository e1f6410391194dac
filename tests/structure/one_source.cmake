# src/ampcl.cpp must include every file of definitions. Usage: cmake -Droot=CHECKOUT -P one_source.cmake
cmake_minimum_required(VERSION 3.21)

file(GLOB_RECURSE expected RELATIVE "${root}/include" "${root}/include/amp/*.ipp")
file(STRINGS "${root}/src/ampcl.cpp" included REGEX "^#include")
list(TRANSFORM included REPLACE "^#include \"(.*)\"$" "\\1")
list(SORT expected)
list(SORT included)
if(NOT expected OR NOT included STREQUAL expected)
  message(FATAL_ERROR "src/ampcl.cpp must include exactly these: ${expected}")
endif()
