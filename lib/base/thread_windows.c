/* thread.h, on Windows. Its threads take no signals, and it has no fork(). */
#include "lib/base/thread.h"

#if HTX_THREADS && defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <stdlib.h>
#include <windows.h>

struct htx_thread {
    HANDLE handle;
    void (*run)(void *argument);
    void *argument;
};

static unsigned __stdcall enter(void *argument)
{
    htx_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

htx_status htx_thread_start(void (*run)(void *argument), void *argument, htx_thread **thread)
{
    htx_thread *made = malloc(sizeof *made);
    if (!made)
        return HTX_ERR_NO_MEMORY;
    *made = (htx_thread){.run = run, .argument = argument};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C runtime gives the handle as a number */
    made->handle = (HANDLE)_beginthreadex(NULL, 0, enter, made, 0, NULL);
    if (!made->handle) {
        free(made);
        return HTX_ERR_THREAD;
    }
    *thread = made;
    return HTX_OK;
}

bool htx_thread_exists(const htx_thread *thread)
{
    (void)thread;
    return true;
}

void htx_thread_join(htx_thread *thread)
{
    if (!thread)
        return;
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

/* Not one of the kernel's events, which would make a system call of every setting. */
struct htx_event {
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
    bool set;
};

htx_status htx_event_create(htx_event **event)
{
    *event = malloc(sizeof **event);
    if (!*event)
        return HTX_ERR_NO_MEMORY;
    **event = (htx_event){SRWLOCK_INIT, CONDITION_VARIABLE_INIT, false};
    return HTX_OK;
}

void htx_event_destroy(htx_event *event)
{
    free(event);
}

void htx_event_set(htx_event *event)
{
    AcquireSRWLockExclusive(&event->lock);
    event->set = true;
    ReleaseSRWLockExclusive(&event->lock);
    WakeConditionVariable(&event->changed);
}

void htx_event_wait(htx_event *event)
{
    AcquireSRWLockExclusive(&event->lock);
    while (!event->set)
        SleepConditionVariableSRW(&event->changed, &event->lock, INFINITE, 0);
    event->set = false;
    ReleaseSRWLockExclusive(&event->lock);
}

unsigned htx_processor_count(void)
{
    DWORD_PTR allowed = 0;
    DWORD_PTR present;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
    return (unsigned)__builtin_popcountll(allowed);
}

uint64_t htx_microseconds(void)
{
    LARGE_INTEGER now;
    LARGE_INTEGER per_second;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&per_second);
    uint64_t ticks = (uint64_t)now.QuadPart;
    uint64_t rate = (uint64_t)per_second.QuadPart;
    return ticks / rate * 1000000 + ticks % rate * 1000000 / rate;
}

#endif
