#include "tests/unit/s2dex/support.h"

#include "tests/support/microcode.h"

#include <stdlib.h>
#include <string.h>

console n64;

static uint32_t mixed(uint32_t digest, uint32_t word)
{
    digest = (digest ^ word) * 0x9E3779B1U + 1;
    return digest ^ digest >> 15;
}

/* In a sync or a no-op, the microcode leaves all but the first byte as it found it. */
static void keep(void *user, const htx_emitted *emitted)
{
    uint32_t *digest = user;
    for (size_t at = 0, length = 0; at < emitted->count; at += length) {
        const uint32_t *command = emitted->words + at;
        uint32_t opcode = command[0] >> 24 & 0x3F;
        bool bare = !opcode || (opcode >= HTX_OP_SYNC_LOAD && opcode <= HTX_OP_SYNC_FULL);
        length = htx_command_length(command[0]);
        for (size_t i = 0; i < length; i++, n64.count++) {
            *digest = mixed(*digest, bare ? command[0] >> 24 : command[i]);
            if (n64.count < KEPT_WORDS)
                n64.words[n64.count] = command[i];
        }
    }
}

void set_drawing(bool on)
{
    htx_set_sink(n64.context,
                 &(htx_sink){.on_words = keep, .skip_drawing = !on, .user = &n64.digest});
}

void open_console_with(htx_desc desc)
{
    close_console();
    n64 = (console){.generation = HTX_S2DEX2, .next = LIST, .heap = HEAP};
    desc.rdram_size = RDRAM_SIZE;
    cr_assert_eq(htx_create(&desc, &n64.context), HTX_OK);
    set_drawing(false);

    /* As RGBA16 these texels are opaque. */
    static uint8_t noise[0x30000];
    for (uint32_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)(mixed(mixed(0, i), 0) >> 8 | (i & 1));
    OK(htx_write_rdram(n64.context, IMAGE, noise, sizeof noise));
}

void open_console(void)
{
    open_console_with((htx_desc){0});
}

void close_console(void)
{
    htx_destroy(n64.context);
    n64.context = NULL;
}

/* Criterion's assertions are too slow for the paths that the sweeps take. */
static void must(htx_status status)
{
    if (status != HTX_OK)
        cr_assert_fail("%s", htx_message(n64.context));
}

void add(htx_gfx command)
{
    must(htx_write_list(n64.context, n64.next, &command, 1));
    n64.next += HTX_GFX_SIZE;
}

void add_all(const htx_gfx *commands, const htx_gfx *end)
{
    while (commands < end)
        add(*commands++);
}

static uint32_t take(size_t size)
{
    uint32_t address = n64.heap;
    n64.heap += (uint32_t)(size + 7) / 8 * 8;
    return address;
}

#define PUT(name, type, size)                                                                      \
    uint32_t put_##name(type structure)                                                            \
    {                                                                                              \
        must(htx_write_##name(n64.context, n64.heap, &structure));                                 \
        return take(size);                                                                         \
    }

PUT(sprite, htx_sprite, HTX_SPRITE_SIZE)
PUT(texture, htx_texture, HTX_TEXTURE_SIZE)
PUT(matrix, htx_matrix, HTX_MATRIX_SIZE)
PUT(copy_bg, htx_bg, HTX_BG_SIZE)
PUT(scale_bg, htx_bg, HTX_BG_SIZE)

uint32_t put_bytes(const void *bytes, size_t size)
{
    must(htx_write_rdram(n64.context, n64.heap, bytes, size));
    return take(size);
}

void add_screen(uint32_t cycle_type)
{
    add(htx_dp_set_color_image(HTX_RGBA, HTX_16BIT, SCREEN_W, SCREEN));
    add(htx_dp_set_scissor(0, 0, SCREEN_W, SCREEN_H));
    ADD(set_other_mode_h, 19, 3, HTX_MODE_FILL);
    add(htx_dp(HTX_OP_SET_FILL_COLOR, 0, 0));
    add(htx_dp_fill_rectangle(0, 0, SCREEN_W - 1, SCREEN_H - 1));
    ADD(set_other_mode_h, 19, 3, cycle_type);
    add(htx_dp_combine_texel());
}

/* Adds what the microcode itself emits for the list to a digest of its own, unless the HLE refuses
 * the list. */
static void run_real_microcode(const char *folder)
{
    enum {
        BOOT = 0x1E0000,
        TEXT = 0x1E2000,
        DATA = 0x1E4000,
        FIFO = 0x1E6000,
        FIFO_END = 0x1F0000
    };
    htx_desc same_memory = *htx_get_desc(n64.context);
    htx_context *real;
    must(htx_create(&same_memory, &real));
    const char *name = n64.generation == HTX_S2DEX1 ? "S2DEX-1.07" : "S2DEX2-2.08";
    const uint32_t task[HTX_TASK_WORDS] = {
        [HTX_TASK_TYPE] = HTX_TASK_GRAPHICS,
        [HTX_TASK_BOOT] = BOOT,
        [HTX_TASK_BOOT_SIZE] = stage_microcode_file(real, folder, "rspboot", "text", BOOT),
        [HTX_TASK_TEXT] = TEXT,
        [HTX_TASK_TEXT_SIZE] = stage_microcode_file(real, folder, name, "text", TEXT),
        [HTX_TASK_DATA] = DATA,
        [HTX_TASK_DATA_SIZE] = stage_microcode_file(real, folder, name, "data", DATA),
        [HTX_TASK_FIFO] = FIFO,
        [HTX_TASK_FIFO_END] = FIFO_END,
        [HTX_TASK_LIST] = LIST};
    const char *known = htx_identify_microcode(real, TEXT, DATA, task[HTX_TASK_DATA_SIZE]);
    if (!known || strcmp(known, name) != 0)
        cr_assert_fail("%s does not hold %s", folder, name);

    htx_set_sink(real, &(htx_sink){.skip_drawing = true});
    if (htx_run_display_list(real, n64.generation, LIST) == HTX_OK) {
        htx_set_sink(
            real,
            &(htx_sink){.on_words = keep, .skip_drawing = true, .user = &n64.microcode_digest});
        htx_set_rsp_mode(real, HTX_RSP_INTERPRET);
        htx_run_task(real, task);
        n64.count = 0;
    }
    htx_destroy(real);
}

htx_status run(void)
{
    add(htx_sp_end_display_list(n64.generation));
    n64.count = 0;
    n64.next = LIST;
    n64.heap = HEAP;
    const char *folder = getenv("HALFTEXEL_MICROCODE");
    if (folder)
        run_real_microcode(folder);
    return htx_run_display_list(n64.context, n64.generation, LIST);
}

void expect_refusal(htx_status status, const char *text)
{
    cr_expect_eq(run(), status, "%s", text);
    const char *message = htx_message(n64.context);
    cr_expect_not_null(strstr(message, text), "\"%s\" lacks \"%s\"", message, text);
}

void expect_digest(uint32_t expected)
{
    cr_expect_eq(n64.digest, expected, "the digest is 0x%08X, not 0x%08X", n64.digest, expected);
    if (getenv("HALFTEXEL_MICROCODE"))
        cr_expect_eq(n64.microcode_digest, expected, "the microcode's digest is 0x%08X, not 0x%08X",
                     n64.microcode_digest, expected);
    n64.digest = n64.microcode_digest = 0;
}

static size_t find_emitted(htx_opcode opcode, uint32_t *second_word)
{
    size_t found = 0;
    for (size_t at = 0; at < n64.count && at < KEPT_WORDS;
         at += htx_command_length(n64.words[at])) {
        if ((n64.words[at] >> 24 & 0x3F) == opcode) {
            *second_word = n64.words[at + 1];
            found++;
        }
    }
    return found;
}

uint32_t last_emitted(htx_opcode opcode)
{
    uint32_t word = 0;
    cr_assert_gt(find_emitted(opcode, &word), 0);
    return word;
}

size_t count_emitted(htx_opcode opcode)
{
    uint32_t word = 0;
    return find_emitted(opcode, &word);
}

uint32_t halfword_at(uint32_t address)
{
    uint8_t bytes[2];
    must(htx_read_rdram(n64.context, address, bytes, sizeof bytes));
    return (uint32_t)bytes[0] << 8 | bytes[1];
}

uint32_t pixel_at(int x, int y)
{
    return halfword_at((uint32_t)(SCREEN + 2 * (y * SCREEN_W + x)));
}

uint32_t screen_digest(void)
{
    uint32_t digest = 0;
    for (int i = 0; i < SCREEN_W * SCREEN_H; i++)
        digest = mixed(digest, pixel_at(i, 0));
    return digest;
}

int32_t pick(int32_t low, int32_t high)
{
    static uint32_t calls;
    return (int32_t)(low + mixed(mixed(++calls, 0), 0) % ((int64_t)high - low + 1));
}

htx_sprite square_sprite(int x_10_2, int y_10_2, int side)
{
    return (htx_sprite){.x_10_2 = (int16_t)x_10_2,
                        .y_10_2 = (int16_t)y_10_2,
                        .scale_w_5_10 = 1024,
                        .scale_h_5_10 = 1024,
                        .image_w_10_5 = (uint16_t)(32 * side),
                        .image_h_10_5 = (uint16_t)(32 * side),
                        .stride = (uint16_t)HTX_GS_PIX2TMEM(side, HTX_16BIT),
                        .size = HTX_16BIT};
}

htx_texture square_texture(int side)
{
    return (htx_texture){.type = HTX_OBJLT_TXTRBLOCK,
                         .address = IMAGE,
                         .length = (uint16_t)HTX_GS_TB_TSIZE(side * side, HTX_16BIT),
                         .rows = (uint16_t)HTX_GS_TB_TLINE(side, HTX_16BIT),
                         .flag = 1};
}

htx_bg plain_bg(int image_w, int image_h, int frame_w, int frame_h)
{
    htx_bg bg = {.image_w_10_2 = (uint16_t)(4 * image_w),
                 .image_h_10_2 = (uint16_t)(4 * image_h),
                 .frame_w_10_2 = (uint16_t)(4 * frame_w),
                 .frame_h_10_2 = (uint16_t)(4 * frame_h),
                 .address = IMAGE,
                 .load = HTX_BGLT_LOADTILE,
                 .size = HTX_16BIT,
                 .scale = {1024, 1024, 0}};
    must(htx_init_bg(&bg));
    return bg;
}
