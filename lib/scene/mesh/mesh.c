/* Allocating and checking meshes, and their stored form, which htx_mesh(3) describes. */
#include "lib/scene/mesh/mesh.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { MESH_VERSION = 1, STEPS_MAX = 126 }; /* rounding both ends of a move can add one step */
enum { AT_VERSION = 4, AT_VERTICES = 8, AT_QUADS = 10, AT_ORIGIN = 12, AT_STEP = 24, HEADER = 28 };
static const char magic[4] = {'H', 'T', 'X', 'M'};

htx_owned_mesh *htx_mesh_allocate(uint16_t vertex_count, uint16_t quad_count)
{
    htx_owned_mesh *owned = calloc(1, sizeof *owned + 2 * sizeof(htx_vec3) * vertex_count +
                                          sizeof(htx_quad) * quad_count);
    if (!owned)
        return NULL;
    owned->vertices = (htx_vec3 *)(owned + 1);
    owned->normals = owned->vertices + vertex_count;
    owned->quads = (htx_quad *)(owned->normals + vertex_count);
    owned->mesh =
        (htx_mesh){owned->vertices, owned->normals, owned->quads, vertex_count, quad_count};
    return owned;
}

void htx_mesh_free(htx_mesh *mesh)
{
    free(mesh);
}

htx_mesh *htx_mesh_complete(htx_owned_mesh *owned)
{
    for (size_t i = 0; i < owned->mesh.quad_count; i++) {
        const uint16_t *at = owned->quads[i].vertex;
        htx_vec3 normal = quad_normal(owned->vertices, &owned->quads[i]);
        for (size_t k = 0; k < 4; k++)
            if (at[k] != at[(k + 1) % 4])
                owned->normals[at[k]] = vec_add(owned->normals[at[k]], normal);
    }
    for (size_t i = 0; i < owned->mesh.vertex_count; i++)
        owned->normals[i] = vec_unit(owned->normals[i]);
    return &owned->mesh;
}

const char *htx_mesh_fault(const htx_mesh *mesh)
{
    if ((mesh->vertex_count && !mesh->vertices) || (mesh->quad_count && !mesh->quads))
        return "the mesh lacks its vertices or quads";
    for (size_t i = 0; i < mesh->vertex_count; i++)
        if (!vec_is_tame(mesh->vertices[i]))
            return "a coordinate is not a number, or is beyond 1e12";
    for (size_t i = 0; i < mesh->quad_count; i++)
        if (!quad_is_within(&mesh->quads[i], mesh->vertex_count))
            return "a quad names a vertex that the mesh lacks";
    return NULL;
}

size_t htx_mesh_stored_size(const htx_mesh *mesh)
{
    return HEADER + (size_t)3 * mesh->vertex_count + (size_t)8 * mesh->quad_count;
}

static void put(uint8_t *bytes, size_t size, uint32_t value)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

static uint32_t get(const uint8_t *bytes, size_t size)
{
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint32_t)bytes[i] << 8 * i;
    return value;
}

typedef union float_bits {
    float value;
    uint32_t bits;
} float_bits;

static float coordinate(const htx_vec3 *vertex, size_t axis)
{
    return (const float[]){vertex->x, vertex->y, vertex->z}[axis];
}

static float step_of(const htx_mesh *mesh)
{
    float longest = FLT_MIN * STEPS_MAX;
    for (size_t i = 1; i < mesh->vertex_count; i++) {
        htx_vec3 move = vec_subtract(mesh->vertices[i], mesh->vertices[i - 1]);
        for (size_t axis = 0; axis < 3; axis++) {
            float length = __builtin_fabsf(coordinate(&move, axis));
            longest = length > longest ? length : longest;
        }
    }
    return longest / STEPS_MAX;
}

htx_status htx_mesh_encode(const htx_mesh *mesh, void *bytes, size_t size, const char **why)
{
    const char *fault = htx_mesh_fault(mesh);
    if (fault)
        return mesh_fail(why, HTX_ERR_ARGUMENT, fault);
    if (size < htx_mesh_stored_size(mesh))
        return mesh_fail(why, HTX_ERR_ARGUMENT, "the buffer is too small for the mesh");

    uint8_t *out = bytes;
    float step = step_of(mesh);
    memcpy(out, magic, sizeof magic);
    put(out + AT_VERSION, 4, MESH_VERSION);
    put(out + AT_VERTICES, 2, mesh->vertex_count);
    put(out + AT_QUADS, 2, mesh->quad_count);
    put(out + AT_STEP, 4, (float_bits){step}.bits);
    for (size_t axis = 0; axis < 3; axis++) {
        float origin = mesh->vertex_count ? coordinate(mesh->vertices, axis) : 0;
        put(out + AT_ORIGIN + 4 * axis, 4, (float_bits){origin}.bits);
        /* Positions are rounded, not moves, so that errors do not add up. */
        int64_t last = 0;
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            int64_t steps =
                nearest_integer(((double)coordinate(&mesh->vertices[i], axis) - origin) / step);
            out[HEADER + 3 * i + axis] = (uint8_t)(steps - last);
            last = steps;
        }
    }
    out += HEADER + (size_t)3 * mesh->vertex_count;
    for (size_t i = 0; i < (size_t)4 * mesh->quad_count; i++)
        put(out + 2 * i, 2, mesh->quads[i / 4].vertex[i % 4]);
    return HTX_OK;
}

static void read_arrays(const uint8_t *in, htx_owned_mesh *owned)
{
    double step = (float_bits){.bits = get(in + AT_STEP, 4)}.value;
    int32_t steps[3] = {0};
    for (size_t i = 0; i < owned->mesh.vertex_count; i++) {
        float point[3];
        for (size_t axis = 0; axis < 3; axis++) {
            float origin = (float_bits){.bits = get(in + AT_ORIGIN + 4 * axis, 4)}.value;
            steps[axis] += (in[HEADER + 3 * i + axis] ^ 128) - 128;
            point[axis] = (float)(origin + step * steps[axis]);
        }
        owned->vertices[i] = (htx_vec3){point[0], point[1], point[2]};
    }
    in += HEADER + (size_t)3 * owned->mesh.vertex_count;
    for (size_t i = 0; i < (size_t)4 * owned->mesh.quad_count; i++)
        owned->quads[i / 4].vertex[i % 4] = (uint16_t)get(in + 2 * i, 2);
}

htx_status htx_mesh_decode(const void *bytes, size_t size, htx_mesh **mesh, const char **why)
{
    const uint8_t *in = bytes;
    *mesh = NULL;
    if (size >= sizeof magic && memcmp(in, magic, sizeof magic) != 0)
        return mesh_fail(why, HTX_ERR_FORMAT, "this is not a stored mesh");
    if (size < HEADER)
        return mesh_fail(why, HTX_ERR_FORMAT, "the mesh is cut short in its header");
    if (get(in + AT_VERSION, 4) > MESH_VERSION)
        return mesh_fail(why, HTX_ERR_VERSION, "the mesh comes from a later version");
    if (get(in + AT_VERSION, 4) == 0)
        return mesh_fail(why, HTX_ERR_FORMAT, "the mesh has no version");

    htx_mesh counts = {.vertex_count = (uint16_t)get(in + AT_VERTICES, 2),
                       .quad_count = (uint16_t)get(in + AT_QUADS, 2)};
    if (size < htx_mesh_stored_size(&counts))
        return mesh_fail(why, HTX_ERR_FORMAT, "the mesh is cut short");
    htx_owned_mesh *owned = htx_mesh_allocate(counts.vertex_count, counts.quad_count);
    if (!owned)
        return mesh_fail(why, HTX_ERR_NO_MEMORY, htx_status_text(HTX_ERR_NO_MEMORY));
    read_arrays(in, owned);
    const char *fault = htx_mesh_fault(&owned->mesh);
    if (fault) {
        free(owned);
        return mesh_fail(why, HTX_ERR_FORMAT, fault);
    }
    *mesh = htx_mesh_complete(owned);
    return HTX_OK;
}
