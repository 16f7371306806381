#include "tools/cli/compare/difference.h"

#include <string.h>

enum { BLOCK = 4096 };

static void compare_block(renderer *a, renderer *b, uint32_t address, uint32_t size,
                          memory_difference *found)
{
    bool alike = htx_get_desc(a->view)->layout == htx_get_desc(b->view)->layout;
    const uint8_t *hidden[2] = {a->hidden + address / 2, b->hidden + address / 2};
    if (a->choice.no_hidden || b->choice.no_hidden)
        hidden[1] = hidden[0];
    if (alike && memcmp(a->rdram + address, b->rdram + address, size) == 0 &&
        memcmp(hidden[0], hidden[1], size / 2) == 0)
        return;

    uint8_t bytes[2][BLOCK];
    htx_read_rdram(a->view, address, bytes[0], size);
    htx_read_rdram(b->view, address, bytes[1], size);
    for (uint32_t at = 0; at < size; at++) {
        if (!memory_differs(*found))
            found->first = address + at;
        found->rdram_bytes += bytes[0][at] != bytes[1][at];
        found->hidden_bytes += at % 2 == 0 && hidden[0][at / 2] != hidden[1][at / 2];
    }
}

memory_difference compare_memory(renderer *a, renderer *b, uint32_t address, uint32_t size)
{
    memory_difference found = {0};
    uint32_t limit = a->rdram_size < b->rdram_size ? a->rdram_size : b->rdram_size;
    uint32_t end = address + size < limit ? (address + size + 3) & ~3U : limit;
    address &= ~3U;
    if (address >= end)
        return found;
    fetch_hidden(a, address, end - address);
    fetch_hidden(b, address, end - address);
    for (; address < end; address += BLOCK)
        compare_block(a, b, address, end - address < BLOCK ? end - address : BLOCK, &found);
    return found;
}

memory_difference compare_all_memory(renderer *a, renderer *b)
{
    return compare_memory(a, b, 0, HTX_RDRAM_MAX);
}
