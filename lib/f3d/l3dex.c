/* L3DEX: F3DEX with lines in place of triangles. */
#include "lib/f3d/first.h"
#include "lib/f3d/lines.h"

static int32_t difference(int32_t a_15_16, int32_t b_15_16)
{
    return saturate_whole((int64_t)a_15_16 - b_15_16);
}

/* A value at row `y_13_2`, moved up to the scanline there. */
static int32_t on_scanline(int32_t value_15_16, int32_t per_row_15_16, int32_t y_13_2)
{
    return difference(value_15_16, (int32_t)wide_product(per_row_15_16, (y_13_2 & 3) << 14));
}

/* A shallow line's. A right end that is left of the screen spills into the other fields. */
static void narrow_scissor(const htx_gbi *gbi, line_primitive *line, int32_t x1, int32_t x2)
{
    int32_t left = max32(gbi->scissor_x.low_10_2, min32(x1, x2));
    int32_t right = min32(gbi->scissor_x.high_10_2, max32(x1, x2));
    put(line->scissor,
        spare_opcode_word(HTX_OP_SET_SCISSOR) |
            corner((uint32_t)left, (uint32_t)gbi->scissor_y.low_10_2),
        (uint32_t)right << 12 | (uint32_t)gbi->scissor_y.high_10_2);
}

static void set_up_attributes(const htx_f3d *f3d, line_primitive *line, const uint32_t ends[2],
                              uint32_t flat, line_form form, int32_t dx_13_2, int32_t dy_13_2)
{
    int32_t values[2][LINE_ATTRIBUTES];
    for (size_t end = 0; end < 2; end++)
        htx_line_read_end(f3d, ends[end], flat, 0, values[end]);
    int32_t inverse_dx = reciprocal(wrap16(dx_13_2));
    int32_t inverse_dy = reciprocal(wrap16(dy_13_2));
    for (size_t i = 0; i < LINE_ATTRIBUTES; i++) {
        int32_t change = difference(values[1][i], values[0][i]) >> 13;
        line_attribute *attribute = &line->attributes[i];
        attribute->per_x = form == STEEP ? 0 : multiply(change, inverse_dx);
        attribute->per_edge = form == LEVEL ? 0 : multiply(change, inverse_dy);
        attribute->per_y = form == STEEP ? attribute->per_edge : 0;
        /* A level line starts from its second end, but with the first's fraction. */
        attribute->start = form == LEVEL
                               ? join_halves(values[1][i], values[0][i])
                               : on_scanline(values[0][i], attribute->per_edge, line->top_13_2);
        if (i <= ALPHA)
            attribute->start = join_halves(attribute->start, 0);
    }
    line_attribute *depth = &line->attributes[DEPTH];
    line->depth = (line_attribute){
        saturate32((int64_t)depth->start * 32), saturate32((int64_t)depth->per_x * 32),
        saturate32((int64_t)depth->per_edge * 32), saturate32((int64_t)depth->per_y * 32)};
    *depth = (line_attribute){0};
}

/* From the higher end to the lower. */
static void set_up_line(htx_f3d *f3d, const uint32_t ends[2], uint32_t flat,
                        int32_t half_width_13_2)
{
    const htx_gbi *gbi = f3d->gbi;
    int32_t x1 = screen_x_13_2(f3d, ends[0]);
    int32_t y1 = screen_y_13_2(f3d, ends[0]);
    int32_t x2 = screen_x_13_2(f3d, ends[1]);
    int32_t y2 = screen_y_13_2(f3d, ends[1]);
    int32_t slope = multiply(reciprocal(wrap16(y2 - y1)), 2 * wrap16(x2 - x1)) & ~7;
    line_form form = y1 == y2 || abs(slope >> 16) >= LEVEL_SLOPE ? LEVEL
                     : y2 - y1 >= abs(x2 - x1)                   ? STEEP
                                                                 : SHALLOW;
    line_primitive line = {.header = f3d->header & 0xFF000000};
    if (form == STEEP || x2 < x1)
        line.header |= LEFT_MAJOR_FLAG;
    if (form == STEEP) {
        put(line.scissor, gbi->task.scissor[0], gbi->task.scissor[1] & 0xFFFFFF);
        line.top_13_2 = y1;
        line.middle_13_2 = line.bottom_13_2 = y2;
        line.major = (line_edge){on_scanline(in_pixels(x1 - half_width_13_2), slope, y1), slope};
        line.upper = (line_edge){on_scanline(in_pixels(x1 + half_width_13_2), slope, y1), slope};
    } else {
        int32_t y = form == LEVEL ? y2 : y1;
        narrow_scissor(gbi, &line, x1, x2);
        line.top_13_2 = y - half_width_13_2;
        line.middle_13_2 = y + half_width_13_2;
        line.bottom_13_2 = y2 + half_width_13_2;
        line.major.x_15_16 = in_pixels(x2);
        line.upper.x_15_16 = in_pixels(x1);
    }
    if (form == SHALLOW) {
        line.lower = (line_edge){in_pixels(x1), slope};
        line.major = (line_edge){on_scanline(in_pixels(x1), slope, line.top_13_2), slope};
    }
    if (form == LEVEL && f3d->triangle_words == EDGE_WORDS) {
        htx_f3d_refuse(f3d, "a level line with no shade, texture or depth gets stale slopes");
        return;
    }
    set_up_attributes(f3d, &line, ends, flat, form, x2 - x1, y2 - y1);
    uint32_t words[LINE_WORDS_MAX];
    htx_line_write(f3d, &line, words);
}

/* Each index is twice a slot. An end that is outside a plane moves towards the other, even if that
 * is outside too. */
static void draw_line(htx_f3d *f3d, uint32_t from, uint32_t to, uint32_t flat, uint32_t width)
{
    const uint32_t *codes = f3d->vertices.code;
    if (!htx_f3d_check_vertex(f3d, from) || !htx_f3d_check_vertex(f3d, to) ||
        codes[from / 2] & codes[to / 2])
        return;
    uint32_t ends[2] = {from / 2, to / 2};
    for (uint32_t plane = PLANES; plane-- > 0;) {
        size_t outer = !bit(codes[ends[0]], plane);
        if (bit(codes[ends[outer]], plane))
            ends[outer] = htx_line_cut(f3d, plane, ends[outer], ends[!outer]);
    }
    size_t higher = screen_y_13_2(f3d, ends[1]) < screen_y_13_2(f3d, ends[0]);
    set_up_line(f3d, (uint32_t[]){ends[higher], ends[!higher]}, flat / 2,
                (int32_t)width + LEAST_HALF_WIDTH_13_2);
}

static void draw_outline(htx_f3d *f3d, uint32_t indices, bool closes_backwards)
{
    uint32_t a = field(indices, 16, 8);
    uint32_t b = field(indices, 8, 8);
    uint32_t c = field(indices, 0, 8);
    draw_line(f3d, a, b, a, 0);
    draw_line(f3d, b, c, a, 0);
    draw_line(f3d, closes_backwards ? a : c, closes_backwards ? c : a, a, 0);
}

static void execute(void *family, htx_list_op op, htx_gfx command)
{
    if (op == HTX_G_TWO_TRIANGLES)
        draw_outline(family, command.w0, false);
    if (op == HTX_G_TWO_TRIANGLES || op == HTX_G_TRIANGLE)
        draw_outline(family, command.w1, true);
    else if (op == HTX_G_LINE)
        draw_line(family, field(command.w1, 16, 8), field(command.w1, 8, 8),
                  field(command.w1, 16, 8), field(command.w1, 0, 8));
    else
        htx_first_execute(family, op, command);
}

void htx_l3dex_walk(htx_f3d *f3d)
{
    htx_first_start(f3d);
    set_scissor(f3d->gbi, spare_opcode_word(HTX_OP_SET_SCISSOR), 0);
    walk(f3d->gbi, f3d, execute);
}
