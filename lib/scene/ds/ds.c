/* A DS scene: its checks, and the order in which its parts are painted. */
#include "lib/scene/ds/ds.h"

static htx_status check_memory(htx_context *context, const htx_image *screen, uint32_t work_address)
{
    if (screen->format != HTX_RGBA || screen->size != HTX_16BIT)
        return htx_fail(htx_error_of(context), HTX_ERR_ARGUMENT,
                        "screen at 0x%06x: it is not RGBA16", screen->address);
    htx_status status = htx_check_target(context, screen, HTX_DS_WIDTH_MAX, HTX_DS_SCREEN_MAX);
    if (status == HTX_OK)
        status = htx_check_range(context, "work area", work_address, HTX_DS_WORK_SIZE);
    if (status == HTX_OK && screen->address < work_address + HTX_DS_WORK_SIZE &&
        work_address < screen->address + screen->width * screen->height * 2)
        return htx_fail(htx_error_of(context), HTX_ERR_ARGUMENT,
                        "work area at 0x%06x: it overlaps the screen at 0x%06x", work_address,
                        screen->address);
    return status;
}

htx_status htx_ds_draw(htx_context *context, const htx_ds_scene *scene, const htx_image *screen,
                       uint32_t work_address)
{
    ds_painter painter;
    painter.scene = scene;
    painter.width = (int32_t)screen->width;
    painter.height = (int32_t)screen->height;
    painter.work_address = work_address;
    commands_begin(&painter.commands, context);

    htx_status status = check_memory(context, screen, work_address);
    for (unsigned i = 0; i < HTX_DS_LAYERS && status == HTX_OK; i++)
        if (scene->layers[i].map)
            status = htx_ds_check_layer(&painter, i);
    if (status == HTX_OK && scene->sprites.oam)
        status = htx_ds_check_sprites(&painter);
    if (status != HTX_OK)
        return status;

    htx_ds_begin(&painter, screen);
    for (unsigned priority = 4; priority--;) {
        for (unsigned i = HTX_DS_LAYERS; i--;)
            if (scene->layers[i].map && scene->layers[i].priority == priority)
                htx_ds_paint_layer(&painter, i);
        if (scene->sprites.oam)
            htx_ds_paint_sprites(&painter, priority);
    }
    return htx_commands_submit(&painter.commands);
}
