/* Each thread goes through the whole backlog on its own unit, and draws one range of scanlines. The
 * calling thread starts last, when it has no more commands to add.
 *
 * A thread that is through asks the busiest for half of what that has left. It gets those rows, the
 * place in the backlog and a copy of the unit, and goes through the rest again. */
#define _POSIX_C_SOURCE 200809L
#include "lib/rdp/threads/pool.h"
#include "lib/rdp/run.h"

#if HTX_THREADS
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    /* Waking a sleeper takes longer than many a frame, so a thread first looks this many times. */
    LOOKS_BEFORE_YIELD = 256,
    LOOKS_BEFORE_SLEEP = 2048,
    /* What taking over rows costs, and then going through each entry again. */
    WORK_TO_HALVE = 12000,
    WORK_PER_ENTRY = 32,
    NO_ROW = -1
};

/* What the calling thread tells the others, in one word: the count of entries, and above it these.
 */
enum { COUNT_BITS = 0xFFFF, CLOSED = 1 << 16, NEXT_BACKLOG = 1 << 17 };

/* Who may have some of a member's rows: these, or a member's number. */
enum { ANYONE = -1, NOBODY = -2 };

typedef enum answer { AWAITED, REFUSED, GRANTED } answer;

typedef struct member {
    /* Its work, for others to see. */
    alignas(64) atomic_uint next;
    _Atomic htx_rows rows;
    atomic_int asker;

    alignas(64) _Atomic answer answer;
    uint32_t wanted_border;
    atomic_uint finished; /* the last news that it has done all of */

    alignas(64) htx_unit *unit;
    htx_last_pixel last_pixel; /* of all its ranges */
    htx_leftovers leftovers;
    htx_team *team;
    pthread_t thread;
} member;

struct htx_team {
    alignas(64) atomic_uint news;

    alignas(64) atomic_uint sleepers;
    atomic_bool stopping;
    pthread_mutex_t mutex;
    pthread_cond_t wake;

    alignas(64) const htx_backlog *backlog;
    const htx_backend_ops *backend;
    unsigned size, started;
    member members[]; /* the first is the calling thread */
};

static void idle(unsigned looks)
{
    if (looks >= LOOKS_BEFORE_YIELD)
        (void)sched_yield();
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

/* The same news again means stop. */
static uint32_t await_news(htx_team *team, uint32_t known)
{
    for (unsigned looks = 0; looks < LOOKS_BEFORE_SLEEP && !team->stopping; looks++) {
        uint32_t news = atomic_load_explicit(&team->news, memory_order_acquire);
        if (news != known)
            return news;
        idle(looks);
    }
    (void)pthread_mutex_lock(&team->mutex);
    team->sleepers++;
    while (team->news == known && !team->stopping)
        (void)pthread_cond_wait(&team->wake, &team->mutex);
    team->sleepers--;
    (void)pthread_mutex_unlock(&team->mutex);
    return team->news;
}

static void wake_sleepers(htx_team *team)
{
    (void)pthread_mutex_lock(&team->mutex);
    (void)pthread_cond_broadcast(&team->wake);
    (void)pthread_mutex_unlock(&team->mutex);
}

static void assign(member *to, const htx_unit *unit, uint32_t next, htx_rows rows)
{
    memcpy(to->unit->tmem, unit->tmem, sizeof unit->tmem);
    to->unit->state = unit->state;
    to->unit->changed = CHANGED_ALL;
    to->unit->last_pixel.row = NO_ROW;
    atomic_store_explicit(&to->next, next, memory_order_relaxed);
    atomic_store_explicit(&to->rows, rows, memory_order_relaxed);
    atomic_store_explicit(&to->asker, ANYONE, memory_order_release);
}

/* Returns the rows that are left. The asker takes the side nearer to those that it began with. */
static htx_rows hand_over(member *self, uint32_t next, htx_rows rows)
{
    member *asker = &self->team->members[self->asker];
    uint16_t border = (uint16_t)asker->wanted_border;
    bool splits = border > rows.top && border < rows.end;
    if (splits) {
        end_run(self->unit);
        htx_rows parts[2] = {{rows.top, border}, {border, rows.end}};
        assign(asker, self->unit, next, parts[asker > self]);
        rows = parts[asker < self];
        atomic_store_explicit(&self->rows, rows, memory_order_relaxed);
    }
    atomic_store_explicit(&asker->answer, splits ? GRANTED : REFUSED, memory_order_release);
    atomic_store_explicit(&self->asker, ANYONE, memory_order_release);
    return rows;
}

/* The count of primitives can wrap, but not within a backlog. */
static bool is_later(const htx_last_pixel *a, const htx_last_pixel *b)
{
    if (a->row == NO_ROW || b->row == NO_ROW || a->primitive == b->primitive)
        return a->row > b->row;
    return (int32_t)(a->primitive - b->primitive) > 0;
}

/* Draws its rows to the backlog's end, and returns the news that closed it. */
static uint32_t draw_range(member *self, uint32_t news)
{
    htx_team *team = self->team;
    htx_rows rows = self->rows;
    for (uint32_t next = self->next;; news = await_news(team, news)) {
        for (uint32_t count = news & COUNT_BITS; next < count; next++) {
            if (atomic_load_explicit(&self->asker, memory_order_relaxed) != ANYONE)
                rows = hand_over(self, next, rows);
            atomic_store_explicit(&self->next, next + 1, memory_order_relaxed);
            htx_backlog_run(team->backlog, next, count, rows, team->backend, self->unit);
        }
        end_run(self->unit);
        if (news & CLOSED)
            break;
    }
    int asker = atomic_exchange(&self->asker, NOBODY);
    if (asker != ANYONE)
        team->members[asker].answer = REFUSED;
    if (is_later(&self->unit->last_pixel, &self->last_pixel)) {
        self->last_pixel = self->unit->last_pixel;
        self->leftovers = self->unit->leftovers;
    }
    return news;
}

static member *busiest(htx_team *team, uint32_t count)
{
    member *found = NULL;
    uint32_t most = 0;
    for (member *one = team->members; one < team->members + team->size; one++) {
        htx_rows rows = one->rows;
        uint32_t left = (count - one->next) * (uint32_t)(rows.end - rows.top);
        if (left > most) {
            most = left;
            found = one;
        }
    }
    return found;
}

/* Returns false if nobody has enough left to be worth it. */
static bool ask_for_rows(member *self, uint32_t count)
{
    htx_team *team = self->team;
    unsigned looks = 0;
    for (member *other; (other = busiest(team, count)); idle(looks++)) {
        uint32_t next = other->next;
        self->wanted_border = htx_backlog_halve(team->backlog, next, count, other->rows,
                                                WORK_TO_HALVE + WORK_PER_ENTRY * (count - next));
        if (!self->wanted_border)
            return false;
        self->answer = AWAITED;
        int anyone = ANYONE;
        if (!atomic_compare_exchange_strong(&other->asker, &anyone, (int)(self - team->members)))
            continue;
        while (self->answer == AWAITED)
            idle(looks++);
        if (self->answer == GRANTED)
            return true;
    }
    return false;
}

static uint32_t draw_backlog(member *self, uint32_t news)
{
    do
        news = draw_range(self, news);
    while (ask_for_rows(self, news & COUNT_BITS));
    atomic_store_explicit(&self->finished, news, memory_order_release);
    return news;
}

static void *work(void *argument)
{
    member *self = argument;
    for (uint32_t done = 0, news; (news = await_news(self->team, done)) != done;)
        done = draw_backlog(self, news);
    return NULL;
}

void htx_team_begin(htx_team *team, const htx_unit *unit, htx_rows rows)
{
    htx_rows share = {0, 0}; /* the scissor's top may yet move up */
    for (unsigned i = 0; i < team->size; i++) {
        member *one = &team->members[i];
        uint32_t end = rows.top + (uint32_t)(rows.end - rows.top) * (i + 1) / team->size;
        share = (htx_rows){share.end, (uint16_t)end};
        assign(one, unit, 0, share);
        one->unit->leftovers = unit->leftovers;
        one->last_pixel.row = NO_ROW;
    }
    team->news = (team->news & ~(uint32_t)(CLOSED | COUNT_BITS)) + NEXT_BACKLOG;
}

static uint32_t current_news(const htx_team *team)
{
    return (atomic_load_explicit(&team->news, memory_order_relaxed) & ~(uint32_t)COUNT_BITS) |
           team->backlog->count;
}

void htx_team_publish(htx_team *team)
{
    /* With no fence here a thread that is just falling asleep can miss this. Finishing mends that.
     */
    atomic_store_explicit(&team->news, current_news(team), memory_order_release);
    if (atomic_load_explicit(&team->sleepers, memory_order_relaxed))
        wake_sleepers(team);
}

void htx_team_finish(htx_team *team, htx_unit *unit)
{
    uint32_t news = current_news(team) | CLOSED;
    team->news = news;
    if (team->sleepers)
        wake_sleepers(team);
    draw_backlog(team->members, news);

    const member *latest = team->members;
    for (member *one = team->members; one < team->members + team->size; one++) {
        for (unsigned looks = 0; one->finished != news;)
            idle(looks++);
        unit->stats.pixels += one->unit->stats.pixels;
        one->unit->stats.pixels = 0;
        if (is_later(&one->last_pixel, &latest->last_pixel))
            latest = one;
    }
    if (latest->last_pixel.row != NO_ROW) {
        unit->leftovers = latest->leftovers;
        if (latest->last_pixel.unread)
            htx_ref_read_leftovers(unit, &latest->last_pixel.site);
    }
    unit->changed = CHANGED_ALL; /* its scratch memory was lent */
}

htx_status htx_team_start(const htx_rdp *rdp, unsigned threads, const htx_backlog *backlog,
                          htx_team **team)
{
    size_t size = sizeof(htx_team) + threads * sizeof(member);
    htx_team *made = aligned_alloc(alignof(htx_team), size);
    if (!made)
        return HTX_ERR_NO_MEMORY;
    memset(made, 0, size);
    made->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    made->wake = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    made->backlog = backlog;
    made->backend = rdp->backend;
    made->size = threads;

    for (; made->started < threads; made->started++) {
        member *next = &made->members[made->started];
        next->team = made;
        next->unit = htx_new_unit(rdp, made->started ? NULL : rdp->unit->scratch);
        if (next->unit)
            next->unit->shares_images = true;
        if (!next->unit ||
            (made->started && pthread_create(&next->thread, NULL, work, next) != 0)) {
            htx_status status = next->unit ? HTX_ERR_THREAD : HTX_ERR_NO_MEMORY;
            htx_team_stop(made);
            return status;
        }
    }
    *team = made;
    return HTX_OK;
}

void htx_team_stop(htx_team *team)
{
    team->stopping = true;
    wake_sleepers(team);
    for (unsigned i = 1; i < team->started; i++)
        (void)pthread_join(team->members[i].thread, NULL);
    for (unsigned i = 0; i < team->size; i++)
        free(team->members[i].unit);
    (void)pthread_cond_destroy(&team->wake);
    (void)pthread_mutex_destroy(&team->mutex);
    free(team);
}

#else

/* No team can be started, so the rest is never called. */

htx_status htx_team_start(const htx_rdp *rdp, unsigned threads, const htx_backlog *backlog,
                          htx_team **team)
{
    (void)rdp, (void)threads, (void)backlog, (void)team;
    return HTX_ERR_THREAD;
}

void htx_team_stop(htx_team *team)
{
    (void)team;
}

void htx_team_begin(htx_team *team, const htx_unit *unit, htx_rows rows)
{
    (void)team, (void)unit, (void)rows;
}

void htx_team_publish(htx_team *team)
{
    (void)team;
}

void htx_team_finish(htx_team *team, htx_unit *unit)
{
    (void)team, (void)unit;
}

#endif
