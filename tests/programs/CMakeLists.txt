# Whole programs, built header-only by a plain compiler command, as a user would, and run on both outputs.

find_program(AMP_GCC g++)
find_program(AMP_CLANG clang++)
find_program(AMP_OCLGRIND oclgrind)

function(add_program name compiler level)
  if(NOT AMP_${compiler})
    message(WARNING "${name} is not tested with ${compiler}, which is not installed")
    return()
  endif()
  string(TOLOWER "${name}.${compiler}" id)
  string(APPEND id "-${level}")
  set(program "${CMAKE_CURRENT_BINARY_DIR}/${id}")
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp")
  add_custom_command(
    OUTPUT "${program}"
    COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} "${AMP_${compiler}}" -std=c++20 -${level} -Wall -Wextra -Wpedantic
            $<$<BOOL:${AMP_WARNINGS_AS_ERRORS}>:-Werror> "-I${PROJECT_SOURCE_DIR}/include" "-I${OpenCL_INCLUDE_DIR}"
            -pthread -MD -MF "${program}.d" -MT "${program}" -c "${source}" -o "${program}.o"
    COMMAND "${AMP_${compiler}}" "${program}.o" "${OpenCL_LIBRARY}" -pthread -o "${program}"
    DEPENDS "${source}"
    DEPFILE "${program}.d"
    COMMENT "Building ${id}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(program.${id} ALL DEPENDS "${program}")
  add_test_of_both_outputs(program.${id} "${program}")
endfunction()

function(add_race_check id)
  if(AMP_OCLGRIND AND TARGET program.${id})
    add_test_of_both_outputs(oclgrind.${id} bash "${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.sh"
                             "${CMAKE_CURRENT_BINARY_DIR}/${id}")
  else()
    message(WARNING "${id} is not checked under Oclgrind")
  endif()
endfunction()

foreach(compiler GCC CLANG)
  add_program(first_kernels ${compiler} O0)
  add_program(first_kernels ${compiler} O2)
  add_program(ported_program ${compiler} O0)
endforeach()
add_race_check(first_kernels.gcc-O2)

add_program(ported_program GCC O0)
add_program(ported_program CLANG O2)
