# ampcl-port. Its inputs end in .cxx and .hxx, which keeps them from the formatter and the linter.

if(NOT TARGET ampcl-port)
  return()
endif()
set_directory_properties(PROPERTIES LABELS thorough)

# Ports a copy of a program in inputs/, and builds and runs the result.
function(add_ported_program name)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  file(GLOB inputs CONFIGURE_DEPENDS inputs/*)
  list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE sources)
  add_custom_command(
    OUTPUT ${sources}
    COMMAND "${CMAKE_COMMAND}" -E copy_directory "${CMAKE_CURRENT_SOURCE_DIR}/inputs" "${folder}"
    COMMAND ampcl-port -i --no-compile ${sources}
    DEPENDS ampcl-port ${inputs})
  add_executable(ported_${name} ${sources})
  target_link_libraries(ported_${name} PRIVATE ampcl::compiled)
  target_compile_options(ported_${name} PRIVATE ${unoptimised} -w)
  add_test(NAME port.${name} COMMAND ported_${name})
  set_tests_properties(port.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
endfunction()

add_ported_program(statements statements.cxx)
add_ported_program(functions functions.cxx functions_host.cxx)
add_ported_program(structs structs.cxx)

add_test(NAME port.files COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/files.sh" $<TARGET_FILE:ampcl-port>)
add_subdirectory(check)
