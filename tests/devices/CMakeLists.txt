# These tests share the runtime's fixtures, which take POSIX.
if(NOT UNIX)
  return()
endif()

# The proof comes before the code generator, so one output is enough. The CPU is asked for six compute units.
add_catch_program(devices)
set_target_properties(test_devices PROPERTIES UNITY_BUILD ${AMP_UNITY_LIBRARY})
add_test(NAME devices COMMAND test_devices)
set_tests_properties(devices PROPERTIES TIMEOUT 600 ENVIRONMENT
                     "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache;POCL_MAX_PTHREAD_COUNT=6;AMP_THREADS=6")
add_test_on_driver(devices.opencl test_devices)
set_property(TEST devices.opencl APPEND PROPERTY ENVIRONMENT POCL_MAX_PTHREAD_COUNT=6)
