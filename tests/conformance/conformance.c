/* Plays unpacked fixtures on every back end, in both layouts. It needs only libc, so it runs under
 * qemu-user. fixtures/README.md describes the files. */
#include "tools/common/loaded.h"
#include "tools/common/stale_bits.h"

#include <halftexel/task.h>
#include <halftexel/video.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COMMAND_WORDS_MAX = 44 };
enum { STRIDE = 4 * HTX_PICTURE_WIDTH, PICTURE_SIZE = STRIDE * HTX_PICTURE_HEIGHT_MAX };

/* The place of HTX_BACKEND_AUTO holds what is wanted. */
static rig rigs[HTX_BACKEND_COUNT][2];

static ptrdiff_t read_file(void *file, void *bytes, size_t size)
{
    return (ptrdiff_t)fread(bytes, 1, size, file);
}

static FILE *open_sibling(const char *path, const char *suffix)
{
    char sibling[4096];
    (void)snprintf(sibling, sizeof sibling, "%.*s%s", (int)(strrchr(path, '.') - path), path,
                   suffix);
    return fopen(sibling, "rb");
}

static loaded_capture load(const char *path, const char *suffix)
{
    loaded_capture capture;
    FILE *file = open_sibling(path, suffix);
    if (!file || !read_capture(read_file, file, &capture)) {
        (void)fprintf(stderr, "%s: cannot read its %s file\n", path, suffix);
        exit(2);
    }
    (void)fclose(file);
    return capture;
}

static void stage(const rig *on, const loaded_capture *capture)
{
    for (size_t i = 0; i < capture->count; i++)
        if (capture->steps[i].bytes)
            play_step(on, &capture->steps[i]);
    play_step(on, &(htx_record){.kind = HTX_RECORD_FLUSH_RDRAM});
    play_step(on, &(htx_record){.kind = HTX_RECORD_FLUSH_HIDDEN});
}

static void expect_memory(const char *path, const loaded_capture *capture)
{
    loaded_capture want = load(path, ".want");
    for (size_t layout = 0; layout < 2; layout++) {
        const rig *wanted = &rigs[HTX_BACKEND_AUTO][layout];
        htx_restart_player(wanted->player);
        stage(wanted, capture);
        stage(wanted, &want);
    }
    free_capture(&want);
}

/* RDP commands without their stale bits, as their number and a hash. */
typedef struct digest {
    bool lines;
    size_t commands;
    uint64_t hash;
} digest;

static void add_words(void *user, const htx_emitted *emitted)
{
    digest *sum = user;
    for (size_t at = 0, length; at < emitted->count; at += length, sum->commands++) {
        uint32_t command[COMMAND_WORDS_MAX];
        length = htx_command_length(emitted->words[at]);
        memcpy(command, emitted->words + at, length * sizeof *command);
        clear_stale_bits(command, sum->lines);
        /* A capture does not keep the two spare bits of a full sync. */
        command[0] &= (command[0] >> 24 & 0x3F) == HTX_OP_SYNC_FULL ? 0x3FFFFFFF : UINT32_MAX;
        for (size_t i = 0; i < length; i++)
            sum->hash = (sum->hash ^ command[i]) * UINT64_C(0x100000001B3);
    }
}

static digest emitted_by_microcode(const char *path, const loaded_capture *tasks)
{
    digest want = {0};
    for (const htx_record *step = tasks->steps; step < tasks->steps + tasks->count; step++)
        want.lines |= step->kind == HTX_RECORD_MICROCODE_NAME && step->name[0] == 'L';
    loaded_capture lowered = load(path, ".rdp");
    for (const htx_record *step = lowered.steps; step < lowered.steps + lowered.count; step++)
        if (step->words)
            add_words(&want, &(htx_emitted){.words = step->words, .count = step->size / 4});
    free_capture(&lowered);
    return want;
}

static const char *picture_difference(htx_context *context, FILE *picture)
{
    static uint8_t want[PICTURE_SIZE], got[PICTURE_SIZE];
    size_t size = fseek(picture, 0, SEEK_SET) == 0 ? fread(want, 1, sizeof want, picture) : 0;
    bool same = htx_scanout(context, got, STRIDE, sizeof got) == HTX_OK &&
                size == STRIDE * htx_picture_height(context) && memcmp(got, want, size) == 0;
    return same ? NULL : "the scanout";
}

static const char *play(const rig *on, const loaded_capture *capture)
{
    htx_restart_player(on->player);
    for (size_t i = 0; i < capture->count; i++)
        if (play_step(on, &capture->steps[i]) != HTX_OK)
            return htx_message(on->context);
    return NULL;
}

static bool passes(const char *path)
{
    loaded_capture capture = load(path, strrchr(path, '.'));
    FILE *picture = open_sibling(path, ".rgba");
    if (!picture)
        expect_memory(path, &capture);
    digest want = capture.tasks ? emitted_by_microcode(path, &capture) : (digest){0};

    bool passed = true;
    for (size_t i = 2 * HTX_BACKEND_REF; i < 2 * HTX_BACKEND_COUNT; i++) {
        const rig *on = &rigs[i / 2][i % 2];
        if (!on->context)
            continue;
        digest got = {.lines = want.lines};
        htx_set_sink(on->context, &(htx_sink){.on_words = add_words, .user = &got});
        const char *fault = play(on, &capture);
        if (!fault && (got.commands != want.commands || got.hash != want.hash))
            fault = "the RDP commands";
        if (!fault)
            fault = picture ? picture_difference(on->context, picture)
                            : memory_difference(on->context, rigs[HTX_BACKEND_AUTO][i % 2].context);
        if (fault)
            printf("FAIL %s on %s in %s order: %s\n", path, htx_backend_name((htx_backend)(i / 2)),
                   i % 2 ? "console" : "word", fault);
        passed &= !fault;
    }
    if (picture)
        (void)fclose(picture);
    free_capture(&capture);
    return passed;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < 2 * HTX_BACKEND_COUNT; i++) {
        htx_desc desc = {.backend = (htx_backend)(i / 2), .layout = (htx_layout)(i % 2)};
        if (htx_backend_available(desc.backend) && !open_rig(&rigs[i / 2][i % 2], desc))
            return 2;
    }
    int passed = 0;
    for (int i = 1; i < argc; i++)
        passed += passes(argv[i]);

    printf("%d of %d fixtures passed on", passed, argc - 1);
    for (htx_backend backend = HTX_BACKEND_REF; backend < HTX_BACKEND_COUNT; backend++)
        if (htx_backend_available(backend))
            printf(" %s", htx_backend_name(backend));
    printf("\n");
    for (size_t i = 0; i < 2 * HTX_BACKEND_COUNT; i++)
        close_rig(&rigs[i / 2][i % 2]);
    return passed && passed == argc - 1 ? 0 : 1;
}
