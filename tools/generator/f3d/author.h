/* What the parts of the 3D generator share while they write one task.
 *
 * No list uses a vertex or a light that it has not loaded: the microcode would then read whatever
 * DMEM held. */
#ifndef GENERATOR_F3D_AUTHOR_H
#define GENERATOR_F3D_AUTHOR_H

#include "../builder.h"

typedef enum family { FAST, EX1, EX2 } family;

/* What a list may ask of a microcode. */
typedef struct dialect {
    family family;
    uint32_t vertices;
    bool lines, point_lights;
    bool early_halves;    /* Fast3D 2.0D */
    bool clipping_switch; /* F3DLX */
} dialect;

/* The geometry mode in F3DEX2's bits, which gen_set_geometry() moves for the others. */
enum {
    ZBUFFER = 1,
    SHADE = 4,
    CULL_FRONT = 0x200,
    CULL_BACK = 0x400,
    FOG = 0x10000,
    LIGHTING = 0x20000,
    TEXGEN = 0x40000,
    TEXGEN_LINEAR = 0x80000,
    SMOOTH = 0x200000,
    POINT_LIGHTING = 0x400000,
    CLIPPING = 0x800000
};

enum { PROJECTION = 1, LOAD = 2, PUSH = 4 };

typedef enum word_kind {
    MATRIX_WORD = 0,
    LIGHT_COUNT_WORD = 2,
    CLIP_WORD = 4,
    SEGMENT_WORD = 6,
    FOG_WORD = 8,
    LIGHT_COLOR_WORD = 10,
    POINT_WORD = 12, /* F3DEX2: says that the combined matrix is forced */
    NORMALIZE_WORD = 14
} word_kind;

enum { COLOR_FIELD = 0x10, TEXTURE_FIELD = 0x14, SCREEN_FIELD = 0x18, DEPTH_FIELD = 0x1C };

/* The two texgen axes come before the lights. */
enum { LOOK_X, LOOK_Y, FIRST_LIGHT };

typedef struct author {
    builder *b;
    htx_context *context; /* on the case's window */
    gen_topic topic;
    dialect dialect;
    uint32_t used;    /* of the texture area, which holds the structures too */
    uint32_t segment; /* starts at the window */
    uint32_t depth;   /* of calls */
    bool skippable;   /* the commands at hand might not run */
    bool drew_sprites;

    uint32_t geometry;
    uint64_t loaded; /* a bit for each vertex */
    uint32_t lights, pushes;
    bool flat_view;           /* object coordinates are quarter pixels */
    int32_t half_width_10_2;  /* of the viewport */
    int32_t half_height_10_2; /* the same */
    int32_t near_plane, far_plane, distance, radius;
} author;

static inline uint32_t halves_of(int32_t high, int32_t low)
{
    return (uint32_t)high << 16 | ((uint32_t)low & 0xFFFF);
}

/* The value that a game would use, or now and then any of this many bits. */
static inline int32_t or_wild(builder *b, int32_t tame, uint32_t bits)
{
    if (!wild(b))
        return tame;
    int32_t top = (int32_t)((UINT32_C(1) << (bits - 1)) - 1);
    return chance(b, 25) ? ONE_OF(b, 0, 1, -1, top, -top - 1) : any_magnitude(b, bits);
}

/* commands.c: each in the dialect's encoding. Addresses are segmented. */
dialect gen_dialect_of(const char *microcode);
void gen_put_list(author *a, uint32_t first_opcode, uint32_t second_opcode, uint32_t rest,
                  uint32_t w1);
uint32_t gen_address_of(author *a, uint32_t physical);
uint32_t gen_store(author *a, const uint32_t *words, uint32_t count);
void gen_put_half(author *a, uint32_t which, uint32_t word);
void gen_move_word(author *a, word_kind kind, uint32_t offset, uint32_t word);
void gen_set_geometry(author *a, uint32_t mode);
void gen_set_mode_field(author *a, bool high, uint32_t shift, uint32_t length, uint32_t bits);
void gen_put_matrix(author *a, uint32_t flags, uint32_t address);
void gen_force_matrix(author *a, uint32_t address);
void gen_put_light(author *a, uint32_t slot, uint32_t address);
void gen_put_vertices(author *a, uint32_t first, uint32_t count, uint32_t address);
void gen_modify_vertex(author *a, uint32_t vertex, uint32_t field, uint32_t word);
void gen_put_triangle(author *a, const uint32_t corners[3]);
void gen_put_triangles(author *a, const uint32_t corners[6]);
void gen_put_line(author *a, const uint32_t ends[2], uint32_t width);
void gen_cull_list(author *a, uint32_t first, uint32_t last);

/* space.c */
void gen_choose_view(author *a);
void gen_place_object(author *a);
void gen_change_matrices(author *a);
void gen_load_vertices(author *a);

/* surface.c */
void gen_choose_lights(author *a);
void gen_change_light(author *a);
void gen_choose_surface(author *a);

#endif
