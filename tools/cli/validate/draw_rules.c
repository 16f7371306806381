/* The rules for primitives, and for the tiles that they read. */
#include "tools/cli/validate/rules.h"

#include <string.h>

/* Of the primitive. */
#define TRIANGLE FACT(0)
#define TEXTURE_RECTANGLE FACT(1)
#define FLIPPED FACT(2)
#define SCALED_IN_X FACT(3)
#define NO_SHADE FACT(4)
#define NO_TEXTURE FACT(5)
#define NO_DEPTH FACT(6)
#define CUT_ON_LEFT FACT(7)
#define PAST_WIDTH FACT(8)
#define PAST_RDRAM FACT(9)
/* Of the modes. */
#define ONE_CYCLE FACT(12)
#define TWO_CYCLES FACT(13)
#define PIPELINE FACT(14) /* either of those */
#define COPY FACT(15)
#define FILL FACT(16)
#define READS_IMAGE FACT(17)
#define TESTS_DEPTH FACT(18)
#define WRITES_PIXEL_DEPTH FACT(19)
#define USES_DEPTH FACT(20)
#define USES_PIXEL_DEPTH FACT(21)
#define PERSPECTIVE FACT(22)
#define BLENDS_UNREAD FACT(23)
#define USES_SHADE FACT(24)
#define USES_TEXEL FACT(25)
#define USES_LOD FACT(26)
#define USES_NEXT_TEXEL FACT(27)
#define USES_PREVIOUS_COMBINED FACT(28)
#define COMBINES_UNEQUALLY FACT(29)
/* Of the images and the scissor. */
#define IMAGE_4BIT FACT(32)
#define IMAGE_32BIT FACT(33)
#define IMAGE_MISNAMED FACT(34)
#define IMAGE_OFF_8 FACT(35)
#define IMAGE_OFF_64 FACT(36)
#define DEPTH_OFF_8 FACT(37)
#define DEPTH_OFF_64 FACT(38)
#define SCISSOR_EMPTY FACT(39)
#define SCISSOR_OFF_4 FACT(40)
#define AFTER_FULL_SYNC FACT(41)

/* clang-format off */
static const rule draw_rules[] = {
    {"hang-fill", SEVERITY_ERROR, FILL | IMAGE_4BIT, {OTHER_MODES, COLOR_IMAGE},
     "fill mode on a 4-bit image hangs the RDP"},
    {"hang-fill", SEVERITY_ERROR, FILL | READS_IMAGE, {OTHER_MODES},
     "fill mode with IM_RD hangs the RDP"},
    {"hang-fill", SEVERITY_ERROR, FILL | TESTS_DEPTH, {OTHER_MODES},
     "fill mode with Z_CMP hangs the RDP"},
    {"hang-fill", SEVERITY_ERROR, FILL | WRITES_PIXEL_DEPTH, {OTHER_MODES},
     "fill mode with Z_UPD hangs the RDP"},
    {"hang-copy", SEVERITY_ERROR, COPY | IMAGE_32BIT, {OTHER_MODES, COLOR_IMAGE},
     "copy mode on a 32-bit image hangs the RDP"},

    {"image-alignment", SEVERITY_ERROR, IMAGE_OFF_8, {COLOR_IMAGE},
     "the colour image's address is not a multiple of 8"},
    {"image-alignment", SEVERITY_WARNING, IMAGE_OFF_64, {COLOR_IMAGE},
     "the colour image's address is not a multiple of 64"},
    {"image-alignment", SEVERITY_ERROR, PIPELINE | USES_DEPTH | DEPTH_OFF_8, {DEPTH_IMAGE},
     "the depth image's address is not a multiple of 8"},
    {"image-alignment", SEVERITY_WARNING, PIPELINE | USES_DEPTH | DEPTH_OFF_64, {DEPTH_IMAGE},
     "the depth image's address is not a multiple of 64"},
    {"image-format", SEVERITY_WARNING, PIPELINE | IMAGE_4BIT, {COLOR_IMAGE},
     "a 4-bit colour image gets zeros alone"},
    {"image-format", SEVERITY_NOTE, IMAGE_MISNAMED, {COLOR_IMAGE},
     "a colour image is RGBA16, RGBA32, I8 or CI8"},
    {"image-range", SEVERITY_WARNING, PAST_RDRAM, {COLOR_IMAGE, SCISSOR},
     "the primitive reaches past the end of RDRAM"},
    {"scissor-width", SEVERITY_WARNING, PAST_WIDTH, {SCISSOR, COLOR_IMAGE},
     "the scissor is wider than the image, so pixels spill into the next row"},
    {"scissor-empty", SEVERITY_NOTE, SCISSOR_EMPTY, {SCISSOR},
     "the scissor is empty, so nothing is drawn"},
    {"scissor-left", SEVERITY_WARNING, COPY | CUT_ON_LEFT, {SCISSOR, OTHER_MODES},
     "in copy mode, a rectangle that the scissor cuts on the left can hang the RDP"},
    {"scissor-left", SEVERITY_WARNING, FILL | CUT_ON_LEFT | SCISSOR_OFF_4, {SCISSOR, OTHER_MODES},
     "in fill mode, the scissor's left edge has to be a multiple of 4"},

    {"cycle-type", SEVERITY_WARNING, FILL | TRIANGLE, {OTHER_MODES},
     "fill mode is not reliable for triangles"},
    {"cycle-type", SEVERITY_WARNING, COPY | TRIANGLE, {OTHER_MODES},
     "copy mode is not reliable for triangles"},
    {"cycle-type", SEVERITY_WARNING, FILL | TEXTURE_RECTANGLE, {OTHER_MODES},
     "in fill mode a texture rectangle gets the fill colour"},
    {"cycle-type", SEVERITY_WARNING, COPY | FLIPPED, {OTHER_MODES},
     "copy mode takes four texels along S, so it cannot flip a rectangle"},
    {"copy-scale", SEVERITY_WARNING, COPY | SCALED_IN_X, {OTHER_MODES},
     "copy mode cannot scale in X: dsdx has to be 4"},
    {"copy-depth", SEVERITY_WARNING, COPY | USES_DEPTH, {OTHER_MODES},
     "copy mode has no depth test or update"},
    {"perspective", SEVERITY_WARNING, TEXTURE_RECTANGLE | PERSPECTIVE | USES_TEXEL, {OTHER_MODES},
     "perspective is on, and a rectangle has no W to divide by"},
    {"lod", SEVERITY_NOTE, ONE_CYCLE | USES_LOD | USES_TEXEL, {OTHER_MODES, COMBINER},
     "in 1-cycle mode the level of detail is taken from the pixels ahead"},

    {"no-texture", SEVERITY_WARNING, USES_TEXEL | NO_TEXTURE, {COMBINER, OTHER_MODES, TEXTURE_SWITCH},
     "a texel is used, and the primitive has no texture coordinates"},
    {"no-shade", SEVERITY_WARNING, USES_SHADE | NO_SHADE, {COMBINER, OTHER_MODES, GEOMETRY_MODE},
     "shade is used, and the primitive has none"},
    {"no-depth", SEVERITY_WARNING, PIPELINE | USES_PIXEL_DEPTH | NO_DEPTH, {OTHER_MODES, GEOMETRY_MODE},
     "depth is tested or updated without ZS_PRIM, and the primitive has none"},
    {"combined-input", SEVERITY_WARNING, USES_PREVIOUS_COMBINED, {COMBINER, OTHER_MODES},
     "COMBINED in the first or only cycle is the result of the pixel before"},
    {"texel1-input", SEVERITY_WARNING, ONE_CYCLE | USES_NEXT_TEXEL, {COMBINER, OTHER_MODES},
     "TEXEL1 in 1-cycle mode is the next pixel's TEXEL0"},
    {"texel1-input", SEVERITY_WARNING, TWO_CYCLES | USES_NEXT_TEXEL, {COMBINER, OTHER_MODES},
     "TEXEL1 in the second cycle is the next pixel's TEXEL0"},
    {"unequal-cycles", SEVERITY_NOTE, ONE_CYCLE | COMBINES_UNEQUALLY, {COMBINER, OTHER_MODES},
     "the combiner's two cycles differ, and 1-cycle mode uses the second"},
    {"memory-input", SEVERITY_WARNING, BLENDS_UNREAD, {OTHER_MODES},
     "the blender uses CLR_MEM without IM_RD"},

    {"after-full-sync", SEVERITY_WARNING, AFTER_FULL_SYNC, {FULL_SYNC},
     "the task draws after its full sync has told the CPU that it is done"},
};
/* clang-format on */

#define TILE_UNSET FACT(0)
#define SIZE_UNSET FACT(1)
#define TEXELS_UNLOADED FACT(2)
#define PALETTE_UNLOADED FACT(3)
#define PALETTE_OVERWRITTEN FACT(4)
#define INDEXED_WITHOUT_TLUT FACT(5)
#define TLUT_WITHOUT_INDEXED FACT(6)
#define UNDEFINED_FORMAT FACT(7)
#define IN_WRONG_HALF FACT(8)
#define YUV_UNCONVERTED FACT(9)
#define RGB_CONVERTED FACT(10)
#define COPY_SIZE_DIFFERS FACT(11)
#define IGNORED_PALETTE FACT(12)
#define SECOND_TILE_UNSET FACT(13)

/* clang-format off */
static const rule tile_rules[] = {
    {"never-set", SEVERITY_WARNING, TILE_UNSET, {TILE}, "is used before any SetTile"},
    {"never-set", SEVERITY_WARNING, SECOND_TILE_UNSET, {COMBINER, OTHER_MODES},
     "has had no SetTile, and gives TEXEL1, and TEXEL0 in the second cycle"},
    {"never-set", SEVERITY_WARNING, SIZE_UNSET, {TILE}, "is clamped before any SetTileSize or load"},
    {"never-loaded", SEVERITY_WARNING, TEXELS_UNLOADED, {TILE},
     "starts at a word of TMEM that nothing was loaded to"},
    {"never-loaded", SEVERITY_WARNING, PALETTE_UNLOADED, {TILE, OTHER_MODES},
     "goes through a palette that was never loaded"},
    {"tlut-overwritten", SEVERITY_WARNING, PALETTE_OVERWRITTEN, {TILE, PALETTE_LOAD},
     "goes through a palette whose place was last filled with texels"},
    {"tlut-mode", SEVERITY_WARNING, INDEXED_WITHOUT_TLUT, {TILE, OTHER_MODES},
     "is CI, and the TLUT is off"},
    {"tlut-mode", SEVERITY_WARNING, TLUT_WITHOUT_INDEXED, {TILE, OTHER_MODES},
     "is not CI, and the TLUT is on"},
    {"tile-format", SEVERITY_WARNING, UNDEFINED_FORMAT, {TILE},
     "has a format and a size that do not go together"},
    {"tile-format", SEVERITY_NOTE, IGNORED_PALETTE, {TILE},
     "is CI8, which has no use for its palette number"},
    {"tile-address", SEVERITY_WARNING, IN_WRONG_HALF, {TILE},
     "starts in TMEM's upper half, which RGBA32, YUV and indexed texels cannot"},
    {"yuv-mode", SEVERITY_WARNING, YUV_UNCONVERTED, {TILE, OTHER_MODES},
     "is YUV, and no cycle converts it"},
    {"yuv-mode", SEVERITY_WARNING, RGB_CONVERTED, {TILE, OTHER_MODES},
     "is not YUV, and its cycle converts from YUV instead of filtering"},
    {"copy-format", SEVERITY_WARNING, COPY_SIZE_DIFFERS, {TILE, COLOR_IMAGE, OTHER_MODES},
     "is copied to an image whose pixels are of another size"},
};
/* clang-format on */

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* A triangle is taken to reach the scissor's right edge. */
static fact_set reach_facts(const validator *self, const uint32_t *words)
{
    const htx_registers *chip = &self->chip;
    const htx_image *image = &chip->color_image;
    uint32_t left_10_2 = bits_of(chip->scissor[0], 12, 12);
    uint32_t right_10_2 = bits_of(chip->scissor[1], 12, 12);
    uint32_t bottom_10_2 = least(bits_of(chip->scissor[1], 0, 12), bits_of(words[0], 0, 12));
    bool is_cut = !is_triangle(words) && bits_of(words[1], 12, 12) < left_10_2;
    if (!is_triangle(words))
        right_10_2 = least(right_10_2, bits_of(words[0], 12, 12));
    uint32_t end = image->address + ((bottom_10_2 / 4 * image->width << image->size) >> 1);
    return fact_if(is_cut, CUT_ON_LEFT) | fact_if(right_10_2 > 4 * image->width, PAST_WIDTH) |
           fact_if(end > self->walk->guide.rdram_size, PAST_RDRAM);
}

static fact_set primitive_facts(const uint32_t *words)
{
    uint32_t opcode = opcode_in(words);
    if (is_triangle(words))
        return TRIANGLE | fact_if(!(opcode & HTX_TRIANGLE_SHADE), NO_SHADE) |
               fact_if(!(opcode & HTX_TRIANGLE_TEXTURE), NO_TEXTURE) |
               fact_if(!(opcode & HTX_TRIANGLE_DEPTH), NO_DEPTH);
    if (!is_texture_rectangle(words))
        return NO_SHADE | NO_DEPTH | NO_TEXTURE;
    int32_t dsdx_5_10 = (int16_t)(words[3] >> 16);
    return TEXTURE_RECTANGLE | NO_SHADE | NO_DEPTH |
           fact_if(opcode == HTX_OP_TEXTURE_RECTANGLE_FLIP, FLIPPED) |
           fact_if(dsdx_5_10 != 4 << 10 && dsdx_5_10 != -(4 << 10), SCALED_IN_X);
}

static fact_set mode_facts(const htx_registers *chip, const pixel_inputs *inputs)
{
    static const fact_set cycles[] = {ONE_CYCLE | PIPELINE, TWO_CYCLES | PIPELINE, COPY, FILL};
    uint32_t render = chip->other_modes[1];
    bool per_pixel = !(render & HTX_RENDER_PRIM_DEPTH), reads = render & HTX_RENDER_IMAGE_READ;
    bool uses_depth = render & (HTX_RENDER_DEPTH_COMPARE | HTX_RENDER_DEPTH_UPDATE);
    combine_cycle first = decode_combine(chip->combine, 0),
                  second = decode_combine(chip->combine, 1);
    return cycles[cycle_in(chip)] | fact_if(reads, READS_IMAGE) |
           fact_if(render & HTX_RENDER_DEPTH_COMPARE, TESTS_DEPTH) |
           fact_if(render & HTX_RENDER_DEPTH_UPDATE && per_pixel, WRITES_PIXEL_DEPTH) |
           fact_if(uses_depth, USES_DEPTH) | fact_if(uses_depth && per_pixel, USES_PIXEL_DEPTH) |
           fact_if(chip->other_modes[0] & HTX_MODE_PERSPECTIVE, PERSPECTIVE) |
           fact_if(inputs->blends_with_memory && render & HTX_RENDER_FORCE_BLEND && !reads,
                   BLENDS_UNREAD) |
           fact_if(inputs->shade, USES_SHADE) | fact_if(inputs->lod, USES_LOD) |
           fact_if(inputs->texel[0] || inputs->texel[1], USES_TEXEL) |
           fact_if(inputs->next_texel, USES_NEXT_TEXEL) |
           fact_if(inputs->previous_combined, USES_PREVIOUS_COMBINED) |
           fact_if(memcmp(&first, &second, sizeof first) != 0, COMBINES_UNEQUALLY);
}

static fact_set alignment_facts(uint32_t address, fact_set off_8, fact_set off_64)
{
    return address % 8 ? off_8 : fact_if(address % 64, off_64);
}

static fact_set image_facts(const htx_registers *chip)
{
    const htx_image *image = &chip->color_image;
    const uint32_t *scissor = chip->scissor;
    bool is_named_well = image->size >= HTX_16BIT
                             ? image->format == HTX_RGBA
                             : image->format == HTX_I || image->format == HTX_CI;
    bool is_empty = bits_of(scissor[0], 12, 12) >= bits_of(scissor[1], 12, 12) ||
                    bits_of(scissor[0], 0, 12) >= bits_of(scissor[1], 0, 12);
    return fact_if(image->size == HTX_4BIT, IMAGE_4BIT) |
           fact_if(image->size == HTX_32BIT, IMAGE_32BIT) |
           fact_if(!is_named_well, IMAGE_MISNAMED) |
           alignment_facts(image->address, IMAGE_OFF_8, IMAGE_OFF_64) |
           alignment_facts(chip->depth_address, DEPTH_OFF_8, DEPTH_OFF_64) |
           fact_if(is_empty, SCISSOR_EMPTY) | fact_if(bits_of(scissor[0], 12, 4), SCISSOR_OFF_4);
}

static fact_set format_facts(const htx_registers *chip, const htx_tile *tile, unsigned cycle)
{
    static const uint8_t sizes[8] = {[HTX_RGBA] = 1 << HTX_16BIT | 1 << HTX_32BIT,
                                     [HTX_YUV] = 1 << HTX_16BIT,
                                     [HTX_CI] = 1 << HTX_4BIT | 1 << HTX_8BIT,
                                     [HTX_IA] = 1 << HTX_4BIT | 1 << HTX_8BIT | 1 << HTX_16BIT,
                                     [HTX_I] = 1 << HTX_4BIT | 1 << HTX_8BIT};
    uint32_t modes = chip->other_modes[0];
    bool has_tlut = modes & HTX_MODE_TLUT, is_indexed = tile->format == HTX_CI;
    fact_set facts =
        fact_if(has_tlut && !is_indexed, TLUT_WITHOUT_INDEXED) |
        fact_if(!(sizes[tile->format] >> tile->size & 1), UNDEFINED_FORMAT) |
        fact_if(is_indexed && tile->size == HTX_8BIT && tile->palette, IGNORED_PALETTE) |
        fact_if((has_tlut || is_split(tile)) && tile->tmem >= TMEM_WORDS / 2, IN_WRONG_HALF);
    /* Indices may be copied to an 8-bit image as they are. */
    if (cycle_in(chip) == HTX_COPY) {
        unsigned copied = has_tlut ? HTX_16BIT : tile->size == HTX_4BIT ? HTX_8BIT : tile->size;
        return facts | fact_if(copied != chip->color_image.size, COPY_SIZE_DIFFERS);
    }
    bool converts = !(modes & (cycle ? HTX_MODE_FILTER_1 : HTX_MODE_FILTER_0));
    bool converts_later = cycle_in(chip) == HTX_2CYCLE && !(modes & HTX_MODE_FILTER_1);
    return facts | fact_if(is_indexed && !has_tlut, INDEXED_WITHOUT_TLUT) |
           (tile->format == HTX_YUV ? fact_if(!converts && !converts_later, YUV_UNCONVERTED)
                                    : fact_if(converts, RGB_CONVERTED));
}

static fact_set tmem_facts(validator *self, const htx_tile *tile)
{
    bool has_tlut = self->chip.other_modes[0] & HTX_MODE_TLUT;
    uint32_t first = tile->tmem % (has_tlut || is_split(tile) ? TMEM_WORDS / 2U : TMEM_WORDS);
    fact_set facts = fact_if(!self->tmem[first].load.time, TEXELS_UNLOADED);
    if (!has_tlut)
        return facts;
    /* Which entries the texels name is not looked at, so any one entry will do. */
    bool is_4bit = tile->size == HTX_4BIT, has_entry = false;
    const tmem_word *palette = self->tmem + TMEM_WORDS / 2 + (is_4bit ? 16 * tile->palette : 0);
    for (size_t i = 0; i < (is_4bit ? 16 : 256) && !has_entry; i++)
        has_entry = palette[i].is_palette;
    self->origins[PALETTE_LOAD] = palette->load;
    return facts | fact_if(!has_entry, palette->load.time ? PALETTE_OVERWRITTEN : PALETTE_UNLOADED);
}

static bool clamps(const htx_tile_axis *axis)
{
    return axis->clamp || !axis->mask;
}

static void check_tile(validator *self, unsigned number, unsigned cycle)
{
    const htx_tile *tile = &self->chip.tile[number];
    take_tile_in_hand(self, number);
    bool needs_size = cycle_in(&self->chip) != HTX_COPY && (clamps(&tile->s) || clamps(&tile->t));
    fact_set facts = format_facts(&self->chip, tile, cycle) | tmem_facts(self, tile) |
                     fact_if(needs_size && !self->origins[TILE_SIZE].time, SIZE_UNSET);
    if (!self->origins[TILE].time)
        facts = (cycle ? SECOND_TILE_UNSET : TILE_UNSET) | (facts & PALETTE_UNLOADED);
    apply_rules(self, tile_rules, COUNT(tile_rules), facts, (int)number);
}

/* Returns a bit for each setting that is needed and missing. */
static uint32_t check_settings(validator *self)
{
    static const rule missing = {"never-set", SEVERITY_ERROR, .text = NULL};
    static const rule missing_color = {"never-set", SEVERITY_WARNING, .text = NULL};
    uint32_t unset = 0;
    for (uint32_t opcode = HTX_OP_SET_KEY_GB; opcode <= HTX_OP_SET_COLOR_IMAGE; opcode++) {
        setting which = setting_of(opcode);
        if (!(self->inputs.settings >> which & 1) || self->origins[which].time)
            continue;
        unset |= 1U << which;
        break_if(self, !(self->checked_unset >> which & 1),
                 which <= COMBINER ? &missing : &missing_color,
                 "the primitive depends on %s, and none came before it",
                 command_name((const uint32_t[]){opcode << 24}));
    }
    self->checked_unset |= unset;
    return unset;
}

/* The tile of a cycle, or -1 if its texel is not used. The second cycle may work on the first's. */
static int tile_of_cycle(const validator *self, uint32_t first, unsigned cycle)
{
    const bool *used = self->inputs.texel;
    bool chains = self->chip.other_modes[0] & HTX_MODE_CONVERT_ONE;
    if (cycle ? !used[1] || chains : !used[0] && !(used[1] && chains))
        return -1;
    return (int)((first + cycle) % TILE_COUNT);
}

void check_draw(validator *self, const uint32_t *words)
{
    fact_set facts = primitive_facts(words) | reach_facts(self, words) |
                     fact_if(self->origins[FULL_SYNC].time, AFTER_FULL_SYNC);
    uint32_t first_tile = is_triangle(words) ? bits_of(words[0], 16, 3) : bits_of(words[1], 24, 3);
    if (facts == self->checked_facts && first_tile == self->checked_tile)
        return;
    self->checked_facts = facts;
    self->checked_tile = first_tile;

    /* What follows from a setting that is missing would only repeat that. */
    uint32_t unset = check_settings(self);
    if (unset & (1U << COLOR_IMAGE | 1U << SCISSOR))
        facts &= ~(PAST_WIDTH | PAST_RDRAM);
    else
        facts |= image_facts(&self->chip);
    if (!(unset & (1U << OTHER_MODES | 1U << COMBINER)))
        facts |= mode_facts(&self->chip, &self->inputs);
    apply_rules(self, draw_rules, COUNT(draw_rules), facts, -1);

    /* With no mipmaps to choose from, the level of detail gives both cycles the first tile. */
    bool has_one_level = self->chip.other_modes[0] & HTX_MODE_LOD &&
                         !(self->chip.other_modes[0] & HTX_MODE_DETAIL) &&
                         !(is_triangle(words) && bits_of(words[0], 19, 3));
    self->busy.tiles = 0;
    for (unsigned cycle = 0; cycle < 2 && facts & USES_TEXEL && !(facts & NO_TEXTURE); cycle++) {
        int tile = tile_of_cycle(self, has_one_level ? first_tile - cycle : first_tile, cycle);
        if (tile >= 0) {
            check_tile(self, (unsigned)tile, cycle);
            self->busy.tiles |= 1U << tile;
        }
    }
}
