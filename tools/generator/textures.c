/* Loads into TMEM, and the tiles that read them. */
#include "builder.h"

enum { LOADING_TILE = 7, PALETTE_TMEM = 256 };

static texel_type any_texel_type(builder *b)
{
    static const texel_type types[] = {
        {HTX_RGBA, HTX_16BIT}, {HTX_RGBA, HTX_16BIT}, {HTX_RGBA, HTX_16BIT}, {HTX_RGBA, HTX_32BIT},
        {HTX_RGBA, HTX_32BIT}, {HTX_CI, HTX_4BIT},    {HTX_CI, HTX_4BIT},    {HTX_CI, HTX_8BIT},
        {HTX_CI, HTX_8BIT},    {HTX_IA, HTX_4BIT},    {HTX_IA, HTX_8BIT},    {HTX_IA, HTX_16BIT},
        {HTX_I, HTX_4BIT},     {HTX_I, HTX_8BIT},     {HTX_YUV, HTX_16BIT}};
    uint32_t bits = any(b);
    return wild(b) ? (texel_type){bits & 7, bits >> 30} : types[below(b, COUNT_OF(types))];
}

texel_type gen_texel_type_for(builder *b, htx_cycle cycle)
{
    if (cycle != HTX_COPY || chance(b, b->backdrop ? 10 : 50))
        return any_texel_type(b);
    return chance(b, 40) ? (texel_type){HTX_RGBA, HTX_16BIT}
                         : (texel_type){HTX_CI, chance(b, 50) ? HTX_8BIT : HTX_4BIT};
}

uint32_t gen_texture_address(builder *b, uint32_t bytes)
{
    uint32_t address = b->textures + below(b, TEXTURE_AREA - at_most(bytes, TEXTURE_AREA));
    if (b->drawn && chance(b, 12)) {
        uint32_t row_bytes = b->image.width << (b->image.size ? b->image.size - 1 : 0);
        address = chance(b, 80) ? b->image.address + b->top * row_bytes
                                : b->depth_address + b->top * 2 * b->image.width;
        address += below(b, b->image.height) * row_bytes;
    } else if (chance(b, 4)) {
        uint32_t outside = wild(b) ? below(b, bytes) : 0;
        address = b->at_end ? b->outer_slot + IMAGE_SLOT - bytes + outside : -outside;
    }
    return address & (chance(b, 5) || wild(b) ? 0xFFFFFF : 0xFFFFF8);
}

static uint32_t type_bits(texel_type type)
{
    return type.format << 21 | type.size << 19;
}

static void set_image(builder *b, texel_type type, uint32_t width, uint32_t rows)
{
    uint32_t address = gen_texture_address(b, width * rows << type.size >> 1);
    put(b, HTX_OP_SET_TEXTURE_IMAGE, type_bits(type) | ((width - 1) & 0x3FF), address);
}

static void set_tile(builder *b, uint32_t tile, texel_type type, uint32_t line, uint32_t tmem,
                     uint32_t rest)
{
    line = wild(b) ? (uint32_t)any_magnitude(b, 10) : line;
    put(b, HTX_OP_SET_TILE, type_bits(type) | (line & 511) << 9 | (tmem & 511),
        (tile & 7) << 24 | (rest & 0xFFFFFF));
}

void gen_fill_tmem(builder *b)
{
    texel_type halfwords = {HTX_RGBA, HTX_16BIT};
    set_image(b, halfwords, 1, 2048);
    set_tile(b, LOADING_TILE, halfwords, 0, 0, 0);
    put(b, HTX_OP_LOAD_BLOCK, 0, LOADING_TILE << 24 | pair(2047, 0));
}

void gen_load_palette(builder *b)
{
    bool whole = chance(b, b->drawn ? 40 : 80);
    uint32_t count = wild(b) ? 1 + below(b, 400) : whole ? 256 : (uint32_t)ONE_OF(b, 16, 16, 1, 17);
    uint32_t tmem = wild(b) ? below(b, 512) : PALETTE_TMEM + (whole ? 0 : 16 * below(b, 16));
    uint32_t first = wild(b) ? below(b, 64) : 0;
    texel_type source = {HTX_RGBA, wild(b) ? 1 + below(b, 3) : HTX_16BIT};
    texel_type tile = wild(b) ? any_texel_type(b) : (texel_type){0};
    uint32_t bottom = !b->portable && wild(b) ? below(b, 5) : 0;
    set_image(b, source, 1, count);
    set_tile(b, LOADING_TILE, tile, 0, tmem, 0);
    put(b, HTX_OP_LOAD_TLUT, pair(first, 0),
        LOADING_TILE << 24 | pair(first + 4 * (count - 1), bottom));
}

typedef struct texture {
    texel_type type;
    uint32_t width, height, tmem;
} texture;

static bool is_split(texel_type type)
{
    return type.size == HTX_32BIT || type.format == HTX_YUV;
}

/* In TMEM words. A split texture has half of each row in either half of TMEM. */
static uint32_t line_of(const texture *t)
{
    uint32_t nibbles = is_split(t->type) ? 32 : 16;
    return ((t->width << t->type.size) + nibbles - 1) / nibbles;
}

static void load_block(builder *b, const texture *t)
{
    texel_type as = {t->type.format, t->type.size == HTX_32BIT ? HTX_32BIT : HTX_16BIT};
    uint32_t row_words = line_of(t) << is_split(t->type);
    uint32_t texels = row_words * t->height * 16 >> as.size;
    uint32_t dxt = wild(b) ? below(b, 4096) : chance(b, 10) ? 0 : HTX_GS_CALC_DXT(row_words);
    uint32_t corner = wild(b) ? any(b) & 0x03F00F : 0;
    set_image(b, as, 1, texels);
    set_tile(b, LOADING_TILE, wild(b) ? any_texel_type(b) : as, 0, t->tmem, 0);
    put(b, HTX_OP_LOAD_BLOCK, corner, LOADING_TILE << 24 | pair((corner >> 12) + texels - 1, dxt));
}

static void load_tile(builder *b, const texture *t)
{
    /* The chip locks up on a 4-bit image, so games load those as bytes. */
    bool as_bytes = t->type.size == HTX_4BIT && (b->portable || !wild(b));
    texel_type as = {t->type.format, as_bytes ? HTX_8BIT : t->type.size};
    uint32_t width = (t->width + as_bytes) >> as_bytes;
    uint32_t left = chance(b, 50) ? 4 * below(b, 20) : 0;
    uint32_t top = chance(b, 50) ? 4 * below(b, 8) : 0;
    uint32_t first = pair(left, top);
    uint32_t last = pair(left + 4 * (width - 1), top + 4 * (t->height - 1));
    if (wild(b)) {
        first ^= any(b) & 0x003003;
        last ^= any(b) & 0x01F007;
    }
    set_image(b, as, width + (chance(b, 60) ? left / 4 + below(b, 32) : 0), t->height + top / 4);
    set_tile(b, LOADING_TILE, wild(b) ? any_texel_type(b) : as, line_of(t), t->tmem, 0);
    put(b, HTX_OP_LOAD_TILE, first, LOADING_TILE << 24 | last);
}

/* Clamp, mirror, mask and shift. */
static uint32_t any_axis(builder *b, uint32_t texels, uint32_t shift)
{
    enum { MIRROR = 1 << 8, CLAMP = 1 << 9 };
    if (wild(b))
        return below(b, 1024);
    uint32_t mask = 0;
    while (1U << mask < texels)
        mask++;
    shift = chance(b, 8) ? (uint32_t)ONE_OF(b, 1, 2, 14, 15) : shift;
    if (chance(b, 40))
        return (chance(b, 50) ? CLAMP : 0) | shift;
    return (uint32_t)ONE_OF(b, 0, 0, MIRROR, CLAMP, CLAMP | MIRROR) | mask << 4 | shift;
}

static void describe(builder *b, uint32_t tile, const texture *t, uint32_t shift)
{
    uint32_t rest = below(b, 16) << 20;
    rest |= any_axis(b, t->height, shift) << 10;
    rest |= any_axis(b, t->width, shift);
    set_tile(b, tile, t->type, line_of(t), t->tmem, rest);

    uint32_t corner = wild(b) ? any(b) : chance(b, 20) ? any(b) & 0x01F01F : 0;
    uint32_t last = pair((corner >> 12) + 4 * (t->width - 1), corner + 4 * (t->height - 1));
    last ^= wild(b) ? any(b) & 0xFFFFFF : chance(b, 10) ? any(b) & 0x003003 : 0;
    put(b, HTX_OP_SET_TILE_SIZE, corner, (tile & 7) << 24 | last);
}

static texture any_texture(builder *b)
{
    texture t = {.type = gen_texel_type_for(b, cycle_of(b))};
    t.width = (uint32_t)(chance(b, 60) ? 4 << below(b, 5) : between(b, 1, 70));
    t.width = chance(b, 5) ? (uint32_t)between(b, 64, 660) : t.width;
    if (cycle_of(b) == HTX_COPY && chance(b, b->backdrop ? 90 : 30))
        t.width = at_most(b->image.width, 640) + below(b, 32);
    t.height = (uint32_t)(chance(b, 60) ? 2 << below(b, 6) : between(b, 1, 40));
    uint32_t room = t.type.format == HTX_CI || is_split(t.type) ? 256 : 512;
    t.height = at_most(t.height, room / line_of(&t) + wild(b));
    t.height += !t.height;
    uint32_t left_over = room - at_most(line_of(&t) * t.height, room);
    t.tmem = wild(b) ? below(b, 512) : chance(b, 30) ? below(b, left_over + 1) : 0;
    if (b->backdrop && chance(b, 25)) /* a row wraps round TMEM */
        t.tmem = room - at_most(below(b, line_of(&t) * t.height), room);
    return t;
}

static void load(builder *b, const texture *t)
{
    if (chance(b, 10))
        return; /* a new view of what TMEM holds */
    if (t->type.format == HTX_CI && chance(b, 80))
        gen_load_palette(b);
    if (chance(b, 45))
        load_block(b, t);
    else
        load_tile(b, t);
}

void gen_choose_texture(builder *b)
{
    texture t = any_texture(b);
    gen_follow_format(b, t.type);
    load(b, &t);
    if (b->texture_width && chance(b, 20))
        return; /* new texels under the old tiles */

    b->texture_width = t.width;
    b->texture_height = t.height;
    b->tile = chance(b, 70) ? 0 : below(b, 8);
    b->levels = b->flat ? 0 : below(b, wild(b) ? 8 : 5);
    describe(b, b->tile, &t, 0);

    if (!(b->modes & HTX_MODE_LOD) && chance(b, 50)) {
        texture second = any_texture(b);
        if (cycle_of(b) == HTX_2CYCLE)
            load(b, &second);
        describe(b, b->tile + 1, &second, 0);
        return;
    }
    for (uint32_t level = 1; level <= b->levels + 1; level++) {
        t.tmem += line_of(&t) * t.height;
        t.width = (t.width + 1) / 2;
        t.height = (t.height + 1) / 2;
        describe(b, b->tile + level, &t, level);
    }
}
