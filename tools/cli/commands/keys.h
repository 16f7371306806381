#ifndef CLI_COMMANDS_KEYS_H
#define CLI_COMMANDS_KEYS_H

#include "tools/cli/renderer.h"

typedef struct key_row {
    char *key, *kernels;
    uint64_t calls, pixels; /* in one replay */
    double seconds, best;
} key_row;

/* Starts as zero. */
typedef struct key_table {
    key_row **rows; /* the most costly first */
    size_t count, capacity;
    void *tree;
    double start;
} key_table;

void measure_keys(key_table *table, renderer *drawer, const char *path,
                  const input_options *reading, uint32_t replays);
void print_keys(const key_table *table, double frames, bool json);
void free_keys(key_table *table);

#endif
