#include "tools/generator/kernel_cases.h"
#include "tests/support/core.h"

Test(kernel_cases, match_the_reference)
{
    static built_case built;
    static gen_report report;
    gen_checker *checker = gen_open_checker(&(gen_options){0}, &report);
    cr_assert_not_null(checker, "%s", report.message);
    for (size_t i = 0; i < kernel_case_count * SPAN_LENGTH_COUNT; i++) {
        const kernel_case *row = &kernel_cases[i / SPAN_LENGTH_COUNT];
        uint32_t length = span_lengths[i % SPAN_LENGTH_COUNT];
        build_case(row, length, &built);
        report = (gen_report){.number = i};
        cr_assert_eq(gen_check(checker, &built.made), GEN_SAME, "%s/%u: %s", row->name, length,
                     report.message);
        cr_assert_eq(report.fallen_back, 0, "%s/%u", row->name, length);
        cr_assert_eq(report.drew, row->shape >= RECTANGLE, "%s/%u", row->name, length);
    }
    gen_close_checker(checker);
}

/* Converting from YUV can take a texel past 255. */
Test(kernel_cases, a_constant_times_a_converted_texel)
{
    static gen_report report;
    builder b = begin_case();
    draw_to(&b, HTX_32BIT, 0, 32, 32);
    put(&b, HTX_OP_SET_OTHER_MODES, 0, 0);
    put(&b, HTX_OP_SET_CONVERT, 0x15FD5D, 0x3B78E42A);
    put(&b, HTX_OP_SET_ENV_COLOR, 0, 0x90A0B0FF);
    combine(&b, (formula)TIMES(ENV, TEXEL0), (formula)JUST(ONE));
    load_32_by_32(&b, 0x4000, 32);
    texture_rectangle(&b, 32, 32);

    gen_checker *checker = gen_open_checker(&(gen_options){0}, &report);
    cr_assert_not_null(checker, "%s", report.message);
    cr_assert_eq(gen_check(checker, b.made), GEN_SAME, "%s", report.message);
    gen_close_checker(checker);
}
