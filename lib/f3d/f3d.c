/* The 3D microcodes as one family. */
#include "lib/f3d/triangles.h"

static const htx_build *build(size_t index)
{
    size_t earlier = 0;
    while (htx_first_build(earlier))
        earlier++;
    const htx_f3d_build *found =
        index < earlier ? htx_first_build(index) : htx_f3dex2_build(index - earlier);
    return found ? &found->build : NULL;
}

static void begin_task(void *family)
{
    htx_f3d_kept *kept = family;
    kept->view = (htx_f3d_view){.w_scale_0_16 = 0xFFFF};
    kept->matrix_stack = 0;
}

static void complete(void *f3d)
{
    htx_f3d_write_triangles(f3d);
}

static void run(void *family)
{
    htx_f3d_kept *kept = family;
    htx_output *output = &kept->gbi->output;
    const htx_f3d_build *row = (const htx_f3d_build *)kept->gbi->build;
    htx_f3d f3d = {kept->gbi, kept->kernels, kept->view, .matrix_stack = kept->matrix_stack};
    f3d.view.traits = f3d.queue.traits = row->traits;
    for (size_t slot = 0; slot < FIRST_CUT; slot++)
        f3d.vertices.code[slot] = NEVER_LOADED;

    output->complete = complete;
    output->family = &f3d;
    row->walk(&f3d);
    htx_f3d_write_triangles(&f3d);
    output->complete = NULL;
    output->family = NULL;
    kept->view = f3d.view;
    kept->matrix_stack = f3d.matrix_stack;
}

const htx_family htx_f3d_family = {build, begin_task, run};

bool htx_f3d_refuse(htx_f3d *f3d, const char *cause)
{
    htx_output_fail(&f3d->gbi->output, HTX_ERR_COMMAND, "%s", cause);
    return false;
}

bool htx_f3d_refuse_overwrite(htx_f3d *f3d)
{
    return htx_f3d_refuse(f3d, "it would overwrite other data of the microcode's");
}

bool htx_f3d_fits(htx_f3d *f3d, uint32_t offset, uint32_t size, size_t room)
{
    return (offset % 4 == 0 && offset + size <= room) || htx_f3d_refuse_overwrite(f3d);
}

void htx_f3d_write_bytes(htx_f3d *f3d, void *to, size_t room, uint32_t offset,
                         const uint32_t *words, uint32_t size)
{
    if (htx_f3d_fits(f3d, offset, size, room))
        memcpy((uint8_t *)to + offset, words, size);
}

void htx_f3d_reset_planes(htx_f3d_view *view, uint32_t ratio)
{
    uint32_t minus = (uint16_t)-ratio;
    uint32_t z_in_near_plane = view->traits & F3D_NO_NEAR_PLANE ? 0 : 1 << 16;
    const uint32_t planes[PLANES][2] = {
        [PLANE_LEFT] = {1 << 16, ratio},  [PLANE_BOTTOM] = {1, ratio},
        [PLANE_RIGHT] = {1 << 16, minus}, [PLANE_TOP] = {1, minus},
        [PLANE_FAR] = {0, 0x1FFFF},       [PLANE_NEAR] = {0, z_in_near_plane | 1}};
    memcpy(view->planes, planes, sizeof planes);
}
