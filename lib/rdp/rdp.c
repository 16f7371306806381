/* Making, resetting and saving the RDP. */
#include "lib/base/aligned.h"
#include "lib/base/thread.h"
#include "lib/rdp/decode.h"
#include "lib/rdp/threads/policy.h"

htx_unit *htx_new_unit(const htx_rdp *rdp, void *scratch)
{
    /* Whole cache lines, for the kernels and so that threads share none. */
    size_t unit_size = (sizeof(htx_unit) + 63) / 64 * 64;
    size_t size = unit_size + (scratch ? 0 : (rdp->backend->scratch_size + 63) / 64 * 64);
    htx_unit *unit = allocate_aligned(64, size);
    if (!unit)
        return NULL;
    memset(unit, 0, size);
    unit->scratch = scratch ? scratch : (char *)unit + unit_size;
    unit->memory = rdp->memory;
    unit->backend = rdp->backend;
    unit->reference = rdp->reference;
    return unit;
}

htx_status htx_rdp_init(htx_rdp *rdp, const htx_desc *desc, const htx_backend_ops *backend,
                        const htx_backend_ops *reference, htx_error *error)
{
    bool swapped = desc->layout == HTX_LAYOUT_WORDS && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    *rdp = (htx_rdp){
        .memory = {desc->rdram, desc->hidden, (uint32_t)desc->rdram_size, swapped ? 3 : 0, 0},
        .backend = backend,
        .reference = reference,
        .listeners = {.on_full_sync = desc->on_full_sync, .user = desc->user},
        .error = error,
    };
    rdp->unit = htx_new_unit(rdp, NULL);
    if (!rdp->unit)
        return HTX_ERR_NO_MEMORY;
    htx_rdp_reset(rdp);

    /* Threads that have to take turns on a processor only slow each other down. */
    unsigned processors = desc->threads > 1 ? htx_processor_count() : 1;
    unsigned threads = processors && processors < desc->threads ? processors : desc->threads;
    return threads > 1 && backend->can_share ? htx_policy_start(rdp, threads, true) : HTX_OK;
}

void htx_rdp_free(htx_rdp *rdp)
{
    htx_policy_stop(rdp);
    free_aligned(rdp->unit);
}

void htx_rdp_reset(htx_rdp *rdp)
{
    htx_rdp_finish(rdp);
    htx_rdp_note_pages(rdp);
    htx_power_on(rdp->unit);
    htx_policy_forget(rdp);
    rdp->clocks = 0;
    rdp->drawn.image = (htx_image){0};
    rdp->drawn.primitives_noted = 0;
    rdp->stream = (htx_stream){0};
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

static void archive_image(htx_archive *archive, htx_image *image)
{
    ARCHIVE(archive, image->address, 0, HTX_ADDRESS_MASK);
    ARCHIVE(archive, image->width, 0, 1024);
    ARCHIVE(archive, image->height, 0, 1024);
    ARCHIVE(archive, image->format, 0, 7);
    ARCHIVE(archive, image->size, 0, HTX_32BIT);
}

static void archive_stream(htx_archive *archive, htx_stream *stream)
{
    ARCHIVE(archive, stream->partial_count, 0, HTX_LONGEST_COMMAND - 1);
    for (uint32_t i = 0; i < HTX_LONGEST_COMMAND; i++) {
        uint32_t word = i < stream->partial_count ? stream->partial[i] : 0;
        stream->partial[i] = ARCHIVE(archive, word, 0, UINT32_MAX);
    }
    if (stream->partial_count >= command_length(stream->partial[0]))
        archive->damaged = true;
}

void htx_rdp_archive(htx_rdp *rdp, htx_archive *archive, bool commit)
{
    htx_image drawn = rdp->drawn.image;
    htx_stream stream = rdp->stream;
    htx_unit unit = *rdp->unit;
    if (commit)
        htx_rdp_note_pages(rdp);
    archive_unit(archive, commit ? rdp->unit : &unit);
    archive_image(archive, commit ? &rdp->drawn.image : &drawn);
    archive_stream(archive, commit ? &rdp->stream : &stream);
    if (commit)
        rdp->drawn.primitives_noted = rdp->unit->state.primitives;
}
