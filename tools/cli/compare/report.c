#include "tools/cli/compare/report.h"

#include <stdlib.h>
#include <string.h>

static const char *const side_groups[2] = {"in_a", "in_b"};

static void put_box(const char *name, const channel_difference *found, bool has_error)
{
    begin_group(name);
    put_number("count", (double)found->pixels);
    if (found->pixels && has_error)
        put_number("largest", found->largest);
    if (found->pixels) {
        put_number("left", found->left);
        put_number("top", found->top);
        put_number("right", found->right);
        put_number("bottom", found->bottom);
    }
    end_group();
}

void put_pictures(const shot sides[2], const shot_difference *found)
{
    static const char *const channels[] = {"red", "green", "blue", "coverage", "depth"};
    begin_group("picture");
    put_number("width", sides->color.width);
    put_number("height", sides->color.height);
    put_number("bits", found->bits);
    put_number("tolerance", found->tolerance);
    end_group();
    put_box("pixels", &found->any, false);
    for (channel which = R; which < OTHER_BITS; which++)
        if (found->channels[which].compared)
            put_box(channels[which], &found->channels[which], true);
    if (found->channels[OTHER_BITS].pixels)
        put_box("other_bits", &found->channels[OTHER_BITS], false);
}

void put_first_pixel(const shot sides[2], const shot_difference *found)
{
    size_t index = found->first;
    begin_group("first");
    put_number("x", (double)(index % sides->color.width));
    put_number("y", found->any.top);
    end_group();
    for (size_t i = 0; i < 2; i++) {
        const uint8_t *color = sides[i].color.pixels + 4 * index;
        unsigned lost = 8 - found->bits;
        begin_group(side_groups[i]);
        put_vector("color", (const int32_t[]){color[0] >> lost, color[1] >> lost, color[2] >> lost},
                   3, 0);
        if (found->channels[COVERAGE].compared)
            put_number("coverage", sides[i].coverage[index]);
        if (found->channels[DEPTH].compared)
            put_number("z", sides[i].depth[index]);
        end_group();
    }
}

void put_memory(memory_mismatch found)
{
    begin_group("memory");
    put_number("rdram_bytes", (double)found.rdram_bytes);
    put_number("hidden_bytes", (double)found.hidden_bytes);
    if (memory_differs(found))
        put_hex("first", found.first, 6);
    end_group();
}

static int digits_of_value(const divergence *found)
{
    return found->has_pixel ? 2 * (int)pixel_bytes(&found->chip.color_image) : 4;
}

static void put_value(const char *name, const divergence *found, const pixel_value *value)
{
    begin_group(name);
    put_hex("value", value->color, digits_of_value(found));
    if (found->has_hidden)
        put_number("hidden", value->hidden);
    if (found->has_pixel) {
        htx_color color = channels_of(&found->chip.color_image, value->color);
        put_vector("color", (const int32_t[]){color.r, color.g, color.b}, 3, 0);
    }
    if (found->has_pixel && found->has_depth) {
        put_hex("depth", value->depth, 4);
        if (found->has_hidden)
            put_number("depth_hidden", value->depth_hidden);
        put_number("z", htx_depth_value((uint16_t)value->depth));
    }
    end_group();
}

void put_divergence(const divergence *found)
{
    bool by_load = found->stage == STAGE_LOAD;
    begin_group("first");
    put_text("stage", stage_name(found->stage));
    put_hex("address", found->address, 6);
    if (found->has_pixel) {
        put_number("x", found->x);
        put_number("y", found->y);
    }
    if (found->known)
        put_text("known", found->known->name);
    if (found->known && reporting_json())
        put_text("why", found->known->text);
    put_text("state", found->state);
    end_group();
    if (found->has_pixel)
        put_value("before", found, &found->before);
    for (size_t i = 0; i < 2; i++)
        put_value(side_groups[i], found, &found->values[i]);
    describe_place(by_load ? &found->load : &found->draw, "command", "entry");
    if (by_load)
        describe_place(&found->draw, "shown_by", "its_entry");
    if (found->known)
        put_remark("Known: %s", found->known->text);
}

void report_draw(const divergence *found)
{
    begin_bare_item("draw", 2);
    put_number_label("number", found->draw.number);
    put_number("frame", (double)found->draw.frame);
    if (reporting_json()) {
        put_box("pixels", &found->pixels, false);
        put_divergence(found);
        end_item();
        return;
    }
    if (found->draw.in_list)
        put_hex("entry", found->draw.entry.address, 6);
    put_number("pixels", (double)found->pixels.pixels);
    if (found->has_pixel) {
        put_number("x", found->x);
        put_number("y", found->y);
    }
    const pixel_value *values = found->values;
    put_hex("a", values[0].color, digits_of_value(found));
    put_hex("b", values[1].color, digits_of_value(found));
    if (values[0].depth != values[1].depth) {
        put_hex("a_depth", values[0].depth, 4);
        put_hex("b_depth", values[1].depth, 4);
    }
    if (found->known)
        put_text("known", found->known->name);
    put_text("stage", stage_name(found->stage));
    end_item();
}

typedef struct tally_row {
    const char *stage, *known; /* which last */
    char *state, *example;
    uint64_t count, in_stage;
} tally_row;

void add_to_tally(tally *all, const char *stage, const char *state, const char *known,
                  const char *example)
{
    tally_row *row = NULL;
    for (size_t i = 0; i < all->count && !row; i++)
        if (all->rows[i].known == known && strcmp(all->rows[i].stage, stage) == 0 &&
            strcmp(all->rows[i].state, state) == 0)
            row = &all->rows[i];
    if (!row) {
        all->rows = reserve(all->rows, &all->capacity, all->count + 1, sizeof *all->rows);
        row = &all->rows[all->count++];
        *row =
            (tally_row){stage, known, format_text("%s", state), format_text("%s", example), 0, 0};
    }
    row->count++;
}

static int compare_rows(const void *left, const void *right)
{
    const tally_row *a = left;
    const tally_row *b = right;
    if (a->in_stage != b->in_stage)
        return a->in_stage < b->in_stage ? 1 : -1;
    if (strcmp(a->stage, b->stage) != 0)
        return strcmp(a->stage, b->stage);
    if (a->count != b->count)
        return a->count < b->count ? 1 : -1;
    return strcmp(a->example, b->example);
}

void report_tally(tally *all)
{
    if (!all->count)
        return;
    tally_row *end = all->rows + all->count;
    for (tally_row *row = all->rows; row < end; row++) {
        row->in_stage = 0;
        for (const tally_row *other = all->rows; other < end; other++)
            row->in_stage += strcmp(other->stage, row->stage) == 0 ? other->count : 0;
    }
    qsort(all->rows, all->count, sizeof *all->rows, compare_rows);
    for (const tally_row *row = all->rows; row < end; row++) {
        if (!reporting_json() && (row == all->rows || strcmp(row[-1].stage, row->stage) != 0))
            print("%s%s%s: %" PRIu64 "\n", style(BOLD), row->stage, style(PLAIN), row->in_stage);
        begin_item("group", 0, "%7" PRIu64 "  %-36s", row->count, row->state);
        if (reporting_json()) {
            put_text("stage", row->stage);
            put_text("state", row->state);
            put_number("count", (double)row->count);
        }
        if (row->known)
            put_text("known", row->known);
        put_text("example", row->example);
        end_item();
    }
}

void free_tally(tally *all)
{
    for (size_t i = 0; i < all->count; i++) {
        free(all->rows[i].state);
        free(all->rows[i].example);
    }
    free(all->rows);
    *all = (tally){0};
}
