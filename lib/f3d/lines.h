/* What the two line microcodes share. Each draws a line as one RDP triangle command whose edges are
 * parallel, after a scissor. A steep line is widened sideways. A shallow one is widened up and
 * down, which makes it too long, so its scissor is narrowed to its ends. */
#ifndef HTX_F3D_LINES_H
#define HTX_F3D_LINES_H

#include "lib/f3d/triangles.h"

#include <stdlib.h>

/* A command gives the width in half pixels, less three. That is the half-width in quarter pixels.
 */
enum { LEAST_HALF_WIDTH_13_2 = 3 };

/* A line that moves farther than this for each row is drawn as a level box. */
enum { LEVEL_SLOPE = 0x755 };

typedef enum line_form { STEEP, SHALLOW, LEVEL } line_form;

enum { LEFT_MAJOR_FLAG = 1 << 23 };

/* In the order of the command. */
enum { RED, GREEN, BLUE, ALPHA, TEXTURE_S, TEXTURE_T, TEXTURE_W, DEPTH, LINE_ATTRIBUTES };

/* Each is s15.16. */
typedef struct line_attribute {
    int32_t start, per_x, per_edge, per_y;
} line_attribute;

typedef struct line_edge {
    int32_t x_15_16, slope_15_16;
} line_edge;

typedef struct line_primitive {
    uint32_t scissor[2];
    uint32_t header; /* the first word's top half */
    int32_t top_13_2, middle_13_2, bottom_13_2;
    line_edge lower, major, upper;
    line_attribute attributes[LINE_ATTRIBUTES];
    line_attribute depth; /* in the RDP's finer units */
} line_primitive;

/* A vertex's attributes as s15.16. All but depth get this fraction, and W is left at it. */
void htx_line_read_end(const htx_f3d *f3d, uint32_t slot, uint32_t flat, int32_t fraction,
                       int32_t values[LINE_ATTRIBUTES]);

/* Makes the vertex where a plane cuts the line between two others, and returns its slot. */
uint32_t htx_line_cut(htx_f3d *f3d, uint32_t plane, uint32_t from, uint32_t to);

enum {
    SCISSOR_WORDS = 2,
    LINE_WORDS_MAX = SCISSOR_WORDS + EDGE_WORDS + 2 * ATTRIBUTE_WORDS + DEPTH_WORDS
};

/* Puts the scissor and the triangle at `words`, emits them, and returns how many words they are. */
size_t htx_line_write(htx_f3d *f3d, const line_primitive *line, uint32_t *words);

/* A whole number of quarter pixels as s15.16 pixels. */
static inline int32_t in_pixels(int32_t value_13_2)
{
    return wrap16(value_13_2) * (1 << 14);
}

#endif
