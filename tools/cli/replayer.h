/* A replayer plays captures on a renderer, which is one of our back ends or an outside one. */
#ifndef CLI_REPLAYER_H
#define CLI_REPLAYER_H

#include "tools/cli/input.h"
#include "tools/cli/peer.h"

typedef struct renderer_choice {
    const char *peer; /* a library's path, or NULL for a back end */
    htx_backend backend;
    htx_layout layout;
    uint32_t threads, scale;
    bool no_hidden;  /* its hidden bits are not to be compared */
    bool no_draw;    /* tasks make their commands, and nothing is drawn */
    bool no_picture; /* only its memory and its time will be looked at */
} renderer_choice;

/* clang-format off */
#define BACKEND_OPTION(name) \
    {"backend", "NAME", "auto (the default), or one that 'halftexel backends' names", \
     .text = (name)}
#define PEER_OPTION(path) \
    {"peer", "LIB.so", "an outside renderer, in place of a back end", .text = (path)}
#define NO_HIDDEN_OPTION(to) \
    {"no-hidden", NULL, "leave the hidden bits out, for a renderer that has none", .flag = (to)}
#define THREADS_OPTION(count) \
    {"threads", "N", "draw on this many threads (default 1)", .number = (count), .least = 1, \
     .most = HTX_THREADS_MAX}
#define SCALE_OPTION(to) \
    {"scale", "N", "draw at this many times the resolution as well (default 1)", .number = (to), \
     .least = 1, .most = HTX_SCALE_MAX}
/* clang-format on */

/* Dies unless the back end runs here. NULL is auto. */
htx_backend parse_backend(const char *name);
htx_backend parse_only_backend(const char *name, const char *peer_path);

typedef struct word_list {
    uint32_t *words;
    size_t count, capacity;
} word_list;

void append_words(word_list *list, const uint32_t *words, size_t count);

/* An emulator's dump flushes its own pixels over ours before each frame ends. So the images are
 * copied aside at each flush that follows drawing. */
typedef struct kept_images {
    htx_context *memory; /* NULL until the first */
    uint64_t pixels;     /* that had been drawn by then; 0 if nothing is kept */
    uint32_t depth_address;
    picture scaled; /* the colour image, above scale 1 */
} kept_images;

typedef struct replayer {
    const char *name;
    renderer_choice choice;
    uint32_t rdram_size;

    /* Ours. For a peer it still plays everything, on memory of its own: that gives the commands of
     * display lists, the staged memory, the registers and the errors. */
    htx_context *context;
    htx_player *player;
    word_list waiting; /* commands are run in batches, as an emulator would */

    /* On the memory that was drawn: `context`, unless this is a peer. */
    htx_context *view;
    uint8_t *rdram, *hidden;
    kept_images kept;

    peer *peer;
    uint8_t *before_task; /* our RDRAM, to tell what the microcode itself writes */
    double seconds;       /* spent drawing since the start, by the peer if there is one */
} replayer;

/* Makes a replayer that is zero or has another size, and otherwise restarts it: either way it is
 * then at power-on, for this input. Dies on failure. */
void prepare_replayer(replayer *self, const renderer_choice *choice, const input *in);
void restart_replayer(replayer *self);
void close_replayer(replayer *self);

/* Commands wait until a record of another kind, or run_waiting(). These complain on failure. */
bool play_record(replayer *self, const htx_record *record);
bool run_waiting(replayer *self);
bool play_words(replayer *self, const uint32_t *command);
bool play_file(replayer *self, const char *path, const input_options *reading);

/* Runs a task, but adds its commands to the list and does not draw them. */
htx_status lower_task(replayer *self, const htx_record *task, word_list *commands);

/* How its tasks have run since power-on: "hle", "interpreter" or "both"; NULL if it had none. */
const char *rsp_used(const replayer *self);

/* These bring `hidden` up to date for a part of RDRAM, and pass a change to it on. */
void fetch_hidden(replayer *self, uint32_t address, uint32_t size);
void store_hidden(replayer *self, uint32_t address, uint32_t size);

/* False if a peer does not tell. */
bool fetch_tmem(replayer *self, uint8_t *bytes);

/* Scans out into `screen`, which starts empty and is kept from field to field. A peer's memory goes
 * through our video interface. */
void scan_out(replayer *self, picture *screen);

/* A 4-bit image takes a byte for each pixel too. */
static inline uint32_t pixel_bytes(const htx_image *image)
{
    return ((1U << image->size) + 1) / 2;
}

/* The image that the video interface shows, or 0x0. */
htx_image shown_image(const replayer *self);

/* The colour image that was drawn to last. Failing that, the one that is set, or the one that the
 * video interface shows, or else 0x0. */
htx_image frame_image(const replayer *self);

/* Whether a flush has come since the last primitive. */
bool is_flushed_over(const replayer *self);
void forget_drawn(replayer *self); /* makes the memory after that flush count as drawn */

/* The memory that has frame_image() and the depth image as they were drawn, before such a flush. */
htx_context *drawn_memory(replayer *self, uint32_t *depth_address);

/* At the scale of that context. */
picture read_image(htx_context *memory, const htx_image *image);

/* frame_image() as it was drawn, at the renderer's scale. The caller frees the pixels. */
picture read_frame(replayer *self, const htx_image *image);

#endif
