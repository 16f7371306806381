/* A task on the RSP interpreter. Its words go to the same output as the HLE's. */
#include "lib/gbi/interpret.h"

typedef struct stream {
    htx_output *output;
    htx_range fifo;
    size_t words_to_skip;
    uint32_t command[HTX_LONGEST_COMMAND]; /* the one that is arriving */
    size_t arrived;
} stream;

static void emit(htx_output *output, const uint32_t *command, size_t length)
{
    if (length == 2) {
        htx_output_pass(output, command[0], command[1]);
        return;
    }
    uint32_t *at = output_begin(output);
    memcpy(at, command, length * sizeof *command);
    output_end(output, at + length);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool send(void *user, const uint32_t *words, size_t count)
{
    stream *self = user;
    size_t at = least(self->words_to_skip, count);
    self->words_to_skip -= at;
    while (at < count && !self->output->stopped) {
        size_t length = command_length(self->arrived ? self->command[0] : words[at]);
        size_t piece = least(length - self->arrived, count - at);
        if (piece == length) {
            emit(self->output, words + at, length);
        } else {
            memcpy(self->command + self->arrived, words + at, piece * sizeof *words);
            self->arrived = (self->arrived + piece) % length;
            if (!self->arrived)
                emit(self->output, self->command, length);
        }
        at += piece;
    }
    return !self->output->stopped;
}

static void before_access(void *user, uint32_t address, uint32_t size, bool writing)
{
    stream *self = user;
    if (!writing) {
        output_settle(self->output, address, size);
        return;
    }
    /* It may replace a texture whose load is still waiting. */
    if (address < self->fifo.start || address + size > self->fifo.end)
        htx_output_flush(self->output);
    output_settle_write(self->output, address, size);
}

static void report(htx_output *output, htx_rsp_result result, uint32_t pc)
{
    if (result != HTX_RSP_WAITS_FOR_CPU && result != HTX_RSP_NEVER_ENDS)
        return;
    const char *cause = result == HTX_RSP_NEVER_ENDS
                            ? "never ends"
                            : "waits for the CPU, which only an emulator's own RSP can do";
    htx_output_fail(output, HTX_ERR_LIMIT, "the microcode %s (at IMEM 0x%03X)", cause, pc);
}

void htx_gbi_interpret(htx_gbi *gbi, htx_rsp_engine *engine)
{
    htx_output *output = &gbi->output;
    const uint32_t *task = gbi->os_task;
    htx_error refusal = output->failure;
    bool taken_over = output->stopped;
    output->stopped = false;
    output_settle_write(output, gbi->undo.address, gbi->undo.size);
    memcpy(output->rdp->memory.rdram + gbi->undo.address, gbi->undo.bytes, gbi->undo.size);

    uint32_t list = dma_address(task[HTX_TASK_LIST]);
    htx_output_announce(output, &(htx_list_entry){.op = HTX_G_INTERPRETED, .address = list});
    output_mark_first(output, HTX_G_INTERPRETED, list);
    stream self = {.output = output,
                   .fifo = {dma_address(task[HTX_TASK_FIFO]), dma_address(task[HTX_TASK_FIFO_END])},
                   .words_to_skip = HTX_TASK_RDP_WORDS_MAX - output->words_left};
    htx_rsp_host host = {&output->rdp->memory, engine, &self, send, before_access};
    htx_rsp rsp;
    htx_rsp_result result = htx_rsp_run_task(&rsp, &host, task);
    report(output, result, rsp.pc);
    htx_output_flush(output);

    /* What the HLE refused is likely the cause. */
    if (taken_over && output->stopped) {
        htx_error effect = output->failure;
        htx_fail(&output->failure, output->status, "%s. Then: %s", refusal.text, effect.text);
    }
}
