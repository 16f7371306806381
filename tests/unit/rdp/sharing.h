/* A look inside a context, for the tests of threads. */
#ifndef TESTS_UNIT_RDP_SHARING_H
#define TESTS_UNIT_RDP_SHARING_H

#include <halftexel/halftexel.h>

/* Gives a context that has one thread this many, however few processors there are. */
htx_status give_threads(htx_context *context, unsigned threads);

/* The same, but each thread gives up its processor whenever it draws, so that they interleave. */
htx_status give_slow_threads(htx_context *context, unsigned threads);

/* One worker that takes as long over each draw as if it had lost its processor. Unlike those
 * above, this context may then stop using it. */
htx_status give_stalling_thread(htx_context *context);

/* How often a slow thread other than the caller's has drawn since it was given. */
unsigned draws_by_slow_workers(void);

/* Whether it has left primitives to its threads, and not yet waited for them. */
bool is_sharing(const htx_context *context);

#endif
