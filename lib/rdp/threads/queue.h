/* Commands that have been checked and are still to be drawn. One thread adds to it, and any number
 * each draw some scanlines of it. */
#ifndef HTX_RDP_THREADS_QUEUE_H
#define HTX_RDP_THREADS_QUEUE_H

#include "lib/rdp/backend.h"
#include "lib/rdp/rdp.h"

#include <stdalign.h>

enum { BACKLOG_WORDS = 1 << 16, BACKLOG_ENTRIES = 4096 };

typedef struct htx_rows {
    uint16_t top, end;
} htx_rows;

/* A primitive, and the settings since the one before. */
typedef struct htx_entry {
    htx_rows rows;
    uint16_t settings_end, command; /* in the backlog's words */
    uint32_t primitives;            /* as the state counts them */
    uint32_t work_per_row;
} htx_entry;

typedef struct htx_backlog {
    /* Settings, which every thread reads, grow up from the start. Primitives grow down. */
    alignas(64) uint32_t words[BACKLOG_WORDS];
    htx_entry entries[BACKLOG_ENTRIES];
    uint32_t count, settings_end, commands_start; /* for the adding thread alone */
} htx_backlog;

/* Asks for a cache line that another core may hold, in order to write to it. */
static inline void prefetch_to_write(const void *line)
{
#if defined(__x86_64__)
    __asm__("prefetchw %0" : : "m"(*(const char *)line)); /* the builtin would need a flag */
#else
    __builtin_prefetch(line, 1);
#endif
}

void htx_backlog_clear(htx_backlog *backlog);

/* These return false if it is full. A setting is a load from RDRAM, or sets registers. */
bool htx_backlog_add_setting(htx_backlog *backlog, const uint32_t *words);
bool htx_backlog_add_tmem(htx_backlog *backlog, const htx_unit *unit);
bool htx_backlog_add_primitive(htx_backlog *backlog, const uint32_t *words, htx_rows rows,
                               uint32_t primitives, uint32_t work);

/* Runs an entry on a unit that has run those before it. There are at least `count`. */
void htx_backlog_run(const htx_backlog *backlog, uint32_t index, uint32_t count, htx_rows rows,
                     const htx_backend_ops *backend, htx_unit *unit);

/* The scanline that halves the work of these entries on these rows; 0 if it is under `least`. */
uint32_t htx_backlog_halve(const htx_backlog *backlog, uint32_t first, uint32_t end, htx_rows rows,
                           uint32_t least);

#endif
