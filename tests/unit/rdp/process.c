/* The threads are good guests in the host's process. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_setaffinity() */
#include "tests/unit/rdp/sharing_cases.h"

#if HTX_THREADS && defined(__linux__)
#include <dirent.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void submit_all(htx_context *context, const gen_case *made)
{
    gen_stage(made, context);
    ASSERT_OK(htx_submit(context, made->words, made->count));
}

/* Runs the body in a child, which has no thread of the test runner's. A hang fails. */
static void assert_passes_in_child(bool (*body)(htx_context *, const gen_case *),
                                   htx_context *context, const gen_case *made)
{
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(!body(context, made));
    }
    int status = -1;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert_eq(status, 0);
}

static bool draws_as_one_thread_does(htx_context *context, const gen_case *made)
{
    htx_context *alone = new_context((htx_desc){0});
    htx_reset(context);
    submit_all(alone, made);
    submit_all(context, made);
    htx_finish(context);
    bool alike = !memory_difference(alone, context);
    htx_destroy(alone);
    htx_destroy(context);
    return alike;
}

Test(process, a_forked_child_draws_and_destroys)
{
    builder b = begin_busy_case();
    htx_context *context = new_shared_context(3);
    assert_passes_in_child(draws_as_one_thread_does, context, b.made);
    submit_all(context, b.made);
    cr_assert(is_sharing(context));
    assert_passes_in_child(draws_as_one_thread_does, context, b.made);
    htx_finish(context);
    assert_passes_in_child(draws_as_one_thread_does, context, b.made);
    cr_assert(draws_as_one_thread_does(context, b.made));
}

/* A worker that took the signal would end the process. */
static bool gets_its_own_signal(htx_context *context, const gen_case *made)
{
    context = new_shared_context(3);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    kill(getpid(), SIGUSR1);
    int taken = 0;
    return draws_as_one_thread_does(context, made) && sigwait(&signals, &taken) == 0;
}

Test(process, signals_stay_with_the_host)
{
    builder b = begin_busy_case();
    assert_passes_in_child(gets_its_own_signal, NULL, b.made);
}

static void nap(void)
{
    (void)nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
}

/* Of the processor, not of the clock, so that a busy machine changes nothing. The process's own
 * clock would not do: it lags behind threads that are running. */
static int64_t microseconds_of_other_threads(void)
{
    enum { THREAD_CPU_CLOCK = 6 }; /* under the inverted thread number, in Linux's clock numbers */
    int64_t total = 0;
    DIR *threads = opendir("/proc/self/task");
    cr_assert_not_null(threads);
    for (const struct dirent *entry; (entry = readdir(threads));) {
        long thread = strtol(entry->d_name, NULL, 10);
        struct timespec used;
        if (thread == 0 || thread == gettid())
            continue;
        cr_assert_eq(clock_gettime((clockid_t)(~thread * 8 + THREAD_CPU_CLOCK), &used), 0);
        total += used.tv_sec * 1000000 + used.tv_nsec / 1000;
    }
    (void)closedir(threads);
    return total;
}

Test(process, idle_workers_sleep)
{
    builder b = begin_busy_case();
    htx_context *context = new_shared_context(2);
    int wakeful_frames = 0;
    for (int frame = 0; frame < 10; frame++) {
        submit_all(context, b.made);
        htx_finish(context);
        int64_t before = microseconds_of_other_threads();
        nap();
        wakeful_frames += microseconds_of_other_threads() - before > 500;
    }
    cr_assert_lt(wakeful_frames, 5);
    htx_destroy(context);
}

Test(process, the_caller_draws_alone_after_a_worker_held_it_up)
{
    builder b = begin_busy_case();
    htx_context *context = new_context((htx_desc){0});
    ASSERT_OK(give_stalling_thread(context));
    submit_all(context, b.made);
    while (is_sharing(context) && !draws_by_slow_workers())
        nap();
    cr_assert(is_sharing(context));
    htx_finish(context);
    ASSERT_OK(htx_submit(context, b.made->words, b.made->count));
    cr_assert_not(is_sharing(context));
    htx_destroy(context);
}

Test(process, one_processor_gets_one_thread)
{
    builder b = begin_busy_case();
    cpu_set_t all;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    cr_assert_eq(sched_getaffinity(0, sizeof all, &all), 0);
    cr_assert_eq(sched_setaffinity(0, sizeof one, &one), 0);
    htx_context *confined = new_context((htx_desc){.threads = 8});
    cr_assert_eq(sched_setaffinity(0, sizeof all, &all), 0);
    htx_context *unconfined = new_context((htx_desc){.threads = 8});

    submit_all(confined, b.made);
    submit_all(unconfined, b.made);
    cr_assert_not(is_sharing(confined));
    cr_assert_eq(is_sharing(unconfined), CPU_COUNT(&all) > 1);
    htx_destroy(confined);
    htx_destroy(unconfined);
}
#endif
