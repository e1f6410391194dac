# Each source file here is a program that checks its own answer, so each is a test too.

find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)

add_library(example_support STATIC support/picture.cpp)
target_include_directories(example_support SYSTEM PUBLIC "${STB_INCLUDE_DIR}")
target_link_libraries(example_support PUBLIC ampcl::compiled)

# Kernels never fuse a product with a sum. Hosts that do likewise get the same bits.
target_compile_options(example_support PUBLIC $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE example_support)
  add_test(NAME example.${name} COMMAND ${name})
  set_tests_properties(example.${name} PROPERTIES ENVIRONMENT "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
endforeach()
