/* model/NAME: a 320x240 frame of a 2,000-quad ring, in ten clusters. Each frame's RDP commands are
 * then replayed alone, and the label sets the rest of the frame's time against theirs. */
#include "bench/suites.h"

#include <halftexel/inspect.h>
#include <halftexel/stage.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CLUSTERS = 10,
    ALONG = 8,
    AROUND = 25,
    VERTICES = (ALONG + 1) * AROUND,
    WORDS_MAX = 1 << 18
};

typedef struct model_choice {
    const char *name;
    htx_shading shading;
    bool is_textured;
} model_choice;

typedef struct ring {
    htx_vec3 vertices[VERTICES], normals[VERTICES];
    htx_quad quads[ALONG * AROUND];
    htx_mesh mesh;
    htx_object object;
    htx_cluster root, clusters[CLUSTERS];
    uint32_t words[WORDS_MAX];
    size_t word_count;
} ring;

static void make_ring(ring *made, const model_choice *choice)
{
    static const htx_stage_texture texture = {.image = {1 << 20, 32, 32, HTX_RGBA, HTX_16BIT}};
    const float turn = 6.2831853F;
    for (int along = 0, i = 0; along <= ALONG; along++)
        for (int around = 0; around < AROUND; around++, i++) {
            float u = turn * (float)along / (ALONG * CLUSTERS), v = turn * (float)around / AROUND;
            htx_vec3 out = made->normals[i] =
                (htx_vec3){cosf(u) * cosf(v), sinf(u) * cosf(v), sinf(v)};
            made->vertices[i] = (htx_vec3){2 * cosf(u) + out.x, 2 * sinf(u) + out.y, out.z};
            int beside = i - around + (around + 1) % AROUND;
            if (along < ALONG)
                made->quads[i] = (htx_quad){{(uint16_t)i, (uint16_t)(i + AROUND),
                                             (uint16_t)(beside + AROUND), (uint16_t)beside}};
        }
    made->mesh = (htx_mesh){made->vertices, made->normals, made->quads, VERTICES, ALONG * AROUND};
    made->object =
        (htx_object){&made->mesh,
                     {.color = 0xFF8830, .texture = choice->is_textured ? &texture : NULL},
                     .shading = choice->shading};
    for (int i = 0; i < CLUSTERS; i++)
        made->clusters[i] = (htx_cluster){.angle.z = turn * (float)i / CLUSTERS,
                                          .object = &made->object,
                                          .next = i ? &made->clusters[i - 1] : NULL};
    made->root = (htx_cluster){.angle = {0.7F, 0.3F, 0}, .child = &made->clusters[CLUSTERS - 1]};
}

static htx_status draw_frame(htx_stage *stage, const ring *model)
{
    const htx_view view = {.eye.z = 8, .up.y = 1, .scale = 300, .near_z = 1, .far_z = 16};
    htx_status status =
        htx_stage_begin(stage, &(htx_image){0, 320, 240, HTX_RGBA, HTX_16BIT}, &view);
    if (status == HTX_OK)
        status = htx_stage_add_model(stage, &model->root);
    return status == HTX_OK ? htx_stage_flush(stage) : status;
}

static void keep_command(void *user, const uint32_t *words, size_t count)
{
    ring *model = user;
    memcpy(model->words + model->word_count, words, count * sizeof *words);
    model->word_count += count;
}

static void time_frames(bench_state *state, htx_context *context, htx_stage *stage, ring *model)
{
    uint8_t texels[32 * 32 * 2];
    memset(texels, 0x55, sizeof texels);
    htx_write_rdram(context, 1 << 20, texels, sizeof texels);
    htx_observe(context, &(htx_observer){.before_command = keep_command, .user = model});
    htx_status status = draw_frame(stage, model);
    htx_observe(context, NULL);

    double whole = 0, rasterizer = 0;
    while (bench_running(state)) {
        double start = seconds_now();
        if (status != HTX_OK || draw_frame(stage, model) != HTX_OK)
            bench_fail(state, htx_message(context));
        double drawn = seconds_now();
        status = htx_submit(context, model->words, model->word_count);
        rasterizer += seconds_now() - drawn;
        whole += drawn - start;
        bench_took(state, drawn - start);
    }
    char label[64];
    (void)snprintf(label, sizeof label, "front end / rasterizer = %.2f", whole / rasterizer - 1);
    bench_label(state, label);
    bench_count(state, "frames", 1);
}

static void time_model(bench_state *state, const void *choice)
{
    htx_context *context = NULL;
    htx_stage *stage = NULL;
    ring *model = calloc(1, sizeof *model);
    if (model && htx_create(&(htx_desc){0}, &context) == HTX_OK &&
        htx_stage_create(context, NULL, &stage) == HTX_OK) {
        make_ring(model, choice);
        time_frames(state, context, stage, model);
    } else {
        bench_fail(state, "out of memory");
    }
    htx_stage_destroy(stage);
    htx_destroy(context);
    free(model);
}

void add_model_benchmarks(void)
{
    static const model_choice choices[] = {{"model/flat", HTX_FLAT, false},
                                           {"model/gouraud", HTX_GOURAUD, false},
                                           {"model/gouraud-textured", HTX_GOURAUD, true}};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        bench_add(choices[i].name, time_model, &choices[i], sizeof *choices, BENCH_OWN_CLOCK);
}
