#include "watch.h"

#include <halftexel/rdp.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE = 4096, PAGES = HTX_RDRAM_MAX / PAGE, ADDRESS_MASK = 0xFFFFFF };

/* Fill and copy mode set hidden bits as the CPU does, so a page that only those have written needs
 * no copy: all of it can count as the CPU's. */
enum { PAGE_PLAIN, PAGE_COPIED, PAGE_DRAWING };

/* Sets of opcodes. */
#define OPCODES(first, count) (((UINT64_C(1) << (count)) - 1) << (first))
#define LONG_COMMANDS (OPCODES(HTX_OP_TRIANGLE, 8) | OPCODES(HTX_OP_TEXTURE_RECTANGLE, 2))
#define PRIMITIVES (LONG_COMMANDS | OPCODES(HTX_OP_FILL_RECTANGLE, 1))
#define SETTINGS                                                                                   \
    (OPCODES(HTX_OP_SET_SCISSOR, 1) | OPCODES(HTX_OP_SET_OTHER_MODES, 1) |                         \
     OPCODES(HTX_OP_SET_DEPTH_IMAGE, 2))

/* What decides where primitives write. */
typedef struct target {
    uint32_t color_address, depth_address;
    uint32_t width, pixel_size;
    uint32_t columns, rows; /* up to the scissor's far corner */
    uint32_t keeps_coverage, uses_depth;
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

/* The core's RDRAM is host-endian words. */
static bool halfword_changed(const watch *self, uint32_t address)
{
    uint32_t now = 0;
    uint32_t before = 0;
    memcpy(&now, self->rdram + (address & ~3U), sizeof now);
    memcpy(&before, self->copy + (address & ~3U), sizeof before);
    return (now ^ before) & (address & 2 ? 0xFFFF : 0xFFFF0000);
}

static void report_changes(watch *self, uint32_t start)
{
    uint32_t end = start + PAGE;
    uint32_t run = start; /* all halfwords from here up to `at` have changed */
    for (uint32_t at = start; at <= end; at += 2) {
        if (at < end && halfword_changed(self, at))
            continue;
        if (run < at)
            htx_cpu_wrote(self->context, run, at - run);
        run = at + 2;
    }
    memcpy(self->copy + start, self->rdram + start, PAGE);
}

static void refresh_page(watch *self, uint32_t page)
{
    uint32_t start = page * PAGE;
    if (self->state[page] == PAGE_PLAIN)
        htx_cpu_wrote(self->context, start, PAGE);
    else if (self->state[page] == PAGE_COPIED &&
             memcmp(self->copy + start, self->rdram + start, PAGE) != 0)
        report_changes(self, start);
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

static void claim_image(watch *self, uint32_t address, uint32_t pixel_size)
{
    const target *now = &self->target;
    uint32_t size = (now->rows * now->width + now->columns) * pixel_size;
    for (uint32_t page = address / PAGE, end = end_page(self, address, size); page < end; page++) {
        uint8_t state = self->state[page];
        if (state == PAGE_COPIED || (state == PAGE_PLAIN && now->keeps_coverage)) {
            refresh_page(self, page);
            self->state[page] = PAGE_DRAWING;
            self->drawing[self->drawing_count++] = (uint16_t)page;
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
        now->keeps_coverage = !(words[0] & HTX_MODE_COPY);
        now->uses_depth =
            now->keeps_coverage && words[1] & (HTX_RENDER_DEPTH_COMPARE | HTX_RENDER_DEPTH_UPDATE);
    } else if (opcode == HTX_OP_SET_SCISSOR) {
        now->columns = (words[1] >> 14 & 0x3FF) + 1;
        now->rows = words[1] >> 2 & 0x3FF;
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
