/* From command words to registers, loads and primitives. */
#ifndef HTX_RDP_DECODE_H
#define HTX_RDP_DECODE_H

#include "lib/rdp/rdp.h"
#include "lib/rdp/run.h"

static inline uint32_t opcode_of(const uint32_t *words)
{
    return field(words[0], 24, 6);
}

/* These come with nearly every sprite, so they are here to be inlined. */

static inline htx_image image_of(const uint32_t *words)
{
    return (htx_image){.address = field(words[1], 0, 24),
                       .width = field(words[0], 0, 10) + 1,
                       .format = (uint8_t)field(words[0], 21, 3),
                       .size = (uint8_t)field(words[0], 19, 2)};
}

static inline void decode_axis(htx_tile_axis *axis, uint32_t bits)
{
    axis->shift = (uint8_t)field(bits, 0, 4);
    axis->mask = (uint8_t)field(bits, 4, 4);
    axis->mirror = (int32_t)(bits << 23) < 0;
    axis->clamp = (int32_t)(bits << 22) < 0;
}

static inline void decode_tile(htx_state *state, const uint32_t *words)
{
    uint32_t high = words[0];
    uint32_t low = words[1];
    htx_tile *tile = &state->tile[field(low, 24, 3)];
    tile->format = (uint8_t)field(high, 21, 3);
    tile->size = (uint8_t)field(high, 19, 2);
    tile->line = (uint16_t)field(high, 9, 9);
    tile->tmem = (uint16_t)field(high, 0, 9);
    tile->palette = (uint8_t)field(low, 20, 4);
    decode_axis(&tile->t, low >> 10);
    decode_axis(&tile->s, low);
}

static inline htx_tile *decode_tile_size(htx_state *state, const uint32_t *words)
{
    htx_tile *tile = &state->tile[field(words[1], 24, 3)];
    tile->s.low_10_2 = (uint16_t)field(words[0], 12, 12);
    tile->t.low_10_2 = (uint16_t)field(words[0], 0, 12);
    tile->s.high_10_2 = (uint16_t)field(words[1], 12, 12);
    tile->t.high_10_2 = (uint16_t)field(words[1], 0, 12);
    return tile;
}

static inline void decode_scissor(htx_unit *unit, const uint32_t *words)
{
    unit->state.scissor = (htx_scissor){(int32_t)field(words[0], 12, 12),
                                        (int32_t)field(words[0], 0, 12),
                                        (int32_t)field(words[1], 12, 12),
                                        (int32_t)field(words[1], 0, 12),
                                        bit(words[1], 25),
                                        bit(words[1], 24)};
    unit->changed |= CHANGED_BOUNDS;
}

/* registers.c */

void htx_power_on(htx_unit *unit);

/* Any command that sets registers. Others do nothing. The first lets a run's primitives go before
 * it, and the second does not. */
void htx_set_register(htx_unit *unit, const uint32_t *words);
void htx_write_register(htx_unit *unit, const uint32_t *words);

/* The inverse: commands that give these registers. Returns their length in words. */
size_t htx_encode_registers(const htx_state *state, uint32_t *words);
void htx_encode_scissor(const htx_scissor *scissor, uint32_t words[2]);

/* observe.c */

static inline bool is_followed(const htx_observer *observer, const htx_primitive *primitive)
{
    return observer->on_pixel && observer->y >= first_row_of(primitive) &&
           observer->y < end_row_of(primitive);
}

/* Draws the unit's run if it has one, and otherwise `first` alone. */
__attribute__((cold)) void htx_draw_observed(htx_unit *unit, const htx_primitive *first);
__attribute__((cold)) void htx_load_observed(htx_unit *unit, const htx_load *load);

const char *htx_command_name(uint32_t opcode);

#endif
