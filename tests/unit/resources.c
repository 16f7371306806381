/* Allocations and thread starts. The linker sends the program's calls of these through here. */
#include "tests/support/core.h"

#include <errno.h>
#include <halftexel/stage.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_long requests, bytes_requested, blocks, threads;
static atomic_long refused_request = -1;

static bool grants(size_t size)
{
    bytes_requested += (long)size;
    return requests++ != refused_request;
}

static void *counted(void *block)
{
    blocks += block != NULL;
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

WRAP(void *, malloc, (size_t size))
{
    return grants(size) ? counted(__real_malloc(size)) : NULL;
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return grants(count * size) ? counted(__real_calloc(count, size)) : NULL;
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size))
{
    return grants(size) ? counted(__real_aligned_alloc(alignment, size)) : NULL;
}

WRAP(void, free, (void *block))
{
    blocks -= block != NULL;
    __real_free(block);
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument))
{
    int error = grants(0) ? __real_pthread_create(thread, attributes, start, argument) : EAGAIN;
    threads += !error;
    return error;
}

WRAP(int, pthread_join, (pthread_t thread, void **result))
{
    threads--;
    return __real_pthread_join(thread, result);
}
/* NOLINTEND(bugprone-reserved-identifier) */

Test(resources, each_failure_in_making_a_context_is_reported_and_leaks_nothing)
{
    htx_desc desc = {.threads = GEN_HAS_THREADS ? 4 : 1, .scale = 2};
    htx_context *context = NULL;
    long before = requests;
    ASSERT_OK(htx_create(&desc, &context));
    long needed = requests - before;
    long threads_needed = threads;
    htx_destroy(context);

    long thread_failures = 0;
    for (long i = 0; i < needed; i++) {
        long blocks_before = blocks;
        refused_request = requests + i;
        htx_status status = htx_create(&desc, &context);
        cr_assert_eq(blocks, blocks_before);
        cr_assert(status == HTX_ERR_NO_MEMORY || status == HTX_ERR_THREAD);
        cr_assert_null(context);
        cr_assert_eq(threads, 0);
        thread_failures += status == HTX_ERR_THREAD;
    }
    cr_assert_geq(needed, 4);
    cr_assert_eq(thread_failures, threads_needed);
}

Test(resources, readers_and_players_report_a_failed_allocation)
{
    htx_context *context = new_context((htx_desc){0});
    refused_request = requests;
    cr_assert_null(htx_create_player(context));
    refused_request = requests;
    cr_assert_null(htx_create_reader(NULL, NULL));
    htx_destroy(context);
}

Test(resources, a_context_takes_under_a_megabyte_and_no_thread_unless_asked)
{
    static uint32_t rdram[GEN_WINDOW / 4];
    static uint8_t hidden[GEN_WINDOW / 2];
    for (unsigned count = 0; count <= 2; count++) {
        long before = bytes_requested;
        htx_context *context =
            new_context((htx_desc){.rdram = rdram, .hidden = hidden, .threads = count});
        cr_assert_gt(bytes_requested, before);
        cr_assert_lt(bytes_requested - before, 1000000);
        cr_assert(count > 1 || threads == 0);
        htx_destroy(context);
    }
}

Test(resources, drawing_allocates_nothing)
{
    static uint8_t picture[4 * HTX_PICTURE_WIDTH * HTX_PICTURE_HEIGHT_MAX];
    gen_source *source = gen_open(2, GEN_WINDOW, false);
    htx_context *context = new_context((htx_desc){.threads = 2});
    long before = requests;
    for (uint64_t number = 0; number < 600; number++) {
        const gen_case *made = gen_make_case(source, number);
        gen_stage(made, context);
        gen_draw(made, context);
        if (made->scans_out)
            htx_scanout(context, picture, 4 * HTX_PICTURE_WIDTH, sizeof picture);
    }
    cr_assert_eq(requests, before);
    htx_destroy(context);
    gen_close(source);
}

static htx_status use_front_ends(htx_context *context)
{
    const htx_mesh quad = {(htx_vec3[4]){{0}}, NULL, &(htx_quad){{0, 1, 2, 3}}, 4, 1};
    uint8_t stored[64];
    htx_mesh *read = NULL, *refined = NULL;
    htx_stage *stage = NULL;
    ASSERT_OK(htx_mesh_encode(&quad, stored, sizeof stored, NULL));
    htx_status status = htx_mesh_decode(stored, sizeof stored, &read, NULL);
    if (status == HTX_OK)
        status = htx_mesh_refine(read, 2, &refined, NULL);
    if (status == HTX_OK)
        status = htx_stage_create(context, NULL, &stage);
    htx_stage_destroy(stage);
    htx_mesh_free(refined);
    htx_mesh_free(read);
    return status;
}

Test(resources, meshes_and_stages_report_a_failed_allocation_and_leak_nothing)
{
    htx_context *context = new_context((htx_desc){0});
    long before = requests;
    ASSERT_OK(use_front_ends(context));
    for (long i = requests - before; i--;) {
        long blocks_before = blocks;
        refused_request = requests + i;
        htx_status status = use_front_ends(context);
        cr_assert_eq(blocks, blocks_before);
        cr_assert_eq(status, HTX_ERR_NO_MEMORY);
    }
    htx_destroy(context);
}
