#include "tools/cli/compare/duel.h"

#include <stdlib.h>
#include <string.h>

void restart_duel(duel *self)
{
    self->state = (setters){0};
    self->tmem_known = self->tmem_differs = false;
    memset(self->tmem, 0, sizeof self->tmem);
}

void close_duel(duel *self)
{
    free(self->before.bytes.bytes);
    free(self->after[0].bytes.bytes);
    free(self->after[1].bytes.bytes);
    free(self->scratch.bytes.bytes);
}

static void run_both(duel *self)
{
    run_waiting(&self->both->sides[0]);
    run_waiting(&self->both->sides[1]);
}

static void compare_tmem(duel *self, const place *load)
{
    uint8_t tmem[2][HTX_TMEM_SIZE];
    replayer *sides = self->both->sides;
    run_both(self);
    self->tmem_known = fetch_tmem(&sides[0], tmem[0]) && fetch_tmem(&sides[1], tmem[1]);
    if (!self->tmem_known)
        return;
    self->tmem_differs = memcmp(tmem[0], tmem[1], HTX_TMEM_SIZE) != 0;
    for (size_t i = 0; self->tmem_differs && i < HTX_TMEM_SIZE; i++) {
        if (tmem[0][i] != tmem[1][i] &&
            (tmem[0][i] != self->tmem[0][i] || tmem[1][i] != self->tmem[1][i])) {
            self->load = *load;
            break;
        }
    }
    memcpy(self->tmem, tmem, sizeof tmem);
}

/* The caller reports faults, having met them on a replayer of its own. */
void play_both(duel *self, const place *command)
{
    note_setter(&self->state, command->words, command->number);
    play_words(&self->both->sides[0], command->words);
    play_words(&self->both->sides[1], command->words);
    if (is_load(command->words))
        compare_tmem(self, command);
}

static uint32_t color_address(const divergence *found, uint32_t index)
{
    const htx_image *image = &found->chip.color_image;
    return (image->address & -pixel_bytes(image)) + index * pixel_bytes(image);
}

static uint32_t depth_address(const divergence *found, uint32_t index)
{
    return (found->chip.depth_address & ~1U) + 2 * index;
}

static uint32_t read_bits(replayer *side, uint32_t address)
{
    if (address < side->rdram_size)
        fetch_hidden(side, address & ~1U, 2);
    return read_18_bits(htx_get_desc(side->view), address) & (side->choice.no_hidden ? ~3U : ~0U);
}

static pixel_value read_pixel_at(replayer *side, const divergence *found, uint32_t index)
{
    uint32_t address = color_address(found, index);
    uint32_t bits = read_bits(side, address);
    pixel_value value = {.color = bits >> 2, .hidden = bits & 3};
    if (found->chip.color_image.size == HTX_32BIT) {
        bits = read_bits(side, address + 2);
        value.color = value.color << 16 | bits >> 2;
        value.hidden = value.hidden << 2 | (bits & 3);
    } else if (found->chip.color_image.size < HTX_16BIT) {
        value.color = address & 1 ? value.color & 0xFF : value.color >> 8;
    }
    bits = found->has_depth ? read_bits(side, depth_address(found, index)) : 0;
    value.depth = bits >> 2;
    value.depth_hidden = bits & 3;
    return value;
}

pixel_value read_pixel(replayer *side, const divergence *found)
{
    if (found->has_pixel)
        return read_pixel_at(side, found, found->y * found->chip.color_image.width + found->x);
    uint32_t bits = read_bits(side, found->address);
    return (pixel_value){.color = bits >> 2, .hidden = bits & 3};
}

htx_color channels_of(const htx_image *image, uint32_t color)
{
    if (image->size == HTX_32BIT)
        return (htx_color){(uint8_t)(color >> 24), (uint8_t)(color >> 16), (uint8_t)(color >> 8),
                           0};
    if (channel_bits(image) == 5)
        return (htx_color){(int32_t)bits_of(color, 11, 5), (int32_t)bits_of(color, 6, 5),
                           (int32_t)bits_of(color, 1, 5), 0};
    uint8_t grey = (uint8_t)(image->size == HTX_16BIT ? color >> 8 : color);
    return (htx_color){grey, grey, grey, 0};
}

bool values_differ(const duel *self, const divergence *found, const pixel_value values[2])
{
    int tolerance = (int)self->both->tolerance;
    if (!tolerance)
        return memcmp(&values[0], &values[1], sizeof *values) != 0;
    htx_color a = channels_of(&found->chip.color_image, values[0].color);
    htx_color b = channels_of(&found->chip.color_image, values[1].color);
    return abs(a.r - b.r) > tolerance || abs(a.g - b.g) > tolerance || abs(a.b - b.b) > tolerance;
}

/* Which pixel an address belongs to, if any. An image often starts where the other ends, so the
 * row after the scissor's last is tried only after both. */
static bool find_pixel(const divergence *found, uint32_t address, uint32_t *index, bool *in_depth)
{
    const htx_image *image = &found->chip.color_image;
    uint32_t count = image->width * ((bits_of(found->chip.scissor[1], 0, 12) + 3) / 4);
    uint32_t in_color = (address - color_address(found, 0)) / pixel_bytes(image);
    uint32_t in_depths = (address - depth_address(found, 0)) / 2;
    *in_depth = in_color >= count && found->has_depth && in_depths < count;
    *index = *in_depth ? in_depths : in_color;
    return *index < count + image->width;
}

/* `last` is the pixel that was looked at before, since each has several bytes. */
static void judge_address(duel *self, divergence *found, uint32_t address, uint32_t *last)
{
    replayer *sides = self->both->sides;
    uint32_t index = 0;
    bool in_depth = false;
    if (!find_pixel(found, address, &index, &in_depth)) {
        if (found->address == ANY && !self->both->tolerance)
            found->address = address;
        return;
    }
    if (index == *last)
        return;
    *last = index;
    pixel_value values[2] = {read_pixel_at(&sides[0], found, index),
                             read_pixel_at(&sides[1], found, index)};
    bool color_differs = values[0].color != values[1].color || values[0].hidden != values[1].hidden;
    if (!values_differ(self, found, values) || (in_depth && color_differs && !self->watching))
        return;

    uint32_t width = found->chip.color_image.width;
    if (!found->has_pixel || index < found->y * width + found->x) {
        found->has_pixel = true;
        found->address = address;
        found->x = index % width;
        found->y = index / width;
    }
    note_error(&found->pixels, index % width, index / width, 1);
}

static void judge_range(duel *self, divergence *found, htx_extent range)
{
    replayer *sides = self->both->sides;
    uint32_t last = ANY;
    memory_mismatch all = compare_memory(&sides[0], &sides[1], range);
    if (!memory_differs(all))
        return;
    uint32_t end = range.address + range.size;
    end = end < sides->rdram_size ? end : sides->rdram_size;
    const htx_desc *a = htx_get_desc(sides[0].view);
    const htx_desc *b = htx_get_desc(sides[1].view);
    uint32_t hidden_mask = self->both->no_hidden ? 0 : 3;
    for (uint32_t at = all.first & ~1U; at < end; at += 2) {
        uint32_t bits = read_18_bits(a, at) ^ read_18_bits(b, at);
        if (bits >> 10)
            judge_address(self, found, at, &last);
        if (bits & (0x3FC | hidden_mask))
            judge_address(self, found, bits & 0x3FC ? at + 1 : at, &last);
    }
}

bool judge_draw(duel *self, const place *draw, divergence *found)
{
    replayer *sides = self->both->sides;
    run_both(self);
    htx_reach reach = htx_command_reach(sides[0].context, draw->words);
    save_memory(&self->before, &sides[0], &reach);
    play_both(self, draw);
    run_both(self);

    *found = (divergence){.draw = *draw, .address = ANY, .has_hidden = !self->both->no_hidden};
    htx_get_registers(sides[0].context, &found->chip);
    found->has_depth =
        cycle_in(&found->chip) < HTX_COPY &&
        found->chip.other_modes[1] & (HTX_RENDER_DEPTH_COMPARE | HTX_RENDER_DEPTH_UPDATE);
    if (self->watching)
        reach = (htx_reach){.count = 1, .extents = {{self->watched & ~7U, 8}}};
    for (size_t i = 0; i < reach.count; i++)
        judge_range(self, found, reach.extents[i]);
    if (found->address == ANY)
        return false;
    for (size_t i = 0; i < 2; i++)
        found->values[i] = read_pixel(&sides[i], found);
    return true;
}

void level_rivals(duel *self)
{
    replayer *sides = self->both->sides;
    for (size_t i = 0; i < self->before.reach.count; i++)
        copy_memory(&sides[1], &sides[0], self->before.reach.extents[i]);
    if (self->watching)
        copy_memory(&sides[1], &sides[0], (htx_extent){self->watched & ~7U, 8});
}
