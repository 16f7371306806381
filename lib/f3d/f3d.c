/* The 3D microcodes as one family. */
#include "lib/f3d/triangles.h"

static const htx_build *build(size_t index)
{
    const htx_f3d_build *found = htx_f3dex2_build(index);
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
