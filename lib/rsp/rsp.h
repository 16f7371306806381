/* The RSP: an interpreter that runs a task's own microcode. See docs/rsp.md. */
#ifndef HTX_RSP_RSP_H
#define HTX_RSP_RSP_H

#include "lib/rsp/machine.h"

/* Runs an OSTask, given as DMEM holds it, from its own boot code to its end. Every task starts from
 * the same state, so `rsp` is only room to work in: it needs no setting up and no saving. */
htx_rsp_result htx_rsp_run_task(htx_rsp *rsp, const htx_rsp_host *host, const uint32_t task[16]);

/* The two halves of that, for those who want to set registers or memory in between. */
void htx_rsp_load_task(htx_rsp *rsp, const htx_rsp_host *host, const uint32_t task[16]);
htx_rsp_result htx_rsp_run(htx_rsp *rsp);

/* The build of the interpreter that runs on every processor. */
htx_rsp_engine htx_rsp_plain_engine;

#endif
