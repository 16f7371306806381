/* Carrying out a capture's records on a context. */
#include "lib/capture/format.h"
#include "lib/context.h"

#include <stdlib.h>

/* The staged image of RDRAM or of the hidden bits. Both go by pages of RDRAM. */
typedef struct staged_image {
    uint8_t *bytes;
    htx_pages used;  /* all others are zero */
    htx_pages stale; /* where the context's memory may differ */
} staged_image;

struct htx_player {
    htx_context *context;
    staged_image rdram, hidden;
};

htx_player *htx_create_player(htx_context *context)
{
    htx_player *player = calloc(1, sizeof *player + HTX_RDRAM_MAX + CAPTURE_HIDDEN_SIZE);
    if (!player)
        return NULL;
    player->context = context;
    player->rdram.bytes = (uint8_t *)(player + 1);
    player->hidden.bytes = player->rdram.bytes + HTX_RDRAM_MAX;
    htx_add_pages(&player->rdram.stale, 0, HTX_RDRAM_MAX);
    player->hidden.stale = player->rdram.stale;
    return player;
}

void htx_destroy_player(htx_player *player)
{
    free(player);
}

/* A byte of the image stands for 1 << shift bytes of RDRAM. */
static unsigned shift_of(const htx_player *player, const staged_image *image)
{
    return image == &player->hidden;
}

static htx_status stage(htx_player *player, staged_image *image, const htx_record *record)
{
    unsigned shift = shift_of(player, image);
    if (!fits(record->offset, record->size, HTX_RDRAM_MAX >> shift))
        return htx_fail(&player->context->error, HTX_ERR_ADDRESS,
                        "%zu bytes staged at offset %u are outside the memory", record->size,
                        record->offset);
    uint8_t *to = image->bytes + record->offset;
    if (record->size)
        memcpy(to, record->bytes, record->size);
    for (size_t i = 0; image == &player->hidden && i < record->size; i++)
        to[i] &= 3;
    htx_add_pages(&image->used, record->offset << shift, (uint32_t)record->size << shift);
    htx_add_pages(&image->stale, record->offset << shift, (uint32_t)record->size << shift);
    return HTX_OK;
}

static void collect_drawn_pages(htx_player *player)
{
    htx_rdp *rdp = &player->context->rdp;
    htx_rdp_finish(rdp);
    htx_rdp_note_pages(rdp);
    htx_merge_pages(&player->rdram.stale, &rdp->drawn.pages);
    htx_merge_pages(&player->hidden.stale, &rdp->drawn.pages);
    rdp->drawn.pages = (htx_pages){0};
}

static void flush(htx_player *player, staged_image *image)
{
    static const uint8_t zeros[HTX_PAGE_SIZE];
    const htx_memory *memory = &player->context->rdp.memory;
    unsigned shift = shift_of(player, image);
    size_t size = HTX_PAGE_SIZE >> shift;
    collect_drawn_pages(player);
    for (uint32_t at = 0; htx_take_page(&image->stale, &at) && at < memory->size;) {
        uint8_t *to = (shift ? memory->hidden : memory->rdram) + (at >> shift);
        const uint8_t *from = image->bytes + (at >> shift);
        if (!has_page(&image->used, at)) {
            /* Memory that was never written costs the system nothing, so leave it that way. */
            if (memcmp(to, zeros, size) != 0)
                memset(to, 0, size);
        } else if (shift || memory->swizzle) {
            memcpy(to, from, size);
        } else {
            swap_words(to, from, size);
        }
    }
}

static void clear(htx_player *player, staged_image *image)
{
    unsigned shift = shift_of(player, image);
    htx_merge_pages(&image->stale, &image->used);
    for (uint32_t at = 0; htx_take_page(&image->used, &at);)
        memset(image->bytes + (at >> shift), 0, HTX_PAGE_SIZE >> shift);
    flush(player, image);
}

void htx_restart_player(htx_player *player)
{
    clear(player, &player->rdram);
    clear(player, &player->hidden);
    htx_reset(player->context);
}

htx_status htx_play_record(htx_player *player, const htx_record *record)
{
    static const uint32_t full_sync[2] = {HTX_OP_SYNC_FULL << 24, 0};
    htx_context *context = player->context;
    switch (record->kind) {
    case HTX_RECORD_STAGE_RDRAM: return stage(player, &player->rdram, record);
    case HTX_RECORD_STAGE_HIDDEN: return stage(player, &player->hidden, record);
    case HTX_RECORD_FLUSH_RDRAM: flush(player, &player->rdram); return HTX_OK;
    case HTX_RECORD_FLUSH_HIDDEN: flush(player, &player->hidden); return HTX_OK;
    case HTX_RECORD_COMMAND:
        return htx_submit(context, record->words, command_length(record->words[0]));
    case HTX_RECORD_FULL_SYNC: return htx_submit(context, full_sync, 2);
    case HTX_RECORD_TASK: return htx_run_display_list(context, record->generation, record->address);
    case HTX_RECORD_OS_TASK: return htx_run_task(context, record->os_task);
    case HTX_RECORD_MICROCODE_NAME:
        return htx_name_microcode(context, record->address, record->name);
    case HTX_RECORD_VI_REGISTER: return htx_set_vi_register(context, record->index, record->value);
    case HTX_RECORD_STATE: return htx_load_state(context, record->bytes, record->size);
    case HTX_RECORD_END_FRAME:
    case HTX_RECORD_END: htx_finish(context); return HTX_OK;
    }
    return htx_fail(&context->error, HTX_ERR_ARGUMENT, "a record of unknown kind %u",
                    (unsigned)record->kind);
}
