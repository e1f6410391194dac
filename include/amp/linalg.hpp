// Linear algebra on arrays and views of float or double. See docs/linear-algebra.md.
#pragma once

#include "amp/support/header_begin.inc"

#include "amp/blas/operands.hpp"
#include "amp/linalg/axpy.hpp"
#include "amp/linalg/csr_matrix.hpp"
#include "amp/linalg/dot.hpp"
#include "amp/linalg/gemm.hpp"
#include "amp/linalg/gemm_batched.hpp"
#include "amp/linalg/gemv.hpp"
#include "amp/linalg/transpose.hpp"

// The target ampcl::clblast defines this.
#ifdef AMP_CLBLAST
#include "amp/clblast/route.hpp"
#endif

#include "amp/support/header_end.inc"
