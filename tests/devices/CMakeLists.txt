# These tests share the runtime's fixtures, which take POSIX.
if(NOT UNIX)
  return()
endif()

# The proof comes before the code generator, so one output is enough. PoCL is asked for six compute units.
add_catch_program(devices)
set_target_properties(test_devices PROPERTIES UNITY_BUILD ${AMP_UNITY_LIBRARY})
add_test(NAME devices COMMAND test_devices)
set_tests_properties(devices PROPERTIES TIMEOUT 600 ENVIRONMENT
                     "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache;POCL_MAX_PTHREAD_COUNT=6")
