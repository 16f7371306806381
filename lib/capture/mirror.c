#include "lib/capture/mirror.h"

void htx_mirror_init(htx_mirror *mirror, htx_tape *tape, const htx_memory *memory, uint32_t size,
                     uint8_t *bytes)
{
    uint8_t *hidden = bytes + 2 * (size_t)size;
    /* Other players start with hidden bits of their own choosing, so both start with a flush. */
    *mirror = (htx_mirror){
        .tape = tape,
        .memory = memory,
        .size = size,
        .rdram = {memory->rdram, bytes, bytes + size, .shift = 0, .needs_flush = true},
        .hidden = {memory->hidden, hidden, hidden + size / 2, .shift = 1, .needs_flush = true}};
}

static void emit_staged(htx_mirror *mirror, const htx_plane *plane, uint32_t offset, size_t size)
{
    const uint8_t *bytes = plane->staged + offset;
    if (!plane->shift && !mirror->memory->swizzle) {
        swap_words(mirror->buffer, bytes, size);
        bytes = mirror->buffer;
    }
    emit(mirror->tape, (htx_record){plane->shift ? HTX_RECORD_STAGE_HIDDEN : HTX_RECORD_STAGE_RDRAM,
                                    offset, bytes, .size = size});
}

static void stage_page(htx_mirror *mirror, htx_plane *plane, uint32_t address)
{
    uint32_t end = (address + HTX_PAGE_SIZE) >> plane->shift;
    for (uint32_t at = address >> plane->shift; at < end; at += GRAIN) {
        uint32_t start = at;
        while (at < end && memcmp(plane->staged + at, plane->played + at, GRAIN) != 0)
            at += GRAIN;
        if (at > start) {
            memcpy(plane->staged + start, plane->played + start, at - start);
            emit_staged(mirror, plane, start, at - start);
        }
    }
}

/* A flush replaces everything, so what was drawn has to be staged with the changes. */
static void flush_plane(htx_mirror *mirror, htx_plane *plane, htx_record_kind kind)
{
    if (!plane->needs_flush)
        return;
    for (uint32_t address = 0; htx_take_page(&plane->unstaged, &address);)
        stage_page(mirror, plane, address);
    emit(mirror->tape, (htx_record){.kind = kind});
    plane->needs_flush = false;
}

void htx_mirror_flush(htx_mirror *mirror)
{
    flush_plane(mirror, &mirror->rdram, HTX_RECORD_FLUSH_RDRAM);
    flush_plane(mirror, &mirror->hidden, HTX_RECORD_FLUSH_HIDDEN);
}

/* Returns whether that changed anything. */
static bool update(htx_plane *plane, uint32_t address, const uint8_t *bytes, uint32_t size)
{
    uint8_t *played = plane->played + (address >> plane->shift);
    if (memcmp(played, bytes, size >> plane->shift) == 0)
        return false;
    memcpy(played, bytes, size >> plane->shift);
    htx_add_pages(&plane->unstaged, address, size);
    return true;
}

static uint32_t rest_of_page(uint32_t address, uint32_t end)
{
    uint32_t next = (address | (HTX_PAGE_SIZE - 1)) + 1;
    return (next < end ? next : end) - address;
}

static bool copy_real(const htx_mirror *mirror, htx_plane *plane, htx_extent extent)
{
    static const uint8_t zeros[HTX_PAGE_SIZE];
    uint32_t end = extent.address + extent.size;
    bool changed = false;
    for (uint32_t at = extent.address; at < end && at < mirror->size;) {
        uint32_t size = rest_of_page(at, end);
        bool real = at < mirror->memory->size;
        changed |= update(plane, at, real ? plane->real + (at >> plane->shift) : zeros, size);
        at += size;
    }
    return changed;
}

static bool overruns(const htx_mirror *mirror, htx_extent extent)
{
    uint32_t size = mirror->memory->size;
    return size < mirror->size && extent.address + extent.size > size;
}

/* What a player drew past the context's RDRAM has to go before anything looks there. */
static void undo_overrun(htx_mirror *mirror, htx_extent extent)
{
    if (mirror->overran && overruns(mirror, extent)) {
        mirror->rdram.needs_flush = mirror->hidden.needs_flush = true;
        mirror->overran = false;
    }
}

void htx_mirror_mend(htx_mirror *mirror, htx_extent extent, bool hidden_too)
{
    undo_overrun(mirror, extent);
    mirror->rdram.needs_flush |= copy_real(mirror, &mirror->rdram, extent);
    if (hidden_too)
        mirror->hidden.needs_flush |= copy_real(mirror, &mirror->hidden, extent);
}

void htx_mirror_lend(htx_mirror *mirror, const htx_memory *host, htx_extent extent)
{
    uint32_t swizzle = mirror->memory->swizzle;
    uint32_t limit = mirror->size;
    uint32_t end = extent.address + extent.size;
    if (end > limit && host->size > limit && mirror->tape->status == HTX_OK)
        mirror->tape->status = HTX_ERR_LIMIT;
    undo_overrun(mirror, extent);
    for (uint32_t at = extent.address; at < end && at < limit;) {
        uint32_t size = rest_of_page(at, end);
        for (uint32_t i = 0; i < size; i++)
            mirror->buffer[i ^ swizzle] = (uint8_t)memory_read8(host, at + i);
        mirror->rdram.needs_flush |= update(&mirror->rdram, at, mirror->buffer, size);
        at += size;
    }
}

void htx_mirror_follow(htx_mirror *mirror, htx_extent extent)
{
    copy_real(mirror, &mirror->rdram, extent);
    copy_real(mirror, &mirror->hidden, extent);
    mirror->overran |= overruns(mirror, extent);
}

void htx_mirror_forget(htx_mirror *mirror, htx_extent extent)
{
    htx_plane *planes[] = {&mirror->rdram, &mirror->hidden};
    for (size_t i = 0; i < 2; i++) {
        uint32_t offset = extent.address >> planes[i]->shift;
        memcpy(planes[i]->played + offset, planes[i]->staged + offset,
               extent.size >> planes[i]->shift);
    }
}

void htx_mirror_restage_hidden(htx_mirror *mirror, size_t size)
{
    emit_staged(mirror, &mirror->hidden, 0, size);
}
