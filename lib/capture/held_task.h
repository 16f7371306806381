/* A task that is running under a recorder. It is written as one record, after the memory that it
 * needs. What that is, and whether a player can repeat the task at all, is known only at its end.
 * Until then the mirror stays as it was before the task, and the task's commands are held back. */
#ifndef HTX_CAPTURE_HELD_TASK_H
#define HTX_CAPTURE_HELD_TASK_H

#include "lib/capture/mirror.h"

enum { HELD_WORDS_MAX = 1 << 22, GRAIN_SET_WORDS = HTX_RDRAM_MAX / GRAIN / 32 };

typedef struct htx_held_task {
    htx_mirror *mirror;
    bool running;
    htx_record record;
    bool host_had_turn; /* at a full sync, where it may have changed memory */
    uint64_t digest;    /* of the touched memory before that turn */
    uint32_t touched[GRAIN_SET_WORDS], written[GRAIN_SET_WORDS]; /* a bit for each grain */
    size_t count;
    uint32_t words[HELD_WORDS_MAX];
} htx_held_task;

void htx_hold_task(htx_held_task *task, const htx_record *record);

/* Before the microcode or the RDP reads or writes this. */
void htx_task_touches(htx_held_task *task, htx_extent extent, bool writes);

/* Before each command. False if the task could not be held any longer: it has then been written as
 * its commands so far, and this one is left to the caller. All drawing must have finished if the
 * host is about to have a turn, or has had one. */
bool htx_hold_command(htx_held_task *task, const uint32_t *words, const htx_reach *reach,
                      htx_extent cleared, bool gives_host_a_turn);

/* With all drawing finished. */
void htx_release_task(htx_held_task *task, bool repeatable);

#endif
