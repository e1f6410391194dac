# A user's project, which finds ampcl in the given way.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)
enable_testing()

if(way STREQUAL "find_package")
  find_package(ampcl 0.1 REQUIRED COMPONENTS clblast)  # Found, and not linked: the core needs none of it.
elseif(way STREQUAL "fetch_content")
  include(FetchContent)
  FetchContent_Declare(ampcl GIT_REPOSITORY "${ampcl_location}" GIT_TAG main)
  FetchContent_MakeAvailable(ampcl)
else()
  add_subdirectory("${ampcl_location}" ampcl)
endif()

if(CMAKE_CXX_STANDARD OR CMAKE_CXX_COMPILER_LAUNCHER)
  message(FATAL_ERROR "ampcl changed this project's settings")
endif()

if(way STREQUAL "find_package")
  # Two translation units and a shared library, each with its own inline copy of the runtime, and that hidden.
  set(CMAKE_CXX_VISIBILITY_PRESET hidden)
  set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
  add_library(doubling SHARED doubling.cpp)
  target_link_libraries(doubling PUBLIC ampcl::ampcl)
  add_executable(program sharing.cpp successor.cpp)
  target_link_libraries(program PRIVATE doubling)
else()
  add_executable(program squares.cpp)
  target_compile_definitions(program PRIVATE AMP_COMPILED)
  target_link_libraries(program PRIVATE "${archive}" ampcl::ampcl)
endif()
add_test(NAME program COMMAND program)
