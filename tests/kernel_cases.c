#include "bench/cases.h"

#include <criterion/criterion.h>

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
