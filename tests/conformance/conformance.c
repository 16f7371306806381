/* Plays unpacked fixtures on every back end, in both layouts. It needs only libc, so it runs under
 * qemu-user. fixtures/README.md describes the files. */
#include "tools/common/loaded.h"

#include <halftexel/video.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

    bool passed = true;
    for (size_t i = 2 * HTX_BACKEND_REF; i < 2 * HTX_BACKEND_COUNT; i++) {
        const rig *on = &rigs[i / 2][i % 2];
        if (!on->context)
            continue;
        const char *fault = play(on, &capture);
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
