/* Registers as the commands that would set them. Saved states and captures both hold them so. */
#include "lib/rdp/decode.h"
#include "lib/rdp/words.h"

static uint32_t pack(int32_t a, int32_t b, int32_t c, int32_t d)
{
    return (uint32_t)a << 24 | (uint32_t)b << 16 | (uint32_t)c << 8 | (uint32_t)d;
}

static uint32_t color_word(htx_color color)
{
    return pack(color.r, color.g, color.b, color.a);
}

static uint32_t pair(int32_t high, int32_t low)
{
    return corner((uint32_t)high, (uint32_t)low);
}

static uint32_t axis_bits(const htx_tile_axis *axis)
{
    return (uint32_t)(axis->clamp << 9 | axis->mirror << 8 | axis->mask << 4 | axis->shift);
}

/* No command gives the power-on width of zero. */
static uint32_t *put_image(uint32_t *words, htx_opcode opcode, const htx_image *image)
{
    if (!image->width)
        return put_command(words, HTX_OP_NOOP, 0, 0);
    return put_command(words, opcode, image_fields(image->format, image->size, image->width),
                       image->address);
}

/* Nor the power-on factors of zero. */
static uint32_t *put_convert(uint32_t *words, const htx_state *state)
{
    if (!state->convert[0])
        return put_command(words, HTX_OP_NOOP, 0, 0);
    uint64_t bits = 0;
    for (unsigned i = 0; i < 4; i++)
        bits = bits << 9 | field((uint32_t)state->convert[i], 1, 9);
    bits = bits << 18 | (uint32_t)(state->k4 << 9 | state->k5);
    return put_command(words, HTX_OP_SET_CONVERT, (uint32_t)(bits >> 32), (uint32_t)bits);
}

void htx_encode_scissor(const htx_scissor *scissor, uint32_t words[2])
{
    put_command(words, HTX_OP_SET_SCISSOR, pair(scissor->left_10_2, scissor->top_10_2),
                pack(scissor->one_field * 2 + scissor->odd_field, 0, 0, 0) |
                    pair(scissor->right_10_2, scissor->bottom_10_2));
}

size_t htx_encode_registers(const htx_state *state, uint32_t *words)
{
    uint32_t *at = words;
    htx_encode_scissor(&state->scissor, at);
    at = put_command(at + 2, HTX_OP_SET_OTHER_MODES, state->modes, state->render);
    at = put_command(at, HTX_OP_SET_COMBINE, state->combine_words[0], state->combine_words[1]);
    at = put_image(at, HTX_OP_SET_COLOR_IMAGE, &state->color_image);
    at = put_image(at, HTX_OP_SET_TEXTURE_IMAGE, &state->texture_image);
    at = put_command(at, HTX_OP_SET_DEPTH_IMAGE, 0, state->depth_address);
    at = put_command(at, HTX_OP_SET_FILL_COLOR, 0, state->fill_color);
    at = put_command(at, HTX_OP_SET_FOG_COLOR, 0, color_word(state->fog));
    at = put_command(at, HTX_OP_SET_BLEND_COLOR, 0, color_word(state->blend));
    at = put_command(at, HTX_OP_SET_ENV_COLOR, 0, color_word(state->env));
    at = put_command(at, HTX_OP_SET_PRIM_COLOR,
                     pack(0, 0, state->min_lod, state->prim_lod_fraction), color_word(state->prim));
    at = put_command(at, HTX_OP_SET_PRIM_DEPTH, 0,
                     state->prim_depth << 16 | state->prim_depth_slope);
    at = put_command(at, HTX_OP_SET_KEY_R, 0,
                     pack(0, state->key_width.r, state->key_center.r, state->key_scale.r));
    at = put_command(
        at, HTX_OP_SET_KEY_GB, pair(state->key_width.g, state->key_width.b),
        pack(state->key_center.g, state->key_scale.g, state->key_center.b, state->key_scale.b));
    at = put_convert(at, state);

    for (uint32_t i = 0; i < 8; i++) {
        const htx_tile *tile = &state->tile[i];
        at = put_command(at, HTX_OP_SET_TILE,
                         tile_fields(tile->format, tile->size, tile->line, tile->tmem),
                         i << 24 | (uint32_t)tile->palette << 20 | axis_bits(&tile->t) << 10 |
                             axis_bits(&tile->s));
        at = put_command(at, HTX_OP_SET_TILE_SIZE, pair(tile->s.low_10_2, tile->t.low_10_2),
                         i << 24 | pair(tile->s.high_10_2, tile->t.high_10_2));
    }
    return (size_t)(at - words);
}
