# bench_programs times whole programs beside their OpenMP twins.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(bench_programs ${sources})
target_link_libraries(bench_programs PRIVATE ampcl::compiled OpenMP::OpenMP_CXX)
set_target_properties(bench_programs PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")

# Without the last two, the twins' loops with a square root or a choice would stay scalar.
target_compile_options(bench_programs PRIVATE -O3 -march=native -fno-math-errno -fno-trapping-math)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  target_compile_options(bench_programs PRIVATE -Wno-sign-conversion -Wno-implicit-int-float-conversion)
endif()

add_test(NAME bench.programs_agree COMMAND bench_programs --check)
set_tests_properties(bench.programs_agree PROPERTIES ENVIRONMENT "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
