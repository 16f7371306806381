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
static bool stalling;

htx_status give_threads(htx_context *context, unsigned threads)
{
    return threads > 1 ? htx_policy_start(&context->rdp, threads, false) : HTX_OK;
}

static void draw_slowly(htx_unit *unit, const htx_run *run)
{
    bool worker = unit->scratch != slowed->unit->scratch;
    draws_by_workers += worker;
    long nanoseconds = !stalling ? 100000 : worker ? 50000000 : 0;
    (void)nanosleep(&(struct timespec){.tv_nsec = nanoseconds}, NULL);
    real_backend->draw_run(unit, run);
}

static void slow_down(htx_context *context, bool stalls)
{
    static htx_backend_ops slow_backend;
    slowed = &context->rdp;
    real_backend = slowed->backend;
    slow_backend = *real_backend;
    slow_backend.draw_run = draw_slowly;
    context->rdp.backend = &slow_backend;
    draws_by_workers = 0;
    stalling = stalls;
}

htx_status give_slow_threads(htx_context *context, unsigned threads)
{
    slow_down(context, false);
    return give_threads(context, threads);
}

htx_status give_stalling_thread(htx_context *context)
{
    slow_down(context, true);
    return htx_policy_start(&context->rdp, 2, true);
}

unsigned draws_by_slow_workers(void)
{
    return draws_by_workers;
}

bool is_sharing(const htx_context *context)
{
    return context->rdp.threads.sharing;
}
