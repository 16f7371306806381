/* Putting a picture in whatever OpenGL context the front end made: desktop OpenGL from 2.0 on, in
 * either profile, or OpenGL ES from 2.0 on. */
#ifndef HTX_MUPEN64PLUS_PAINTER_H
#define HTX_MUPEN64PLUS_PAINTER_H

#include <stdbool.h>
#include <stdint.h>

/* R, G, B, A bytes, from the top row down. */
typedef struct picture {
    uint8_t *pixels;
    int width, height; /* the height is 0 before the first field */
} picture;

typedef struct area {
    int x, y, width, height;
} area;

/* Says why if it fails. */
bool painter_start(void);

/* Call while the context is still there. */
void painter_stop(void);

/* Clears the rest of the window, and leaves OpenGL as the core's on-screen display expects it. */
void painter_draw(const picture *shown, area to, area window);

#endif
