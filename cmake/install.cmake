# Installs the headers with a CMake package and a pkg-config file, both relocatable, and lets CPack archive them.

include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/ampcl")
set(pkg_config_folder "${CMAKE_INSTALL_DATADIR}/pkgconfig")

install(DIRECTORY include/ TYPE INCLUDE)
install(FILES src/ampcl.cpp DESTINATION "${CMAKE_INSTALL_DATADIR}/ampcl")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/ampcl")
install(TARGETS ampcl EXPORT ampcl-targets)
install(EXPORT ampcl-targets NAMESPACE ampcl:: DESTINATION "${package_folder}")

configure_package_config_file(cmake/ampcl-config.cmake.in ampcl-config.cmake
                              INSTALL_DESTINATION "${package_folder}" PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(ampcl-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES "${PROJECT_BINARY_DIR}/ampcl-config.cmake" "${PROJECT_BINARY_DIR}/ampcl-config-version.cmake"
              cmake/clblast.cmake cmake/compiled.cmake cmake/mpi.cmake DESTINATION "${package_folder}")

file(RELATIVE_PATH pkg_config_to_include "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/ampcl.pc.in ampcl.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/ampcl.pc" DESTINATION "${pkg_config_folder}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME "ampcl-${PROJECT_VERSION}")
  include(CPack)
endif()
