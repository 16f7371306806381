/* Stands in for the compiler's header, so that the AVX-512 kernels run on any x86-64 processor. */
#ifndef TESTS_HOSTS_EMULATED_IMMINTRIN_H
#define TESTS_HOSTS_EMULATED_IMMINTRIN_H

#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_INLINE /* which would take minutes to compile */
#include <simde/x86/avx512.h>

typedef simde__mmask16 __mmask16; /* NOLINT(bugprone-reserved-identifier) */
typedef simde__mmask32 __mmask32; /* NOLINT(bugprone-reserved-identifier) */

/* What SIMDe 0.7.4 lacks is made of its AVX2. */
#define HALF(value, n) simde_mm512_extracti64x4_epi64((simde__m512i)(value), n)
#define JOINED(low, high)                                                                          \
    simde_mm512_inserti64x4(simde_mm512_castsi256_si512((simde__m256i)(low)),                      \
                            (simde__m256i)(high), 1)
#define BY_HALVES(name, a, b)                                                                      \
    JOINED(simde_mm256_##name(HALF(a, 0), b), simde_mm256_##name(HALF(a, 1), b))

static inline void store_masked(void *to, simde__mmask32 where, const void *from, size_t size)
{
    for (size_t lane = 0; lane < 32; lane++) {
        if (where >> lane & 1)
            simde_memcpy((char *)to + lane * size, (const char *)from + lane * size, size);
    }
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
#undef _mm512_permutexvar_epi64 /* whose arguments have commas between braces */
#define _mm512_permutexvar_epi64 simde_mm512_permutexvar_epi64
#define _mm512_shuffle_epi32(a, order) BY_HALVES(shuffle_epi32, a, order)
#define _mm512_srai_epi32(a, bits) BY_HALVES(srai_epi32, a, bits)
#define _mm512_mulhi_epu16(a, b)                                                                   \
    JOINED(simde_mm256_mulhi_epu16(HALF(a, 0), HALF(b, 0)),                                        \
           simde_mm256_mulhi_epu16(HALF(a, 1), HALF(b, 1)))
#define _mm512_cvtepi32_ps(a)                                                                      \
    ((simde__m512)JOINED(simde_mm256_cvtepi32_ps(HALF(a, 0)), simde_mm256_cvtepi32_ps(HALF(a, 1))))
#define _mm512_cvttps_epi32(a)                                                                     \
    JOINED(simde_mm256_cvttps_epi32((simde__m256)HALF(a, 0)),                                      \
           simde_mm256_cvttps_epi32((simde__m256)HALF(a, 1)))
#define _mm512_cvtepu8_epi16(a)                                                                    \
    JOINED(simde_mm256_cvtepu8_epi16(simde_mm256_extracti128_si256(a, 0)),                         \
           simde_mm256_cvtepu8_epi16(simde_mm256_extracti128_si256(a, 1)))
#define _mm512_cmpeq_epi16_mask(a, b)                                                              \
    simde_mm512_movepi16_mask(JOINED(simde_mm256_cmpeq_epi16(HALF(a, 0), HALF(b, 0)),              \
                                     simde_mm256_cmpeq_epi16(HALF(a, 1), HALF(b, 1))))
#define _mm512_cmpgt_epi16_mask(a, b)                                                              \
    simde_mm512_movepi16_mask(JOINED(simde_mm256_cmpgt_epi16(HALF(a, 0), HALF(b, 0)),              \
                                     simde_mm256_cmpgt_epi16(HALF(a, 1), HALF(b, 1))))
#undef _mm512_mask_storeu_epi16
#undef _mm256_mask_storeu_epi8
#define _mm512_mask_storeu_epi16(to, where, a) store_masked(to, where, (simde__m512i[]){a}, 2)
#define _mm256_mask_storeu_epi8(to, where, a) store_masked(to, where, (simde__m256i[]){a}, 1)
/* NOLINTEND(bugprone-reserved-identifier) */

#endif
