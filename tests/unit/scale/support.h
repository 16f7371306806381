/* Small scenes, and their pictures. */
#ifndef TESTS_UNIT_SCALE_SUPPORT_H
#define TESTS_UNIT_SCALE_SUPPORT_H

#include "tests/support/core.h"

enum { WIDTH = 96, HEIGHT = 64, TEXTURE = 0x1000, COLOR = 0x10000, DEPTH = 0x40000 };
enum { PICTURE_PIXELS = WIDTH * HEIGHT * HTX_SCALE_MAX * HTX_SCALE_MAX };

typedef struct vertex {
    double x, y; /* in whole quarters of a pixel */
    double shade[4], texture[2], depth;
} vertex;

typedef struct scene {
    builder b;
    htx_context *context;
    uint32_t size; /* how many times as large it is written */
} scene;

/* A context with a texture in TMEM, and both images cleared, the colour to black. */
scene open_scene(unsigned scale, uint32_t size, htx_size pixel_size);
void set_modes(scene *self, uint32_t modes, uint32_t render, formula color, formula alpha);
void put_triangle(scene *self, vertex a, vertex b, vertex c);

/* Overlapping triangles: shaded, textured, and one from far outside the image. */
void put_triangles(scene *self);

/* Draws what has been put since the last call. */
void submit(scene *self);

typedef struct image_picture {
    uint32_t width, height;
    uint8_t pixels[PICTURE_PIXELS][4];
} image_picture;

/* The colour image at the context's scale; and as RDRAM has it, enlarged `times`. */
void read_fine(scene *self, image_picture *to);
void read_enlarged(scene *self, uint32_t times, image_picture *to);

/* Of the pixels that differ by more than `tolerance` in a channel. */
size_t count_differences(const image_picture *a, const image_picture *b, int tolerance);

/* How many fine pixels are not as their pixel in RDRAM. */
size_t count_detail(scene *self);

#endif
