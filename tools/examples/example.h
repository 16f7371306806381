/* What the front ends' examples share. Both functions return an exit status. */
#ifndef HTX_EXAMPLES_EXAMPLE_H
#define HTX_EXAMPLES_EXAMPLE_H

#include <halftexel/halftexel.h>

int example_usage(const char *form);

/* Makes a context, draws on it, and saves the screen as a PNG. */
int example_run(htx_status (*draw)(htx_context *context, const htx_image *screen), htx_image screen,
                const char *path);

#endif
