# PoCL in the part of each vendor's GPU, behind the runtime tests' stand-ins for OpenCL's entry points.
if(NOT UNIX OR NOT EXISTS /etc/OpenCL/vendors/pocl.icd)
  return()
endif()

add_catch_program(vendors)
target_sources(test_vendors PRIVATE ../runtime/shim.cpp ../runtime/vendor_shim.cpp)
target_link_libraries(test_vendors PRIVATE ${CMAKE_DL_LIBS})
foreach(vendor amd nvidia integrated)
  add_test(NAME vendors.${vendor} COMMAND test_vendors "[${vendor}]")
  set_tests_properties(vendors.${vendor} PROPERTIES TIMEOUT 600 ENVIRONMENT
                       "AMP_TEST_VENDOR=${vendor};OCL_ICD_VENDORS=pocl.icd;AMP_DEVICE=gpu")
endforeach()
