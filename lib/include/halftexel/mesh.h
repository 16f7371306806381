/* Quad meshes: storing them in a byte a coordinate, and refining them into bicubic surfaces.
 *
 * These functions need no context. On failure they point *why, unless `why` is NULL, at a constant
 * line that names the cause, and set *mesh or *refined to NULL. */
#ifndef HALFTEXEL_MESH_H
#define HALFTEXEL_MESH_H

#include <halftexel/halftexel.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { HTX_MESH_MAX = 65535 }; /* vertices, and also quads */

typedef struct htx_vec3 {
    float x, y, z;
} htx_vec3;

/* Vertex numbers, anticlockwise as seen from the front. A triangle repeats one of its three. */
typedef struct htx_quad {
    uint16_t vertex[4];
} htx_quad;

typedef struct htx_mesh {
    const htx_vec3 *vertices;
    const htx_vec3 *normals; /* of unit length, one a vertex. Only Gouraud shading needs them */
    const htx_quad *quads;
    uint16_t vertex_count, quad_count;
} htx_mesh;

/* The bytes that a stored mesh takes: 28, then 3 a vertex and 8 a quad. */
HTX_API size_t htx_mesh_stored_size(const htx_mesh *mesh);

/* Stores the vertices and quads. Each coordinate is one signed byte, a number of steps from the
 * vertex before. The step is 1/126 of the longest such move, and no coordinate is off by more than
 * half a step. */
HTX_API htx_status htx_mesh_encode(const htx_mesh *mesh, void *bytes, size_t size,
                                   const char **why);

/* Reads a stored mesh, and computes its normals. HTX_ERR_FORMAT if it is damaged or cut short, and
 * HTX_ERR_VERSION if it comes from a later version. */
HTX_API htx_status htx_mesh_decode(const void *bytes, size_t size, htx_mesh **mesh,
                                   const char **why);

/* Subdivides `level` times by the Catmull-Clark rules, which tend to the bicubic B-spline surface
 * of the mesh, and computes normals. Level 0 gives a copy with normals. Each level puts, in each
 * quad's place, one for each of its corners. HTX_ERR_LIMIT past HTX_MESH_MAX. */
HTX_API htx_status htx_mesh_refine(const htx_mesh *mesh, unsigned level, htx_mesh **refined,
                                   const char **why);

/* Frees what htx_mesh_decode() or htx_mesh_refine() made. */
HTX_API void htx_mesh_free(htx_mesh *mesh);

#ifdef __cplusplus
}
#endif
#endif
