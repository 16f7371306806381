#include "lib/gbi/output.h"
#include "lib/rdp/decode.h"

#include <stdarg.h>
#include <stdio.h>

/* Keeps the first error that stops the work, and the first lock-up. */
__attribute__((cold)) static void blame(htx_output *output, htx_origin origin, htx_status status,
                                        const char *cause)
{
    bool locks_up = status == HTX_ERR_LOCKUP;
    bool *happened = locks_up ? &output->locked_up : &output->stopped;
    if (output->stopped || *happened)
        return;
    *happened = true;
    output->status = status;
    htx_error *error = locks_up ? &output->lock_up : &output->failure;
    const char *name = htx_list_op_name((htx_list_op)origin.op);
    if (origin.address == HTX_DIRECT_CALL)
        htx_fail(error, status, "%s: %s", name, cause);
    else
        htx_fail(error, status, "%s at 0x%06X: %s", name, origin.address, cause);
}

static htx_origin origin_of(const htx_output *output, size_t word)
{
    size_t index = output->last_origin;
    while (output->origins[index].first_word > word)
        index--;
    return output->origins[index];
}

static inline void deliver(htx_output *output, size_t count)
{
    htx_rdp *rdp = output->rdp;
    if (RARELY(output->sink.on_words)) {
        htx_emitted emitted = {output->words, count, rdp->host_image.rdram, rdp->host_image.size};
        output->sink.on_words(output->sink.user, &emitted);
    }
    if (output->sink.skip_drawing)
        return;
    htx_status status = htx_rdp_run(rdp, output->words, count, output->last_clock);
    if (RARELY(status == HTX_ERR_LIMIT))
        output->ran_away = true;
    if (RARELY(status != HTX_OK))
        blame(output, origin_of(output, rdp->failed_at), status, rdp->error->text);
}

__attribute__((cold)) static void deliver_up_to_limit(htx_output *output)
{
    size_t count = 0;
    while (count + command_length(output->words[count]) <= output->words_left)
        count += command_length(output->words[count]);
    if (count > 0)
        deliver(output, count);
    output->ran_away = true;
    blame(output, origin_of(output, count), HTX_ERR_LIMIT,
          "the task emits too many RDP commands; it may loop for ever");
}

void htx_output_flush(htx_output *output)
{
    if (output->complete)
        output->complete(output->family);
    size_t kept = withheld_words(output);
    if (output->count == kept)
        return;
    output->count -= kept;
    if (!output->stopped) {
        if (output->count > output->words_left)
            deliver_up_to_limit(output);
        else
            deliver(output, output->count);
        output->words_left -= output->count;
    }
    if (output->last_origin > 0) {
        output->origins[0] = output->origins[output->last_origin];
        output->origins[0].first_word = 0;
        output->last_origin = 0;
    }
    if (RARELY(kept))
        memmove(output->words, output->words + output->count, kept * sizeof *output->words);
    output->count = output->withheld = output->withheld_end = kept;
}

void htx_output_fail(htx_output *output, htx_status status, const char *format, ...)
{
    output->withheld = 0;
    htx_output_flush(output);
    htx_error cause;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    blame(output, output->origins[output->last_origin], status, cause.text);
}

void htx_output_announce(htx_output *output, const htx_list_entry *entry)
{
    output->withheld = 0; /* or they would come under the wrong entry */
    htx_output_flush(output);
    if (!output->stopped && output->sink.on_entry)
        output->sink.on_entry(output->sink.user, entry);
}

void htx_output_settle(htx_output *output, uint32_t address, uint32_t size, bool writes)
{
    htx_output_flush(output);
    htx_rdp_settle(output->rdp, address, size);
    if (output->tap)
        output->tap(output->tap_user, address, size, writes);
}

static void reach_image(const htx_output *output, const htx_image *image, htx_range *reach)
{
    htx_range range = htx_spans_footprint(image, output->targets.rows, output->targets.right_10_2);
    if (range.start > range.end || range.end > HTX_ADDRESS_MASK)
        range.start = 0;
    *reach = output->tap ? (htx_range){0, UINT32_MAX} : range_hull(*reach, range);
}

static void follow(htx_output *output, uint32_t w0, uint32_t w1)
{
    htx_targets *targets = &output->targets;
    switch (field(w0, 24, 6)) {
    case HTX_OP_SET_COLOR_IMAGE:
        htx_output_flush(output);
        output->reach = output->rdp->threads.in_flight;
        targets->color = image_of((const uint32_t[]){w0, w1});
        break;
    case HTX_OP_SET_DEPTH_IMAGE: targets->depth = w1 & HTX_ADDRESS_MASK; break;
    case HTX_OP_SET_SCISSOR:
        targets->right_10_2 = field(w1, 12, 12);
        targets->rows.end = (uint16_t)((field(w1, 0, 12) + 3) / 4);
        break;
    case HTX_OP_SET_OTHER_MODES: targets->depth_written = w1 & HTX_RENDER_DEPTH_UPDATE; break;
    case HTX_OP_SYNC_FULL: htx_output_flush(output); return;
    default: return;
    }
    const htx_image depth = {targets->depth, targets->color.width, .size = HTX_16BIT};
    reach_image(output, &targets->color, &output->reach.color);
    if (targets->depth_written)
        reach_image(output, &depth, &output->reach.depth);
}

void htx_output_aim(htx_output *output, const htx_registers *chip)
{
    const htx_image *color = &chip->color_image;
    output->targets = (htx_targets){.depth = chip->depth_address};
    follow(output, opcode_word(HTX_OP_SET_COLOR_IMAGE) | image_fields(0, color->size, color->width),
           color->address);
    follow(output, chip->scissor[0], chip->scissor[1]);
    follow(output, chip->other_modes[0], chip->other_modes[1]);
}

void htx_output_pass(htx_output *output, uint32_t w0, uint32_t w1)
{
    output_end(output, put(output_begin(output), w0, w1));
    follow(output, w0, w1);
}
