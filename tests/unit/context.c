#include "tests/support/core.h"

#include <stdio.h>

Test(context, fills_in_the_defaults)
{
    htx_context *context = NULL;
    ASSERT_OK(htx_create(&(htx_desc){0}, &context));
    const htx_desc *desc = htx_get_desc(context);
    cr_assert_not_null(desc->rdram);
    cr_assert_not_null(desc->hidden);
    cr_assert_eq(desc->rdram_size, HTX_RDRAM_MAX);
    cr_assert_eq(desc->threads, 1);
    cr_assert(desc->backend != HTX_BACKEND_AUTO && htx_backend_available(desc->backend));
    htx_backend fastest = HTX_BACKEND_GENERIC;
    for (htx_backend own = HTX_BACKEND_SSE2; own < HTX_BACKEND_COUNT; own++)
        fastest = own != HTX_BACKEND_GENERIC && htx_backend_available(own) ? own : fastest;
    cr_assert_eq(desc->backend, fastest);
    cr_assert_str_eq(htx_message(context), "");
    htx_destroy(context);
    htx_destroy(NULL);
}

Test(context, refuses_a_bad_descriptor)
{
    static uint32_t rdram[1024];
    const htx_desc bad[] = {{.rdram = rdram},
                            {.rdram_size = 4097},
                            {.rdram_size = HTX_RDRAM_MAX + 4096},
                            {.layout = (htx_layout)2},
                            {.backend = HTX_BACKEND_COUNT},
                            {.threads = HTX_THREADS_MAX + 1}};
    for (size_t i = 0; i <= COUNT_OF(bad); i++) {
        htx_context *context = (htx_context *)rdram;
        cr_assert_eq(htx_create(i < COUNT_OF(bad) ? &bad[i] : NULL, &context), HTX_ERR_ARGUMENT);
        cr_assert_null(context);
    }
    cr_assert_eq(htx_create(&(htx_desc){0}, NULL), HTX_ERR_ARGUMENT);
}

Test(context, makes_just_the_back_ends_that_run_here)
{
    for (htx_backend backend = HTX_BACKEND_REF; backend < HTX_BACKEND_COUNT; backend++) {
        htx_context *context = NULL;
        htx_status status = htx_create(&(htx_desc){.backend = backend}, &context);
        cr_assert_eq(status, htx_backend_available(backend) ? HTX_OK : HTX_ERR_BACKEND);
        cr_assert(!context || htx_get_desc(context)->backend == backend);
        htx_destroy(context);
    }
    cr_assert(htx_backend_available(HTX_BACKEND_REF));
    cr_assert(htx_backend_available(HTX_BACKEND_GENERIC));
    cr_assert_not(htx_backend_available(HTX_BACKEND_COUNT));
}

Test(context, names_everything)
{
    char version[32];
    (void)snprintf(version, sizeof version, "%d.%d.%d", HTX_VERSION_MAJOR, HTX_VERSION_MINOR,
                   HTX_VERSION_PATCH);
    cr_assert_str_eq(htx_version(), version);
    cr_assert_str_eq(htx_version(), PACKAGE_VERSION);
    cr_assert_str_eq(htx_backend_name(HTX_BACKEND_AVX512), "avx512");
    cr_assert_null(htx_backend_name(HTX_BACKEND_COUNT));
    for (htx_backend backend = HTX_BACKEND_AUTO; backend < HTX_BACKEND_COUNT; backend++)
        cr_assert_eq(htx_backend_named(htx_backend_name(backend)), backend);
    cr_assert_eq(htx_backend_named("avx"), HTX_BACKEND_COUNT);
    cr_assert_eq(htx_backend_named(NULL), HTX_BACKEND_COUNT);
    for (int status = HTX_OK; status <= HTX_OTHER_UCODE; status++)
        for (int other = status + 1; other <= HTX_OTHER_UCODE + 1; other++)
            cr_assert_str_neq(htx_status_text((htx_status)status),
                              htx_status_text((htx_status)other));
}

Test(context, reset_gives_the_power_on_state_and_keeps_memory)
{
    gen_source *source = gen_open(1, GEN_WINDOW, false);
    htx_context *used = new_context((htx_desc){0});
    for (uint64_t number = 0; number < 50; number++) {
        const gen_case *made = gen_make_case(source, number);
        gen_stage(made, used);
        gen_draw(made, used);
        htx_submit(used, (uint32_t[]){HTX_OP_FILL_RECTANGLE << 24}, 1);

        htx_context *fresh = new_context((htx_desc){0});
        memcpy(htx_get_desc(fresh)->rdram, htx_get_desc(used)->rdram, GEN_WINDOW);
        memcpy(htx_get_desc(fresh)->hidden, htx_get_desc(used)->hidden, GEN_WINDOW / 2);
        htx_reset(used);
        assert_alike(used, fresh);
        cr_assert_eq(htx_get_stats(used).pixels, 0);
        htx_destroy(fresh);
    }
    htx_destroy(used);
    gen_close(source);
}
