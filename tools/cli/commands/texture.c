/* halftexel texture */
#include "tools/cli/texture/tiles.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static const char *const format_names[] = {"rgba16", "rgba32", "yuv16", "ci4", "ci8",
                                           "ia4",    "ia8",    "ia16",  "i4",  "i8"};
static const struct {
    htx_format format;
    htx_size size;
} formats[] = {{HTX_RGBA, HTX_16BIT}, {HTX_RGBA, HTX_32BIT}, {HTX_YUV, HTX_16BIT},
               {HTX_CI, HTX_4BIT},    {HTX_CI, HTX_8BIT},    {HTX_IA, HTX_4BIT},
               {HTX_IA, HTX_8BIT},    {HTX_IA, HTX_16BIT},   {HTX_I, HTX_4BIT},
               {HTX_I, HTX_8BIT}};

typedef struct request {
    const char *source, *target, *format, *tlut, *tlut_format, *array, *sprites;
    uint32_t width;
    bool tiles;
} request;

static void write_text(output *file, char *text)
{
    write_output(file, text, strlen(text));
    free(text);
}

static bool wants_c(const request *asked)
{
    return asked->array || has_suffix(asked->target, ".c") || has_suffix(asked->target, ".h");
}

/* The output's own name, up to its first dot, made fit for C. */
static char *name_from_path(const char *path, const char *suffix)
{
    const char *base = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    char *name = format_text("%.*s%s", (int)strcspn(base, "."), base, suffix);
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '_';
    if (isalpha((unsigned char)*name))
        return name;
    char *led = format_text("t%s", name);
    free(name);
    return led;
}

typedef struct c_file {
    output *file;
    char *name;
    const char *storage;
} c_file;

static c_file begin_c(const request *asked, const char *what, uint32_t width, uint32_t height)
{
    c_file made = {open_output(asked->target),
                   asked->array ? format_text("%s", asked->array)
                                : name_from_path(asked->target, asked->tiles ? "_ds" : "_texture"),
                   has_suffix(asked->target, ".h") ? "static " : ""};
    write_text(made.file,
               format_text("/* %s %s, from halftexel texture. */\n#include <stdalign.h>\n\n"
                           "enum { %s_width = %u, %s_height = %u };\n",
                           asked->format, what, made.name, width, made.name, height));
    return made;
}

/* Of bytes, or of halfwords. */
static void write_array(const c_file *to, const char *suffix, const void *items, size_t count,
                        size_t item_size)
{
    enum { LINE_BYTES = 16 };
    write_text(to->file,
               format_text("\nalignas(8) %sconst unsigned %s %s%s[%zu] = {\n", to->storage,
                           item_size == 1 ? "char" : "short", to->name, suffix, count));
    for (size_t i = 0; i < count;) {
        char line[3 + 6 * LINE_BYTES + 1] = "   ", *at = line + 3;
        for (size_t end = i + LINE_BYTES / item_size; i < count && i < end; i++) {
            unsigned item =
                item_size == 1 ? ((const uint8_t *)items)[i] : ((const uint16_t *)items)[i];
            memcpy(at, (char[]){' ', '0', 'x'}, 3);
            at += 3;
            for (size_t digit = 2 * item_size; digit--;)
                *at++ = "0123456789abcdef"[item >> 4 * digit & 15];
            *at++ = ',';
        }
        *at++ = '\n';
        write_output(to->file, line, (size_t)(at - line));
    }
    write_output(to->file, "};\n", 3);
}

static void end_c(const c_file *made)
{
    close_output(made->file);
    free(made->name);
}

static void write_c(const request *asked, const raw_texture *raw)
{
    c_file to = begin_c(asked, "texels", raw->width, raw->height);
    write_array(&to, "", raw->texels, raw_row_bytes(raw) * raw->height, 1);
    if (raw->tlut_size)
        write_array(&to, "_tlut", raw->tlut, raw->tlut_size, 1);
    end_c(&to);
}

/* Halfwords are little-endian, as the DS has them. */
static void write_beside(const char *stem, const char *suffix, const uint16_t *halfwords,
                         size_t count)
{
    char *path = format_text("%s%s", stem, suffix);
    output *file = open_output(path);
    for (size_t i = 0; i < count; i++)
        write_output(file, (uint8_t[]){(uint8_t)halfwords[i], (uint8_t)(halfwords[i] >> 8)}, 2);
    close_output(file);
    free(path);
}

static void write_tiles(const request *asked, const tile_set *made)
{
    size_t cells = (size_t)made->columns * made->rows;
    if (wants_c(asked)) {
        c_file to = begin_c(asked, "tiles", made->columns, made->rows);
        write_array(&to, "_tiles", made->tiles, made->tiles_size, 1);
        write_array(&to, "_map", made->map, cells, 2);
        write_array(&to, "_palette", made->palette, made->color_count, 2);
        end_c(&to);
        return;
    }
    if (strcmp(asked->target, "-") == 0)
        die("tiles go in three files: give the start of their names, or --array");
    char *path = format_text("%s.img.bin", asked->target);
    write_file(path, made->tiles, made->tiles_size);
    free(path);
    write_beside(asked->target, ".map.bin", made->map, cells);
    write_beside(asked->target, ".pal.bin", made->palette, made->color_count);
}

static void to_tiles(const request *asked, const raw_texture *raw)
{
    static const char *const sizes[] = {"8x8",   "16x16", "32x32", "64x64", "16x8",  "32x8",
                                        "32x16", "64x32", "8x16",  "8x32",  "16x32", "32x64"};
    if (raw->format != HTX_CI || asked->width || asked->tlut || asked->tlut_format)
        die("tiles are ci4 or ci8, and take no --width, --tlut or --tlut-format");
    tile_request cutting = {.is_8bit = raw->size == HTX_8BIT};
    if (asked->sprites) {
        char *cross = NULL;
        const char *size = sizes[parse_choice("--sprites", asked->sprites, sizes, COUNT(sizes))];
        cutting.sprite_width = (uint32_t)strtoul(size, &cross, 10);
        cutting.sprite_height = (uint32_t)strtoul(cross + 1, NULL, 10);
    }
    picture read;
    png_palette own;
    must(read_indexed_png(asked->source, &read, &own));
    tile_set *made = allocate(sizeof *made);
    if (!cut_tiles(&read, &own, &cutting, made))
        die("%s: %s", asked->source, complaint());
    write_tiles(asked, made);
    free(made->map);
    free(made);
    free(own.indices);
    free(read.pixels);
}

static char *tlut_path(const request *asked, const char *texels_path)
{
    if (asked->tlut ? strcmp(asked->tlut, texels_path) == 0
                    : strcmp(texels_path, "-") == 0 || strncmp(texels_path, "/dev/std", 8) == 0)
        die("the TLUT needs a file of its own: name one with --tlut");
    return asked->tlut ? format_text("%s", asked->tlut) : format_text("%s.tlut", texels_path);
}

static void check_width(const char *path, const raw_texture *raw, uint32_t width)
{
    if (raw->format == HTX_YUV && width % 2)
        die("%s: yuv16 holds pixels in pairs, and the width is %u", path, width);
}

static void from_png(const request *asked, raw_texture *raw)
{
    bool as_c = wants_c(asked);
    if (as_c && asked->tlut)
        die("--tlut does not go with C output, which holds the TLUT too");
    if (has_suffix(asked->target, ".png"))
        die("to turn raw texels into a PNG, give their --width");
    picture read;
    png_palette own;
    must(read_indexed_png(asked->source, &read, &own));
    check_width(asked->source, raw, read.width);
    encode_texels(&read, &own, raw);
    free(own.indices);
    free(read.pixels);
    if (as_c) {
        write_c(asked, raw);
        return;
    }
    if (raw->tlut_size) {
        char *path = tlut_path(asked, asked->target);
        write_file(path, raw->tlut, raw->tlut_size);
        free(path);
    }
    write_file(asked->target, raw->texels, raw_row_bytes(raw) * raw->height);
}

/* Returns the file's size, or `most` + 1 if it is longer. */
static size_t read_raw(const char *path, uint8_t *bytes, size_t most)
{
    protect_input(path);
    /* Texels may start with any bytes, so only the name can say that they are gzipped. */
    if (has_suffix(path, ".gz")) {
        gzFile file = gzopen(path, "rb");
        if (!file)
            die("%s: %s", path, strerror(errno));
        int error = Z_OK;
        size_t size = gzfread(bytes, 1, most, file);
        size += gzgetc(file) != -1;
        const char *cause = gzerror(file, &error);
        if (error != Z_OK)
            die("%s", cause);
        (void)gzclose(file);
        return size;
    }
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(bytes, 1, most, file) : 0;
    size += file && size == most && getc(file) != EOF;
    if (!file || ferror(file))
        die("%s: %s", path, strerror(errno));
    (void)fclose(file);
    return size;
}

static void read_tlut(const request *asked, raw_texture *raw)
{
    char *path = tlut_path(asked, asked->source);
    raw->tlut_size = read_raw(path, raw->tlut, sizeof raw->tlut);
    if (raw->tlut_size > sizeof raw->tlut || raw->tlut_size % 2)
        die("%s: a TLUT is up to 256 colours of two bytes", path);
    free(path);
}

static void to_png(const request *asked, raw_texture *raw)
{
    if (asked->array || is_png(asked->source))
        die("--width is for turning raw texels into a PNG");
    raw->width = asked->width;
    check_width(asked->source, raw, raw->width);
    size_t row_bytes = raw_row_bytes(raw), most = row_bytes * PICTURE_SIDE_MAX;
    raw->texels = allocate(most);
    size_t size = read_raw(asked->source, raw->texels, most);
    if (size > most)
        die("%s: at that width it has over %d rows", asked->source, PICTURE_SIDE_MAX);
    if (!size || size % row_bytes)
        die("%s: its %zu bytes are not one or more whole rows of %zu", asked->source, size,
            row_bytes);
    raw->height = (uint32_t)(size / row_bytes);
    if (raw->format == HTX_CI)
        read_tlut(asked, raw);

    picture made = new_picture(raw->width, raw->height);
    if (!decode_texels(raw, &made))
        die("%s: %s", asked->source, complaint());
    write_png(asked->target, &made);
    free(made.pixels);
}

static bool is_identifier(const char *name)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    return length && length <= 255 && !name[length] && !isdigit((unsigned char)*name);
}

int texture_main(int argc, char **argv)
{
    request asked = {0};
    const option_spec options[] = {
        {"output", "OUT", "the file to write; C if the name ends in .c or .h",
         .text = &asked.target, .letter = 'o'},
        {"format", "NAME", "rgba16 (default), rgba32, yuv16, ci4, ci8, ia4, ia8, ia16, i4 or i8",
         .text = &asked.format, .letter = 'f'},
        {"width", "N", "FILE is raw texels, N to a row, and OUT is a PNG", .number = &asked.width,
         .least = 1, .most = PICTURE_SIDE_MAX, .letter = 'w'},
        {"tlut", "FILE", "the TLUT of ci4 or ci8 (default: the texels' name plus .tlut)",
         .text = &asked.tlut},
        {"tlut-format", "NAME", "rgba16 (default) or ia16", .text = &asked.tlut_format},
        {"array", "NAME", "write C, with an array of this name", .text = &asked.array},
        {"tiles", NULL, "cut it into 8x8 tiles, a map and palettes; ci4 (default) or ci8",
         .flag = &asked.tiles},
        {"sprites", "WxH", "the same for a sheet of sprites of this size", .text = &asked.sprites},
    };
    const usage form = {
        "FILE -o OUT",
        "Turns a PNG into raw texels, tiles or C arrays, or raw texels into a PNG.\n", 1, 1};
    asked.source = *parse_options(argc, argv, &form, options, COUNT(options));
    if (strcmp(asked.source, "-") == 0)
        asked.source = "/dev/stdin";
    if (!asked.target)
        die("texture needs -o OUT");
    if (asked.array && !is_identifier(asked.array))
        die("--array must be a C identifier, not '%s'", asked.array);

    asked.tiles |= asked.sprites != NULL;
    if (!asked.format)
        asked.format = asked.tiles ? "ci4" : "rgba16";
    size_t chosen = parse_choice("--format", asked.format, format_names, COUNT(format_names));
    asked.format = format_names[chosen];
    raw_texture raw = {.format = formats[chosen].format, .size = formats[chosen].size};
    if (raw.format != HTX_CI && (asked.tlut || asked.tlut_format))
        die("%s has no TLUT; ci4 and ci8 do", asked.format);
    if (asked.tlut_format &&
        parse_choice("--tlut-format", asked.tlut_format, (const char *[]){"rgba16", "ia16"}, 2))
        raw.tlut_format = HTX_IA;

    if (asked.tiles)
        to_tiles(&asked, &raw);
    else
        (asked.width ? to_png : from_png)(&asked, &raw);
    free(raw.texels);
    return EXIT_SUCCESS;
}
