/* What the scene is made of. Y is up, the sea is at 0, and the eye looks along -Z. */
#ifndef HTX_EXAMPLES_LIGHTHOUSE_SCENERY_H
#define HTX_EXAMPLES_LIGHTHOUSE_SCENERY_H

#include "list.h"

/* textures.c */

float scatter(int a, int b);                   /* from 0 to 1, the same on every run */
float noise(float x, float y, int period);     /* likewise, but smooth */
float ramp(float value, float from, float to); /* eases from 0 to 1 */
uint32_t mix(uint32_t from_rgba, uint32_t to_rgba, float share);

typedef struct textures {
    uint32_t rock, bricks, clouds, ripples, glow; /* addresses */
} textures;

textures store_textures(void);

/* land.c and air.c. Each writes a list, and returns its address. */

static const vector lamp = {330, 742, 0};

uint32_t write_land(const textures *art); /* lit and fogged */
uint32_t write_sky(const textures *art);
uint32_t write_waves(const textures *art);
uint32_t write_lamplight(const textures *art);

enum {
    TEXTURED = HTX_MODE_PERSPECTIVE | HTX_MODE_BILERP | HTX_MODE_FILTER_0 | HTX_MODE_FILTER_1 |
               HTX_MODE_COLOR_DITHER_OFF | HTX_MODE_ALPHA_DITHER_PATTERN
};

#endif
