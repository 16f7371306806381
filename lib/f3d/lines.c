#include "lib/f3d/lines.h"

void htx_line_read_end(const htx_f3d *f3d, uint32_t slot, uint32_t flat, int32_t fraction,
                       int32_t values[LINE_ATTRIBUTES])
{
    const htx_f3d_vertices *vertices = &f3d->vertices;
    const uint32_t *colors = vertices->corner[CORNER_COLOR];
    uint32_t color = (colors[slot] & f3d->own_color_bits) | (colors[flat] & ~f3d->own_color_bits);
    uint32_t st = vertices->corner[CORNER_ST][slot];
    for (uint32_t channel = RED; channel <= ALPHA; channel++)
        values[channel] = (int32_t)halves((int32_t)field(color, 24 - 8 * channel, 8), fraction);
    values[TEXTURE_S] = join_halves((int32_t)st, fraction);
    values[TEXTURE_T] = join_halves((int32_t)(st << 16), fraction);
    values[TEXTURE_W] = fraction;
    values[DEPTH] = (int32_t)vertices->corner[CORNER_Z][slot];
}

uint32_t htx_line_cut(htx_f3d *f3d, uint32_t plane, uint32_t from, uint32_t to)
{
    htx_f3d_cuts cuts = {plane, FIRST_CUT + plane, 1, {(uint8_t)from}, {(uint8_t)to}};
    f3d->kernels->cut_edges(&f3d->view, &f3d->vertices, &cuts);
    return cuts.first;
}

static uint32_t *put_attributes(uint32_t *at, const line_attribute four[4])
{
    for (size_t i = 0; i < 2; i++) {
        const line_attribute *two = four + 2 * i;
        put_coefficient(at + AT_START + i, two[0].start, two[1].start);
        put_coefficient(at + AT_DX + i, two[0].per_x, two[1].per_x);
        put_coefficient(at + AT_DE + i, two[0].per_edge, two[1].per_edge);
        put_coefficient(at + AT_DY + i, two[0].per_y, two[1].per_y);
    }
    return at + ATTRIBUTE_WORDS;
}

static uint32_t *put_two(uint32_t *at, int32_t first, int32_t second)
{
    return put(at, (uint32_t)first, (uint32_t)second);
}

size_t htx_line_write(htx_f3d *f3d, const line_primitive *line, uint32_t *words)
{
    htx_output *output = &f3d->gbi->output;
    if (!f3d->triangle_words) {
        htx_f3d_refuse(f3d, "the geometry mode and the texture make no valid RDP command");
        return 0;
    }
    uint32_t *at = put(words, line->scissor[0], line->scissor[1]);
    at = put(at, line->header | (uint16_t)line->bottom_13_2,
             halves(line->middle_13_2, line->top_13_2));
    at = put_two(at, line->lower.x_15_16, line->lower.slope_15_16);
    at = put_two(at, line->major.x_15_16, line->major.slope_15_16);
    at = put_two(at, line->upper.x_15_16, line->upper.slope_15_16);
    uint32_t opcode = line->header >> 24;
    if (opcode & HTX_TRIANGLE_SHADE)
        at = put_attributes(at, line->attributes + RED);
    if (opcode & HTX_TRIANGLE_TEXTURE)
        at = put_attributes(at, line->attributes + TEXTURE_S);
    if (opcode & HTX_TRIANGLE_DEPTH) {
        at = put_two(at, line->depth.start, line->depth.per_x);
        at = put_two(at, line->depth.per_edge, line->depth.per_y);
    }

    htx_output_pass(output, words[0], words[1]);
    memcpy(output_begin(output), words + SCISSOR_WORDS, f3d->triangle_words * sizeof *words);
    output_end(output, output_begin(output) + f3d->triangle_words);
    return (size_t)(at - words);
}
