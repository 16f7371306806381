/* What an emulator uses: tasks, changes of microcode, the sink and saved states. */
#include "tests/unit/s2dex/support.h"

#include <stdlib.h>
#include <string.h>

S2DEX_SUITE(s2dex_tasks);

enum { DATA_SIZE = 0x800, TEXT = 0x123450 };

static const char no_hle[] = "RSP Gfx ucode ZSortp 0.33";
static const char *const s2dex[] = {[HTX_S2DEX1] = "RSP Gfx ucode S2DEX  1.07",
                                    [HTX_S2DEX2] = "RSP Gfx ucode S2DEX       fifo 2.08"};

static uint32_t put_ucode_data(const char *banner, const char *later_banner)
{
    char data[DATA_SIZE] = {0};
    memcpy(data + 0x139, banner, strlen(banner) + 1);
    memcpy(data + 0x558, later_banner, strlen(later_banner) + 1);
    return 0x80000000 | put_bytes(data, sizeof data);
}

static void add_load_ucode(const char *banner)
{
    htx_gfx pair[2];
    add_all(pair,
            htx_sp_load_ucode(pair, n64.generation, TEXT, put_ucode_data(banner, ""), DATA_SIZE));
}

Test(s2dex_tasks, the_first_banner_names_the_microcode)
{
    const struct {
        const char *first, *second;
        htx_generation generation;
    } cases[] = {
        {s2dex[1], s2dex[2], HTX_S2DEX1},
        {s2dex[2], no_hle, HTX_S2DEX2},
        {"RSP Gfx ucode S2DEXD 1.06", "", HTX_NOT_S2DEX},
        {"RSP Gfx ucode S2DEX  1.06", "", HTX_NOT_S2DEX},
        {"RSP Gfx ucode S2DEX       xbus 2.05", "", HTX_NOT_S2DEX},
        {"RSP Gfx ucode S2DEX       xbus 2.08", "", HTX_S2DEX2},
        {"RSP Gfx[Safe] S2DEX       fifo 2.08", "", HTX_NOT_S2DEX},
        {no_hle, s2dex[2], HTX_NOT_S2DEX},
        {"RSP SW Version: 2.0D, 04-01-96", s2dex[1], HTX_NOT_S2DEX},
        {"RSP Gfx ucode S2DEX       fifo 3.00", "", HTX_NOT_S2DEX},
        {"", "", HTX_NOT_S2DEX},
    };
    for (int layout = HTX_LAYOUT_WORDS; layout <= HTX_LAYOUT_CONSOLE; layout++) {
        open_console_with((htx_desc){.layout = (htx_layout)layout});
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
            uint32_t data = put_ucode_data(cases[i].first, cases[i].second);
            cr_expect_eq(htx_identify_ucode(n64.context, data, DATA_SIZE), cases[i].generation,
                         "%s", cases[i].first);
        }
    }
    cr_expect_eq(htx_identify_ucode(n64.context, RDRAM_SIZE - 8, UINT32_MAX), HTX_NOT_S2DEX);
}

Test(s2dex_tasks, an_os_task_runs_only_if_its_microcode_is_known)
{
    uint32_t task[16] = {[0] = 1, [4] = TEXT, [7] = DATA_SIZE, [12] = 0x80000000 | LIST};
    EACH_GENERATION
    {
        ADD(obj_rectangle, put_sprite(square_sprite(0, 0, 16)));
        OK(run());
        n64.heap += HTX_SPRITE_SIZE;
        n64.count = 0;
        task[6] = put_ucode_data(no_hle, s2dex[n64.generation]);
        cr_expect_eq(htx_run_task(n64.context, task), HTX_OTHER_UCODE);
        cr_expect_eq(n64.count, 0);
        htx_task_state state;
        htx_get_task_state(n64.context, &state);
        cr_expect(state.next == LIST && state.ucode_text == TEXT && state.ucode_data == task[6]);

        task[6] = put_ucode_data(s2dex[n64.generation], "");
        OK(htx_run_task(n64.context, task));
        cr_expect_eq(count_emitted(HTX_OP_TEXTURE_RECTANGLE), 1);
    }
    cr_expect_eq(htx_run_display_list(n64.context, HTX_NOT_S2DEX, LIST), HTX_ERR_ARGUMENT);
}

/* The list sets a segment, a mode, the scissor and the status, and leaves from inside a call. Once
 * back, it shows which of them are left. */
Test(s2dex_tasks, a_list_goes_out_to_another_microcode_and_comes_back)
{
    EACH_GENERATION
    {
        bool kept = n64.generation == HTX_S2DEX2;
        htx_texture texture = square_texture(16);
        texture.mask = 1;
        uint32_t load = put_texture(texture);
        ADD(segment, 3, IMAGE);
        ADD(set_other_mode_l, 0, 2, 1);
        add(htx_dp_set_scissor(0, 0, 8, 8));
        ADD(obj_load_txtr, load);
        ADD(display_list, n64.next + 3 * HTX_GFX_SIZE);
        add(htx_dp(HTX_OP_SET_FOG_COLOR, 0, 0));
        add(htx_sp_end_display_list(n64.generation));
        add_load_ucode(no_hle);
        uint32_t resume_point = n64.next;
        ADD(set_other_mode_l, 2, 1, 4);
        ADD(obj_load_txtr, load);
        ADD(obj_rectangle, put_sprite(square_sprite(40, 40, 16)));
        add(htx_dp(HTX_OP_SET_DEPTH_IMAGE, 0, 0x03000010));
        expect_refusal(HTX_OTHER_UCODE, "LoadUcode at 0x010040");

        htx_task_state state;
        htx_get_task_state(n64.context, &state);
        cr_expect_eq(state.next, resume_point);
        cr_expect(state.ucode_text == TEXT && state.ucode_data_size == DATA_SIZE);
        cr_expect_eq(state.depth, kept);
        cr_expect_eq(state.segment[3], kept ? IMAGE : 0);

        n64.count = 0;
        state.segment[3] += 0x100; /* as the host's microcode might */
        OK(htx_resume_task(n64.context, n64.generation, &state));
        cr_expect_eq(last_emitted(HTX_OP_SET_DEPTH_IMAGE), kept ? IMAGE + 0x110 : 0x10);
        cr_expect_eq(last_emitted(HTX_OP_SET_OTHER_MODES), kept ? 5 : 4);
        cr_expect_eq(count_emitted(HTX_OP_TEXTURE_RECTANGLE), !kept);
        cr_expect_eq(count_emitted(HTX_OP_SET_FOG_COLOR), kept);
        cr_expect_eq(count_emitted(HTX_OP_LOAD_BLOCK), 1);
    }
}

Test(s2dex_tasks, loading_s2dex_again_goes_on_with_a_fresh_matrix)
{
    EACH_GENERATION
    {
        ADD(obj_matrix, put_matrix((htx_matrix){.sub = {400, 400, 1024, 1024}}));
        add_load_ucode(s2dex[n64.generation]);
        ADD(obj_rectangle_r, put_sprite(square_sprite(8, 4, 16)));
        OK(run());
        cr_expect_eq(last_emitted(HTX_OP_TEXTURE_RECTANGLE), 8 << 12 | 4);
    }
}

Test(s2dex_tasks, a_swap_that_would_lose_the_stack_is_refused)
{
    for (int i = 0; i < 19; i++)
        ADD(display_list, n64.next + HTX_GFX_SIZE);
    add_load_ucode(no_hle);
    expect_refusal(HTX_ERR_LIMIT, "more than 18 deep");
}

Test(s2dex_tasks, an_impossible_resume_point_is_refused)
{
    htx_task_state state;
    htx_get_task_state(n64.context, &state);
    cr_expect_eq(htx_resume_task(n64.context, HTX_NOT_S2DEX, &state), HTX_ERR_ARGUMENT);
    state.depth = HTX_NESTING_MAX + 1;
    cr_expect_eq(htx_resume_task(n64.context, HTX_S2DEX2, &state), HTX_ERR_ARGUMENT);
    cr_expect_eq(htx_resume_task(n64.context, HTX_S2DEX2, &(htx_task_state){0}), HTX_ERR_ARGUMENT);
}

typedef struct listing {
    htx_list_entry entries[8];
    size_t words[8], count;
} listing;

static void note_entry(void *user, const htx_list_entry *entry)
{
    listing *seen = user;
    seen->entries[seen->count++] = *entry;
}

static void note_words(void *user, const htx_emitted *emitted)
{
    listing *seen = user;
    seen->words[seen->count - 1] += emitted->count;
}

Test(s2dex_tasks, the_sink_learns_where_each_word_came_from)
{
    listing seen = {0};
    htx_set_sink(n64.context, &(htx_sink){note_entry, note_words, true, &seen});
    htx_sprite sprite = square_sprite(0, 0, 16);
    ADD(segment, 2, put_sprite(sprite));
    ADD(display_list, n64.next + 2 * HTX_GFX_SIZE);
    add(htx_sp_end_display_list(n64.generation));
    ADD(obj_rectangle, 0x02000000);
    OK(run());
    OK(htx_obj_sprite(n64.context, &sprite));

    cr_assert_eq(seen.count, 6);
    const htx_list_entry *entry = &seen.entries[2];
    cr_expect_str_eq(htx_list_op_name(entry->op), "ObjRectangle");
    cr_expect(entry->address == LIST + 24 && entry->depth == 1 && entry->operand == HEAP);
    cr_expect(seen.entries[5].op == HTX_G_OBJ_SPRITE && seen.entries[5].address == HTX_DIRECT_CALL);
    cr_expect_arr_eq(seen.words, ((size_t[]){0, 0, 8, 0, 0, 54}), 6 * sizeof(size_t));
}

/* Sets nothing itself, so every word depends on the state. */
static uint32_t digest_of_probe(void)
{
    htx_sprite sprite = square_sprite(-30, 9, 16);
    htx_texture texture = square_texture(16);
    n64.digest = 0;
    texture.address = 0x04000000;
    OK(htx_obj_load_txtr(n64.context, &texture, NULL, 0));
    texture.mask = 1;
    OK(htx_obj_load_txtr(n64.context, &texture, NULL, 0));
    OK(htx_obj_rectangle_r(n64.context, &sprite));
    OK(htx_obj_sprite(n64.context, &sprite));
    OK(htx_run_command(n64.context, htx_sp_set_other_mode_l(HTX_S2DEX1, 0, 1, 1)));
    return n64.digest;
}

Test(s2dex_tasks, a_saved_state_holds_all_of_the_microcode)
{
    n64.generation = HTX_S2DEX1;
    ADD(segment, 4, IMAGE);
    ADD(set_status, 0, 1);
    ADD(obj_render_mode, HTX_OBJRM_BILERP | HTX_OBJRM_SHRINKSIZE_2);
    ADD(set_other_mode_h, 20, 2, HTX_MODE_COPY);
    add(htx_dp_set_scissor(3, 4, 9, 12));
    ADD(obj_matrix, put_matrix((htx_matrix){50000, -9000, 8000, 70000, {21, 6, 900, 1100}}));
    ADD(obj_rectangle, put_sprite(square_sprite(0, 0, 16)));
    OK(run());
    size_t size = htx_state_size(n64.context);
    void *saved = malloc(size);
    OK(htx_save_state(n64.context, saved, size));
    uint32_t expected = digest_of_probe();

    open_console_with((htx_desc){.layout = HTX_LAYOUT_CONSOLE});
    OK(htx_load_state(n64.context, saved, size));
    cr_expect_eq(digest_of_probe(), expected);
    free(saved);
}
