#include "lib/base/error.h"

#include <stdarg.h>
#include <stdio.h>

htx_status htx_fail(htx_error *error, htx_status status, const char *format, ...)
{
    /* By way of a copy, so that a caller can quote the old text in the new. */
    htx_error next;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(next.text, sizeof next.text, format, arguments);
    va_end(arguments);
    *error = next;
    return status;
}
