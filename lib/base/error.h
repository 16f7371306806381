/* The text that goes with a failed status. */
#ifndef HTX_BASE_ERROR_H
#define HTX_BASE_ERROR_H

#include <halftexel/halftexel.h>

typedef struct htx_error {
    char text[256];
} htx_error;

/* A context begins with its error, so that layers which do not see inside one can report. */
static inline htx_error *htx_error_of(htx_context *context)
{
    return (htx_error *)context;
}

/* Writes the text and returns `status`. */
__attribute__((cold, format(printf, 3, 4))) htx_status htx_fail(htx_error *error, htx_status status,
                                                                const char *format, ...);

#endif
