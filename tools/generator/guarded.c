#define _DEFAULT_SOURCE
#include "guarded.h"

#include <sys/mman.h>

/* Wide enough that no 24-bit address jumps over it. */
enum { GUARD = 16 << 20 };

void *gen_map_guarded(size_t size)
{
    char *block = mmap(NULL, GUARD + size + GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
    if (mprotect(block + GUARD, size, PROT_READ | PROT_WRITE) == 0)
        return block + GUARD;
    munmap(block, GUARD + size + GUARD);
    return NULL;
}

void gen_unmap_guarded(void *memory, size_t size)
{
    if (memory)
        munmap((char *)memory - GUARD, GUARD + size + GUARD);
}
