/* What the libFuzzer targets share. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "tools/generator/generator.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : violated(#condition))
_Noreturn void violated(const char *what);

/* A case with no commands, on noise. It lasts until the next call. */
gen_case *blank_case(void);

/* A fuzzer would soon find the longest work and do nothing else. This shortens the scissor of a
 * SetScissor command to a few thousand pixels, and returns whether it had to. */
bool limit_scissor(uint32_t *command);

/* Does so to all of a case's words, shortens its loads, and keeps only the first two dozen
 * loads and primitives. */
bool limit_work(gen_case *made);

/* Aborts unless every back end agrees with the reference. */
void compare_back_ends(const gen_case *made);

#endif
