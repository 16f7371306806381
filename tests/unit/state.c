#include "tests/support/core.h"

#include <glob.h>

static htx_context *used_context(uint64_t number)
{
    gen_source *source = gen_open(4, GEN_WINDOW, false);
    htx_context *context = new_context((htx_desc){0});
    const gen_case *made = gen_make_case(source, number);
    gen_stage(made, context);
    gen_draw(made, context);
    gen_close(source);
    return context;
}

static void assert_refused(htx_context *context, const saved_state *state, htx_status status)
{
    saved_state before = state_of(context);
    cr_assert_eq(htx_load_state(context, state->bytes, state->size), status);
    cr_assert_eq(memcmp(state_of(context).bytes, before.bytes, before.size), 0);
}

Test(state, a_damaged_or_cut_off_one_is_refused_and_changes_nothing)
{
    htx_context *other = used_context(1);
    htx_context *context = used_context(2);
    const saved_state sound = state_of(other);
    for (size_t at = 0; at < sound.size; at += at < 16 ? 1 : 7) {
        saved_state state = sound;
        state.bytes[at] ^= (uint8_t)(1 << at % 8);
        assert_refused(context, &state, at / 4 == 1 ? HTX_ERR_VERSION : HTX_ERR_FORMAT);
        state = sound;
        state.size = at;
        assert_refused(context, &state, HTX_ERR_FORMAT);
    }
    ASSERT_SAYS(context, "cut off");
    htx_destroy(other);
    htx_destroy(context);
}

Test(state, a_newer_one_is_refused_and_changes_nothing)
{
    htx_context *context = used_context(3);
    saved_state state = state_of(context);
    htx_reset(context);
    state.bytes[4]++;
    assert_refused(context, &state, HTX_ERR_VERSION);
    ASSERT_SAYS(context, "version");
    htx_destroy(context);
}

/* Something in every layer, and half a command. */
static htx_context *context_of_the_stored_state(void)
{
    builder b = begin_case();
    draw_to(&b, HTX_16BIT, 0x100, 40, 30);
    put(&b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES | HTX_MODE_BILERP, OVER | FORCE | READ);
    put(&b, HTX_OP_SET_PRIM_COLOR, 0x0203, 0x405060A0);
    put(&b, HTX_OP_SET_CONVERT, 0x15FD5D, 0x3B78E42A);
    combine(&b, (formula)TIMES(TEXEL0, PRIM), (formula)JUST(PRIM));
    load_32_by_32(&b, 0x4000, 32);
    texture_rectangle(&b, 20, 10);

    htx_context *context = new_context((htx_desc){0});
    gen_stage(b.made, context);
    ASSERT_OK(htx_begin_task(context, HTX_S2DEX1));
    ASSERT_OK(htx_run_command(context, htx_sp_segment(HTX_S2DEX1, 3, 0x1230)));
    ASSERT_OK(htx_run_command(context, htx_sp_set_status(HTX_S2DEX1, 8, 0xCAFE)));
    htx_obj_matrix(context, &(htx_matrix){1, -2, 3, -4, {5, -6, 700, 800}});
    htx_obj_render_mode(context, HTX_OBJRM_BILERP);
    ASSERT_OK(htx_set_vi_register(context, HTX_VI_ORIGIN, 0x100));
    ASSERT_OK(htx_submit(context, b.made->words, b.made->count));
    ASSERT_OK(htx_submit(context, b.made->words + b.made->count - 4, 3));
    return context;
}

/* Users keep their states, so this file never changes: a new format takes a new version. */
Test(state, one_stored_by_version_1_still_loads)
{
    saved_state stored = {0};
    FILE *file = fopen(FIXTURES "/version-1.state", "rb");
    cr_assert_not_null(file);
    stored.size = fread(stored.bytes, 1, sizeof stored.bytes, file);
    (void)fclose(file);

    htx_context *made = context_of_the_stored_state();
    htx_context *loaded = context_of_the_stored_state();
    htx_reset(loaded);
    ASSERT_OK(htx_load_state(loaded, stored.bytes, stored.size));
    assert_alike(made, loaded);
    htx_destroy(made);
    htx_destroy(loaded);
}

static void put_stored_word(saved_state *state, size_t at, uint32_t word)
{
    for (size_t i = 0; i < 4; i++)
        state->bytes[at + i] = (uint8_t)(word >> 8 * i);
}

/* Appends a section, in place of the hash. */
static void add_section(saved_state *state, const char tag[4], uint32_t claimed_size, size_t size)
{
    size_t at = state->size - 4;
    memcpy(state->bytes + at, tag, 4);
    put_stored_word(state, at + 4, claimed_size);
    memset(state->bytes + at + 8, 0, size);
    state->size += 8 + size;
    put_stored_word(state, 8, (uint32_t)state->size);
    uint32_t hash = 0x811C9DC5;
    for (size_t i = 0; i < state->size - 4; i++)
        hash = (hash ^ state->bytes[i]) * 0x01000193;
    put_stored_word(state, state->size - 4, hash);
}

Test(state, sections_can_be_added_and_can_grow)
{
    htx_context *made = context_of_the_stored_state();
    htx_context *loaded = context_of_the_stored_state();
    saved_state state = state_of(made);
    add_section(&state, "NEW!", 12, 12);
    htx_reset(loaded);
    ASSERT_OK(htx_load_state(loaded, state.bytes, state.size));
    assert_alike(made, loaded);

    /* A section from before its second field. */
    add_section(&state, "VI  ", 4, 4);
    ASSERT_OK(htx_load_state(loaded, state.bytes, state.size));
    cr_assert_eq(htx_get_vi_register(loaded, HTX_VI_ORIGIN), 0);

    add_section(&state, "LONG", 16, 12);
    assert_refused(loaded, &state, HTX_ERR_FORMAT);
    htx_destroy(made);
    htx_destroy(loaded);
}

Test(state, needs_a_buffer_of_its_size)
{
    htx_context *context = used_context(4);
    saved_state state = {.size = htx_state_size(context)};
    cr_assert_eq(htx_save_state(context, state.bytes, state.size - 1), HTX_ERR_ARGUMENT);
    cr_assert_eq(state.bytes[0], 0);
    memset(state.bytes, 0xEE, sizeof state.bytes);
    ASSERT_OK(htx_save_state(context, state.bytes, state.size));
    cr_assert_eq(state.bytes[state.size], 0xEE);
    ASSERT_OK(htx_load_state(context, state.bytes, state.size));
    htx_destroy(context);
}

Test(state, carries_a_case_to_another_back_end_even_inside_a_command)
{
    gen_source *source = gen_open(5, GEN_WINDOW, false);
    htx_context *straight = new_context((htx_desc){0});
    htx_context *first = new_context((htx_desc){.backend = HTX_BACKEND_REF});
    htx_context *second = new_context(
        (htx_desc){.rdram = htx_get_desc(first)->rdram, .hidden = htx_get_desc(first)->hidden});
    builder dice = {0};
    for (uint64_t number = 0; number < 400; number++) {
        const gen_case *made = gen_make_case(source, number);
        if (gen_is_list(made))
            continue;
        gen_stage(made, straight);
        gen_draw(made, straight);

        size_t cut = below(&dice, (uint32_t)made->count);
        gen_stage(made, first);
        htx_submit(first, made->words, cut);
        saved_state state = state_of(first);
        ASSERT_OK(htx_load_state(second, state.bytes, state.size));
        htx_submit(second, made->words + cut, made->count - cut);
        assert_alike(straight, second);
    }
    htx_destroy(straight);
    htx_destroy(second);
    htx_destroy(first);
    gen_close(source);
}

static void save_reset_and_load(htx_context *context)
{
    saved_state state = state_of(context);
    htx_reset(context);
    ASSERT_OK(htx_load_state(context, state.bytes, state.size));
}

typedef struct interrupter {
    htx_context *context;
    builder dice;
} interrupter;

static void submit_with_interruptions(void *user, const htx_emitted *emitted)
{
    interrupter *self = user;
    for (size_t at = 0, count = 0; at < emitted->count; at += count) {
        count = at_most(1 + below(&self->dice, 4000), (uint32_t)(emitted->count - at));
        ASSERT_OK(htx_submit(self->context, emitted->words + at, count));
        if (chance(&self->dice, at + count < emitted->count ? 100 : 20))
            save_reset_and_load(self->context);
    }
}

/* Display lists are lowered by a third context, so that a task too can be cut anywhere. */
static void try_scene(const char *path)
{
    loaded_capture capture;
    rig straight;
    rig cut;
    rig lowering;
    cr_assert(load_capture(path, &capture));
    cr_assert(open_rig(&straight, (htx_desc){0}) && open_rig(&lowering, (htx_desc){0}));
    cr_assert(open_rig(&cut, (htx_desc){.threads = 1 + GEN_HAS_THREADS}));
    interrupter cutter = {.context = cut.context};
    htx_sink sink = {.on_words = submit_with_interruptions, .skip_drawing = true, .user = &cutter};
    htx_set_sink(lowering.context, &sink);

    const htx_record *step = capture.steps;
    for (; step->kind != HTX_RECORD_END_FRAME; step++) {
        ASSERT_OK(play_step(&straight, step));
        if (step->words)
            submit_with_interruptions(&cutter, &(htx_emitted){step->words, step->size / 4, 0, 0});
        else
            ASSERT_OK(play_step(&lowering, step));
        if (!draws(step))
            ASSERT_OK(play_step(&cut, step));
    }
    save_reset_and_load(cut.context);
    cr_assert_gt(htx_get_stats(straight.context).pixels, 50000, "%s", path);
    cr_assert_null(memory_difference(straight.context, cut.context), "%s", path);
    close_rig(&straight);
    close_rig(&cut);
    close_rig(&lowering);
    free_capture(&capture);
}

Test(state, saving_and_loading_at_random_points_of_each_scene_changes_no_pixel)
{
    glob_t scenes;
    cr_assert_eq(glob(FIXTURES "/scenes/*.gz", 0, NULL, &scenes), 0);
    for (size_t i = 0; i < scenes.gl_pathc; i++)
        try_scene(scenes.gl_pathv[i]);
    globfree(&scenes);
}
