/* ObjSprite: four corners go through the matrix and become two textured triangles. */
#include "lib/s2dex/tiles.h"
#include "lib/s2dex/triangles.h"

/* One end of the sprite on one axis, before the matrix. */
typedef struct end {
    int32_t position_10_2, texel_10_5;
} end;

typedef struct side {
    end first, second;
} side;

/* Exchanges two values without a branch, which would be as good as random. */
INLINE void swap_if(bool condition, int32_t *a, int32_t *b)
{
    int32_t change = (*a ^ *b) & -(int32_t)condition;
    *a ^= change;
    *b ^= change;
}

INLINE side measure(const htx_correction *correction, int32_t position_10_2, uint16_t scale_5_10,
                    uint16_t image_10_5, bool flipped, bool reversed)
{
    int32_t texels_10_5 = trimmed_texels(correction, image_10_5);
    uint32_t inverse = (uint32_t)rounded_reciprocal(wrap16(scale_5_10));
    int64_t length =
        (int64_t)texels_10_5 * (inverse >> 16) + ((uint16_t)texels_10_5 * (inverse & 0xFFFF) >> 16);

    end low = {saturate16(position_10_2 + correction->corner_bias_10_2),
               correction->first_texel_10_5};
    end high = {saturate16(low.position_10_2 + wrap16(length >> 8)),
                saturate16(low.texel_10_5 + texels_10_5)};
    swap_if(flipped != reversed, &low.texel_10_5, &high.texel_10_5);
    swap_if(reversed, &low.position_10_2, &high.position_10_2);
    return (side){low, high};
}

INLINE int32_t snap_origin(const htx_correction *correction, int32_t origin_10_2)
{
    return saturate16(origin_10_2 + correction->origin_bias_10_2) & correction->position_mask;
}

INLINE int32_t transform(int32_t origin_10_2, end x, int32_t per_x_15_16, end y,
                         int32_t per_y_15_16)
{
    int64_t offset =
        (int64_t)x.position_10_2 * per_x_15_16 + (int64_t)y.position_10_2 * per_y_15_16;
    return saturate16((int32_t)(origin_10_2 + (offset >> 16)));
}

INLINE htx_corner corner_at(const htx_matrix *m, int32_t x_10_2, int32_t y_10_2, end x, end y)
{
    return (htx_corner){transform(x_10_2, x, m->a_15_16, y, m->b_15_16),
                        transform(y_10_2, x, m->c_15_16, y, m->d_15_16), x.texel_10_5,
                        y.texel_10_5};
}

INLINE bool outside(htx_bounds scissor, int32_t a, int32_t b, int32_t c, int32_t d)
{
    if (USUALLY(a >= scissor.low_10_2 && a < scissor.high_10_2))
        return false;
    return max32(max32(a, b), max32(c, d)) < scissor.low_10_2 ||
           min32(min32(a, b), min32(c, d)) >= scissor.high_10_2;
}

INLINE void draw(htx_s2dex *s2dex, const htx_sprite *sprite)
{
    const htx_matrix *matrix = &s2dex->matrix;
    int32_t x_10_2 = snap_origin(&s2dex->correction, matrix->sub.x_10_2);
    int32_t y_10_2 = snap_origin(&s2dex->correction, matrix->sub.y_10_2);

    /* The signs in the matrix say which end of each side is the higher on the screen. */
    side across = measure(&s2dex->correction, sprite->x_10_2, sprite->scale_w_5_10,
                          sprite->image_w_10_5, sprite->flags & HTX_FLIP_S, matrix->c_15_16 < 0);
    side down = measure(&s2dex->correction, sprite->y_10_2, sprite->scale_h_5_10,
                        sprite->image_h_10_5, sprite->flags & HTX_FLIP_T, matrix->d_15_16 < 0);
    htx_corner top = corner_at(matrix, x_10_2, y_10_2, across.first, down.first);
    htx_corner beside = corner_at(matrix, x_10_2, y_10_2, across.second, down.first);
    htx_corner under = corner_at(matrix, x_10_2, y_10_2, across.first, down.second);
    htx_corner bottom = corner_at(matrix, x_10_2, y_10_2, across.second, down.second);
    if (outside(s2dex->gbi->scissor_x, top.x_10_2, beside.x_10_2, under.x_10_2, bottom.x_10_2) ||
        outside(s2dex->gbi->scissor_y, top.y_10_2, beside.y_10_2, under.y_10_2, bottom.y_10_2))
        return;

    /* Each pair of opposite corners is then put in order. A tie swaps them. */
    htx_corner corners[4];
    size_t top_place = top.y_10_2 < bottom.y_10_2 ? 0 : 3;
    size_t beside_place = 1 + (size_t)(beside.y_10_2 >= under.y_10_2);
    corners[top_place] = top;
    corners[3 - top_place] = bottom;
    corners[beside_place] = beside;
    corners[3 - beside_place] = under;

    htx_output *output = &s2dex->gbi->output;
    uint32_t *at = put_sprite_tile(s2dex, output_begin(output), sprite);
    at = put_sync(at, HTX_OP_SYNC_PIPE);
    output_end(output, htx_put_triangles(at, s2dex->sprite_tile, corners));
}

SPRITE_COMMAND(sprite, draw)
