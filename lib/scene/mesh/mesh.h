/* Meshes that the library allocates. */
#ifndef HTX_SCENE_MESH_MESH_H
#define HTX_SCENE_MESH_MESH_H

#include "lib/scene/vector.h"

/* One allocation: a mesh, and its arrays again so that they can be written. */
typedef struct htx_owned_mesh {
    htx_mesh mesh;
    htx_vec3 *vertices, *normals;
    htx_quad *quads;
} htx_owned_mesh;

/* Zeroed. NULL if there is no memory. */
htx_owned_mesh *htx_mesh_allocate(uint16_t vertex_count, uint16_t quad_count);

/* Computes the normals, and gives the mesh as users have it. */
htx_mesh *htx_mesh_complete(htx_owned_mesh *owned);

/* What is wrong with the mesh, or NULL. */
const char *htx_mesh_fault(const htx_mesh *mesh);

static inline htx_status mesh_fail(const char **why, htx_status status, const char *cause)
{
    if (why)
        *why = cause;
    return status;
}

#endif
