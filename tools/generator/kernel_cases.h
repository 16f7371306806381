/* The kernel cases. The tests check each against the reference, and the benchmarks time it. */
#ifndef GENERATOR_KERNEL_CASES_H
#define GENERATOR_KERNEL_CASES_H

#include "tools/generator/modes.h"

/* Every primitive is a box of one span length, so that the lengths can be compared. */
typedef enum case_shape {
    BLOCK_ROWS, /* the three kinds of load */
    TILE_ROWS,
    PALETTE,
    RECTANGLE, /* a texel a pixel */
    SCALED,    /* a rectangle, magnified 1.4 times */
    ROTATED,   /* triangle commands, with every attribute changing along both axes */
    MESH       /* the same, but four scanlines tall, and cut into two along the diagonal */
} case_shape;

typedef enum case_combiner {
    TEXEL,
    TINTED,
    SHADED,
    MODULATED,
    MIPMAPPED,
    NEXT_TEXEL,
    RECURRENT
} case_combiner;

typedef struct kernel_case {
    const char *name;
    case_shape shape;
    texel_type texels;
    uint32_t modes, render; /* filters and the TLUT are added, and dither is off unless given */
    case_combiner combiner;
    htx_size image;
} kernel_case;

extern const kernel_case kernel_cases[];
extern const size_t kernel_case_count;

enum { SPAN_LENGTH_COUNT = 5, STRIP_WIDTH = 640, STRIP_ROWS = 16 };
extern const uint32_t span_lengths[SPAN_LENGTH_COUNT];

/* Of the case's words, those from `work` on may be run again and again. */
typedef struct built_case {
    gen_case made;
    size_t work;
    uint32_t pixels; /* drawn, or texels loaded */
} built_case;

void build_case(const kernel_case *row, uint32_t length, built_case *built);

/* Makes the depth image far again, if the case uses it, so that every run draws alike. */
void clear_depth(const kernel_case *row, void *rdram);

#endif
