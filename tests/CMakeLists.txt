# Each folder here becomes one Catch2 program, test_<folder>, unless it has a CMakeLists.txt of its own.

find_package(Catch2 REQUIRED)

# Under clang, -Wconversion includes these two. Only the library is held to them.
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  add_compile_options(-Wno-sign-conversion -Wno-implicit-int-float-conversion)
endif()

add_library(test_main OBJECT support/main.cpp)
target_include_directories(test_main PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_main PUBLIC Catch2::Catch2 PRIVATE ampcl::compiled)

# Tests take far longer to compile than to run, so only the library under them is optimised.
set(unoptimised $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
target_compile_options(test_main PUBLIC ${unoptimised})

# Holds the precompiled header. Except in a build from scratch it leaves out ampcl's, to outlive changes to them.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(test_precompiled OBJECT "${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp")
target_link_libraries(test_precompiled PRIVATE test_main ampcl::ampcl)
target_compile_definitions(test_precompiled PRIVATE AMP_COMPILED)
target_precompile_headers(
  test_precompiled PRIVATE <support/catch.hpp> <algorithm> <array> <cmath> <complex> <functional> <future> <map>
  <memory> <numeric> <optional> <span> <sstream> <string> <thread> <unordered_map> <vector>)
if(AMP_UNITY_LIBRARY)
  target_precompile_headers(test_precompiled PRIVATE <amp/amp.hpp>)
endif()

# Builds the folder's sources into test_<folder>.
function(add_catch_program folder)
  file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/${folder}/*.cpp")
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE test_main ampcl::compiled)
  target_precompile_headers(test_${folder} REUSE_FROM test_precompiled)
  set_target_properties(test_${folder} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endfunction()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.cpp */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
list(REMOVE_ITEM folders support)
set(AMP_TEST_FOLDERS "" CACHE STRING "The folders of tests/ to build; by default all")
if(AMP_TEST_FOLDERS)
  set(folders ${AMP_TEST_FOLDERS})
endif()
foreach(folder IN LISTS folders)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    add_subdirectory(${folder})
  else()
    add_catch_program(${folder})
    add_test_of_both_outputs(${folder} test_${folder})
  endif()
endforeach()

# The algorithms on a device that allows 32 work-items, where they fall back on their CPU forms.
if(TARGET test_algorithm)
  add_test_on_driver(algorithm.narrow test_algorithm "~[large]")
  set_property(TEST algorithm.narrow APPEND PROPERTY ENVIRONMENT AMP_VECTORIZE=0 POCL_MAX_WORK_GROUP_SIZE=32)
endif()
