/* What a shared library defines so that the halftexel command can time and check an outside
 * renderer with --peer. libhalftexel has none of these: see halftexel-peer(3).
 *
 * They are called on one thread, and there is one renderer for each library. */
#ifndef HALFTEXEL_PEER_H
#define HALFTEXEL_PEER_H

#include <halftexel/video.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Goes to the power-on state, to draw on this memory from now on. RDRAM is host-endian 32-bit
 * words. `hidden` has one byte, 0 to 3, for each halfword, at address >> 1. The caller sets both,
 * and may change them between calls. Returns false on failure. */
HTX_API bool htx_peer_reset(void *rdram, uint8_t *hidden, size_t rdram_size);

/* Runs whole RDP commands, and returns once they are drawn. This is what is timed. */
HTX_API void htx_peer_run(const uint32_t *words, size_t count);

/* --- The rest are optional --- */

/* For a renderer that keeps hidden bits of its own, which a reset makes zero: copy `count` of them,
 * from index `first`, to `hidden` or from it. */
HTX_API void htx_peer_give_hidden(size_t first, size_t count);
HTX_API void htx_peer_take_hidden(size_t first, size_t count);

/* Copies TMEM's 4,096 bytes in console order, so that a wrong load is caught where it happens. */
HTX_API void htx_peer_give_tmem(uint8_t *bytes);

/* Scans out one field, to be timed. The picture is the renderer's to keep. */
HTX_API void htx_peer_scanout(const uint32_t registers[HTX_VI_REGISTER_COUNT]);

#ifdef __cplusplus
}
#endif
#endif
