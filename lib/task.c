/* Running display lists and tasks. */
#include "lib/base/names.h"
#include "lib/context.h"
#include "lib/gbi/interpret.h"
#include "lib/rdp/backend.h"
#include "lib/s2dex/builds.h"
#include "simd/dispatch.h"
#include "simd/rsp/engines.h"

enum { S2DEX_FAMILY, F3D_FAMILY, FAMILY_COUNT };
static const htx_family *const families[FAMILY_COUNT] = {
    [S2DEX_FAMILY] = &htx_s2dex_family, [F3D_FAMILY] = &htx_f3d_family};

/* The reference has no geometry of its own: the real microcode is that. */
static const htx_geometry *geometry_of(const htx_backend_ops *backend)
{
    return backend->geometry ? backend->geometry : htx_simd_backend(HTX_BACKEND_GENERIC)->geometry;
}

void htx_reset_microcodes(htx_context *context)
{
    htx_gbi *gbi = &context->gbi;
    gbi->output.rdp = &context->rdp;
    gbi->catalog = (htx_catalog){
        FAMILY_COUNT, .states = {[S2DEX_FAMILY] = &context->s2dex, [F3D_FAMILY] = &context->f3d}};
    memcpy(gbi->catalog.families, families, sizeof families);
    gbi->build = build_of_generation(HTX_S2DEX2);
    context->s2dex = (htx_s2dex){.gbi = gbi};
    context->f3d = (htx_f3d_kept){.gbi = gbi, .kernels = geometry_of(context->rdp.backend)};
    context->hle_tasks = context->interpreted_tasks = 0;
    htx_gbi_begin_task(gbi);
}

static htx_output *open_output(htx_context *context)
{
    htx_output *output = &context->gbi.output;
    htx_registers chip;
    htx_get_registers(context, &chip);
    output_open(output);
    htx_output_aim(output, &chip);
    context->s2dex.behind_chip = true;
    return output;
}

/* Leaves S2DEX, of the same generation, ready for direct calls. */
static htx_status close_output(htx_context *context)
{
    htx_gbi *gbi = &context->gbi;
    htx_dialect dialect = gbi->build->rules->dialect;
    if (dialect > HTX_DIALECT_S2DEX2 || gbi->swapping)
        htx_s2dex_reset(&context->s2dex);
    gbi->build = build_of_generation(is_second_generation(dialect) ? HTX_S2DEX2 : HTX_S2DEX1);
    return output_close(&gbi->output);
}

static htx_status check_generation(htx_context *context, htx_generation generation)
{
    if (generation == HTX_S2DEX1 || generation == HTX_S2DEX2)
        return HTX_OK;
    return htx_fail(&context->error, HTX_ERR_ARGUMENT, "the S2DEX generation is %u, not 1 or 2",
                    (unsigned)generation);
}

static htx_status run_s2dex(htx_context *context, htx_generation generation)
{
    context->gbi.has_os_task = false;
    open_output(context);
    htx_gbi_run(&context->gbi, (htx_identity){build_of_generation(generation), S2DEX_FAMILY});
    return close_output(context);
}

htx_status htx_run_display_list(htx_context *context, htx_generation generation, uint32_t address)
{
    htx_status status = check_generation(context, generation);
    if (status != HTX_OK)
        return status;
    NOTIFY(context, on_task, context,
           &(htx_record){HTX_RECORD_TASK, .generation = generation, .address = address});
    context->hle_tasks++;
    htx_gbi_begin_task(&context->gbi);
    context->gbi.task.next = address;
    status = run_s2dex(context, generation);
    NOTIFY(context, on_task_end, context, status);
    return status;
}

static bool holds_microcode(htx_output *output, const uint32_t os_task[HTX_TASK_WORDS])
{
    return htx_holds_code(output, os_task[HTX_TASK_BOOT]) &&
           htx_holds_code(output, os_task[HTX_TASK_TEXT]);
}

/* Says why a task that only the interpreter could run does not run. */
static void refuse_task(htx_context *context)
{
    htx_gbi *gbi = &context->gbi;
    uint32_t text = dma_address(gbi->task.ucode_text);
    const char *name = htx_name_at(&gbi->catalog, text);
    const char *need = name ? "has no HLE" : "is not a build that the HLE knows";
    htx_status status = HTX_OTHER_UCODE;
    if (context->rsp_mode == HTX_RSP_INTERPRET) {
        need = "is to be interpreted";
        status = HTX_ERR_ARGUMENT;
    } else if (gbi->os_task[HTX_TASK_FLAGS] & HTX_TASK_YIELDED) {
        need = "has yielded";
    }
    htx_output_fail(&gbi->output, status, "%s at 0x%06X %s, and memory does not hold its %s",
                    name ? name : "the microcode", text, need,
                    htx_holds_code(&gbi->output, text) ? "boot code" : "code");
}

/* Returns whether the HLE saw the task through, or to where the microcode would run away too. */
static bool try_hle(htx_context *context)
{
    htx_gbi *gbi = &context->gbi;
    const htx_task_state *task = &gbi->task;
    if (context->rsp_mode == HTX_RSP_INTERPRET || gbi->os_task[HTX_TASK_FLAGS] & HTX_TASK_YIELDED)
        return false;
    htx_microcode code = {task->ucode_text, task->ucode_data, task->ucode_data_size};
    htx_identity identity = htx_identify(&gbi->catalog, &gbi->output, code);
    if (!identity.build)
        return false;
    htx_gbi_run(gbi, identity);
    return !gbi->output.stopped || gbi->output.ran_away;
}

/* The interpreter would run through a microcode that is only named as through so many no-ops. */
static bool can_interpret(htx_gbi *gbi)
{
    return gbi->undo.wanted && htx_holds_code(&gbi->output, gbi->task.ucode_text);
}

htx_status htx_run_task(htx_context *context, const uint32_t os_task[HTX_TASK_WORDS])
{
    htx_gbi *gbi = &context->gbi;
    htx_record record = {.kind = HTX_RECORD_OS_TASK};
    memcpy(record.os_task, os_task, sizeof record.os_task);
    NOTIFY(context, on_task, context, &record);

    memcpy(gbi->os_task, os_task, sizeof gbi->os_task);
    gbi->has_os_task = true;
    htx_gbi_begin_task(gbi);
    gbi->task.next = os_task[HTX_TASK_LIST] & HTX_ADDRESS_MASK;
    gbi->task.ucode_text = os_task[HTX_TASK_TEXT];
    gbi->task.ucode_data = os_task[HTX_TASK_DATA];
    gbi->task.ucode_data_size = os_task[HTX_TASK_DATA_SIZE];
    output_mark_first(open_output(context), HTX_G_INTERPRETED, gbi->task.next);

    gbi->undo.wanted = holds_microcode(&gbi->output, os_task);
    bool done = try_hle(context);
    if (!done && can_interpret(gbi)) {
        context->interpreted_tasks++;
        htx_gbi_interpret(gbi, htx_simd_rsp_engine(context->desc.backend));
    } else if (done || gbi->output.stopped) {
        context->hle_tasks++;
    } else {
        refuse_task(context);
    }
    htx_status status = close_output(context);
    NOTIFY(context, on_task_end, context, status);
    return status;
}

void htx_set_rsp_mode(htx_context *context, htx_rsp_mode mode)
{
    context->rsp_mode = mode;
}

const char *htx_microcode_name(size_t index)
{
    for (size_t family = 0; family < FAMILY_COUNT; family++)
        for (size_t i = 0; families[family]->build(i); i++)
            if (index-- == 0)
                return families[family]->build(i)->name;
    return NULL;
}

htx_status htx_name_microcode(htx_context *context, uint32_t text, const char *name)
{
    if (name && !is_microcode_name(name))
        return htx_fail(&context->error, HTX_ERR_ARGUMENT,
                        "a microcode's name is up to %d letters of ASCII",
                        HTX_MICROCODE_NAME_SIZE - 1);
    if (!htx_give_name(&context->gbi.catalog, text, name && *name ? name : NULL))
        return htx_fail(&context->error, HTX_ERR_LIMIT, "more than %d microcodes are named",
                        HTX_NAMED_MICROCODES_MAX);
    NOTIFY(context, on_name, context, text, name ? name : "");
    return HTX_OK;
}

/* For the host's questions about memory. They may come from a sink, while the context's own output
 * is handing words over, so they read through one that has none. */
static htx_output idle_output(htx_context *context)
{
    htx_rdp_finish(&context->rdp);
    return (htx_output){.rdp = &context->rdp};
}

const char *htx_identify_microcode(htx_context *context, uint32_t text, uint32_t data,
                                   uint32_t data_size)
{
    htx_output idle = idle_output(context);
    htx_identity identity =
        htx_identify(&context->gbi.catalog, &idle, (htx_microcode){text, data, data_size});
    return identity.build ? identity.build->name : NULL;
}

bool htx_holds_microcode(htx_context *context, const uint32_t os_task[HTX_TASK_WORDS])
{
    htx_output idle = idle_output(context);
    return holds_microcode(&idle, os_task);
}

htx_generation htx_identify_ucode(htx_context *context, uint32_t data, uint32_t data_size)
{
    htx_output idle = idle_output(context);
    htx_identity identity = htx_identify_by_banner(&context->gbi.catalog, &idle, data, data_size);
    if (!identity.build || identity.family != S2DEX_FAMILY)
        return HTX_NOT_S2DEX;
    return (htx_generation)identity.build->rules->dialect;
}

void htx_get_task_state(const htx_context *context, htx_task_state *state)
{
    *state = context->gbi.task;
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
    context->gbi.task = *state;
    htx_gbi_swap(&context->gbi, build_of_generation(generation));
    return run_s2dex(context, generation);
}

htx_status htx_begin_task(htx_context *context, htx_generation generation)
{
    htx_status status = check_generation(context, generation);
    if (status != HTX_OK)
        return status;
    htx_gbi *gbi = &context->gbi;
    htx_task_state before = gbi->task;
    gbi->build = build_of_generation(generation);
    htx_gbi_begin_task(gbi);
    set_scissor(gbi, before.scissor[0], before.scissor[1]);
    memcpy(gbi->task.other_modes, before.other_modes, sizeof before.other_modes);
    return HTX_OK;
}

void htx_set_sink(htx_context *context, const htx_sink *sink)
{
    context->gbi.output.sink = sink ? *sink : (htx_sink){0};
}
