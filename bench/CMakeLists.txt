# bench times kernels. The OpenMP and ISPC baselines are modules that it loads, since each is built in several ways.

set_property(DIRECTORY PROPERTY LABELS thorough)

find_package(benchmark REQUIRED)
find_package(OpenMP COMPONENTS CXX)
find_program(AMP_ISPC ispc)

include_directories("${CMAKE_CURRENT_SOURCE_DIR}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp harness/*.cpp kernels/*.cpp measures/*.cpp vendors/*.cpp)
add_executable(bench ${sources})
target_link_libraries(bench PRIVATE ampcl::compiled benchmark::benchmark ${CMAKE_DL_LIBS})
target_compile_definitions(bench PRIVATE BENCH_SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
                                         BENCH_MODULE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

function(add_baseline name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX ".module")
  target_compile_options(${name} PRIVATE -O3 -march=native -ffp-contract=fast)
  target_link_libraries(${name} PRIVATE OpenMP::OpenMP_CXX)
  add_dependencies(bench ${name})
endfunction()

if(OpenMP_CXX_FOUND)
  add_baseline(openmp baselines/openmp.cpp baselines/peaks.cpp)
  add_baseline(fast_math baselines/openmp.cpp)
  target_compile_options(fast_math PRIVATE -ffast-math)
endif()

# Every target that ISPC lists and this processor can run.
function(find_ispc_targets result)
  execute_process(COMMAND "${AMP_ISPC}" --help OUTPUT_VARIABLE help)
  string(REGEX MATCHALL "(sse|avx|neon)[a-z0-9.]*-(i[0-9]+)?x[0-9]+" listed "${help}")
  list(REMOVE_DUPLICATES listed)
  file(STRINGS /proc/cpuinfo flags REGEX "^(flags|Features)" LIMIT_COUNT 1)
  set(${result} "")
  foreach(family_and_flag sse2:sse2 sse4:sse4_2 avx1:avx avx2:avx2 avx512skx:avx512vl avx512icl:avx512_vbmi2
                          avx512spr:avx512_fp16 neon:asimd)
    string(REPLACE ":" ";" pair ${family_and_flag})
    list(POP_FRONT pair family flag)
    set(targets ${listed})
    list(FILTER targets INCLUDE REGEX "^${family}[-.]")
    if("${flags} " MATCHES " ${flag} ")
      list(APPEND ${result} ${targets})
    endif()
  endforeach()
  set(${result} ${${result}} PARENT_SCOPE)
endfunction()

if(OpenMP_CXX_FOUND AND AMP_ISPC)
  find_ispc_targets(supported)
  set(AMP_ISPC_TARGETS ${supported} CACHE STRING "The ISPC targets to try; each kernel gets its best")
  foreach(target IN LISTS AMP_ISPC_TARGETS)
    add_custom_command(
      OUTPUT ${target}.o
      COMMAND "${AMP_ISPC}" -O3 --pic --wno-perf --target=${target} -o ${target}.o
              "${CMAKE_CURRENT_SOURCE_DIR}/baselines/kernels.ispc"
      DEPENDS baselines/kernels.ispc baselines/path_tracer.inc)
    add_baseline(ispc-${target} baselines/ispc_tasks.cpp ${target}.o)
  endforeach()
endif()

add_test(NAME bench.results_agree COMMAND bench --small)
set_tests_properties(bench.results_agree PROPERTIES ENVIRONMENT "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")

add_subdirectory(algorithms)
if(OpenMP_CXX_FOUND)
  add_subdirectory(programs)
endif()

# Run by startup/measure.sh.
add_executable(first_launch EXCLUDE_FROM_ALL startup/first_launch.cpp)
target_include_directories(first_launch PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(first_launch PRIVATE ampcl::compiled)

add_executable(limits EXCLUDE_FROM_ALL startup/limits.cpp)
target_link_libraries(limits PRIVATE ampcl::compiled)

if(TARGET ampcl::mpi)
  add_executable(bench_ranks EXCLUDE_FROM_ALL ranks/ranks.cpp)
  target_link_libraries(bench_ranks PRIVATE ampcl::compiled ampcl::mpi)
endif()
