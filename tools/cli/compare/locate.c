#include "tools/cli/compare/locate.h"

#include <stdlib.h>
#include <string.h>

void choose_rivals(rivals *both)
{
    both->given = both->backends.count + both->peers.count;
    if (both->given > 2)
        die("give at most two of --backend and --peer");
    both->choices[0] = (renderer_choice){.backend = HTX_BACKEND_REF};
    renderer_choice *next = &both->choices[both->given < 2];
    for (size_t i = 0; i < both->backends.count; i++)
        next++->backend = parse_backend(both->backends.items[i]);
    for (size_t i = 0; i < both->peers.count; i++)
        next++->peer = both->peers.items[i];
    both->choices[both->given == 2 && both->peers.count == 1 ? 0 : 1].threads = both->threads;
    both->choices[0].no_hidden = both->choices[1].no_hidden = both->no_hidden;
}

void close_rivals(rivals *both)
{
    close_renderer(&both->sides[0]);
    close_renderer(&both->sides[1]);
    free(both->backends.items);
    free(both->peers.items);
}

static void prepare_rivals(rivals *both, const input *in)
{
    for (size_t i = 0; i < 2; i++)
        prepare_renderer(&both->sides[i], &both->choices[i], in);
}

bool race(rivals *both, const char *path, const input_options *reading, uint32_t frame,
          uint64_t *reached, memory_difference *found)
{
    input in;
    if (!open_input(&in, path, reading))
        return false;
    prepare_rivals(both, &in);
    renderer *sides = both->sides;
    *found = (memory_difference){0};
    bool drawn = false;
    for (htx_record record; next_record(&in, &record);) {
        bool ends_frame = record.kind == HTX_RECORD_END_FRAME;
        bool overwrites =
            record.kind == HTX_RECORD_FLUSH_RDRAM || record.kind == HTX_RECORD_FLUSH_HIDDEN;
        drawn |= record.words || is_task(record.kind);
        if (frame == ANY ? drawn && (ends_frame || overwrites) : ends_frame && in.frame == frame) {
            drawn = false;
            if (!survive(&in, run_waiting(&sides[0])))
                break;
            run_waiting(&sides[1]); /* which can fail only as the first did */
            *found = compare_all_memory(&sides[0], &sides[1]);
            if (memory_differs(*found) || frame != ANY)
                break;
        }
        if (survive(&in, play_record(&sides[0], &record)))
            play_record(&sides[1], &record);
    }
    *reached = in.frame;
    close_input(&in);
    return !in.failed && has_frame(&in, frame);
}

/* Faults are reported by the guide, which meets them too. */
static void pass_record(walker *base, const htx_record *record)
{
    search *self = (search *)base;
    if (!self->begun)
        prepare_rivals(self->both, &(input){.header = {base->guide.rdram_size, 0}});
    self->begun = true;
    for (size_t i = 0; !is_task(record->kind) && i < 2; i++)
        play_record(&self->both->sides[i], record);
    if (self->on_record)
        self->on_record(self, record);
}

static void compare_tmem(search *self)
{
    uint8_t tmem[2][HTX_TMEM_SIZE];
    renderer *sides = self->both->sides;
    self->tmem_known = fetch_tmem(&sides[0], tmem[0]) && fetch_tmem(&sides[1], tmem[1]);
    if (!self->tmem_known)
        return;
    self->tmem_differs = memcmp(tmem[0], tmem[1], HTX_TMEM_SIZE) != 0;
    for (size_t i = 0; self->tmem_differs && i < HTX_TMEM_SIZE; i++) {
        if (tmem[0][i] != tmem[1][i] &&
            (tmem[0][i] != self->tmem[0][i] || tmem[1][i] != self->tmem[1][i])) {
            self->load = self->base.now;
            break;
        }
    }
    memcpy(self->tmem, tmem, sizeof tmem);
}

static void find_pixel(search *self)
{
    const htx_registers *was = &self->registers;
    uint32_t width = was->color_image.width;
    uint32_t pixels = width * ((was->scissor[1] & 0xFFF) / 4 + 1);
    uint32_t pixel_bytes = ((1U << was->color_image.size) + 1) / 2;
    uint32_t index = (self->address - (was->color_image.address & -pixel_bytes)) / pixel_bytes;
    self->in_depth = index >= pixels;
    if (self->in_depth)
        index = (self->address - (was->depth_address & ~1U)) / 2;
    self->has_pixel = index < pixels;
    if (self->has_pixel) {
        self->x = index % width;
        self->y = index / width;
    }
}

static void step(walker *base)
{
    search *self = (search *)base;
    renderer *sides = self->both->sides;
    const uint32_t *words = base->now.words;
    pass_record(base, &(htx_record){.kind = HTX_RECORD_COMMAND, .words = words});
    htx_reach reach = htx_command_reach(base->guide.context, words);
    if (!reach.loads && !reach.draws)
        return;
    run_waiting(&sides[0]);
    run_waiting(&sides[1]);
    if (reach.loads) {
        compare_tmem(self);
        return;
    }

    if (self->thorough)
        reach = (htx_reach){.count = 1, .extents = {{self->suspect & ~7U, 8}}};
    for (const htx_extent *at = reach.extents; at < reach.extents + reach.count; at++) {
        memory_difference found = compare_memory(&sides[0], &sides[1], at->address, at->size);
        if (memory_differs(found)) {
            base->stop = self->found = true;
            self->culprit = base->now;
            self->address = found.first;
            htx_get_registers(base->guide.context, &self->registers);
            find_pixel(self);
            if (self->on_found)
                self->on_found(self);
            return;
        }
    }
}

static void stop_after_frame(walker *base, const htx_record *record)
{
    pass_record(base, record);
    base->stop = record->kind == HTX_RECORD_END_FRAME && base->now.frame == ((search *)base)->frame;
}

/* A renderer may write where the command cannot reach, so a second pass watches the address at
 * which the race ended. */
bool locate(search *self, const char *path, const input_options *reading)
{
    for (int pass = 0; pass < 2 && !self->found; pass++) {
        self->base = (walker){stop_after_frame, .on_command = step, .guide = self->base.guide};
        self->thorough = pass;
        self->begun = self->tmem_differs = false;
        memset(self->tmem, 0, sizeof self->tmem);
        if (self->on_start)
            self->on_start(self);
        if (!walk(&self->base, path, reading))
            return false;
    }
    return true;
}
