#ifndef TESTS_UNIT_RDP_SHARING_H
#define TESTS_UNIT_RDP_SHARING_H

#include <halftexel/halftexel.h>

/* Whether the context started threads and is not now handing them work. */
bool has_idle_threads(const htx_context *context);

#endif
