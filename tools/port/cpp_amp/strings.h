// Hides POSIX's `index()`, which Windows does not have.
#pragma clang system_header

#define index amp_posix_index
#include_next <strings.h>
#undef index
