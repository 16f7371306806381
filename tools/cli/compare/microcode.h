/* Comparing the HLE with the microcode that a capture holds, run on the interpreter. */
#ifndef CLI_COMPARE_MICROCODE_H
#define CLI_COMPARE_MICROCODE_H

#include "tools/cli/walk.h"

typedef struct microcode_check {
    uint64_t tasks, commands; /* that both ran, and that agreed */
    bool differs;

    /* The first command that differs, from the HLE and from the microcode. One may have ended. */
    place places[2];
    bool emitted[2];
} microcode_check;

/* `frame` may be ANY. Complains and returns false if the capture is bad, or its microcode fails. */
bool check_microcode(const char *path, const input_options *reading, uint32_t frame,
                     microcode_check *check);

void put_microcode_check(const microcode_check *check); /* adds groups to an item */

#endif
