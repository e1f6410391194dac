# Tests of how the library is laid out and packaged.

add_test(NAME structure.layers COMMAND "${CMAKE_COMMAND}" "-Dinclude=${PROJECT_SOURCE_DIR}/include"
                                       -P "${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake")
add_test(NAME structure.one_source COMMAND "${CMAKE_COMMAND}" "-Droot=${PROJECT_SOURCE_DIR}"
                                           -P "${CMAKE_CURRENT_SOURCE_DIR}/one_source.cmake")

if(UNIX)
  add_test(NAME structure.links COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/links.sh")
endif()

if(UNIX AND AMP_THOROUGH_TESTS)
  get_property(quick_tests DIRECTORY PROPERTY TESTS)
  set(environment "CXX=${CMAKE_CXX_COMPILER}" "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
  add_test(NAME structure.headers COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/headers.sh" "${PROJECT_SOURCE_DIR}/include")
  add_test(NAME structure.public_names COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/public_names.sh")
  foreach(script struct_mistakes misuse)
    add_test(NAME structure.${script} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh" "${PROJECT_SOURCE_DIR}/include")
    set_tests_properties(structure.${script} PROPERTIES ENVIRONMENT "${environment}")
  endforeach()

  add_test(NAME structure.snippets COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/snippets.sh")
  add_test(NAME structure.windows_macros COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/windows_macros.sh")
  set_tests_properties(structure.snippets structure.windows_macros PROPERTIES ENVIRONMENT "${environment}")
  foreach(compiler "${AMP_GCC}" "${AMP_CLANG}")
    if(compiler)
      get_filename_component(name "${compiler}" NAME)
      add_test(NAME structure.mistakes.${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/mistakes.sh" "${compiler}"
                                                       $<TARGET_FILE:ampcl_compiled>)
    endif()
  endforeach()
  if(AMP_CLANG)
    add_test(NAME structure.precompiled_header COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/precompiled_header.sh"
                                                       "${AMP_CLANG}")
  endif()

  foreach(way find_package fetch_content add_subdirectory pkg_config)
    add_test(NAME structure.${way} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/consume.sh" ${way} "${PROJECT_SOURCE_DIR}"
                                           $<TARGET_FILE:ampcl_compiled>)
    set_tests_properties(structure.${way} PROPERTIES ENVIRONMENT "${environment}")
  endforeach()
  if(AMP_CLANG)  # These compile the library again, which clang does quicker.
    set_property(TEST structure.find_package structure.pkg_config APPEND PROPERTY ENVIRONMENT "CXX=${AMP_CLANG}")
  endif()
  set_tests_properties(structure.headers structure.find_package PROPERTIES COST 100)  # The slow ones start first.

  get_property(thorough_tests DIRECTORY PROPERTY TESTS)
  list(REMOVE_ITEM thorough_tests ${quick_tests})
  set_tests_properties(${thorough_tests} PROPERTIES LABELS thorough)
endif()

if(WIN32)  # The program that structure.find_package builds elsewhere. It and its DLL each have a copy of the library.
  add_library(doubling SHARED consumer/doubling.cpp)
  target_link_libraries(doubling PUBLIC ampcl::compiled)
  add_executable(test_structure consumer/sharing.cpp consumer/successor.cpp)
  target_link_libraries(test_structure PRIVATE doubling)
  set_target_properties(doubling test_structure PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  add_test(NAME structure.dll COMMAND test_structure)
endif()
