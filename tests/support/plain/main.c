#include "criterion/criterion.h"

#include <stdio.h>
#include <stdlib.h>

static struct {
    const char *name;
    void (*run)(void);
} tests[64];
static size_t count;

void check(bool holds, const char *file, int line)
{
    if (!holds) {
        printf("%s:%d: the assertion failed\n", file, line);
        exit(1);
    }
}

void add_test(const char *name, void (*test)(void))
{
    check(count < sizeof tests / sizeof *tests, __FILE__, __LINE__);
    tests[count].name = name;
    tests[count++].run = test;
}

int main(void)
{
    for (size_t i = 0; i < count; i++) {
        tests[i].run();
        printf("PASS: %s\n", tests[i].name);
    }
    return count == 0;
}
