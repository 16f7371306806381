#include "simd/dispatch.h"

extern const htx_backend_ops htx_generic_backend, htx_sse2_backend, htx_avx2_backend,
    htx_avx512_backend, htx_neon_backend, htx_wasm_backend;

#if HTX_SIMD_NEON && defined(__ARM_NEON)
#define has_neon() true
#elif HTX_SIMD_NEON && defined(__linux__) /* ARMv7 may lack it */
#include <sys/auxv.h>
#define has_neon() (getauxval(AT_HWCAP) & 1 << 12)
#else
#define has_neon() false
#endif

const htx_backend_ops *htx_simd_backend(htx_backend backend)
{
#if HTX_SIMD_X86
    __builtin_cpu_init(); /* in case the caller is itself a constructor */
    if (backend == HTX_BACKEND_SSE2)
        return &htx_sse2_backend;
    if (backend == HTX_BACKEND_AVX2 && __builtin_cpu_supports("avx2"))
        return &htx_avx2_backend;
    /* For i686, GCC 12 leaves rubbish in the high word of a mask that is widened to 64 bits. */
    if (backend == HTX_BACKEND_AVX512 && sizeof(void *) == 8 &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        return &htx_avx512_backend;
#elif HTX_SIMD_NEON
    if (backend == HTX_BACKEND_NEON && has_neon())
        return &htx_neon_backend;
#elif HTX_SIMD_WASM
    if (backend == HTX_BACKEND_WASM)
        return &htx_wasm_backend;
#endif
    return backend == HTX_BACKEND_GENERIC ? &htx_generic_backend : NULL;
}
