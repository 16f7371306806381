/* Compares the HLE with real microcode, which runs on the interpreter, on random display lists.
 * The project has no microcode: docs/testing.md says what the folder must hold. */
#define _POSIX_C_SOURCE 200809L
#include "tests/support/microcode.h"
#include "tools/common/stale_bits.h"
#include "tools/generator/generator.h"

#include <halftexel/inspect.h>
#include <halftexel/task.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: microcode [-d FOLDER] [-n LISTS] [-s SEED] [-f FIRST] [-c ONLY_LIST] [-b BACKEND]\n"
    "                 [-k] [-r] [-x] [-o CAPTURE] [BUILD...]\n";

enum { NO_COMMAND = 0x3F000000 };
enum { SKIPPED = 77 /* to Automake */, WORDS_MAX = 1 << 18, REPORTS_MAX = 10 };

typedef struct side {
    htx_context *context;
    htx_status status;
    uint32_t rdram[GEN_TASK_RDRAM / 4];
    const uint32_t *pristine; /* if not NULL, what that goes back to before each list */
    uint32_t words[WORDS_MAX];
    size_t count;

    /* For a second run, which finds the list's command behind a word. */
    size_t wanted;
    htx_list_entry culprit;
} side;

typedef struct options {
    const char *folder, *capture;
    uint64_t seed, first, lists;
    htx_backend backend;
    bool keep_going;
    bool damages;
    bool runs_refused; /* slow, since the microcode never ends on some of those */
} options;

/* Only `real` has the microcode in memory, so what the HLE would hand over is an error here. */
static side hle, real;

static void keep_words(void *user, const htx_emitted *emitted)
{
    side *s = user;
    if (emitted->count > WORDS_MAX - s->count)
        return;
    memcpy(s->words + s->count, emitted->words, 4 * emitted->count);
    s->count += emitted->count;
}

static void note_entry(void *user, const htx_list_entry *entry)
{
    side *s = user;
    if (s->count <= s->wanted)
        s->culprit = *entry;
}

static bool open_side(side *s, htx_backend backend, htx_rsp_mode mode)
{
    htx_desc desc = {.rdram = s->rdram, .rdram_size = sizeof s->rdram, .backend = backend};
    if (htx_create(&desc, &s->context) != HTX_OK)
        return false;
    htx_set_rsp_mode(s->context, mode);
    return true;
}

static bool stage_microcodes(const char *folder, const char *build)
{
    const char *names[GEN_MICROCODES];
    gen_name_microcodes(build, names);
    memset(real.rdram, 0, sizeof real.rdram);
    bool staged = stage_microcode_file(real.context, folder, "rspboot", "text", GEN_BOOT);
    for (uint32_t slot = 0; staged && slot < GEN_MICROCODES && names[slot]; slot++) {
        uint32_t text = gen_microcode_address(slot);
        staged =
            stage_microcode_file(real.context, folder, names[slot], "text", text) &&
            stage_microcode_file(real.context, folder, names[slot], "data", text + GEN_DATA_OFFSET);
    }
    return staged;
}

static void stage(side *s, const gen_case *made, bool follows_entries)
{
    htx_reset(s->context);
    if (s->pristine)
        memcpy(s->rdram, s->pristine, sizeof s->rdram);
    memcpy(s->rdram + made->base / 4, made->memory, sizeof made->memory);
    htx_set_sink(s->context, &(htx_sink){.on_entry = follows_entries ? note_entry : NULL,
                                         .on_words = keep_words,
                                         .skip_drawing = true,
                                         .user = s});
    if (s == &hle)
        gen_give_names(made, s->context);
    s->count = 0;
}

static void run(side *s, const gen_case *made, bool lines)
{
    s->status = htx_run_task(s->context, made->task);
    for (size_t at = 0; at < s->count; at += htx_command_length(s->words[at])) {
        if (at + htx_command_length(s->words[at]) > s->count)
            break;
        clear_stale_bits(s->words + at, lines);
    }
}

/* L3DEX2 leaves the colour's fractions stale in a level line, which it draws as a box. The HLE
 * follows them as far as it can, and gives zero for the rest. */
static void clear_unknown_fractions(void)
{
    enum { EDGE_WORDS = 8, FRACTIONS = EDGE_WORDS + 4 };
    for (size_t at = 0; at + FRACTIONS + 2 <= hle.count; at += htx_command_length(hle.words[at])) {
        const uint32_t *command = hle.words + at;
        uint32_t opcode = command[0] >> 24 & 0x3C;
        bool is_box = (command[0] & 0xFFFF) == command[1] >> 16 && !(command[5] | command[7]);
        for (size_t i = FRACTIONS; i < FRACTIONS + 2; i++)
            if (opcode == (HTX_OP_TRIANGLE | HTX_TRIANGLE_SHADE) && is_box && !command[i])
                real.words[at + i] = 0;
    }
}

/* The index at which the first command that differs starts, or SIZE_MAX. */
static size_t first_difference(void)
{
    if (hle.count == real.count && !memcmp(hle.words, real.words, 4 * real.count))
        return SIZE_MAX;
    size_t at = 0;
    for (size_t length; at < real.count; at += length) {
        length = htx_command_length(real.words[at]);
        if (at + length > hle.count || memcmp(hle.words + at, real.words + at, 4 * length) != 0)
            break;
    }
    return at;
}

static void print_command(const char *label, const side *s, const side *other, size_t at)
{
    size_t length = at < s->count ? htx_command_length(s->words[at]) : 0;
    printf("  %s:%s", label, length ? "" : " nothing more");
    for (size_t i = at; i < at + length; i++) {
        bool differs = i < other->count && s->words[i] != other->words[i];
        printf("%s%c%08" PRIX32, (i - at) % 8 ? " " : "\n   ", differs ? '*' : ' ', s->words[i]);
    }
    printf("\n");
}

static void explain(const gen_case *made, bool lines)
{
    const uint32_t *list = made->memory + (made->list - made->base) / 4;
    for (size_t i = 0; i < made->count; i += 2)
        if (memcmp(list + i, made->words + i, HTX_GFX_SIZE) != 0)
            printf("  %08" PRIX32 " %08" PRIX32 " at 0x%06zX was %08" PRIX32 " %08" PRIX32 "\n",
                   list[i], list[i + 1], made->list + 4 * i, made->words[i], made->words[i + 1]);
    size_t at = first_difference();
    if (hle.status != real.status)
        printf("  HLE: %s\n  microcode: %s\n", hle.status ? htx_message(hle.context) : "no error",
               real.status ? htx_message(real.context) : "no error");
    if (at != SIZE_MAX) {
        print_command("microcode", &real, &hle, at);
        print_command("HLE", &hle, &real, at);
        hle.wanted = at;
        stage(&hle, made, true);
        run(&hle, made, lines);
        const htx_list_entry *entry = &hle.culprit;
        printf("  from %08" PRIX32 " %08" PRIX32 " at 0x%06" PRIX32 " in %s\n", entry->command.w0,
               entry->command.w1, entry->address,
               entry->microcode ? entry->microcode : "the interpreter");
        return;
    }
    for (size_t i = made->base / 4; i < (made->base + GEN_WINDOW) / 4; i++)
        if (hle.rdram[i] != real.rdram[i]) {
            printf("  memory at 0x%06zX is %08" PRIX32 ", not %08" PRIX32
                   "; the matrix stack is at 0x%06" PRIX32 "\n",
                   4 * i, hle.rdram[i], real.rdram[i], made->task[HTX_TASK_MATRIX_STACK]);
            return;
        }
}

static bool write_file(void *file, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size;
}

/* With the microcode in it, so that `halftexel diff` can compare the two again. */
static bool save_capture(const char *path, const gen_case *made)
{
    FILE *file = fopen(path, "wb");
    stage(&real, made, false);
    htx_set_sink(real.context, NULL);
    bool saved =
        file && htx_start_recording(real.context, &(htx_writer){write_file, file}) == HTX_OK;
    if (saved) {
        htx_run_task(real.context, made->task);
        htx_record_frame(real.context);
        saved = htx_stop_recording(real.context) == HTX_OK;
    }
    saved = file && fclose(file) == 0 && saved;
    (void)fprintf(stderr, "%s %s\n", saved ? "saved" : "cannot save", path);
    return saved;
}

typedef struct tally {
    uint64_t lists, words, refused, different;
} tally;

/* What the HLE emits before it refuses a list stands, since the interpreter goes on from there. */
static bool agrees(const gen_case *made)
{
    if (hle.status != HTX_OK) {
        /* A microcode that hangs has not sent the words that were still in its buffer. */
        size_t sent = real.status != HTX_OK && real.count < hle.count ? real.count : hle.count;
        return sent <= real.count && !memcmp(hle.words, real.words, 4 * sent);
    }
    return real.status == HTX_OK && first_difference() == SIZE_MAX &&
           !memcmp(hle.rdram + made->base / 4, real.rdram + made->base / 4, GEN_WINDOW);
}

/* False if it cannot save the capture. */
static bool compare_list(const options *o, const gen_case *made, uint64_t number, tally *seen)
{
    const char *build = made->microcodes[0];
    const char *topic = gen_topic_names[number % GEN_TOPIC_COUNT];
    bool lines = build[0] == 'L' || number % GEN_TOPIC_COUNT == GEN_LOAD_UCODE;
    stage(&hle, made, false);
    run(&hle, made, lines);
    bool refused = hle.status != HTX_OK;
    if (refused && (seen->refused++ < REPORTS_MAX || o->runs_refused))
        printf("%s, list %" PRIu64 " (%s) is refused: %s\n", build, number, topic,
               htx_message(hle.context));

    bool first_to_differ = false;
    if (!refused || o->runs_refused) {
        stage(&real, made, false);
        run(&real, made, lines);
        if (lines)
            clear_unknown_fractions();
        seen->words += hle.count;
        if (!agrees(made) && seen->different++ < REPORTS_MAX) {
            printf("%s, list %" PRIu64 " (%s) differs\n", build, number, topic);
            explain(made, lines);
            first_to_differ = seen->different == 1;
        }
    }
    return !o->capture || (o->lists > 1 && !first_to_differ) || save_capture(o->capture, made);
}

static gen_verdict compare_build(const options *o, gen_source *source, const char *build)
{
    if (!stage_microcodes(o->folder, build))
        return GEN_TROUBLE;
    uint32_t text = gen_microcode_address(0);
    const char *known =
        htx_identify_microcode(real.context, text, text + GEN_DATA_OFFSET, GEN_DATA_SIZE);
    if (!known || strcmp(known, build) != 0) {
        printf("%s: the HLE does not know that file as that build\n", build);
        return GEN_DIFFERENT;
    }
    static uint32_t blank[GEN_TASK_RDRAM / 4], microcodes[GEN_TASK_RDRAM / 4];
    memcpy(microcodes, real.rdram, sizeof microcodes);
    blank[GEN_FIFO / 4] = NO_COMMAND; /* stops a list that strays towards what only `real` has */
    hle.pristine = o->damages ? blank : NULL;
    real.pristine = o->damages ? microcodes : NULL;

    tally seen = {0};
    for (; seen.lists < o->lists && (o->keep_going || !seen.different); seen.lists++) {
        uint64_t number = o->first + seen.lists;
        const gen_case *made =
            (o->damages ? gen_make_damaged_task : gen_make_task)(source, number, build);
        if (!compare_list(o, made, number, &seen))
            return GEN_TROUBLE;
    }
    printf("%s: %" PRIu64 " lists, %" PRIu64 " words, %" PRIu64 " refused, %" PRIu64 " different\n",
           build, seen.lists, seen.words, seen.refused, seen.different);
    (void)fflush(stdout);
    /* An HLE that refused much would agree on little. */
    return seen.different || (!o->damages && seen.refused > 10 + seen.lists / 20) ? GEN_DIFFERENT
                                                                                  : GEN_SAME;
}

/* The builds that were named, or else all the 3D ones that the HLE has. */
static const char *build_at(char **named, size_t count, size_t index)
{
    return !count ? gen_3d_microcode(index) : index < count ? named[index] : NULL;
}

int main(int argc, char **argv)
{
    options o = {.folder = getenv("HALFTEXEL_MICROCODE"), .seed = 1, .lists = 1000};
    for (int option; (option = getopt(argc, argv, "d:n:s:f:c:b:krxo:")) != -1;) {
        uint64_t number = optarg ? strtoull(optarg, NULL, 0) : 0;
        switch (option) {
        case 'd': o.folder = optarg; break;
        case 'n': o.lists = number; break;
        case 's': o.seed = number; break;
        case 'c': o.lists = 1; __attribute__((fallthrough));
        case 'f': o.first = number; break;
        case 'b': o.backend = htx_backend_named(optarg ? optarg : ""); break;
        case 'k': o.keep_going = true; break;
        case 'r': o.runs_refused = true; break;
        case 'x': o.damages = true; break;
        case 'o': o.capture = optarg; break;
        default: (void)fputs(usage, stderr); return GEN_TROUBLE;
        }
    }
    if (!o.folder) {
        puts("not run: give a folder of microcode with -d or HALFTEXEL_MICROCODE");
        return SKIPPED;
    }
    gen_source *source = gen_open(o.seed, GEN_TASK_RDRAM, false);
    bool ready = source && open_side(&hle, o.backend, HTX_RSP_AUTO) &&
                 open_side(&real, o.backend, HTX_RSP_INTERPRET);
    if (!ready)
        (void)fputs("that back end does not run here, or memory ran out\n", stderr);
    gen_verdict worst = ready ? GEN_SAME : GEN_TROUBLE;
    const char *build;
    for (size_t i = 0; ready && (build = build_at(argv + optind, (size_t)(argc - optind), i));
         i++) {
        gen_verdict verdict = compare_build(&o, source, build);
        worst = verdict > worst ? verdict : worst;
    }
    htx_destroy(hle.context);
    htx_destroy(real.context);
    gen_close(source);
    return (int)worst;
}
