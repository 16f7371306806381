/* All that the library asks of the system's threads. */
#ifndef HTX_BASE_THREAD_H
#define HTX_BASE_THREAD_H

#include <halftexel/halftexel.h>

typedef struct htx_thread htx_thread;

/* The thread takes no signal but for its own faults. HTX_ERR_THREAD in a build without threads. */
htx_status htx_thread_start(void (*run)(void *argument), void *argument, htx_thread **thread);

/* False in a child of fork(), which has only the thread that called that. */
bool htx_thread_exists(const htx_thread *thread);

/* Waits for the thread to return, if it exists, and frees it. Accepts NULL. */
void htx_thread_join(htx_thread *thread);

/* A flag that one thread sleeps on and others set. In a child of fork(), setting it does nothing.
 */
typedef struct htx_event htx_event;

htx_status htx_event_create(htx_event **event);
void htx_event_destroy(htx_event *event); /* accepts NULL */
void htx_event_set(htx_event *event);
void htx_event_wait(htx_event *event); /* until it is set; then clears it */

/* How many threads of this process can run at once; 0 if the system does not say. */
unsigned htx_processor_count(void);

/* From a clock that never goes back. */
uint64_t htx_microseconds(void);

/* For the body of a loop that waits on memory. */
static inline void spin_pause(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __asm__ volatile("pause");
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Asks for a cache line that another core may hold, in order to write to it. */
static inline void prefetch_to_write(const void *line)
{
#if defined(__x86_64__)
    __asm__("prefetchw %0" : : "m"(*(const char *)line)); /* the builtin would need a flag */
#else
    __builtin_prefetch(line, 1);
#endif
}

#endif
