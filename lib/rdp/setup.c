/* Setting up loads, triangles and rectangles for a back end. */
#include "lib/rdp/outline.h"

/* In texels. The console loads nothing of a longer one. */
enum { LONGEST_BLOCK = 2048 };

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
    if (load->kind == LOAD_BLOCK && texels > LONGEST_BLOCK)
        texels = 0;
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

/* The next power of two above the change of depth across a pixel. */
static uint32_t depth_slope(const htx_primitive *primitive)
{
    uint32_t sum =
        whole_magnitude(primitive->per_x[ATTR_Z]) + whole_magnitude(primitive->per_y[ATTR_Z]);
    uint32_t power = 2U << min32(log2_floor(sum), 14);
    return sum < 2 ? sum * 2 + 1 : power;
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
    primitive->scissor = state->scissor;
    primitive->number = state->primitives;
    primitive->noise_seed = (state->primitives - 1) * 0x9E3779B1U >> 16;
}
