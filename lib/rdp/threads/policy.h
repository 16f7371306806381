/* What the command loop leaves to other threads. See crew.c. */
#ifndef HTX_RDP_THREADS_POLICY_H
#define HTX_RDP_THREADS_POLICY_H

#include "lib/rdp/backend.h"
#include "lib/rdp/rdp.h"

htx_status htx_crew_start(htx_rdp *rdp, unsigned threads);
void htx_crew_stop(htx_rdp *rdp);

/* Takes a primitive whose outline is set up, to be drawn later. Returns false where it is wiser or
 * necessary that the caller draws it now. `words_left` follow it in the caller's hands. */
bool htx_crew_take(htx_rdp *rdp, const uint32_t *words, const htx_primitive *primitive,
                   uint32_t clocks, size_t words_left);

/* While sharing: passes on a command that this thread has run. */
void htx_crew_set_register(htx_rdp *rdp, const uint32_t *words);

/* Runs a load, and passes it on if need be. */
void htx_crew_load(htx_rdp *rdp, const uint32_t *words, const htx_load *load);

#endif
