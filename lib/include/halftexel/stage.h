/* 3D models made of sprites, after the Sega Saturn's SPR_3 library, drawn with RDP commands.
 *
 * A stage collects the faces of models and 2D sprites in priority buckets, and then paints them
 * from back to front, with no depth buffer. Space is right-handed, and angles are in radians. */
#ifndef HALFTEXEL_STAGE_H
#define HALFTEXEL_STAGE_H

#include <halftexel/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    HTX_STAGE_SIDE_MAX = 1023, /* pixels of the screen, or texels of a texture */
    HTX_STAGE_BUCKETS_MAX = 1 << 16,
    HTX_STAGE_FACES_MAX = 1 << 20,
    HTX_MODEL_CLUSTERS_MAX = 1024,
    HTX_CLUSTER_OBJECTS_MAX = 1024
};

/* Texels in RDRAM, as `halftexel texture` writes them, in any format but YUV. Those with less than
 * half alpha are not drawn; HTX_I has no alpha. Addresses are multiples of 8. */
typedef struct htx_stage_texture {
    htx_image image;
    uint32_t tlut_address; /* for HTX_CI: 16 or 256 RGBA16 colours */
} htx_stage_texture;

typedef enum htx_draw_mode {
    HTX_DRAW_REPLACE,
    HTX_DRAW_SHADOW, /* halves the brightness of what is behind */
    HTX_DRAW_HALF_LUMINANCE,
    HTX_DRAW_HALF_TRANSPARENT,
    HTX_DRAW_MESH /* every other pixel, as a chessboard. It thins out with a texel's alpha */
} htx_draw_mode;

/* A texture's top left goes on a quad's first vertex, and its bottom left on the second. */
typedef struct htx_paint {
    uint32_t color;                   /* 0xRRGGBB, if there is no texture */
    const htx_stage_texture *texture; /* must last until the flush */
    htx_draw_mode mode;
} htx_paint;

typedef enum htx_shading { HTX_UNLIT, HTX_FLAT, HTX_GOURAUD } htx_shading;

/* Which depth of a face chooses its bucket. */
typedef enum htx_sort_key { HTX_SORT_MEAN, HTX_SORT_NEAREST, HTX_SORT_FARTHEST } htx_sort_key;

/* The axes in the order that a cluster is turned about them. */
typedef enum htx_rotation_order {
    HTX_ROTATE_XYZ,
    HTX_ROTATE_XZY,
    HTX_ROTATE_YXZ,
    HTX_ROTATE_YZX,
    HTX_ROTATE_ZXY,
    HTX_ROTATE_ZYX
} htx_rotation_order;

typedef struct htx_cluster htx_cluster;
typedef struct htx_object htx_object;

/* A vertex of a mesh, with its normal, as a cluster of the same model places it. */
typedef struct htx_anchor {
    const htx_cluster *cluster;
    const htx_mesh *mesh;
    uint16_t vertex;
} htx_anchor;

struct htx_object {
    const htx_mesh *mesh;
    htx_paint paint;
    const htx_paint *face_paints; /* if set, one for each quad, in place of `paint` */
    htx_shading shading;
    htx_sort_key sort_key;
    bool two_sided;
    bool wireframe; /* outlines alone, in the paint's colour */

    /* If set, this is a connecting object: it has an anchor for each vertex, and its own mesh needs
     * no vertices or normals. It may be anywhere in the model. */
    const htx_anchor *anchors;

    const htx_object *next;
};

struct htx_cluster {
    htx_vec3 position, angle; /* within the parent: turned first, then moved */
    htx_rotation_order order;
    const htx_object *object; /* the first of a chain */
    const htx_cluster *child; /* the first of a chain */
    const htx_cluster *next;  /* the next with the same parent */

    /* If set, is given the world coordinates of each of this cluster's objects. They last until it
     * returns. It may call htx_stage_project(), and nothing else on the stage. */
    void (*on_world)(const htx_cluster *cluster, const htx_object *object,
                     const htx_vec3 *vertices);
    void *user;
};

/* An upright rectangle of the screen. A negative width or height flips the picture in place. */
typedef struct htx_stage_sprite {
    float x, y, width, height;
    htx_paint paint;
    uint32_t bucket; /* 0 is in front */
} htx_stage_sprite;

typedef struct htx_view {
    htx_vec3 eye, target, up;
    float scale;         /* pixels for one unit, at a distance of 1 */
    float near_z, far_z; /* nearer is cut off. The buckets divide this range evenly */
} htx_view;

typedef struct htx_stage_desc {
    uint32_t buckets;   /* 0: 4096 */
    uint32_t faces_max; /* between flushes. 0: 16384 */
} htx_stage_desc;

typedef struct htx_stage htx_stage;

/* Failures leave their message in the context, which must outlive the stage. `desc` may be NULL.
 * On failure *stage is NULL. */
HTX_API htx_status htx_stage_create(htx_context *context, const htx_stage_desc *desc,
                                    htx_stage **stage);
HTX_API void htx_stage_destroy(htx_stage *stage);

/* Starts a frame on an RGBA16 or RGBA32 image, with nothing in the buckets. */
HTX_API htx_status htx_stage_begin(htx_stage *stage, const htx_image *screen, const htx_view *view);

/* Lights the models that are added from now on. `toward` points at the light, and `ambient`, from 0
 * to 1, is the brightness of a face turned away. At first they are (0, 0, 1) and 0.25. */
HTX_API htx_status htx_stage_set_light(htx_stage *stage, htx_vec3 toward, float ambient);

/* Adds the faces of `root`, its children and the clusters after it: parents before children, and
 * chains in order. Within a bucket, what is added later is painted later.
 *
 * A failure adds nothing. HTX_ERR_ARGUMENT for an index out of range, a cycle, a cluster with two
 * parents, or a texture that TMEM cannot hold. */
HTX_API htx_status htx_stage_add_model(htx_stage *stage, const htx_cluster *root);

/* A sprite's texture may be larger than TMEM. */
HTX_API htx_status htx_stage_add_sprite(htx_stage *stage, const htx_stage_sprite *sprite);

/* Sets the sprite's x, y and bucket to those of a point in the world. False, with nothing set, if
 * the point is nearer than near_z. */
HTX_API bool htx_stage_project(const htx_stage *stage, htx_vec3 point, htx_stage_sprite *sprite);

/* Paints the buckets over what the screen holds, and empties them. */
HTX_API htx_status htx_stage_flush(htx_stage *stage);

#ifdef __cplusplus
}
#endif
#endif
