# Sourced by the tests that compile <amp/mpi.hpp> by hand. Sets the array mpi_flags, to nothing if there is no MPI.
read -ra mpi_flags < <(pkg-config --cflags mpi-c 2>/dev/null || echo)
