# Each example checks its own answer, so each is a test too.

set_property(DIRECTORY PROPERTY LABELS thorough)

find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
find_package(cxxopts 3.0 REQUIRED)

add_library(example_support STATIC support/example.cpp support/orientation.cpp support/picture.cpp)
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

add_example(devices)
add_example(hello)
add_example(axpy --size 1001)
add_example(transpose --rows 50 --columns 35)
add_example(reduction --size 70001)
add_example(matrix_product --size 50)
add_example(julia --width 161 --height 100)
add_example(black_scholes --paths 100000)
add_example(nbody --stars 100 --steps 100)
add_example(molecules --side 8 --steps 50)
add_example(alignment --reads 100 --references 3)
add_example(filter "${CMAKE_CURRENT_SOURCE_DIR}/support/grey_and_alpha.png")
add_example(spectrum --rate 8192)
add_example(path_tracer --width 160 --height 90 --samples 4)

# These two take far longer to optimise than their tests take to run.
set(quick_to_test $<$<AND:$<BOOL:${AMP_BUILD_TESTS}>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-O0>)

if(TARGET ampcl::mpi)
  add_executable(heat heat.cpp)
  target_link_libraries(heat PRIVATE example_support ampcl::mpi)
  target_compile_options(heat PRIVATE ${quick_to_test})
  add_test(NAME example.heat COMMAND bash "${PROJECT_SOURCE_DIR}/tests/mpi/same_bits.sh" $<TARGET_FILE:heat>)
  set_tests_properties(example.heat PROPERTIES TIMEOUT 600 ENVIRONMENT "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
endif()

add_subdirectory(opengl)

function(expect_output name pattern)
  add_test(NAME example.${name} COMMAND ${ARGN})
  set_tests_properties(example.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}"
                                                  ENVIRONMENT "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
endfunction()

expect_output(help "Usage:.*OUTPUT.*--width N .*default: 1600" julia --help)
expect_output(bad_number "--width needs a whole number from 1 to 16384, not '3x'" julia --width 3x)
expect_output(no_input "INPUT is missing" filter)
expect_output(input_as_output "edges.png would be overwritten" filter ./edges.png)
expect_output(not_a_picture "not a PNG or JPEG" filter "${CMAKE_CURRENT_LIST_FILE}")
expect_output(two_inputs "'second.png' is one argument too many" filter first.png second.png)
expect_output(no_folder "^julia: cannot write absent/julia.png: " julia absent/julia.png)
expect_output(sideways ": 23 x 37 x 1.*Wrote upright_edges.png" filter "${CMAKE_CURRENT_SOURCE_DIR}/support/sideways.jpg"
              --blurred upright_blurred.png --edges upright_edges.png)
