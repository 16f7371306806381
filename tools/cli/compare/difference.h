/* Where two memories or two pictures differ. */
#ifndef CLI_COMPARE_DIFFERENCE_H
#define CLI_COMPARE_DIFFERENCE_H

#include "tools/cli/renderer.h"

typedef struct memory_difference {
    uint64_t rdram_bytes, hidden_bytes;
    uint32_t first; /* the lowest address that differs in either */
} memory_difference;

static inline bool memory_differs(memory_difference found)
{
    return found.rdram_bytes || found.hidden_bytes;
}

memory_difference compare_memory(renderer *a, renderer *b, uint32_t address, uint32_t size);
memory_difference compare_all_memory(renderer *a, renderer *b);

#endif
