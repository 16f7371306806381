#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity() */
#include "lib/base/thread.h"

#if HTX_THREADS && !defined(_WIN32)
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

struct htx_thread {
    pid_t process;
    pthread_t handle;
    void (*run)(void *argument);
    void *argument;
};

static void *enter(void *argument)
{
    htx_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

htx_status htx_thread_start(void (*run)(void *argument), void *argument, htx_thread **thread)
{
    htx_thread *made = malloc(sizeof *made);
    if (!made)
        return HTX_ERR_NO_MEMORY;
    *made = (htx_thread){.process = getpid(), .run = run, .argument = argument};

    /* A thread is born with its parent's mask. A blocked fault would kill the process, and hosts
     * that protect RDRAM to watch it handle those. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigset_t before;
    (void)sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        (void)sigdelset(&blocked, faults[i]);
    (void)pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int error = pthread_create(&made->handle, NULL, enter, made);
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error) {
        free(made);
        return HTX_ERR_THREAD;
    }
    *thread = made;
    return HTX_OK;
}

bool htx_thread_exists(const htx_thread *thread)
{
    return thread->process == getpid();
}

void htx_thread_join(htx_thread *thread)
{
    if (thread && htx_thread_exists(thread))
        (void)pthread_join(thread->handle, NULL);
    free(thread);
}

struct htx_event {
    pid_t process; /* in any other, a thread that is gone may hold the mutex */
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    bool set;
};

htx_status htx_event_create(htx_event **event)
{
    *event = malloc(sizeof **event);
    if (!*event)
        return HTX_ERR_NO_MEMORY;
    **event = (htx_event){getpid(), PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false};
    return HTX_OK;
}

void htx_event_destroy(htx_event *event)
{
    if (event && event->process == getpid()) {
        (void)pthread_cond_destroy(&event->changed);
        (void)pthread_mutex_destroy(&event->mutex);
    }
    free(event);
}

void htx_event_set(htx_event *event)
{
    if (event->process != getpid())
        return;
    (void)pthread_mutex_lock(&event->mutex);
    event->set = true;
    (void)pthread_mutex_unlock(&event->mutex);
    (void)pthread_cond_signal(&event->changed);
}

void htx_event_wait(htx_event *event)
{
    (void)pthread_mutex_lock(&event->mutex);
    while (!event->set)
        (void)pthread_cond_wait(&event->changed, &event->mutex);
    event->set = false;
    (void)pthread_mutex_unlock(&event->mutex);
}

unsigned htx_processor_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 0;
}

uint64_t htx_microseconds(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

#elif !HTX_THREADS

/* Nothing can be made, so there is nothing for the rest to do. */

htx_status htx_thread_start(void (*run)(void *argument), void *argument, htx_thread **thread)
{
    (void)run, (void)argument, (void)thread;
    return HTX_ERR_THREAD;
}

bool htx_thread_exists(const htx_thread *thread)
{
    (void)thread;
    return false;
}

void htx_thread_join(htx_thread *thread)
{
    (void)thread;
}

htx_status htx_event_create(htx_event **event)
{
    (void)event;
    return HTX_ERR_THREAD;
}

void htx_event_destroy(htx_event *event)
{
    (void)event;
}

void htx_event_set(htx_event *event)
{
    (void)event;
}

void htx_event_wait(htx_event *event)
{
    (void)event;
}

unsigned htx_processor_count(void)
{
    return 0;
}

uint64_t htx_microseconds(void)
{
    return 0;
}

#endif
