add_catch_program(differential)
add_test(NAME differential.recovery COMMAND test_differential [recovery])
add_test(NAME differential.plain_state COMMAND test_differential "[plain state]")
add_test(NAME differential.blind COMMAND test_differential [blind])
add_test(NAME differential.passes COMMAND test_differential [passes])
add_test(NAME differential.interpreter COMMAND test_differential [interpreter])
add_test_of_both_outputs(differential.driver test_differential [driver])
# The tracer's own checks would take most of the time, and with fewer of them the test is harder to pass.
set_property(TEST differential.recovery differential.blind differential.passes differential.driver.vectorised
                  differential.driver.scalar differential.driver.opencl
             APPEND PROPERTY ENVIRONMENT AMP_TEST_BUDGET_DIVISOR=32)

# Long runs spend their time in the interpreters, so this copy is optimised like the library.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(long_differential EXCLUDE_FROM_ALL ${sources} $<TARGET_OBJECTS:test_main>)
target_include_directories(long_differential PRIVATE ..)
target_link_libraries(long_differential PRIVATE Catch2::Catch2 ampcl::compiled)
set_target_properties(long_differential PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
# With AMP_TEST_VENDOR, these make Oclgrind play a GPU, so that it runs the text that only a GPU gets.
if(UNIX)
  target_sources(long_differential PRIVATE ../runtime/shim.cpp ../runtime/vendor_shim.cpp)
  target_link_libraries(long_differential PRIVATE ${CMAKE_DL_LIBS})
endif()
