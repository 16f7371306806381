/* The input is a stored mesh. Whatever is read must be fit to refine, store again and draw. */
#include "tests/fuzz/fuzz.h"

#include <halftexel/stage.h>

static void draw(const htx_mesh *mesh, size_t look)
{
    static htx_context *context;
    static htx_stage *stage;
    if (!context)
        REQUIRE(htx_create(&(htx_desc){.rdram_size = 4096}, &context) == HTX_OK &&
                htx_stage_create(context, NULL, &stage) == HTX_OK);
    const htx_view view = {.eye.z = 4, .up.y = 1, .scale = 8, .near_z = 1, .far_z = 9};
    const htx_stage_texture texture = {.image = {2048, 8, 8, HTX_RGBA, HTX_16BIT}};
    const htx_object object = {mesh, .paint.texture = look & 1 ? &texture : NULL,
                               .shading = look & 2 ? HTX_GOURAUD : HTX_FLAT, .wireframe = look & 4};
    REQUIRE(htx_stage_begin(stage, &(htx_image){0, 8, 8, HTX_RGBA, HTX_16BIT}, &view) == HTX_OK);
    (void)htx_stage_add_model(stage, &(htx_cluster){.object = &object}); /* it may be too far off */
    REQUIRE(htx_stage_flush(stage) == HTX_OK);
}

static void check_and_free(htx_mesh *mesh)
{
    for (size_t i = 0; i < 4U * mesh->quad_count; i++)
        REQUIRE(mesh->quads[i / 4].vertex[i % 4] < mesh->vertex_count);
    size_t size = htx_mesh_stored_size(mesh);
    void *bytes = malloc(size);
    REQUIRE(htx_mesh_encode(mesh, bytes, size, NULL) == HTX_OK);
    free(bytes);
    htx_mesh_free(mesh);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    htx_mesh *mesh = NULL;
    htx_mesh *refined = NULL;
    const char *why = NULL;
    if (htx_mesh_decode(data, size, &mesh, &why) != HTX_OK) {
        REQUIRE(why && *why);
        return 0;
    }
    htx_status status = htx_mesh_refine(mesh, size % 3, &refined, NULL);
    REQUIRE(status == HTX_OK || status == HTX_ERR_LIMIT);
    if (status == HTX_OK)
        check_and_free(refined);
    draw(mesh, size);
    check_and_free(mesh);
    return 0;
}
