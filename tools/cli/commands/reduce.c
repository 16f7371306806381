/* halftexel reduce. A smaller capture counts only if both renderers leave in the first differing
 * halfword just what they left there before, so that the hunt cannot drift to another fault. */
#include "tools/cli/compare/locate.h"
#include "tools/cli/describe/describe.h"

#include <stdlib.h>
#include <string.h>

/* Past this many bytes, all that came before is replaced by its outcome. */
enum { HISTORY_MAX = 16 << 20 };

/* A record, with its words or bytes at `data` in the pool. */
typedef struct item {
    htx_record_kind kind;
    uint32_t offset, size, data;
    bool draws;
} item;

typedef struct reduction {
    search hunt;
    item *items;
    size_t count, capacity;
    uint8_t *pool;
    size_t pool_size, pool_capacity, collapsed_size;
    uint8_t *staged; /* RDRAM, then hidden bits */
    uint32_t witness[2];
    uint64_t trials;
} reduction;

static void keep(reduction *job, const htx_record *record, bool draws)
{
    if (record->kind == HTX_RECORD_VI_REGISTER || record->kind == HTX_RECORD_END_FRAME ||
        is_task(record->kind) || record->kind == HTX_RECORD_MICROCODE_NAME)
        return;
    const void *data = record->words ? (const void *)record->words : record->bytes;
    size_t size = record->words ? 4 * htx_command_length(record->words[0]) : record->size;
    job->items = reserve(job->items, &job->capacity, job->count + 1, sizeof *job->items);
    job->items[job->count++] =
        (item){record->kind, record->offset, (uint32_t)size, (uint32_t)job->pool_size, draws};
    job->pool = reserve(job->pool, &job->pool_capacity, job->pool_size + size + 3, 1);
    if (size)
        memcpy(job->pool + job->pool_size, data, size);
    job->pool_size += (size + 3) & ~(size_t)3;
}

static htx_record record_of(const reduction *job, const item *kept)
{
    const void *data = job->pool + kept->data;
    if (kept->kind == HTX_RECORD_COMMAND)
        return (htx_record){kept->kind, .words = data};
    return (htx_record){kept->kind, kept->offset, data, .size = kept->size};
}

typedef struct buffer {
    uint8_t *bytes;
    size_t size, capacity, read;
} buffer;

static bool write_buffer(void *user, const void *bytes, size_t size)
{
    buffer *to = user;
    to->bytes = reserve(to->bytes, &to->capacity, to->size + size, 1);
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
    return true;
}

static ptrdiff_t read_buffer(void *user, void *bytes, size_t size)
{
    buffer *from = user;
    size = size < from->size - from->read ? size : from->size - from->read;
    memcpy(bytes, from->bytes + from->read, size);
    from->read += size;
    return (ptrdiff_t)size;
}

/* A recording of nothing is the state and the memory that it starts from. */
static void collapse(reduction *job)
{
    htx_context *context = job->hunt.base.guide.context;
    buffer recorded = {0};
    htx_reader *reader = htx_create_reader(read_buffer, &recorded);
    if (!reader || htx_start_recording(context, &(htx_writer){write_buffer, &recorded}) != HTX_OK)
        die("out of memory");
    htx_stop_recording(context);
    job->count = job->pool_size = 0;
    htx_read_header(reader, &(htx_capture_header){0});
    htx_record record;
    while (htx_read_record(reader, &record) == HTX_OK && record.kind != HTX_RECORD_END)
        keep(job, &record, false);
    size_t size = job->hunt.base.guide.rdram_size;
    keep(job, &(htx_record){HTX_RECORD_STAGE_RDRAM, 0, job->staged, .size = size}, false);
    keep(job,
         &(htx_record){HTX_RECORD_STAGE_HIDDEN, 0, job->staged + HTX_RDRAM_MAX, .size = size / 2},
         false);
    job->collapsed_size = job->pool_size;
    htx_destroy_reader(reader);
    free(recorded.bytes);
}

static void start_over(search *hunt)
{
    reduction *job = (reduction *)hunt;
    job->count = job->pool_size = job->collapsed_size = 0;
    free(job->staged);
    job->staged = allocate(HTX_RDRAM_MAX + HTX_RDRAM_MAX / 2);
}

static void note_record(search *hunt, const htx_record *record)
{
    reduction *job = (reduction *)hunt;
    keep(job, record,
         record->words && htx_command_reach(hunt->base.guide.context, record->words).draws);
    if (is_staging(record->kind))
        memcpy(job->staged + (record->kind == HTX_RECORD_STAGE_HIDDEN ? HTX_RDRAM_MAX : 0) +
                   record->offset,
               record->bytes, record->size);
    if (record->kind == HTX_RECORD_END_FRAME &&
        job->pool_size + job->count * sizeof(item) > HISTORY_MAX + job->collapsed_size)
        collapse(job);
}

/* Stages what the culprit draws over, which makes the primitives before it needless. */
static void stage_background(search *hunt)
{
    reduction *job = (reduction *)hunt;
    renderer *guide = &hunt->base.guide;
    item culprit = job->items[--job->count];
    htx_reach reach = htx_command_reach(guide->context, hunt->culprit.words);
    for (const htx_extent *at = reach.extents; at < reach.extents + reach.count; at++) {
        if (at->address >= guide->rdram_size)
            continue;
        uint32_t left = guide->rdram_size - at->address;
        uint32_t size = at->size < left ? at->size : left;
        uint8_t *bytes = allocate(size);
        htx_read_rdram(guide->context, at->address, bytes, size);
        swap_bytes(bytes, size);
        keep(job, &(htx_record){HTX_RECORD_STAGE_RDRAM, at->address, bytes, .size = size}, false);
        keep(job,
             &(htx_record){HTX_RECORD_STAGE_HIDDEN, at->address / 2,
                           guide->hidden + at->address / 2, .size = size / 2},
             false);
        free(bytes);
    }
    keep(job, &(htx_record){.kind = HTX_RECORD_FLUSH_RDRAM}, false);
    keep(job, &(htx_record){.kind = HTX_RECORD_FLUSH_HIDDEN}, false);
    job->items = reserve(job->items, &job->capacity, job->count + 1, sizeof *job->items);
    job->items[job->count++] = culprit;
}

static uint32_t witness_of(const reduction *job, renderer *side)
{
    uint32_t address = job->hunt.address & ~1U;
    uint8_t bytes[2];
    fetch_hidden(side, address, sizeof bytes);
    htx_read_rdram(side->view, address, bytes, sizeof bytes);
    return (uint32_t)(bytes[0] << 16 | bytes[1] << 8 |
                      (side->choice.no_hidden ? 0 : side->hidden[address / 2]));
}

/* Whether the items show the difference without those from `start` up to `end`. */
static bool holds_without(reduction *job, size_t start, size_t end)
{
    progress("reducing: %zu records left after %" PRIu64 " trials", job->count, job->trials);
    job->trials++;
    for (size_t s = 0; s < 2; s++) {
        renderer *side = &job->hunt.both->sides[s];
        restart_renderer(side);
        for (size_t i = start ? 0 : end; i < job->count; i = i + 1 == start ? end : i + 1) {
            htx_record record = record_of(job, &job->items[i]);
            play_record(side, &record);
        }
        if (!run_waiting(side) || witness_of(job, side) != job->witness[s])
            return false;
    }
    return true;
}

/* Tries to take out runs of items, in halving lengths. The last item is the culprit. */
static void take_out_runs(reduction *job, size_t length)
{
    for (; length; length = length == 1 ? 0 : (length + 1) / 2) {
        for (size_t end = job->count - 1; end > 0;) {
            size_t start = end > length ? end - length : 0;
            if (holds_without(job, start, end)) {
                memmove(job->items + start, job->items + end, (job->count - end) * sizeof(item));
                job->count -= end - start;
            }
            end = start;
        }
    }
}

/* Cuts staged bytes into pieces of at most `grain`. It may also try without saved states and
 * earlier primitives, which are seldom needed and take most of the time. */
static void rewrite(reduction *job, uint32_t grain, bool drop_drawing)
{
    item *before = job->items;
    size_t count = job->count;
    size_t capacity = job->capacity;
    job->items = allocate(capacity * sizeof *job->items);
    job->count = 0;
    for (size_t i = 0; i < count; i++) {
        item rest = before[i];
        if (drop_drawing && i + 1 < count && (rest.draws || rest.kind == HTX_RECORD_STATE))
            continue;
        do {
            item piece = rest;
            if (is_staging(rest.kind) && piece.size > grain)
                piece.size = grain;
            job->items = reserve(job->items, &job->capacity, job->count + 1, sizeof *job->items);
            job->items[job->count++] = piece;
            rest.offset += piece.size;
            rest.data += piece.size;
            rest.size -= piece.size;
        } while (rest.size);
    }
    if (drop_drawing && !holds_without(job, 0, 0)) {
        free(job->items);
        job->items = before;
        job->count = count;
        job->capacity = capacity;
    } else {
        free(before);
    }
}

static void shrink(reduction *job)
{
    static const uint32_t grains[] = {1 << 18, 1 << 15, 4096, 512, 64, 16, 4};
    for (size_t s = 0; s < 2; s++)
        job->witness[s] = witness_of(job, &job->hunt.both->sides[s]);
    if (!holds_without(job, 0, 0))
        die("the difference does not come back when the commands are played again");
    rewrite(job, UINT32_MAX, true);
    take_out_runs(job, job->count / 2);
    for (size_t i = 0; i < COUNT(grains); i++) {
        rewrite(job, grains[i], false);
        take_out_runs(job, 4);
    }
    for (size_t before = 0; before != job->count;) {
        before = job->count;
        take_out_runs(job, 1);
    }
}

static void write_result(const reduction *job, const char *path)
{
    htx_writer writer = {write_output, open_output(path)};
    htx_write_header(&writer,
                     &(htx_capture_header){job->hunt.base.guide.rdram_size, HTX_RDRAM_MAX / 2});
    uint32_t commands = 0;
    uint32_t bytes = 0;
    for (const item *kept = job->items; kept < job->items + job->count; kept++) {
        htx_record record = record_of(job, kept);
        htx_write_record(&writer, &record);
        commands += kept->kind == HTX_RECORD_COMMAND;
        bytes += (uint32_t)record.size;
    }
    htx_write_record(&writer, &(htx_record){.kind = HTX_RECORD_FULL_SYNC});
    htx_write_record(&writer, &(htx_record){.kind = HTX_RECORD_END_FRAME});
    htx_write_record(&writer, &(htx_record){.kind = HTX_RECORD_END});
    close_output(writer.user);
    if (strcmp(path, "-") == 0)
        return;

    begin_item("reduce", 0, "reduced:");
    put_number("commands_before", (double)job->hunt.culprit.number + 1);
    put_number("commands", commands + 1);
    put_number("bytes", bytes);
    put_text("output", path);
    end_item();
}

int reduce_main(int argc, char **argv)
{
    static reduction job;
    rivals both = {0};
    input_options reading = {0};
    const char *target = NULL;
    bool json = false;
    const option_spec options[] = {
        {"output", "OUT.rdp", "the capture to write", .text = &target, .letter = 'o'},
        RIVAL_OPTIONS(&both),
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
    report_as_json(json);

    memory_difference found;
    job.hunt = (search){.both = &both,
                        .on_start = start_over,
                        .on_record = note_record,
                        .on_found = stage_background};
    must(race(&both, path, &reading, ANY, &job.hunt.frame, &found));
    if (!memory_differs(found))
        die("%s: %s and %s agree, so there is nothing to reduce", path, both.sides[0].name,
            both.sides[1].name);
    job.hunt.suspect = found.first;
    reading.quiet = true;
    must(locate(&job.hunt, path, &reading));
    if (!job.hunt.found)
        die("%s: they agree when drawing one command at a time: suspect threads or batching", path);
    shrink(&job);
    write_result(&job, target);

    close_renderer(&job.hunt.base.guide);
    close_rivals(&both);
    free(job.items);
    free(job.pool);
    free(job.staged);
    return EXIT_SUCCESS;
}
