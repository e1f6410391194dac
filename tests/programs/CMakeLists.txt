# Whole programs, built by a plain compiler command, as a user would, and run on both outputs.

if(NOT AMP_THOROUGH_TESTS)
  return()
endif()
set_property(DIRECTORY PROPERTY LABELS thorough)

find_program(AMP_GCC g++)
find_program(AMP_CLANG clang++)
find_program(AMP_OCLGRIND oclgrind)

# `library` is header_only, or compiled to link with ampcl::compiled, which takes a fraction of the time.
# Any further arguments are flags for the compiler and the linker.
function(add_program name compiler level library)
  if(NOT AMP_${compiler})
    message(WARNING "${name} is not tested with ${compiler}, which is not installed")
    return()
  endif()
  string(TOLOWER "${name}.${compiler}" id)
  string(APPEND id "-${level}")
  if(ARGN)
    set(id ${name}.sanitized)
  endif()
  set(program "${CMAKE_CURRENT_BINARY_DIR}/${id}")
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp")
  if(library STREQUAL "compiled")
    set(definition -DAMP_COMPILED)
    set(archive "$<TARGET_FILE:ampcl_compiled>")
  endif()
  add_custom_command(
    OUTPUT "${program}"
    COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} "${AMP_${compiler}}" -std=c++20 -${level} ${ARGN} -Wall -Wextra -Wpedantic
            $<$<BOOL:${AMP_WARNINGS_AS_ERRORS}>:-Werror> "-I${PROJECT_SOURCE_DIR}/include" "-I${OpenCL_INCLUDE_DIR}"
            ${definition} -pthread -MD -MF "${program}.d" -MT "${program}" -c "${source}" -o "${program}.o"
    COMMAND "${AMP_${compiler}}" "${program}.o" ${archive} "${OpenCL_LIBRARY}" ${ARGN} -pthread -o "${program}"
    DEPENDS "${source}" ${archive}
    DEPFILE "${program}.d"
    COMMENT "Building ${id}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(program.${id} ALL DEPENDS "${program}")
  if(NOT ARGN)
    add_test_of_both_outputs(program.${id} "${program}")
  endif()
endfunction()

function(add_race_check id)
  if(AMP_OCLGRIND AND TARGET program.${id})
    add_test_of_both_outputs(oclgrind.${id} bash "${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.sh"
                             "${CMAKE_CURRENT_BINARY_DIR}/${id}")
  else()
    message(WARNING "${id} is not checked under Oclgrind")
  endif()
endfunction()

add_program(first_kernels GCC O2 header_only)
add_program(first_kernels CLANG O0 header_only)
add_program(first_kernels GCC O0 compiled)
add_program(first_kernels CLANG O2 compiled)
add_program(ported_program GCC O2 compiled)
add_program(ported_program CLANG O0 compiled)
add_program(tile_templates GCC O2 compiled)
add_program(tile_templates CLANG O0 compiled)
add_program(optimised_state GCC O2 compiled)
add_program(optimised_state CLANG O2 compiled)
add_race_check(first_kernels.gcc-O2)

# g++ finds some warnings only once it has inlined and vectorised the headers' code. This is compiled, and never run.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_library(no_warnings_when_optimised OBJECT no_warnings_when_optimised.cpp)
  target_compile_definitions(no_warnings_when_optimised PRIVATE AMP_COMPILED)
  target_compile_options(no_warnings_when_optimised PRIVATE -O3 -march=skylake-avx512)
  target_link_libraries(no_warnings_when_optimised PRIVATE ampcl::ampcl)
endif()

if(AMP_OCLGRIND)
  add_executable(gpu_forms gpu_forms.cpp)
  target_include_directories(gpu_forms PRIVATE ..)
  target_compile_options(gpu_forms PRIVATE ${unoptimised})
  target_link_libraries(gpu_forms PRIVATE ampcl::compiled)
  add_test(NAME oclgrind.gpu_forms COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.sh" --uniform-writes
                                           $<TARGET_FILE:gpu_forms>)
  set_tests_properties(oclgrind.gpu_forms PROPERTIES TIMEOUT 600)
endif()

# A quick share of the sanitizers; cmake/matrix.sh runs the whole suite under them.
function(add_sanitized_test name id)
  if(TARGET program.${id})
    add_test(NAME sanitized.${name} COMMAND "${CMAKE_CURRENT_BINARY_DIR}/${id}")
    set(environment "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache" ${ARGN}
                    "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/driver_leaks.txt")
    set_tests_properties(sanitized.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")
  endif()
endfunction()

# clang builds these three times as fast as g++, but its sanitizers are a package of their own.
file(CONFIGURE OUTPUT empty.cpp CONTENT "int main() {}")
execute_process(COMMAND "${AMP_CLANG}" -fsanitize=address empty.cpp -o empty RESULT_VARIABLE failed ERROR_QUIET
                WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
set(sanitizing CLANG)
if(failed)
  set(sanitizing GCC)
endif()

add_program(ported_program ${sanitizing} O0 header_only -fsanitize=address,undefined -fno-sanitize-recover=all)
add_sanitized_test(address.vectorised ported_program.sanitized AMP_VECTORIZE=1)
add_sanitized_test(address.scalar ported_program.sanitized AMP_VECTORIZE=0)
add_sanitized_test(address.host ported_program.sanitized AMP_DEVICE=host)
add_program(threads ${sanitizing} O0 header_only -fsanitize=thread)
add_sanitized_test(thread.host threads.sanitized AMP_DEVICE=host)
add_sanitized_test(thread.direct threads.sanitized AMP_BACKEND=direct AMP_THREADS=4)
