/* The context: one of each layer, joined up. Only the files directly in lib/ see it. */
#ifndef HTX_CONTEXT_H
#define HTX_CONTEXT_H

#include "lib/capture/recorder.h"
#include "lib/rdp/rdp.h"
#include "lib/s2dex/s2dex.h"
#include "lib/vi/vi.h"

struct htx_context {
    htx_desc desc;
    void *own_rdram, *own_hidden; /* to be freed */
    htx_error error;
    htx_rdp rdp;
    htx_gbi gbi;
    htx_s2dex s2dex;
    htx_rsp_mode rsp_mode;
    htx_vi vi;
    htx_recorder *recorder; /* or NULL */
};

/* task.c: joins the microcodes up, and puts them at the start of an S2DEX2 task. */
void htx_reset_microcodes(htx_context *context);

void htx_video_archive(htx_context *context, htx_archive *archive, bool commit);

#endif
