/* Apart, because the library's private names clash with the tests'. */
#include "tests/unit/rdp/sharing.h"
#include "lib/context.h"

bool has_idle_threads(const htx_context *context)
{
    return context->rdp.crew && !context->rdp.sharing;
}
