/* A mupen64plus front end with no display, for mupen64plus.sh. It gives the plugin one kind of
 * OpenGL context, pauses, resizes and goes on, and writes what the context then shows as a PPM.
 *
 * usage: front-end compatibility|core|es|gl2 ROM VIDEO-PLUGIN RSP-PLUGIN >OUT.ppm */
#define M64P_CORE_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <mupen64plus/m64p_common.h>
#include <mupen64plus/m64p_config.h>
#include <mupen64plus/m64p_frontend.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 640, HEIGHT = 480, PAUSE_AT = 3, LAST_SWAP = 30 };

static struct {
    const char *kind;
    EGLDisplay display;
    EGLConfig config;
    int width, height;
    int swaps;
    bool paused, written;
} video;

static void require(bool condition, const char *what)
{
    if (condition)
        return;
    (void)fprintf(stderr, "front-end: cannot %s\n", what);
    exit(1);
}

static bool is_kind(const char *kind)
{
    return strcmp(video.kind, kind) == 0;
}

static m64p_error start_video(void)
{
    video.display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_BIT | EGL_OPENGL_ES2_BIT,
                             EGL_RED_SIZE,
                             8,
                             EGL_NONE};
    EGLint count = 0;
    require(eglInitialize(video.display, NULL, NULL) &&
                eglBindAPI(is_kind("es") ? EGL_OPENGL_ES_API : EGL_OPENGL_API) &&
                eglChooseConfig(video.display, wanted, &video.config, 1, &count) && count,
            "start EGL");
    return M64ERR_SUCCESS;
}

/* Each size gets a new context, as with SDL 1. */
static m64p_error resize(int width, int height)
{
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE};
    const EGLint other[] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE};
    EGLSurface surface = eglCreatePbufferSurface(video.display, video.config, size);
    EGLContext context =
        eglCreateContext(video.display, video.config, NULL, is_kind("core") ? core : other);
    require(eglMakeCurrent(video.display, surface, surface, context), "make a context");
    video.width = width;
    video.height = height;
    return M64ERR_SUCCESS;
}

static m64p_error set_mode(int width, int height, int depth, int mode, int flags)
{
    (void)depth, (void)mode, (void)flags;
    return resize(width, height);
}

static m64p_error get_attribute(m64p_GLattr attribute, int *value)
{
    (void)attribute;
    /* Which makes the core keep its on-screen display out of contexts that cannot draw it. */
    *value = is_kind("core") || is_kind("es") ? M64P_GL_CONTEXT_PROFILE_CORE
                                              : M64P_GL_CONTEXT_PROFILE_COMPATIBILITY;
    return M64ERR_SUCCESS;
}

static void write_picture(void)
{
    static uint8_t rows[HEIGHT][WIDTH][4];
    require(video.width == WIDTH && video.height == HEIGHT, "see the new size");
    PFNGLREADPIXELSPROC read_pixels = (PFNGLREADPIXELSPROC)eglGetProcAddress("glReadPixels");
    read_pixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, rows);
    printf("P6 %d %d 255\n", WIDTH, HEIGHT);
    for (int y = HEIGHT - 1; y >= 0; y--)
        for (int x = 0; x < WIDTH; x++)
            (void)fwrite(rows[y][x], 1, 3, stdout);
    video.written = true;
}

/* The core swaps once more when it has paused. */
static m64p_error swap(void)
{
    if (video.paused) {
        int size = WIDTH << 16 | HEIGHT;
        video.paused = false;
        CoreDoCommand(M64CMD_CORE_STATE_SET, M64CORE_VIDEO_SIZE, &size);
        CoreDoCommand(M64CMD_RESUME, 0, NULL);
    } else if (++video.swaps == PAUSE_AT) {
        video.paused = true;
        CoreDoCommand(M64CMD_PAUSE, 0, NULL);
    } else if (video.swaps == LAST_SWAP) {
        write_picture();
        CoreDoCommand(M64CMD_STOP, 0, NULL);
    }
    return M64ERR_SUCCESS;
}

static m64p_error do_nothing(void)
{
    return M64ERR_SUCCESS;
}

/* The table has grown from version to version, and none of it may be NULL. */
static void override_video(void)
{
    m64p_video_extension_functions table;
    m64p_error (*nothing)(void) = do_nothing;
    size_t first = offsetof(m64p_video_extension_functions, VidExtFuncInit);
    table.Functions = (unsigned)((sizeof table - first) / sizeof nothing);
    for (size_t at = first; at < sizeof table; at += sizeof nothing)
        memcpy((char *)&table + at, &nothing, sizeof nothing);
    table.VidExtFuncInit = start_video;
    table.VidExtFuncSetMode = set_mode;
    table.VidExtFuncResizeWindow = resize;
    table.VidExtFuncGLGetProc = eglGetProcAddress;
    table.VidExtFuncGLGetAttr = get_attribute;
    table.VidExtFuncGLSwapBuf = swap;
    require(CoreOverrideVidExt(&table) == M64ERR_SUCCESS, "override the video extension");
}

static void print_message(void *context, int level, const char *text)
{
    (void)context;
    if (level <= M64MSG_INFO)
        (void)fprintf(stderr, "%s\n", text);
}

static void attach(m64p_plugin_type type, const char *path)
{
    void *plugin = path ? dlopen(path, RTLD_NOW) : NULL;
    if (path) {
        void *address = plugin ? dlsym(plugin, "PluginStartup") : NULL;
        ptr_PluginStartup start;
        memcpy(&start, &address, sizeof start);
        require(start && start(dlopen(NULL, RTLD_NOW), NULL, print_message) == M64ERR_SUCCESS,
                "start a plugin");
    }
    require(CoreAttachPlugin(type, plugin) == M64ERR_SUCCESS, "attach a plugin");
}

static void open_rom(const char *path)
{
    static uint8_t rom[1 << 16];
    FILE *file = fopen(path, "rb");
    require(file, "open the ROM");
    int size = (int)fread(rom, 1, sizeof rom, file);
    (void)fclose(file);
    require(CoreDoCommand(M64CMD_ROM_OPEN, size, rom) == M64ERR_SUCCESS, "load the ROM");
}

static void set(const char *section_name, const char *name, m64p_type type, const void *value)
{
    m64p_handle section = NULL;
    ConfigOpenSection(section_name, &section);
    ConfigSetParameter(section, name, type, value);
}

int main(int count, char **arguments)
{
    require(count == 5, "understand the arguments");
    video.kind = arguments[1];
    require(CoreStartup(0x020001, ".", NULL, NULL, print_message, NULL, NULL) == M64ERR_SUCCESS,
            "start the core");
    set("Core", "OnScreenDisplay", M64TYPE_BOOL, &(int){true});
    set("Core", "GbCameraVideoCaptureBackend1", M64TYPE_STRING, "dummy");
    set("Video-General", "ScreenWidth", M64TYPE_INT, &(int){WIDTH / 2});
    set("Video-General", "ScreenHeight", M64TYPE_INT, &(int){HEIGHT / 2});
    override_video();
    open_rom(arguments[2]);
    attach(M64PLUGIN_GFX, arguments[3]);
    attach(M64PLUGIN_AUDIO, NULL);
    attach(M64PLUGIN_INPUT, NULL);
    attach(M64PLUGIN_RSP, arguments[4]);
    CoreDoCommand(M64CMD_CORE_STATE_SET, M64CORE_SPEED_LIMITER, &(int){false});
    CoreDoCommand(M64CMD_EXECUTE, 0, NULL);
    require(video.written, "run to the end");
    return 0;
}
