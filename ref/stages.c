/* The stages that every pixel meets are compiled together, so that one can be inlined into another.
 * Each file still stands on its own. Start reading at pipeline.c. */

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "ref/blender.c"
#include "ref/combiner.c"
#include "ref/depth.c"
#include "ref/dither.c"
#include "ref/fetch.c"
#include "ref/filter.c"
#include "ref/framebuffer.c"
#include "ref/interpolate.c"
#include "ref/lod.c"
#include "ref/perspective.c"
#include "ref/pipeline.c"
#include "ref/texture.c"
#include "ref/tile.c"
/* NOLINTEND(bugprone-suspicious-include) */
