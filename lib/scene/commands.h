/* What the front ends share: writing RDP commands, and submitting them in batches. */
#ifndef HTX_SCENE_COMMANDS_H
#define HTX_SCENE_COMMANDS_H

#include "lib/base/error.h"
#include "lib/rdp/words.h"

#include <string.h>

enum {
    COMMANDS_BATCH = 2048, /* words */
    TMEM_BYTES = 4096,
    TMEM_BYTES_BESIDE_TLUT = 2048,
    DRAW_TILE = 0,
    LOADING_TILE = 7
};

typedef struct htx_commands {
    htx_context *context;
    htx_status status; /* the first failure. Nothing is submitted after it */
    size_t count;
    uint32_t words[COMMANDS_BATCH];
} htx_commands;

static inline void commands_begin(htx_commands *commands, htx_context *context)
{
    commands->context = context;
    commands->status = HTX_OK;
    commands->count = 0;
}

htx_status htx_commands_submit(htx_commands *commands);

static inline uint32_t *commands_reserve(htx_commands *commands, size_t count)
{
    if (commands->count + count > COMMANDS_BATCH)
        (void)htx_commands_submit(commands);
    commands->count += count;
    return commands->words + commands->count - count;
}

static inline void emit(htx_commands *commands, htx_opcode opcode, uint32_t first, uint32_t second)
{
    put_command(commands_reserve(commands, 2), opcode, first, second);
}

/* Takes corners, then S and T in 10.5, then their steps in 5.10. */
static inline void emit_rectangle(htx_commands *commands, uint32_t top_left, uint32_t bottom_right,
                                  uint32_t start, uint32_t steps)
{
    uint32_t *words = commands_reserve(commands, 4);
    words = put_command(words, HTX_OP_TEXTURE_RECTANGLE, bottom_right, DRAW_TILE << 24 | top_left);
    put(words, start, steps);
}

/* Where a texture lies in TMEM, and how it is read. It starts at TMEM's first byte. */
typedef struct htx_tile_setup {
    htx_format format;
    htx_size size;
    uint32_t row_bytes; /* a multiple of 8 */
    uint32_t palette;
    uint32_t mirror_log2;      /* 0: S clamps. Otherwise it turns round after this power of two */
    uint32_t shift_s, shift_t; /* to the right */
} htx_tile_setup;

void htx_emit_tile(htx_commands *commands, uint32_t tile, const htx_tile_setup *setup);
void htx_emit_tlut(htx_commands *commands, uint32_t address, uint32_t count);

/* Sets the colour image, and a scissor round all of it. */
void htx_emit_target(htx_commands *commands, const htx_image *image);

/* `pixels` is one 32-bit pixel or two 16-bit ones. */
void htx_emit_clear(htx_commands *commands, const htx_image *image, uint32_t pixels);

/* `cycle_and_texture` is of HTX_MODE_ bits. Colour is not dithered, and coverage comes out full. */
void htx_emit_modes(htx_commands *commands, uint32_t cycle_and_texture, uint32_t render);

/* Mixes the pixel with memory by the fog colour's alpha. */
#define RENDER_MIX_BY_FOG_ALPHA                                                                    \
    (HTX_RENDER_IMAGE_READ | HTX_RENDER_FORCE_BLEND |                                              \
     HTX_BLENDER(0, HTX_BLEND_PIXEL, HTX_BLEND_A_FOG, HTX_BLEND_MEMORY, HTX_BLEND_B_INVERSE) |     \
     HTX_BLENDER(1, HTX_BLEND_PIXEL, HTX_BLEND_A_FOG, HTX_BLEND_MEMORY, HTX_BLEND_B_INVERSE))

/* The combiner's inputs that have one number in every slot, and its zero. */
typedef enum product_term {
    TERM_TEXEL = 1,
    TERM_PRIM = 3,
    TERM_SHADE = 4,
    TERM_NONE = 31
} product_term;

/* Colour and alpha are each the product of two inputs, or the first alone if the second is
 * TERM_NONE. */
void htx_emit_product(htx_commands *commands, product_term color, product_term color_factor,
                      product_term alpha, product_term alpha_factor);

/* R, G, B and A; or S, T, W and nothing. */
typedef int32_t four_s15_16 __attribute__((vector_size(16)));

static inline void put_coefficients(uint32_t *words, four_s15_16 values)
{
    put_coefficient(words, values[0], values[1]);
    put_coefficient(words + 1, values[2], values[3]);
}

/* Fails unless the range is all in RDRAM and starts at a multiple of 8. */
htx_status htx_check_range(htx_context *context, const char *what, uint32_t address, size_t size);

/* The same for an RGBA16 or RGBA32 image, from 1x1 up to this size. */
htx_status htx_check_target(htx_context *context, const htx_image *image, uint32_t width_max,
                            uint32_t height_max);

#endif
