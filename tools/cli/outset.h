/* Starting a capture in the middle: records that bring any player to where a renderer now is. */
#ifndef CLI_OUTSET_H
#define CLI_OUTSET_H

#include "tools/cli/replayer.h"

/* A player's staged RDRAM and hidden bits. It starts as zero. */
typedef struct staged_memory {
    uint8_t *images[2];
} staged_memory;

void note_staging(staged_memory *staged, const htx_record *record); /* of any kind */
void free_staged(staged_memory *staged);

/* Stages a part of the renderer's memory, with its hidden bits. */
void add_staging_of(record_list *list, replayer *from, htx_extent range);

/* For the start of a capture: the registers, TMEM, memory and staged memory. The renderer is ours.
 */
void add_outset(record_list *list, replayer *from, const staged_memory *staged);

#endif
