/* The core makes the window and its OpenGL context. This keeps to OpenGL 2.0's fixed functions,
 * which the core's on-screen display needs too, and sets all its state for each picture, since a
 * resize may bring a new context. */
#include "window.h"

#include <GL/gl.h>
#include <string.h>

enum { SIDE_MAX = 16384 };

static struct {
    bool open;
    int width, height;
    uint32_t texture_height;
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
    return true;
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
    window.texture_height = 0;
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
    if (window.open)
        core.VidExt_Quit();
    window.open = false;
}

typedef struct area {
    int x, y, width, height;
} area;

/* The largest 4:3 that fits, in the middle. */
static area picture_area(void)
{
    int width = window.width < window.height * 4 / 3 ? window.width : window.height * 4 / 3;
    int height = width * 3 / 4;
    return (area){(window.width - width) / 2, (window.height - height) / 2, width, height};
}

static void upload(const uint8_t *pixels, uint32_t height)
{
    if (window.texture_height != height) {
        window.texture_height = height;
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, HTX_PICTURE_WIDTH, (GLsizei)height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, NULL);
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, HTX_PICTURE_WIDTH, (GLsizei)height, GL_RGBA,
                    GL_UNSIGNED_BYTE, pixels);
}

void window_draw(const picture *shown)
{
    if (!window.open)
        return;
    /* At a whole multiple of the picture's size it stays sharp. */
    area to = picture_area();
    bool whole = to.width % HTX_PICTURE_WIDTH == 0 && to.height % (int)shown->height == 0;
    GLint filter = whole ? GL_NEAREST : GL_LINEAR;

    upload(shown->rows[0], shown->height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE);
    glEnable(GL_TEXTURE_2D);

    glClear(GL_COLOR_BUFFER_BIT);
    glViewport(to.x, to.y, to.width, to.height);
    glBegin(GL_TRIANGLE_STRIP);
    for (int corner = 0; corner < 4; corner++) {
        glTexCoord2i(corner % 2, corner / 2);
        glVertex2i(corner % 2 * 2 - 1, 1 - corner / 2 * 2);
    }
    glEnd();
    glViewport(0, 0, window.width, window.height); /* for the on-screen display */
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
        const uint8_t *row = shown->rows[y * (int)shown->height / to.height];
        uint8_t *out = rgb + 3 * ((to.y + to.height - 1 - y) * window.width + to.x);
        for (int x = 0; x < to.width; x++)
            memcpy(out + 3 * x, row + 4 * (x * HTX_PICTURE_WIDTH / to.width), 3);
    }
}

EXPORT void CALL ChangeWindow(void)
{
    if (window.open)
        core.VidExt_ToggleFullScreen();
}

EXPORT void CALL ResizeVideoOutput(int width, int height)
{
    if (set_size(width, height) && window.open)
        core.VidExt_ResizeWindow(width, height);
}

EXPORT void CALL MoveScreen(int x, int y)
{
    (void)x, (void)y;
}
