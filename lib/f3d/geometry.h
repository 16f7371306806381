/* What the 3D microcodes' commands share with the kernels in simd/geometry, which work on several
 * vertices or triangles at once. So each field of those is an array of its own. */
#ifndef HTX_F3D_GEOMETRY_H
#define HTX_F3D_GEOMETRY_H

#include <stdbool.h>
#include <stdint.h>

/* How a build's arithmetic differs from that of F3DEX2 2.08. */
enum {
    F3D_NO_NEAR_PLANE = 1 << 0,    /* clips at the eye instead */
    F3D_REJECTS = 1 << 1,          /* drops each triangle that others would clip; 64 vertices */
    F3D_POINT_LIGHTS = 1 << 2,     /* has F3D_POSITIONAL */
    F3D_COARSE_SLOPES = 1 << 3,    /* 1 / dy has two bits fewer */
    F3D_FAN_FROM_FIRST = 1 << 4,   /* the corner that a clipped polygon's triangles share */
    F3D_LOSES_SHORT_CUTS = 1 << 5, /* an edge that spans under 1.0 is cut at its inner end */
    F3D_NEGATIVE_DEPTH = 1 << 6,   /* screen z is not clamped at 0 */
    F3D_FLAT_TEXGEN = 1 << 7,      /* linear texgen lacks its linear term */
    F3D_LINES = 1 << 8,            /* draws lines in place of triangles */
    F3D_FIRST_GENERATION = 1 << 9, /* has kernels of its own, and the rest are for those */
    F3D_FAST3D = 1 << 10,          /* 16 vertices, and other fields in the commands */
    F3D_EARLIEST = 1 << 11,  /* Fast3D 2.0D: culls by the guard band too; a pop keeps the aims */
    F3D_WHOLE_ROWS = 1 << 12 /* F3DLX: rounds y to a scanline, and heeds F3D_CLIPPING */
};

/* The geometry mode, as the second generation numbers it. */
enum {
    F3D_DEPTH = 1 << 0,
    F3D_SHADE = 1 << 2,
    F3D_CULL_FRONT = 1 << 9,
    F3D_CULL_BACK = 1 << 10,
    F3D_FOG = 1 << 16,
    F3D_LIGHTING = 1 << 17,
    F3D_TEXGEN = 1 << 18,
    F3D_TEXGEN_LINEAR = 1 << 19,
    F3D_SMOOTH = 1 << 21,
    F3D_POSITIONAL = 1 << 22,
    F3D_CLIPPING = 1 << 23
};

enum { F3D_MOST_LANES = 16 };

/* A position is a row, and is multiplied from the left. */
typedef struct htx_f3d_matrix {
    uint32_t rows_15_16[4][4];
} htx_f3d_matrix;

/* A light's words, as a list loads them. The last two are the microcode's own. Vertices at even
 * places in a load see the second of each pair, and the others the first. */
enum {
    LIGHT_COLOR,         /* red, green, blue; the constant attenuation, or 0 if directional */
    LIGHT_COLOR_COPY,    /* red, green, blue; the linear attenuation */
    LIGHT_DIRECTION,     /* three signed bytes; or a point light's x and y */
    LIGHT_Z_AND_FALLOFF, /* a point light's z; the quadratic attenuation */
    LIGHT_AIM,           /* the direction in the model's space */
    LIGHT_AIM_COPY,
    LIGHT_WORDS
};

/* The axes of texgen come first, then the lights, and after the last one the ambient colour. */
enum { LOOK_AT_S, LOOK_AT_T, FIRST_LIGHT, LIGHTS_MAX = 7, LIGHT_SLOTS = 10 };

/* The planes that triangles are clipped to, from the last to the first. The sides are those of the
 * guard band, which is the view widened by the clip ratio. */
enum { PLANE_LEFT, PLANE_BOTTOM, PLANE_RIGHT, PLANE_TOP, PLANE_FAR, PLANE_NEAR, PLANES };

/* A vertex's code has bit n set if it is outside plane n. The sides of the view itself follow. */
enum {
    VIEW_SIDES_SHIFT = PLANES,
    OUTSIDE_GUARD_BAND = (1 << PLANES) - 1,
    OUTSIDE_VIEW = 15 << VIEW_SIDES_SHIFT | 1 << PLANE_FAR | 1 << PLANE_NEAR,
    BEFORE_GUARD_BAND = 1 << 10, /* the first generation widens z too, for culling alone */
    PAST_GUARD_BAND = 1 << 11,
    NO_CLIP_CODE = 1 << 14, /* it was loaded with clipping off */
    NEVER_LOADED = 1 << 15
};

/* All that decides where a vertex goes and what colour it has. Words are as a list gives them. */
typedef struct htx_f3d_view {
    uint32_t traits; /* the build's */
    uint32_t mode;
    htx_f3d_matrix model, projection, combined;
    uint32_t viewport[4];       /* pairs of s13.2: the scale of x, y and z, then their offset */
    uint32_t w_scale_0_16;      /* the perspective normalization */
    uint32_t fog;               /* the slope and the offset */
    uint32_t texture_scale;     /* S and T, 0.16 */
    uint32_t planes[PLANES][2]; /* the factors of x, y, z and w, whose sum is zero on the plane */
    uint32_t light_count;
    uint32_t lights[LIGHT_SLOTS][LIGHT_WORDS];
} htx_f3d_view;

/* What a triangle takes from each corner. */
enum {
    CORNER_XY,        /* two s13.2 */
    CORNER_Z,         /* s15.16 */
    CORNER_INVERSE_W, /* s15.16 */
    CORNER_ST,        /* two s10.5 */
    CORNER_COLOR,     /* RGBA */
    CORNER_FIELDS
};

/* Any index that a command can hold has a slot, if only to say NEVER_LOADED. The vertices that
 * clipping makes come after those. */
enum { FIRST_CUT = 128, CUTS_MAX = 12, VERTEX_SLOTS = FIRST_CUT + F3D_MOST_LANES + F3D_MOST_LANES };

typedef struct htx_f3d_vertices {
    uint32_t code[VERTEX_SLOTS];
    uint32_t corner[CORNER_FIELDS][VERTEX_SLOTS];
    uint32_t clip_15_16[4][VERTEX_SLOTS]; /* x, y, z and w before the division */
} htx_f3d_vertices;

/* A list's vertices as RDRAM holds them, four words each. */
typedef struct htx_f3d_load {
    const uint8_t *bytes; /* readable up to a multiple of F3D_MOST_LANES vertices */
    bool byte_swapped;    /* its words are not in the host's order */
    uint32_t first, count;
} htx_f3d_load;

/* Edges that cross one plane, by the slots of their ends. The new vertices go from `first` on. */
typedef struct htx_f3d_cuts {
    uint32_t plane, first, count;
    uint8_t inside[F3D_MOST_LANES], outside[F3D_MOST_LANES];
} htx_f3d_cuts;

enum { QUEUED_MAX = 64 };

/* Triangles that have their place in the output, and wait for their words. */
typedef struct htx_f3d_queue {
    uint32_t corner[3][CORNER_FIELDS][QUEUED_MAX];
    uint32_t header[QUEUED_MAX]; /* the first word's opcode, level and tile */
    uint32_t place[QUEUED_MAX];
    uint32_t count;
    uint32_t traits;

    /* For the first generation. */
    uint32_t nearest_w_15_16[QUEUED_MAX]; /* times the perspective normalization */
    uint32_t least_depth_slope;           /* Fast3D keeps DzDy this far from zero */
} htx_f3d_queue;

/* Writes each queued triangle at words + its place, and rubbish to 16 words at words + spare. */
typedef void htx_f3d_set_up(const htx_f3d_queue *queue, uint32_t *words, uint32_t spare);

typedef struct htx_geometry {
    /* `product` may be either factor. */
    void (*multiply)(htx_f3d_matrix *product, const htx_f3d_matrix *a, const htx_f3d_matrix *b,
                     uint32_t traits);
    /* Sets LIGHT_AIM and its copy, for the axes of texgen too. */
    void (*aim_lights)(htx_f3d_view *view);
    void (*load_vertices)(const htx_f3d_view *view, htx_f3d_vertices *vertices,
                          const htx_f3d_load *load);
    void (*cut_edges)(const htx_f3d_view *view, htx_f3d_vertices *vertices,
                      const htx_f3d_cuts *cuts);
    htx_f3d_set_up *set_up;

    /* The first generation's, where it shares none of those. */
    void (*first_aim_lights)(htx_f3d_view *view);
    void (*first_load_vertices)(const htx_f3d_view *view, htx_f3d_vertices *vertices,
                                const htx_f3d_load *load);
    htx_f3d_set_up *first_set_up;
} htx_geometry;

#endif
