#ifndef HTX_GBI_INTERPRET_H
#define HTX_GBI_INTERPRET_H

#include "lib/gbi/gbi.h"
#include "lib/rsp/rsp.h"

/* Runs gbi->os_task from its start. The HLE's words are exact, so if that began the task and gave
 * up, its writes to RDRAM are undone and as many words as it sent are skipped. */
void htx_gbi_interpret(htx_gbi *gbi, htx_rsp_engine *engine);

#endif
