# Defines ampcl::compiled: the library with its non-template code built once, as a static library.
#
# The installed package includes this file too. The code is thus always built with its user's compiler and flags, and
# only if something links to it.
function(ampcl_add_compiled_library include_folder)
  file(GLOB_RECURSE definitions CONFIGURE_DEPENDS RELATIVE "${include_folder}" "${include_folder}/amp/*.ipp")
  set(sources "")
  foreach(header IN LISTS definitions ITEMS amp/support/config.hpp)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/ampcl_compiled/${header}.cpp")
    file(CONFIGURE OUTPUT "${source}" CONTENT "#include \"${header}\"\n")
    list(APPEND sources "${source}")
    # Learning a kernel makes millions of calls into the tracer, which a debug build would make five times slower.
    if(header MATCHES "^amp/trace/" AND NOT MSVC)
      set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS -O2)
    endif()
  endforeach()

  add_library(ampcl_compiled STATIC EXCLUDE_FROM_ALL ${sources})
  add_library(ampcl::compiled ALIAS ampcl_compiled)
  set_target_properties(ampcl_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(ampcl_compiled PUBLIC AMP_COMPILED)
  target_link_libraries(ampcl_compiled PUBLIC ampcl::ampcl)
endfunction()
