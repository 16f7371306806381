/* halftexel list */
#include "tools/cli/compare/shot.h"
#include "tools/cli/describe/rules.h"

#include <stdlib.h>

enum { TILE_COUNT = 8, IMAGE_COLOR = TILE_COUNT, IMAGE_COVERAGE, IMAGE_DEPTH };

typedef struct listing {
    walker base;
    rule_checker checker;
    uint32_t frame, command; /* or ANY */
    bool no_rdp, only_warnings, words;
    uint64_t frames_headed, warnings;
    bool entry_shown; /* by its RDP command */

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

static void show_warning(void *user, const char *rule, const char *text)
{
    listing *job = user;
    const place *now = &job->base.now;
    if (!is_wanted(job))
        return;
    job->warnings++;
    begin_item("warning", job->only_warnings ? 0 : indent_of(now) + 2, "%swarning:%s %s;",
               style(YELLOW), style(PLAIN), text);
    if (reporting_json())
        put_text("text", text);
    put_text("rule", rule);
    if (job->only_warnings || reporting_json()) {
        put_number("frame", (double)now->frame);
        if (now->in_list)
            put_hex("address", now->entry.address, 6);
        else
            put_number("command", (double)now->number);
    }
    end_item();
}

static void list_record(walker *self, const htx_record *record)
{
    listing *job = (listing *)self;
    self->stop = job->frame != ANY && self->now.frame > job->frame;
    if (record->kind != HTX_RECORD_TASK)
        return;
    job->checker.render_mode = 0;
    if (job->only_warnings || !is_wanted(job))
        return;
    begin_item("task", 2, "task");
    put_number("generation", record->generation);
    put_hex("address", record->address, 6);
    end_item();
}

static void list_entry(walker *self)
{
    listing *job = (listing *)self;
    const htx_list_entry *entry = &self->now.entry;
    list_command command = read_list_command(self->guide.context, entry);
    job->entry_shown = entry->op == HTX_G_RDP && !reporting_json() && !job->no_rdp;
    if (!job->only_warnings && !job->entry_shown && is_wanted(job)) {
        begin_item("entry", indent_of(&self->now), "%06X", entry->address);
        put_json_number("address", entry->address);
        put_json_number("depth", entry->depth);
        if (entry->op == HTX_G_RDP)
            describe_command((const uint32_t[]){entry->command.w0, entry->command.w1});
        else
            describe_list_command(&command);
        end_item();
    }
    check_list_command(&job->checker, self->guide.context, &command);
}

static void list_command_words(walker *self)
{
    listing *job = (listing *)self;
    const place *now = &self->now;
    if (!job->only_warnings && !job->no_rdp && is_wanted(job)) {
        if (now->in_list && job->entry_shown)
            begin_item("command", indent_of(now), "%06X #%" PRIu64, now->entry.address,
                       now->number);
        else
            begin_item("command", indent_of(now) + (now->in_list ? 7 : 0), "#%" PRIu64,
                       now->number);
        put_json_number("number", (double)now->number);
        describe_command(now->words);
        if (job->words || reporting_json())
            describe_words(now->words);
        end_item();
    }
    check_rdp_command(&job->checker, self->guide.context, now->words);
}

/* The texels that a tile repeats, or is clamped to. With neither, all that there is room for. */
static uint32_t tile_side(const htx_tile_axis *axis, uint32_t room, uint32_t most)
{
    uint32_t side = (((axis->high_10_2 >> 2) - (axis->low_10_2 >> 2)) & 0x3FF) + 1;
    if (!axis->clamp && axis->mask)
        side = axis->mask < 10 ? 1U << axis->mask : room;
    else if (!axis->high_10_2)
        side = room;
    return side == 0 ? 1 : side < most ? side : most;
}

static picture tile_picture(const htx_context *context, unsigned number)
{
    htx_registers chip;
    htx_get_registers(context, &chip);
    const htx_tile *tile = &chip.tile[number];
    uint32_t words = chip.other_modes[0] & HTX_MODE_TLUT || tile->size == HTX_32BIT ? TMEM_WORDS / 2
                                                                                    : TMEM_WORDS;
    uint32_t columns = tile->line * (tile->size == HTX_32BIT ? 4U : 16U >> tile->size);
    uint32_t rows = tile->line ? (words - tile->tmem % words) / tile->line : 1;
    picture texels =
        new_picture(tile_side(&tile->s, columns, 1024), tile_side(&tile->t, rows, 256));
    uint8_t *to = texels.pixels;
    for (unsigned t = 0; t < texels.height; t++) {
        for (unsigned s = 0; s < texels.width; s++) {
            htx_color texel = htx_get_texel(context, number, s, t);
            *to++ = (uint8_t)texel.r;
            *to++ = (uint8_t)texel.g;
            *to++ = (uint8_t)texel.b;
            *to++ = (uint8_t)texel.a;
        }
    }
    return texels;
}

static void write_image(listing *job)
{
    renderer *guide = &job->base.guide;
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
    static listing job = {.frame = ANY, .command = ANY};
    input_options reading = {0};
    const char *image = NULL;
    bool json = false;
    const option_spec options[] = {
        FRAME_OPTION(&job.frame, "list this frame alone, or take the image at its end"),
        {"no-rdp", NULL, "leave out the RDP commands under each entry", .flag = &job.no_rdp},
        {"warnings", NULL, "give the warnings alone, and exit 1 if there are any",
         .flag = &job.only_warnings},
        {"words", NULL, "give each RDP command's words too", .flag = &job.words},
        {"json", NULL, "print one object a line", .flag = &json},
        {"image", "WHAT", "write tile0 to tile7, color, coverage or depth; list nothing",
         .text = &image},
        COMMAND_OPTION(&job.command, "take the image after this RDP command (default: the last)"),
        {"output", "OUT.png", "where the image goes", .text = &job.output, .letter = 'o'},
        INPUT_OPTIONS(&reading),
    };
    const usage form = {"FILE",
                        "Lists the display lists and the RDP commands, which it numbers from #0, "
                        "and warns where\nthey break the S2DEX manual's rules.\n",
                        1, 1};
    const char *path = *parse_options(argc, argv, &form, options, COUNT(options));
    if (!image != !job.output || (!image && job.command != ANY))
        die("--image and -o go together, and --command needs both");
    report_as_json(json);
    job.checker = (rule_checker){.broken = show_warning, .user = &job};
    if (image) {
        job.image = parse_choice("--image", image, images, COUNT(images));
        job.base = (walker){.on_record = await_record, .on_command = await_command};
    } else {
        job.base = (walker){
            .on_record = list_record, .on_entry = list_entry, .on_command = list_command_words};
    }

    must(walk(&job.base, path, &reading));
    require_reached(&job.base, path, job.frame, job.command);
    if (image && !job.base.stop)
        write_image(&job);
    close_renderer(&job.base.guide);
    return job.only_warnings && job.warnings ? EXIT_DIFFERENT : EXIT_SUCCESS;
}
