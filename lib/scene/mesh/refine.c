/* Catmull-Clark subdivision. A finer mesh has the old vertices, moved; then a point for each face;
 * then one for each edge. An edge that has not exactly two faces is a border, and becomes a cubic
 * B-spline curve. */
#include "lib/scene/mesh/mesh.h"

#include <stdlib.h>

/* From one corner of a face to the next. */
typedef struct side {
    uint16_t low, high; /* its vertices */
    uint32_t corner;    /* four times the face, plus 0 to 3 */
} side;

/* What lies round a vertex. */
typedef struct ring {
    htx_vec3 face_points, neighbors, border_neighbors; /* sums */
    uint32_t faces, edges, border_edges;
} ring;

typedef struct scratch {
    side *sides; /* sorted, so that those of one edge are together */
    size_t side_count;
    uint16_t *edge_points; /* for each corner, that of the side that leaves it */
    ring *rings;
} scratch;

/* A triangle's repeated vertex counts once. */
static bool is_corner(const htx_quad *quad, size_t k)
{
    return quad->vertex[k] != quad->vertex[(k + 1) % 4];
}

static int compare_edges(const side *a, const side *b)
{
    return a->low != b->low ? a->low - b->low : a->high - b->high;
}

/* The order is total, so that sums come out the same with every qsort. */
static int compare_sides(const void *first, const void *second)
{
    const side *a = first, *b = second;
    int order = compare_edges(a, b);
    return order ? order : (int)a->corner - (int)b->corner;
}

/* Returns the number of edges. */
static size_t sort_sides(const htx_mesh *mesh, scratch *work)
{
    for (uint32_t corner = 0; corner < 4U * mesh->quad_count; corner++) {
        const htx_quad *quad = &mesh->quads[corner / 4];
        uint16_t from = quad->vertex[corner % 4], to = quad->vertex[(corner + 1) % 4];
        if (from != to)
            work->sides[work->side_count++] =
                from < to ? (side){from, to, corner} : (side){to, from, corner};
    }
    qsort(work->sides, work->side_count, sizeof(side), compare_sides);
    size_t edges = 0;
    for (size_t i = 0; i < work->side_count; i++)
        edges += i == 0 || compare_edges(&work->sides[i - 1], &work->sides[i]);
    return edges;
}

static void place_face_points(const htx_mesh *mesh, scratch *work, htx_vec3 *face_points)
{
    for (size_t i = 0; i < mesh->quad_count; i++) {
        const htx_quad *quad = &mesh->quads[i];
        htx_vec3 sum = {0};
        float corners = 0;
        for (size_t k = 0; k < 4; k++)
            if (is_corner(quad, k)) {
                sum = vec_add(sum, mesh->vertices[quad->vertex[k]]);
                corners++;
            }
        face_points[i] = vec_scale(sum, corners > 0 ? 1 / corners : 0);
        for (size_t k = 0; k < 4; k++)
            if (is_corner(quad, k)) {
                ring *around = &work->rings[quad->vertex[k]];
                around->face_points = vec_add(around->face_points, face_points[i]);
                around->faces++;
            }
    }
}

static void add_neighbor(ring *around, htx_vec3 neighbor, bool is_border)
{
    around->neighbors = vec_add(around->neighbors, neighbor);
    around->edges++;
    if (is_border) {
        around->border_neighbors = vec_add(around->border_neighbors, neighbor);
        around->border_edges++;
    }
}

static void place_edge_points(const htx_mesh *mesh, scratch *work, htx_vec3 *points)
{
    const htx_vec3 *face_points = points + mesh->vertex_count;
    uint16_t number = (uint16_t)(mesh->vertex_count + mesh->quad_count);
    for (size_t i = 0; i < work->side_count; number++) {
        const side *edge = &work->sides[i];
        size_t faces = 0;
        for (; i < work->side_count && !compare_edges(edge, &work->sides[i]); i++, faces++)
            work->edge_points[work->sides[i].corner] = number;

        htx_vec3 low = mesh->vertices[edge->low], high = mesh->vertices[edge->high];
        htx_vec3 sum = vec_add(low, high);
        if (faces == 2)
            sum = vec_add(
                sum, vec_add(face_points[edge[0].corner / 4], face_points[edge[1].corner / 4]));
        points[number] = vec_scale(sum, faces == 2 ? 0.25F : 0.5F);
        add_neighbor(&work->rings[edge->low], high, faces != 2);
        add_neighbor(&work->rings[edge->high], low, faces != 2);
    }
}

static htx_vec3 moved_vertex(htx_vec3 vertex, const ring *around)
{
    if (around->border_edges == 2 && around->edges > 2)
        return vec_add(vec_scale(vertex, 0.75F), vec_scale(around->border_neighbors, 0.125F));
    if (around->border_edges || around->edges < 2)
        return vertex; /* a corner of the border */
    float n = (float)around->edges;
    htx_vec3 means = vec_add(vec_scale(around->face_points, 1 / (float)around->faces),
                             vec_scale(around->neighbors, 1 / n));
    return vec_scale(vec_add(means, vec_scale(vertex, n - 2)), 1 / n);
}

/* A finer quad has the old corner in the place that it had, so that textures stay upright. */
static void split_quads(const htx_mesh *mesh, const scratch *work, htx_quad *out)
{
    for (size_t i = 0; i < mesh->quad_count; i++)
        for (size_t k = 0; k < 4; k++) {
            const htx_quad *quad = &mesh->quads[i];
            if (!is_corner(quad, k))
                continue;
            size_t before = (k + 3) % 4;
            while (!is_corner(quad, before))
                before = (before + 3) % 4;
            out->vertex[k] = quad->vertex[k];
            out->vertex[(k + 1) % 4] = work->edge_points[4 * i + k];
            out->vertex[(k + 2) % 4] = (uint16_t)(mesh->vertex_count + i);
            out->vertex[(k + 3) % 4] = work->edge_points[4 * i + before];
            out++;
        }
}

static htx_status subdivide_with(const htx_mesh *mesh, scratch *work, htx_owned_mesh **finer)
{
    size_t vertex_count = sort_sides(mesh, work) + mesh->vertex_count + mesh->quad_count;
    if (vertex_count > HTX_MESH_MAX || work->side_count > HTX_MESH_MAX)
        return HTX_ERR_LIMIT;
    *finer = htx_mesh_allocate((uint16_t)vertex_count, (uint16_t)work->side_count);
    if (!*finer)
        return HTX_ERR_NO_MEMORY;
    htx_vec3 *points = (*finer)->vertices;
    place_face_points(mesh, work, points + mesh->vertex_count);
    place_edge_points(mesh, work, points);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        points[i] = moved_vertex(mesh->vertices[i], &work->rings[i]);
    split_quads(mesh, work, (*finer)->quads);
    return HTX_OK;
}

/* Replaces *owned with the finer mesh, or with NULL on failure. */
static htx_status subdivide(htx_owned_mesh **owned)
{
    htx_owned_mesh *coarse = *owned;
    size_t corners = (size_t)4 * coarse->mesh.quad_count;
    scratch work = {.sides = calloc(corners, sizeof(side)),
                    .edge_points = calloc(corners, sizeof(uint16_t)),
                    .rings = calloc(coarse->mesh.vertex_count, sizeof(ring))};
    *owned = NULL;
    htx_status status = work.sides && work.edge_points && work.rings
                            ? subdivide_with(&coarse->mesh, &work, owned)
                            : HTX_ERR_NO_MEMORY;
    free(work.sides);
    free(work.edge_points);
    free(work.rings);
    free(coarse);
    return status;
}

htx_status htx_mesh_refine(const htx_mesh *mesh, unsigned level, htx_mesh **refined,
                           const char **why)
{
    *refined = NULL;
    const char *fault = htx_mesh_fault(mesh);
    if (fault)
        return mesh_fail(why, HTX_ERR_ARGUMENT, fault);

    htx_owned_mesh *owned = htx_mesh_allocate(mesh->vertex_count, mesh->quad_count);
    if (!owned)
        return mesh_fail(why, HTX_ERR_NO_MEMORY, htx_status_text(HTX_ERR_NO_MEMORY));
    for (size_t i = 0; i < mesh->vertex_count; i++)
        owned->vertices[i] = mesh->vertices[i];
    for (size_t i = 0; i < mesh->quad_count; i++)
        owned->quads[i] = mesh->quads[i];

    /* The quads grow fourfold a level, so the limit soon ends this. */
    for (; level && owned->mesh.quad_count; level--) {
        htx_status status = subdivide(&owned);
        if (status != HTX_OK)
            return mesh_fail(why, status,
                             status == HTX_ERR_LIMIT
                                 ? "the refined mesh would have over 65535 vertices or quads"
                                 : htx_status_text(status));
    }
    *refined = htx_mesh_complete(owned);
    return HTX_OK;
}
