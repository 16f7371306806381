#include <criterion/criterion.h>
#include <halftexel/halftexel.h>

Test(context, fills_in_the_defaults)
{
    htx_context *context;
    cr_assert_eq(htx_create(&(htx_desc){0}, &context), HTX_OK);
    const htx_desc *desc = htx_get_desc(context);
    cr_assert_not_null(desc->rdram);
    cr_assert_not_null(desc->hidden);
    cr_assert_eq(desc->rdram_size, HTX_RDRAM_MAX);
    cr_assert_neq(desc->backend, HTX_BACKEND_AUTO);
    cr_assert(htx_backend_available(desc->backend));
    htx_destroy(context);
}
