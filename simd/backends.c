#include "simd/backends.h"

const htx_backend_ops *htx_simd_backend(htx_backend backend)
{
    (void)backend;
    return NULL;
}
