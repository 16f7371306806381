#ifndef CLI_COMMANDS_KEYS_H
#define CLI_COMMANDS_KEYS_H

#include "tools/cli/replayer.h"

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
    double start, stop, clock_cost;
} key_table;

void measure_keys(key_table *table, replayer *drawer, const record_list *capture,
                  size_t first_timed, uint64_t replays);
void put_keys(const key_table *table, double frames);   /* into a JSON item */
void print_keys(const key_table *table, double frames); /* as a table */
void free_keys(key_table *table);

#endif
