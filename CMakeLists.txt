cmake_minimum_required(VERSION 3.21)

file(STRINGS include/amp/version.hpp version REGEX "^#define AMP_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
project(
  ampcl
  VERSION ${version}
  DESCRIPTION "C++ AMP style kernels in plain C++, on OpenCL"
  LANGUAGES CXX)

option(AMP_BUILD_TESTS "Build the tests (needs Catch2)" OFF)
option(AMP_THOROUGH_TESTS "With the tests, those that are slow to build or run too" ON)
option(AMP_BUILD_EXAMPLES "Build the examples (needs cxxopts and stb)" OFF)
option(AMP_BUILD_BENCHMARKS "Build the benchmarks (needs Google Benchmark)" OFF)
option(AMP_BUILD_PORT_TOOL "Build ampcl-port (needs the libraries of clang 14)" OFF)
option(AMP_WITH_MPI "Define ampcl::mpi, and fail if there is no MPI" OFF)
option(AMP_INSTALL "Generate the install rules" ${PROJECT_IS_TOP_LEVEL})

include(GNUInstallDirs)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

add_library(ampcl INTERFACE)
add_library(ampcl::ampcl ALIAS ampcl)
target_compile_features(ampcl INTERFACE cxx_std_20)
target_include_directories(ampcl INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_options(ampcl INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/Zc:preprocessor /bigobj>)
target_link_libraries(ampcl INTERFACE OpenCL::OpenCL Threads::Threads)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/development.cmake)
endif()

include(cmake/compiled.cmake)
ampcl_add_compiled_library("${PROJECT_SOURCE_DIR}/include")
if(AMP_UNITY_LIBRARY)
  set_target_properties(ampcl_compiled PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
endif()

include(cmake/clblast.cmake)
if(AMP_WITH_MPI OR AMP_BUILD_TESTS OR AMP_BUILD_EXAMPLES OR AMP_BUILD_BENCHMARKS)
  include(cmake/mpi.cmake)
endif()
if(AMP_WITH_MPI AND NOT TARGET ampcl::mpi)
  message(FATAL_ERROR "AMP_WITH_MPI is on, but no MPI was found. On Debian, install libopenmpi-dev.")
endif()

if(AMP_INSTALL)
  include(cmake/install.cmake)
endif()
if(AMP_BUILD_PORT_TOOL)
  add_subdirectory(tools/port)
endif()
if(AMP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(AMP_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(AMP_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
