/* Recording a context. Hosts change memory without saying so, and direct calls load from memory
 * that is not RDRAM. So the recorder keeps what a player's memory would be, and before each command
 * mends the part that the command reaches. */
#include "lib/capture/format.h"
#include "lib/context.h"

#include <stdlib.h>

enum { GRAIN = 64 /* changes are staged in pieces of this many bytes */ };

/* RDRAM or the hidden bits, in the context's layout. */
typedef struct mirror {
    const uint8_t *real;
    uint8_t *played, *staged; /* a player's memory, and its staged image */
    unsigned shift;           /* a byte stands for 1 << shift bytes of RDRAM */
    htx_pages unstaged;       /* where those two may differ */
    bool needs_flush;
} mirror;

struct htx_recorder {
    htx_context *context;
    htx_writer writer;
    htx_status status; /* after a failure, nothing more is written */
    htx_capture_header header;
    mirror rdram, hidden;
    htx_reach drawn; /* by the last command, and not yet in the mirrors */
    bool overran;    /* it drew past the context's RDRAM, where a player has more */
    bool in_task;    /* one record stands for all of its commands */
    bool vi_known;
    uint32_t vi[HTX_VI_REGISTER_COUNT];
    uint8_t buffer[PIECE_SIZE];
};

static void emit(htx_recorder *recorder, htx_record record)
{
    if (recorder->status == HTX_OK)
        recorder->status = htx_write_record(&recorder->writer, &record);
}

static void emit_commands(htx_recorder *recorder, const uint32_t *words, size_t count)
{
    for (size_t at = 0; at < count; at += command_length(words[at]))
        emit(recorder, (htx_record){HTX_RECORD_COMMAND, .words = words + at});
}

static void emit_staged(htx_recorder *recorder, const mirror *image, uint32_t offset, size_t size)
{
    const uint8_t *bytes = image->staged + offset;
    if (!image->shift && !recorder->context->rdp.memory.swizzle) {
        swap_words(recorder->buffer, bytes, size);
        bytes = recorder->buffer;
    }
    emit(recorder, (htx_record){image->shift ? HTX_RECORD_STAGE_HIDDEN : HTX_RECORD_STAGE_RDRAM,
                                offset, bytes, .size = size});
}

static void stage_page(htx_recorder *recorder, mirror *image, uint32_t address)
{
    uint32_t end = (address + HTX_PAGE_SIZE) >> image->shift;
    for (uint32_t at = address >> image->shift; at < end; at += GRAIN) {
        uint32_t start = at;
        while (at < end && memcmp(image->staged + at, image->played + at, GRAIN) != 0)
            at += GRAIN;
        if (at > start) {
            memcpy(image->staged + start, image->played + start, at - start);
            emit_staged(recorder, image, start, at - start);
        }
    }
}

/* A flush replaces everything, so what was drawn has to be staged with the changes. */
static void flush_image(htx_recorder *recorder, mirror *image, htx_record_kind kind)
{
    if (!image->needs_flush)
        return;
    for (uint32_t address = 0; htx_take_page(&image->unstaged, &address);)
        stage_page(recorder, image, address);
    emit(recorder, (htx_record){.kind = kind});
    image->needs_flush = false;
}

static void flush(htx_recorder *recorder)
{
    flush_image(recorder, &recorder->rdram, HTX_RECORD_FLUSH_RDRAM);
    flush_image(recorder, &recorder->hidden, HTX_RECORD_FLUSH_HIDDEN);
}

/* Returns whether that changed anything. */
static bool update(mirror *image, uint32_t address, const uint8_t *bytes, uint32_t size)
{
    uint8_t *played = image->played + (address >> image->shift);
    if (memcmp(played, bytes, size >> image->shift) == 0)
        return false;
    memcpy(played, bytes, size >> image->shift);
    htx_add_pages(&image->unstaged, address, size);
    return true;
}

static uint32_t rest_of_page(uint32_t address, uint32_t end)
{
    uint32_t next = (address | (HTX_PAGE_SIZE - 1)) + 1;
    return (next < end ? next : end) - address;
}

static bool follow(const htx_recorder *recorder, mirror *image, htx_extent extent)
{
    static const uint8_t zeros[HTX_PAGE_SIZE];
    uint32_t end = extent.address + extent.size;
    bool changed = false;
    for (uint32_t at = extent.address; at < end && at < recorder->header.rdram_size;) {
        uint32_t size = rest_of_page(at, end);
        bool real = at < recorder->context->rdp.memory.size;
        changed |= update(image, at, real ? image->real + (at >> image->shift) : zeros, size);
        at += size;
    }
    return changed;
}

static bool overruns(const htx_recorder *recorder, htx_extent extent)
{
    uint32_t size = recorder->context->rdp.memory.size;
    return size < recorder->header.rdram_size && extent.address + extent.size > size;
}

/* What a player drew past the context's RDRAM has to go before anything looks there. */
static void undo_overrun(htx_recorder *recorder, htx_extent extent)
{
    if (recorder->overran && overruns(recorder, extent)) {
        recorder->rdram.needs_flush = recorder->hidden.needs_flush = true;
        recorder->overran = false;
    }
}

static void mend(htx_recorder *recorder, htx_extent extent, bool hidden_too)
{
    undo_overrun(recorder, extent);
    recorder->rdram.needs_flush |= follow(recorder, &recorder->rdram, extent);
    if (hidden_too)
        recorder->hidden.needs_flush |= follow(recorder, &recorder->hidden, extent);
}

/* A load from the host's memory finds those bytes at the same address of the player's RDRAM. */
static void lend(htx_recorder *recorder, const htx_memory *host, htx_extent extent)
{
    uint32_t swizzle = recorder->context->rdp.memory.swizzle;
    uint32_t limit = recorder->header.rdram_size;
    uint32_t end = extent.address + extent.size;
    if (end > limit && host->size > limit && recorder->status == HTX_OK)
        recorder->status = HTX_ERR_LIMIT;
    undo_overrun(recorder, extent);
    for (uint32_t at = extent.address; at < end && at < limit;) {
        uint32_t size = rest_of_page(at, end);
        for (uint32_t i = 0; i < size; i++)
            recorder->buffer[i ^ swizzle] = (uint8_t)memory_read8(host, at + i);
        recorder->rdram.needs_flush |= update(&recorder->rdram, at, recorder->buffer, size);
        at += size;
    }
}

/* A player will have drawn the same, so this needs no flush. */
static void follow_drawing(htx_recorder *recorder)
{
    htx_rdp_finish(&recorder->context->rdp);
    for (size_t i = 0; i < recorder->drawn.count; i++) {
        htx_extent extent = recorder->drawn.extents[i];
        follow(recorder, &recorder->rdram, extent);
        follow(recorder, &recorder->hidden, extent);
        recorder->overran |= overruns(recorder, extent);
    }
    recorder->drawn.count = 0;
}

static void mend_everything(htx_recorder *recorder)
{
    follow_drawing(recorder);
    mend(recorder, (htx_extent){0, HTX_RDRAM_MAX}, true);
    flush(recorder);
}

static void tap(void *user, const uint32_t *words)
{
    htx_recorder *recorder = user;
    if (recorder->status != HTX_OK)
        return;
    follow_drawing(recorder);
    if (!words)
        return;
    htx_reach reach = htx_command_reach(recorder->context, words);
    if (reach.draws)
        recorder->drawn = reach;
    if (recorder->in_task)
        return;

    const htx_memory *host = &recorder->context->rdp.host_image;
    for (size_t i = 0; i < reach.count; i++) {
        if (reach.loads && host->rdram)
            lend(recorder, host, reach.extents[i]);
        else
            mend(recorder, reach.extents[i], reach.draws);
    }
    flush(recorder);
    emit_commands(recorder, words, command_length(words[0]));
}

static void emit_tmem(htx_recorder *recorder)
{
    static const uint32_t load_all[] = {
        HTX_OP_SET_TEXTURE_IMAGE << 24 | HTX_16BIT << 19,
        0,
        HTX_OP_SET_TILE << 24 | HTX_16BIT << 19,
        0,
        HTX_OP_LOAD_BLOCK << 24,
        (HTX_TMEM_SIZE / 2 - 1) << 12,
        HTX_OP_SYNC_LOAD << 24,
        0,
    };
    uint8_t tmem[HTX_TMEM_SIZE];
    htx_get_tmem(recorder->context, tmem);
    lend(recorder, &(htx_memory){.rdram = tmem, .size = sizeof tmem}, (htx_extent){0, sizeof tmem});
    flush(recorder);
    emit_commands(recorder, load_all, sizeof load_all / sizeof *load_all);
}

/* Commands bring any player to these registers and TMEM. The saved state then gives ours what no
 * command sets, such as the noise counter. */
void htx_record_state(htx_context *context)
{
    htx_recorder *recorder = context->recorder;
    htx_rdp *rdp = &context->rdp;
    follow_drawing(recorder);
    emit_tmem(recorder);
    uint32_t words[HTX_RESTORE_WORDS];
    emit_commands(recorder, words, htx_rdp_restoring_commands(rdp, words));

    /* A command that is half submitted will be recorded whole. */
    uint32_t partial_count = rdp->partial_count;
    rdp->partial_count = 0;
    htx_save_state(context, recorder->buffer, sizeof recorder->buffer);
    rdp->partial_count = partial_count;
    size_t size = htx_state_size(context);
    emit(recorder, (htx_record){HTX_RECORD_STATE, .bytes = recorder->buffer, .size = size});
    emit_staged(recorder, &recorder->hidden, 0, size); /* what the state took the place of */
    recorder->vi_known = false;
}

typedef struct rehearsal {
    bool synced, goes_on_after_sync;
} rehearsal;

static void rehearse(void *user, const htx_emitted *emitted)
{
    rehearsal *seen = user;
    for (size_t at = 0; at < emitted->count; at += command_length(emitted->words[at])) {
        seen->goes_on_after_sync |= seen->synced;
        seen->synced |= field(emitted->words[at], 24, 6) == HTX_OP_SYNC_FULL;
    }
}

/* Whether the task runs to its end with no chance for the host to step in. */
static bool runs_alone(htx_context *context, htx_generation generation, uint32_t address)
{
    htx_recorder *recorder = context->recorder;
    htx_sink sink = context->gbi.output.sink;
    context->recorder = NULL;
    rehearsal seen = {0};
    htx_set_sink(context, &(htx_sink){.on_words = rehearse, .skip_drawing = true, .user = &seen});
    htx_status status = htx_run_display_list(context, generation, address);
    htx_set_sink(context, &sink);
    context->recorder = recorder;
    return status != HTX_OTHER_UCODE && !(seen.goes_on_after_sync && context->desc.on_full_sync);
}

/* A task that a player could not repeat is left to be recorded as its commands. */
void htx_record_task(htx_context *context, htx_generation generation, uint32_t address)
{
    htx_recorder *recorder = context->recorder;
    if (recorder->status != HTX_OK || context->gbi.output.sink.skip_drawing ||
        context->rdp.memory.size != recorder->header.rdram_size ||
        !runs_alone(context, generation, address))
        return;
    mend_everything(recorder);
    emit(recorder, (htx_record){HTX_RECORD_TASK, .generation = generation, .address = address});
    recorder->in_task = true;
}

void htx_record_task_end(htx_context *context)
{
    context->recorder->in_task = false;
}

static void catch_up(htx_recorder *recorder)
{
    mend_everything(recorder);
    for (uint32_t i = 0; i < HTX_VI_REGISTER_COUNT; i++) {
        uint32_t value = htx_get_vi_register(recorder->context, i);
        if (value != recorder->vi[i] || !recorder->vi_known)
            emit(recorder, (htx_record){HTX_RECORD_VI_REGISTER, .index = i, .value = value});
        recorder->vi[i] = value;
    }
    recorder->vi_known = true;
}

static htx_status report(htx_context *context, htx_status status)
{
    if (status == HTX_OK)
        return HTX_OK;
    return htx_fail(&context->error, status, "recording: %s",
                    status == HTX_ERR_LIMIT ? "a direct call's image is larger than RDRAM"
                                            : htx_status_text(status));
}

htx_status htx_record_frame(htx_context *context)
{
    htx_recorder *recorder = context->recorder;
    if (!recorder)
        return HTX_OK;
    if (recorder->status == HTX_OK)
        catch_up(recorder);
    emit(recorder, (htx_record){.kind = HTX_RECORD_END_FRAME});
    return report(context, recorder->status);
}

static htx_status detach(htx_context *context)
{
    htx_status status = context->recorder->status;
    free(context->recorder);
    context->recorder = NULL;
    context->rdp.tap = NULL;
    return report(context, status);
}

htx_status htx_start_recording(htx_context *context, const htx_writer *writer)
{
    if (context->recorder)
        return htx_fail(&context->error, HTX_ERR_ARGUMENT, "the context is being recorded already");
    const htx_memory *memory = &context->rdp.memory;
    uint32_t size = memory->size == HTX_RDRAM_MAX / 2 ? memory->size : HTX_RDRAM_MAX;
    htx_recorder *recorder = calloc(1, sizeof *recorder + 3 * (size_t)size);
    if (!recorder)
        return report(context, HTX_ERR_NO_MEMORY);

    uint8_t *bytes = (uint8_t *)(recorder + 1);
    recorder->context = context;
    recorder->writer = *writer;
    recorder->header = (htx_capture_header){size, CAPTURE_HIDDEN_SIZE};
    recorder->rdram = (mirror){memory->rdram, bytes, bytes + size, .shift = 0};
    bytes += 2 * (size_t)size;
    recorder->hidden = (mirror){memory->hidden, bytes, bytes + size / 2, .shift = 1};
    context->recorder = recorder;
    context->rdp.tap = tap;
    context->rdp.tap_user = recorder;

    recorder->status = htx_write_header(writer, &recorder->header);
    htx_record_state(context);
    /* Other players start with hidden bits of their own choosing. */
    recorder->rdram.needs_flush = recorder->hidden.needs_flush = true;
    mend_everything(recorder);
    return recorder->status == HTX_OK ? HTX_OK : detach(context);
}

htx_status htx_stop_recording(htx_context *context)
{
    htx_recorder *recorder = context->recorder;
    if (!recorder)
        return HTX_OK;
    catch_up(recorder);
    emit(recorder, (htx_record){.kind = HTX_RECORD_END});
    return detach(context);
}
