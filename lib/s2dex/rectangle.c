/* ObjRectangle and ObjRectangleR: one texture rectangle, worked out an axis at a time. */
#include "lib/s2dex/tiles.h"

/* Where an axis begins on the screen, before clipping. */
typedef struct placement {
    int32_t edge_10_2;
    int32_t edge_fraction; /* 16 more bits, which count towards the far edge alone */
    int32_t step_5_10;
} placement;

typedef struct extent {
    int32_t low_10_2, high_10_2;
    int32_t texel_10_5, step_5_10; /* S or T at the low edge, and its change a pixel */
} extent;

INLINE int32_t snap(const htx_correction *correction, int32_t position_10_2)
{
    return saturate16(position_10_2 + correction->rectangle_bias_10_2) & correction->position_mask;
}

INLINE placement place(const htx_correction *correction, int32_t position_10_2, uint16_t scale_5_10)
{
    return (placement){snap(correction, position_10_2), 0, wrap16(scale_5_10)};
}

/* The position is divided by the sub-matrix's scale, and counts from its origin. */
INLINE placement place_relative(const htx_correction *correction, int32_t position_10_2,
                                uint16_t scale_5_10, int32_t origin_10_2, uint16_t base_scale_5_10)
{
    int32_t base_scale = wrap16(base_scale_5_10);
    int32_t estimate = reciprocal(base_scale);
    int32_t inverse = saturate_whole((int64_t)estimate + (estimate >> 16));
    int32_t offset = multiply(position_10_2 * 2048, inverse);
    return (placement){
        .edge_10_2 = sum_after(wide_product(position_10_2 * 2048, inverse),
                               snap(correction, origin_10_2), (uint16_t)(offset >> 16)),
        .edge_fraction = offset & 0xFFFF,
        .step_5_10 = saturate16(base_scale * wrap16(scale_5_10) >> 10),
    };
}

/* Flips and clips an axis. `inverse` is the reciprocal of the step. */
INLINE extent measure_by(const htx_correction *correction, placement from, int32_t inverse,
                         uint16_t image_10_5, bool flipped, htx_bounds scissor)
{
    int32_t texels_10_5 = trimmed_texels(correction, image_10_5);
    int32_t dividend = (uint16_t)texels_10_5 << 8;
    int64_t length = multiply(dividend, inverse);
    int32_t far_edge_10_2 = from.edge_10_2 + (int32_t)((length + from.edge_fraction) >> 16);

    extent axis = {from.edge_10_2, min32(far_edge_10_2, scissor.high_10_2),
                   correction->first_texel_10_5, from.step_5_10};
    if (flipped) {
        int32_t inset_10_5 = correction->inset_10_5;
        int32_t last = sum_after(wide_product(dividend, inverse), inset_10_5 + texels_10_5, -1);
        axis.texel_10_5 = saturate16(last + axis.texel_10_5 - inset_10_5);
        axis.step_5_10 = wrap16(-axis.step_5_10);
    }
    if (RARELY(from.edge_10_2 < scissor.low_10_2)) {
        int32_t clipped_10_2 = -saturate16(from.edge_10_2 - scissor.low_10_2);
        axis.low_10_2 = scissor.low_10_2;
        axis.texel_10_5 = wrap16(axis.texel_10_5 + (clipped_10_2 * axis.step_5_10 >> 7));
    }
    return axis;
}

/* Most rectangles are unscaled, and the compiler can then do much of the arithmetic. */
INLINE extent measure(const htx_correction *correction, placement from, uint16_t image_10_5,
                      bool flipped, htx_bounds scissor)
{
    enum { ONE = 1024, INVERSE_OF_ONE = 0x20000F };
    if (from.step_5_10 == ONE)
        return measure_by(correction, from, INVERSE_OF_ONE, image_10_5, flipped, scissor);
    return measure_by(correction, from, rounded_reciprocal(from.step_5_10), image_10_5, flipped,
                      scissor);
}

INLINE void draw(htx_s2dex *s2dex, const htx_sprite *sprite, placement from_x, placement from_y)
{
    const htx_correction *correction = &s2dex->correction;
    extent x = measure(correction, from_x, sprite->image_w_10_5, sprite->flags & HTX_FLIP_S,
                       s2dex->gbi->scissor_x);
    extent y = measure(correction, from_y, sprite->image_h_10_5, sprite->flags & HTX_FLIP_T,
                       s2dex->gbi->scissor_y);
    if (x.high_10_2 <= x.low_10_2 || y.high_10_2 <= y.low_10_2)
        return;

    /* The RDP allows for a fraction in the left edge, but takes T to be that of a whole row. */
    int32_t into_row_10_2 = y.low_10_2 & 3;
    if (correction->position_mask & 3)
        y.texel_10_5 = saturate16(y.texel_10_5 - (into_row_10_2 * y.step_5_10 >> 7));

    uint32_t far_corner = (uint32_t)(x.high_10_2 << 12 | y.high_10_2);
    if (s2dex->gbi->task.other_modes[0] & HTX_MODE_COPY) {
        /* Copy and fill modes include the far edges, and move four pixels a step. */
        far_corner -= 4 << 12 | 4;
        x.step_5_10 *= 4;
    }

    uint32_t *at = put_sprite_tile(s2dex, output_begin(&s2dex->gbi->output), sprite);
    at = put(at, with_top_byte(HTX_OP_TEXTURE_RECTANGLE, far_corner),
             s2dex->sprite_tile << 24 | (uint32_t)(x.low_10_2 << 12 | y.low_10_2));
    at = put(at, halves(x.texel_10_5, y.texel_10_5), halves(x.step_5_10, y.step_5_10));
    output_end(&s2dex->gbi->output, at);
}

INLINE void draw_absolute(htx_s2dex *s2dex, const htx_sprite *sprite)
{
    draw(s2dex, sprite, place(&s2dex->correction, sprite->x_10_2, sprite->scale_w_5_10),
         place(&s2dex->correction, sprite->y_10_2, sprite->scale_h_5_10));
}

INLINE void draw_relative(htx_s2dex *s2dex, const htx_sprite *sprite)
{
    const htx_sub_matrix *sub = &s2dex->matrix.sub;
    draw(s2dex, sprite,
         place_relative(&s2dex->correction, sprite->x_10_2, sprite->scale_w_5_10, sub->x_10_2,
                        sub->base_scale_x_5_10),
         place_relative(&s2dex->correction, sprite->y_10_2, sprite->scale_h_5_10, sub->y_10_2,
                        sub->base_scale_y_5_10));
}

SPRITE_COMMAND(rectangle, draw_absolute)
SPRITE_COMMAND(rectangle_r, draw_relative)
