#include "tools/cli/describe/geometry_commands.h"
#include "tools/cli/describe/describe.h"

/* Commands name a vertex by its place in some table of the microcode's. */
enum { FAST3D_VERTEX_BYTES = 40, FAST3D_INDEX_STEP = 10, INDEX_STEP = 2 };

static list_move decode_move_word(const htx_list_entry *entry)
{
    static const move_target targets[] = {
        MOVE_MATRIX_PART, MOVE_LIGHT_COUNT, MOVE_CLIP_RATIO,  MOVE_SEGMENT,
        MOVE_FOG,         MOVE_LIGHT_COLOR, MOVE_VERTEX_PART, MOVE_PERSP_NORMALIZE};
    bool second = is_second_dialect(entry);
    uint32_t w0 = entry->command.w0, index = bits_of(w0, second ? 16 : 0, 8);
    uint32_t light_bytes = second ? 24 : 32;
    list_move move = {.offset = bits_of(w0, second ? 0 : 8, is_3d(entry) ? 16 : 12), .size = 4};
    if (index % 2 == 0 && index / 2 < COUNT(targets))
        move.target = targets[index / 2];
    if (!is_3d(entry) && move.target != MOVE_SEGMENT)
        move.target = move.target == MOVE_FOG ? MOVE_STATUS : MOVE_OTHER;
    if (second && move.target == MOVE_VERTEX_PART)
        move.target = MOVE_MATRIX_FLAG;

    if (move.target == MOVE_SEGMENT)
        move.number = move.offset / 4;
    else if (move.target == MOVE_LIGHT_COLOR)
        move.number = move.offset / light_bytes + 1;
    else if (move.target == MOVE_LIGHT_COUNT) /* the first dialects count the ambient light */
        move.number = bits_of(entry->command.w1, 0, 16) / light_bytes - !second;
    return move;
}

static list_move decode_second_move_mem(uint32_t w0)
{
    enum { VIEWPORT = 8, LIGHT = 10, MATRIX = 14, LIGHT_BYTES = 24, LOOK_ATS = 2 };
    list_move move = {.offset = 8 * bits_of(w0, 8, 8), .size = 8 * (bits_of(w0, 19, 5) + 1)};
    uint32_t index = bits_of(w0, 0, 8), slot = move.offset / LIGHT_BYTES;
    if (index == VIEWPORT) {
        move.target = MOVE_VIEWPORT;
    } else if (index == MATRIX) {
        move.target = MOVE_MATRIX;
    } else if (index == LIGHT) {
        move.target = slot < LOOK_ATS ? MOVE_LOOK_AT : MOVE_LIGHT;
        move.number = slot < LOOK_ATS ? slot : slot - LOOK_ATS + 1;
    }
    return move;
}

/* A matrix comes in four parts, of which the first has the last index. */
static list_move decode_first_move_mem(uint32_t w0)
{
    enum { VIEWPORT = 0x80, LOOK_Y = 0x82, LOOK_X = 0x84, LIGHT_1 = 0x86, LIGHT_8 = 0x94 };
    enum { MATRIX_2 = 0x98, MATRIX_1 = 0x9E };
    list_move move = {.size = bits_of(w0, 0, 16)};
    uint32_t index = bits_of(w0, 16, 8);
    if (index == VIEWPORT) {
        move.target = MOVE_VIEWPORT;
    } else if (index == LOOK_X || index == LOOK_Y) {
        move.target = MOVE_LOOK_AT;
        move.number = index == LOOK_Y;
    } else if (index >= LIGHT_1 && index <= LIGHT_8) {
        move.target = MOVE_LIGHT;
        move.number = (index - LIGHT_1) / 2 + 1;
    } else if (index >= MATRIX_2 && index <= MATRIX_1) {
        move.target = MOVE_MATRIX;
        move.offset = ((index - MATRIX_2) / 2 + 1) % 4 * (MATRIX_SIZE / 4);
    }
    return move;
}

list_move decode_move(const htx_list_entry *entry)
{
    if (entry->op == HTX_G_MOVE_WORD)
        return decode_move_word(entry);
    if (entry->op != HTX_G_MOVE_MEM)
        return (list_move){0};
    return (is_second_dialect(entry) ? decode_second_move_mem
                                     : decode_first_move_mem)(entry->command.w0);
}

static int32_t field_of(uint32_t word, unsigned lowest, unsigned width)
{
    return (int32_t)bits_of(word, lowest, width);
}

/* From the bytes of a word, starting at byte `top`. */
INLINE void name_vertices(geometry_command *to, const htx_list_entry *entry, uint32_t word,
                          unsigned top, unsigned count)
{
    bool fast3d = entry->dialect == HTX_DIALECT_FAST3D;
    for (unsigned i = 0; i < count; i++) {
        int32_t index = field_of(word, 8 * (top - i), 8);
        to->vertices[to->vertex_count++] = fast3d ? index / FAST3D_INDEX_STEP : index / INDEX_STEP;
    }
}

static void decode_vertex_load(geometry_command *to, htx_dialect dialect, uint32_t w0)
{
    if (dialect == HTX_DIALECT_FAST3D) {
        to->first = field_of(w0, 16, 4);
        to->count = field_of(w0, 20, 4) + 1;
    } else if (dialect == HTX_DIALECT_F3DEX) {
        to->first = field_of(w0, 17, 7);
        to->count = field_of(w0, 10, 6);
    } else {
        to->count = field_of(w0, 12, 8);
        to->first = field_of(w0, 1, 7) - to->count;
    }
}

static void decode_cull(geometry_command *to, htx_dialect dialect, htx_gfx command)
{
    int32_t first = field_of(command.w0, 0, 16), last = field_of(command.w1, 0, 16);
    if (dialect == HTX_DIALECT_FAST3D) { /* it has the vertex after the last, which wraps to 0 */
        to->first = first / FAST3D_VERTEX_BYTES;
        to->count = (last ? last / FAST3D_VERTEX_BYTES : 16) - to->first;
    } else {
        to->first = first / INDEX_STEP;
        to->count = (last - first) / INDEX_STEP + 1;
    }
}

static void decode_matrix(geometry_command *to, bool second, uint32_t w0)
{
    uint32_t flags = bits_of(w0, second ? 0 : 16, 3);
    to->is_projection = flags & (second ? 4 : 1);
    to->loads = flags & 2;
    to->pushes = second ? !(flags & 1) : flags & 4;
}

void decode_geometry(const htx_list_entry *entry, geometry_command *made)
{
    bool second = is_second_dialect(entry);
    uint32_t w0 = entry->command.w0, w1 = entry->command.w1;
    *made = (geometry_command){0};
    switch (entry->op) {
    case HTX_G_VERTEX: decode_vertex_load(made, entry->dialect, w0); break;
    case HTX_G_CULL_DISPLAY_LIST: decode_cull(made, entry->dialect, entry->command); break;
    case HTX_G_MATRIX: decode_matrix(made, second, w0); break;
    case HTX_G_POP_MATRIX: made->pops = second ? w1 / MATRIX_SIZE : 1; break;
    case HTX_G_TRIANGLE: name_vertices(made, entry, second ? w0 : w1, 2, 3); break;
    case HTX_G_LINE: name_vertices(made, entry, second ? w0 : w1, 2, 2); break;
    case HTX_G_QUADRANGLE:
    case HTX_G_TWO_TRIANGLES:
        if (entry->op == HTX_G_QUADRANGLE && !second) {
            name_vertices(made, entry, w1, 3, 4);
            break;
        }
        name_vertices(made, entry, w0, 2, 3);
        name_vertices(made, entry, w1, 2, 3);
        break;
    case HTX_G_MODIFY_VERTEX:
    case HTX_G_BRANCH_Z:
    case HTX_G_BRANCH_W: made->vertices[made->vertex_count++] = field_of(w0, 1, 11); break;
    case HTX_G_MOVE_WORD:
        if (decode_move_word(entry).target == MOVE_VERTEX_PART)
            made->vertices[made->vertex_count++] = field_of(w0, 8, 16) / FAST3D_VERTEX_BYTES;
        break;
    case HTX_G_GEOMETRY_MODE:
        made->cleared = bits_of(~w0, 0, 24);
        made->set = w1;
        break;
    case HTX_G_SET_GEOMETRY_MODE: made->set = w1; break;
    case HTX_G_CLEAR_GEOMETRY_MODE: made->cleared = w1; break;
    default: break;
    }
}

uint32_t geometry_mode_after(const htx_list_entry *entry, uint32_t before)
{
    if (entry->op < HTX_G_GEOMETRY_MODE || entry->op > HTX_G_CLEAR_GEOMETRY_MODE)
        return entry->op == HTX_G_LOAD_UCODE ? 0 : before;
    geometry_command command;
    decode_geometry(entry, &command);
    return (before & ~command.cleared) | command.set;
}

bool points_to_memory(const htx_list_entry *entry)
{
    htx_list_op op = entry->op;
    return (op != HTX_G_UNKNOWN && op != HTX_G_OBJ_RENDER_MODE && op <= HTX_G_DISPLAY_LIST) ||
           op == HTX_G_VERTEX || op == HTX_G_MATRIX || op == HTX_G_MOVE_MEM || op == HTX_G_DMA_IO;
}

const char *move_name(move_target target)
{
    static const char *const names[] = {[MOVE_SEGMENT] = "Segment",
                                        [MOVE_STATUS] = "SetStatus",
                                        [MOVE_MATRIX_PART] = "InsertMatrix",
                                        [MOVE_LIGHT_COUNT] = "NumLights",
                                        [MOVE_CLIP_RATIO] = "ClipRatio",
                                        [MOVE_FOG] = "FogFactor",
                                        [MOVE_LIGHT_COLOR] = "LightColor",
                                        [MOVE_VERTEX_PART] = "ModifyVertex",
                                        [MOVE_MATRIX_FLAG] = "ForceMatrix",
                                        [MOVE_PERSP_NORMALIZE] = "PerspNormalize",
                                        [MOVE_VIEWPORT] = "Viewport",
                                        [MOVE_LOOK_AT] = "LookAt",
                                        [MOVE_LIGHT] = "Light",
                                        [MOVE_MATRIX] = "ForceMatrix"};
    return names[target];
}

static void put_vertex_part(int32_t vertex, uint32_t where, uint32_t value)
{
    enum { RGBA = 0x10, ST = 0x14, XY = 0x18, Z = 0x1C };
    const int32_t halves[] = {(int16_t)(value >> 16), (int16_t)value};
    put_fixed("vertex", vertex, 0);
    switch (where) {
    case RGBA: put_color("color", color_in(value)); break;
    case ST: put_vector("st", halves, 2, 5); break;
    case XY: put_vector("screen_xy", halves, 2, 2); break;
    case Z: put_fixed("screen_z", (int32_t)value, 16); break;
    default:
        put_hex("where", where, 2);
        put_hex("value", value, 8);
        break;
    }
}

void describe_move(const htx_list_entry *entry)
{
    list_move move = decode_move(entry);
    uint32_t w1 = entry->command.w1;
    switch (move.target) {
    case MOVE_LIGHT_COUNT: put_fixed("count", (int32_t)move.number, 0); return;
    case MOVE_PERSP_NORMALIZE: put_fixed("scale", (uint16_t)w1, 16); return;
    case MOVE_FOG:
        put_fixed("multiplier", (int16_t)(w1 >> 16), 0);
        put_fixed("offset", (int16_t)w1, 0);
        return;
    case MOVE_CLIP_RATIO:
        put_text("edge", (const char *[]){"-x", "-y", "+x", "+y"}[move.offset / 8 % 4]);
        put_fixed("ratio", (int16_t)w1, 0);
        return;
    case MOVE_LIGHT_COLOR:
        put_fixed("light", move.number, 0);
        put_color("color", color_in(w1));
        return;
    case MOVE_VERTEX_PART:
        put_vertex_part((int32_t)move.offset / FAST3D_VERTEX_BYTES,
                        move.offset % FAST3D_VERTEX_BYTES, w1);
        return;
    case MOVE_SEGMENT: put_fixed("segment", move.number, 0); break;
    case MOVE_STATUS: put_fixed("sid", move.offset, 0); break;
    case MOVE_LIGHT: put_fixed("light", move.number, 0); break;
    case MOVE_LOOK_AT: put_either("axis", move.number, "Y", "X"); break;
    case MOVE_VIEWPORT:
    case MOVE_MATRIX_FLAG: break;
    case MOVE_MATRIX:
    case MOVE_MATRIX_PART: put_fixed("offset", move.offset, 0); break;
    case MOVE_OTHER:
        put_hex("w0", entry->command.w0, 8);
        put_fixed("offset", move.offset, 0);
        break;
    }
    if (entry->op == HTX_G_MOVE_WORD)
        put_hex("value", w1, 8);
    else
        put_hex("operand", entry->operand, 6);
}

static void put_geometry_mode(const char *name, uint32_t bits, bool second)
{
    static const struct {
        const char *name;
        uint32_t first, second;
    } modes[] = {{"ZBUFFER", 0x1, 0x1},
                 {"TEXTURE_ENABLE", 0x2, 0},
                 {"SHADE", 0x4, 0x4},
                 {"SHADING_SMOOTH", 0x200, 0x200000},
                 {"CULL_FRONT", 0x1000, 0x200},
                 {"CULL_BACK", 0x2000, 0x400},
                 {"FOG", 0x10000, 0x10000},
                 {"LIGHTING", GEOMETRY_LIGHTING, GEOMETRY_LIGHTING},
                 {"TEXTURE_GEN", 0x40000, 0x40000},
                 {"TEXTURE_GEN_LINEAR", 0x80000, 0x80000},
                 {"LOD", 0x100000, 0x100000},
                 {"LIGHTING_POSITIONAL", 0, GEOMETRY_POINT_LIGHTS},
                 {"CLIPPING", 0x800000, 0x800000}};
    enum { ALL = 0xFFFFFF };
    char text[256] = "";
    size_t used = 0;
    if ((bits & ALL) == ALL) {
        put_text(name, "ALL");
        return;
    }
    for (size_t i = 0; i < COUNT(modes); i++) {
        uint32_t bit = second ? modes[i].second : modes[i].first;
        if (bits & bit)
            used += (size_t)snprintf(text + used, sizeof text - used, "|%s", modes[i].name);
        bits &= ~bit;
    }
    if (bits || !used)
        (void)snprintf(text + used, sizeof text - used, "|%#x", bits);
    put_text(name, text + 1);
}

static void put_primitive(const htx_list_entry *entry, const geometry_command *command)
{
    bool is_pair = command->vertex_count == 6;
    put_vector("vertices", command->vertices, is_pair ? 3 : command->vertex_count, 0);
    if (is_pair)
        put_vector("second", command->vertices + 3, 3, 0);
    if (entry->dialect == HTX_DIALECT_FAST3D)
        put_fixed("flag", entry->command.w1 >> 24, 0);
    /* In half pixels, beyond one and a half. */
    if (entry->op == HTX_G_LINE)
        put_fixed("width",
                  3 + (int8_t)(is_second_dialect(entry) ? entry->command.w0 : entry->command.w1),
                  1);
}

bool describe_geometry_operands(const htx_list_entry *entry)
{
    geometry_command command;
    decode_geometry(entry, &command);
    bool second = is_second_dialect(entry);
    uint32_t w0 = entry->command.w0, w1 = entry->command.w1;
    switch (entry->op) {
    case HTX_G_VERTEX:
    case HTX_G_CULL_DISPLAY_LIST:
        put_fixed("first", command.first, 0);
        put_fixed("count", command.count, 0);
        break;
    case HTX_G_TRIANGLE:
    case HTX_G_TWO_TRIANGLES:
    case HTX_G_QUADRANGLE:
    case HTX_G_LINE: put_primitive(entry, &command); break;
    case HTX_G_MODIFY_VERTEX: put_vertex_part(command.vertices[0], bits_of(w0, 16, 8), w1); break;
    case HTX_G_BRANCH_Z:
    case HTX_G_BRANCH_W:
        put_fixed("vertex", command.vertices[0], 0);
        put_fixed("limit", (int32_t)w1, entry->op == HTX_G_BRANCH_Z ? 16 : 0);
        put_hex("operand", entry->operand, 6);
        break;
    case HTX_G_MATRIX:
        put_either("stack", command.is_projection, "PROJECTION", "MODELVIEW");
        put_either("action", command.loads, "LOAD", "MUL");
        put_flag("PUSH", command.pushes);
        break;
    case HTX_G_POP_MATRIX: put_fixed("count", command.pops, 0); break;
    case HTX_G_TEXTURE:
        put_flag("on", bits_of(w0, second, 7));
        put_fixed("tile", bits_of(w0, 8, 3), 0);
        put_fixed("level", bits_of(w0, 11, 3), 0);
        put_fixed("scale_s", w1 >> 16, 16);
        put_fixed("scale_t", (uint16_t)w1, 16);
        break;
    case HTX_G_GEOMETRY_MODE:
    case HTX_G_SET_GEOMETRY_MODE:
    case HTX_G_CLEAR_GEOMETRY_MODE:
        if (entry->op != HTX_G_SET_GEOMETRY_MODE)
            put_geometry_mode("clear", command.cleared, second);
        if (entry->op != HTX_G_CLEAR_GEOMETRY_MODE)
            put_geometry_mode("set", command.set, second);
        break;
    case HTX_G_PERSP_NORMALIZE: put_fixed("scale", (uint16_t)w1, 16); break;
    case HTX_G_DMA_IO:
        put_either("to", bits_of(w0, 23, 1), "RDRAM", "DMEM");
        put_hex("dmem", 8 * bits_of(w0, 13, 10), 3);
        put_fixed("size", bits_of(w0, 0, 12) + 1, 0);
        break;
    case HTX_G_RECALCULATE_MATRIX: break;
    default: return false;
    }
    if (points_to_memory(entry))
        put_hex("operand", entry->operand, 6);
    return true;
}

/* --- What the commands point to --- */

INLINE void put_halfwords(const char *name, const uint8_t *bytes, size_t count,
                          unsigned fraction_bits)
{
    int32_t values[3];
#pragma GCC unroll 3
    for (size_t i = 0; i < count; i++)
        values[i] = (int16_t)(bytes[2 * i] << 8 | bytes[2 * i + 1]);
    put_vector(name, values, count, fraction_bits);
}

INLINE void put_direction(const char *name, const uint8_t *bytes)
{
    put_vector(name, (int32_t[]){(int8_t)bytes[0], (int8_t)bytes[1], (int8_t)bytes[2]}, 3, 0);
}

static void describe_vertices(htx_context *context, const htx_list_entry *entry, bool is_lit)
{
    geometry_command load;
    decode_geometry(entry, &load);
    uint8_t vertices[256][VERTEX_SIZE];
    if (htx_read_rdram(context, entry->operand, vertices, (size_t)load.count * VERTEX_SIZE) !=
        HTX_OK)
        return;
    begin_array("Vtx");
    for (int32_t i = 0; i < load.count; i++) {
        const uint8_t *bytes = vertices[i], *color = bytes + 12;
        begin_group(NULL);
        put_fixed("vertex", load.first + i, 0);
        put_halfwords("position", bytes, 3, 0);
        put_halfwords("st", bytes + 8, 2, 5);
        if (is_lit) {
            put_direction("normal", color);
            put_fixed("alpha", color[3], 0);
        } else {
            put_color("color", (htx_color){color[0], color[1], color[2], color[3]});
        }
        end_group();
    }
    end_array();
}

/* All the whole parts come first, and then all the fractions. */
static void describe_matrix(const uint8_t bytes[MATRIX_SIZE])
{
    static const char *const rows[] = {"x", "y", "z", "translation"};
    begin_group("Mtx");
#pragma GCC unroll 4
    for (size_t row = 0; row < 4; row++) {
        int32_t values[4];
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++) {
            const uint8_t *whole = bytes + 8 * row + 2 * i, *fraction = whole + MATRIX_SIZE / 2;
            values[i] =
                (int16_t)(whole[0] << 8 | whole[1]) * 65536 + (fraction[0] << 8 | fraction[1]);
        }
        put_vector(rows[row], values, 4, 16);
    }
    end_group();
}

/* A point light is told by its first attenuation, which is padding in the others. */
static void describe_light(const uint8_t *bytes, uint32_t geometry_mode)
{
    put_vector("color", (int32_t[]){bytes[0], bytes[1], bytes[2]}, 3, 0);
    if (geometry_mode & GEOMETRY_POINT_LIGHTS && bytes[3]) {
        put_halfwords("position", bytes + 8, 3, 0);
        put_vector("attenuation", (int32_t[]){bytes[3], bytes[7], bytes[14]}, 3, 0);
    } else {
        put_direction("direction", bytes + 8);
    }
}

void describe_geometry_data(htx_context *context, const htx_list_entry *entry,
                            uint32_t geometry_mode)
{
    if (entry->op == HTX_G_VERTEX)
        describe_vertices(context, entry, geometry_mode & GEOMETRY_LIGHTING);
    if (entry->op != HTX_G_MATRIX && entry->op != HTX_G_MOVE_MEM)
        return;
    list_move move = decode_move(entry);
    bool is_matrix = entry->op == HTX_G_MATRIX || move.target == MOVE_MATRIX;
    uint8_t bytes[MATRIX_SIZE];
    if ((move.target == MOVE_OTHER && !is_matrix) || (is_matrix && move.offset) ||
        htx_read_rdram(context, entry->operand, bytes, is_matrix ? MATRIX_SIZE : 16) != HTX_OK)
        return;
    if (is_matrix) {
        describe_matrix(bytes);
        return;
    }
    begin_group(move.target == MOVE_VIEWPORT ? "Vp" : "Light");
    if (move.target == MOVE_VIEWPORT) {
        put_halfwords("scale", bytes, 2, 2);
        put_halfwords("center", bytes + 8, 2, 2);
        put_fixed("depth_scale", (int16_t)(bytes[4] << 8 | bytes[5]), 0);
        put_fixed("depth_center", (int16_t)(bytes[12] << 8 | bytes[13]), 0);
    } else if (move.target == MOVE_LOOK_AT) {
        put_direction("direction", bytes + 8);
    } else {
        describe_light(bytes, geometry_mode);
    }
    end_group();
}
