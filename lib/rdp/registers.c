/* The commands that only set registers. */
#include "lib/rdp/decode.h"

static void set_combine(htx_state *state, uint32_t high, uint32_t low)
{
    state->combine_words[0] = field(high, 0, 24);
    state->combine_words[1] = low;
}

void htx_power_on(htx_unit *unit)
{
    memset(unit->tmem, 0, sizeof unit->tmem);
    unit->state = (htx_state){0};
    unit->leftovers = (htx_leftovers){0};
    unit->stats = (htx_stats){0};
    unit->changed = CHANGED_ALL;

    /* The combiner starts out giving one: (one - one) * zero + one. */
    set_combine(&unit->state, 0x6FEEDF, 0xFFDF6DB6);
}

static int32_t number(uint32_t word, unsigned lowest, unsigned width)
{
    return (int32_t)field(word, lowest, width);
}

static htx_color color_of(uint32_t word)
{
    return (htx_color){number(word, 24, 8), number(word, 16, 8), number(word, 8, 8),
                       number(word, 0, 8)};
}

static void set_convert(htx_state *state, uint64_t bits)
{
    /* The four factors are in 128ths, with a half added. */
    for (unsigned i = 0; i < 4; i++)
        state->convert[i] = sign_extend((uint32_t)(bits >> (45 - 9 * i)), 9) * 2 + 1;
    state->k4 = number((uint32_t)bits, 9, 9);
    state->k5 = number((uint32_t)bits, 0, 9);
}

static void set_color(htx_state *state, uint32_t opcode, uint32_t high, uint32_t low)
{
    switch (opcode) {
    case HTX_OP_SET_KEY_GB:
        state->key_width.g = number(high, 12, 12);
        state->key_width.b = number(high, 0, 12);
        state->key_center.g = number(low, 24, 8);
        state->key_scale.g = number(low, 16, 8);
        state->key_center.b = number(low, 8, 8);
        state->key_scale.b = number(low, 0, 8);
        break;
    case HTX_OP_SET_KEY_R:
        state->key_width.r = number(low, 16, 12);
        state->key_center.r = number(low, 8, 8);
        state->key_scale.r = number(low, 0, 8);
        break;
    case HTX_OP_SET_CONVERT: set_convert(state, (uint64_t)high << 32 | low); break;
    case HTX_OP_SET_FOG_COLOR: state->fog = color_of(low); break;
    default: state->blend = color_of(low); break;
    }
}

void htx_write_register(htx_unit *unit, const uint32_t *words)
{
    htx_state *state = &unit->state;
    uint32_t high = words[0];
    uint32_t low = words[1];
    switch (opcode_of(words)) {
    case HTX_OP_SET_TILE: decode_tile(state, words); break;
    case HTX_OP_SET_TILE_SIZE: decode_tile_size(state, words); break;
    case HTX_OP_SET_TEXTURE_IMAGE: state->texture_image = image_of(words); break;
    case HTX_OP_SET_DEPTH_IMAGE:
        state->depth_address = field(low, 0, 24);
        unit->changed |= CHANGED_BOUNDS;
        break;
    case HTX_OP_SET_FILL_COLOR: state->fill_color = low; break;
    case HTX_OP_SET_PRIM_DEPTH:
        state->prim_depth = field(low, 16, 15);
        state->prim_depth_slope = field(low, 0, 16);
        break;
    case HTX_OP_SET_SCISSOR: decode_scissor(unit, words); break;
    case HTX_OP_SET_COLOR_IMAGE:
        state->color_image = image_of(words);
        unit->changed |= CHANGED_BOUNDS;
        break;
    case HTX_OP_SET_OTHER_MODES:
        state->modes = field(high, 0, 24);
        state->render = low;
        unit->changed |= CHANGED_MODES;
        break;
    case HTX_OP_SET_COMBINE:
        set_combine(state, high, low);
        unit->changed |= CHANGED_MODES;
        break;
    case HTX_OP_SET_KEY_GB:
    case HTX_OP_SET_KEY_R:
    case HTX_OP_SET_CONVERT:
    case HTX_OP_SET_FOG_COLOR:
    case HTX_OP_SET_BLEND_COLOR:
        set_color(state, opcode_of(words), high, low);
        unit->changed |= CHANGED_OTHER_COLORS;
        break;
    case HTX_OP_SET_PRIM_COLOR:
        state->prim = color_of(low);
        state->min_lod = number(high, 8, 5);
        state->prim_lod_fraction = number(high, 0, 8);
        unit->changed |= CHANGED_PRIM;
        break;
    case HTX_OP_SET_ENV_COLOR:
        state->env = color_of(low);
        unit->changed |= CHANGED_ENV;
        break;
    default: break;
    }
}
