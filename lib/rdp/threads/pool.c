/* Each thread goes through the whole queue on its own unit, and draws one range of scanlines. The
 * calling thread starts last, when it has no more commands to add. docs/threads.md has the design.
 *
 * There are no locks. These hold instead:
 *
 * 1. Every row has one owner: a share that nobody has claimed yet, or one member. It passes by
 *    the exchange of `claimed`, or by a release store of GRANTED. The old owner has ended its run
 *    by then, so the new one sees all that the entries before `next` drew there.
 * 2. Only the caller writes `news`. Its release makes the entries that it counts readable.
 * 3. A worker touches the queue, the shares and the units only while it is counted in `gate`. The
 *    caller begins a queue only when the gate is shut and that count is zero.
 * 4. A member's `asker` is NOBODY unless it owns rows. Others change it only from ANYONE, by
 *    compare-and-swap; only the member changes it back, and answers. So each ask gets one answer.
 * 5. An asker owns no rows, and leaves its own unit alone until it is answered. So the member that
 *    it asked may write to that unit, and no two members ever wait for each other.
 * 6. Others read a member's `next` and `rows` only to choose whom to ask and for what. They may be
 *    stale, so the owner checks the border against its own.
 * 7. A sleeper sets `asleep` and then looks once more; a waker makes its change and then reads
 *    `asleep`. All four are sequentially consistent, so one of them sees the other. */
#include "lib/rdp/threads/pool.h"
#include "lib/base/aligned.h"
#include "lib/base/thread.h"
#include "lib/rdp/run.h"

#include <stdatomic.h>

enum {
    /* About what falling asleep and being woken take, so a wait never costs more than twice its
     * due. */
    SPIN_MICROSECONDS = 40,
    LOOKS_PER_CLOCK = 16,
    /* What taking over rows costs, and then going through each entry again. */
    WORK_TO_HALVE = 12000,
    WORK_PER_ENTRY = 32,
    WORK_PER_RUN = 20000, /* an asker has to wait for the run in hand */
    ENTRIES_TO_WEIGH = 64,
    NO_ROW = -1
};

/* `news` is the count of entries, and above it these. STOP alone ends the workers. */
enum { COUNT_BITS = 0xFFFF, CLOSED = 1 << 16, STOP = 1 << 17, NEXT_QUEUE = 1 << 18 };

/* `gate` is the count of workers inside, and this. */
enum { OPEN = 1 << 16 };

/* Who may have some of a member's rows: these, or a member's number. */
enum { ANYONE = -1, NOBODY = -2 };

typedef enum answer { AWAITED, REFUSED, GRANTED } answer;

typedef struct member {
    /* Its work, for others to see. */
    alignas(64) atomic_uint next;
    _Atomic htx_rows rows;
    atomic_int asker;

    /* What others write. */
    alignas(64) _Atomic answer answer;
    atomic_bool asleep;
    atomic_bool claimed; /* its share */
    htx_rows share;      /* the same from frame to frame, so that those rows stay in its cache */
    uint32_t wanted_border;

    alignas(64) htx_unit *unit;
    htx_last_pixel last_pixel; /* of all its ranges */
    htx_leftovers leftovers;
    uint64_t stalled; /* microseconds in long waits; only the caller's are used */
    htx_pool *pool;
    htx_thread *thread;
    htx_event *alarm;
} member;

struct htx_pool {
    alignas(64) atomic_uint news;
    alignas(64) atomic_uint gate;

    alignas(64) const htx_queue *queue;
    htx_unit *start;       /* the chip before the queue's first entry */
    unsigned size;         /* those that take part */
    unsigned made;         /* the same, but in a child of fork() */
    bool workers_take_all; /* see weigh_shares() */
    member members[];      /* the first is the calling thread */
};

/* --- Waiting --- */

typedef struct patience {
    unsigned looks;
    uint64_t deadline;
} patience;

/* Pauses for a moment. Returns false once the time for that is up. */
static bool spin(patience *left)
{
    spin_pause();
    if (++left->looks % LOOKS_PER_CLOCK)
        return true;
    uint64_t now = htx_microseconds();
    if (!left->deadline)
        left->deadline = now + SPIN_MICROSECONDS;
    return now < left->deadline;
}

/* A sleep is long if the awaited thread had no processor. So is a wake-up, if the sleeper took
 * this thread's. */
static void timed(member *self, void (*action)(htx_event *), htx_event *event)
{
    uint64_t start = htx_microseconds();
    action(event);
    uint64_t taken = htx_microseconds() - start;
    self->stalled += taken >= SPIN_MICROSECONDS ? taken : 0;
}

/* The body of a loop that waits for something, which whoever does it follows with wake(). Sleeping
 * also frees the core, which the awaited thread may need. */
static void idle(member *self, patience *left)
{
    if (spin(left))
        return;
    left->looks--; /* so that the next call comes straight here */
    if (atomic_exchange(&self->asleep, true))
        timed(self, htx_event_wait, self->alarm);
}

static void wake(member *self, member *one)
{
    if (one->asleep && atomic_exchange(&one->asleep, false))
        timed(self, htx_event_set, one->alarm);
}

static void wake_workers(htx_pool *pool)
{
    for (unsigned i = 1; i < pool->size; i++)
        wake(pool->members, &pool->members[i]);
}

static uint32_t await_news(member *self, uint32_t known)
{
    for (patience left = {0}; self->pool->news == known;)
        idle(self, &left);
    return self->pool->news;
}

/* --- Getting rows --- */

static void copy_chip(htx_unit *to, const htx_unit *from)
{
    memcpy(to->tmem, from->tmem, sizeof from->tmem);
    to->state = from->state;
    to->leftovers = from->leftovers;
    to->changed = CHANGED_ALL;
    to->last_pixel.row = NO_ROW;
}

static void assign(member *to, const htx_unit *unit, uint32_t next, htx_rows rows)
{
    copy_chip(to->unit, unit);
    atomic_store_explicit(&to->next, next, memory_order_relaxed);
    atomic_store_explicit(&to->rows, rows, memory_order_relaxed);
    atomic_store_explicit(&to->asker, ANYONE, memory_order_release);
}

static bool claim(member *owner)
{
    return !owner->claimed && !atomic_exchange(&owner->claimed, true);
}

/* Takes the member's own share. Failing that, once the queue is closed, it takes the shares of
 * threads that have not come, neighbouring ones as one range. */
static bool claim_rows(member *self, uint32_t news)
{
    htx_pool *pool = self->pool;
    htx_rows rows = self->share;
    if (!claim(self)) {
        member *one = pool->members;
        member *end = news & CLOSED ? one + pool->made : one;
        while (one < end && !claim(one))
            one++;
        if (one == end)
            return false;
        for (rows = one->share; ++one < end && claim(one);)
            rows.end = one->share.end;
    }
    assign(self, pool->start, 0, rows);
    return true;
}

static member *busiest(htx_pool *pool, uint32_t count)
{
    member *found = NULL;
    uint32_t most = 0;
    for (member *one = pool->members; one < pool->members + pool->size; one++) {
        htx_rows rows = one->rows;
        uint32_t left = (count - one->next) * (uint32_t)(rows.end - rows.top);
        if (left > most) {
            most = left;
            found = one;
        }
    }
    return found;
}

/* Asks the busiest member for half of what it has left. Returns false if that is not worth it. */
static bool ask_for_rows(member *self, uint32_t count)
{
    htx_pool *pool = self->pool;
    patience for_asking = {0};
    for (member *other; (other = busiest(pool, count)) && spin(&for_asking);) {
        uint32_t next = other->next;
        self->wanted_border = htx_queue_halve(pool->queue, next, count, other->rows,
                                              WORK_TO_HALVE + WORK_PER_ENTRY * (count - next));
        if (!self->wanted_border)
            return false;
        self->answer = AWAITED;
        int anyone = ANYONE;
        if (!atomic_compare_exchange_strong(&other->asker, &anyone, (int)(self - pool->members)))
            continue;
        for (patience left = {0}; self->answer == AWAITED;)
            idle(self, &left);
        if (self->answer == GRANTED)
            return true;
    }
    return false;
}

static void tell(member *self, member *asker, answer reply)
{
    asker->answer = reply;
    wake(self, asker);
}

/* Returns the rows that are left. The asker takes the side nearer to its own share. */
static htx_rows hand_over(member *self, uint32_t next, htx_rows rows)
{
    /* Spelled out, as GCC 12 reads an atomic subscript with a plain load. */
    member *asker = &self->pool->members[atomic_load(&self->asker)];
    uint16_t border = (uint16_t)asker->wanted_border;
    bool splits = border > rows.top && border < rows.end;
    if (splits) {
        end_run(self->unit);
        htx_rows parts[2] = {{rows.top, border}, {border, rows.end}};
        assign(asker, self->unit, next, parts[asker > self]);
        rows = parts[asker < self];
        atomic_store_explicit(&self->rows, rows, memory_order_relaxed);
    }
    tell(self, asker, splits ? GRANTED : REFUSED);
    atomic_store_explicit(&self->asker, ANYONE, memory_order_release);
    return rows;
}

/* --- Drawing --- */

/* The count of primitives can wrap, but not within a queue. */
static bool is_later(const htx_last_pixel *a, const htx_last_pixel *b)
{
    if (a->row == NO_ROW || b->row == NO_ROW || a->primitive == b->primitive)
        return a->row > b->row;
    return (int32_t)(a->primitive - b->primitive) > 0;
}

/* Draws its rows to the queue's end, and returns the news that closed it. */
static uint32_t draw_range(member *self)
{
    htx_pool *pool = self->pool;
    htx_rows rows = self->rows;
    uint32_t news = pool->news;
    uint32_t work_waiting = 0;
    for (uint32_t next = self->next;; news = await_news(self, news)) {
        uint32_t count = news & COUNT_BITS;
        htx_queue_prefetch(pool->queue, next, count, rows);
        for (; next < count; next++) {
            if (atomic_load_explicit(&self->asker, memory_order_relaxed) != ANYONE)
                rows = hand_over(self, next, rows);
            atomic_store_explicit(&self->next, next + 1, memory_order_relaxed);
            uint32_t work = htx_queue_run(pool->queue, next, count, rows, self->unit);
            work_waiting = work + (self->unit->run.count > 1 ? work_waiting : 0);
            if (work_waiting > WORK_PER_RUN)
                end_run(self->unit);
        }
        if (news & CLOSED)
            break;
    }
    self->rows = (htx_rows){0, 0};
    int asker = atomic_exchange(&self->asker, NOBODY);
    if (asker != ANYONE)
        tell(self, &pool->members[asker], REFUSED);
    end_run(self->unit);
    if (is_later(&self->unit->last_pixel, &self->last_pixel)) {
        self->last_pixel = self->unit->last_pixel;
        self->leftovers = self->unit->leftovers;
    }
    return news;
}

/* Returns the latest news that it has acted on. */
static uint32_t take_part(member *self, uint32_t news)
{
    while (claim_rows(self, news) || (news & CLOSED && ask_for_rows(self, news & COUNT_BITS)))
        news = draw_range(self);
    return news;
}

static bool enter(htx_pool *pool)
{
    for (uint32_t gate = pool->gate; gate & OPEN;) {
        if (atomic_compare_exchange_weak(&pool->gate, &gate, gate + 1))
            return true;
    }
    return false;
}

static void work(void *argument)
{
    member *self = argument;
    htx_pool *pool = self->pool;
    for (uint32_t news = 0; (news = await_news(self, news)) != STOP;) {
        if (!enter(pool))
            continue;
        news = take_part(self, pool->news); /* it may be a later queue's gate that was open */
        if (--pool->gate == 0)
            wake(self, pool->members);
    }
}

/* --- The calling thread --- */

/* A child of fork() has no workers. Rows that one had at the time stay as they were. */
static void go_on_alone_after_fork(htx_pool *pool)
{
    if (pool->size == 1 || htx_thread_exists(pool->members[1].thread))
        return;
    pool->size = 1;
    pool->gate = 0;
}

void htx_pool_begin(htx_pool *pool, const htx_unit *unit, htx_rows rows)
{
    copy_chip(pool->start, unit);
    pool->members->stalled = 0;
    htx_rows share = {0, 0};
    unsigned first = pool->workers_take_all;
    for (unsigned i = 0; i < pool->made; i++) {
        member *one = &pool->members[i];
        uint32_t end =
            rows.top + (uint32_t)(rows.end - rows.top) * (i + 1 - first) / (pool->made - first);
        one->share = share = (htx_rows){share.end, (uint16_t)(i < first ? 0 : end)};
        one->last_pixel.row = NO_ROW;
        atomic_store_explicit(&one->claimed, i < first, memory_order_relaxed);
    }
    /* In this order, so that nobody comes in with the news that closed the last queue. */
    pool->news = (pool->news & ~(uint32_t)(CLOSED | COUNT_BITS)) + NEXT_QUEUE;
    pool->gate = OPEN;
}

static uint32_t current_news(const htx_pool *pool)
{
    return (atomic_load_explicit(&pool->news, memory_order_relaxed) & ~(uint32_t)COUNT_BITS) |
           pool->queue->count;
}

void htx_pool_publish(htx_pool *pool)
{
    /* The exception to rule 7, to spare a fence. A worker that is just falling asleep can miss
     * this, and is then woken by the next news. */
    atomic_store_explicit(&pool->news, current_news(pool), memory_order_release);
    if (!pool->members->stalled)
        wake_workers(pool);
}

static void gather_results(htx_pool *pool, htx_unit *unit)
{
    const member *latest = pool->members;
    for (member *one = pool->members; one < pool->members + pool->size; one++) {
        unit->stats.pixels += one->unit->stats.pixels;
        one->unit->stats.pixels = 0;
        if (is_later(&one->last_pixel, &latest->last_pixel))
            latest = one;
    }
    if (latest->last_pixel.row != NO_ROW) {
        unit->leftovers = latest->leftovers;
        if (latest->last_pixel.unread)
            unit->backend->read_leftovers(unit, &latest->last_pixel.site);
    }
    unit->changed = CHANGED_ALL; /* its scratch memory was lent */
}

/* Where commands come more slowly than the workers draw them, as from a microcode, the caller's
 * share would only wait for the queue to close. So it gets none in the next, until they fall more
 * than half a queue behind. */
static void weigh_shares(htx_pool *pool)
{
    uint32_t published = atomic_load_explicit(&pool->news, memory_order_relaxed) & COUNT_BITS;
    if (published < ENTRIES_TO_WEIGH)
        return;
    uint32_t enough = pool->workers_take_all ? published / 2 : published - published / 8;
    pool->workers_take_all = pool->size > 1;
    for (member *one = pool->members + 1; one < pool->members + pool->size; one++)
        pool->workers_take_all &= one->claimed && one->next >= enough;
}

void htx_pool_forget(htx_pool *pool)
{
    pool->workers_take_all = false;
}

uint64_t htx_pool_finish(htx_pool *pool, htx_unit *unit)
{
    member *self = pool->members;
    go_on_alone_after_fork(pool);
    uint32_t news = current_news(pool) | CLOSED;
    weigh_shares(pool);
    /* First, so that a worker that is through finds rows to ask for. */
    bool has_rows = claim_rows(self, news);
    pool->news = news;
    wake_workers(pool);
    take_part(self, has_rows ? draw_range(self) : news);

    pool->gate &= ~(uint32_t)OPEN;
    for (patience left = {0}; pool->gate != 0;)
        idle(self, &left);
    gather_results(pool, unit);
    return self->stalled;
}

static htx_status add_member(htx_pool *pool, const htx_rdp *rdp)
{
    member *one = &pool->members[pool->made++];
    bool caller = one == pool->members;
    one->pool = pool;
    one->asker = NOBODY;
    one->unit = htx_new_unit(rdp, caller ? rdp->unit->scratch : NULL);
    if (!one->unit)
        return HTX_ERR_NO_MEMORY;
    one->unit->shares_images = true;
    htx_status status = htx_event_create(&one->alarm);
    return status != HTX_OK || caller ? status : htx_thread_start(work, one, &one->thread);
}

htx_status htx_pool_start(const htx_rdp *rdp, unsigned threads, const htx_queue *queue,
                          htx_pool **pool)
{
    size_t size = sizeof(htx_pool) + threads * sizeof(member);
    htx_pool *made = allocate_aligned(alignof(htx_pool), size);
    if (!made)
        return HTX_ERR_NO_MEMORY;
    memset(made, 0, size);
    made->queue = queue;
    made->size = threads;
    made->start = htx_new_unit(rdp, rdp->unit->scratch);

    htx_status status = made->start ? HTX_OK : HTX_ERR_NO_MEMORY;
    while (status == HTX_OK && made->made < threads)
        status = add_member(made, rdp);
    if (status == HTX_OK)
        *pool = made;
    else
        htx_pool_stop(made);
    return status;
}

void htx_pool_stop(htx_pool *pool)
{
    pool->news = STOP;
    wake_workers(pool);
    for (unsigned i = 0; i < pool->made; i++)
        htx_thread_join(pool->members[i].thread);
    for (unsigned i = 0; i < pool->made; i++) {
        htx_event_destroy(pool->members[i].alarm);
        free_aligned(pool->members[i].unit);
    }
    free_aligned(pool->start);
    free_aligned(pool);
}
