/* What the plugin asks of the mupen64plus core: messages, settings and the video extension. */
#ifndef HTX_MUPEN64PLUS_CORE_H
#define HTX_MUPEN64PLUS_CORE_H

#if defined(_WIN32) && !defined(WIN32)
#define WIN32 /* which these headers go by, and strict C does not define */
#endif
#define M64P_PLUGIN_PROTOTYPES 1
#include <mupen64plus/m64p_common.h>
#include <mupen64plus/m64p_config.h>
#include <mupen64plus/m64p_frontend.h>
#include <mupen64plus/m64p_plugin.h>
#include <mupen64plus/m64p_types.h>
#include <mupen64plus/m64p_vidext.h>

#include <stdbool.h>

#define CORE_FUNCTIONS(X)                                                                          \
    X(ConfigOpenSection)                                                                           \
    X(ConfigSetDefaultBool)                                                                        \
    X(ConfigSetDefaultInt)                                                                         \
    X(ConfigSetDefaultString)                                                                      \
    X(ConfigGetParamBool)                                                                          \
    X(ConfigGetParamInt)                                                                           \
    X(ConfigGetParamString)                                                                        \
    X(CoreDoCommand)                                                                               \
    X(VidExt_Init)                                                                                 \
    X(VidExt_Quit)                                                                                 \
    X(VidExt_SetVideoMode)                                                                         \
    X(VidExt_ResizeWindow)                                                                         \
    X(VidExt_SetCaption)                                                                           \
    X(VidExt_ToggleFullScreen)                                                                     \
    X(VidExt_GL_GetProcAddress)                                                                    \
    X(VidExt_GL_SetAttribute)                                                                      \
    X(VidExt_GL_SwapBuffers)

#define DECLARE_FUNCTION(name) ptr_##name name;
typedef struct core_functions {
    CORE_FUNCTIONS(DECLARE_FUNCTION)
} core_functions;

extern core_functions core;

typedef struct capture_settings {
    const char *name;  /* empty for no recording */
    int start, fields; /* 0 fields: until it is stopped */
    bool on_screenshot;
} capture_settings;

/* The strings are the core's, and last until a setting changes. */
typedef struct settings {
    const char *backend;
    capture_settings capture;
    int threads, scale;
    bool window, fullscreen, vertical_sync;
    int width, height;
} settings;

settings read_settings(void);

__attribute__((format(printf, 2, 3))) void say(m64p_msg_level level, const char *format, ...);

#endif
