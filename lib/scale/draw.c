/* Each primitive goes to the real back end for RDRAM, and then again for the fine pixels, with the
 * same unit pointed elsewhere. So a thread that has some scanlines has their fine rows too. */
#include "lib/scale/draw.h"

#include "lib/scale/geometry.h"
#include "lib/scale/pixels.h"

typedef enum target { FINE, PLANE, TARGETS } target;

/* How a primitive gets its fine pixels. */
typedef enum method {
    SCALED,
    /* For those that keep whole steps through the texture, so that no seam opens between them: */
    ENLARGED, /* what it writes to RDRAM is enlarged */
    REPEATED  /* it is drawn unscaled on each of the fine pixels, as it depends on what they hold */
} method;

/* In a unit's scratch memory, after one area of the real back end's for RDRAM and each target. */
typedef struct workspace {
    uint32_t changed[TARGETS]; /* the unit's, as each area has to see it */
    htx_leftovers leftovers;   /* from before the primitives in hand */
    htx_run part, scaled;
} workspace;

/* A run, or one primitive that is to be drawn by itself. */
typedef struct batch {
    const htx_primitive *primitives;
    size_t count;
    const htx_run *run; /* or NULL */
} batch;

static const htx_scale *scale_of(const htx_unit *unit)
{
    return (const htx_scale *)unit->backend;
}

static size_t area_size(const htx_backend_ops *inner)
{
    return (inner->scratch_size + 63) / 64 * 64;
}

static void *area_of(const htx_unit *unit, size_t index)
{
    return (char *)unit->scratch + index * area_size(scale_of(unit)->inner);
}

static workspace *workspace_of(const htx_unit *unit)
{
    return area_of(unit, 1 + TARGETS);
}

/* The unit's own must be noted before the real back end clears them. */
static void note_changes(htx_unit *unit, uint32_t changes)
{
    for (size_t i = 0; i < TARGETS; i++)
        workspace_of(unit)->changed[i] |= changes;
}

static void draw_batch(htx_unit *unit, batch what)
{
    if (what.run)
        scale_of(unit)->inner->draw_run(unit, what.run);
    else
        scale_of(unit)->inner->draw(unit, what.primitives);
}

/* The parts of a unit that say where it draws, and those that drawing changes. */
typedef struct view {
    htx_memory memory;
    void *scratch;
    uint32_t changed;
    htx_image color_image;
    uint32_t depth_address;
    htx_scissor scissor;
    bool wide_edges;
    htx_leftovers leftovers;
    uint32_t last_byte_written;
    htx_last_pixel last_pixel;
    htx_stats stats;
    const htx_observer *observer;
} view;

static view view_of(const htx_unit *unit)
{
    const htx_state *state = &unit->state;
    return (view){unit->memory,       unit->scratch,        unit->changed,
                  state->color_image, state->depth_address, state->scissor,
                  state->wide_edges,  unit->leftovers,      unit->last_byte_written,
                  unit->last_pixel,   unit->stats,          unit->observer};
}

static void set_view(htx_unit *unit, const view *to)
{
    unit->memory = to->memory;
    unit->scratch = to->scratch;
    unit->changed = to->changed;
    unit->state.color_image = to->color_image;
    unit->state.depth_address = to->depth_address;
    unit->state.scissor = to->scissor;
    unit->state.wide_edges = to->wide_edges;
    unit->leftovers = to->leftovers;
    unit->last_byte_written = to->last_byte_written;
    unit->last_pixel = to->last_pixel;
    unit->stats = to->stats;
    unit->observer = to->observer;
}

/* Leaves no trace in the unit. */
static void draw_on(htx_unit *unit, target where, batch what)
{
    const htx_scale *scale = scale_of(unit);
    workspace *work = workspace_of(unit);
    const view real = view_of(unit);
    view other = real;
    other.memory = where == FINE ? scale->fine : scale->plane;
    other.scratch = area_of(unit, 1 + where);
    other.changed = work->changed[where];
    other.leftovers = work->leftovers;
    other.observer = NULL;
    if (where == FINE) {
        other.color_image.address = fine_address(scale, pixel_address(&real.color_image, 0, 0));
        other.color_image.width *= scale->factor;
        other.depth_address = fine_address(scale, depth_address(&unit->state, 0, 0));
        other.scissor = what.primitives->scissor;
        other.wide_edges = true;
    }
    set_view(unit, &other);
    draw_batch(unit, what);
    work->changed[where] = unit->changed;
    set_view(unit, &real);
}

static bool is_filled_rectangle(const htx_state *state, const htx_primitive *primitive)
{
    return cycle_type(state) == HTX_FILL && primitive->rectangle;
}

static bool uses_depth(const htx_state *state)
{
    return cycle_type(state) < HTX_COPY &&
           has_render(state, HTX_RENDER_DEPTH_COMPARE | HTX_RENDER_DEPTH_UPDATE);
}

/* Whether the colour that is written, or its coverage, can depend on what was there. */
static bool reads_color(const htx_state *state)
{
    bool reads = has_render(state, HTX_RENDER_IMAGE_READ | HTX_RENDER_COLOR_ON_COVERAGE);
    for (unsigned cycle = 0; cycle <= cycle_type(state); cycle++) {
        htx_blend_selectors blend = blend_selectors(state->render, cycle);
        reads |= blend.p == HTX_BLEND_MEMORY || blend.m == HTX_BLEND_MEMORY;
    }
    return reads;
}

static method method_of(const htx_state *state, const htx_primitive *primitive)
{
    if (cycle_type(state) >= HTX_COPY)
        return is_filled_rectangle(state, primitive) ? SCALED : ENLARGED;
    bool steps = primitive->per_x[ATTR_S] | primitive->per_x[ATTR_T] | primitive->per_y[ATTR_S] |
                 primitive->per_y[ATTR_T];
    if (!primitive->rectangle || !steps)
        return SCALED;
    return uses_depth(state) || reads_color(state) ? REPEATED : ENLARGED;
}

static row_range rows_in(const htx_state *state, const htx_primitive *primitive, size_t image)
{
    htx_image which = image == COLOR_ROWS ? state->color_image : depth_image(state);
    uint32_t size = bytes_per_pixel(&which);
    htx_range bytes = {pixel_address(&which, 0, first_row_of(primitive)),
                       pixel_address(&which, 0, end_row_of(primitive))};
    bool used = image == COLOR_ROWS || uses_depth(state);
    return (row_range){used ? bytes : (htx_range){0, 0}, which.width * size, size};
}

static pixel_box box_of(const htx_state *state, const htx_primitive *primitive, size_t image)
{
    htx_columns columns = htx_columns_of(primitive, &primitive->scissor);
    uint32_t width = state->color_image.width;
    uint32_t right = columns.right < width ? columns.right : width;
    return (pixel_box){rows_in(state, primitive, image),
                       columns.left < right ? columns.left : right, right};
}

/* With these scanlines only, for the scissor that takes one field. */
static void scale_and_draw(htx_unit *unit, batch what, htx_rows rows)
{
    const htx_state *state = &unit->state;
    uint32_t factor = scale_of(unit)->factor;
    htx_run *scaled = &workspace_of(unit)->scaled;
    scaled->count = 0;
    for (const htx_primitive *one = what.primitives; one < what.primitives + what.count; one++) {
        htx_primitive *next = &scaled->primitives[scaled->count];
        if (cycle_type(state) != HTX_FILL) {
            htx_scale_primitive(one, factor, state->color_image.width, next);
        } else {
            pixel_box box = box_of(state, one, COLOR_ROWS);
            if (box.left >= box.right)
                continue;
            htx_scale_filled(one, factor, state->color_image.width, next);
        }
        next->top_y = max32(next->top_y, rows.top * 4 * (int32_t)factor);
        next->end_y = min32(next->end_y, rows.end * 4 * (int32_t)factor);
        scaled->count += next->top_y < next->end_y;
    }
    if (scaled->count)
        draw_on(unit, FINE, (batch){scaled->primitives, scaled->count, what.run ? scaled : NULL});
}

static void draw_scaled(htx_unit *unit, batch what)
{
    const htx_scissor *scissor = &unit->state.scissor;
    draw_batch(unit, what);
    if (!scissor->one_field) {
        scale_and_draw(unit, what, (htx_rows){0, TALLEST_IMAGE});
        return;
    }
    htx_rows rows = rows_of(what.primitives);
    for (uint16_t y = rows.top; y < rows.end; y++)
        if ((y & 1) == scissor->odd_field)
            scale_and_draw(unit, what, (htx_rows){y, (uint16_t)(y + 1)});
}

static void draw_enlarged(htx_unit *unit, batch what)
{
    pixel_box boxes[LONGEST_RUN];
    for (size_t i = 0; i < what.count; i++) {
        boxes[i] = box_of(&unit->state, &what.primitives[i], COLOR_ROWS);
        htx_oppose_plane(scale_of(unit), &boxes[i]);
    }
    draw_batch(unit, what);
    draw_on(unit, PLANE, what);
    for (size_t i = 0; i < what.count; i++)
        htx_enlarge_where_plane_agrees(scale_of(unit), &boxes[i]);
}

/* A span can take in the next row's first pixel, and some modes pass what they read there on to
 * the next span. So it must not be whatever the plane last held. Threads share no such mode. */
static void define_next_rows(const htx_scale *scale, row_range rows)
{
    rows.bytes.start += rows.row_bytes;
    rows.bytes.end += rows.row_bytes;
    htx_copy_row_starts(scale, &rows);
}

static void draw_repeated(htx_unit *unit, batch what)
{
    const htx_scale *scale = scale_of(unit);
    pixel_box boxes[LONGEST_RUN * IMAGES];
    size_t count = what.count * (uses_depth(&unit->state) ? IMAGES : 1);
    bool plain = true;
    for (size_t i = 0; i < count; i++) {
        boxes[i] = box_of(&unit->state, &what.primitives[i % what.count], i / what.count);
        plain = plain && htx_box_is_plain(scale, &boxes[i]);
    }
    /* With no detail under them, as in most 2D, every drawing would come out as the real one. */
    if (plain) {
        draw_batch(unit, what);
        for (size_t i = 0; i < count; i++)
            htx_enlarge_box(scale, &boxes[i]);
        return;
    }
    for (size_t i = 0; i < count && !unit->shares_images; i++)
        define_next_rows(scale, boxes[i].rows);
    draw_batch(unit, what);
    for (uint32_t part = 0; part < scale->factor * scale->factor; part++) {
        for (size_t i = 0; i < count; i++)
            htx_fill_plane(scale, &boxes[i], part);
        draw_on(unit, PLANE, what);
        for (size_t i = 0; i < count; i++)
            htx_return_plane(scale, &boxes[i], part);
    }
}

/* The primitives have one method. */
static void draw_twice(htx_unit *unit, batch what)
{
    note_changes(unit, unit->changed);
    workspace_of(unit)->leftovers = unit->leftovers;
    if (!scale_of(unit)->active) {
        draw_batch(unit, what);
        return;
    }
    switch (method_of(&unit->state, what.primitives)) {
    case SCALED: draw_scaled(unit, what); break;
    case ENLARGED: draw_enlarged(unit, what); break;
    case REPEATED: draw_repeated(unit, what); break;
    }
}

static void draw(htx_unit *unit, const htx_primitive *primitive)
{
    draw_twice(unit, (batch){primitive, 1, NULL});
}

static htx_tmem_words load(htx_unit *unit, const htx_load *what)
{
    note_changes(unit, unit->changed | CHANGED_TMEM);
    return scale_of(unit)->inner->load(unit, what);
}

static bool can_share(htx_unit *unit)
{
    note_changes(unit, unit->changed);
    return scale_of(unit)->inner->can_share(unit);
}

static void draw_run(htx_unit *unit, const htx_run *run)
{
    /* Where one primitive can see another's last pixel, each starts from that pixel in RDRAM. The
     * result then does not depend on the length of a back end's runs. */
    bool together = cycle_type(&unit->state) < HTX_COPY && !unit->state.scissor.one_field &&
                    (unit->shares_images || can_share(unit));
    htx_run *part = &workspace_of(unit)->part;
    for (size_t first = 0, count = 0; first < run->count; first += count) {
        const htx_primitive *primitives = run->primitives + first;
        method how = method_of(&unit->state, primitives);
        count = 1;
        while (together && first + count < run->count &&
               method_of(&unit->state, primitives + count) == how)
            count++;
        if (count < run->count) {
            part->count = count;
            memcpy(part->primitives, primitives, count * sizeof *primitives);
        }
        draw_twice(unit, (batch){primitives, count, count < run->count ? part : run});
    }
}

htx_backend_ops htx_scaling_backend(const htx_backend_ops *inner)
{
    htx_backend_ops ops = *inner;
    ops.scratch_size = (1 + TARGETS) * area_size(inner) + sizeof(workspace);
    ops.load = load;
    ops.draw = inner->draw ? draw : NULL;
    ops.draw_run = inner->draw_run ? draw_run : NULL;
    ops.takes_phases = false;
    ops.can_share = inner->can_share ? can_share : NULL;
    return ops;
}

static bool has_fine_form(const htx_rdp *rdp, const row_range rows[IMAGES], htx_columns columns)
{
    const htx_image *image = &rdp->unit->state.color_image;
    const htx_observer *observer = rdp->unit->observer;
    const row_range *color = &rows[COLOR_ROWS];
    const row_range *depth = &rows[DEPTH_ROWS];
    /* Fill and copy mode write the pixel at the scissor's right side, so one too many is usual. */
    bool keeps_to_rows =
        columns.right <= image->width + 1 && image->width && image->address % 2 == 0;
    return image->size >= HTX_16BIT && keeps_to_rows && color->bytes.end <= rdp->memory.size &&
           depth->bytes.end <= rdp->memory.size &&
           (!ranges_overlap(color->bytes, depth->bytes) || rows_line_up(color, depth)) &&
           !(observer && observer->on_pixel); /* which draws past this back end */
}

void htx_prepare_fine_rows(void *user, const htx_primitive *outline)
{
    htx_scale *scale = user;
    const htx_state *state = &scale->rdp->unit->state;
    uint32_t width = state->color_image.width;
    const row_range rows[IMAGES] = {rows_in(state, outline, COLOR_ROWS),
                                    rows_in(state, outline, DEPTH_ROWS)};
    bool stays_inside =
        cycle_type(state) < HTX_COPY && state->scissor.right_10_2 <= (int32_t)width * 4;
    htx_columns columns =
        stays_inside ? (htx_columns){0, width} : htx_columns_of(outline, &state->scissor);

    bool active = has_fine_form(scale->rdp, rows, columns);
    if (active != scale->active) {
        htx_finish_rows(scale);
        scale->active = active;
    }
    if (!active)
        return;
    bool covers = is_filled_rectangle(state, outline) && columns.left == 0 &&
                  columns.right >= width && !state->scissor.one_field;
    /* Whether that extra pixel is noticed must not depend on which rows happen to be open, or on
     * when it is drawn. */
    bool spills = columns.right > width;
    if (covers || spills || scale->spilled)
        htx_open_rows_alone(scale, rows, covers);
    else
        htx_open_rows(scale, rows);
    scale->spilled = spills;
}
