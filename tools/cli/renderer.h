/* Something that plays captures: one of our back ends, or an outside renderer. */
#ifndef CLI_RENDERER_H
#define CLI_RENDERER_H

#include "tools/cli/input.h"
#include "tools/cli/peer.h"

typedef struct renderer_choice {
    const char *peer; /* a library's path, or NULL for a back end */
    htx_backend backend;
    htx_layout layout;
    uint32_t threads;
    bool no_hidden; /* its hidden bits are not to be compared */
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
/* clang-format on */

/* Dies unless the back end runs here. NULL is auto. */
htx_backend parse_backend(const char *name);
htx_backend parse_only_backend(const char *name, const char *peer_path);

typedef struct word_list {
    uint32_t *words;
    size_t count, capacity;
} word_list;

typedef struct renderer {
    const char *name;
    uint32_t rdram_size;
    bool no_hidden;

    /* Ours. For a peer it still plays everything, on memory of its own: that gives the commands of
     * display lists, the staged memory, the registers and the errors. */
    htx_context *context;
    htx_player *player;
    word_list waiting; /* commands are run in batches, as an emulator would */

    /* On the memory that was drawn: `context`, unless this is a peer. */
    htx_context *view;
    uint8_t *rdram, *hidden;

    peer *peer;
    word_list emitted; /* for it, by the last task */
    double seconds;    /* spent drawing since the start, by the peer if there is one */
} renderer;

/* Makes a renderer that is zero or has another size, and otherwise restarts it: either way it is
 * then at power-on. Dies on failure. */
void prepare_renderer(renderer *self, const renderer_choice *choice, uint32_t rdram_size);
void restart_renderer(renderer *self);
void close_renderer(renderer *self);

/* Commands wait until a record of another kind, or run_waiting(). These complain on failure. */
bool play_record(renderer *self, const htx_record *record);
bool run_waiting(renderer *self);
bool play_file(renderer *self, const char *path, const input_options *reading);

/* Brings `hidden` up to date for this part of RDRAM. */
void fetch_hidden(renderer *self, uint32_t address, uint32_t size);

/* False if a peer does not tell. */
bool fetch_tmem(renderer *self, uint8_t *bytes);

/* Scans out into `screen`, which starts empty and is kept from field to field. False if a peer has
 * no scanout; it leaves `screen` alone in any case. */
bool scan_out(renderer *self, picture *screen);

/* The colour image that was drawn to last. Failing that, the one that is set, or the one that the
 * video interface shows, or else 0x0. */
htx_image frame_image(const renderer *self);

/* The pixels of an image in the renderer's memory. */
picture read_image(renderer *self, const htx_image *image);

#endif
