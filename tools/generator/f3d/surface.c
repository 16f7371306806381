/* Lights, fog, textures, the geometry mode and the RDP's modes. */
#include "author.h"

static uint32_t any_color(builder *b)
{
    uint32_t mask = chance(b, 60) ? 0x7F7F7F00 : 0xFFFFFF00;
    return any(b) & mask;
}

static uint32_t any_direction(builder *b)
{
    if (chance(b, 85))
        return wild(b) ? any(b) : any(b) & ~0xFFU;
    return (uint32_t)ONE_OF(b, 0, 0x7F000000, 0x7F0000, 0x8000, 0x100, -0x7F7F8000);
}

static void load_light(author *a, uint32_t slot)
{
    builder *b = a->b;
    uint32_t color = any_color(b);
    uint32_t words[4] = {color, wild(b) ? any(b) : color};
    words[2] = any_direction(b);
    words[3] = wild(b) ? any(b) : 0;
    if (a->dialect.point_lights && chance(b, a->topic == GEN_POINT_LIGHTS ? 75 : 20)) {
        /* The padding holds the attenuation, and the direction gives way to a position. */
        int32_t position[3];
        for (size_t axis = 0; axis < 3; axis++)
            position[axis] = any_magnitude(b, chance(b, 80) ? 10 : 16);
        words[0] |= (uint32_t)between(b, 1, chance(b, 70) ? 16 : 255);
        words[1] |= (uint32_t)any_magnitude(b, 9) & 0xFF;
        words[2] = halves_of(position[0], position[1]);
        words[3] = halves_of(position[2] - a->distance, any_magnitude(b, 9) * 256);
    }
    gen_put_light(a, slot, gen_store(a, words, COUNT_OF(words)));
}

static void count_lights(author *a, uint32_t count)
{
    gen_move_word(a, LIGHT_COUNT_WORD, 0,
                  a->dialect.family == EX2 ? 24 * count : 0x80000000 + 32 * (count + 1));
}

void gen_choose_lights(author *a)
{
    builder *b = a->b;
    /* The second generation hangs with no lights. */
    uint32_t count =
        wild(b) && a->dialect.family != EX2 ? below(b, 8) : 1 + below(b, chance(b, 50) ? 2 : 7);
    count_lights(a, count);
    for (uint32_t slot = 0; slot <= FIRST_LIGHT + count; slot++)
        if (slot >= FIRST_LIGHT || !a->lights || chance(b, 50))
            load_light(a, slot);
    a->lights = count + 1;
}

void gen_change_light(author *a)
{
    builder *b = a->b;
    if (!a->lights)
        return;
    uint32_t light = below(b, a->lights);
    if (chance(b, 40)) {
        load_light(a, below(b, FIRST_LIGHT + a->lights));
    } else if ((light || a->dialect.family != EX2) && chance(b, 30)) {
        count_lights(a, light);
    } else {
        uint32_t offset = light * (a->dialect.family == EX2 ? 24 : 32);
        uint32_t color = any_color(b);
        gen_move_word(a, LIGHT_COLOR_WORD, offset, color);
        gen_move_word(a, LIGHT_COLOR_WORD, offset + 4, color);
    }
}

static void choose_fog(author *a)
{
    builder *b = a->b;
    int32_t from = chance(b, 60) ? between(b, 900, 995) : between(b, 0, 900);
    int32_t range = between(b, 4, 1000 - from);
    int32_t factor = or_wild(b, 128000 / range, 16);
    gen_move_word(a, FOG_WORD, 0, halves_of(factor, or_wild(b, (500 - from) * 256 / range, 16)));
}

static void choose_texturing(author *a, bool on)
{
    builder *b = a->b;
    if (on && (!b->texture_width || chance(b, 30)))
        gen_choose_texture(b);
    uint32_t scales = chance(b, 50) ? (uint32_t)ONE_OF(b, -1, -0x7FFF8000, 0x07C007C0) : any(b);
    uint32_t tile = wild(b) ? below(b, 256) : b->levels << 3 | b->tile;
    /* The third byte is a limit on the depth slope in Fast3D. */
    uint32_t extra = wild(b) && a->dialect.family == FAST ? below(b, 256) : 0;
    gen_put_list(a, 0xBB, 0xD7,
                 extra << 16 | tile << 8 | (uint32_t)on << (a->dialect.family == EX2), scales);
}

static uint32_t bit_for(author *a, gen_topic topic, uint32_t percent_otherwise, uint32_t bit)
{
    return chance(a->b, a->topic == topic ? 92 : percent_otherwise) ? bit : 0;
}

static uint32_t any_geometry(author *a)
{
    builder *b = a->b;
    uint32_t mode = chance(b, 85) ? SHADE : 0;
    mode |= SMOOTH ^ bit_for(a, GEN_TRI_FLAT, 15, SMOOTH);
    mode |= bit_for(a, GEN_TRI_DEPTH, 60, ZBUFFER);
    mode |= bit_for(a, GEN_CULL_FACE, 20, chance(b, 50) ? CULL_FRONT : CULL_BACK);
    mode |= bit_for(a, GEN_CULL_FACE, 3, chance(b, 20) ? CULL_FRONT | CULL_BACK : 0);
    mode |= bit_for(a, GEN_FOG, 20, FOG);
    mode |= bit_for(a, GEN_LIGHTS, 20, LIGHTING);
    mode |= bit_for(a, GEN_POINT_LIGHTS, 8, LIGHTING | POINT_LIGHTING);
    mode |= bit_for(a, GEN_TEXGEN, 8, LIGHTING | TEXGEN | (chance(b, 50) ? TEXGEN_LINEAR : 0));
    mode |= wild(b) ? any(b) & (TEXGEN | TEXGEN_LINEAR) : 0;
    /* L3DEX's level lines get stale slopes if they have no attributes at all. */
    if (a->dialect.lines && a->dialect.family == EX1 && !(mode & SHADE))
        mode |= ZBUFFER;
    return mode | (chance(b, 85) ? CLIPPING : 0);
}

static void choose_rdp_modes(author *a)
{
    builder *b = a->b;
    gen_choose_modes(b, wild(b) ? gen_any_cycle(b) : chance(b, 70) ? HTX_1CYCLE : HTX_2CYCLE);
    if (chance(b, 60)) {
        b->made->count -= 2; /* the same, a field at a time */
        gen_set_mode_field(a, true, 0, 24, b->modes & 0xFFFFFF);
        gen_set_mode_field(a, false, 0, 3, b->render & 7);
        gen_set_mode_field(a, false, 3, 29, b->render & ~7U);
    }
    if (chance(b, 15)) {
        bool high = chance(b, 50);
        uint32_t shift = below(b, high ? 20 : 32);
        uint32_t length = 1 + below(b, (high ? 20 : 32) - shift);
        uint32_t mask = wild(b) ? 0xFFFFF : UINT32_MAX >> (32 - length) << shift;
        gen_set_mode_field(a, high, shift, length, any(b) & mask);
    }
}

void gen_choose_surface(author *a)
{
    builder *b = a->b;
    if (chance(b, 40))
        choose_rdp_modes(a);
    if (chance(b, 25))
        gen_choose_combiner(b);
    uint32_t mode = any_geometry(a);
    if (mode & LIGHTING && (!a->lights || chance(b, 30)))
        gen_choose_lights(a);
    if (mode & FOG && chance(b, 90))
        choose_fog(a);
    choose_texturing(a, mode & TEXGEN || bit_for(a, GEN_TRI_TEXTURE, 55, 1));
    gen_set_geometry(a, mode);
}
