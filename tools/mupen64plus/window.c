/* The core makes the window and its OpenGL context. */
#include "window.h"

#include <string.h>

enum { SIDE_MAX = 16384, FIELDS_BEFORE_RESIZE = 10, FAST_FORWARD_PERCENT = 250 };

static struct {
    bool open;
    int width, height;
    int fields_to_resize; /* 0 if the core knows the size */
} window;

static bool set_video_mode(const settings *chosen)
{
    if (core.VidExt_Init() != M64ERR_SUCCESS)
        return false;
    core.VidExt_GL_SetAttribute(M64P_GL_DOUBLEBUFFER, 1);
    core.VidExt_GL_SetAttribute(M64P_GL_SWAP_CONTROL, chosen->vertical_sync);
    if (core.VidExt_SetVideoMode(chosen->width, chosen->height, 0,
                                 chosen->fullscreen ? M64VIDEO_FULLSCREEN : M64VIDEO_WINDOWED,
                                 M64VIDEOFLAG_SUPPORT_RESIZING) != M64ERR_SUCCESS) {
        core.VidExt_Quit();
        return false;
    }
    core.VidExt_SetCaption("Mupen64Plus: halftexel");
    if (painter_start())
        return true;
    core.VidExt_Quit();
    return false;
}

static bool set_size(int width, int height)
{
    if (width < 1 || width > SIDE_MAX || height < 1 || height > SIDE_MAX) {
        say(M64MSG_ERROR, "The window cannot be %dx%d: each side is from 1 to %d", width, height,
            SIDE_MAX);
        return false;
    }
    window.width = width;
    window.height = height;
    return true;
}

bool window_open(const settings *chosen)
{
    if (!set_size(chosen->width, chosen->height))
        return false;
    window.open = chosen->window && set_video_mode(chosen);
    if (chosen->window && !window.open)
        say(M64MSG_WARNING, "Running without a window");
    return true;
}

void window_close(void)
{
    if (window.open) {
        painter_stop();
        core.VidExt_Quit();
    }
    memset(&window, 0, sizeof window);
}

/* The largest 4:3 that fits, in the middle. */
static area picture_area(void)
{
    int width = window.width < window.height * 4 / 3 ? window.width : window.height * 4 / 3;
    int height = width * 3 / 4;
    return (area){(window.width - width) / 2, (window.height - height) / 2, width, height};
}

static int core_state(m64p_core_param which)
{
    int value = 0;
    core.CoreDoCommand(M64CMD_CORE_STATE_QUERY, (int)which, &value);
    return value;
}

/* A resize makes the core empty its on-screen display. If that held "Paused" or "Fast Forward", the
 * core later removes it again and crashes. So we wait until the game has run normally for longer
 * than a step of one frame takes. */
static void resize_when_safe(void)
{
    if (core_state(M64CORE_EMU_STATE) == M64EMU_PAUSED ||
        core_state(M64CORE_SPEED_FACTOR) == FAST_FORWARD_PERCENT)
        window.fields_to_resize = FIELDS_BEFORE_RESIZE;
    if (--window.fields_to_resize)
        return;
    painter_stop(); /* there may be a new context */
    core.VidExt_ResizeWindow(window.width, window.height);
    painter_start();
}

void window_draw(const picture *shown)
{
    if (!window.open)
        return;
    if (window.fields_to_resize)
        resize_when_safe();
    painter_draw(shown, picture_area(), (area){0, 0, window.width, window.height});
}

void window_swap(void)
{
    if (window.open)
        core.VidExt_GL_SwapBuffers();
}

/* Front ends size their buffers by the window, so the picture is scaled to it. */
void window_read(const picture *shown, uint8_t *rgb, int *width, int *height)
{
    *width = window.width;
    *height = window.height;
    if (!rgb)
        return;
    memset(rgb, 0, (size_t)3 * (size_t)window.width * (size_t)window.height);
    area to = picture_area();
    for (int y = 0; y < to.height && shown->height; y++) {
        const uint8_t *row =
            shown->pixels + (size_t)4 * (size_t)(y * shown->height / to.height * shown->width);
        uint8_t *out = rgb + 3 * ((to.y + to.height - 1 - y) * window.width + to.x);
        for (int x = 0; x < to.width; x++)
            memcpy(out + 3 * x, row + 4 * (x * shown->width / to.width), 3);
    }
}

EXPORT void CALL ChangeWindow(void)
{
    if (window.open)
        core.VidExt_ToggleFullScreen();
}

EXPORT void CALL ResizeVideoOutput(int width, int height)
{
    if ((width != window.width || height != window.height) && set_size(width, height))
        window.fields_to_resize = FIELDS_BEFORE_RESIZE;
}

EXPORT void CALL MoveScreen(int x, int y)
{
    (void)x, (void)y;
}
