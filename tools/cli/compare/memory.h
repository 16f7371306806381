/* Comparing and copying renderers' memory. A range may run past the end of RDRAM. */
#ifndef CLI_COMPARE_MEMORY_H
#define CLI_COMPARE_MEMORY_H

#include "tools/cli/replayer.h"

#define ALL_MEMORY ((htx_extent){0, HTX_RDRAM_MAX})

typedef struct memory_mismatch {
    uint64_t rdram_bytes, hidden_bytes;
    uint32_t first; /* the lowest address that differs in either */
} memory_mismatch;

static inline bool memory_differs(memory_mismatch found)
{
    return found.rdram_bytes || found.hidden_bytes;
}

memory_mismatch compare_memory(replayer *a, replayer *b, htx_extent range);

/* The rest are for renderers that keep RDRAM as words. */

/* Only what one of the two has drawn to may differ, since a player must know of other changes. */
void copy_memory(replayer *to, replayer *from, htx_extent range);

/* What a command can reach. It starts as zero, and may be used again. */
typedef struct saved_memory {
    htx_reach reach;
    byte_list bytes; /* for each extent, RDRAM and then its hidden bits */
} saved_memory;

void save_memory(saved_memory *saved, replayer *from, const htx_reach *reach);
void restore_memory(replayer *to, const saved_memory *saved);

/* A halfword and its two hidden bits, which are the lowest. Past the end of RDRAM all are zero. */
uint32_t read_18_bits(const htx_desc *memory, uint32_t address);

#endif
