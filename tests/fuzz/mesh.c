/* The input is a stored mesh. Whatever is read must be refinable, and storable again. */
#include "tests/fuzz/fuzz.h"

#include <halftexel/mesh.h>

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
    check_and_free(mesh);
    return 0;
}
