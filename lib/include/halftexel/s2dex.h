/* Running S2DEX: display lists in RDRAM, tasks from an emulator, and direct calls.
 *
 * As with htx_submit(), other threads may go on drawing until a full sync or htx_finish(). */
#ifndef HALFTEXEL_S2DEX_H
#define HALFTEXEL_S2DEX_H

#include <halftexel/gs2dex.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For one call of any function here. Past them it stops with HTX_ERR_LIMIT. */
enum {
    HTX_NESTING_MAX = 34,             /* calls of one list from another */
    HTX_TASK_COMMANDS_MAX = 1 << 20,  /* display-list commands */
    HTX_TASK_RDP_WORDS_MAX = 1 << 22, /* 32-bit words emitted */
    HTX_TASK_CLOCKS_MAX = 1 << 23     /* about one a pixel; a quarter in fill and copy mode */
};

/* Runs a fresh task from the list at this physical address. After an error, the commands before the
 * faulty one have been drawn. A command that would lock the RDP up is skipped, as in htx_submit().
 *
 * HTX_OTHER_UCODE means that the list loaded another microcode: see htx_get_task_state(). */
HTX_API htx_status htx_run_display_list(htx_context *context, htx_generation generation,
                                        uint32_t address);

/* --- For emulators that run microcode at a high level --- */

/* Goes by the first banner in a microcode's data, at this physical address. */
HTX_API htx_generation htx_identify_ucode(htx_context *context, uint32_t data, uint32_t data_size);

/* Runs an OSTask, given as the 16 host-endian words at 0xFC0 in DMEM. If it is for another
 * microcode, nothing is run and the result is HTX_OTHER_UCODE. */
HTX_API htx_status htx_run_task(htx_context *context, const uint32_t os_task[16]);

/* What one microcode hands to the next at G_LOAD_UCODE. */
typedef struct htx_task_state {
    uint32_t next; /* the physical address of the next command */
    uint32_t depth;
    uint32_t stack[HTX_NESTING_MAX]; /* where calls return to, outermost first */
    uint32_t segment[16];
    uint32_t other_modes[2], scissor[2];              /* as the RDP commands that set them */
    uint32_t ucode_text, ucode_data, ucode_data_size; /* the microcode to go on with */
} htx_task_state;

/* The resume point after HTX_OTHER_UCODE. */
HTX_API void htx_get_task_state(const htx_context *context, htx_task_state *state);

/* Takes a list over from the host's microcode, after its G_LOAD_UCODE to S2DEX. What that
 * generation does not keep across a swap is reset, whatever `state` holds. */
HTX_API htx_status htx_resume_task(htx_context *context, htx_generation generation,
                                   const htx_task_state *state);

/* --- The emitted RDP commands --- */

#define HTX_DIRECT_CALL UINT32_MAX

typedef struct htx_list_entry {
    htx_generation generation;
    htx_list_op op;
    htx_gfx command;
    uint32_t address; /* where it is, or HTX_DIRECT_CALL */
    uint32_t depth;
    uint32_t operand; /* command.w1 as a physical address, for commands in which it is one */
} htx_list_entry;

typedef struct htx_emitted {
    const uint32_t *words; /* whole commands */
    size_t count;
    const void *image; /* if not NULL, their loads address these bytes and not RDRAM */
    size_t image_size;
} htx_emitted;

/* Either callback may be NULL. They may read from the context, but not draw on it. Of the direct
 * calls, those that return a status make an entry. */
typedef struct htx_sink {
    /* Before each command is carried out, and after all that came before it was handed over. */
    void (*on_entry)(void *user, const htx_list_entry *entry);
    /* Before these words are drawn. One entry may take several calls, or none. */
    void (*on_words)(void *user, const htx_emitted *emitted);
    bool skip_drawing; /* the words go to on_words alone */
    void *user;
} htx_sink;

/* Copies the sink; NULL removes it. */
HTX_API void htx_set_sink(htx_context *context, const htx_sink *sink);

/* --- Direct calls: one operation each, with no list ---
 *
 * They go on from the last task or call; a new context is at the start of an S2DEX2 task. They
 * follow the scissor and other modes however those were set, htx_submit() included.
 *
 * `image` is `size` bytes of texels in console order, in any memory, and is not read after the
 * return. The structure's `address` is then an offset into it, and all round it are zeros. With a
 * NULL image, the address is in RDRAM. */

/* Resets segments, status, matrix and render mode, and chooses the generation. */
HTX_API htx_status htx_begin_task(htx_context *context, htx_generation generation);

/* Any command that does not call, branch, end a list or load a microcode. */
HTX_API htx_status htx_run_command(htx_context *context, htx_gfx command);

HTX_API htx_status htx_bg_rect_1cyc(htx_context *context, const htx_bg *bg, const void *image,
                                    size_t size);
HTX_API htx_status htx_bg_rect_copy(htx_context *context, const htx_bg *bg, const void *image,
                                    size_t size);
HTX_API htx_status htx_obj_load_txtr(htx_context *context, const htx_texture *texture,
                                     const void *image, size_t size);
HTX_API htx_status htx_obj_rectangle(htx_context *context, const htx_sprite *sprite);
HTX_API htx_status htx_obj_rectangle_r(htx_context *context, const htx_sprite *sprite);
HTX_API htx_status htx_obj_sprite(htx_context *context, const htx_sprite *sprite);
HTX_API void htx_obj_matrix(htx_context *context, const htx_matrix *matrix);
HTX_API void htx_obj_sub_matrix(htx_context *context, const htx_sub_matrix *sub);
HTX_API void htx_obj_render_mode(htx_context *context, uint32_t flags);

/* SelectDL's test. *selected is set if the status did not match, and now does: the caller should
 * then draw what the other list would have. */
HTX_API htx_status htx_select_dl(htx_context *context, uint32_t sid, uint32_t flag, uint32_t mask,
                                 bool *selected);

#ifdef __cplusplus
}
#endif
#endif
