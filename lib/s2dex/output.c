#include "lib/s2dex/output.h"

#include <stdarg.h>
#include <stdio.h>

/* Keeps the first error that stops the work, or else the first lock-up. */
static void blame(htx_output *output, htx_origin origin, htx_status status, const char *cause)
{
    if (output->stopped || (status == HTX_ERR_LOCKUP && output->status != HTX_OK))
        return;
    const char *name = htx_list_op_name((htx_list_op)origin.op);
    output->stopped = status != HTX_ERR_LOCKUP;
    if (origin.address == HTX_DIRECT_CALL)
        output->status = htx_fail(&output->failure, status, "%s: %s", name, cause);
    else
        output->status =
            htx_fail(&output->failure, status, "%s at 0x%06X: %s", name, origin.address, cause);
}

static htx_origin origin_of(const htx_output *output, size_t word)
{
    size_t index = output->last_origin;
    while (output->origins[index].first_word > word)
        index--;
    return output->origins[index];
}

static void deliver(htx_output *output)
{
    htx_rdp *rdp = output->rdp;
    if (output->count > output->words_left) {
        blame(output, origin_of(output, output->words_left), HTX_ERR_LIMIT,
              "the task emits too many RDP commands; it may loop for ever");
        return;
    }
    output->words_left -= output->count;

    if (output->sink.on_words) {
        htx_emitted emitted = {output->words, output->count, rdp->host_image.rdram,
                               rdp->host_image.size};
        output->sink.on_words(output->sink.user, &emitted);
    }
    if (output->sink.skip_drawing)
        return;

    htx_status status = htx_rdp_run(rdp, output->words, output->count, output->last_clock);
    if (status != HTX_OK)
        blame(output, origin_of(output, rdp->failed_at), status, rdp->error->text);
}

void htx_output_flush(htx_output *output)
{
    if (output->count == 0)
        return;
    if (!output->stopped)
        deliver(output);
    output->origins[0] = output->origins[output->last_origin];
    output->origins[0].first_word = 0;
    output->last_origin = 0;
    output->count = 0;
}

void htx_output_fail(htx_output *output, htx_status status, const char *format, ...)
{
    htx_output_flush(output);
    htx_error cause;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    blame(output, output->origins[output->last_origin], status, cause.text);
}

static void reach_image(htx_output *output, uint32_t address, uint32_t pixel_bytes)
{
    /* A span may run on past the image's width, up to the largest scissor. */
    uint32_t end = address + (output->targets.rows * output->targets.width + 1024) * pixel_bytes;
    uint32_t start = end > HTX_ADDRESS_MASK ? 0 : address & ~7U;
    if (start < output->reach.start)
        output->reach.start = start;
    if (end > output->reach.end)
        output->reach.end = end;
}

static void follow(htx_output *output, uint32_t w0, uint32_t w1)
{
    htx_targets *targets = &output->targets;
    switch (field(w0, 24, 6)) {
    case HTX_OP_SET_COLOR_IMAGE:
        htx_output_flush(output);
        output->reach = (htx_range){UINT32_MAX, 0};
        targets->color = w1 & HTX_ADDRESS_MASK;
        targets->width = field(w0, 0, 10) + 1;
        targets->pixel_bytes = ((1U << field(w0, 19, 2)) + 1) / 2;
        break;
    case HTX_OP_SET_DEPTH_IMAGE: targets->depth = w1 & HTX_ADDRESS_MASK; break;
    case HTX_OP_SET_SCISSOR: targets->rows = field(w1, 2, 10) + 1; break;
    case HTX_OP_SET_OTHER_MODES: targets->depth_written = w1 & HTX_RENDER_DEPTH_UPDATE; break;
    case HTX_OP_SYNC_FULL: htx_output_flush(output); return;
    default: return;
    }
    reach_image(output, targets->color, targets->pixel_bytes);
    if (targets->depth_written)
        reach_image(output, targets->depth, 2);
}

void htx_output_aim(htx_output *output, const htx_registers *chip)
{
    const htx_image *color = &chip->color_image;
    output->targets = (htx_targets){.depth = chip->depth_address};
    follow(output,
           opcode_word(HTX_OP_SET_COLOR_IMAGE) | (uint32_t)color->size << 19 |
               field(color->width - 1, 0, 10),
           color->address);
    follow(output, chip->scissor[0], chip->scissor[1]);
    follow(output, chip->other_modes[0], chip->other_modes[1]);
}

void htx_output_pass(htx_output *output, uint32_t w0, uint32_t w1)
{
    output_end(output, put(output_begin(output), w0, w1));
    follow(output, w0, w1);
}
