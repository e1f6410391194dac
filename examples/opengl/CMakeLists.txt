find_package(OpenGL QUIET COMPONENTS OpenGL EGL)
find_package(X11 QUIET)
if(NOT TARGET OpenGL::OpenGL OR NOT TARGET OpenGL::EGL OR NOT X11_FOUND)
  message(STATUS "The examples leave out triangle, which needs OpenGL, EGL and Xlib")
  return()
endif()

add_executable(triangle triangle.cpp canvas.cpp)
target_link_libraries(triangle PRIVATE example_support OpenGL::OpenGL OpenGL::EGL X11::X11)
set_target_properties(triangle PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples")

if(AMP_BUILD_TESTS)
  add_subdirectory(tests)
endif()
