#!/usr/bin/env bash
# Usage: cmake/on_ranks.sh COUNT [MPIRUN_OPTION...] PROGRAM [ARGUMENT...]
#
# Runs an MPI job on this machine alone, through shared memory: in a container, as root, and with more ranks than cores.
# The variables are Open MPI's; other implementations need none.
set -euo pipefail

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
export OMPI_MCA_plm=isolated OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
exec mpirun -n "$@"
