#include "simd/rsp/engines.h"

htx_rsp_engine *htx_simd_rsp_engine(htx_backend backend)
{
#if HTX_SIMD_X86
    if (backend == HTX_BACKEND_AVX2 || backend == HTX_BACKEND_AVX512)
        return htx_rsp_avx2_engine;
#endif
    (void)backend;
    return htx_rsp_plain_engine;
}
