/* Writing an F3DEX2 display list and its data into RDRAM: the little of libultra's gbi.h that the
 * scene needs. */
#ifndef HTX_EXAMPLES_LIGHTHOUSE_LIST_H
#define HTX_EXAMPLES_LIGHTHOUSE_LIST_H

#include <halftexel/task.h>

typedef struct vector {
    float x, y, z;
} vector;

vector unit(vector v);

/* With lighting on, the normal takes the colour's place. S and T are in texels. */
typedef struct vertex {
    vector position, normal;
    uint32_t rgba;
    float s, t;
} vertex;

/* Points are rows, and are multiplied on its left. */
typedef struct matrix {
    float rows[4][4];
} matrix;

enum {
    G_ZBUFFER = 0x1,
    G_SHADE = 0x4,
    G_CULL_FRONT = 0x200,
    G_CULL_BACK = 0x400,
    G_FOG = 0x10000,
    G_LIGHTING = 0x20000,
    G_SHADING_SMOOTH = 0x200000,
    G_CLIPPING = 0x800000
};

enum { G_MTX_MUL = 0, G_MTX_PUSH = 1, G_MTX_LOAD = 2, G_MTX_PROJECTION = 4 };

/* One cycle of the combiner: (a - b) * c + d. Each slot numbers its inputs in its own way. */
typedef enum term { ZERO, COMBINED, TEXEL, PRIM, SHADE, ENV, PRIM_ALPHA } term;

typedef struct formula {
    term a, b, c, d;
} formula;

typedef struct combiner_cycle {
    formula color, alpha;
} combiner_cycle;

void start_writing(htx_context *context, uint32_t commands_address, uint32_t data_address);
uint32_t store(const void *bytes, size_t size); /* returns their address */

uint32_t begin_list(void); /* returns its address */
void end_list(void);
void call_list(uint32_t address);

void put(htx_gfx command);
void put_modes(uint32_t modes, uint32_t render);
void put_combiner(combiner_cycle first, combiner_cycle last);
void put_prim_color(uint32_t rgba);

void put_geometry_mode(uint32_t cleared, uint32_t set);
void put_viewport(float half_width, float half_height, float center_x, float center_y);
void put_projection(float x_scale, float y_scale, float near_z, float far_z);
void put_matrix(const matrix *by, uint32_t flags);
void pop_matrix(void);
void put_fog(uint32_t rgba, float from_depth, float to_depth); /* depths from -1 to 1 */

typedef struct light {
    uint32_t rgb;
    vector toward;
} light;

void put_lights(const light *lights, uint32_t count, uint32_t ambient_rgb);

/* Loads an I8 texture that repeats. */
enum { TEXTURE_SIDE_LOG2 = 6, TEXTURE_SIDE = 1 << TEXTURE_SIDE_LOG2 };
void put_texture(uint32_t address);

/* Draws one row of an RGBA32 image at row `y`, moved to the left. */
void put_image_row(const htx_image *image, uint32_t row, uint32_t y, float shift);

/* Triangles wait until their vertices fill the microcode's buffer, or another command comes. Fronts
 * are anticlockwise. */
void put_triangle(vertex a, vertex b, vertex c);

#endif
