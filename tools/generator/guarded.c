#define _DEFAULT_SOURCE
#include "guarded.h"

/* Wide enough that no 24-bit address jumps over it. */
enum { GUARD = 16 << 20 };

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

void *gen_map_guarded(size_t size)
{
    char *block = VirtualAlloc(NULL, GUARD + size + GUARD, MEM_RESERVE, PAGE_NOACCESS);
    if (!block || VirtualAlloc(block + GUARD, size, MEM_COMMIT, PAGE_READWRITE))
        return block ? block + GUARD : NULL;
    VirtualFree(block, 0, MEM_RELEASE);
    return NULL;
}

void gen_unmap_guarded(void *memory, size_t size)
{
    (void)size;
    if (memory)
        VirtualFree((char *)memory - GUARD, 0, MEM_RELEASE);
}

#elif defined(__wasm__) /* which cannot protect memory */
#include <stdlib.h>

void *gen_map_guarded(size_t size)
{
    return calloc(1, size);
}

void gen_unmap_guarded(void *memory, size_t size)
{
    (void)size;
    free(memory);
}

#else
#include <sys/mman.h>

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
#endif
