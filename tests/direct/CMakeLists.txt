# The parts of the direct back end. tests/runtime/direct.cpp sees it from outside a process.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  return()
endif()

add_catch_program(direct)
add_test(NAME direct COMMAND test_direct)
set_tests_properties(direct PROPERTIES TIMEOUT 600 ENVIRONMENT "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
