/* The command loop. */
#include "lib/rdp/attributes.h"
#include "lib/rdp/load.h"
#include "lib/rdp/outline.h"
#include "lib/rdp/threads/policy.h"

/* This and draw_series() return why the command would hang the chip, or NULL. */
INLINE const char *load(htx_rdp *rdp, const uint32_t *words, htx_load_kind kind)
{
    htx_load load;
    end_run(rdp->unit);
    const char *fault = set_up_load(&rdp->unit->state, words, kind, &load);
    if (fault) {
        htx_rdp_finish(rdp); /* the other threads' tiles are now out of date */
        return fault;
    }
    rdp->clocks += (uint64_t)load.rows * (load.steps + 1);

    load.source = rdp->host_image.rdram ? &rdp->host_image : &rdp->memory;

    if (rdp->unit->observer)
        htx_load_observed(rdp->unit, &load);
    else if (rdp->threads.policy)
        htx_policy_load(rdp, words, &load);
    else
        rdp->backend->load(rdp->unit, &load);
    return NULL;
}

static const char *fault_of_fill_or_copy(const htx_unit *unit, const htx_primitive *outline)
{
    const htx_state *state = &unit->state;
    if (cycle_type(state) == HTX_COPY)
        return state->color_image.size == HTX_32BIT ? "copy mode with a 32-bit image" : NULL;
    if (state->color_image.size == HTX_4BIT)
        return "fill mode with a 4-bit image";

    const char *fault = NULL;
    if (has_render(state, HTX_RENDER_IMAGE_READ))
        fault = "fill mode with image read on";
    else if (has_render(state, HTX_RENDER_DEPTH_COMPARE))
        fault = "fill mode with the depth test on";
    else if (has_render(state, HTX_RENDER_DEPTH_UPDATE) &&
             !has_render(state, HTX_RENDER_PRIM_DEPTH))
        fault = "fill mode with depth update on";
    if (!fault)
        return NULL;
    return unit->reference->has_span(state, outline) ? fault : NULL;
}

/* A quick test that most primitives pass. */
INLINE bool may_lock_up(const htx_state *state)
{
    if (cycle_type(state) != HTX_FILL)
        return cycle_type(state) == HTX_COPY && state->color_image.size == HTX_32BIT;
    return state->color_image.size == HTX_4BIT ||
           has_render(state,
                      HTX_RENDER_IMAGE_READ | HTX_RENDER_DEPTH_COMPARE | HTX_RENDER_DEPTH_UPDATE);
}

INLINE void note_drawn_image(htx_image *drawn, const htx_state *state)
{
    const htx_image *image = &state->color_image;
    uint32_t height = (uint32_t)scissor_end_row(state);
    if (drawn->address == image->address && drawn->width == image->width && drawn->height > height)
        height = drawn->height;
    *drawn = *image;
    drawn->height = height;
}

INLINE uint32_t clocks_of(const htx_state *state, const htx_primitive *primitive)
{
    htx_cycle cycle = cycle_type(state);
    uint32_t pixels = pixels_in(state, primitive);
    uint32_t spans = (uint32_t)(primitive->end_y - primitive->top_y) / 4;
    return (cycle >= HTX_COPY ? pixels / 4 : pixels << cycle) + spans;
}

/* Whether primitives go straight into runs: nothing watches or shares them, and none can lock up.
 */
static inline bool is_plain(const htx_rdp *rdp)
{
    const htx_unit *unit = rdp->unit;
    bool is_blit = cycle_type(&unit->state) >= HTX_COPY; /* which never starts the threads */
    return !unit->observer && !rdp->shadowing.prepare && unit->backend->draw_run &&
           (is_blit ? !rdp->threads.sharing && !may_lock_up(&unit->state) : !rdp->threads.policy);
}

/* Primitives of one shape that follow each other. Games send them by the dozen. */
typedef struct series {
    const uint32_t *command; /* the first; afterwards, the last that was drawn */
    const uint32_t
        *sure_end;       /* those that start before it are whole, and nobody listens for them */
    const uint32_t *end; /* of all the words */
    uint64_t last_clock;
} series;

INLINE bool is_left_to_threads(htx_rdp *rdp, const uint32_t *words, const uint32_t *end,
                               const htx_primitive *primitive, uint32_t clocks)
{
    return rdp->threads.policy && !rdp->unit->observer &&
           (rdp->threads.sharing || cycle_type(&rdp->unit->state) < HTX_COPY) &&
           htx_policy_take(rdp, words, primitive, clocks, (size_t)(end - words));
}

/* With its outline set up. */
INLINE void draw(htx_rdp *rdp, const uint32_t *words, const series *all, bool rectangle, bool plain,
                 htx_primitive *primitive)
{
    htx_unit *unit = rdp->unit;
    const htx_state *state = &unit->state;
    /* Only a task's limit and the threads read these. */
    uint32_t clocks = plain && all->last_clock == UINT64_MAX ? 0 : clocks_of(state, primitive);
    rdp->clocks += clocks;
    if (plain) {
        if (cycle_type(state) == HTX_FILL)
            set_up_filled(state, primitive);
        else
            set_up_attributes(state, words, rectangle, primitive);
        add_to_run(unit, primitive);
        return;
    }
    if (rdp->shadowing.prepare)
        rdp->shadowing.prepare(rdp->shadowing.user, primitive);
    if (!is_left_to_threads(rdp, words, all->end, primitive, clocks))
        htx_add_primitive(unit, words, primitive);
}

/* The line microcodes send a scissor before every triangle, which need not end the series. */
INLINE bool is_scissor_of_line(const htx_state *state, const uint32_t *words,
                               const uint32_t *sure_end)
{
    return opcode_of(words) == HTX_OP_SET_SCISSOR && sure_end - words > 2 &&
           is_triangle(opcode_of(words + 2)) && moves_only_corners(state, words);
}

INLINE const char *draw_series(htx_rdp *rdp, series *given, bool rectangle, bool plain)
{
    const series all = *given;
    htx_unit *unit = rdp->unit;
    htx_state *state = &unit->state;
    bool is_noted = false;
    for (const uint32_t *words = all.command, *next;; words = next) {
        htx_primitive *primitive = next_primitive(unit);
        uint32_t opcode = opcode_of(words);
        const char *fault = NULL;
        next = words + (!rectangle                        ? triangle_length(opcode)
                        : opcode == HTX_OP_FILL_RECTANGLE ? 2
                                                          : 4);
        state->primitives++;
        bool has_rows = set_up_shape(state, words, rectangle, primitive);
        if (has_rows && !plain && may_lock_up(state))
            fault = fault_of_fill_or_copy(unit, primitive);
        if (has_rows && !fault) {
            if (!is_noted)
                note_drawn_image(&rdp->drawn.image, state);
            is_noted = true;
            draw(rdp, words, &all, rectangle, plain, primitive);
        }
        bool goes_on = !fault && next < all.sure_end && rdp->clocks <= all.last_clock;
        if (goes_on && plain && !rectangle && is_scissor_of_line(state, next, all.sure_end)) {
            decode_scissor(unit, next);
            is_noted = false;
            next += 2;
        }
        if (!goes_on || (rectangle ? opcode_of(next) != opcode : !is_triangle(opcode_of(next)))) {
            given->command = words;
            return fault;
        }
    }
}

/* Each shape has its own copies, in which the other's work is gone. */
__attribute__((noinline)) static const char *draw_triangles(htx_rdp *rdp, series *all)
{
    return is_plain(rdp) ? draw_series(rdp, all, false, true) : draw_series(rdp, all, false, false);
}

__attribute__((noinline)) static const char *draw_rectangles(htx_rdp *rdp, series *all)
{
    return is_plain(rdp) ? draw_series(rdp, all, true, true) : draw_series(rdp, all, true, false);
}

/* After a command that sets registers. Returns the next. */
static inline const uint32_t *pass_on(htx_rdp *rdp, const uint32_t *words)
{
    if (rdp->threads.sharing)
        htx_policy_pass_on(rdp, words);
    return words + 2;
}

__attribute__((cold)) static void announce(htx_rdp *rdp, const uint32_t *command)
{
    if (rdp->unit->observer && rdp->listeners.observer.before_command)
        rdp->listeners.observer.before_command(rdp->listeners.observer.user, command,
                                               command_length(command[0]));
    if (rdp->listeners.tap) {
        end_run(rdp->unit); /* it may look at memory */
        rdp->listeners.tap(rdp->listeners.tap_user, command);
    }
}

/* The status after a load or primitive: the first lock-up is kept, unless the limit is passed. */
__attribute__((cold)) static htx_status blame(htx_rdp *rdp, const uint32_t *command, size_t at,
                                              const char *fault, bool past_limit, htx_status status)
{
    if (!past_limit && status != HTX_OK)
        return status;
    rdp->failed_at = at;
    if (past_limit)
        return htx_fail(rdp->error, HTX_ERR_LIMIT,
                        "the work is past the limit on pixels; it may loop for ever");
    return htx_fail(rdp->error, HTX_ERR_LOCKUP, "%s %08X %08X would lock up the RDP: %s",
                    htx_command_name(opcode_of(command)), command[0], command[1], fault);
}

static inline bool has_listener(const htx_rdp *rdp)
{
    return rdp->unit->observer || rdp->listeners.tap;
}

/* Runs the whole commands among the words, and says how many words those were. Any that starts
 * in the first `sure` words is known to be whole.
 *
 * Each case moves on by itself, so that finding the next command does not wait for an opcode. */
__attribute__((always_inline)) static inline htx_status run_whole(htx_rdp *rdp,
                                                                  const uint32_t *words,
                                                                  size_t count, size_t sure,
                                                                  uint64_t last_clock, size_t *used)
{
    htx_state *state = &rdp->unit->state;
    htx_status status = HTX_OK;
    const uint32_t *command = words;
    series primitives = {NULL, words + (has_listener(rdp) ? 0 : sure), words + count, last_clock};
    for (;;) {
        if (command >= primitives.sure_end) {
            size_t left = count - (size_t)(command - words);
            if (!left || command_length(command[0]) > left)
                break;
            if (has_listener(rdp))
                announce(rdp, command);
        }
        const char *fault = NULL;
        size_t length = 2;
        switch (opcode_of(command)) {
        case HTX_OP_SYNC_LOAD:
        case HTX_OP_SYNC_PIPE:
        case HTX_OP_SYNC_TILE: command += 2; continue;
        case HTX_OP_SYNC_FULL:
            end_run(rdp->unit);
            htx_rdp_finish(rdp);
            if (rdp->listeners.on_full_sync)
                rdp->listeners.on_full_sync(rdp->listeners.user);
            primitives.sure_end = words + (has_listener(rdp) ? 0 : sure);
            command += 2;
            continue;
        case HTX_OP_SET_TILE:
            if (rdp->unit->run.count)
                htx_set_register(rdp->unit, command);
            else
                decode_tile(state, command);
            command = pass_on(rdp, command);
            continue;
        case HTX_OP_SET_TILE_SIZE:
            if (rdp->unit->run.count)
                htx_set_register(rdp->unit, command);
            else
                decode_tile_size(state, command);
            command = pass_on(rdp, command);
            continue;
        case HTX_OP_SET_TEXTURE_IMAGE:
            state->texture_image = image_of(command);
            command = pass_on(rdp, command);
            continue;
        case HTX_OP_LOAD_TLUT: fault = load(rdp, command, LOADS_TLUT); break;
        case HTX_OP_LOAD_BLOCK: fault = load(rdp, command, LOADS_BLOCK); break;
        case HTX_OP_LOAD_TILE: fault = load(rdp, command, LOADS_TILE); break;
        case HTX_OP_SET_DEPTH_IMAGE:
        case HTX_OP_SET_COLOR_IMAGE: htx_rdp_note_pages(rdp); /* fall through */
        default:
            if (!is_triangle(opcode_of(command))) {
                htx_set_register(rdp->unit, command);
                command = pass_on(rdp, command);
                continue;
            }
            primitives.command = command;
            fault = draw_triangles(rdp, &primitives);
            command = primitives.command;
            length = command_length(command[0]);
            break;
        case HTX_OP_TEXTURE_RECTANGLE:
        case HTX_OP_TEXTURE_RECTANGLE_FLIP: length = 4; /* fall through */
        case HTX_OP_FILL_RECTANGLE:
            primitives.command = command;
            fault = draw_rectangles(rdp, &primitives);
            command = primitives.command;
            break;
        }
        bool past_limit = rdp->clocks > last_clock;
        if (fault || past_limit)
            status = blame(rdp, command, (size_t)(command - words), fault, past_limit, status);
        if (past_limit)
            break;
        command += length;
    }
    end_run(rdp->unit);
    if (rdp->listeners.tap)
        rdp->listeners.tap(rdp->listeners.tap_user, NULL);
    *used = (size_t)(command - words);
    return status;
}

htx_status htx_rdp_run(htx_rdp *rdp, const uint32_t *words, size_t count, uint64_t last_clock)
{
    size_t used = 0;
    return run_whole(rdp, words, count, count, last_clock, &used);
}

static htx_status run_submitted(htx_rdp *rdp, const uint32_t *words, size_t count, size_t *used)
{
    uint64_t first = rdp->stream.words_submitted;
    size_t sure = count > HTX_LONGEST_COMMAND ? count - HTX_LONGEST_COMMAND : 0;
    htx_status status = run_whole(rdp, words, count, sure, UINT64_MAX, used);
    rdp->stream.words_submitted += *used;
    if (status != HTX_OK)
        htx_fail(rdp->error, status, "at byte 0x%llX of the RDP commands: %s",
                 (unsigned long long)(first + rdp->failed_at) * 4, rdp->error->text);
    return status;
}

static void keep_partial(htx_rdp *rdp, const uint32_t *words, size_t count)
{
    memcpy(rdp->stream.partial + rdp->stream.partial_count, words, count * sizeof *words);
    rdp->stream.partial_count += (uint32_t)count;
}

htx_status htx_rdp_submit(htx_rdp *rdp, const uint32_t *words, size_t count)
{
    htx_status status = HTX_OK;
    size_t used = 0;
    if (rdp->stream.partial_count && count) {
        size_t length = command_length(rdp->stream.partial[0]);
        size_t taken =
            length - rdp->stream.partial_count < count ? length - rdp->stream.partial_count : count;
        keep_partial(rdp, words, taken);
        words += taken;
        count -= taken;
        if (rdp->stream.partial_count == length) {
            rdp->stream.partial_count = 0;
            status = run_submitted(rdp, rdp->stream.partial, length, &used);
        }
    }
    if (!count)
        return status;

    htx_status later = run_submitted(rdp, words, count, &used);
    if (used < count)
        keep_partial(rdp, words + used, count - used);
    return status != HTX_OK ? status : later;
}
