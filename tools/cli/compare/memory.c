#include "tools/cli/compare/memory.h"

#include <string.h>

enum { BLOCK = 4096 };

static void compare_block(replayer *a, replayer *b, uint32_t address, uint32_t size,
                          memory_mismatch *found)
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

static htx_extent within(const replayer *side, htx_extent range)
{
    uint32_t start = range.address < side->rdram_size ? range.address : side->rdram_size;
    uint32_t room = side->rdram_size - start;
    return (htx_extent){start, range.size < room ? range.size : room};
}

memory_mismatch compare_memory(replayer *a, replayer *b, htx_extent range)
{
    memory_mismatch found = {0};
    range = within(a, within(b, range));
    fetch_hidden(a, range.address, range.size);
    fetch_hidden(b, range.address, range.size);
    uint32_t end = range.address + range.size;
    for (uint32_t at = range.address; at < end; at += BLOCK)
        compare_block(a, b, at, end - at < BLOCK ? end - at : BLOCK, &found);
    return found;
}

static void set_memory(replayer *to, htx_extent range, const uint8_t *rdram, const uint8_t *hidden)
{
    memcpy(to->rdram + range.address, rdram, range.size);
    memcpy(to->hidden + range.address / 2, hidden, range.size / 2);
    store_hidden(to, range.address, range.size);
}

void copy_memory(replayer *to, replayer *from, htx_extent range)
{
    range = within(to, within(from, range));
    fetch_hidden(from, range.address, range.size);
    set_memory(to, range, from->rdram + range.address, from->hidden + range.address / 2);
}

void save_memory(saved_memory *saved, replayer *from, const htx_reach *reach)
{
    saved->reach = *reach;
    saved->bytes.count = 0;
    for (size_t i = 0; i < reach->count; i++) {
        htx_extent range = saved->reach.extents[i] = within(from, reach->extents[i]);
        fetch_hidden(from, range.address, range.size);
        append_bytes(&saved->bytes, from->rdram + range.address, range.size);
        append_bytes(&saved->bytes, from->hidden + range.address / 2, range.size / 2);
    }
}

void restore_memory(replayer *to, const saved_memory *saved)
{
    const uint8_t *bytes = saved->bytes.bytes;
    for (size_t i = 0; i < saved->reach.count; i++) {
        htx_extent range = saved->reach.extents[i];
        set_memory(to, range, bytes, bytes + range.size);
        bytes += range.size + range.size / 2;
    }
}

uint32_t read_18_bits(const htx_desc *memory, uint32_t address)
{
    address &= 0xFFFFFE;
    if (address >= memory->rdram_size)
        return 0;
    uint32_t word = ((const uint32_t *)memory->rdram)[address / 4];
    return (word >> (address & 2 ? 0 : 16) & 0xFFFF) << 2 | (memory->hidden[address / 2] & 3);
}
