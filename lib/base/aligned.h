/* Aligned allocation, which Windows has under other names. */
#ifndef HTX_BASE_ALIGNED_H
#define HTX_BASE_ALIGNED_H

#include <stdlib.h>
#ifdef _WIN32
#include <malloc.h>
#endif

/* `size` is a multiple of `alignment`. */
static inline void *allocate_aligned(size_t alignment, size_t size)
{
#ifdef _WIN32
    return _aligned_malloc(size, alignment);
#else
    return aligned_alloc(alignment, size);
#endif
}

static inline void free_aligned(void *block)
{
#ifdef _WIN32
    _aligned_free(block);
#else
    free(block);
#endif
}

#endif
