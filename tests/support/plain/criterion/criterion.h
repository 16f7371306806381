/* Just enough of Criterion for tests/unit/rdp/threads.c, in one process. */
#ifndef TESTS_PLAIN_CRITERION_H
#define TESTS_PLAIN_CRITERION_H

#include <stdbool.h>

void add_test(const char *name, void (*test)(void));
void check(bool holds, const char *file, int line);

#define Test(suite, name)                                                                          \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void)                                      \
    {                                                                                              \
        add_test(#suite "::" #name, name);                                                         \
    }                                                                                              \
    static void name(void)

/* Messages are dropped. */
#define FIRST(value, ...) (value)
#define cr_assert(...) check(FIRST(__VA_ARGS__, 0), __FILE__, __LINE__)
#define cr_assert_not(...) cr_assert(!FIRST(__VA_ARGS__, 0))
#define cr_assert_null cr_assert_not
#define cr_assert_eq(value, ...) cr_assert((value) == FIRST(__VA_ARGS__, 0))

#endif
