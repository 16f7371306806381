/* Running S2DEX: display lists with no OSTask, and direct calls. task.h has tasks, their limits
 * and the sink.
 *
 * As with htx_submit(), other threads may go on drawing until a full sync or htx_finish(). */
#ifndef HALFTEXEL_S2DEX_H
#define HALFTEXEL_S2DEX_H

#include <halftexel/task.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Runs a fresh task from the list at this physical address. After an error, the commands before the
 * faulty one have been drawn. A command that would lock the RDP up is skipped, as in htx_submit().
 *
 * HTX_OTHER_UCODE means that the list loaded another microcode: see htx_get_task_state(). */
HTX_API htx_status htx_run_display_list(htx_context *context, htx_generation generation,
                                        uint32_t address);

/* --- For emulators that run other microcodes themselves --- */

/* Goes by the first banner in a microcode's data, at this physical address. Only versions 1.07 and
 * 2.08 count as S2DEX, since others differ. htx_run_task() runs them all. */
HTX_API htx_generation htx_identify_ucode(htx_context *context, uint32_t data, uint32_t data_size);

/* Takes a list over from the host's microcode, after its G_LOAD_UCODE to S2DEX. What that
 * generation does not keep across a swap is reset, whatever `state` holds. */
HTX_API htx_status htx_resume_task(htx_context *context, htx_generation generation,
                                   const htx_task_state *state);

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
