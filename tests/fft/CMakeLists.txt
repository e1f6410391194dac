# FFTW gives the right answers.
find_path(AMP_FFTW_FOLDER fftw3.h REQUIRED)
find_library(AMP_LIBRARY_fftw3 fftw3 REQUIRED)

add_catch_program(fft)
target_include_directories(test_fft SYSTEM PRIVATE "${AMP_FFTW_FOLDER}")
target_link_libraries(test_fft PRIVATE "${AMP_LIBRARY_fftw3}")
add_test_of_both_outputs(fft test_fft)
