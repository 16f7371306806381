/* A queue of messages from one thread to several others, each of which handles every message. */
#ifndef HTX_RDP_QUEUE_H
#define HTX_RDP_QUEUE_H

#include <halftexel/halftexel.h>

typedef struct htx_queue htx_queue;

/* Asks for a cache line that another core may hold, in order to write to it. */
static inline void prefetch_to_write(const void *line)
{
#if defined(__x86_64__)
    __asm__("prefetchw %0" : : "m"(*(const char *)line)); /* the builtin would need a flag */
#else
    __builtin_prefetch(line, 1);
#endif
}

/* Runs on reader 1 to `readers`. The bytes are aligned for any type up to 64 bits. */
typedef void htx_handler(void *user, unsigned reader, uint32_t kind, const void *bytes);

/* HTX_ERR_THREAD in a build without threads. */
htx_status htx_queue_start(unsigned readers, htx_handler *handler, void *user, htx_queue **queue);
void htx_queue_stop(htx_queue *queue);

/* Room for a message of up to 8 KiB, which the readers see after the next call but this one. */
void *htx_queue_add(htx_queue *queue, uint32_t kind, size_t size);
void htx_queue_publish(htx_queue *queue);

/* Returns when every message has been handled. */
void htx_queue_drain(htx_queue *queue);

#endif
