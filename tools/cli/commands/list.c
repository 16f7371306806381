/* halftexel list */
#include "tools/cli/compare/shot.h"
#include "tools/cli/html/frame.h"
#include "tools/cli/validate/validator.h"

#include <stdlib.h>

enum { TILE_COUNT = 8, IMAGE_COLOR = TILE_COUNT, IMAGE_COVERAGE, IMAGE_DEPTH };

typedef struct listing {
    walker base;
    validator *validator;
    log_writer *log;  /* with --words */
    frame_page *page; /* with --html */
    uint32_t least_severity;
    uint32_t frame, command; /* or ANY */
    bool no_rdp, only_warnings, words;
    uint64_t frames_headed, warnings;
    bool entry_shown;      /* by its RDP command */
    const char *microcode; /* that was last named */

    const char *output;
    size_t image;
} listing;

static bool is_wanted(listing *job)
{
    uint64_t frame = job->base.now.frame;
    if (job->frame != ANY && frame != job->frame)
        return false;
    if (job->frames_headed <= frame && !job->only_warnings) {
        begin_item("frame", 0, "%sframe %" PRIu64 "%s", style(BOLD), frame, style(PLAIN));
        put_json_number("frame", (double)frame);
        end_item();
    }
    job->frames_headed = frame + 1;
    return true;
}

static int indent_of(const place *where)
{
    return where->in_list ? 4 + 2 * (int)where->entry.depth : 2;
}

static void show_cause(const origin *cause)
{
    begin_group(NULL);
    put_name(cause->name);
    if (cause->is_rdp)
        put_number("command", (double)cause->number);
    if (cause->in_list)
        put_hex("address", cause->address, 6);
    end_group();
}

static void show_finding(void *user, const finding *found)
{
    static const char *const severities[] = {"note", "warning", "error"};
    static const text_style styles[] = {FAINT, YELLOW, RED};
    listing *job = user;
    const place *now = &job->base.now;
    if (found->severity < job->least_severity || !is_wanted(job))
        return;
    job->warnings++;
    if (job->page)
        begin_unpacked(job->page);
    begin_item("warning", job->only_warnings ? 0 : indent_of(now) + 2, "%s%s:%s %s;",
               style(styles[found->severity]), severities[found->severity], style(PLAIN),
               found->text);
    if (reporting_json()) {
        put_text("severity", severities[found->severity]);
        put_text("text", found->text);
    }
    put_text("rule", found->rule);
    if (job->only_warnings || reporting_json()) {
        put_number("frame", (double)now->frame);
        if (found->at.in_list)
            put_hex("address", found->at.address, 6);
        if (found->at.is_rdp)
            put_number("command", (double)found->at.number);
    }
    begin_array("set_by");
    for (size_t i = 0; i < found->cause_count; i++)
        show_cause(&found->causes[i]);
    end_array();
    end_item();
    if (job->page)
        end_unpacked(job->page);
}

static void list_task(const htx_record *task)
{
    begin_item("task", 2, "task");
    if (task->kind == HTX_RECORD_TASK) {
        put_number("generation", task->generation);
        put_hex("address", task->address, 6);
    } else {
        put_hex("address", task->os_task[HTX_TASK_LIST] & 0xFFFFFF, 6);
        put_hex("text", task->os_task[HTX_TASK_TEXT] & 0xFFFFFF, 6);
        put_flag("yielded", task->os_task[HTX_TASK_FLAGS] & HTX_TASK_YIELDED);
    }
    end_item();
}

static void list_record(walker *self, const htx_record *record)
{
    listing *job = (listing *)self;
    if (job->page)
        show_record(job->page, self);
    self->stop = job->frame != ANY && self->now.frame > job->frame;
    validate_record(job->validator, record);
    if (job->log)
        write_log_record(job->log, record, self->guide.rdram_size, is_wanted(job));
    if (!is_task(record->kind) || job->only_warnings || !is_wanted(job))
        return;
    list_task(record);
    job->microcode = NULL;
}

/* At the start of a task, and after each change. */
static void list_microcode(listing *job, const htx_list_entry *entry)
{
    const char *name = entry->microcode ? entry->microcode : "interpreted";
    if (name == job->microcode)
        return;
    job->microcode = name;
    begin_item("microcode", indent_of(&job->base.now), "microcode");
    put_text("name", name);
    end_item();
}

static void show_entry(listing *job, const list_command *command)
{
    const htx_list_entry *entry = &command->entry;
    list_microcode(job, entry);
    if (job->entry_shown || entry->op == HTX_G_INTERPRETED)
        return;
    begin_bare_item("entry", indent_of(&job->base.now));
    put_address_label("address", entry->address);
    put_json_number("depth", entry->depth);
    if (entry->op == HTX_G_RDP)
        describe_command((const uint32_t[]){entry->command.w0, entry->command.w1});
    else
        describe_list_command(command);
    describe_geometry_data(job->base.guide.context, entry, job->base.now.geometry_mode);
    end_item();
}

static void list_entry(walker *self)
{
    listing *job = (listing *)self;
    list_command command;
    read_list_command(self->guide.context, &self->now.entry, &command);
    job->entry_shown = command.entry.op == HTX_G_RDP && !reporting_json() && !job->no_rdp;
    if (!job->only_warnings && is_wanted(job))
        show_entry(job, &command);
    validate_entry(job->validator, &command);
}

static void list_command_words(walker *self)
{
    enum { ADDRESS_WIDTH = 7 };
    listing *job = (listing *)self;
    const place *now = &self->now;
    if (job->page)
        show_command(job->page, self);
    if (!job->only_warnings && !job->no_rdp && is_wanted(job)) {
        bool is_entry = now->in_list && job->entry_shown;
        begin_bare_item("command",
                        indent_of(now) + (now->in_list && !is_entry ? ADDRESS_WIDTH : 0));
        if (is_entry)
            put_address_label("address", now->entry.address);
        put_number_label("number", now->number);
        describe_command(now->words);
        if (job->words || reporting_json())
            describe_words(now->words);
        end_item();
    }
    validate_command(job->validator);
}

static void write_image(listing *job)
{
    replayer *guide = &job->base.guide;
    job->base.stop = true;
    shot taken = take_shot(guide);
    const uint32_t *plane = job->image == IMAGE_DEPTH ? taken.depth : taken.coverage;
    picture made = {0};
    if (job->image < TILE_COUNT)
        made = tile_picture(guide->context, (unsigned)job->image);
    else if (!taken.color.width || !taken.color.height)
        die("no colour image has been set by then");
    else if (job->image != IMAGE_COLOR && !plane)
        die(job->image == IMAGE_DEPTH ? "no depth image has been set by then"
                                      : "an image of under 16 bits has no coverage");
    else if (job->image != IMAGE_COLOR)
        made = plane_picture(&taken, plane, job->image == IMAGE_DEPTH);
    write_png(job->output, made.pixels ? &made : &taken.color);
    free(made.pixels);
    free_shot(&taken);
}

static bool is_past_command(const listing *job, uint64_t done)
{
    return job->command != ANY && done > job->command;
}

static void await_record(walker *self, const htx_record *record)
{
    listing *job = (listing *)self;
    if (is_past_command(job, self->commands) ||
        (record->kind == HTX_RECORD_END_FRAME && self->now.frame == job->frame))
        write_image(job);
}

static void await_command(walker *self)
{
    if (is_past_command((listing *)self, self->now.number))
        write_image((listing *)self);
}

int list_main(int argc, char **argv)
{
    static const char *const images[] = {"tile0", "tile1", "tile2", "tile3",    "tile4", "tile5",
                                         "tile6", "tile7", "color", "coverage", "depth"};
    static listing job = {.frame = ANY, .command = ANY, .least_severity = SEVERITY_WARNING};
    input_options reading = {0};
    const char *image = NULL;
    const char *html = NULL;
    bool json = false;
    const option_spec options[] = {
        FRAME_OPTION(&job.frame, "list this frame alone, or take the image at its end"),
        {"no-rdp", NULL, "leave out the RDP commands under each entry", .flag = &job.no_rdp},
        {"warnings", NULL, "give the warnings alone, and exit 1 if there are any",
         .flag = &job.only_warnings},
        {"severity", "note|warning|error", "leave out warnings below this (default warning)",
         .choice = &job.least_severity},
        {"words", NULL, "give the words and memory too, which makes the listing a capture",
         .flag = &job.words},
        {"json", NULL, "print one object a line", .flag = &json},
        HTML_OPTION(&html),
        {"image", "WHAT", "write tile0 to tile7, color, coverage or depth; list nothing",
         .text = &image},
        COMMAND_OPTION(&job.command, "take the image after this RDP command (default: the last)"),
        {"output", "OUT.png", "where the image goes", .text = &job.output, .letter = 'o'},
        INPUT_OPTIONS(&reading),
    };
    const usage form = {"FILE",
                        "Lists the display lists and the RDP commands, which it numbers from #0, "
                        "and warns where\na console would hang, or not draw what was meant.\n",
                        1, 1};
    const char *path = *parse_options(argc, argv, &form, options, COUNT(options));
    if (!image != !job.output || (!image && job.command != ANY))
        die("--image and -o go together, and --command needs both");
    if (html && (image || json || job.words || job.only_warnings || job.no_rdp))
        die("--html does not go with --image, --json, --words, --warnings or --no-rdp");
    report_as_json(json);
    hold_items(); /* a listing is megabytes */
    job.page = html ? open_frame_page(html, path, &reading, &job.frame) : NULL;
    job.validator = open_validator(&job.base, show_finding, &job);
    if (job.words && !json && !job.only_warnings && !job.no_rdp)
        job.log = open_log_writer();
    if (image) {
        job.image = parse_choice("--image", image, images, COUNT(images));
        job.base = (walker){.on_record = await_record, .on_command = await_command};
    } else {
        job.base = (walker){.on_record = list_record,
                            .on_entry = list_entry,
                            .on_command = list_command_words,
                            .skips_drawing = !html,
                            .survives_lockups = true};
    }

    must(walk(&job.base, path, &reading));
    require_reached(&job.base, path, job.frame, job.command);
    if (image && !job.base.stop)
        write_image(&job);
    if (job.page)
        close_frame_page(job.page);
    close_log_writer(job.log);
    close_validator(job.validator);
    close_replayer(&job.base.guide);
    return job.only_warnings && job.warnings ? EXIT_DIFFERENT : EXIT_SUCCESS;
}
