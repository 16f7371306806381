/* Running display lists and tasks. */
#include "lib/context.h"

/* The words of an OSTask that matter here. */
enum { TASK_UCODE = 4, TASK_UCODE_DATA = 6, TASK_UCODE_DATA_SIZE = 7, TASK_LIST = 12 };

static htx_status check_generation(htx_context *context, htx_generation generation)
{
    if (generation == HTX_S2DEX1 || generation == HTX_S2DEX2)
        return HTX_OK;
    return htx_fail(&context->error, HTX_ERR_ARGUMENT, "the S2DEX generation is %u, not 1 or 2",
                    (unsigned)generation);
}

static htx_status run_list(htx_context *context)
{
    htx_s2dex *s2dex = &context->s2dex;
    htx_registers chip;
    htx_get_registers(context, &chip);
    s2dex->behind_chip = true;
    output_open(&s2dex->output);
    htx_output_aim(&s2dex->output, &chip);
    htx_s2dex_run_list(s2dex);
    return output_close(&s2dex->output);
}

htx_status htx_run_display_list(htx_context *context, htx_generation generation, uint32_t address)
{
    htx_status status = check_generation(context, generation);
    if (status != HTX_OK)
        return status;
    if (context->recorder)
        htx_record_task(context, generation, address);
    htx_s2dex_begin_task(&context->s2dex, generation);
    context->s2dex.task.next = address;
    status = run_list(context);
    if (context->recorder)
        htx_record_task_end(context);
    return status;
}

htx_generation htx_identify_ucode(htx_context *context, uint32_t data, uint32_t data_size)
{
    return htx_s2dex_identify(&context->rdp, data, data_size);
}

htx_status htx_run_task(htx_context *context, const uint32_t os_task[16])
{
    htx_generation generation =
        htx_identify_ucode(context, os_task[TASK_UCODE_DATA], os_task[TASK_UCODE_DATA_SIZE]);
    if (generation != HTX_NOT_S2DEX)
        return htx_run_display_list(context, generation, os_task[TASK_LIST]);

    htx_task_state *task = &context->s2dex.task;
    htx_s2dex_begin_task(&context->s2dex, context->s2dex.generation);
    task->next = os_task[TASK_LIST] & HTX_ADDRESS_MASK;
    task->ucode_text = os_task[TASK_UCODE];
    task->ucode_data = os_task[TASK_UCODE_DATA];
    task->ucode_data_size = os_task[TASK_UCODE_DATA_SIZE];
    return htx_fail(&context->error, HTX_OTHER_UCODE,
                    "the task's microcode, with its data at 0x%06X, is not S2DEX",
                    task->ucode_data & HTX_ADDRESS_MASK);
}

void htx_get_task_state(const htx_context *context, htx_task_state *state)
{
    *state = context->s2dex.task;
}

htx_status htx_resume_task(htx_context *context, htx_generation generation,
                           const htx_task_state *state)
{
    htx_status status = check_generation(context, generation);
    if (status != HTX_OK)
        return status;
    if (generation == HTX_S2DEX2 && !task_state_is_valid(state))
        return htx_fail(&context->error, HTX_ERR_ARGUMENT,
                        "the task state is over %d calls deep, or its scissor or other modes lack "
                        "their opcode",
                        HTX_NESTING_MAX);
    context->s2dex.task = *state;
    htx_s2dex_swap(&context->s2dex, generation);
    return run_list(context);
}

htx_status htx_begin_task(htx_context *context, htx_generation generation)
{
    htx_status status = check_generation(context, generation);
    if (status != HTX_OK)
        return status;
    htx_task_state *task = &context->s2dex.task;
    htx_task_state before = *task;
    htx_s2dex_begin_task(&context->s2dex, generation);
    set_scissor(&context->s2dex, before.scissor[0], before.scissor[1]);
    memcpy(task->other_modes, before.other_modes, sizeof task->other_modes);
    return HTX_OK;
}

void htx_set_sink(htx_context *context, const htx_sink *sink)
{
    context->s2dex.output.sink = sink ? *sink : (htx_sink){0};
}
