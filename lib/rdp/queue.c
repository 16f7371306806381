#define _POSIX_C_SOURCE 200809L
#include "lib/rdp/queue.h"

#if HTX_THREADS
#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    RING_SLOTS = 1 << 14,
    SLOTS_PER_LINE = 8,
    SLOTS_AHEAD = 128, /* both sides ask for lines this early, as they come from another core */
    SKIP = 0xFFFF,     /* the kind that pads out the ring's end */
    /* Waking a sleeper takes longer than many a frame, so a reader first looks this many times. */
    LOOKS_BEFORE_YIELD = 256,
    LOOKS_BEFORE_SLEEP = 2048
};

typedef struct reader {
    alignas(64) atomic_size_t done; /* like all positions: slots since the start */
    pthread_t thread;
    htx_queue *queue;
    unsigned number;
} reader;

struct htx_queue {
    /* A message is a header slot, then its bytes. */
    uint64_t ring[RING_SLOTS];

    alignas(64) size_t written;
    size_t free_until;

    alignas(64) atomic_size_t published;

    alignas(64) atomic_uint sleepers;
    atomic_bool stopping;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    htx_handler *handler;
    void *user;
    unsigned reader_count;
    reader readers[];
};

static void idle(unsigned looks)
{
    if (looks >= LOOKS_BEFORE_YIELD)
        (void)sched_yield();
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

/* Returns how far there is to read; `done` again means stop. */
static size_t await_messages(htx_queue *queue, size_t done)
{
    for (unsigned looks = 0; looks < LOOKS_BEFORE_SLEEP && !queue->stopping; looks++) {
        size_t published = atomic_load_explicit(&queue->published, memory_order_acquire);
        if (published != done)
            return published;
        idle(looks);
    }
    (void)pthread_mutex_lock(&queue->mutex);
    queue->sleepers++;
    while (queue->published == done && !queue->stopping)
        (void)pthread_cond_wait(&queue->wake, &queue->mutex);
    queue->sleepers--;
    (void)pthread_mutex_unlock(&queue->mutex);
    return queue->published;
}

static void *read_messages(void *argument)
{
    reader *self = argument;
    htx_queue *queue = self->queue;
    size_t done = 0;
    for (size_t end; (end = await_messages(queue, done)) != done;) {
        size_t fetched = done;
        while (done != end) {
            for (; fetched < end && fetched < done + SLOTS_AHEAD; fetched += SLOTS_PER_LINE)
                __builtin_prefetch(&queue->ring[fetched % RING_SLOTS]);
            const uint64_t *header = &queue->ring[done % RING_SLOTS];
            if ((uint32_t)*header != SKIP)
                queue->handler(queue->user, self->number, (uint32_t)*header, header + 1);
            done += (size_t)(*header >> 32);
            atomic_store_explicit(&self->done, done, memory_order_release);
        }
    }
    return NULL;
}

static void wake_sleepers(htx_queue *queue)
{
    (void)pthread_mutex_lock(&queue->mutex);
    (void)pthread_cond_broadcast(&queue->wake);
    (void)pthread_mutex_unlock(&queue->mutex);
}

void htx_queue_publish(htx_queue *queue)
{
    /* With no fence here a reader that is just falling asleep can miss this. Waiting mends that. */
    atomic_store_explicit(&queue->published, queue->written, memory_order_release);
    if (atomic_load_explicit(&queue->sleepers, memory_order_relaxed))
        wake_sleepers(queue);
}

/* Waits until no reader is more than `lag` slots behind. */
static void await_readers(htx_queue *queue, size_t lag)
{
    queue->published = queue->written;
    if (queue->sleepers)
        wake_sleepers(queue);
    for (unsigned i = 0; i < queue->reader_count; i++) {
        const atomic_size_t *done = &queue->readers[i].done;
        for (unsigned looks = 0;
             queue->written - atomic_load_explicit(done, memory_order_acquire) > lag;)
            idle(looks++);
    }
    queue->free_until = queue->written - lag + RING_SLOTS;
}

void htx_queue_drain(htx_queue *queue)
{
    await_readers(queue, 0);
}

static uint64_t *claim(htx_queue *queue, uint32_t kind, size_t slots)
{
    if (queue->free_until - queue->written < slots)
        await_readers(queue, RING_SLOTS * 3 / 4);
    uint64_t *header = &queue->ring[queue->written % RING_SLOTS];
    for (size_t slot = 0; slot < slots && kind != SKIP; slot += SLOTS_PER_LINE)
        prefetch_to_write(&queue->ring[(queue->written + SLOTS_AHEAD + slot) % RING_SLOTS]);
    *header = (uint64_t)slots << 32 | kind;
    queue->written += slots;
    return header + 1;
}

void *htx_queue_add(htx_queue *queue, uint32_t kind, size_t size)
{
    size_t slots = 1 + (size + 7) / 8;
    size_t to_end = RING_SLOTS - queue->written % RING_SLOTS;
    if (slots > to_end)
        claim(queue, SKIP, to_end);
    return claim(queue, kind, slots);
}

htx_status htx_queue_start(unsigned readers, htx_handler *handler, void *user, htx_queue **queue)
{
    size_t size = sizeof(htx_queue) + readers * sizeof(reader);
    htx_queue *made = aligned_alloc(alignof(htx_queue), size);
    if (!made)
        return HTX_ERR_NO_MEMORY;
    memset(made, 0, size);
    made->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    made->wake = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    made->free_until = RING_SLOTS;
    made->handler = handler;
    made->user = user;

    for (; made->reader_count < readers; made->reader_count++) {
        reader *next = &made->readers[made->reader_count];
        next->queue = made;
        next->number = made->reader_count + 1;
        if (pthread_create(&next->thread, NULL, read_messages, next) != 0) {
            htx_queue_stop(made);
            return HTX_ERR_THREAD;
        }
    }
    *queue = made;
    return HTX_OK;
}

void htx_queue_stop(htx_queue *queue)
{
    queue->stopping = true;
    wake_sleepers(queue);
    for (unsigned i = 0; i < queue->reader_count; i++)
        (void)pthread_join(queue->readers[i].thread, NULL);
    (void)pthread_cond_destroy(&queue->wake);
    (void)pthread_mutex_destroy(&queue->mutex);
    free(queue);
}

#else

/* No queue can be started, so the rest is never called. */

htx_status htx_queue_start(unsigned readers, htx_handler *handler, void *user, htx_queue **queue)
{
    (void)readers, (void)handler, (void)user, (void)queue;
    return HTX_ERR_THREAD;
}

void *htx_queue_add(htx_queue *queue, uint32_t kind, size_t size)
{
    (void)queue, (void)kind, (void)size;
    __builtin_unreachable();
}

void htx_queue_stop(htx_queue *queue)
{
    (void)queue;
}

void htx_queue_publish(htx_queue *queue)
{
    (void)queue;
}

void htx_queue_drain(htx_queue *queue)
{
    (void)queue;
}

#endif
