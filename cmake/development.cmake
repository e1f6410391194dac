# Settings for work on ampcl itself. A project that consumes ampcl never sees them.

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20 CACHE STRING "The C++ standard to build with")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(AMP_CCACHE ccache)
if(AMP_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${AMP_CCACHE}")
endif()

option(AMP_WARNINGS_AS_ERRORS "Fail the build on any warning" OFF)
if(MSVC)
  set(AMP_WARNINGS /W4 /permissive- $<$<BOOL:${AMP_WARNINGS_AS_ERRORS}>:/WX>)
else()
  set(AMP_WARNINGS -Wall -Wextra -Wpedantic -Wconversion $<$<BOOL:${AMP_WARNINGS_AS_ERRORS}>:-Werror>)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${AMP_WARNINGS}>")

option(AMP_UNITY_LIBRARY "Build ampcl::compiled in a few large pieces: quicker from scratch, slower to rebuild" OFF)

function(add_test_on_driver name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 LABELS thorough ENVIRONMENT
                       "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache;AMP_BACKEND=opencl;AMP_VECTORIZE=1")
endfunction()

# Registers the command as the tests <name>.vectorised and <name>.scalar, one for each output of the code generator.
# The first runs on the direct back end where there is one, so the thorough test <name>.opencl repeats it on a driver.
function(add_test_of_both_outputs name)
  add_test(NAME ${name}.vectorised COMMAND ${ARGN})
  add_test(NAME ${name}.scalar COMMAND ${ARGN})
  set(cache "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
  set_tests_properties(${name}.vectorised PROPERTIES TIMEOUT 600 ENVIRONMENT "${cache};AMP_VECTORIZE=1")
  set_tests_properties(${name}.scalar PROPERTIES TIMEOUT 600 ENVIRONMENT "${cache};AMP_VECTORIZE=0")
  get_directory_property(labels LABELS)
  if(NOT "thorough" IN_LIST labels)
    add_test_on_driver(${name}.opencl ${ARGN})
  endif()
endfunction()
