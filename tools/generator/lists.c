/* S2DEX display lists: backgrounds and sprites, with their structures in RDRAM. */
#include "builder.h"

typedef struct writer {
    builder *b;
    htx_context *author;
    htx_generation generation;
    uint32_t used; /* of the structure area */
    uint32_t segment;
    htx_sprite sprite; /* fits the texture that was loaded last */
} writer;

/* Room for a structure, as an address in the author's memory, which is the window alone. */
static uint32_t allocate(writer *w, uint32_t size)
{
    w->used += size;
    return w->b->structures - w->b->made->base + w->used - size;
}

static void put_command(writer *w, htx_gfx (*build)(htx_generation, uint32_t), uint32_t structure)
{
    put_gfx(w->b, build(w->generation, w->segment << 24 | structure));
}

static uint16_t any_scale_5_10(builder *b)
{
    if (wild(b))
        return (uint16_t)any_magnitude(b, 16);
    return (uint16_t)(chance(b, 45)   ? 1024
                      : chance(b, 40) ? 256 << below(b, 4)
                                      : between(b, 300, 2500));
}

static void set_mode(writer *w, htx_cycle cycle, texel_type type)
{
    builder *b = w->b;
    if (cycle == HTX_COPY && (b->image.size == HTX_32BIT || (b->portable && !b->image.size)))
        cycle = HTX_1CYCLE;
    if (cycle != cycle_of(b) || chance(b, 25))
        gen_choose_modes(b, cycle);
    if (chance(b, 25))
        gen_choose_combiner(b);
    gen_choose_colors(b, 8);
    gen_follow_format(b, type);

    uint32_t flags = b->modes & HTX_MODE_BILERP ? HTX_OBJRM_BILERP : 0;
    flags ^= chance(b, 40) ? any(b) & (wild(b) ? 0x7F : 0x70) : 0;
    put_gfx(b, htx_sp_obj_render_mode(w->generation, flags));
}

static void load_palette(writer *w)
{
    uint32_t at = allocate(w, HTX_TEXTURE_SIZE);
    htx_texture palette = {.type = HTX_OBJLT_TLUT,
                           .address = gen_texture_address(w->b, 512),
                           .tmem = HTX_GS_PAL_HEAD(0),
                           .length = HTX_GS_PAL_NUM(256),
                           .flag = 1};
    htx_write_texture(w->author, at, &palette);
    put_command(w, htx_sp_obj_load_txtr, at);
}

static texel_type choose_type(writer *w, htx_cycle cycle)
{
    texel_type type = gen_texel_type_for(w->b, cycle);
    if (type.format == HTX_CI)
        load_palette(w);
    return type;
}

static void draw_background(writer *w, bool copy)
{
    builder *b = w->b;
    htx_cycle cycle = copy ? HTX_COPY : chance(b, 85) ? HTX_1CYCLE : HTX_2CYCLE;
    texel_type type = choose_type(w, cycle);
    set_mode(w, cycle, type);

    box frame = gen_any_box(b);
    uint32_t width = (at_most((uint32_t)frame.width_10_2 / 4, 500) + below(b, 64) + 16) & ~15U;
    uint32_t height = at_most((uint32_t)frame.height_10_2 / 4, 500) + 1 + below(b, 16);
    width += wild(b) ? below(b, 16) : 0;
    htx_bg bg = {.image_w_10_2 = (uint16_t)(4 * width),
                 .image_h_10_2 = (uint16_t)(4 * height),
                 .frame_x_10_2 = (int16_t)frame.x_10_2,
                 .frame_y_10_2 = (int16_t)frame.y_10_2,
                 .frame_w_10_2 = (uint16_t)frame.width_10_2,
                 .frame_h_10_2 = (uint16_t)frame.height_10_2,
                 .format = (uint8_t)type.format,
                 .size = (uint8_t)type.size};
    bg.address = gen_texture_address(b, width * height << type.size >> 1);
    bg.image_x_10_5 = (uint16_t)(chance(b, 30) ? 0 : below(b, 32 * width));
    bg.image_y_10_5 = (uint16_t)(chance(b, 30) ? 0 : below(b, 32 * height));
    bg.load = chance(b, 50) ? HTX_BGLT_LOADTILE : HTX_BGLT_LOADBLOCK;
    bg.palette = (uint16_t)below(b, 16);
    bg.flip = chance(b, 15) ? HTX_FLIP_S : 0;
    bg.scale.w_5_10 = any_scale_5_10(b);
    bg.scale.h_5_10 = any_scale_5_10(b);
    bg.scale.image_y_origin_20_5 = chance(b, 60) ? bg.image_y_10_5 : between(b, -999, 999);

    uint32_t at = allocate(w, HTX_BG_SIZE);
    if (copy && htx_init_bg(&bg) == HTX_OK) {
        htx_write_copy_bg(w->author, at, &bg);
        put_command(w, htx_sp_bg_rect_copy, at);
    } else {
        htx_write_scale_bg(w->author, at, &bg);
        put_command(w, htx_sp_bg_rect_1cyc, at);
    }
}

static htx_texture any_texture(writer *w)
{
    builder *b = w->b;
    texel_type type = choose_type(w, HTX_1CYCLE);
    uint32_t words = (uint32_t)(chance(b, 70) ? 1 << below(b, 4) : between(b, 1, 12));
    uint32_t height = at_most((uint32_t)between(b, 2, 48), 256 / words);
    bool block = chance(b, 50);
    htx_texture texture = {
        .type = block ? HTX_OBJLT_TXTRBLOCK : HTX_OBJLT_TXTRTILE,
        .length = (uint16_t)(block ? words * height - 1 : 4 * words - 1),
        .rows = (uint16_t)(block ? HTX_GS_CALC_DXT(words) : HTX_GS_TT_THEIGHT(height, 0))};
    texture.address = gen_texture_address(b, 8 * words * height);
    texture.tmem = (uint16_t)(chance(b, 70) ? 0 : below(b, 257 - words * height));
    texture.sid = (uint16_t)(4 * below(b, 4));
    texture.flag = 1 + below(b, 3);
    texture.mask = chance(b, 70) ? 0 : 3;

    w->sprite = (htx_sprite){.image_w_10_5 = (uint16_t)(32 * (words << (4 - type.size))),
                             .image_h_10_5 = (uint16_t)(32 * height),
                             .stride = (uint16_t)words,
                             .tmem = texture.tmem,
                             .format = (uint8_t)type.format,
                             .size = (uint8_t)type.size};
    return texture;
}

static void set_matrix(writer *w, box area, bool whole)
{
    builder *b = w->b;
    htx_matrix matrix = {.sub = {.x_10_2 = (int16_t)area.x_10_2, .y_10_2 = (int16_t)area.y_10_2}};
    matrix.sub.base_scale_x_5_10 = any_scale_5_10(b);
    matrix.sub.base_scale_y_5_10 = any_scale_5_10(b);
    matrix.a_15_16 = matrix.d_15_16 = chance(b, 15) ? 1 << 16 : between(b, -70000, 70000);
    matrix.b_15_16 = chance(b, 15) ? 0 : between(b, -70000, 70000);
    matrix.c_15_16 = wild(b) ? any_magnitude(b, 24) : -matrix.b_15_16;

    uint32_t at = allocate(w, HTX_MATRIX_SIZE);
    if (whole) {
        matrix.sub.x_10_2 = (int16_t)(area.x_10_2 + area.width_10_2 / 2);
        matrix.sub.y_10_2 = (int16_t)(area.y_10_2 + area.height_10_2 / 2);
        htx_write_matrix(w->author, at, &matrix);
    } else {
        htx_write_sub_matrix(w->author, at, &matrix.sub);
    }
    put_command(w, whole ? htx_sp_obj_matrix : htx_sp_obj_sub_matrix, at);
}

static void draw_object(writer *w)
{
    enum { RECTANGLE, RELATIVE, ROTATED };
    static htx_gfx (*const commands[2][3])(htx_generation, uint32_t) = {
        {htx_sp_obj_rectangle, htx_sp_obj_rectangle_r, htx_sp_obj_sprite},
        {htx_sp_obj_load_tx_rect, htx_sp_obj_load_tx_rect_r, htx_sp_obj_load_tx_sprite}};
    builder *b = w->b;
    uint32_t kind = (uint32_t)ONE_OF(b, RECTANGLE, RECTANGLE, RELATIVE, ROTATED, ROTATED);
    bool loads = !w->sprite.stride || chance(b, 60);
    htx_texture texture = loads ? any_texture(w) : (htx_texture){0};
    htx_sprite sprite = w->sprite;
    htx_cycle cycle = kind != ROTATED && chance(b, 25) ? HTX_COPY
                      : chance(b, 85)                  ? HTX_1CYCLE
                                                       : HTX_2CYCLE;
    set_mode(w, cycle, (texel_type){sprite.format, sprite.size});

    box area = gen_any_box(b);
    sprite.scale_w_5_10 = cycle == HTX_COPY && !wild(b) ? 1024 : any_scale_5_10(b);
    sprite.scale_h_5_10 = any_scale_5_10(b);
    sprite.palette = (uint8_t)below(b, 16);
    sprite.flags = (uint8_t)(chance(b, 30) ? any(b) & (HTX_FLIP_S | HTX_FLIP_T) : 0);
    if (kind == RECTANGLE) {
        sprite.x_10_2 = (int16_t)area.x_10_2;
        sprite.y_10_2 = (int16_t)area.y_10_2;
    } else {
        sprite.x_10_2 = (int16_t)between(b, -sprite.image_w_10_5 / 16, 8);
        sprite.y_10_2 = (int16_t)between(b, -sprite.image_h_10_5 / 16, 8);
        set_matrix(w, area, kind == ROTATED);
    }

    uint32_t at = allocate(w, HTX_TEXTURE_SIZE + HTX_SPRITE_SIZE);
    htx_write_texture(w->author, at, &texture);
    htx_write_sprite(w->author, at + HTX_TEXTURE_SIZE, &sprite);
    bool together = loads && chance(b, 50);
    if (loads && !together)
        put_command(w, htx_sp_obj_load_txtr, at);
    put_command(w, commands[together][kind], together ? at : at + HTX_TEXTURE_SIZE);
}

void gen_write_list(builder *b, htx_context *author, uint32_t steps)
{
    gen_case *made = b->made;
    writer w = {.b = b, .author = author, .generation = made->generation};
    w.segment = 1 + below(b, 15);
    put_gfx(b, htx_sp_segment(w.generation, w.segment, made->base));

    for (uint32_t i = 0; i < steps; i++) {
        if (i && chance(b, 5))
            gen_choose_images(b);
        if (chance(b, b->made->large ? 50 : 25))
            draw_background(&w, chance(b, b->made->large ? 10 : 40));
        else
            draw_object(&w);
        b->drawn = true;
    }
    put_gfx(b, htx_sp_end_display_list(w.generation));

    for (size_t i = 0; i < made->count; i++)
        made->memory[(made->list - made->base) / 4 + i] = made->words[i];
}
