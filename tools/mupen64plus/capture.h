/* Recording a game to a file. Failures are reported, and do not stop the game. */
#ifndef HTX_MUPEN64PLUS_CAPTURE_H
#define HTX_MUPEN64PLUS_CAPTURE_H

#include <halftexel/halftexel.h>

/* An empty path records nothing. */
void capture_start(htx_context *context, const char *path);

/* Ends the recording if its file has failed. */
void capture_check(void);

void capture_stop(void);

#endif
