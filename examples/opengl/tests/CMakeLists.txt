add_executable(triangle_frame frame.cpp)
target_link_libraries(triangle_frame PRIVATE example_support)

add_library(triangle_sharing MODULE sharing.cpp)
target_link_libraries(triangle_sharing PRIVATE OpenCL::OpenCL OpenGL::OpenGL ${CMAKE_DL_LIBS})

# Runs the example without a display, with any further variables set, and then reads the frame that it saved.
function(add_frame_test way)
  set(run "env -u DISPLAY ${ARGN} \"$0\" --size 200 --frames 6 --degrees 15 ${way}.png | tee ${way}.txt")
  add_test(NAME example.triangle.${way} COMMAND bash -o pipefail -c "${run} && grep -q ${way} ${way}.txt && \"$1\" ${way}.png"
                                                $<TARGET_FILE:triangle> $<TARGET_FILE:triangle_frame>)
  set_tests_properties(example.triangle.${way} PROPERTIES TIMEOUT 600
                       ENVIRONMENT "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
endfunction()

add_frame_test(copied)
add_frame_test(shared "LD_PRELOAD=\"$LD_PRELOAD ./$<TARGET_FILE_NAME:triangle_sharing>\"")
