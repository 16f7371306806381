#include "tools/cli/html/page.h"
#include "tools/cli/html/assets.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { COMFORTABLE_SIZE = 48 << 20 };

struct page {
    output *file;
    uint64_t size;
    const char *rest; /* of page.html */
    report_form outside;
    setters told; /* the setters that it has items for */

    /* Textures, each by a hash of its texels. The first two are those of the last primitive. */
    uint64_t last_sources[2], last_textures[2];
    uint64_t *textures;
    size_t texture_count, texture_capacity;
};

static bool write_page(void *user, const void *bytes, size_t size)
{
    page *self = user;
    self->size += size;
    return write_output(self->file, bytes, size);
}

static void write_asset(page *self, const unsigned char *text)
{
    write_page(self, text, strlen((const char *)text));
}

/* Writes page.html up to the next place where something goes in. */
static void write_up_to(page *self, const char *marker)
{
    const char *at = strstr(self->rest, marker);
    write_page(self, self->rest, (size_t)(at - self->rest));
    self->rest = at + strlen(marker);
}

page *open_page(const char *path, const char *kind, const char *title)
{
    page *self = allocate(sizeof *self);
    self->file = open_output(path);
    self->rest = (const char *)asset_page_html;
    write_up_to(self, "/* STYLE */");
    write_asset(self, asset_page_css);
    write_up_to(self, "ITEMS");
    enter_page(self);
    begin_bare_item("page", 0);
    put_text("kind", kind);
    put_text("title", title);
    put_text("version", htx_version());
    end_item();
    leave_page(self);
    return self;
}

void close_page(page *self)
{
    static const unsigned char *const scripts[] = {asset_parts_js, asset_viewer_js, asset_frame_js,
                                                   asset_diff_js, asset_verify_js};
    write_up_to(self, "/* SCRIPTS */");
    for (size_t i = 0; i < COUNT(scripts); i++)
        write_asset(self, scripts[i]);
    write_page(self, self->rest, strlen(self->rest));
    close_output(self->file);
    free(self->textures);
    free(self);
}

void enter_page(page *self)
{
    self->outside = report_in((report_form){.json = true, .writer = {write_page, self}});
}

void leave_page(page *self)
{
    report_in(self->outside);
}

bool has_room_for_pictures(const page *self)
{
    return self->size < COMFORTABLE_SIZE;
}

void put_base64(const char *name, const byte_list *bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = allocate(bytes->count / 3 * 4 + 5);
    char *to = text;
    for (size_t at = 0; at < bytes->count; at += 3) {
        size_t left = bytes->count - at;
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < left ? bytes->bytes[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            *to++ = (char)(i <= left ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
    put_text(name, text);
    free(text);
}

static void put_png(const char *name, const picture *shown)
{
    byte_list encoded = encode_png(shown);
    put_base64(name, &encoded);
    free(encoded.bytes);
}

void report_shots(const shot sides[2], const shot_difference *found)
{
    if (!sides->color.height)
        return;
    picture marked = highlight(sides, found);
    begin_bare_item("shots", 0);
    put_number("width", marked.width);
    put_number("height", marked.height);
    put_number("bits", found->bits);
    put_png("a", &sides[0].color);
    put_png("b", &sides[1].color);
    put_png("difference", &marked);
    end_item();
    free(marked.pixels);
}

static uint64_t hash(uint64_t so_far, const void *bytes, size_t size)
{
    return (uint64_t)crc32_z((uLong)(so_far >> 32), bytes, size) << 32 |
           adler32_z((uLong)(so_far & UINT32_MAX), bytes, size);
}

/* Returns its number on the page. `slot` is 0 or 1, for the primitive's first or second. */
static size_t report_texture(page *self, const htx_context *context, const htx_registers *chip,
                             unsigned tile, size_t slot)
{
    uint8_t tmem[HTX_TMEM_SIZE];
    htx_get_tmem(context, tmem);
    uint32_t tlut = chip->other_modes[0] & (HTX_MODE_TLUT | HTX_MODE_TLUT_IA);
    uint64_t source =
        hash(hash(tlut + 1, &chip->tile[tile], sizeof *chip->tile), tmem, sizeof tmem);
    if (source == self->last_sources[slot])
        return (size_t)self->last_textures[slot];

    picture texels = tile_picture(context, tile);
    uint64_t look = hash(texels.width, texels.pixels, (size_t)4 * texels.width * texels.height);
    size_t number = 0;
    while (number < self->texture_count && self->textures[number] != look)
        number++;
    if (number == self->texture_count) {
        self->textures = reserve(self->textures, &self->texture_capacity, number + 1, sizeof look);
        self->textures[self->texture_count++] = look;
        begin_bare_item("texture", 0);
        put_number("width", texels.width);
        put_number("height", texels.height);
        put_png("png", &texels);
        end_item();
    }
    free(texels.pixels);
    self->last_sources[slot] = source;
    return (size_t)(self->last_textures[slot] = number);
}

/* The numbers of the commands that set a primitive's state. */
typedef struct used_state {
    page *on;
    const setters *state;
    int32_t numbers[OPCODES];
    size_t count;
} used_state;

static void use(used_state *used, const setter *one)
{
    size_t offset = (size_t)((const char *)one - (const char *)used->state);
    setter *told = (setter *)(void *)((char *)&used->on->told + offset);
    if (!one->is_set)
        return;
    used->numbers[used->count++] = (int32_t)one->number;
    if (told->is_set && told->number == one->number)
        return;
    *told = *one;
    begin_bare_item("setter", 0);
    put_number("number", (double)one->number);
    describe_command(one->words);
    end_item();
}

static void use_registers(used_state *used, const htx_registers *chip)
{
    const setter *last = used->state->by_opcode;
    htx_cycle cycle = cycle_in(chip);
    uint32_t render = chip->other_modes[1];
    bool shaded = cycle < HTX_COPY;
    bool has_depth = shaded && render & (HTX_RENDER_DEPTH_COMPARE | HTX_RENDER_DEPTH_UPDATE);
    const struct {
        htx_opcode opcode;
        bool matters;
    } rows[] = {
        {HTX_OP_SET_COMBINE, shaded},
        {HTX_OP_SET_OTHER_MODES, true},
        {HTX_OP_SET_FILL_COLOR, cycle == HTX_FILL},
        {HTX_OP_SET_PRIM_COLOR, shaded},
        {HTX_OP_SET_ENV_COLOR, shaded},
        {HTX_OP_SET_FOG_COLOR, shaded},
        {HTX_OP_SET_BLEND_COLOR, cycle != HTX_FILL},
        {HTX_OP_SET_PRIM_DEPTH, has_depth && render & HTX_RENDER_PRIM_DEPTH},
        {HTX_OP_SET_KEY_R, shaded},
        {HTX_OP_SET_KEY_GB, shaded},
        {HTX_OP_SET_CONVERT, shaded},
        {HTX_OP_SET_SCISSOR, true},
        {HTX_OP_SET_COLOR_IMAGE, true},
        {HTX_OP_SET_DEPTH_IMAGE, has_depth},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        if (rows[i].matters)
            use(used, &last[rows[i].opcode]);
}

static void put_list(const char *name, const int32_t *numbers, size_t count)
{
    begin_array(name);
    for (size_t i = 0; i < count; i++)
        put_fixed(NULL, numbers[i], 0);
    end_array();
}

void report_draw_state(page *self, const setters *state, const htx_context *context,
                       const place *draw)
{
    htx_registers chip;
    htx_get_registers(context, &chip);
    used_state used = {self, state, .count = 0};
    use_registers(&used, &chip);

    size_t tiles = is_textured(&chip);
    if (cycle_in(&chip) == HTX_2CYCLE && uses_of(&chip, TEXEL1))
        tiles = 2;
    int32_t textures[2];
    for (size_t i = 0; i < tiles; i++) {
        unsigned tile = (tile_of_primitive(draw->words) + (unsigned)i) % TILES;
        use(&used, &state->tiles[tile]);
        use(&used, &state->tile_sizes[tile]);
        textures[i] = (int32_t)report_texture(self, context, &chip, tile, i);
    }
    begin_bare_item("state", 0);
    put_number("number", (double)draw->number);
    put_list("setters", used.numbers, used.count);
    put_list("textures", textures, tiles);
    end_item();
}
