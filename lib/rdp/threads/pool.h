/* The threads that draw a queue. All of these are for the calling thread. */
#ifndef HTX_RDP_THREADS_POOL_H
#define HTX_RDP_THREADS_POOL_H

#include "lib/rdp/threads/queue.h"

typedef struct htx_pool htx_pool;

/* The calling thread counts as one, and there are at least two. */
htx_status htx_pool_start(const htx_rdp *rdp, unsigned threads, const htx_queue *queue,
                          htx_pool **pool);
void htx_pool_stop(htx_pool *pool);

/* With an empty queue, which will start from this unit's registers and TMEM. Its primitives are
 * expected in `rows`, and none may be below them. */
void htx_pool_begin(htx_pool *pool, const htx_unit *unit, htx_rows rows);

/* Lets the other threads go as far as the queue now does. */
void htx_pool_publish(htx_pool *pool);

/* Draws until all of the queue is done, and leaves the unit as if it had drawn it. Returns the
 * microseconds that this thread lost, since the queue began, for want of processors. */
uint64_t htx_pool_finish(htx_pool *pool, htx_unit *unit);

/* Goes back to equal shares. */
void htx_pool_forget(htx_pool *pool);

#endif
