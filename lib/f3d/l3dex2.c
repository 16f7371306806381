/* L3DEX2: F3DEX2 with lines in place of triangles, and no lighting. */
#include "lib/f3d/f3dex2.h"
#include "lib/f3d/lines.h"

/* The microcode gathers its words in a buffer, which is full when it has no room for a line. FIFO
 * builds use its halves by turns. */
enum { BUFFER_WORDS = 336 };

/* Places in a line's words. */
enum {
    AT_LOWER_EDGE = SCISSOR_WORDS + 2,
    AT_COLOR_FRACTIONS = SCISSOR_WORDS + EDGE_WORDS + AT_FRACTIONS
};

/* A level line leaves the fractions of its colour as they were in the buffer, and they can reach
 * pixels. So the buffer is followed here. What the HLE cannot know counts as zero: what it held
 * before this microcode began, and the rubbish that transforming vertices leaves in it. */
typedef struct l3dex2 {
    htx_f3d *f3d;
    uint32_t buffer[BUFFER_WORDS];
    size_t next;
} l3dex2;

static uint32_t *buffer_end(l3dex2 *state)
{
    return state->buffer + state->next;
}

static void advance(l3dex2 *state, size_t words)
{
    bool halved = state->f3d->gbi->build->swap_group == SWAP_FIFO;
    size_t end = halved && state->next < BUFFER_WORDS / 2 ? BUFFER_WORDS / 2 : BUFFER_WORDS;
    state->next += words;
    if (state->next + LINE_WORDS_MAX > end)
        state->next = end % BUFFER_WORDS;
}

/* Transforming vertices overwrites these words after the buffer's end. */
static void leave_rubbish(l3dex2 *state, bool fogged)
{
    uint32_t *at = buffer_end(state);
    at[6] = at[7] = at[16] = at[17] = 0;
    if (fogged)
        at[4] = at[14] = 0;
}

/* Follows what a command that draws no line has done to the buffer. */
static void follow(l3dex2 *state, htx_list_op op, htx_gfx command)
{
    const htx_gbi *gbi = state->f3d->gbi;
    uint32_t opcode = field(command.w0, 24, 6);
    uint32_t *at = buffer_end(state);
    if (op == HTX_G_VERTEX) {
        leave_rubbish(state, state->f3d->view.mode & F3D_FOG);
    } else if (op == HTX_G_SET_OTHER_MODE_H || op == HTX_G_SET_OTHER_MODE_L) {
        at = put(at, gbi->task.other_modes[0], gbi->task.other_modes[1]);
    } else if (op == HTX_G_HALF_2) {
        at = put(at, gbi->task.scissor[0], gbi->task.scissor[1]);
        at = put(put(at, gbi->half_0[0], gbi->half_0[1]), gbi->half_1, command.w1);
    } else if (op == HTX_G_DP_NOOP || op == HTX_G_RDP) {
        bool has_one_word = op == HTX_G_DP_NOOP || opcode <= HTX_OP_SYNC_FULL;
        bool has_address = opcode >= HTX_OP_SET_TEXTURE_IMAGE;
        at = put(at, command.w0,
                 has_one_word  ? at[1]
                 : has_address ? resolve_segment(gbi, command.w1)
                               : command.w1);
    }
    advance(state, (size_t)(at - buffer_end(state)));
}

/* Takes from the buffer what this form of line does not set. Any but a level one stores its
 * colour's fractions, even if it is not shaded and so ends before them. */
static void write_line(l3dex2 *state, line_primitive *line, line_form form)
{
    uint32_t *words = buffer_end(state);
    if (form != SHALLOW)
        line->lower = (line_edge){(int32_t)words[AT_LOWER_EDGE], (int32_t)words[AT_LOWER_EDGE + 1]};
    for (size_t i = 0; i < 2; i++) {
        line_attribute *two = line->attributes + RED + 2 * i;
        uint32_t *fractions = words + AT_COLOR_FRACTIONS + i;
        if (form == LEVEL) {
            two[0].start = join_halves(two[0].start, (int32_t)(*fractions >> 16));
            two[1].start = join_halves(two[1].start, (int32_t)*fractions);
        }
        *fractions = halves(two[0].start, two[1].start);
    }
    advance(state, htx_line_write(state->f3d, line, words));
}

/* Towards the scanline at or above a row: 0, -1/4, -1/2 or -3/4. */
static int32_t rise_15_16(int32_t y_13_2)
{
    return -((y_13_2 & 3) << 14);
}

/* start + step * rise, which may have overflowed. */
static int64_t moved(int64_t start_15_16, int32_t step_15_16, int32_t rise)
{
    return start_15_16 + wide_product(step_15_16, rise);
}

static int32_t moved_and_saturated(int64_t start_15_16, int32_t step_15_16, int32_t rise)
{
    return finish_sum(moved(start_15_16, step_15_16, rise), product_of_wholes(step_15_16, rise));
}

/* The microcode takes x as unsigned here. The RDP ignores the bit that this sets. */
static int64_t unsigned_pixels(int32_t x_13_2)
{
    return (int64_t)(uint16_t)x_13_2 << 14;
}

static void narrow_scissor(const htx_gbi *gbi, line_primitive *line, int32_t x1, int32_t x2)
{
    const uint32_t x_bits = corner(UINT32_MAX, 0);
    int32_t left = max32(gbi->scissor_x.low_10_2, min32(x1, x2));
    int32_t right = min32(gbi->scissor_x.high_10_2, max32(x1, x2));
    line->scissor[0] = (line->scissor[0] & ~x_bits) | corner((uint32_t)left, 0);
    line->scissor[1] = (line->scissor[1] & ~x_bits) | corner((uint32_t)right, 0);
}

/* 4 / value, for a distance in quarter pixels. */
static int32_t inverse_15_16(int32_t value_13_2)
{
    return reciprocal(value_13_2) >> 13;
}

/* Values start half a unit up. */
static void set_up_attributes(const htx_f3d *f3d, line_primitive *line, const uint32_t ends[2],
                              uint32_t flat, line_form form, int32_t dx_13_2, int32_t dy_13_2)
{
    int32_t values[2][LINE_ATTRIBUTES];
    for (size_t end = 0; end < 2; end++) {
        htx_line_read_end(f3d, ends[end], flat, 0x8000, values[end]);
        /* W is fixed at 1, but gets a slope along x from T's high byte. */
        bool smooth = f3d->view.mode & F3D_SMOOTH;
        values[end][TEXTURE_W] = smooth ? values[end][TEXTURE_T] >> 8 & 0xFF0000 : 0;
    }
    int32_t inverse_dx = inverse_15_16(dx_13_2);
    int32_t inverse_dy = inverse_15_16(dy_13_2);
    int32_t rise = form == LEVEL ? 0 : rise_15_16(line->top_13_2);
    for (size_t i = 0; i < LINE_ATTRIBUTES; i++) {
        int32_t change = saturate_whole((int64_t)values[1][i] - values[0][i]);
        line_attribute *attribute = &line->attributes[i];
        attribute->per_x = form == STEEP ? 0 : multiply(change, inverse_dx);
        attribute->per_edge = form == LEVEL || i == TEXTURE_W ? 0 : multiply(change, inverse_dy);
        attribute->per_y = form == STEEP ? attribute->per_edge : 0;
        attribute->start = moved_and_saturated(values[0][i], attribute->per_edge, rise);
    }
    line->attributes[TEXTURE_W].start = 1 << 16;
    const line_attribute *depth = &line->attributes[DEPTH];
    line->depth = (line_attribute){
        saturate_whole((int64_t)depth->start * 32), saturate_whole((int64_t)depth->per_x * 32),
        saturate_whole((int64_t)depth->per_edge * 32), saturate_whole((int64_t)depth->per_y * 32)};
}

/* From the higher end to the lower. */
static void set_up_line(l3dex2 *state, const uint32_t ends[2], uint32_t flat,
                        int32_t half_width_13_2)
{
    const htx_f3d *f3d = state->f3d;
    const htx_gbi *gbi = f3d->gbi;
    int32_t x1 = screen_x_13_2(f3d, ends[0]);
    int32_t y1 = screen_y_13_2(f3d, ends[0]);
    int32_t x2 = screen_x_13_2(f3d, ends[1]);
    int32_t y2 = screen_y_13_2(f3d, ends[1]);
    int32_t dx = saturate16(x2 - x1);
    int32_t dy = saturate16(y2 - y1);
    int32_t slope = multiply(in_pixels(dx), inverse_15_16(dy));
    line_form form = saturate16(abs(dx)) <= dy                   ? STEEP
                     : dy == 0 || abs(slope >> 16) > LEVEL_SLOPE ? LEVEL
                                                                 : SHALLOW;
    line_primitive line = {.scissor = {gbi->task.scissor[0], gbi->task.scissor[1]},
                           .header = f3d->header};
    if (form == STEEP) {
        int64_t centre = moved(unsigned_pixels(x1), slope, rise_15_16(y1));
        line.top_13_2 = y1;
        line.middle_13_2 = line.bottom_13_2 = y2;
        line.major = (line_edge){saturate32(centre + unsigned_pixels(half_width_13_2)), slope};
        line.upper = (line_edge){saturate32(centre - unsigned_pixels(half_width_13_2)), slope};
    } else {
        narrow_scissor(gbi, &line, x1, x2);
        line.header |= dx < 0 ? LEFT_MAJOR_FLAG : 0;
        line.top_13_2 = saturate16(y1 - half_width_13_2);
        line.middle_13_2 = line.bottom_13_2 = saturate16(y1 + half_width_13_2);
    }
    if (form == SHALLOW) {
        int32_t start = moved_and_saturated(unsigned_pixels(x1), slope, rise_15_16(line.top_13_2));
        line.bottom_13_2 = saturate16(y2 + half_width_13_2);
        line.lower = (line_edge){in_pixels(x1), slope};
        line.major = (line_edge){start, slope};
        line.upper.x_15_16 = in_pixels(x1);
    } else if (form == LEVEL) {
        line.header ^= LEFT_MAJOR_FLAG;
        line.major.x_15_16 = in_pixels(x1);
        line.upper.x_15_16 = in_pixels(x2);
    }
    set_up_attributes(f3d, &line, ends, flat, form, dx, dy);
    write_line(state, &line, form);
}

/* Each index is twice a slot. A cut leaves the new end second. */
static void draw_line(l3dex2 *state, uint32_t from, uint32_t to, uint32_t flat, uint32_t width)
{
    htx_f3d *f3d = state->f3d;
    const uint32_t *codes = f3d->vertices.code;
    if (!htx_f3d_check_vertex(f3d, from) || !htx_f3d_check_vertex(f3d, to) ||
        codes[from / 2] & codes[to / 2] & OUTSIDE_VIEW)
        return;
    uint32_t ends[2] = {from / 2, to / 2};
    for (uint32_t plane = PLANES; plane-- > 0;) {
        if (!bit(codes[ends[0]] ^ codes[ends[1]], plane))
            continue;
        size_t inner = bit(codes[ends[0]], plane);
        leave_rubbish(state, false);
        put(ends, ends[inner], htx_line_cut(f3d, plane, ends[inner], ends[!inner]));
    }
    size_t higher = screen_y_13_2(f3d, ends[1]) < screen_y_13_2(f3d, ends[0]);
    set_up_line(state, (uint32_t[]){ends[higher], ends[!higher]}, flat / 2,
                (int8_t)width + LEAST_HALF_WIDTH_13_2);
}

static void draw_outline(l3dex2 *state, uint32_t indices, uint32_t width)
{
    uint32_t corners[3] = {field(indices, 16, 8), field(indices, 8, 8), field(indices, 0, 8)};
    for (size_t i = 0; i < 3; i++)
        draw_line(state, corners[i], corners[(i + 1) % 3], corners[0], width);
}

static void execute(void *family, htx_list_op op, htx_gfx command)
{
    l3dex2 *state = family;
    switch (op) {
    case HTX_G_TWO_TRIANGLES:
    case HTX_G_QUADRANGLE: draw_outline(state, command.w1, command.w1 >> 24); /* fall through */
    case HTX_G_TRIANGLE: draw_outline(state, command.w0, command.w1 >> 24); break;
    case HTX_G_LINE:
        draw_line(state, field(command.w0, 16, 8), field(command.w0, 8, 8),
                  field(command.w0, 16, 8), field(command.w0, 0, 8));
        break;
    case HTX_G_GEOMETRY_MODE: command.w1 &= ~(uint32_t)F3D_LIGHTING; /* fall through */
    default:
        htx_f3dex2_execute(state->f3d, op, command);
        follow(state, op, command);
        break;
    }
}

void htx_l3dex2_walk(htx_f3d *f3d)
{
    htx_gbi *gbi = f3d->gbi;
    htx_f3dex2_start(f3d);
    walk(gbi, &(l3dex2){.f3d = f3d}, execute);
    if (!gbi->output.stopped) /* it undoes the last line's narrowing */
        htx_output_pass(&gbi->output, gbi->task.scissor[0], gbi->task.scissor[1]);
}
