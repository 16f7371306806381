/* What a run tells its user: the totals, and where a difference begins. */
#include "run.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

__attribute__((format(printf, 2, 3))) static void say(const run *r, const char *format, ...)
{
    char *message = r->report->message;
    size_t used = strlen(message);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + used, sizeof r->report->message - used, format, arguments);
    va_end(arguments);
}

static uint32_t halfword_at(const side *s, uint32_t address)
{
    const uint8_t *bytes = s->rdram + (address & ~3U);
    if (s->context && htx_get_desc(s->context)->layout == HTX_LAYOUT_CONSOLE)
        return (uint32_t)bytes[address & 2] << 8 | bytes[(address & 2) + 1];
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return address & 2 ? word & 0xFFFF : word >> 16;
}

static void say_position(const run *r, const char *name, uint32_t offset, uint32_t width,
                         uint32_t size)
{
    uint32_t pixel = (offset & 0xFFFFFF) >> (size ? size - 1 : 0);
    if (width && pixel / width < 1024)
        say(r, ", %s (%u, %u)", name, pixel % width, pixel / width);
}

static void say_memory(const run *r)
{
    htx_registers registers;
    htx_get_registers(r->want.context, &registers);
    const htx_image *image = &registers.color_image;
    uint32_t count = 0;
    for (uint32_t at = r->made->base; at < r->made->base + GEN_WINDOW; at += 2) {
        uint32_t want = halfword_at(&r->want, at);
        uint32_t got = halfword_at(&r->got, at);
        if ((want == got && r->want.hidden[at / 2] == r->got.hidden[at / 2]) || ++count > 3)
            continue;
        say(r, "\n  at 0x%06X", at);
        say_position(r, "colour", at - (image->address & ~1U), image->width, image->size);
        say_position(r, "depth", at - (registers.depth_address & ~1U), image->width, HTX_16BIT);
        say(r, ": want %04X hidden %u, got %04X hidden %u", want, r->want.hidden[at / 2], got,
            r->got.hidden[at / 2]);
    }
    if (count > 3)
        say(r, "\n  and %u more halfwords", count - 3);
}

static void say_bytes(const run *r, const char *name, const uint8_t *want, const uint8_t *got,
                      size_t size)
{
    for (size_t at = 0; at < size; at++) {
        if (want[at] != got[at]) {
            say(r, "\n  %s, byte %zu: want %02X, got %02X", name, at, want[at], got[at]);
            return;
        }
    }
}

static void say_differences(const run *r)
{
    say_memory(r);
    if (!r->got.context)
        return;
    say_bytes(r, "TMEM", r->want.tmem, r->got.tmem, HTX_TMEM_SIZE);
    say_bytes(r, "saved state", r->want.state, r->got.state, STATE_SIZE_MAX);
    if (r->made->scans_out)
        say_bytes(r, "scanout", r->want.picture, r->got.picture, PICTURE_SIZE);
}

static void say_work(void *user, const htx_report *work)
{
    say(user, "\n  key: %s\n  kernels: %s", work->key, work->kernels);
}

static void say_command(run *r, size_t at)
{
    const uint32_t *words = r->lowered + at;
    size_t length = htx_command_length(words[0]);
    say(r, "\n  from the RDP command at word %zu:", at);
    for (size_t i = 0; i < length && i < 8; i++)
        say(r, " %08X", words[i]);

    htx_context *context = r->got.context ? r->got.context : r->want.context;
    gen_stage(r->made, context);
    htx_submit(context, r->lowered, at);
    htx_observe(context, &(htx_observer){.after_work = say_work, .user = r});
    htx_submit(context, words, length);
    htx_observe(context, NULL);

    htx_registers registers;
    htx_get_registers(context, &registers);
    say(r, "\n  other modes %08X %08X, image %u wide at 0x%06X, depth at 0x%06X",
        registers.other_modes[0], registers.other_modes[1], registers.color_image.width,
        registers.color_image.address, registers.depth_address);
}

void gen_explain(run *r, const char *what)
{
    say(r, "seed %" PRIu64 ", case %" PRIu64 ": ", r->options.seed, r->report->number);
    const htx_desc *desc = r->got.context ? htx_get_desc(r->got.context) : NULL;
    if (desc)
        say(r, "%s (%s order, threads: %u)", htx_backend_name(desc->backend),
            desc->layout == HTX_LAYOUT_WORDS ? "word" : "console", desc->threads);
    say(r, "%s differs from the reference in %s", desc ? "" : "the peer", what);

    /* What the whole case shows is kept for a difference that does not come again. */
    size_t headline = strlen(r->report->message);
    say_differences(r);
    for (size_t at = 0; at < r->lowered_count; at += htx_command_length(r->lowered[at])) {
        if (gen_compare_prefix(r, at + htx_command_length(r->lowered[at]))) {
            r->report->message[headline] = '\0';
            say_differences(r);
            say_command(r, at);
            return;
        }
    }
}

static double percent(uint64_t part, uint64_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

static int by_name(const void *one, const void *other)
{
    return strcmp(((const gen_kernel *)one)->name, ((const gen_kernel *)other)->name);
}

void gen_print_report(const gen_report *report, FILE *to)
{
    (void)fprintf(to,
                  "%" PRIu64 " cases: %" PRIu64 " display lists, %" PRIu64 " large, %" PRIu64
                  " scanned out\n%" PRIu64 " drew pixels (%.1f%%), %" PRIu64 " pixels in all\n",
                  report->cases, report->lists, report->large, report->scanouts, report->drew,
                  percent(report->drew, report->cases), report->pixels);
    if (!report->kernel_count)
        return;
    (void)fprintf(to, "%.1f%% of the pixels fell back to the reference\ncases by kernel:\n",
                  percent(report->fallen_back, report->kernel_pixels));
    gen_kernel sorted[GEN_KERNELS_MAX];
    memcpy(sorted, report->kernels, sizeof sorted);
    qsort(sorted, report->kernel_count, sizeof *sorted, by_name);
    for (size_t i = 0; i < report->kernel_count; i++) {
        bool ends_line = i % 3 == 2 || i + 1 == report->kernel_count;
        (void)fprintf(to, "%9" PRIu64 " %-*s%s", sorted[i].cases, ends_line ? 0 : 21,
                      sorted[i].name, ends_line ? "\n" : "");
    }
}
