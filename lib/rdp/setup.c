/* Setting up triangles and rectangles for a back end. */
#include "lib/rdp/attributes.h"

void htx_set_up_attributes(const htx_state *state, const uint32_t *words, htx_primitive *primitive)
{
    set_up_attributes(state, words, primitive->rectangle, primitive);
}
