/* Choosing among the builds of the kernels. */
#ifndef HTX_SIMD_DISPATCH_H
#define HTX_SIMD_DISPATCH_H

#include "lib/rdp/backend.h"

/* NULL if it was not built, or if this processor cannot run it. */
const htx_backend_ops *htx_simd_backend(htx_backend backend);

#endif
