#include "tools/cli/compare/rivals.h"
#include "tools/cli/compare/shot.h"

#include <stdlib.h>

void choose_rivals(rivals *both)
{
    both->given = both->backends.count + both->peers.count;
    if (both->given > 2)
        die("give at most two of --backend and --peer");
    both->choices[0] = (renderer_choice){.backend = HTX_BACKEND_REF};
    renderer_choice *next = &both->choices[both->given < 2];
    for (size_t i = 0; i < both->backends.count; i++)
        next++->backend = parse_backend(both->backends.items[i]);
    for (size_t i = 0; i < both->peers.count; i++)
        next++->peer = both->peers.items[i];
    both->choices[both->given == 2 && both->peers.count == 1 ? 0 : 1].threads = both->threads;
    both->choices[0].no_hidden = both->choices[1].no_hidden = both->no_hidden;
}

void close_rivals(rivals *both)
{
    close_replayer(&both->sides[0]);
    close_replayer(&both->sides[1]);
    free(both->backends.items);
    free(both->peers.items);
}

void prepare_rivals(rivals *both, const input *in)
{
    for (size_t i = 0; i < 2; i++)
        prepare_replayer(&both->sides[i], &both->choices[i], in);
}

static bool are_past_tolerance(rivals *both)
{
    shot shots[2] = {take_shot(&both->sides[0]), take_shot(&both->sides[1])};
    shot_difference found;
    must(compare_shots(shots, (const char *const[]){"", ""}, both->tolerance, &found));
    free_shot(&shots[0]);
    free_shot(&shots[1]);
    return found.any.pixels;
}

bool race(rivals *both, const char *path, const input_options *reading, uint32_t frame,
          race_result *result)
{
    input in;
    if (!open_input(&in, path, reading))
        return false;
    prepare_rivals(both, &in);
    replayer *sides = both->sides;
    *result = (race_result){0};
    bool drawn = false;
    for (htx_record record; in.frames <= frame && next_record(&in, &record);) {
        bool ends_frame = record.kind == HTX_RECORD_END_FRAME;
        drawn |= (record.words || is_task(record.kind)) && (frame == ANY || in.frame == frame);
        if (drawn && (ends_frame || is_flush(record.kind))) {
            drawn = false;
            if (!survive(&in, run_waiting(&sides[0])))
                break;
            run_waiting(&sides[1]); /* which can fail only as the first did */
            result->memory = compare_memory(&sides[0], &sides[1], ALL_MEMORY);
            result->differs =
                memory_differs(result->memory) && (!both->tolerance || are_past_tolerance(both));
            if (result->differs)
                break;
        }
        result->holds_microcode |= record.kind == HTX_RECORD_OS_TASK &&
                                   htx_holds_microcode(sides[0].context, record.os_task);
        if (survive(&in, play_record(&sides[0], &record)))
            play_record(&sides[1], &record);
        if (ends_frame && in.frames == frame) {
            copy_memory(&sides[1], &sides[0], ALL_MEMORY);
            forget_drawn(&sides[0]);
            forget_drawn(&sides[1]);
        }
    }
    result->frame = in.frame;
    close_input(&in);
    return !in.failed && has_frame(&in, frame);
}
