#ifndef HTX_CAPTURE_REACH_H
#define HTX_CAPTURE_REACH_H

#include <halftexel/capture.h>

/* Memory that this RDP command would replace whatever it holds, hidden bits and all: the whole rows
 * of a clear. It is empty for other commands. */
htx_extent htx_command_clears(const htx_context *context, const uint32_t *words);

#endif
