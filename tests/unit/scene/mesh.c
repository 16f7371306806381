/* Storing and refining meshes. */
#include "tests/support/scene.h"

#include <halftexel/mesh.h>

#include <math.h>

enum { SIDE = 7, POINTS = SIDE * SIDE, QUADS = (SIDE - 1) * (SIDE - 1) };
enum { STORED = 28 + 3 * POINTS + 8 * QUADS };

static htx_vec3 points[POINTS];
static htx_quad quads[QUADS];
static const htx_mesh hills = {points, NULL, quads, POINTS, QUADS};
static uint8_t stored[STORED];

/* Random heights over whole X and Y. */
static void set_up(void)
{
    uint64_t seed = 1;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            uint16_t at = (uint16_t)(y * SIDE + x);
            points[at] = (htx_vec3){(float)x, (float)y, scene_random_between(&seed, -1, 1)};
            if (x && y)
                quads[(y - 1) * (SIDE - 1) + x - 1] = (htx_quad){
                    {at, (uint16_t)(at - 1), (uint16_t)(at - 1 - SIDE), (uint16_t)(at - SIDE)}};
        }
    cr_assert_eq(htx_mesh_stored_size(&hills), STORED);
    cr_assert_eq(htx_mesh_encode(&hills, stored, STORED, NULL), HTX_OK);
}

TestSuite(mesh, .init = set_up);

Test(mesh, comes_back_within_half_a_step)
{
    htx_mesh *mesh = NULL;
    cr_assert_eq(htx_mesh_decode(stored, STORED, &mesh, NULL), HTX_OK);
    cr_assert_eq(mesh->vertex_count, POINTS);
    cr_assert_eq(mesh->quad_count, QUADS);
    cr_assert_arr_eq(mesh->quads, quads, sizeof quads);
    const float half_step = (SIDE - 1) / 126.0F / 2 * 1.001F;
    for (size_t i = 0; i < POINTS; i++) {
        cr_assert_float_eq(mesh->vertices[i].x, points[i].x, half_step);
        cr_assert_float_eq(mesh->vertices[i].y, points[i].y, half_step);
        cr_assert_float_eq(mesh->vertices[i].z, points[i].z, half_step);
        htx_vec3 normal = mesh->normals[i];
        cr_assert_gt(normal.z, 0);
        cr_assert_float_eq(hypotf(hypotf(normal.x, normal.y), normal.z), 1, 1e-6);
    }
    htx_mesh_free(mesh);
}

static void assert_not_decoded(size_t size, htx_status status, const char *words)
{
    htx_mesh *mesh = &(htx_mesh){0};
    const char *why = "";
    cr_assert_eq(htx_mesh_decode(stored, size, &mesh, &why), status);
    cr_assert_null(mesh);
    cr_assert(strstr(why, words), "%s", why);
}

Test(mesh, is_refused_at_every_shorter_length)
{
    for (size_t size = 0; size < STORED; size++)
        assert_not_decoded(size, HTX_ERR_FORMAT, "cut short");
}

Test(mesh, is_refused_if_damaged)
{
    stored[STORED - 2] = POINTS;
    assert_not_decoded(STORED, HTX_ERR_FORMAT, "names a vertex");
    memset(stored + 24, 0xFF, 4);
    assert_not_decoded(STORED, HTX_ERR_FORMAT, "not a number");
    stored[4] = 0;
    assert_not_decoded(STORED, HTX_ERR_FORMAT, "no version");
    stored[4] = 2;
    assert_not_decoded(STORED, HTX_ERR_VERSION, "later version");
    stored[0] = 'h';
    assert_not_decoded(STORED, HTX_ERR_FORMAT, "not a stored mesh");
}

Test(mesh, is_checked_before_it_is_stored_or_refined)
{
    htx_mesh *refined = NULL;
    cr_assert_eq(htx_mesh_encode(&hills, stored, STORED - 1, NULL), HTX_ERR_ARGUMENT);
    cr_assert_eq(htx_mesh_refine(&hills, UINT32_MAX, &refined, NULL), HTX_ERR_LIMIT);
    cr_assert_eq(htx_mesh_refine(&(htx_mesh){.quad_count = 1}, 1, &refined, NULL),
                 HTX_ERR_ARGUMENT);
    quads[3].vertex[2] = POINTS;
    cr_assert_eq(htx_mesh_encode(&hills, stored, STORED, NULL), HTX_ERR_ARGUMENT);
    cr_assert_eq(htx_mesh_refine(&hills, 1, &refined, NULL), HTX_ERR_ARGUMENT);
    cr_assert_null(refined);
}

static double cubic_basis(double distance)
{
    double outer = fmax(2 - fabs(distance), 0), inner = fmax(1 - fabs(distance), 0);
    return (pow(outer, 3) - 4 * pow(inner, 3)) / 6;
}

/* How far the mesh's inner part is from the B-spline surface. */
static double distance_at_level(unsigned level)
{
    htx_mesh *mesh = NULL;
    cr_assert_eq(htx_mesh_refine(&hills, level, &mesh, NULL), HTX_OK);
    cr_assert_eq(mesh->quad_count, QUADS << 2 * level);
    double worst = 0;
    for (const htx_vec3 *at = mesh->vertices; at < mesh->vertices + mesh->vertex_count; at++) {
        if (fminf(at->x, at->y) < 1 || fmaxf(at->x, at->y) > SIDE - 2)
            continue;
        double height = 0;
        for (const htx_vec3 *control = points; control < points + POINTS; control++)
            height +=
                control->z * cubic_basis(at->x - control->x) * cubic_basis(at->y - control->y);
        worst = fmax(worst, fabs(height - at->z));
    }
    htx_mesh_free(mesh);
    return worst;
}

Test(mesh, tends_to_the_bicubic_surface)
{
    /* Subdivision comes four times as near at each level. */
    double coarse = distance_at_level(0);
    cr_assert_gt(coarse, 0.1);
    for (unsigned level = 1; level <= 4; level++)
        cr_assert_lt(distance_at_level(level), coarse * 1.01 / (1 << 2 * level));
}

Test(mesh, of_triangles_stays_closed_and_faces_out)
{
    const htx_mesh tetrahedron = {
        (htx_vec3[]){{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}, NULL,
        (htx_quad[]){{{0, 1, 2, 2}}, {{0, 0, 2, 3}}, {{0, 3, 3, 1}}, {{1, 3, 2, 1}}}, 4, 4};
    htx_mesh *mesh = NULL;
    cr_assert_eq(htx_mesh_refine(&tetrahedron, 2, &mesh, NULL), HTX_OK);
    cr_assert_eq(mesh->quad_count, 48);
    cr_assert_eq(mesh->vertex_count, 48 + 2); /* by Euler's formula */
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        htx_vec3 at = mesh->vertices[i], normal = mesh->normals[i];
        cr_assert_gt(at.x * normal.x + at.y * normal.y + at.z * normal.z, 0);
    }
    htx_mesh_free(mesh);
}
