/* Apart, because the library's private names clash with the tests'. */
#define _POSIX_C_SOURCE 200809L
#include "tests/unit/rdp/sharing.h"
#include "lib/context.h"
#include "lib/rdp/threads/policy.h"

#include <stdatomic.h>
#include <time.h>

static const htx_rdp *slowed;
static const htx_backend_ops *real_backend;
static atomic_uint draws_by_workers;

htx_status give_threads(htx_context *context, unsigned threads)
{
    return threads > 1 ? htx_policy_start(&context->rdp, threads, false) : HTX_OK;
}

static void draw_slowly(htx_unit *unit, const htx_run *run)
{
    (void)nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    draws_by_workers += unit->scratch != slowed->unit->scratch;
    real_backend->draw_run(unit, run);
}

htx_status give_slow_threads(htx_context *context, unsigned threads)
{
    static htx_backend_ops slow_backend;
    slowed = &context->rdp;
    real_backend = slowed->backend;
    slow_backend = *real_backend;
    slow_backend.draw_run = draw_slowly;
    context->rdp.backend = &slow_backend;
    draws_by_workers = 0;
    return give_threads(context, threads);
}

unsigned draws_by_slow_workers(void)
{
    return draws_by_workers;
}

bool is_sharing(const htx_context *context)
{
    return context->rdp.threads.sharing;
}
