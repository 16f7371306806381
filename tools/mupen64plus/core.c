/* Loading and unloading the plugin. */
#include "core.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#define dlsym GetProcAddress
#else
#include <dlfcn.h>
#endif

enum {
    PLUGIN_VERSION = 0x000100,
    VIDEO_API_VERSION = 0x020200,
    CONFIG_API_MAJOR = 2,
    VIDEXT_API_MAJOR = 3,
    OLDEST_CORE = 0x020501 /* the first to give the size of RDRAM */
};

core_functions core;

static struct {
    bool started;
    void (*on_message)(void *context, int level, const char *text);
    void *context;
    m64p_handle general, own;
} plugin;

void say(m64p_msg_level level, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (plugin.on_message)
        plugin.on_message(plugin.context, (int)level, text);
}

/* `function` points to a function pointer, which ISO C cannot assign from dlsym(). */
static bool find(m64p_dynlib_handle library, const char *name, void *function)
{
    __typeof__(dlsym(library, name)) address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    if (!address)
        say(M64MSG_ERROR, "The core has no %s()", name);
    return address;
}

static bool is_compatible(m64p_dynlib_handle library)
{
    ptr_PluginGetVersion get_version = NULL;
    ptr_CoreGetAPIVersions get_api_versions = NULL;
    if (!find(library, "PluginGetVersion", &get_version) ||
        !find(library, "CoreGetAPIVersions", &get_api_versions))
        return false;

    int version = 0;
    int config = 0;
    int vidext = 0;
    get_version(NULL, &version, NULL, NULL, NULL);
    get_api_versions(&config, NULL, &vidext, NULL);
    if (version >= OLDEST_CORE && config >> 16 == CONFIG_API_MAJOR &&
        vidext >> 16 == VIDEXT_API_MAJOR)
        return true;
    say(M64MSG_ERROR,
        "halftexel needs a core from 2.5.1 on, with configuration API %d and video "
        "extension API %d",
        CONFIG_API_MAJOR, VIDEXT_API_MAJOR);
    return false;
}

static bool declare_settings(void)
{
    if (core.ConfigOpenSection("Video-General", &plugin.general) != M64ERR_SUCCESS ||
        core.ConfigOpenSection("Video-Halftexel", &plugin.own) != M64ERR_SUCCESS)
        return false;
    core.ConfigSetDefaultBool(plugin.general, "Fullscreen", false, "Fill the screen");
    core.ConfigSetDefaultInt(plugin.general, "ScreenWidth", 640, "Width of the window or screen");
    core.ConfigSetDefaultInt(plugin.general, "ScreenHeight", 480, "Height of the window or screen");
    core.ConfigSetDefaultBool(plugin.general, "VerticalSync", false, "Wait for the monitor");
    core.ConfigSetDefaultString(
        plugin.own, "Backend", "auto",
        "auto, ref, generic, sse2, avx2, avx512 or neon; all give the same picture");
    core.ConfigSetDefaultInt(plugin.own, "Threads", 1, "Threads that draw, from 1 to 64");
    core.ConfigSetDefaultInt(plugin.own, "Scale", 1, "Times the console's resolution, from 1 to 4");
    core.ConfigSetDefaultString(plugin.own, "Capture", "", "If not empty, a new file to record to");
    core.ConfigSetDefaultInt(plugin.own, "CaptureStart", 0, "The first field to record");
    core.ConfigSetDefaultInt(plugin.own, "CaptureFields", 0, "How many to record; 0 for no limit");
    core.ConfigSetDefaultBool(
        plugin.own, "CaptureOnScreenshot", false,
        "Start a numbered recording at each screenshot, and not at CaptureStart");
    core.ConfigSetDefaultBool(plugin.own, "Window", true,
                              "Show the picture, if there is a display");
    return true;
}

settings read_settings(void)
{
    return (settings){
        .backend = core.ConfigGetParamString(plugin.own, "Backend"),
        .capture = {.name = core.ConfigGetParamString(plugin.own, "Capture"),
                    .start = core.ConfigGetParamInt(plugin.own, "CaptureStart"),
                    .fields = core.ConfigGetParamInt(plugin.own, "CaptureFields"),
                    .on_screenshot = core.ConfigGetParamBool(plugin.own, "CaptureOnScreenshot")},
        .threads = core.ConfigGetParamInt(plugin.own, "Threads"),
        .scale = core.ConfigGetParamInt(plugin.own, "Scale"),
        .window = core.ConfigGetParamBool(plugin.own, "Window"),
        .fullscreen = core.ConfigGetParamBool(plugin.general, "Fullscreen"),
        .vertical_sync = core.ConfigGetParamBool(plugin.general, "VerticalSync"),
        .width = core.ConfigGetParamInt(plugin.general, "ScreenWidth"),
        .height = core.ConfigGetParamInt(plugin.general, "ScreenHeight"),
    };
}

#define FIND_FUNCTION(name) found &= find(library, #name, &core.name);

EXPORT m64p_error CALL PluginStartup(m64p_dynlib_handle library, void *context,
                                     void (*on_message)(void *, int, const char *))
{
    if (plugin.started)
        return M64ERR_ALREADY_INIT;
    plugin.on_message = on_message;
    plugin.context = context;

    bool found = is_compatible(library);
    CORE_FUNCTIONS(FIND_FUNCTION)
    if (!found)
        return M64ERR_INCOMPATIBLE;
    plugin.started = declare_settings();
    return plugin.started ? M64ERR_SUCCESS : M64ERR_INPUT_NOT_FOUND;
}

EXPORT m64p_error CALL PluginShutdown(void)
{
    if (!plugin.started)
        return M64ERR_NOT_INIT;
    memset(&plugin, 0, sizeof plugin);
    return M64ERR_SUCCESS;
}

EXPORT m64p_error CALL PluginGetVersion(m64p_plugin_type *type, int *version, int *api_version,
                                        const char **name, int *capabilities)
{
    if (type)
        *type = M64PLUGIN_GFX;
    if (version)
        *version = PLUGIN_VERSION;
    if (api_version)
        *api_version = VIDEO_API_VERSION;
    if (name)
        *name = "halftexel";
    if (capabilities)
        *capabilities = 0;
    return M64ERR_SUCCESS;
}
