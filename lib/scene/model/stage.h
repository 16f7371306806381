/* The parts of the stage. Faces wait in screen space: a point's pixel is (x / z, y / z), and z is 1
 * on the near plane. A 2D sprite is a face in that plane. */
#ifndef HTX_SCENE_MODEL_STAGE_H
#define HTX_SCENE_MODEL_STAGE_H

#include "lib/base/bits.h"
#include "lib/scene/commands.h"
#include "lib/scene/vector.h"

#include <halftexel/stage.h>

/* Some rows of a texture, few enough for TMEM. */
typedef struct stage_strip {
    const htx_stage_texture *texture; /* NULL: none */
    uint16_t first_row, rows;
} stage_strip;

typedef struct stage_face {
    htx_vec3 points[4];
    float brightness[4];
    stage_strip strip;
    uint32_t color, bucket;
    uint8_t mode;   /* an htx_draw_mode */
    uint8_t planes; /* a bit for each that cuts it */
    bool two_sided, wireframe, is_sprite, is_lit;
} stage_face;

/* Shade cannot leave a texel quite as it is, so a face that needs none has none. */
static inline bool face_has_shade(const stage_face *face)
{
    return !face->strip.texture || face->is_lit || face->mode == HTX_DRAW_SHADOW ||
           face->mode == HTX_DRAW_HALF_LUMINANCE;
}

/* The RDP drops the fractions of S / Z and T / Z before it divides, which makes the texels of a
 * small texture ragged. So they are this many bits larger, and the tile shifts them back. */
static inline uint32_t face_spare_bits(const stage_face *face, uint32_t texels)
{
    return face->is_sprite ? 0 : (uint32_t)max32(8 - log2_floor(texels), 0);
}

/* A cluster of the model that is being added, and where it is in the world. */
typedef struct stage_joint {
    const htx_cluster *cluster;
    const struct stage_joint *parent;
    htx_transform to_world;
    htx_vec3 light; /* in its own space */
} stage_joint;

enum { STAGE_JOINT_SLOTS = 2 * HTX_MODEL_CLUSTERS_MAX, STAGE_PLANES = 5 };

struct htx_stage {
    htx_context *context;
    htx_stage_desc desc;

    htx_image screen;        /* of no width until a frame begins */
    htx_transform to_screen; /* of a point less the eye */
    htx_vec3 eye;
    float buckets_per_z;
    htx_vec3 light;
    float ambient;

    stage_face *faces;
    uint32_t face_count;
    uint32_t *bucket_places, *order; /* during a flush */

    stage_joint joints[HTX_MODEL_CLUSTERS_MAX];
    uint32_t joint_count;
    uint16_t joint_slots[STAGE_JOINT_SLOTS]; /* a hash table from cluster to 1 + its joint */

    /* The vertices of the object that is being added. */
    htx_vec3 world[HTX_MESH_MAX], points[HTX_MESH_MAX];
    float facing_light[HTX_MESH_MAX]; /* the cosine between the normal and the light */
    uint8_t outside[HTX_MESH_MAX];    /* a bit for each plane */
};

/* How far a point is inside the near plane, or one a little beyond an edge of the screen. */
static inline float stage_inside(const htx_stage *stage, htx_vec3 point, unsigned plane)
{
    const float guard = 8;
    switch (plane) {
    case 0: return point.z - 1;
    case 1: return point.x + guard * point.z;
    case 2: return point.y + guard * point.z;
    case 3: return ((float)stage->screen.width + guard) * point.z - point.x;
    default: return ((float)stage->screen.height + guard) * point.z - point.y;
    }
}

static inline uint8_t stage_planes_outside(const htx_stage *stage, htx_vec3 point)
{
    unsigned planes = 0;
#pragma GCC unroll 5
    for (unsigned plane = 0; plane < STAGE_PLANES; plane++)
        planes |= (unsigned)(stage_inside(stage, point, plane) < 0) << plane;
    return (uint8_t)planes;
}

static inline htx_vec3 stage_to_screen(const htx_stage *stage, htx_vec3 world)
{
    return transform_direction(&stage->to_screen, vec_subtract(world, stage->eye));
}

static inline uint32_t stage_bucket(const htx_stage *stage, float z)
{
    float bucket = (z - 1) * stage->buckets_per_z;
    if (bucket >= (float)stage->desc.buckets)
        return stage->desc.buckets - 1;
    return bucket > 0 ? (uint32_t)bucket : 0;
}

/* The bytes of a texture's row in RDRAM, and in TMEM. */
static inline uint32_t texture_row_bytes(const htx_image *image)
{
    return ((image->width << image->size) + 1) / 2;
}

static inline uint32_t texture_tmem_row_bytes(const htx_image *image)
{
    /* Half of each 32-bit texel goes in each half of TMEM. */
    return ((texture_row_bytes(image) >> (image->size == HTX_32BIT)) + 7) & ~7U;
}

static inline uint32_t texture_rows_in_tmem(const htx_image *image)
{
    bool has_half = image->format == HTX_CI || image->size == HTX_32BIT;
    return (has_half ? TMEM_BYTES / 2 : TMEM_BYTES) /
           (uint32_t)max32((int32_t)texture_tmem_row_bytes(image), 8);
}

htx_status htx_stage_check_begun(const htx_stage *stage);
htx_status htx_stage_check_paint(const htx_stage *stage, const htx_paint *paint);

/* NULL, with a message for HTX_ERR_LIMIT, if the stage is full. */
stage_face *htx_stage_new_face(htx_stage *stage);

/* False, with nothing emitted, unless the face is a sprite that a texture rectangle can draw. */
bool htx_stage_emit_rectangle(const htx_stage *stage, htx_commands *commands,
                              const stage_face *face);

/* Clips the face, and emits its triangles. The RDP's state is already set for it. */
void htx_stage_emit_face(const htx_stage *stage, htx_commands *commands, const stage_face *face);

#endif
