# These tests start processes and stand in for OpenCL's entry points, which takes POSIX.
if(NOT UNIX)
  return()
endif()

# The scenarios that need a process of their own, linked once directly and once through a shared library.
add_library(process_scenarios OBJECT process/host_state.cpp process/scenarios.cpp)
set_target_properties(process_scenarios PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(process_scenarios PRIVATE ${unoptimised})
target_link_libraries(process_scenarios PUBLIC ampcl::compiled)
add_library(process_library SHARED)
target_link_libraries(process_library PRIVATE process_scenarios)
add_executable(process_direct process/main.cpp)
target_link_libraries(process_direct PRIVATE process_scenarios)
add_executable(process_shared process/main.cpp)
target_link_libraries(process_shared PRIVATE process_library)

# A library that dlclose can unload. GCC's unique symbols would prevent that.
add_library(process_plugin MODULE process/plugin.cpp)
set_target_properties(process_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_compile_options(process_plugin PRIVATE ${unoptimised} $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
target_link_libraries(process_plugin PRIVATE ampcl::ampcl)

add_catch_program(runtime)
target_link_libraries(test_runtime PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(test_runtime process_direct process_shared process_plugin)
set_property(SOURCE direct.cpp processes.cpp PROPERTY COMPILE_DEFINITIONS PROCESS_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

# Nothing here depends on the form of the generated code, so it has one. PoCL is asked for two devices.
add_test(NAME runtime COMMAND test_runtime)
set_tests_properties(runtime PROPERTIES TIMEOUT 600 ENVIRONMENT
                     "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache;POCL_DEVICES=pthread pthread;AMP_BACKEND=opencl")

# Again on the direct back end, where there is one, less the cases that watch or stand in for a driver.
add_test(NAME runtime.direct COMMAND test_runtime "~[driver]")
set_tests_properties(runtime.direct PROPERTIES TIMEOUT 600 ENVIRONMENT "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")

# The model again, over the devices of two platforms: PoCL's, and Oclgrind's, which has memory of its own.
find_library(AMP_OCLGRIND_DRIVER oclgrind-rt-icd PATH_SUFFIXES oclgrind)
if(AMP_OCLGRIND_DRIVER AND EXISTS /etc/OpenCL/vendors/pocl.icd)
  set(vendors "${CMAKE_CURRENT_BINARY_DIR}/two-platforms")
  file(COPY /etc/OpenCL/vendors/pocl.icd DESTINATION "${vendors}")
  file(CONFIGURE OUTPUT "${vendors}/oclgrind.icd" CONTENT "${AMP_OCLGRIND_DRIVER}\n")
  add_test(NAME runtime.two_platforms COMMAND test_runtime "random use of views*")
  set(environment "OCL_ICD_VENDORS=${vendors}" AMP_TEST_PLATFORMS=2 AMP_TEST_SEEDS=5)
  set_tests_properties(runtime.two_platforms PROPERTIES TIMEOUT 600 ENVIRONMENT
                       "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache;${environment}")
endif()
