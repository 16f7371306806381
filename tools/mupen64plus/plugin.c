/* A running game: its RDP lists, its tasks and its fields. */
#include "capture.h"
#include "watch.h"
#include "window.h"

#include <halftexel/inspect.h>
#include <halftexel/task.h>
#include <halftexel/video.h>
#include <stdlib.h>
#include <string.h>

enum {
    MI_INTR_DP = 1 << 5,
    SP_STATUS_HALT = 1 << 0,
    DPC_STATUS_XBUS = 1 << 0,
    DPC_STATUS_CLOCK_RUNS = 1 << 3,
    DPC_STATUS_PIPE_BUSY = 1 << 5,
    DPC_STATUS_READY = 1 << 7,
    DPC_ADDRESS_MASK = 0xFFFFF8,
    DMEM_SIZE = 4096,
    DMEM_OS_TASK = 0xFC0
};

static GFX_INFO machine;
static void (*on_picture)(int redrawn);

static struct {
    htx_context *context;
    watch *watch;
    bool synced;       /* there has been a full sync that the CPU has not heard of */
    uint32_t reported; /* a bit for each htx_status */
} game;

/* The system gives real memory only to the part that the chosen scale uses. */
static _Alignas(64) uint8_t
    screen_pixels[HTX_PICTURE_HEIGHT_MAX * HTX_SCALE_MAX * HTX_PICTURE_WIDTH * HTX_SCALE_MAX * 4];
static picture screen = {screen_pixels, HTX_PICTURE_WIDTH, 0};

static void note_full_sync(void *user)
{
    (void)user;
    game.synced = true;
}

static void watch_emitted(void *user, const htx_emitted *emitted)
{
    watch_commands(user, emitted->words, emitted->count);
}

/* A game repeats its faults on every frame, so each kind is told once. */
static void report(htx_status status)
{
    if (status == HTX_OK || game.reported >> status & 1)
        return;
    game.reported |= 1U << status;
    say(M64MSG_WARNING, "%s", htx_message(game.context));
}

/* The RDP has taken every command. Its pipeline stays busy until a full sync. */
static void end_commands(void)
{
    *machine.DPC_STATUS_REG |= DPC_STATUS_READY | DPC_STATUS_CLOCK_RUNS | DPC_STATUS_PIPE_BUSY;
    if (!game.synced)
        return;
    game.synced = false;
    *machine.DPC_STATUS_REG &= ~(unsigned)(DPC_STATUS_CLOCK_RUNS | DPC_STATUS_PIPE_BUSY);
    watch_end_drawing(game.watch);
    *machine.MI_INTR_REG |= MI_INTR_DP;
    machine.CheckInterrupts();
}

static bool start_drawing(const settings *chosen)
{
    htx_desc desc = {
        .rdram = machine.RDRAM,
        .rdram_size = *machine.RDRAM_SIZE,
        .layout = HTX_LAYOUT_WORDS,
        .backend = htx_backend_named(chosen->backend),
        .threads = (unsigned)chosen->threads,
        .on_full_sync = note_full_sync,
        .scale = (unsigned)chosen->scale,
    };
    htx_status status = htx_create(&desc, &game.context);
    if (status == HTX_OK) {
        game.watch = watch_create(game.context);
        status = game.watch ? HTX_OK : HTX_ERR_NO_MEMORY;
    }
    if (status != HTX_OK) {
        say(M64MSG_ERROR, "Cannot start with Backend = \"%s\", Threads = %d and Scale = %d: %s",
            chosen->backend, chosen->threads, chosen->scale, htx_status_text(status));
        return false;
    }
    htx_set_sink(game.context, &(htx_sink){.on_words = watch_emitted, .user = game.watch});
    screen.width = (int)htx_picture_width(game.context);
    desc = *htx_get_desc(game.context);
    say(M64MSG_INFO, "halftexel %s: back end %s, threads %u", htx_version(),
        htx_backend_name(desc.backend), desc.threads);
    return true;
}

EXPORT int CALL InitiateGFX(GFX_INFO Gfx_Info)
{
    machine = Gfx_Info;
    return machine.version >= 2;
}

/* The core knows the size of RDRAM only from here on. */
EXPORT int CALL RomOpen(void)
{
    settings chosen = read_settings();
    screen.height = 0;
    if (!start_drawing(&chosen) || !window_open(&chosen) ||
        !capture_open(game.context, &chosen.capture)) {
        RomClosed();
        return false;
    }
    return true;
}

static void say_what_ran(void)
{
    htx_stats stats = htx_get_stats(game.context);
    if (stats.hle_tasks || stats.interpreted_tasks)
        say(M64MSG_INFO, "Graphics tasks: %lu at a high level, %lu interpreted",
            (unsigned long)stats.hle_tasks, (unsigned long)stats.interpreted_tasks);
}

EXPORT void CALL RomClosed(void)
{
    if (game.context)
        say_what_ran();
    capture_close();
    window_close();
    htx_destroy(game.context);
    free(game.watch);
    memset(&game, 0, sizeof game);
}

/* Submits as much from `address` on as lies in one piece, and returns its size. */
static uint32_t submit_piece(uint32_t address, uint32_t size)
{
    static const uint32_t past_rdram[64];
    const void *words = past_rdram;
    uint32_t room = sizeof past_rdram;
    if (*machine.DPC_STATUS_REG & DPC_STATUS_XBUS) {
        words = machine.DMEM + address % DMEM_SIZE;
        room = DMEM_SIZE - address % DMEM_SIZE;
    } else if (address < *machine.RDRAM_SIZE) {
        words = machine.RDRAM + address;
        room = *machine.RDRAM_SIZE - address;
    }
    size = size < room ? size : room;
    watch_commands(game.watch, words, size / 4);
    report(htx_submit(game.context, words, size / 4));
    return size;
}

/* The freeze bit is ignored: the core would not call again when it is cleared. */
EXPORT void CALL ProcessRDPList(void)
{
    *machine.DPC_START_REG &= DPC_ADDRESS_MASK;
    uint32_t end = *machine.DPC_END_REG &= DPC_ADDRESS_MASK;
    for (uint32_t at = *machine.DPC_CURRENT_REG & DPC_ADDRESS_MASK; at < end;)
        at += submit_piece(at, end - at);
    *machine.DPC_CURRENT_REG = end;

    /* When the CPU sends a list, the core tells it at once that the RDP is done. Microcode sends
     * many small pieces, and threads may run on through those. */
    if (*machine.SP_STATUS_REG & SP_STATUS_HALT)
        htx_finish(game.context);
    end_commands();
}

EXPORT void CALL ProcessDList(void)
{
    htx_status status = htx_run_task(game.context, (const void *)(machine.DMEM + DMEM_OS_TASK));
    htx_finish(game.context);
    report(status);
    end_commands();
}

/* Only the anti-aliasing of 16-bit frames reads hidden bits. The range errs on the large side. */
static void refresh_frame(void)
{
    uint32_t mode = *machine.VI_STATUS_REG & (HTX_VI_32BIT | HTX_VI_RESAMPLE);
    if (mode != HTX_VI_16BIT)
        return;
    uint32_t row_size = (*machine.VI_WIDTH_REG & 0xFFF) * 2;
    uint32_t lines = (*machine.VI_V_START_REG & 0x3FF) / 2;
    uint32_t rows = lines * (*machine.VI_Y_SCALE_REG & 0xFFF) / 1024 + 8;
    uint32_t origin = *machine.VI_ORIGIN_REG & 0xFFFFFF;
    uint32_t above = origin < row_size + 8 ? origin : row_size + 8;
    watch_refresh(game.watch, origin - above, rows * row_size + 8 * 1024);
}

EXPORT void CALL UpdateScreen(void)
{
    const unsigned *registers[] = {
        machine.VI_STATUS_REG,  machine.VI_ORIGIN_REG,         machine.VI_WIDTH_REG,
        machine.VI_INTR_REG,    machine.VI_V_CURRENT_LINE_REG, machine.VI_TIMING_REG,
        machine.VI_V_SYNC_REG,  machine.VI_H_SYNC_REG,         machine.VI_LEAP_REG,
        machine.VI_H_START_REG, machine.VI_V_START_REG,        machine.VI_V_BURST_REG,
        machine.VI_X_SCALE_REG, machine.VI_Y_SCALE_REG};
    for (unsigned i = 0; i < sizeof registers / sizeof *registers; i++)
        htx_set_vi_register(game.context, i, *registers[i]);

    watch_end_drawing(game.watch);
    refresh_frame();
    report(
        htx_scanout(game.context, screen.pixels, 4 * (size_t)screen.width, sizeof screen_pixels));
    screen.height = (int)htx_picture_height(game.context);
    *machine.DPC_STATUS_REG |= DPC_STATUS_READY; /* which the core starts without */

    window_draw(&screen);
    if (on_picture)
        on_picture(true); /* the core takes its screenshots and adds its text */
    window_swap();
    capture_end_field();
}

EXPORT void CALL SetRenderingCallback(void (*callback)(int))
{
    on_picture = callback;
}

EXPORT void CALL ReadScreen2(void *dest, int *width, int *height, int front)
{
    (void)front;
    window_read(&screen, dest, width, height);
    if (dest)
        capture_note_screenshot();
}

/* The core insists on the rest. We draw in RDRAM itself and read the VI's registers at each field,
 * so they have nothing to do. */

EXPORT void CALL ShowCFB(void) {}
EXPORT void CALL ViStatusChanged(void) {}
EXPORT void CALL ViWidthChanged(void) {}

EXPORT void CALL FBRead(unsigned int addr)
{
    (void)addr;
}

EXPORT void CALL FBWrite(unsigned int addr, unsigned int size)
{
    (void)addr, (void)size;
}

EXPORT void CALL FBGetFrameBufferInfo(void *p)
{
    (void)p;
}
