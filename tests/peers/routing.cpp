// One file that is built as ampcl::clblast asks, and includes this header, changes gemm for the whole program.
#include <amp/linalg.hpp>
