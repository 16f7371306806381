/* The example scene's pictures, made from formulas. They have no colour: the combiner adds it. */
#ifndef HTX_EXAMPLES_BALLOONS_ART_H
#define HTX_EXAMPLES_BALLOONS_ART_H

#include <stdint.h>

enum { MASK_SIDE = 64, LAYER_WIDTH = 768, LAYER_HEIGHT = 192, RIDGES = 5 };

typedef enum mask_name {
    RAMP,
    GLOW,
    DISC,
    SPARKLE,
    BALLOON,
    BALLOON_GORES,
    BALLOON_BANDS,
    BALLOON_SHADE,
    BALLOON_SHINE,
    BASKET,
    PINE,
    TOWER,
    SAIL,
    BIRD,
    MASKS
} mask_name;

/* I8, and as large as TMEM. */
typedef uint8_t mask[MASK_SIDE][MASK_SIDE];

/* IA16. It joins up when it scrolls round. */
typedef uint8_t layer[LAYER_HEIGHT][LAYER_WIDTH][2];

typedef struct balloons_art {
    mask masks[MASKS];
    layer clouds, ridges[RIDGES]; /* the farthest first */
} balloons_art;

void paint_art(balloons_art *art);

/* The row of a ridge's skyline in this column. */
float skyline(int ridge, float column);

/* From 0 to 1, and always the same for the same pair. */
float scatter(int a, int b);

#endif
