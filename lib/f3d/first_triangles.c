/* The first generation's triangles: dropping, clipping and queueing them. */
#include "lib/f3d/first.h"
#include "lib/f3d/triangles.h"

/* F3DLX tells the RDP of a triangle only when it has something more to send. So a task that ends
 * with a triangle loses it. */
INLINE void withhold_next_triangle(htx_f3d *f3d)
{
    htx_output *output = &f3d->gbi->output;
    output->withheld = f3d->triangle_words;
    output->withheld_end = output->count + f3d->triangle_words;
}

static void settle_last_triangle(htx_f3d *f3d)
{
    htx_output *output = &f3d->gbi->output;
    htx_f3d_write_triangles(f3d);
    if (!f3d->gbi->swapping)
        output->count -= withheld_words(output);
    output->withheld = 0;
}

INLINE void queue_if_facing(htx_f3d *f3d, uint32_t a, uint32_t b, uint32_t c, uint32_t flat)
{
    enum { W = 3 };
    if (!is_facing(f3d, a, b, c))
        return;
    if (f3d->view.traits & F3D_WHOLE_ROWS)
        withhold_next_triangle(f3d);
    const uint32_t *w = f3d->vertices.clip_15_16[W];
    int64_t nearest = min32(min32((int32_t)w[a], (int32_t)w[b]), (int32_t)w[c]);
    f3d->queue.nearest_w_15_16[f3d->queue.count] =
        (uint32_t)(nearest * f3d->view.w_scale_0_16 >> 16);
    queue_triangle(f3d, a, b, c, flat);
}

/* Each plane adds a corner at most. */
typedef struct polygon {
    uint32_t count;
    uint8_t corners[3 + PLANES];
} polygon;

static uint32_t after(const polygon *shape, uint32_t index)
{
    return index + 1 < shape->count ? index + 1 : 0;
}

/* Keeps one run of corners that are inside the plane, the first after one that is outside, between
 * two new ones. So a polygon that rounding has made concave loses its other parts. False if no
 * corner is inside. */
static bool cut_polygon(htx_f3d *f3d, polygon *shape, uint32_t plane)
{
    uint32_t outside = 0; /* a bit for each corner */
    for (uint32_t i = 0; i < shape->count; i++)
        outside |= field(f3d->vertices.code[shape->corners[i]], plane, 1) << i;
    if (outside == 0 || outside == (1U << shape->count) - 1)
        return outside == 0;
    const polygon whole = *shape;
    uint32_t at = (uint32_t)__builtin_ctz(outside);
    while (bit(outside, after(&whole, at)))
        at = after(&whole, at);

    htx_f3d_cuts cuts = {plane, FIRST_CUT + 2 * plane, 2, .outside = {whole.corners[at]}};
    *shape = (polygon){1, {(uint8_t)cuts.first}};
    for (at = after(&whole, at); !bit(outside, at); at = after(&whole, at))
        shape->corners[shape->count++] = whole.corners[at];
    cuts.inside[0] = shape->corners[1];
    cuts.inside[1] = shape->corners[shape->count - 1];
    cuts.outside[1] = whole.corners[at];
    shape->corners[shape->count++] = (uint8_t)(cuts.first + 1);
    f3d->kernels->cut_edges(&f3d->view, &f3d->vertices, &cuts);
    return true;
}

static void clip(htx_f3d *f3d, uint32_t a, uint32_t b, uint32_t c, uint32_t flat)
{
    polygon shape = {3, {(uint8_t)c, (uint8_t)b, (uint8_t)a}};
    for (uint32_t plane = PLANES; plane-- > 0;)
        if (!cut_polygon(f3d, &shape, plane))
            return;
    for (uint32_t i = 2; i < shape.count; i++)
        queue_if_facing(f3d, shape.corners[i], shape.corners[i - 1], shape.corners[0], flat);
}

/* `indices` has twice a slot in each of its three low bytes. */
INLINE void draw_triangle(htx_f3d *f3d, uint32_t indices, uint32_t flat_corner)
{
    const uint32_t *codes = f3d->vertices.code;
    uint32_t a = field(indices, 17, 7);
    uint32_t b = field(indices, 9, 7);
    uint32_t c = field(indices, 1, 7);
    uint32_t flat = field(indices, 17 - 8 * flat_corner, 7);
    uint32_t any = codes[a] | codes[b] | codes[c];
    if (RARELY((any & NEVER_LOADED) | (indices & 0x010101))) {
        htx_f3d_check_corners(f3d, indices);
        return;
    }
    if (f3d->view.mode & F3D_CLIPPING) {
        if (codes[a] & codes[b] & codes[c] & culling_codes(f3d->view.traits))
            return;
        if (RARELY(any & (OUTSIDE_GUARD_BAND | NO_CLIP_CODE))) {
            if (htx_first_check_code(f3d, 2 * a) && htx_first_check_code(f3d, 2 * b) &&
                htx_first_check_code(f3d, 2 * c))
                clip(f3d, a, b, c, flat);
            return;
        }
    }
    queue_if_facing(f3d, a, b, c, flat);
}

/* Its indices are ten times the slots, and its top byte says which corner gives a flat colour. */
INLINE void draw_fast3d_triangle(htx_f3d *f3d, uint32_t word)
{
    uint32_t flat_corner = f3d->own_color_bits ? 0 : word >> 24;
    uint32_t indices =
        field(word, 16, 8) / 5 << 16 | field(word, 8, 8) / 5 << 8 | field(word, 0, 8) / 5;
    if (RARELY(5 * indices != field(word, 0, 24) || flat_corner > 2))
        htx_f3d_refuse(f3d, "a vertex's index is no multiple of 10, or the flag names no corner");
    else
        draw_triangle(f3d, indices, flat_corner);
}

INLINE void execute_fast3d(void *family, htx_list_op op, htx_gfx command)
{
    if (op == HTX_G_TRIANGLE)
        draw_fast3d_triangle(family, command.w1);
    else
        htx_first_execute(family, op, command);
}

INLINE void execute_f3dex(void *family, htx_list_op op, htx_gfx command)
{
    if (op != HTX_G_TRIANGLE && op != HTX_G_TWO_TRIANGLES) {
        htx_first_execute(family, op, command);
        return;
    }
    draw_triangle(family, command.w1, 0);
    if (op == HTX_G_TWO_TRIANGLES)
        draw_triangle(family, command.w0, 0);
}

void htx_fast3d_walk(htx_f3d *f3d)
{
    htx_first_start(f3d);
    walk(f3d->gbi, f3d, execute_fast3d);
}

void htx_f3dex_walk(htx_f3d *f3d)
{
    htx_first_start(f3d);
    walk(f3d->gbi, f3d, execute_f3dex);
    settle_last_triangle(f3d);
}
