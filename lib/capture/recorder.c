/* Recording a context. Before each command, the memory that it reaches is mended in the mirror. */
#include "lib/capture/held_task.h"
#include "lib/capture/reach.h"
#include "lib/context.h"

#include <stdlib.h>

typedef struct htx_recorder {
    htx_context *context;
    htx_tape tape;
    htx_mirror mirror;
    bool sparse;
    htx_reach drawn; /* by the last command, and not yet in the mirror */
    bool vi_known;
    uint32_t vi[HTX_VI_REGISTER_COUNT];
    uint8_t state[PIECE_SIZE];
    htx_held_task task;
} htx_recorder;

static void follow_drawing(htx_recorder *recorder)
{
    htx_rdp_finish(&recorder->context->rdp);
    for (size_t i = 0; i < recorder->drawn.count; i++)
        htx_mirror_follow(&recorder->mirror, recorder->drawn.extents[i]);
    recorder->drawn.count = 0;
}

/* Brings the player up to date: in all of memory, or if the capture is sparse only where needed. */
static void mend(htx_recorder *recorder, htx_extent needed)
{
    follow_drawing(recorder);
    htx_mirror_mend(&recorder->mirror, recorder->sparse ? needed : (htx_extent){0, HTX_RDRAM_MAX},
                    true);
}

/* For what the host does in its turn within a task, whose commands so far must come first. */
static void interrupt_task(htx_recorder *recorder)
{
    if (recorder->task.running)
        htx_release_task(&recorder->task, false);
}

static void record_command(void *user, const uint32_t *words)
{
    htx_recorder *recorder = user;
    htx_context *context = recorder->context;
    if (recorder->tape.status != HTX_OK)
        return;
    follow_drawing(recorder);
    if (!words)
        return;
    htx_reach reach = htx_command_reach(context, words);
    bool calls_host = field(words[0], 24, 6) == HTX_OP_SYNC_FULL && context->desc.on_full_sync;
    if (recorder->task.running && htx_hold_command(&recorder->task, words, &reach,
                                                   htx_command_clears(context, words), calls_host))
        return;

    const htx_memory *host = &context->rdp.host_image;
    for (size_t i = 0; i < reach.count; i++) {
        if (reach.loads && host->rdram)
            htx_mirror_lend(&recorder->mirror, host, reach.extents[i]);
        else
            htx_mirror_mend(&recorder->mirror, reach.extents[i], reach.draws);
    }
    if (reach.draws)
        recorder->drawn = reach;
    htx_mirror_flush(&recorder->mirror);
    emit_commands(&recorder->tape, words, command_length(words[0]));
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
    htx_mirror_lend(&recorder->mirror, &(htx_memory){.rdram = tmem, .size = sizeof tmem},
                    (htx_extent){0, sizeof tmem});
    htx_mirror_flush(&recorder->mirror);
    emit_commands(&recorder->tape, load_all, sizeof load_all / sizeof *load_all);
}

static void record_name(htx_context *context, uint32_t text, const char *name)
{
    htx_record record = {HTX_RECORD_MICROCODE_NAME, .address = text};
    memcpy(record.name, name, strlen(name) + 1);
    emit(&context->recorder->tape, record);
}

/* Commands bring any player to these registers and TMEM. The saved state then gives ours what no
 * command sets, such as the noise counter. */
static void record_state(htx_context *context)
{
    htx_recorder *recorder = context->recorder;
    htx_rdp *rdp = &context->rdp;
    interrupt_task(recorder);
    follow_drawing(recorder);
    emit_tmem(recorder);
    uint32_t words[HTX_RESTORE_WORDS];
    emit_commands(&recorder->tape, words, htx_rdp_restoring_commands(rdp, words));

    /* A command that is half submitted will be recorded whole. */
    uint32_t partial_count = rdp->stream.partial_count;
    rdp->stream.partial_count = 0;
    htx_save_state(context, recorder->state, sizeof recorder->state);
    rdp->stream.partial_count = partial_count;
    size_t size = htx_state_size(context);
    emit(&recorder->tape, (htx_record){HTX_RECORD_STATE, .bytes = recorder->state, .size = size});
    htx_mirror_restage_hidden(&recorder->mirror, size);
    for (size_t i = 0; i < HTX_NAMED_MICROCODES_MAX; i++) {
        const htx_named *named = &context->gbi.catalog.named[i];
        if (named->name[0])
            record_name(context, named->text, named->name);
    }
    recorder->vi_known = false;
}

static void record_access(void *user, uint32_t address, uint32_t size, bool writes)
{
    htx_recorder *recorder = user;
    if (recorder->task.running)
        htx_task_touches(&recorder->task, (htx_extent){address, size}, writes);
}

/* A task that a player could not repeat is left to be recorded as its commands. */
static void begin_task(htx_context *context, const htx_record *task)
{
    htx_recorder *recorder = context->recorder;
    if (recorder->tape.status != HTX_OK || context->gbi.output.sink.skip_drawing ||
        context->rdp.memory.size != recorder->mirror.size)
        return;
    mend(recorder, (htx_extent){0});
    htx_hold_task(&recorder->task, task);
    /* The HLE does not read the boot code, but a player's interpreter does. */
    if (task->kind == HTX_RECORD_OS_TASK)
        record_access(recorder, dma_address(task->os_task[HTX_TASK_BOOT]),
                      field(task->os_task[HTX_TASK_BOOT_SIZE] - 1, 0, 12) + 1, false);
}

static void end_task(htx_context *context, htx_status status)
{
    htx_recorder *recorder = context->recorder;
    htx_rdp_finish(&context->rdp);
    if (recorder->task.running)
        htx_release_task(&recorder->task, status != HTX_OTHER_UCODE);
}

static void catch_up(htx_recorder *recorder, htx_extent shown)
{
    interrupt_task(recorder);
    mend(recorder, shown);
    htx_mirror_flush(&recorder->mirror);
    for (uint32_t i = 0; i < HTX_VI_REGISTER_COUNT; i++) {
        uint32_t value = htx_get_vi_register(recorder->context, i);
        if (value != recorder->vi[i] || !recorder->vi_known)
            emit(&recorder->tape, (htx_record){HTX_RECORD_VI_REGISTER, .index = i, .value = value});
        recorder->vi[i] = value;
    }
    recorder->vi_known = true;
}

static void end_frame(htx_context *context, htx_extent shown)
{
    htx_recorder *recorder = context->recorder;
    if (recorder->tape.status == HTX_OK)
        catch_up(recorder, shown);
    emit(&recorder->tape, (htx_record){.kind = HTX_RECORD_END_FRAME});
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
    if (!context->recorder)
        return HTX_OK;
    end_frame(context, (htx_extent){0});
    return report(context, context->recorder->tape.status);
}

static htx_status detach(htx_context *context)
{
    htx_status status = context->recorder->tape.status;
    free(context->recorder);
    context->recorder = NULL;
    context->listener = NULL;
    context->rdp.listeners.tap = NULL;
    context->gbi.output.tap = NULL;
    return report(context, status);
}

static htx_status start(htx_context *context, const htx_writer *writer, bool sparse)
{
    static const htx_listener listener = {record_state, record_name, begin_task,
                                          end_task,     end_frame,   htx_stop_recording};
    if (context->recorder)
        return htx_fail(&context->error, HTX_ERR_ARGUMENT, "the context is being recorded already");
    const htx_memory *memory = &context->rdp.memory;
    uint32_t size = memory->size == HTX_RDRAM_MAX / 2 ? memory->size : HTX_RDRAM_MAX;
    htx_recorder *recorder = calloc(1, sizeof *recorder + 3 * (size_t)size);
    if (!recorder)
        return report(context, HTX_ERR_NO_MEMORY);

    recorder->context = context;
    recorder->sparse = sparse;
    recorder->tape.writer = *writer;
    recorder->task.mirror = &recorder->mirror;
    htx_mirror_init(&recorder->mirror, &recorder->tape, memory, size, (uint8_t *)(recorder + 1));
    context->recorder = recorder;
    context->listener = &listener;
    context->rdp.listeners.tap = record_command;
    context->rdp.listeners.tap_user = recorder;
    context->gbi.output.tap = record_access;
    context->gbi.output.tap_user = recorder;

    recorder->tape.status =
        htx_write_header(writer, &(htx_capture_header){size, CAPTURE_HIDDEN_SIZE});
    record_state(context);
    mend(recorder, (htx_extent){0});
    htx_mirror_flush(&recorder->mirror);
    return recorder->tape.status == HTX_OK ? HTX_OK : detach(context);
}

htx_status htx_start_recording(htx_context *context, const htx_writer *writer)
{
    return start(context, writer, false);
}

htx_status htx_start_sparse_recording(htx_context *context, const htx_writer *writer)
{
    return start(context, writer, true);
}

htx_status htx_stop_recording(htx_context *context)
{
    htx_recorder *recorder = context->recorder;
    if (!recorder)
        return HTX_OK;
    catch_up(recorder, (htx_extent){0});
    emit(&recorder->tape, (htx_record){.kind = HTX_RECORD_END});
    return detach(context);
}
