#include "lib/rsp/rsp.h"

#define RSP_ENGINE htx_rsp_plain_engine
#include "lib/rsp/engine.h"
