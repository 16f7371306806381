/* The other threads. See crew.c. */
#ifndef HTX_RDP_CREW_H
#define HTX_RDP_CREW_H

#include "lib/rdp/rdp.h"
#include "ref/backend.h"

/* A unit with the back end's scratch memory behind it, to be given to free(). */
htx_unit *htx_new_unit(const htx_rdp *rdp);

htx_status htx_crew_start(htx_rdp *rdp, unsigned threads);
void htx_crew_stop(htx_rdp *rdp);

/* Draws on all threads, or on this one where that is wiser or necessary. */
void htx_crew_draw(htx_rdp *rdp, const uint32_t *words, const htx_primitive *primitive,
                   uint32_t clocks);

/* While sharing: passes on a command that this thread has run, or runs a load on all threads. */
void htx_crew_set_register(struct htx_crew *crew, const uint32_t *words);
void htx_crew_load(htx_rdp *rdp, const uint32_t *words, const htx_load *load);

#endif
