/* Setting up loads, triangles and rectangles for a back end. */
#include "lib/rdp/decode.h"

const char *htx_set_up_load(htx_state *state, const uint32_t *words, htx_load *load)
{
    const htx_image *image = &state->texture_image;
    const htx_tile *tile = decode_tile_size(state, words);
    uint32_t opcode = opcode_of(words);
    load->kind = opcode == HTX_OP_LOAD_BLOCK  ? LOAD_BLOCK
                 : opcode == HTX_OP_LOAD_TILE ? LOAD_TILE
                                              : LOAD_TLUT;

    /* A block is one row, in whole texels. */
    int32_t left = sign_extend(tile->s.low_10_2, 12);
    int32_t right = tile->s.high_10_2;
    int32_t top = tile->t.low_10_2 & 0x3FF;
    int32_t rows = 1;
    if (load->kind != LOAD_BLOCK) {
        left = tile->s.low_10_2 >> 2;
        right >>= 2;
        top = tile->t.low_10_2 >> 2;
        rows = max32((tile->t.high_10_2 >> 2) - top + 1, 0);
        /* Loads go through the edge walker, which finds no edge in a row this thin. */
        if (tile->t.low_10_2 == (tile->t.high_10_2 | 3))
            right = 0;
    }
    if (image->size == HTX_4BIT)
        return "the texture image is 4-bit";
    if (load->kind == LOAD_TLUT && rows > 1)
        return "the TLUT has more than one row";

    unsigned size_log2 = image->size - 1U;
    unsigned step_log2 = load->kind == LOAD_TLUT && image->size == HTX_16BIT ? 1 : 3;
    uint32_t texels = (uint32_t)(right - left + 1) & 0xFFF;
    load->tile = tile;
    load->image_size = image->size;
    load->row_bytes = image->width << size_log2;
    load->address =
        image->address + (uint32_t)top * load->row_bytes + ((uint32_t)left << size_log2);
    load->step_bytes = 1U << step_log2;
    load->steps = ((texels << size_log2) + load->step_bytes - 1) >> step_log2;
    load->rows = (uint32_t)rows;
    return NULL;
}

/* The chip's priority encoder is right only for powers of two. */
static uint32_t encode_slope(uint32_t slope)
{
    return (slope & 0xFF00 ? 8U : 0) | (slope & 0xF0F0 ? 4U : 0) | (slope & 0xCCCC ? 2U : 0) |
           (slope & 0xAAAA ? 1U : 0);
}

static uint32_t whole_magnitude(uint32_t s15_16)
{
    return (bit(s15_16, 31) ? ~s15_16 : s15_16) >> 16;
}

/* The next power of two above the change of depth across a pixel. */
static uint32_t depth_slope(const htx_primitive *primitive)
{
    uint32_t sum =
        whole_magnitude(primitive->per_x[ATTR_Z]) + whole_magnitude(primitive->per_y[ATTR_Z]);
    if (sum < 2)
        return sum * 2 + 1;
    return 2U << min32(log2_floor(sum), 14);
}

static uint32_t clipped_width(const htx_state *state, int32_t width)
{
    return (uint32_t)clamp32(width, 0, state->scissor.right_10_2 >> 2) + 1;
}

/* Two sets of four values come as eight words: all their whole parts, and then the fractions. */
static inline void read_two_fours(const uint32_t *restrict words, uint32_t *restrict first,
                                  uint32_t *restrict second)
{
    uint32_t values[8];
    for (size_t i = 0; i < 4; i++) {
        values[2 * i] = (words[i] & 0xFFFF0000) | words[i + 4] >> 16;
        values[2 * i + 1] = words[i] << 16 | (words[i + 4] & 0xFFFF);
    }
    memcpy(first, values, 4 * sizeof *values);
    memcpy(second, values + 4, 4 * sizeof *values);
}

__attribute__((always_inline)) static inline void
read_coefficients(const uint32_t *restrict words, unsigned first, htx_primitive *restrict primitive)
{
    read_two_fours(words, primitive->start + first, primitive->per_x + first);
    read_two_fours(words + 8, primitive->per_edge + first, primitive->per_y + first);
    for (unsigned i = first; i < first + 4; i++)
        primitive->per_x[i] &= ~0x1FU;
}

static htx_edge edge_of(const uint32_t *words)
{
    return (htx_edge){words[0] & ~1U, (uint32_t)(sign_extend(words[1], 30) >> 2) & ~1U};
}

/* The distance at `y` between the major edge and one that starts at `from_y`. */
static inline uint64_t gap_to_major(const htx_primitive *primitive, htx_edge edge, int32_t from_y,
                                    int32_t y)
{
    int64_t gap = sign_extend(edge.x_s11_16 - primitive->major.x_s11_16, 28) +
                  (int64_t)(int32_t)edge.step * (y - from_y) -
                  (int64_t)(int32_t)primitive->major.step * (y - primitive->start_y);
    return (uint64_t)(gap < 0 ? ~gap : gap);
}

/* Of the part between that edge and the major one, from `top` to `end`, in pixels. */
static inline uint64_t area_beside(const htx_primitive *primitive, htx_edge edge, int32_t from_y,
                                   int32_t top, int32_t end)
{
    uint64_t gaps =
        gap_to_major(primitive, edge, from_y, top) + gap_to_major(primitive, edge, from_y, end);
    return gaps * (uint32_t)(end - top) >> 19;
}

/* About how many pixels a triangle's spans hold. The limit on a task's work rests on this, so it
 * must also hold for edges that do not meet. */
static uint32_t triangle_pixels(const htx_state *state, const htx_primitive *primitive,
                                uint32_t rows)
{
    int32_t top = primitive->top_y;
    int32_t end = primitive->end_y;
    int32_t turn = primitive->lower_y;
    int32_t middle = turn < primitive->start_y ? end : clamp32(turn, top, end);
    uint64_t pixels = area_beside(primitive, primitive->upper, primitive->start_y, top, middle) +
                      area_beside(primitive, primitive->lower, turn, middle, end) +
                      rows * (whole_magnitude(primitive->major.step << 2) + 2);
    uint32_t most = rows * clipped_width(state, INT32_MAX);
    return pixels < most ? (uint32_t)pixels : most;
}

uint32_t htx_pixels_in(const htx_state *state, const htx_primitive *primitive)
{
    uint32_t rows = (uint32_t)(((primitive->end_y + 3) >> 2) - (primitive->top_y >> 2));
    if (!primitive->rectangle)
        return triangle_pixels(state, primitive, rows);
    return rows * clipped_width(state, (int32_t)(primitive->upper.x_s11_16 >> 16) -
                                           (int32_t)(primitive->major.x_s11_16 >> 16));
}

bool htx_set_up_outline(const htx_state *state, const uint32_t *words, htx_primitive *primitive)
{
    int32_t top_y = 0;
    int32_t bottom_y = 0;
    primitive->rectangle = !is_triangle(opcode_of(words));
    if (primitive->rectangle) {
        top_y = (int32_t)field(words[1], 0, 12);
        bottom_y = (int32_t)field(words[0], 0, 12);
        if (cycle_type(state) >= HTX_COPY) /* these modes include the last row */
            bottom_y |= 3;
        primitive->left_major = true;
        primitive->outermost_is_last = false;
        primitive->lower_y = bottom_y;
        primitive->major = (htx_edge){field(words[1], 12, 12) << 14, 0};
        uint32_t right = field(words[0], 12, 12) << 14;
        primitive->upper = (htx_edge){right, 0};
        primitive->lower = (htx_edge){right, 0};
    } else {
        top_y = sign_extend(words[1], 14);
        bottom_y = sign_extend(words[0], 14);
        primitive->left_major = bit(words[0], 23);
        primitive->outermost_is_last = primitive->left_major == bit(words[5], 31);
        primitive->lower_y = sign_extend(words[1] >> 16, 14);
        primitive->lower = edge_of(words + 2);
        primitive->major = edge_of(words + 4);
        primitive->upper = edge_of(words + 6);
    }
    primitive->start_y = top_y & ~3;
    primitive->top_y = max32(top_y, state->scissor.top_10_2);
    primitive->end_y = min32(bottom_y, state->scissor.bottom_10_2);
    return primitive->top_y < primitive->end_y;
}

static void read_triangle_attributes(const uint32_t *words, htx_primitive *primitive)
{
    static const uint32_t zeros[16];
    uint32_t opcode = opcode_of(words);
    const uint32_t *next = words + 8;

    if (opcode & HTX_TRIANGLE_SHADE) {
        read_coefficients(next, ATTR_R, primitive);
        next += 16;
    } else {
        /* The console latches the first doubleword in place of each one that is missing. */
        uint32_t latched[16];
        for (size_t i = 0; i < 16; i++)
            latched[i] = words[i & 1];
        read_coefficients(latched, ATTR_R, primitive);
    }
    read_coefficients(opcode & HTX_TRIANGLE_TEXTURE ? next : zeros, ATTR_S, primitive);
    next += opcode & HTX_TRIANGLE_TEXTURE ? 16 : 0;

    const uint32_t *depth = opcode & HTX_TRIANGLE_DEPTH ? next : zeros;
    primitive->start[ATTR_Z] = depth[0];
    primitive->per_x[ATTR_Z] = depth[1];
    primitive->per_edge[ATTR_Z] = depth[2];
    primitive->per_y[ATTR_Z] = depth[3];
    primitive->depth_slope = depth_slope(primitive);
    primitive->depth_slope_log2 = (uint32_t)log2_floor(primitive->depth_slope);
    primitive->max_level = field(words[0], 19, 3);
    primitive->tile = field(words[0], 16, 3);
}

static void read_rectangle_attributes(const uint32_t *words, htx_primitive *primitive)
{
    uint32_t opcode = opcode_of(words);
    memset(primitive->start, 0, sizeof primitive->start);
    memset(primitive->per_x, 0, sizeof primitive->per_x);
    memset(primitive->per_y, 0, sizeof primitive->per_y);
    memset(primitive->per_edge, 0, sizeof primitive->per_edge);
    primitive->tile = 0;
    if (opcode != HTX_OP_FILL_RECTANGLE) {
        uint32_t s_step = (uint32_t)sign_extend(words[3] >> 16, 16) << 11;
        uint32_t t_step = (uint32_t)sign_extend(words[3], 16) << 11;
        primitive->tile = field(words[1], 24, 3);
        primitive->start[ATTR_S] = words[2] & 0xFFFF0000;
        primitive->start[ATTR_T] = words[2] << 16;
        if (opcode == HTX_OP_TEXTURE_RECTANGLE) {
            primitive->per_x[ATTR_S] = s_step;
            primitive->per_y[ATTR_T] = primitive->per_edge[ATTR_T] = t_step;
        } else {
            primitive->per_x[ATTR_T] = t_step;
            primitive->per_y[ATTR_S] = primitive->per_edge[ATTR_S] = s_step;
        }
    }
    primitive->depth_slope = 1;
    primitive->depth_slope_log2 = 0;
    primitive->max_level = 0;
}

void htx_set_up_attributes(const htx_state *state, const uint32_t *words, htx_primitive *primitive)
{
    if (primitive->rectangle)
        read_rectangle_attributes(words, primitive);
    else
        read_triangle_attributes(words, primitive);
    if (has_render(state, HTX_RENDER_PRIM_DEPTH)) {
        primitive->start[ATTR_Z] = state->prim_depth << 16;
        primitive->per_x[ATTR_Z] = primitive->per_y[ATTR_Z] = primitive->per_edge[ATTR_Z] = 0;
        primitive->depth_slope = state->prim_depth_slope;
        primitive->depth_slope_log2 = encode_slope(primitive->depth_slope);
    }
    primitive->noise_seed = (state->primitives - 1) * 0x9E3779B1U >> 16;
}
