/* Seeded random cases, and a run that compares renderers with the reference on them. */
#ifndef GENERATOR_GENERATOR_H
#define GENERATOR_GENERATOR_H

#include <halftexel/capture.h>
#include <halftexel/s2dex.h>
#include <halftexel/video.h>

#include <stdio.h>

/* --- Cases --- */

/* A case writes only inside a window, which is either the start or the end of RDRAM. It draws the
 * same pictures whatever the size of RDRAM, from one window up. */
enum { GEN_WINDOW = 128 << 10, GEN_WORDS_MAX = 8192 };

/* A 3D task expects its FIFO, its boot code and its microcodes here, clear of either window if
 * RDRAM has GEN_TASK_RDRAM bytes. Only the real microcode needs them. */
enum {
    GEN_MICROCODES = 5,
    GEN_FIFO = GEN_WINDOW,
    GEN_BOOT = GEN_FIFO + 0x2000,
    GEN_BOOT_SIZE = 0x160,
    GEN_DATA_OFFSET = 0x2000, /* from a microcode's text */
    GEN_DATA_SIZE = 0x800,
    GEN_TASK_RDRAM = 3 * GEN_WINDOW
};

static inline uint32_t gen_microcode_address(uint32_t slot)
{
    return GEN_BOOT + 0x1000 + slot * (GEN_DATA_OFFSET + GEN_DATA_SIZE);
}

typedef struct gen_case {
    uint32_t memory[GEN_WINDOW / 4]; /* HTX_LAYOUT_WORDS */
    uint8_t hidden[GEN_WINDOW / 2];
    uint32_t base; /* where the window is */

    htx_generation generation; /* HTX_NOT_S2DEX: the case is `words` */
    uint32_t list;
    uint32_t words[GEN_WORDS_MAX];
    size_t count;

    const char *microcodes[GEN_MICROCODES]; /* by slot. If the first is set, the case is `task` */
    uint32_t task[16];

    bool large;     /* enough work for threads to share */
    bool scans_out; /* with these registers, after drawing */
    uint32_t vi[HTX_VI_REGISTER_COUNT];
} gen_case;

static inline bool gen_is_list(const gen_case *made)
{
    return made->generation || made->microcodes[0];
}

typedef struct gen_source gen_source;

/* `portable` leaves out what exact renderers disagree on: noise, byte writes, the memory colour
 * with image read off, shade that a triangle does not give, and lock-ups. NULL: out of memory. */
gen_source *gen_open(uint64_t seed, size_t rdram_size, bool portable);
void gen_close(gen_source *source);

/* A function of gen_open()'s arguments and the number alone. It lasts until the next call. */
const gen_case *gen_make_case(gen_source *source, uint64_t number);

/* What a 3D task dwells on. Each has a little of most others. */
typedef enum gen_topic {
    GEN_TRI_FLAT,
    GEN_TRI_SMOOTH,
    GEN_TRI_TEXTURE,
    GEN_TRI_DEPTH,
    GEN_TRI_EDGE,
    GEN_MATRICES,
    GEN_LIGHTS,
    GEN_POINT_LIGHTS,
    GEN_TEXGEN,
    GEN_FOG,
    GEN_CULL_FACE,
    GEN_CLIP_SIDE,
    GEN_CLIP_DEPTH,
    GEN_MODIFY_VERTEX,
    GEN_CULL_DL,
    GEN_BRANCH_Z,
    GEN_CALLS,
    GEN_RECTANGLES,
    GEN_LINES,
    GEN_LOAD_UCODE,
    GEN_DMA,
    GEN_TOPIC_COUNT
} gen_topic;

extern const char *const gen_topic_names[GEN_TOPIC_COUNT];

/* Like gen_make_case(), but always a task for this microcode, such as "F3DEX-1.23". Its topic is
 * the number modulo GEN_TOPIC_COUNT. */
const gen_case *gen_make_task(gen_source *source, uint64_t number, const char *microcode);

/* The same task with a few of its commands dropped, or with a bit of them flipped. It may then do
 * anything, and write outside its window. */
const gen_case *gen_make_damaged_task(gen_source *source, uint64_t number, const char *microcode);

/* The name of each 3D build that the HLE runs; NULL after the last. */
const char *gen_3d_microcode(size_t index);

/* By slot, the microcode and those that its tasks swap to. Slots that it has no use for are NULL.
 */
void gen_name_microcodes(const char *microcode, const char *names[GEN_MICROCODES]);

/* Resets the context and lays the case's window in its memory. */
void gen_stage(const gen_case *made, htx_context *context);

/* Tells the context which microcodes a task means. A reset makes it forget. */
void gen_give_names(const gen_case *made, htx_context *context);

/* Draws a staged case, and waits for it. */
htx_status gen_draw(const gen_case *made, htx_context *context);

/* --- Comparing --- */

/* An outside renderer. */
typedef struct gen_peer {
    /* From power-on, runs the RDP words on HTX_RDRAM_MAX bytes in HTX_LAYOUT_WORDS and on their
     * hidden bits. Both are the same two buffers in every call, and are zero outside the window
     * that starts at `base`. Returns false if it could not. */
    bool (*run)(void *user, void *rdram, uint8_t *hidden, uint32_t base, const uint32_t *words,
                size_t count);
    void *user;
    bool no_hidden; /* its hidden bits are not compared */
} gen_peer;

struct gen_report;

/* Zero is the default for every field but `cases`. */
typedef struct gen_options {
    uint64_t seed, first, cases;
    htx_backend backend;  /* HTX_BACKEND_AUTO: each that runs here */
    const gen_peer *peer; /* compared in place of the back ends; implies `portable` */
    bool portable;        /* see gen_open() */
    size_t rdram_size;    /* 0: GEN_WINDOW, the quickest. Memory has guard pages on both sides */
    void (*on_case)(const struct gen_report *report); /* before each, to show progress */
} gen_options;

enum { GEN_KERNELS_MAX = 128 };

typedef struct gen_kernel {
    char name[40];
    uint64_t cases; /* that reached it */
    uint64_t last_case;
} gen_kernel;

typedef struct gen_report {
    uint64_t number; /* of the case in hand; after a difference, of the one that showed it */
    uint64_t cases, lists, large, scanouts;
    uint64_t drew; /* cases that changed memory */
    uint64_t pixels;
    uint64_t kernel_pixels, fallen_back; /* on the vector back ends: all, and the reference's */
    gen_kernel kernels[GEN_KERNELS_MAX];
    size_t kernel_count;
    char message[1024]; /* what differed and where, or the trouble */
} gen_report;

/* The values are cmp's exit statuses. */
typedef enum gen_verdict { GEN_SAME, GEN_DIFFERENT, GEN_TROUBLE } gen_verdict;

/* Stops at the first difference in a list's RDP words, or in status, RDRAM, hidden bits, TMEM,
 * saved state or scanout. */
gen_verdict gen_compare(const gen_options *options, gen_report *report);

/* Writes one case of such a run as a capture. */
htx_status gen_record_case(const gen_options *options, uint64_t number, const htx_writer *writer);

/* The same comparison, on cases of the caller's. `first` and `cases` play no part. */
typedef struct gen_checker gen_checker;

/* NULL on trouble, which the report then names. The report must outlive the checker. */
gen_checker *gen_open_checker(const gen_options *options, gen_report *report);
gen_verdict gen_check(gen_checker *r, const gen_case *made);
void gen_close_checker(gen_checker *r);

void gen_print_report(const gen_report *report, FILE *to);

#endif
