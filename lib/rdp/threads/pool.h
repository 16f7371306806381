/* The threads that draw a backlog. See team.c. */
#ifndef HTX_RDP_THREADS_POOL_H
#define HTX_RDP_THREADS_POOL_H

#include "lib/rdp/threads/queue.h"

typedef struct htx_team htx_team;

/* The calling thread counts as one. HTX_ERR_THREAD in a build without threads. */
htx_status htx_team_start(const htx_rdp *rdp, unsigned threads, const htx_backlog *backlog,
                          htx_team **team);
void htx_team_stop(htx_team *team);

/* With an empty backlog: gives each thread this unit's registers and TMEM, and some of the rows. */
void htx_team_begin(htx_team *team, const htx_unit *unit, htx_rows rows);

/* Lets the other threads go as far as the backlog now does. */
void htx_team_publish(htx_team *team);

/* Draws until all of the backlog is done, and leaves the unit as if it had drawn it. */
void htx_team_finish(htx_team *team, htx_unit *unit);

#endif
