/* What the parts of the generator share while they build one case.
 *
 * C leaves the order of operands and arguments open, so no expression here draws two random
 * numbers unless `?:`, `&&` or `||` parts them: a case must be the same with every compiler. */
#ifndef GENERATOR_BUILDER_H
#define GENERATOR_BUILDER_H

#include "generator.h"

#include <halftexel/inspect.h>

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

#ifdef HTX_THREADS
enum { GEN_HAS_THREADS = true };
#else
enum { GEN_HAS_THREADS = false };
#endif

/* The window holds two slots for images, and areas for textures and for a display list. */
enum {
    IMAGE_SLOT = 44 << 10,
    SLACK = 4 << 10, /* for spans that run past their image */
    TEXTURE_AREA = 24 << 10,
    COMMAND_AREA = 8 << 10,
    STRUCTURE_AREA = 4 << 10,
    GEN_STACK_OFFSET = 2 << 10 /* of a 3D task's matrix stack, in the structure area */
};

typedef struct builder {
    gen_case *made;
    uint64_t random;
    bool portable;
    uint32_t wildness;         /* the percentage of choices that no game would make */
    bool flat;                 /* a 2D game: no depth, perspective or mipmaps */
    bool backdrop;             /* flat, and all of it wide rows in copy mode */
    bool speck;                /* the primitive at hand is small, though the case is large */
    bool crowded;              /* and is one of many round the same place */
    bool dust;                 /* of a few pixels each */
    uint32_t crowd_rectangles; /* their percentage, in fill and copy mode */
    int32_t crowd_x_10_2, crowd_y_10_2, crowd_spread_10_2;
    bool shadeless;    /* portable: nothing selects shade. If clear, triangles all give it */
    bool always_reads; /* portable: image read is never off */

    /* Addresses. The outer slot touches the start or the end of RDRAM. */
    bool at_end;
    uint32_t outer_slot, inner_slot, textures, structures;

    htx_image image;
    uint32_t top; /* the first of its rows that are in the window */
    uint32_t depth_address;
    bool drawn; /* so that the image is worth loading as a texture */
    uint32_t modes, render;
    uint32_t tile, levels;
    uint32_t texture_width, texture_height;
    size_t last_primitive; /* its index in the words, or 0 */
} builder;

/* SplitMix64 */
static inline uint32_t next_random(uint64_t *state)
{
    uint64_t value = *state += UINT64_C(0x9E3779B97F4A7C15);
    value = (value ^ value >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    value = (value ^ value >> 27) * UINT64_C(0x94D049BB133111EB);
    return (uint32_t)(value >> 32);
}

static inline uint32_t any(builder *b)
{
    return next_random(&b->random);
}

static inline uint32_t below(builder *b, uint32_t limit)
{
    return (uint32_t)((uint64_t)any(b) * limit >> 32);
}

/* Both ends included. */
static inline int32_t between(builder *b, int32_t low, int32_t high)
{
    return low + (int32_t)below(b, (uint32_t)(high - low) + 1);
}

static inline bool chance(builder *b, uint32_t percent)
{
    return below(b, 100) < percent;
}

static inline bool wild(builder *b)
{
    return chance(b, b->wildness);
}

/* Of either sign, with every magnitude up to this many bits as likely as the next. */
static inline int32_t any_magnitude(builder *b, uint32_t bits)
{
    uint32_t shift = 32 - bits + below(b, bits);
    return (int32_t)any(b) >> shift;
}

#define ONE_OF(b, ...)                                                                             \
    ((const int32_t[]){__VA_ARGS__}[below(b, COUNT_OF(((const int32_t[]){__VA_ARGS__})))])

static inline uint32_t at_most(uint32_t value, uint32_t limit)
{
    return value < limit ? value : limit;
}

/* Two 12-bit fields, as in corners. */
static inline uint32_t pair(uint32_t high, uint32_t low)
{
    return (high & 0xFFF) << 12 | (low & 0xFFF);
}

static inline htx_cycle cycle_of(const builder *b)
{
    return (htx_cycle)(b->modes >> 20 & 3);
}

static inline void put_word(builder *b, uint32_t word)
{
    b->made->words[b->made->count++] = word;
}

static inline void put_gfx(builder *b, htx_gfx command)
{
    put_word(b, command.w0);
    put_word(b, command.w1);
}

static inline void put(builder *b, htx_opcode opcode, uint32_t high, uint32_t low)
{
    put_gfx(b, htx_dp(opcode, high, low));
}

typedef struct texel_type {
    uint32_t format, size;
} texel_type;

/* case.c: copies a window from one layout to the other */
void gen_to_console_order(const void *words, void *bytes);

/* case.c: writes any case as a capture of one frame */
htx_status gen_record(const gen_case *made, const htx_writer *writer);

/* images.c */
void gen_choose_images(builder *b);
void gen_choose_scissor(builder *b);
void gen_choose_scanout(builder *b);

/* modes.c */
htx_cycle gen_any_cycle(builder *b);
void gen_choose_modes(builder *b, htx_cycle cycle);
void gen_choose_combiner(builder *b);
void gen_choose_colors(builder *b, uint32_t percent_of_them);
void gen_follow_format(builder *b, texel_type type);

/* textures.c */
texel_type gen_texel_type_for(builder *b, htx_cycle cycle);
uint32_t gen_texture_address(builder *b, uint32_t bytes);
void gen_fill_tmem(builder *b);
void gen_load_palette(builder *b);
void gen_choose_texture(builder *b);

/* primitives.c */
typedef struct box {
    int32_t x_10_2, y_10_2, width_10_2, height_10_2;
} box;

/* An attribute's value at the top vertex, and its change across a pixel, all in s15.16. */
typedef struct plane {
    int64_t start, per_x, per_y;
} plane;

/* Four attributes of a triangle whose major edge has this slope. */
void gen_put_planes(builder *b, const plane p[4], int32_t slope);

box gen_any_box(builder *b);
void gen_draw_primitive(builder *b);

/* lists.c: `author` is a context on the case's window. */
void gen_write_list(builder *b, htx_context *author, uint32_t steps);

/* f3d/task.c: the same for `context`. */
void gen_write_task(builder *b, htx_context *context, const char *microcode, gen_topic topic,
                    uint32_t steps);
void gen_damage_task(builder *b);

#endif
