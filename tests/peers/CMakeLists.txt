# Other libraries at work on ampcl's buffers. Linking ampcl::clblast changes gemm, so this is a program of its own.
if(NOT TARGET ampcl::clblast)
  message(FATAL_ERROR "The tests need CLBlast, which is libclblast-dev on Debian")
endif()
find_path(AMP_BOOST_FOLDER boost/compute.hpp REQUIRED)

add_catch_program(peers)
target_include_directories(test_peers SYSTEM PRIVATE "${AMP_BOOST_FOLDER}")
target_link_libraries(test_peers PRIVATE ampcl::clblast test_openblas)
add_test(NAME peers COMMAND test_peers)
set_tests_properties(peers PROPERTIES TIMEOUT 600 ENVIRONMENT "AMP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
add_test_on_driver(peers.opencl test_peers)
