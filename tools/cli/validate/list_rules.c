/* The rules for what all display lists share, and for the 3D microcodes' vertices and matrices. */
#include "tools/cli/validate/rules.h"

#include <string.h>

#define SEGMENT_UNSET FACT(0)
#define SEGMENT_TOO_HIGH FACT(1)
#define SEGMENT_0_MOVED FACT(2)
#define CALL_SKIPPED FACT(3)
#define NO_VERTICES FACT(4)
#define PAST_THE_BUFFER FACT(5)
#define NO_PROJECTION FACT(6)
#define NO_MODEL_VIEW FACT(7)
#define NO_VIEWPORT FACT(8)
#define LIGHT_UNSET FACT(9)
#define TOO_MANY_LIGHTS FACT(10)
#define MULTIPLIES_UNSET FACT(11)
#define PUSHES_PROJECTION FACT(12)
#define STACK_FULL FACT(13)
#define STACK_EMPTY FACT(14)

/* These stay true for many commands, so each is told once a task. */
#define LASTING (NO_PROJECTION | NO_MODEL_VIEW | NO_VIEWPORT | LIGHT_UNSET)

/* clang-format off */
static const rule list_rules[] = {
    {"segment", SEVERITY_WARNING, SEGMENT_UNSET, {NO_SETTING},
     "the address is in a segment that this microcode was not given"},
    {"segment", SEVERITY_ERROR, SEGMENT_TOO_HIGH, {NO_SETTING},
     "there are 16 segments, and this overwrites what follows them"},
    {"segment", SEVERITY_NOTE, SEGMENT_0_MOVED, {NO_SETTING},
     "segment 0 is not 0, so physical addresses move with it"},
    {"call-depth", SEVERITY_WARNING, CALL_SKIPPED, {NO_SETTING},
     "calls are nested as deep as this microcode allows: 10 in Fast3D, and 18 in the others"},
    {"vertex-range", SEVERITY_ERROR, NO_VERTICES, {NO_SETTING},
     "the range of vertices is empty"},
    {"vertex-range", SEVERITY_ERROR, PAST_THE_BUFFER, {NO_SETTING},
     "a vertex is outside the buffer: 16 in Fast3D, 64 in Rej builds, and 32 in the others"},
    {"no-matrix", SEVERITY_WARNING, NO_PROJECTION, {NO_SETTING},
     "vertices are loaded before any projection matrix"},
    {"no-matrix", SEVERITY_WARNING, NO_MODEL_VIEW, {NO_SETTING},
     "vertices are loaded before any model-view matrix"},
    {"no-matrix", SEVERITY_WARNING, MULTIPLIES_UNSET, {NO_SETTING},
     "it multiplies a matrix that was never loaded"},
    {"no-viewport", SEVERITY_WARNING, NO_VIEWPORT, {NO_SETTING},
     "vertices are loaded before any viewport"},
    {"lights", SEVERITY_WARNING, LIGHT_UNSET, {LIGHT_COUNT, GEOMETRY_MODE},
     "lighting uses a light that was never loaded; the ambient one comes after the others"},
    {"lights", SEVERITY_ERROR, TOO_MANY_LIGHTS, {NO_SETTING},
     "there is room for seven lights and the ambient one"},
    {"matrix-stack", SEVERITY_WARNING, PUSHES_PROJECTION, {NO_SETTING},
     "the projection matrix has no stack"},
    {"matrix-stack", SEVERITY_WARNING, STACK_FULL, {NO_SETTING},
     "the matrix stack is full: F3DEX2 writes past it, and older microcodes drop the push"},
    {"matrix-stack", SEVERITY_WARNING, STACK_EMPTY, {NO_SETTING},
     "more matrices are popped than were pushed"},
};
/* clang-format on */

static const rule misaligned = {"alignment", SEVERITY_WARNING, .text = NULL};
static const rule vertex_unloaded = {"vertex-unloaded", SEVERITY_ERROR, .text = NULL};

static void start_microcode(validator *self, list_state kept)
{
    self->list = kept;
    self->list.segments |= 1;
    self->list.light_count = 0;
    self->origins[GEOMETRY_MODE] = self->origins[TEXTURE_SWITCH] = (origin){0};
    self->origins[LIGHT_COUNT] = (origin){0};
}

void begin_list_task(validator *self, const htx_record *task)
{
    start_microcode(
        self, (list_state){.stack_room = task->os_task[HTX_TASK_MATRIX_STACK_SIZE] / MATRIX_SIZE});
}

/* The second generation keeps its segments, matrices and viewport. */
static void swap_microcode(validator *self, bool second)
{
    list_state kept = {.stack_room = self->list.stack_room};
    if (second) {
        kept = self->list;
        memset(kept.loaded, 0, sizeof kept.loaded);
        kept.lights = kept.render_mode = 0;
    }
    start_microcode(self, kept);
}

static fact_set address_facts(validator *self, const htx_list_entry *entry,
                              const htx_task_state *task)
{
    uint32_t address = entry->command.w1, segment = bits_of(address, 24, 4);
    bool is_image =
        entry->op == HTX_G_RDP && opcode_in(&entry->command.w0) >= HTX_OP_SET_TEXTURE_IMAGE;
    if (!is_image && !points_to_memory(entry))
        return 0;
    break_if(self, !is_image && physical(task, address) % 8, &misaligned,
             "the operand, 0x%06X, is not a multiple of 8", physical(task, address));
    bool is_unset = !(self->list.segments >> segment & 1);
    self->list.segments |= 1U << segment;
    bool calls = entry->op == HTX_G_DISPLAY_LIST && !bits_of(entry->command.w0, 16, 1);
    uint32_t depth_max = entry->dialect == HTX_DIALECT_FAST3D ? 10 : 18;
    return fact_if(is_unset, SEGMENT_UNSET) |
           fact_if(calls && is_3d(entry) && entry->depth >= depth_max, CALL_SKIPPED);
}

static fact_set move_facts(validator *self, const htx_list_entry *entry)
{
    list_state *list = &self->list;
    list_move move = decode_move(entry);
    switch (move.target) {
    case MOVE_SEGMENT:
        list->segments |= 1U << move.number % 16;
        return fact_if(move.number >= 16, SEGMENT_TOO_HIGH) |
               fact_if(move.number == 0 && bits_of(entry->command.w1, 0, 24), SEGMENT_0_MOVED);
    case MOVE_LIGHT_COUNT:
        list->light_count = move.number % LIGHTS_MAX;
        self->origins[LIGHT_COUNT] = self->now;
        return fact_if(move.number >= LIGHTS_MAX, TOO_MANY_LIGHTS);
    case MOVE_LIGHT:
    case MOVE_LIGHT_COLOR:
        list->lights |= 1U << (move.number - 1) % LIGHTS_MAX;
        return fact_if(move.number > LIGHTS_MAX, TOO_MANY_LIGHTS);
    case MOVE_VIEWPORT: list->has_viewport = true; break;
    case MOVE_MATRIX: list->has_forced_matrix = true; break;
    default: break;
    }
    return 0;
}

static fact_set matrix_facts(list_state *list, const htx_list_entry *entry,
                             const geometry_command *command)
{
    enum { FAST3D_PUSHES = 10 };
    if (entry->op == HTX_G_POP_MATRIX) {
        bool too_many = command->pops > list->pushed;
        list->pushed = too_many ? 0 : list->pushed - command->pops;
        return fact_if(too_many, STACK_EMPTY);
    }
    bool *has_matrix = command->is_projection ? &list->has_projection : &list->has_model_view;
    fact_set facts = fact_if(!command->loads && !*has_matrix, MULTIPLIES_UNSET);
    *has_matrix = true;
    if (!command->pushes)
        return facts;
    if (command->is_projection)
        return facts | PUSHES_PROJECTION;
    bool is_full =
        list->pushed >= (entry->dialect == HTX_DIALECT_FAST3D ? FAST3D_PUSHES : list->stack_room);
    list->pushed += !is_full || is_second_dialect(entry);
    return facts | fact_if(is_full, STACK_FULL);
}

static fact_set transform_facts(const validator *self)
{
    const list_state *list = &self->list;
    uint32_t needed = (2U << list->light_count) - 1;
    return fact_if(!list->has_projection && !list->has_forced_matrix, NO_PROJECTION) |
           fact_if(!list->has_model_view && !list->has_forced_matrix, NO_MODEL_VIEW) |
           fact_if(!list->has_viewport, NO_VIEWPORT) |
           fact_if(self->walk->now.geometry_mode & GEOMETRY_LIGHTING && needed & ~list->lights,
                   LIGHT_UNSET);
}

static int32_t buffer_size(const htx_list_entry *entry)
{
    return entry->dialect == HTX_DIALECT_FAST3D ? 16 : strstr(entry->microcode, ".Rej") ? 64 : 32;
}

static fact_set use_vertex(validator *self, const htx_list_entry *entry, int32_t vertex)
{
    if (vertex >= 0 && vertex < VERTICES_MAX && self->list.loaded[vertex])
        return 0;
    if (vertex < 0 || vertex >= buffer_size(entry))
        return PAST_THE_BUFFER;
    break_if(self, entry->op != HTX_G_VERTEX, &vertex_unloaded,
             "vertex %d was never loaded by this microcode", vertex);
    self->list.loaded[vertex] = true;
    return 0;
}

static fact_set vertex_facts(validator *self, const htx_list_entry *entry,
                             const geometry_command *command)
{
    bool has_range = entry->op == HTX_G_VERTEX || entry->op == HTX_G_CULL_DISPLAY_LIST;
    fact_set facts = fact_if(has_range && command->count <= 0, NO_VERTICES);
    for (int32_t i = 0; i < command->count && i <= VERTICES_MAX; i++)
        facts |= use_vertex(self, entry, command->first + i);
    for (size_t i = 0; i < command->vertex_count; i++)
        facts |= use_vertex(self, entry, command->vertices[i]);
    return entry->op == HTX_G_VERTEX ? facts | transform_facts(self) : facts;
}

void check_list_command(validator *self, const htx_list_entry *entry, const htx_task_state *task)
{
    geometry_command command;
    decode_geometry(entry, &command);
    fact_set facts = address_facts(self, entry, task);
    facts |= move_facts(self, entry);
    facts |= vertex_facts(self, entry, &command);
    if (entry->op == HTX_G_MATRIX || entry->op == HTX_G_POP_MATRIX)
        facts |= matrix_facts(&self->list, entry, &command);
    facts &= ~(fact_set)self->list.told;
    self->list.told |= facts & LASTING;
    if (facts)
        apply_rules(self, list_rules, COUNT(list_rules), facts, -1);

    if (command.cleared | command.set)
        self->origins[GEOMETRY_MODE] = self->now;
    else if (entry->op == HTX_G_TEXTURE)
        self->origins[TEXTURE_SWITCH] = self->now;
    else if (entry->op == HTX_G_LOAD_UCODE)
        swap_microcode(self, is_second_dialect(entry));
}
