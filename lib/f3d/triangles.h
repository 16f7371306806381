/* The queue of triangles. Each gets its place in the output at once, among the other commands, and
 * its words when the queue is full or the output is delivered. */
#ifndef HTX_F3D_TRIANGLES_H
#define HTX_F3D_TRIANGLES_H

#include "lib/f3d/f3d.h"
#include "lib/rsp/fixed.h"

/* Call after a change to the mode or the texture. */
void htx_f3d_update_triangle_form(htx_f3d *f3d);

void htx_f3d_write_triangles(htx_f3d *f3d);

/* Clips in the second generation's way, and draws what is left. */
void htx_f3dex2_clip(htx_f3d *f3d, uint32_t a, uint32_t b, uint32_t c);

INLINE int32_t screen_x_13_2(const htx_f3d *f3d, size_t slot)
{
    return (int32_t)f3d->vertices.corner[CORNER_XY][slot] >> 16;
}

INLINE int32_t screen_y_13_2(const htx_f3d *f3d, size_t slot)
{
    return (int16_t)f3d->vertices.corner[CORNER_XY][slot];
}

/* Twice a triangle's area, from distances that saturate; negative if it shows its front. */
int32_t htx_f3d_saturated_area(const htx_f3d *f3d, size_t a, size_t b, size_t c);

/* Whether a triangle has some area, and shows a side that is not culled. */
INLINE bool is_facing(const htx_f3d *f3d, size_t a, size_t b, size_t c)
{
    /* Nothing saturates within about 2048 pixels of the screen's corner. */
    const uint32_t *xy = f3d->vertices.corner[CORNER_XY];
    int32_t area;
    if (RARELY(((xy[a] + 0x20002000) | (xy[b] + 0x20002000) | (xy[c] + 0x20002000)) & 0xC000C000)) {
        area = htx_f3d_saturated_area(f3d, a, b, c);
    } else {
        int32_t x = screen_x_13_2(f3d, a);
        int32_t y = screen_y_13_2(f3d, a);
        area = (x - screen_x_13_2(f3d, b)) * (y - screen_y_13_2(f3d, c)) -
               (x - screen_x_13_2(f3d, c)) * (y - screen_y_13_2(f3d, b));
    }
    return area != 0 && !(f3d->view.mode & F3D_CULL_BACK >> (area < 0));
}

/* The corners are slots. So is `flat`, which gives the colour if shading is not smooth. */
INLINE void queue_triangle(htx_f3d *f3d, size_t a, size_t b, size_t c, size_t flat)
{
    htx_output *output = &f3d->gbi->output;
    htx_f3d_queue *queue = &f3d->queue;
    const htx_f3d_vertices *vertices = &f3d->vertices;
    if (RARELY(!f3d->triangle_words)) {
        htx_f3d_refuse(f3d, "the geometry mode and the texture make no valid RDP command");
        return;
    }
    const size_t corners[3] = {a, b, c};
    size_t at = queue->count;
    uint32_t own = f3d->own_color_bits;
    uint32_t shared = vertices->corner[CORNER_COLOR][flat] & ~own;
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
#pragma GCC unroll 8
        for (size_t field = 0; field < CORNER_FIELDS; field++) {
            uint32_t word = vertices->corner[field][corners[i]];
            queue->corner[i][field][at] = field == CORNER_COLOR ? (word & own) | shared : word;
        }
    }
    queue->header[at] = f3d->header;
    queue->place[at] = (uint32_t)output->count;
    queue->count = (uint32_t)at + 1;
    output_end(output, output_begin(output) + f3d->triangle_words);
    if (RARELY(queue->count == QUEUED_MAX))
        htx_f3d_write_triangles(f3d);
}

#endif
