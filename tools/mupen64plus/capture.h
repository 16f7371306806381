/* Recording some of a game's fields to a file. Failures are reported, and do not stop the game. */
#ifndef HTX_MUPEN64PLUS_CAPTURE_H
#define HTX_MUPEN64PLUS_CAPTURE_H

#include "core.h"

#include <halftexel/halftexel.h>

/* When a game starts. Fails only on a bad setting, or for want of memory. */
bool capture_open(htx_context *context, const capture_settings *chosen);
void capture_close(void);

/* The user has taken one, which may be the sign to start or stop. */
void capture_note_screenshot(void);

/* After each field has been shown. Recordings start and end here. */
void capture_end_field(void);

#endif
