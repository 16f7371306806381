#include "simd/rsp/engines.h"

#define RSP_ENGINE htx_rsp_avx2_engine
#include "lib/rsp/engine.h"
