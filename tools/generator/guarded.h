/* Zeroed memory between two regions that fault when touched. */
#ifndef GENERATOR_GUARDED_H
#define GENERATOR_GUARDED_H

#include <stddef.h>

/* `size` is a whole number of pages. NULL: out of memory. */
void *gen_map_guarded(size_t size);
void gen_unmap_guarded(void *memory, size_t size);

#endif
