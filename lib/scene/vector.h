/* Vector arithmetic. */
#ifndef HTX_SCENE_VECTOR_H
#define HTX_SCENE_VECTOR_H

#include "lib/scene/arithmetic.h"

#include <halftexel/mesh.h>

#include <float.h>

static inline htx_vec3 vec_add(htx_vec3 a, htx_vec3 b)
{
    return (htx_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline htx_vec3 vec_subtract(htx_vec3 a, htx_vec3 b)
{
    return (htx_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline htx_vec3 vec_scale(htx_vec3 a, float factor)
{
    return (htx_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline float vec_dot(htx_vec3 a, htx_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline htx_vec3 vec_cross(htx_vec3 a, htx_vec3 b)
{
    return (htx_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Zero if the vector has no direction. */
static inline htx_vec3 vec_unit(htx_vec3 a)
{
    double square = (double)a.x * a.x + (double)a.y * a.y + (double)a.z * a.z;
    if (!(square > 0 && square <= DBL_MAX))
        return (htx_vec3){0};
    double inverse = inverse_root(square);
    return (htx_vec3){(float)(a.x * inverse), (float)(a.y * inverse), (float)(a.z * inverse)};
}

static inline bool vec_is_tame(htx_vec3 a)
{
    return is_tame(a.x) && is_tame(a.y) && is_tame(a.z);
}

/* Twice as long as the quad's area, which need not be flat. */
static inline htx_vec3 quad_normal(const htx_vec3 *vertices, const htx_quad *quad)
{
    const uint16_t *at = quad->vertex;
    return vec_cross(vec_subtract(vertices[at[2]], vertices[at[0]]),
                     vec_subtract(vertices[at[3]], vertices[at[1]]));
}

static inline bool quad_is_within(const htx_quad *quad, uint32_t vertex_count)
{
    const uint16_t *at = quad->vertex;
    return at[0] < vertex_count && at[1] < vertex_count && at[2] < vertex_count &&
           at[3] < vertex_count;
}

/* Turns, then moves. */
typedef struct htx_transform {
    htx_vec3 rows[3], offset;
} htx_transform;

static inline htx_vec3 transform_direction(const htx_transform *by, htx_vec3 a)
{
    return (htx_vec3){vec_dot(by->rows[0], a), vec_dot(by->rows[1], a), vec_dot(by->rows[2], a)};
}

/* By the transpose, which undoes a turn. */
static inline htx_vec3 transform_back(const htx_transform *by, htx_vec3 a)
{
    return vec_add(vec_add(vec_scale(by->rows[0], a.x), vec_scale(by->rows[1], a.y)),
                   vec_scale(by->rows[2], a.z));
}

static inline htx_vec3 transform_point(const htx_transform *by, htx_vec3 a)
{
    return vec_add(transform_direction(by, a), by->offset);
}

#endif
