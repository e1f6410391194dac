# These tests start processes and stand in for OpenCL's entry points, which takes POSIX.
if(NOT UNIX)
  return()
endif()

# The scenarios that need a process of their own, linked once directly and once through a shared library.
add_library(process_scenarios OBJECT process/scenarios.cpp)
set_target_properties(process_scenarios PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(process_scenarios PRIVATE ${unoptimised})
target_link_libraries(process_scenarios PUBLIC ampcl::compiled)
add_library(process_library SHARED)
target_link_libraries(process_library PRIVATE process_scenarios)
add_executable(process_direct process/main.cpp)
target_link_libraries(process_direct PRIVATE process_scenarios)
add_executable(process_shared process/main.cpp)
target_link_libraries(process_shared PRIVATE process_library)

add_catch_program(runtime)
target_link_libraries(test_runtime PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(test_runtime process_direct process_shared)
set_property(SOURCE processes.cpp PROPERTY COMPILE_DEFINITIONS PROCESS_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

# Nothing here depends on the form of the generated code, so it runs once. PoCL is asked for two devices.
add_test(NAME runtime COMMAND test_runtime)
set_tests_properties(runtime PROPERTIES TIMEOUT 600 ENVIRONMENT
                     "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache;POCL_DEVICES=pthread pthread")
