/* As little of mupen64plus as it takes to load the plugin, draw and take a screenshot: for Windows,
 * where the emulator itself is not at hand. usage: mock-core PLUGIN */
#include "tools/common/common.h"

#if defined(_WIN32) && !defined(WIN32)
#define WIN32 /* which these headers go by, and strict C does not define */
#endif
#include <mupen64plus/m64p_common.h>
#include <mupen64plus/m64p_plugin.h>
#include <string.h>

#ifdef _WIN32
#define own_handle() GetModuleHandleA(NULL)
#else
#define own_handle() NULL
#endif

#define CORE_FUNCTION(type, name, parameters)                                                      \
    EXPORT type CALL name parameters;                                                              \
    EXPORT type CALL name parameters

/* What the plugin looks for, and either does not call with no window or needs no answer from. */
#define UNANSWERED(name)                                                                           \
    CORE_FUNCTION(m64p_error, name, (void))                                                        \
    {                                                                                              \
        return M64ERR_SUCCESS;                                                                     \
    }
UNANSWERED(ConfigOpenSection)
UNANSWERED(ConfigSetDefaultBool)
UNANSWERED(ConfigSetDefaultInt)
UNANSWERED(ConfigSetDefaultString)
UNANSWERED(ConfigGetParamBool) /* which is false */
UNANSWERED(CoreDoCommand)
UNANSWERED(VidExt_Init)
UNANSWERED(VidExt_Quit)
UNANSWERED(VidExt_SetVideoMode)
UNANSWERED(VidExt_ResizeWindow)
UNANSWERED(VidExt_SetCaption)
UNANSWERED(VidExt_ToggleFullScreen)
UNANSWERED(VidExt_GL_GetProcAddress)
UNANSWERED(VidExt_GL_SetAttribute)
UNANSWERED(VidExt_GL_SwapBuffers)

enum { WIDTH = 640, HEIGHT = 480, LIST = 0x1000, FRAME = 0x100000, MI_INTR_DP = 32 };

/* NOLINTBEGIN(readability-non-const-parameter): the signatures are the core's */
CORE_FUNCTION(m64p_error, PluginGetVersion,
              (m64p_plugin_type * type, int *version, int *api, const char **name, int *features))
{
    (void)type, (void)api, (void)name, (void)features;
    *version = 0x020509;
    return M64ERR_SUCCESS;
}

CORE_FUNCTION(m64p_error, CoreGetAPIVersions, (int *config, int *debug, int *video, int *extra))
{
    (void)debug, (void)extra;
    *config = 0x020301;
    *video = 0x030200;
    return M64ERR_SUCCESS;
}
/* NOLINTEND(readability-non-const-parameter) */

CORE_FUNCTION(int, ConfigGetParamInt, (m64p_handle section, const char *name))
{
    (void)section;
    return strcmp(name, "ScreenWidth") == 0    ? WIDTH
           : strcmp(name, "ScreenHeight") == 0 ? HEIGHT
           : strcmp(name, "Threads") == 0      ? 2
                                               : 1;
}

CORE_FUNCTION(const char *, ConfigGetParamString, (m64p_handle section, const char *name))
{
    (void)section;
    return strcmp(name, "Backend") == 0 ? "auto" : "";
}

static void print_message(void *context, int level, const char *text)
{
    (void)context, (void)level;
    puts(text);
}

static void check_interrupts(void) {}

/* Declares the plugin's function under its own name. */
#define FIND(name)                                                                                 \
    ptr_##name name;                                                                               \
    memcpy(&(name), &(void *){find_symbol(plugin, #name)}, sizeof(name));                          \
    if (!(name))                                                                                   \
    die("the plugin has no " #name "()")

int main(int count, char **arguments)
{
    const char *why = "name one plugin";
    void *plugin = count == 2 ? open_library(arguments[1], &why) : NULL;
    if (!plugin)
        die("%s", why);
    FIND(PluginStartup);
    FIND(InitiateGFX);
    FIND(RomOpen);
    FIND(ProcessRDPList);
    FIND(UpdateScreen);
    FIND(ReadScreen2);
    FIND(RomClosed);

    static uint32_t rdram[1 << 20];
    static const uint32_t fill_with_blue[] = {0x3F10013F, FRAME, 0x2D000000, 0x5003C0,
                                              0x2F300000, 0,     0x37000000, 0x003F003F,
                                              0x364FC3BC, 0,     0x29000000, 0};
    memcpy(rdram + LIST / 4, fill_with_blue, sizeof fill_with_blue);
    unsigned interrupts = 0;
    unsigned *zero = &(unsigned){0};
    GFX_INFO machine = {.RDRAM = (unsigned char *)rdram,
                        .MI_INTR_REG = &interrupts,
                        .DPC_START_REG = &(unsigned){LIST},
                        .DPC_CURRENT_REG = &(unsigned){LIST},
                        .DPC_END_REG = &(unsigned){LIST + sizeof fill_with_blue},
                        .DPC_STATUS_REG = &(unsigned){0},
                        .VI_STATUS_REG = &(unsigned){0x302},
                        .VI_ORIGIN_REG = &(unsigned){FRAME},
                        .VI_WIDTH_REG = &(unsigned){320},
                        .VI_INTR_REG = zero,
                        .VI_V_CURRENT_LINE_REG = zero,
                        .VI_TIMING_REG = zero,
                        .VI_V_SYNC_REG = &(unsigned){525},
                        .VI_H_SYNC_REG = zero,
                        .VI_LEAP_REG = zero,
                        .VI_H_START_REG = &(unsigned){108 << 16 | 748},
                        .VI_V_START_REG = &(unsigned){34 << 16 | 514},
                        .VI_V_BURST_REG = zero,
                        .VI_X_SCALE_REG = &(unsigned){0x200},
                        .VI_Y_SCALE_REG = &(unsigned){0x400},
                        .CheckInterrupts = check_interrupts,
                        .version = 2,
                        .SP_STATUS_REG = zero,
                        .RDRAM_SIZE = &(unsigned){sizeof rdram}};
    if (PluginStartup(own_handle(), NULL, print_message) != M64ERR_SUCCESS ||
        !InitiateGFX(machine) || !RomOpen())
        die("the plugin does not start");

    static uint8_t shot[HEIGHT][WIDTH][3];
    ProcessRDPList();
    UpdateScreen();
    ReadScreen2(shot, &(int){0}, &(int){0}, 0);
    RomClosed();
    if (interrupts != MI_INTR_DP || memcmp(shot[HEIGHT / 2][WIDTH / 2], "\0\0\xF8", 3) != 0)
        die("the plugin does not draw");
    puts("PASS: the plugin draws");
    return 0;
}
