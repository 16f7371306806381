/* The rules for LoadBlock, LoadTile and LoadTLUT. */
#include "tools/cli/validate/rules.h"
#include "tools/generator/long_block.h"

#define IMAGE_UNSET FACT(0)
#define TILE_UNSET FACT(1)
#define TLUT FACT(2)
#define TEXELS FACT(3)
#define IMAGE_4BIT FACT(4)
#define IMAGE_NOT_16BIT FACT(5)
#define MISALIGNED FACT(6)
#define FATALLY_MISALIGNED FACT(7)
#define SIZES_DIFFER FACT(8)
#define SEVERAL_ROWS FACT(9)
#define BACKWARDS FACT(10)
#define BLOCK_TOO_LONG FACT(11)
#define OVERFLOWS FACT(12)
#define IN_LOWER_HALF FACT(13)
#define PAST_RDRAM FACT(14)

/* clang-format off */
static const rule load_rules[] = {
    {"never-set", SEVERITY_ERROR, IMAGE_UNSET, {TEXTURE_IMAGE},
     "the load comes before any SetTextureImage"},
    {"never-set", SEVERITY_ERROR, TILE_UNSET, {TILE},
     "the load comes before any SetTile for its tile"},
    {"hang-load", SEVERITY_ERROR, IMAGE_4BIT, {TEXTURE_IMAGE},
     "a load from a 4-bit image hangs the RDP: load its bytes as 8-bit texels"},
    {"hang-load", SEVERITY_ERROR, FATALLY_MISALIGNED, {TEXTURE_IMAGE},
     "rows of 58 bytes or more, from an image 1 to 7 bytes past a multiple of 16, hang the RDP"},
    {"hang-load", SEVERITY_ERROR, TLUT | SEVERAL_ROWS, {NO_SETTING},
     "a TLUT of several rows hangs the RDP"},
    {"hang-load", SEVERITY_ERROR, TLUT | BACKWARDS, {NO_SETTING},
     "a TLUT that ends before it starts hangs the RDP"},
    {"load-alignment", SEVERITY_WARNING, MISALIGNED, {TEXTURE_IMAGE},
     "the texture image's address is not a multiple of 8"},
    {"load-range", SEVERITY_WARNING, PAST_RDRAM, {TEXTURE_IMAGE},
     "the texture image is past the end of RDRAM"},
    {"load-size", SEVERITY_WARNING, BLOCK_TOO_LONG, {NO_SETTING},
     "a LoadBlock of over 2048 texels loads nothing"},
    {"load-size", SEVERITY_WARNING, TEXELS | BACKWARDS, {NO_SETTING},
     "the load ends before it starts"},
    {"load-format", SEVERITY_WARNING, TEXELS | SIZES_DIFFER, {TEXTURE_IMAGE, TILE},
     "the texture image and the load's tile have texels of different sizes"},
    {"load-format", SEVERITY_WARNING, TLUT | IMAGE_NOT_16BIT, {TEXTURE_IMAGE},
     "a TLUT is loaded from a 16-bit image"},
    {"tlut-address", SEVERITY_WARNING, TLUT | IN_LOWER_HALF, {TILE},
     "the TLUT goes to TMEM's lower half, and palettes start at word 256"},
    {"tmem-overflow", SEVERITY_WARNING, OVERFLOWS, {TILE, TEXTURE_IMAGE},
     "the load runs past the end of TMEM, and wraps round to its start"},
};
/* clang-format on */

typedef struct load_shape {
    int32_t texels, rows; /* 0 or less if it ends before it starts */
} load_shape;

static load_shape shape_of(const uint32_t *words)
{
    int32_t left = (int32_t)bits_of(words[0], 12, 12), right = (int32_t)bits_of(words[1], 12, 12);
    int32_t top = (int32_t)bits_of(words[0], 0, 12), bottom = (int32_t)bits_of(words[1], 0, 12);
    if (opcode_in(words) == HTX_OP_LOAD_BLOCK)
        return (load_shape){right - left + 1, 1};
    return (load_shape){right / 4 - left / 4 + 1, bottom / 4 - top / 4 + 1};
}

static void note_load(validator *self, tmem_range range, bool split, bool is_palette)
{
    uint32_t room = split ? TMEM_WORDS / 2 : TMEM_WORDS;
    for (uint32_t i = 0; i < range.count && i < room; i++)
        for (uint32_t word = (range.first + i) % room; word < TMEM_WORDS; word += room)
            self->tmem[word] = (tmem_word){self->now, is_palette};
}

tmem_range check_load(validator *self, const uint32_t *words)
{
    enum { FATAL_ROW_BYTES = 58 };
    const htx_image *image = &self->chip.texture_image;
    unsigned number = bits_of(words[1], 24, 3);
    const htx_tile *tile = &self->chip.tile[number];
    bool is_tlut = opcode_in(words) == HTX_OP_LOAD_TLUT, split = !is_tlut && is_split(tile);
    load_shape shape = shape_of(words);
    bool backwards = shape.texels <= 0 || shape.rows <= 0;
    bool too_long = is_long_block(words);

    /* Each colour of a TLUT fills a word. */
    uint32_t row_bytes = backwards ? 0 : ((uint32_t)shape.texels << image->size) / 2;
    tmem_range range = {tile->tmem, 0};
    if (!backwards && !too_long)
        range.count =
            is_tlut ? (uint32_t)shape.texels
                    : (uint32_t)(shape.rows - 1) * tile->line + ((row_bytes >> split) + 7) / 8;

    uint32_t offset = image->address % 16;
    bool fatal = !is_tlut && offset > 0 && offset < 8 && row_bytes >= FATAL_ROW_BYTES;
    fact_set facts = (is_tlut ? TLUT : TEXELS) | fact_if(shape.rows > 1, SEVERAL_ROWS) |
                     fact_if(backwards, BACKWARDS) | fact_if(too_long, BLOCK_TOO_LONG);
    fact_set of_image =
        image->size == HTX_4BIT ? IMAGE_4BIT : fact_if(image->size != HTX_16BIT, IMAGE_NOT_16BIT);
    of_image |= (fatal ? FATALLY_MISALIGNED : fact_if(offset % 8, MISALIGNED)) |
                fact_if(image->address >= self->walk->guide.rdram_size, PAST_RDRAM);
    fact_set of_tile =
        fact_if(tile->tmem < TMEM_WORDS / 2, IN_LOWER_HALF) |
        fact_if(range.first + range.count > (uint32_t)TMEM_WORDS >> split, OVERFLOWS) |
        fact_if(image->size != HTX_4BIT && tile->size != image->size, SIZES_DIFFER);

    take_tile_in_hand(self, number);
    facts |= self->origins[TEXTURE_IMAGE].time ? of_image : IMAGE_UNSET;
    facts |= self->origins[TILE].time ? of_tile : TILE_UNSET;
    if (is_microcodes_own(self))
        facts &= FATALLY_MISALIGNED;
    apply_rules(self, load_rules, COUNT(load_rules), facts, -1);
    note_load(self, range, split, is_tlut);
    return range;
}
