/* Setting up loads, triangles and rectangles for a back end. */
#include "lib/rdp/attributes.h"
#include "lib/rdp/outline.h"

/* In texels. The console loads nothing of a longer one. */
enum { LONGEST_BLOCK = 2048 };

const char *htx_set_up_load(htx_state *state, const uint32_t *words, htx_load *load)
{
    const htx_image *image = &state->texture_image;
    const htx_tile *tile = decode_tile_size(state, words);
    uint32_t opcode = opcode_of(words);
    load->kind = opcode == HTX_OP_LOAD_BLOCK  ? LOADS_BLOCK
                 : opcode == HTX_OP_LOAD_TILE ? LOADS_TILE
                                              : LOADS_TLUT;

    /* A block is one row, in whole texels. */
    int32_t left = sign_extend(tile->s.low_10_2, 12);
    int32_t right = tile->s.high_10_2;
    int32_t top = tile->t.low_10_2 & 0x3FF;
    int32_t rows = 1;
    if (load->kind != LOADS_BLOCK) {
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
    if (load->kind == LOADS_TLUT && rows > 1)
        return "the TLUT has more than one row";

    unsigned size_log2 = image->size - 1U;
    unsigned step_log2 = load->kind == LOADS_TLUT && image->size == HTX_16BIT ? 1 : 3;
    uint32_t texels = (uint32_t)(right - left + 1) & 0xFFF;
    if (load->kind == LOADS_BLOCK && texels > LONGEST_BLOCK)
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

void htx_set_up_attributes(const htx_state *state, const uint32_t *words, htx_primitive *primitive)
{
    if (primitive->rectangle)
        read_rectangle_attributes(words, primitive);
    else
        read_triangle_attributes(words, primitive);
    read_registers(state, primitive);
}
