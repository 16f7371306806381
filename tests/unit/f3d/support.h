/* Small lists for the 3D microcodes, and the triangles that they give. */
#ifndef TESTS_UNIT_F3D_SUPPORT_H
#define TESTS_UNIT_F3D_SUPPORT_H

#include "lib/f3d/geometry.h"

#include <criterion/criterion.h>
#include <halftexel/task.h>

enum { RDRAM_SIZE = 1 << 20, LIST = 0x1000, STACK = 0x8000, STACK_SIZE = 128, DATA = 0x10000 };

/* The second generation's opcodes. */
enum {
    VERTEX = 0x01,
    MODIFY_VERTEX = 0x02,
    CULL_LIST = 0x03,
    BRANCH = 0x04,
    TRIANGLE = 0x05,
    TWO_TRIANGLES = 0x06,
    RECALCULATE = 0xD5,
    DMA_IO = 0xD6,
    TEXTURE = 0xD7,
    POP_MATRIX = 0xD8,
    GEOMETRY_MODE = 0xD9,
    MATRIX = 0xDA,
    MOVE_WORD = 0xDB,
    MOVE_MEM = 0xDC,
    CALL = 0xDE,
    END = 0xDF,
    HALF_1 = 0xE1,
    FOG_COLOR = 0xF8
};

/* The first generation's. */
enum {
    FIRST_MATRIX = 0x01,
    FIRST_MOVE_MEM = 0x03,
    FIRST_VERTEX = 0x04,
    FIRST_CALL = 0x06,
    FIRST_BRANCH = 0xB0,
    FIRST_TWO_TRIANGLES = 0xB1,
    FIRST_MODIFY_VERTEX = 0xB2,
    FIRST_HALF_1 = 0xB4,
    FIRST_LINE = 0xB5,
    FIRST_CLEAR_MODE = 0xB6,
    FIRST_SET_MODE = 0xB7,
    FIRST_END = 0xB8,
    FIRST_TEXTURE = 0xBB,
    FIRST_MOVE_WORD = 0xBC,
    FIRST_POP_MATRIX = 0xBD,
    FIRST_CULL_LIST = 0xBE,
    FIRST_TRIANGLE = 0xBF
};

/* The flags of MATRIX, which add_matrix() takes for either generation. */
enum {
    PUSH_AND_MULTIPLY = 0,
    MULTIPLY = 1,
    PUSH_AND_LOAD = 2,
    LOAD_MODEL = 3,
    LOAD_PROJECTION = 7
};

typedef struct vertex {
    int16_t x, y, z, s, t;
    uint32_t color;
} vertex;

/* An emitted triangle, in pixels and levels. */
typedef struct triangle {
    const uint32_t *words;
    double top, middle, bottom, middle_x;
    double color[4], color_per_x[4], color_per_y[4];
} triangle;

typedef struct script {
    htx_context *context;
    bool first, fast;    /* the build is of the first generation; it is Fast3D */
    uint32_t next, data; /* addresses */
    uint32_t words[1 << 14];
    size_t word_count, count;
    triangle triangles[256];
} script;

extern script f3d;

/* Starts a list for this build. X and y from -256 to 256 are then quarter pixels from (64, 64),
 * with y up; z is in view over the same range; w is 1. The mode is in the build's own bits. */
void begin_list(const char *build, uint32_t mode);
void begin_list_on(htx_desc desc, const char *build, uint32_t mode);

void add_command(uint32_t opcode, uint32_t rest, uint32_t w1);
uint32_t add_data(const uint32_t *words, size_t count);
void add_matrix(uint32_t flags, const double elements[16]);
void add_translation(uint32_t flags, double x, double y, double z);
void add_vertices(uint32_t first, uint32_t count, const vertex *vertices);
uint32_t corner_bytes(uint32_t a, uint32_t b, uint32_t c);
void add_triangle(uint32_t a, uint32_t b, uint32_t c);

/* A right triangle with its square corner at the first vertex, which it shows the front of. */
void add_corners(uint32_t first, int16_t x, int16_t y, int16_t z, uint32_t color);

/* Ends the list and runs it. */
htx_status run_list(void);
void assert_draws(size_t triangles);
void assert_refused(htx_status status, const char *command, const char *cause);

uint32_t rdram_word(uint32_t address);

#endif
