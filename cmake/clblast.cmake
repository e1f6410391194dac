# Defines ampcl::clblast if CLBlast is installed: <amp/clblast.hpp> then links, and gemm uses CLBlast on GPUs.
#
# The installed package includes this file too, so CLBlast is looked for on its user's machine.
find_path(AMP_CLBLAST_INCLUDE_DIR clblast_c.h)
find_library(AMP_CLBLAST_LIBRARY clblast)
mark_as_advanced(AMP_CLBLAST_INCLUDE_DIR AMP_CLBLAST_LIBRARY)

if(AMP_CLBLAST_INCLUDE_DIR AND AMP_CLBLAST_LIBRARY AND NOT TARGET ampcl::clblast)
  add_library(ampcl_clblast INTERFACE)
  add_library(ampcl::clblast ALIAS ampcl_clblast)
  target_compile_definitions(ampcl_clblast INTERFACE AMP_CLBLAST)
  target_include_directories(ampcl_clblast SYSTEM INTERFACE "${AMP_CLBLAST_INCLUDE_DIR}")
  target_link_libraries(ampcl_clblast INTERFACE ampcl::ampcl "${AMP_CLBLAST_LIBRARY}")
endif()
