# ampcl-port, on clang's own libraries. It does not use ampcl itself.

enable_language(C) # LLVM's package tests the C compiler.
find_package(LLVM 14.0 REQUIRED CONFIG HINTS /usr/lib/llvm-14)
find_library(AMP_CLANG_LIBRARY clang-cpp HINTS "${LLVM_LIBRARY_DIR}" REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(ampcl-port ${sources})
set_target_properties(ampcl-port PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_compile_features(ampcl-port PRIVATE cxx_std_20)
target_include_directories(ampcl-port SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(ampcl-port PRIVATE "${AMP_CLANG_LIBRARY}" LLVM)
target_compile_definitions(
  ampcl-port PRIVATE AMP_PORT_CLANG_RESOURCES="${LLVM_LIBRARY_DIR}/clang/${LLVM_PACKAGE_VERSION}"
                     AMP_PORT_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

# The names in namespace amp, with which a program's own may clash.
set(public_names "${PROJECT_SOURCE_DIR}/tests/structure/public_names.txt")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${public_names}")
file(STRINGS "${public_names}" names REGEX "^amp::[a-z_0-9]+$")
list(TRANSFORM names REPLACE "amp::" "")
list(JOIN names "," names)
set_source_files_properties(rewrite/names.cpp PROPERTIES COMPILE_DEFINITIONS "AMP_PORT_LIBRARY_NAMES=\"${names}\"")

# The tool spends its time inside clang's library, and its build spends its time on clang's headers.
target_compile_options(ampcl-port PRIVATE -O0)
target_precompile_headers(ampcl-port PRIVATE clang.hpp)
