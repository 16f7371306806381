/* What the command loop leaves to other threads. See docs/threads.md. */
#ifndef HTX_RDP_THREADS_POLICY_H
#define HTX_RDP_THREADS_POLICY_H

#include "lib/rdp/backend.h"
#include "lib/rdp/rdp.h"

/* `threads` includes the caller's. With `rests`, it stops using them for a while whenever they lack
 * processors. Call the second even if the first fails. */
htx_status htx_policy_start(htx_rdp *rdp, unsigned threads, bool rests);
void htx_policy_stop(htx_rdp *rdp);

/* Forgets how heavy the last frames were, and ends any rest. */
void htx_policy_forget(htx_rdp *rdp);

/* Takes a primitive whose outline is set up, to be drawn later. Returns false where it is wiser or
 * necessary that the caller draws it now. `words_left` follow it in the caller's hands. */
bool htx_policy_take(htx_rdp *rdp, const uint32_t *words, const htx_primitive *primitive,
                     uint32_t clocks, size_t words_left);

/* While sharing: passes on a command that has set this thread's registers. */
void htx_policy_pass_on(htx_rdp *rdp, const uint32_t *words);

/* Runs a load, and passes on its result if need be. */
void htx_policy_load(htx_rdp *rdp, const uint32_t *words, const htx_load *load);

#endif
