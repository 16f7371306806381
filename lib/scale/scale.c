/* Making and freeing. */
#include "lib/scale/draw.h"
#include "lib/scale/shadows.h"

#include <stdlib.h>

/* Enough for the largest fine memory, and as much again in which nothing is installed. */
enum { FINE_HIGH_BITS = 0x0F000000 };

static htx_memory take_memory(uint8_t **from, uint32_t size, uint32_t high_bits)
{
    htx_memory memory = {*from, *from + size, size, 0, high_bits};
    *from += size + size / 2;
    return memory;
}

htx_scale *htx_scale_create(unsigned factor, uint32_t rdram_size, const htx_backend_ops *backend)
{
    htx_scale *scale = calloc(1, sizeof *scale);
    if (!scale)
        return NULL;
    /* The system gives real memory only to the parts that images come to use. */
    uint32_t fine_size = rdram_size * factor * factor;
    uint8_t *next = scale->block =
        calloc(1, ((size_t)fine_size + rdram_size) / 2 * 3 + rdram_size + 63);
    if (!next) {
        free(scale);
        return NULL;
    }
    next += -(uintptr_t)next & 63;
    scale->fine = take_memory(&next, fine_size, FINE_HIGH_BITS);
    scale->plane = take_memory(&next, rdram_size, 0);
    scale->seen = next;
    scale->ops = htx_scaling_backend(backend);
    scale->inner = backend;
    scale->factor = factor;
    return scale;
}

const htx_backend_ops *htx_scale_backend(const htx_scale *scale)
{
    return &scale->ops;
}

static void close_rows(void *scale)
{
    htx_close_rows(scale);
}

void htx_scale_join(htx_scale *scale, htx_rdp *rdp)
{
    scale->rdp = rdp;
    rdp->shadowing =
        (htx_shadowing){htx_prepare_fine_rows, close_rows, scale, scale->factor * scale->factor};
}

void htx_scale_destroy(htx_scale *scale)
{
    if (scale)
        free(scale->block);
    free(scale);
}
