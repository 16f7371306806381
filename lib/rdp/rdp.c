/* Making, resetting and saving the RDP. */
#include "lib/rdp/decode.h"
#include "lib/rdp/threads/policy.h"
#include "simd/dispatch.h"

#include <stdlib.h>

const htx_backend_ops *htx_rdp_backend(htx_backend backend)
{
    return backend == HTX_BACKEND_REF ? &htx_ref_backend : htx_simd_backend(backend);
}

htx_unit *htx_new_unit(const htx_rdp *rdp, void *scratch)
{
    /* Whole cache lines, for the kernels and so that threads share none. */
    size_t unit_size = (sizeof(htx_unit) + 63) / 64 * 64;
    size_t size = unit_size + (scratch ? 0 : (rdp->backend->scratch_size + 63) / 64 * 64);
    htx_unit *unit = aligned_alloc(64, size);
    if (!unit)
        return NULL;
    memset(unit, 0, size);
    unit->scratch = scratch ? scratch : (char *)unit + unit_size;
    unit->memory = rdp->memory;
    unit->backend = rdp->backend;
    return unit;
}

htx_status htx_rdp_init(htx_rdp *rdp, const htx_desc *desc, htx_error *error)
{
    bool swapped = desc->layout == HTX_LAYOUT_WORDS && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    *rdp = (htx_rdp){
        .memory = {desc->rdram, desc->hidden, (uint32_t)desc->rdram_size, swapped ? 3 : 0},
        .backend = htx_rdp_backend(desc->backend),
        .on_full_sync = desc->on_full_sync,
        .user = desc->user,
        .error = error,
    };
    rdp->unit = htx_new_unit(rdp, NULL);
    if (!rdp->unit)
        return HTX_ERR_NO_MEMORY;
    htx_rdp_reset(rdp);
    return desc->threads > 1 && rdp->backend->can_share ? htx_crew_start(rdp, desc->threads)
                                                        : HTX_OK;
}

void htx_rdp_free(htx_rdp *rdp)
{
    htx_crew_stop(rdp);
    free(rdp->unit);
}

void htx_rdp_reset(htx_rdp *rdp)
{
    htx_rdp_finish(rdp);
    htx_rdp_note_pages(rdp);
    htx_power_on(rdp->unit);
    rdp->primitives_noted = 0;
    rdp->clocks = 0;
    rdp->recent_work = 0;
    rdp->drawn = (htx_image){0};
    rdp->words_submitted = 0;
    rdp->partial_count = 0;
}

size_t htx_rdp_restoring_commands(const htx_rdp *rdp, uint32_t words[HTX_RESTORE_WORDS])
{
    return htx_encode_registers(&rdp->unit->state, words);
}

static void archive_color(htx_archive *archive, htx_color *color, int32_t highest)
{
    ARCHIVE(archive, color->r, 0, highest);
    ARCHIVE(archive, color->g, 0, highest);
    ARCHIVE(archive, color->b, 0, highest);
    ARCHIVE(archive, color->a, 0, highest);
}

static void archive_unit(htx_archive *archive, htx_unit *unit)
{
    /* Registers go as the commands that set them, so that no stored value can be out of range. */
    uint32_t commands[HTX_RESTORE_WORDS];
    size_t count = htx_encode_registers(&unit->state, commands);
    for (size_t i = 0; i < count; i++)
        ARCHIVE(archive, commands[i], 0, UINT32_MAX);
    if (archive->from) {
        htx_stats stats = unit->stats;
        htx_power_on(unit);
        unit->stats = stats;
        for (size_t i = 0; i < count; i += 2)
            htx_set_register(unit, commands + i);
    }

    ARCHIVE(archive, unit->state.primitives, 0, UINT32_MAX);
    archive_color(archive, &unit->leftovers.combined, 511);
    archive_color(archive, &unit->leftovers.memory, 255);
    ARCHIVE(archive, unit->leftovers.memory_slope_log2, 0, 15);
    ARCHIVE(archive, unit->leftovers.odd_bits, 0, 255);
    for (size_t i = 0; i < TMEM_HALFWORDS; i += 2) {
        uint32_t word = (uint32_t)unit->tmem[i] << 16 | unit->tmem[i + 1];
        ARCHIVE(archive, word, 0, UINT32_MAX);
        unit->tmem[i] = (uint16_t)(word >> 16);
        unit->tmem[i + 1] = (uint16_t)word;
    }
}

static void archive_stream(htx_archive *archive, htx_rdp *rdp)
{
    ARCHIVE(archive, rdp->drawn.address, 0, HTX_ADDRESS_MASK);
    ARCHIVE(archive, rdp->drawn.width, 0, 1024);
    ARCHIVE(archive, rdp->drawn.height, 0, 1024);
    ARCHIVE(archive, rdp->drawn.format, 0, 7);
    ARCHIVE(archive, rdp->drawn.size, 0, HTX_32BIT);

    ARCHIVE(archive, rdp->partial_count, 0, HTX_LONGEST_COMMAND - 1);
    for (uint32_t i = 0; i < HTX_LONGEST_COMMAND; i++) {
        uint32_t word = i < rdp->partial_count ? rdp->partial[i] : 0;
        rdp->partial[i] = ARCHIVE(archive, word, 0, UINT32_MAX);
    }
    if (rdp->partial_count >= command_length(rdp->partial[0]))
        archive->damaged = true;
}

void htx_rdp_archive(htx_rdp *rdp, htx_archive *archive, bool commit)
{
    htx_rdp stream = *rdp;
    htx_unit unit = *rdp->unit;
    if (commit)
        htx_rdp_note_pages(rdp);
    archive_unit(archive, commit ? rdp->unit : &unit);
    archive_stream(archive, commit ? rdp : &stream);
    if (commit)
        rdp->primitives_noted = rdp->unit->state.primitives;
}
