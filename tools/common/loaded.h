/* A whole capture in memory, and a context to play it on. */
#ifndef COMMON_LOADED_H
#define COMMON_LOADED_H

#include <halftexel/capture.h>

/* Commands that follow each other are one step, with `size` bytes of `words`. */
typedef struct loaded_capture {
    htx_capture_header header;
    htx_record *steps;
    size_t count, frames, tasks;
} loaded_capture;

/* Free the capture even if these fail. The second is in loaded_gzip.c, and needs zlib. */
bool read_capture(htx_read_function *read, void *user, loaded_capture *capture);
bool load_capture(const char *path, loaded_capture *capture);
void free_capture(loaded_capture *capture);

static inline bool draws(const htx_record *step)
{
    return step->words || step->kind == HTX_RECORD_TASK || step->kind == HTX_RECORD_OS_TASK;
}

typedef struct rig {
    htx_context *context;
    htx_player *player;
} rig;

/* Close the rig even if this fails. */
bool open_rig(rig *made, htx_desc desc);
void close_rig(rig *made);

htx_status play_step(const rig *on, const htx_record *step);

/* "RDRAM" or "the hidden bits" if two contexts of one size and layout differ there, or NULL. */
const char *memory_difference(const htx_context *one, const htx_context *other);

#endif
