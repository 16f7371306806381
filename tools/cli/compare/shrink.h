/* Making a capture that shows one difference as small as it can be. */
#ifndef CLI_COMPARE_SHRINK_H
#define CLI_COMPARE_SHRINK_H

#include "tools/cli/compare/duel.h"

/* The history leads from power-on up to the divergence's primitive, which it leaves out. Returns
 * the records of the small capture, which end with that primitive. Dies if the history does not
 * show the divergence. */
record_list shrink(duel *contest, record_list *history, const divergence *wanted);

#endif
