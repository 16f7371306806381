/* The second generation's clipping: Sutherland and Hodgman's, one plane after another. */
#include "lib/f3d/triangles.h"

/* Each two cuts add a corner at most. The plane that makes too many cuts can double the corners. */
typedef struct polygon {
    uint32_t count;
    uint8_t corners[2 * (3 + CUTS_MAX / 2)];
} polygon;

/* The part of a polygon that is inside a plane. Its new corners are still to be made. */
static polygon part_inside(const uint32_t *codes, const polygon *whole, htx_f3d_cuts *cuts)
{
    polygon part = {0};
    uint8_t from = whole->corners[whole->count - 1];
    for (uint32_t i = 0; i < whole->count; i++) {
        uint8_t to = whole->corners[i];
        bool leaves = bit(codes[to], cuts->plane);
        if (bit(codes[from], cuts->plane) != leaves) {
            cuts->inside[cuts->count] = leaves ? from : to;
            cuts->outside[cuts->count] = leaves ? to : from;
            part.corners[part.count++] = (uint8_t)(cuts->first + cuts->count++);
        }
        if (!leaves)
            part.corners[part.count++] = to;
        from = to;
    }
    return part;
}

static uint32_t codes_of_any(const uint32_t *codes, const polygon *shape)
{
    uint32_t any = 0;
    for (uint32_t i = 0; i < shape->count; i++)
        any |= codes[shape->corners[i]];
    return any;
}

static void draw_fan(htx_f3d *f3d, const polygon *shape, uint32_t flat)
{
    const uint32_t *codes = f3d->vertices.code;
    bool from_first = f3d->view.traits & F3D_FAN_FROM_FIRST;
    uint32_t last = shape->count - 1;
    for (uint32_t i = 0; i + 1 < last; i++) {
        uint32_t a = shape->corners[from_first ? 0 : i];
        uint32_t b = shape->corners[from_first ? last - 1 - i : i + 1];
        uint32_t c = shape->corners[from_first ? last - i : last];
        if (!(codes[a] & codes[b] & codes[c] & OUTSIDE_VIEW) && is_facing(f3d, a, b, c))
            queue_triangle(f3d, a, b, c, flat);
    }
}

void htx_f3dex2_clip(htx_f3d *f3d, uint32_t a, uint32_t b, uint32_t c)
{
    const uint32_t *codes = f3d->vertices.code;
    polygon shape = {3, {(uint8_t)a, (uint8_t)b, (uint8_t)c}};
    uint32_t next_cut = FIRST_CUT;
    uint32_t planes_left = OUTSIDE_GUARD_BAND;
    for (uint32_t crossed; (crossed = codes_of_any(codes, &shape) & planes_left);) {
        htx_f3d_cuts cuts = {.plane = (uint32_t)log2_floor(crossed), .first = next_cut};
        shape = part_inside(codes, &shape, &cuts);
        next_cut += cuts.count;
        planes_left = (1U << cuts.plane) - 1;
        if (next_cut > FIRST_CUT + CUTS_MAX) {
            htx_f3d_refuse(f3d, "clipping makes more vertices than the microcode has room for");
            return;
        }
        if (shape.count < 3)
            return;
        f3d->kernels->cut_edges(&f3d->view, &f3d->vertices, &cuts);
    }
    draw_fan(f3d, &shape, a);
}
