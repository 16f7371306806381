/* Commands that have been checked and are still to be drawn. One thread adds to it, and any number
 * each draw some scanlines of it. It holds copies of all that they need, and what has been added
 * does not change until it is cleared. */
#ifndef HTX_RDP_THREADS_QUEUE_H
#define HTX_RDP_THREADS_QUEUE_H

#include "lib/rdp/backend.h"
#include "lib/rdp/rdp.h"

#include <stdalign.h>

enum { QUEUE_WORDS = 1 << 16, QUEUE_ENTRIES = 2048, RECENT_TEXELS_LOG2 = 8 };

/* Some rows of a primitive, and the settings since the one before. */
typedef struct htx_entry {
    htx_rows rows;
    uint16_t settings_end, command; /* in the queue's words */
    uint32_t primitives;            /* as the state counts them */
    uint32_t work_per_row;
} htx_entry;

typedef struct htx_queue {
    /* Settings, which every thread reads, grow up from the start. Primitives and texels grow down.
     */
    alignas(64) uint32_t words[QUEUE_WORDS];
    htx_entry entries[QUEUE_ENTRIES];

    /* For the adding thread alone. */
    uint32_t count, settings_end, commands_start;
    uint16_t
        recent_texels[1 << RECENT_TEXELS_LOG2]; /* places in `words`, by a hash of the source */
} htx_queue;

void htx_queue_clear(htx_queue *queue);

/* These return false if it is full. A setting is a command that sets registers. */
bool htx_queue_add_setting(htx_queue *queue, const uint32_t *words);
bool htx_queue_add_primitive(htx_queue *queue, const uint32_t *words, htx_rows rows,
                             uint32_t primitives, uint32_t work);

/* Part of the unit's TMEM, which was just loaded from `source`. */
bool htx_queue_add_texels(htx_queue *queue, const htx_unit *unit, htx_tmem_words part,
                          uint32_t source);

/* Asks for what running the entries from `index` on will need first. */
void htx_queue_prefetch(const htx_queue *queue, uint32_t index, uint32_t count, htx_rows rows);

/* Runs an entry on a unit that has run those before it. There are at least `count`. Returns the
 * work that it gave the unit. */
uint32_t htx_queue_run(const htx_queue *queue, uint32_t index, uint32_t count, htx_rows rows,
                       htx_unit *unit);

/* The scanline that halves the work of these entries on these rows; 0 if it is under `least`. */
uint32_t htx_queue_halve(const htx_queue *queue, uint32_t first, uint32_t end, htx_rows rows,
                         uint32_t least);

#endif
