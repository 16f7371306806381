/* halftexel reduce */
#include "tools/cli/compare/search.h"
#include "tools/cli/compare/shrink.h"
#include "tools/cli/outset.h"

#include <stdlib.h>
#include <string.h>

/* Past this many bytes, all that came before is replaced by its outcome. */
enum { HISTORY_MAX = 16 << 20 };

typedef struct reduction {
    search hunt;
    record_list history;
    size_t outset_size;
    staged_memory staged;
} reduction;

static void start_over(search *hunt)
{
    reduction *job = (reduction *)hunt;
    clear_records(&job->history);
    job->outset_size = 0;
    free_staged(&job->staged);
}

static void note_record(search *hunt, const htx_record *record)
{
    reduction *job = (reduction *)hunt;
    note_staging(&job->staged, record);
    if (record->kind != HTX_RECORD_END_FRAME && record->kind != HTX_RECORD_VI_REGISTER)
        add_record(&job->history, record);
    if (record->kind == HTX_RECORD_END_FRAME &&
        memory_held(&job->history) > HISTORY_MAX + job->outset_size) {
        clear_records(&job->history);
        add_outset(&job->history, &hunt->base.guide, &job->staged);
        job->outset_size = memory_held(&job->history);
    }
}

/* Stages what the primitive draws over, which makes those before it needless. */
static void add_background(search *hunt)
{
    reduction *job = (reduction *)hunt;
    const saved_memory *before = &hunt->contest.before;
    replayer *first = hunt->both->sides;
    job->history.count--;
    restore_memory(first, before);
    for (size_t i = 0; i < before->reach.count; i++)
        add_staging_of(&job->history, first, before->reach.extents[i]);
    add_record(&job->history, &(htx_record){.kind = HTX_RECORD_FLUSH_RDRAM});
    add_record(&job->history, &(htx_record){.kind = HTX_RECORD_FLUSH_HIDDEN});
}

static void write_result(const reduction *job, const record_list *small, const char *path)
{
    htx_writer writer = {write_output, open_output(path)};
    htx_write_header(&writer,
                     &(htx_capture_header){job->hunt.base.guide.rdram_size, HTX_RDRAM_MAX / 2});
    uint32_t commands = 0;
    size_t bytes = 0;
    for (size_t i = 0; i < small->count; i++) {
        htx_record record = record_at(small, i);
        htx_write_record(&writer, &record);
        commands += record.words != NULL;
        bytes += record.size;
    }
    htx_write_record(&writer, &(htx_record){.kind = HTX_RECORD_FULL_SYNC});
    htx_write_record(&writer, &(htx_record){.kind = HTX_RECORD_END_FRAME});
    htx_write_record(&writer, &(htx_record){.kind = HTX_RECORD_END});
    close_output(writer.user);
    if (strcmp(path, "-") == 0)
        return;

    const divergence *found = &job->hunt.found;
    begin_item("reduce", 0, "reduced:");
    put_number("commands_before", (double)found->draw.number + 1);
    put_number("commands", commands + 1);
    put_number("bytes", (double)bytes);
    put_text("output", path);
    if (found->known)
        put_text("known", found->known->name);
    put_text("stage", stage_name(found->stage));
    end_item();
}

static void find_difference(search *hunt, const char *path, input_options *reading)
{
    const replayer *sides = hunt->both->sides;
    race_result raced = {0};
    if (hunt->command == ANY) {
        must(race(hunt->both, path, reading, hunt->frame, &raced));
        if (!raced.differs)
            die("%s: %s and %s agree, so there is nothing to reduce", path, sides[0].name,
                sides[1].name);
        hunt->level = hunt->frame != ANY;
        hunt->frame = (uint32_t)raced.frame;
        hunt->race = &raced;
        reading->quiet = true;
    }
    must(run_search(hunt, path, reading));
    hunt->race = NULL;
    require_reached(&hunt->base, path, hunt->frame, hunt->command);
    if (!hunt->count && hunt->command != ANY)
        die(hunt->draws ? "%s: they agree on command %u, so there is nothing to reduce"
                        : "%s: command %u is no primitive, or not in that frame",
            path, hunt->command);
    if (!hunt->count)
        die("%s: they agree when drawing one command at a time: suspect threads or batching", path);
}

int reduce_main(int argc, char **argv)
{
    static rivals both;
    static reduction job = {{.both = &both,
                             .frame = ANY,
                             .command = ANY,
                             .on_start = start_over,
                             .on_record = note_record,
                             .on_found = add_background},
                            .outset_size = 0};
    input_options reading = {0};
    const char *target = NULL;
    bool json = false;
    const option_spec options[] = {
        {"output", "OUT.rdp", "the capture to write", .text = &target, .letter = 'o'},
        RIVAL_OPTIONS(&both),
        FRAME_OPTION(&job.hunt.frame, "take the first difference in this frame"),
        COMMAND_OPTION(&job.hunt.command, "take this primitive's, as diff --all lists it"),
        {"json", NULL, "print one object", .flag = &json},
        INPUT_OPTIONS(&reading),
    };
    const usage form = {"FILE -o OUT.rdp",
                        "Shrinks a capture to the few commands and bytes that still show the first "
                        "difference\nbetween two renderers. They are chosen as for diff.\n",
                        1, 1};
    const char *path = *parse_options(argc, argv, &form, options, COUNT(options));
    if (!target)
        die("reduce needs -o OUT.rdp");
    keep_for_rereading(path);
    choose_rivals(&both);
    both.choices[0].no_picture = both.choices[1].no_picture = !both.tolerance;
    report_as_json(json);

    find_difference(&job.hunt, path, &reading);
    record_list small = shrink(&job.hunt.contest, &job.history, &job.hunt.found);
    write_result(&job, &small, target);

    close_search(&job.hunt);
    close_rivals(&both);
    free_records(&small);
    free_records(&job.history);
    free_staged(&job.staged);
    return EXIT_SUCCESS;
}
