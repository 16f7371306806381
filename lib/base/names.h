/* The names that hosts and captures give to microcodes. */
#ifndef HTX_BASE_NAMES_H
#define HTX_BASE_NAMES_H

#include <halftexel/task.h>

/* Printable ASCII, which fits HTX_MICROCODE_NAME_SIZE. */
static inline bool is_microcode_name(const char *name)
{
    size_t length = 0;
    while (length < HTX_MICROCODE_NAME_SIZE - 1 && name[length] >= ' ' && name[length] <= '~')
        length++;
    return !name[length];
}

#endif
