# Each example checks its own answer, so each is a test too.

find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
find_package(cxxopts 3.0 REQUIRED)

add_library(example_support STATIC support/example.cpp support/picture.cpp)
target_include_directories(example_support SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
target_link_libraries(example_support PUBLIC ampcl::compiled PRIVATE cxxopts::cxxopts)

# Kernels never fuse a product with a sum. Hosts that do likewise get the same bits.
target_compile_options(example_support PUBLIC $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)

# Builds <name>.cpp, and tests it with any further arguments, which keep the run short.
function(add_example name)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE example_support)
  add_test(NAME example.${name} COMMAND ${name} ${ARGN})
  set_tests_properties(example.${name} PROPERTIES TIMEOUT 600
                                                  ENVIRONMENT "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
endfunction()

add_example(demo)
add_example(path_tracer --width 160 --height 90 --samples 4)
