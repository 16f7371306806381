/* Choosing among the builds of the RSP interpreter. */
#ifndef HTX_SIMD_RSP_ENGINES_H
#define HTX_SIMD_RSP_ENGINES_H

#include "lib/rsp/rsp.h"

#include <halftexel/halftexel.h>

/* The fastest build that needs no more of the processor than `backend`, which must be able to run
 * here. */
htx_rsp_engine *htx_simd_rsp_engine(htx_backend backend);

htx_rsp_engine htx_rsp_avx2_engine;

#endif
