// Arrays that are spread over the processes of an MPI job. This alone of the library's headers needs MPI.
#pragma once

#include "amp/support/header_begin.inc"

#include "amp/mpi/communicator.hpp"
#include "amp/mpi/distributed_array.hpp"
#include "amp/mpi/kernels.hpp"
#include "amp/mpi/run.hpp"

#include "amp/support/header_end.inc"
