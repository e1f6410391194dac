if(NOT TARGET ampcl::mpi OR NOT UNIX)
  message(STATUS "The tests leave out <amp/mpi.hpp>, which needs MPI")
  return()
endif()

add_catch_program(mpi)
target_link_libraries(test_mpi PRIVATE ampcl::mpi)

set(on_ranks bash "${PROJECT_SOURCE_DIR}/cmake/on_ranks.sh")
add_test(NAME mpi.arrays COMMAND ${on_ranks} 3 $<TARGET_FILE:test_mpi>)
add_test(NAME mpi.failure COMMAND ${on_ranks} 3 $<TARGET_FILE:test_mpi> [failure])
set_tests_properties(mpi.failure PROPERTIES PASS_REGULAR_EXPRESSION "rank 1 of 3: the disk is full")
set_tests_properties(mpi.arrays mpi.failure PROPERTIES TIMEOUT 300 ENVIRONMENT
                     "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
add_test_on_driver(mpi.arrays.opencl ${on_ranks} 3 $<TARGET_FILE:test_mpi>)
set_property(TEST mpi.arrays.opencl APPEND PROPERTY ENVIRONMENT "POCL_DEVICES=pthread pthread")
