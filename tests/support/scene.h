/* What the front ends' tests share. */
#ifndef TESTS_SUPPORT_SCENE_H
#define TESTS_SUPPORT_SCENE_H

#include "tests/support/capture.h"

/* From 0 to `bound` - 1. */
static inline uint32_t scene_random(uint64_t *seed, uint32_t bound)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*seed >> 32) * bound >> 32);
}

static inline float scene_random_between(uint64_t *seed, float low, float high)
{
    return low + (high - low) * (float)scene_random(seed, 1 << 20) / (1 << 20);
}

#define assert_ok(context, call) cr_assert_eq(call, HTX_OK, "%s", htx_message(context))

#define assert_refused(context, call, status, words)                                               \
    do {                                                                                           \
        cr_assert_eq(call, status);                                                                \
        cr_assert(strstr(htx_message(context), words), "%s", htx_message(context));                \
    } while (0)

#endif
