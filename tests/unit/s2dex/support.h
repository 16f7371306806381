/* Building and running display lists, for the S2DEX tests. */
#ifndef TESTS_UNIT_S2DEX_SUPPORT_H
#define TESTS_UNIT_S2DEX_SUPPORT_H

#include <criterion/criterion.h>
#include <halftexel/s2dex.h>

enum {
    LIST = 0x10000,
    HEAP = 0x20000,
    IMAGE = 0x80000,
    SCREEN = 0x100000, /* RGBA16 */
    SCREEN_W = 320,
    SCREEN_H = 240,
    RDRAM_SIZE = 0x200000,
    KEPT_WORDS = 4096
};

/* A context with a list under way. Each test has its own process, and so its own console. */
typedef struct console {
    htx_context *context;
    htx_generation generation;
    uint32_t next, heap;
    size_t count;               /* of the words that the last run emitted */
    uint32_t words[KEPT_WORDS]; /* the first of them */
    uint32_t digest;            /* of all words since the last expect_digest() */
    uint32_t microcode_digest;  /* the same from the real microcode, if there is any */
} console;

extern console n64;

/* IMAGE holds noise, and the emitted words are kept and not drawn. */
void open_console(void);
void open_console_with(htx_desc desc);
void close_console(void);
void set_drawing(bool on);

#define S2DEX_SUITE(name) TestSuite(name, .init = open_console, .fini = close_console)
#define EACH_GENERATION                                                                            \
    for (n64.generation = HTX_S2DEX1; n64.generation <= HTX_S2DEX2; n64.generation++)

#define OK(call) cr_assert_eq(call, HTX_OK, "%s", htx_message(n64.context))

void add(htx_gfx command);
void add_all(const htx_gfx *commands, const htx_gfx *end);
#define ADD(name, ...) add(htx_sp_##name(n64.generation, __VA_ARGS__))

/* These put a structure on the heap and return its address. */
uint32_t put_sprite(htx_sprite structure);
uint32_t put_texture(htx_texture structure);
uint32_t put_matrix(htx_matrix structure);
uint32_t put_copy_bg(htx_bg structure);
uint32_t put_scale_bg(htx_bg structure);
uint32_t put_bytes(const void *bytes, size_t size);

/* Adds commands that clear SCREEN and prepare to draw texels on it in this cycle type. */
void add_screen(uint32_t cycle_type);

/* Ends the list, runs it, and starts a new one. */
htx_status run(void);

/* The same for a list that must fail with this in its message. */
void expect_refusal(htx_status status, const char *text);

/* The digests in the tests are of what the real microcode emitted for the same lists. With
 * HALFTEXEL_MICROCODE set to a folder of it, that is checked again. */
void expect_digest(uint32_t expected);

/* The second word of the last command with this opcode among the kept words, and how many are. */
uint32_t last_emitted(htx_opcode opcode);
size_t count_emitted(htx_opcode opcode);

uint32_t halfword_at(uint32_t address);
uint32_t pixel_at(int x, int y);
uint32_t screen_digest(void);

/* The same numbers on every machine. */
int32_t pick(int32_t low, int32_t high);

/* RGBA16, unscaled, at TMEM's start; and its load from IMAGE. */
htx_sprite square_sprite(int x_10_2, int y_10_2, int side);
htx_texture square_texture(int side);

/* RGBA16, unscaled, from IMAGE to the screen's corner. */
htx_bg plain_bg(int image_w, int image_h, int frame_w, int frame_h);

#endif
