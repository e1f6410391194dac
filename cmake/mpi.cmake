# Defines ampcl::mpi, the library together with MPI, if there is one. The installed package includes this file too.
set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's old C++ bindings")
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_CXX_FOUND AND NOT TARGET ampcl::mpi)
  add_library(ampcl_mpi INTERFACE)
  add_library(ampcl::mpi ALIAS ampcl_mpi)
  target_link_libraries(ampcl_mpi INTERFACE ampcl::ampcl MPI::MPI_CXX)
endif()
