/* What the rest of the library tells a context's recorder, if it has one. */
#ifndef HTX_CAPTURE_RECORDER_H
#define HTX_CAPTURE_RECORDER_H

#include <halftexel/capture.h>

typedef struct htx_recorder htx_recorder;

/* After a reset or the loading of a state. */
void htx_record_state(htx_context *context);

/* Before a fresh task runs, and after. */
void htx_record_task(htx_context *context, htx_generation generation, uint32_t address);
void htx_record_task_end(htx_context *context);

#endif
