/* Each primitive becomes a "pixels" item: the runs of pixels that it touched, with their colours
 * after it. A run is two numbers (the gap since the last run, and its length; seven bits to a byte,
 * lowest first, with the top bit set on all bytes but the last) and then R, G, B for each pixel.
 * What an image holds from elsewhere comes in the same form, with no number. */
#include "tools/cli/html/frame.h"
#include "tools/cli/html/page.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* A busy frame's listing is tens of megabytes. It is deflated in pieces of about this size. */
enum { PIECE_SIZE = 1 << 18 };

/* A colour image, as the page has it so far. */
typedef struct canvas {
    htx_image image;
    uint8_t *shown; /* R, G, B, A */
} canvas;

struct frame_page {
    page *on;
    uint32_t frame;
    report_form outside;
    byte_list listing; /* since the last piece */
    size_t pieces;
    setters state;
    canvas *canvases;
    size_t canvas_count, canvas_capacity;
    size_t current; /* the canvas that is up to date with memory, or SIZE_MAX */

    /* The last primitive, which is looked at once the guide has drawn it. */
    bool pending;
    uint64_t number;
    htx_extent reached; /* in the stencil */

    htx_context *stencil; /* where it is drawn in plain white */
    byte_list runs;
};

static uint32_t last_drawn_frame(const char *path, const input_options *reading)
{
    input_options quietly = *reading;
    quietly.quiet = true;
    input in;
    must(open_input(&in, path, &quietly));
    uint64_t last = 0;
    for (htx_record record; next_record(&in, &record);)
        last = may_draw(&record) ? in.frame : last;
    close_input(&in);
    must(!in.failed);
    return (uint32_t)last;
}

frame_page *open_frame_page(const char *html, const char *path, const input_options *reading,
                            uint32_t *frame)
{
    if (*frame == ANY) {
        keep_for_rereading(path);
        *frame = last_drawn_frame(path, reading);
    }
    frame_page *self = allocate(sizeof *self);
    *self = (frame_page){open_page(html, "frame", path), *frame, .current = SIZE_MAX};
    if (htx_create(&(htx_desc){.layout = HTX_LAYOUT_CONSOLE}, &self->stencil) != HTX_OK)
        die("out of memory");
    enter_page(self->on);
    begin_bare_item("frame", 0);
    put_number("frame", *frame);
    end_item();
    leave_page(self->on);
    self->outside =
        report_in((report_form){.json = true, .writer = {append_bytes, &self->listing}});
    return self;
}

void begin_unpacked(frame_page *self)
{
    enter_page(self->on);
}

void end_unpacked(frame_page *self)
{
    leave_page(self->on);
}

static void report_piece(frame_page *self)
{
    uLongf size = compressBound((uLong)self->listing.count);
    byte_list packed = {.bytes = allocate(size)};
    if (compress2(packed.bytes, &size, self->listing.bytes, (uLong)self->listing.count,
                  Z_BEST_SPEED))
        die("out of memory");
    packed.count = size;
    begin_bare_item("listing", 0);
    put_base64("deflated", &packed);
    end_item();
    free(packed.bytes);
    self->listing.count = 0;
    self->pieces++;
}

void close_frame_page(frame_page *self)
{
    enter_page(self->on);
    report_piece(self);
    leave_page(self->on);
    report_in(self->outside);
    close_page(self->on);
    for (size_t i = 0; i < self->canvas_count; i++)
        free(self->canvases[i].shown);
    free(self->canvases);
    free(self->runs.bytes);
    free(self->listing.bytes);
    htx_destroy(self->stencil);
    free(self);
}

static void add_number(byte_list *to, size_t value)
{
    for (; value > 127; value >>= 7)
        append_bytes(to, &(uint8_t){(uint8_t)(value | 128)}, 1);
    append_bytes(to, &(uint8_t){(uint8_t)value}, 1);
}

/* Brings these rows of the current canvas up to date. `touched` has two bytes for each pixel of the
 * image, or is NULL. */
static void report_rows(frame_page *self, replayer *guide, uint32_t top, uint32_t bottom,
                        const uint8_t *touched)
{
    canvas *target = &self->canvases[self->current];
    htx_image band = target->image;
    size_t first = (size_t)top * band.width;
    band.address += (uint32_t)first * pixel_bytes(&band);
    band.height = bottom - top;
    picture now = read_image(guide->context, &band);

    self->runs.count = 0;
    size_t end = first + (size_t)band.width * band.height;
    size_t last_end = 0;
    for (size_t at = first; at < end; at++) {
        size_t start = at;
        while (at < end && ((touched && touched[2 * at]) ||
                            memcmp(target->shown + 4 * at, now.pixels + 4 * (at - first), 3) != 0))
            at++;
        if (at == start)
            continue;
        add_number(&self->runs, start - last_end);
        add_number(&self->runs, at - start);
        for (size_t i = start; i < at; i++)
            append_bytes(&self->runs, now.pixels + 4 * (i - first), 3);
        last_end = at;
    }
    memcpy(target->shown + 4 * first, now.pixels, 4 * (end - first));
    free(now.pixels);

    if (!touched && !self->runs.count)
        return;
    begin_bare_item("pixels", 0);
    if (touched)
        put_number("number", (double)self->number);
    put_number("canvas", (double)self->current);
    put_base64("runs", &self->runs);
    end_item();
}

static void finish_primitive(frame_page *self, replayer *guide)
{
    if (!self->pending)
        return;
    self->pending = false;
    uint8_t *touched = htx_get_desc(self->stencil)->rdram;
    const htx_image *image = &self->canvases[self->current].image;
    uint32_t row_bytes = 2 * image->width;
    uint32_t top = self->reached.address / row_bytes;
    uint32_t bottom = (self->reached.address + self->reached.size + row_bytes - 1) / row_bytes;
    bottom = bottom < image->height ? bottom : image->height;
    report_rows(self, guide, top < bottom ? top : bottom, bottom, touched);
    memset(touched + self->reached.address, 0, self->reached.size);
}

/* Makes the canvas of this image the current one, and as tall as the image. */
static void choose_canvas(frame_page *self, replayer *guide, htx_image image)
{
    size_t index = 0;
    for (; index < self->canvas_count; index++) {
        const htx_image *other = &self->canvases[index].image;
        if (other->address == image.address && other->width == image.width &&
            other->size == image.size && other->format == image.format)
            break;
    }
    if (index == self->canvas_count) {
        self->canvases =
            reserve(self->canvases, &self->canvas_capacity, index + 1, sizeof *self->canvases);
        self->canvases[self->canvas_count++] = (canvas){0};
    }
    canvas *chosen = &self->canvases[index];
    bool grows = image.height > chosen->image.height;
    if (grows) {
        size_t old_size = (size_t)4 * image.width * chosen->image.height;
        size_t size = (size_t)4 * image.width * image.height;
        chosen->shown = reallocate(chosen->shown, size);
        memset(chosen->shown + old_size, 0, size - old_size);
        chosen->image = image;
        begin_bare_item("canvas", 0);
        put_number("canvas", (double)index);
        put_hex("address", image.address, 6);
        put_text("format", format_name(image.format, image.size));
        put_number("width", image.width);
        put_number("height", image.height);
        end_item();
    }
    if (grows || self->current != index) {
        self->current = index;
        report_rows(self, guide, 0, chosen->image.height, NULL);
    }
}

/* Draws the primitive with no tests, and notes what that can have reached. */
static void draw_stencil(frame_page *self, const htx_registers *chip, const uint32_t *words)
{
    const combine_cycle white = {{WIDE_ZERO, WIDE_ZERO, 31, ONE, ZERO, ZERO, ZERO, ONE}};
    uint32_t width = chip->color_image.width;
    htx_gfx target = htx_dp_set_color_image(HTX_RGBA, HTX_16BIT, width, 0);
    uint32_t cycle = cycle_in(chip) >= HTX_COPY ? HTX_MODE_FILL : HTX_MODE_1CYCLE;
    uint32_t set_up[10] = {target.w0,
                           target.w1,
                           chip->scissor[0],
                           chip->scissor[1],
                           HTX_OP_SET_OTHER_MODES << 24 | cycle | HTX_MODE_COLOR_DITHER_OFF |
                               HTX_MODE_ALPHA_DITHER_OFF,
                           chip->other_modes[1] & HTX_RENDER_ANTIALIAS,
                           HTX_OP_SET_FILL_COLOR << 24,
                           UINT32_MAX};
    encode_combine(set_up + 8, white, white);
    htx_submit(self->stencil, set_up, COUNT(set_up));

    htx_reach reach = htx_command_reach(self->stencil, words);
    htx_submit(self->stencil, words, htx_command_length(words[0]));
    htx_finish(self->stencil);
    self->reached = reach.count ? reach.extents[0] : (htx_extent){0};
}

static void report_primitive(frame_page *self, replayer *guide, const place *now)
{
    if (self->listing.count > PIECE_SIZE)
        report_piece(self);
    begin_bare_item("draw", 0);
    put_number("number", (double)now->number);
    put_number("piece", (double)self->pieces);
    put_text("name", command_name(now->words));
    if (now->in_list && now->entry.op != HTX_G_INTERPRETED) {
        put_text("entry", now->entry.op == HTX_G_RDP ? "" : entry_name(&now->entry));
        put_text("microcode", now->entry.microcode ? now->entry.microcode : "");
    }
    end_item();
    report_draw_state(self->on, &self->state, guide->context, now);

    htx_registers chip;
    htx_get_registers(guide->context, &chip);
    htx_image image = chip.color_image;
    image.height = (bits_of(chip.scissor[1], 0, 12) + 3) / 4;
    if (!image.width || !image.height)
        return;
    choose_canvas(self, guide, image);
    draw_stencil(self, &chip, now->words);
    self->pending = true;
    self->number = now->number;
}

void show_record(frame_page *self, walker *walking)
{
    enter_page(self->on);
    finish_primitive(self, &walking->guide);
    leave_page(self->on);
    self->current = SIZE_MAX;
}

void show_command(frame_page *self, walker *walking)
{
    const place *now = &walking->now;
    note_setter(&self->state, now->words, now->number);
    enter_page(self->on);
    finish_primitive(self, &walking->guide);
    if (now->frame == self->frame && is_primitive(now->words))
        report_primitive(self, &walking->guide, now);
    leave_page(self->on);
}
