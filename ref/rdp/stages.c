/* The stages that every pixel meets are compiled together, so that one can be inlined into another.
 * Each file still stands on its own. Start reading at pipeline.c. */

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "ref/rdp/blender.c"
#include "ref/rdp/combiner.c"
#include "ref/rdp/depth.c"
#include "ref/rdp/dither.c"
#include "ref/rdp/fetch.c"
#include "ref/rdp/filter.c"
#include "ref/rdp/framebuffer.c"
#include "ref/rdp/interpolate.c"
#include "ref/rdp/lod.c"
#include "ref/rdp/perspective.c"
#include "ref/rdp/pipeline.c"
#include "ref/rdp/texture.c"
#include "ref/rdp/tile.c"
/* NOLINTEND(bugprone-suspicious-include) */
