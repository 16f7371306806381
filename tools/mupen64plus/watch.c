#include "watch.h"

#include <halftexel/rdp.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE = 4096, PAGES = HTX_RDRAM_MAX / PAGE, ADDRESS_MASK = 0xFFFFFF };

/* Fill mode, copy mode and 32-bit pixels set hidden bits as the CPU does, so a page that only those
 * have written needs no copy: all of it can count as the CPU's. */
enum { PAGE_PLAIN, PAGE_COPIED, PAGE_DRAWING };

/* Sets of opcodes. */
#define OPCODES(first, count) (((UINT64_C(1) << (count)) - 1) << (first))
#define LONG_COMMANDS (OPCODES(HTX_OP_TRIANGLE, 8) | OPCODES(HTX_OP_TEXTURE_RECTANGLE, 2))
#define PRIMITIVES (LONG_COMMANDS | OPCODES(HTX_OP_FILL_RECTANGLE, 1))
#define SETTINGS                                                                                   \
    (OPCODES(HTX_OP_SET_SCISSOR, 1) | OPCODES(HTX_OP_SET_OTHER_MODES, 1) |                         \
     OPCODES(HTX_OP_SET_DEPTH_IMAGE, 2))

/* In quarter pixels. */
typedef struct corner {
    uint32_t x, y;
} corner;

/* What decides where primitives write. */
typedef struct target {
    uint32_t color_address, depth_address;
    uint32_t width, pixel_size;
    corner scissor_start, scissor_end;
    uint32_t one_field; /* the scissor leaves out every other row */
    uint32_t writes_every_pixel, keeps_coverage, uses_depth;
} target;

struct watch {
    htx_context *context;
    const uint8_t *rdram;
    uint32_t rdram_size;

    target target, claimed;
    size_t words_to_skip; /* of a command that was cut off */

    uint8_t state[PAGES];
    uint16_t drawing[PAGES]; /* the pages in PAGE_DRAWING */
    unsigned drawing_count;
    uint8_t *copy;
    uint8_t room[HTX_RDRAM_MAX + 64];
};

watch *watch_create(htx_context *context)
{
    watch *self = calloc(1, sizeof *self);
    if (self) {
        self->context = context;
        self->rdram = htx_get_desc(context)->rdram;
        self->rdram_size = (uint32_t)htx_get_desc(context)->rdram_size;
        self->copy = self->room + ((uintptr_t)self->rdram - (uintptr_t)self->room) % 64;
    }
    return self;
}

/* htx_cpu_wrote() for each halfword of a page that has changed, in a form that compilers
 * vectorise. The core's RDRAM is host-endian words. */
static void take_changes(const uint32_t *restrict now, uint32_t *restrict copy,
                         uint8_t *restrict hidden)
{
    for (size_t i = 0; i < PAGE / 4; i++) {
        uint32_t changed = now[i] ^ copy[i];
        uint8_t first = changed >> 16 ? 3 : 0;
        uint8_t second = changed & 0xFFFF ? 3 : 0;
        hidden[2 * i] = (hidden[2 * i] & ~first) | (now[i] & 0x10000 ? first : 0);
        hidden[2 * i + 1] = (hidden[2 * i + 1] & ~second) | (now[i] & 1 ? second : 0);
        copy[i] = now[i];
    }
}

static void refresh_page(watch *self, uint32_t page)
{
    uint32_t start = page * PAGE;
    if (self->state[page] == PAGE_PLAIN)
        htx_cpu_wrote(self->context, start, PAGE);
    else if (self->state[page] == PAGE_COPIED &&
             memcmp(self->copy + start, self->rdram + start, PAGE) != 0)
        take_changes((const void *)(self->rdram + start), (void *)(self->copy + start),
                     htx_get_desc(self->context)->hidden + start / 2);
}

static uint32_t end_page(const watch *self, uint32_t address, uint32_t size)
{
    uint32_t end = address + size < self->rdram_size ? address + size : self->rdram_size;
    return (end + PAGE - 1) / PAGE;
}

void watch_refresh(watch *self, uint32_t address, uint32_t size)
{
    for (uint32_t page = address / PAGE, end = end_page(self, address, size); page < end; page++)
        refresh_page(self, page);
}

static void claim_page(watch *self, uint32_t page)
{
    self->state[page] = PAGE_DRAWING;
    self->drawing[self->drawing_count++] = (uint16_t)page;
}

static corner corner_of(uint32_t word)
{
    return (corner){word >> 12 & 0xFFF, word & 0xFFF};
}

/* Most frames start with a clear or a backdrop. What the CPU did under that does not matter. */
static void claim_cleared_pages(watch *self, const uint32_t rectangle[2])
{
    const target *now = &self->target;
    corner start = corner_of(rectangle[1]);
    corner end = corner_of(rectangle[0]);
    if (!now->writes_every_pixel || now->one_field || start.x || now->scissor_start.x ||
        end.x / 4 + 1 < now->width || (now->scissor_end.x + 3) / 4 < now->width)
        return;
    uint32_t top = ((start.y > now->scissor_start.y ? start.y : now->scissor_start.y) + 3) / 4;
    uint32_t bottom = (end.y < now->scissor_end.y ? end.y : now->scissor_end.y) / 4;
    uint32_t row_size = now->width * now->pixel_size;
    uint32_t first = end_page(self, now->color_address, top * row_size);
    uint32_t last = end_page(self, now->color_address, bottom * row_size);
    for (uint32_t page = first; page + 1 < last; page++)
        if (self->state[page] == PAGE_COPIED)
            claim_page(self, page);
}

static void claim_image(watch *self, uint32_t address, uint32_t pixel_size)
{
    const target *now = &self->target;
    uint32_t size = (now->scissor_end.y / 4 * now->width + now->scissor_end.x / 4 + 1) * pixel_size;
    bool needs_copy = now->keeps_coverage && pixel_size < 4;
    for (uint32_t page = address / PAGE, end = end_page(self, address, size); page < end; page++) {
        uint8_t state = self->state[page];
        if (state == PAGE_COPIED || (state == PAGE_PLAIN && needs_copy)) {
            refresh_page(self, page);
            claim_page(self, page);
        }
    }
}

static void claim_target(watch *self)
{
    if (memcmp(&self->claimed, &self->target, sizeof(target)) == 0)
        return;
    self->claimed = self->target;
    claim_image(self, self->target.color_address, self->target.pixel_size);
    if (self->target.uses_depth)
        claim_image(self, self->target.depth_address, 2);
}

static void change_target(target *now, uint32_t opcode, const uint32_t words[2])
{
    if (opcode == HTX_OP_SET_OTHER_MODES) {
        uint32_t cycle = words[0] & HTX_MODE_FILL;
        now->writes_every_pixel =
            cycle == HTX_MODE_FILL ||
            (cycle == HTX_MODE_COPY && !(words[1] & HTX_RENDER_ALPHA_COMPARE));
        now->keeps_coverage = cycle < HTX_MODE_COPY;
        now->uses_depth =
            now->keeps_coverage && words[1] & (HTX_RENDER_DEPTH_COMPARE | HTX_RENDER_DEPTH_UPDATE);
    } else if (opcode == HTX_OP_SET_SCISSOR) {
        now->scissor_start = corner_of(words[0]);
        now->scissor_end = corner_of(words[1]);
        now->one_field = words[1] >> 25 & 1;
    } else if (opcode == HTX_OP_SET_DEPTH_IMAGE) {
        now->depth_address = words[1] & ADDRESS_MASK;
    } else {
        now->color_address = words[1] & ADDRESS_MASK;
        now->width = (words[0] & 0x3FF) + 1;
        now->pixel_size = ((1U << (words[0] >> 19 & 3)) + 1) / 2;
    }
}

void watch_commands(watch *self, const uint32_t *words, size_t count)
{
    if (self->words_to_skip)
        claim_target(self);
    uint64_t wanted = SETTINGS | PRIMITIVES;
    size_t at = self->words_to_skip;
    while (at < count) {
        uint32_t opcode = words[at] >> 24 & 63;
        if (wanted >> opcode & 1) {
            bool draws = PRIMITIVES >> opcode & 1;
            if (opcode == HTX_OP_FILL_RECTANGLE || opcode == HTX_OP_TEXTURE_RECTANGLE)
                claim_cleared_pages(self, words + at);
            if (draws)
                claim_target(self);
            else
                change_target(&self->target, opcode, words + at);
            wanted = draws ? SETTINGS : SETTINGS | PRIMITIVES;
        }
        at += LONG_COMMANDS >> opcode & 1 ? htx_command_length(words[at]) : 2;
    }
    self->words_to_skip = at - count;
}

void watch_end_drawing(watch *self)
{
    htx_finish(self->context);
    for (unsigned i = 0; i < self->drawing_count; i++) {
        size_t start = (size_t)self->drawing[i] * PAGE;
        memcpy(self->copy + start, self->rdram + start, PAGE);
        self->state[self->drawing[i]] = PAGE_COPIED;
    }
    self->drawing_count = 0;
    self->claimed = (target){0};
}
