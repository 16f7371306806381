/* A raw dump of RDRAM, as the records that the options make of it. */
#ifndef CLI_DUMP_H
#define CLI_DUMP_H

#include "tools/cli/input.h"

static inline bool asks_for_dump(const input_options *options)
{
    return options->list || options->generation || options->microcode || options->task ||
           options->rdp || options->byte_order;
}

/* Sets the header, the byte order and all of the records. Dies of a wrong option, and complains of
 * a wrong file. */
bool read_dump(input *in, const input_options *options);

#endif
