# OpenBLAS gives the right answers, here and in tests/peers.
find_path(AMP_CBLAS_FOLDER cblas.h PATH_SUFFIXES openblas REQUIRED)
find_library(AMP_LIBRARY_openblas openblas REQUIRED)
add_library(test_openblas INTERFACE)
target_include_directories(test_openblas SYSTEM INTERFACE "${AMP_CBLAS_FOLDER}")
target_link_libraries(test_openblas INTERFACE "${AMP_LIBRARY_openblas}")

add_catch_program(linalg)
target_link_libraries(test_linalg PRIVATE test_openblas)
add_test_of_both_outputs(linalg test_linalg)
