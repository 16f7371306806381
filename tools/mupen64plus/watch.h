/* Finding the CPU's writes, which the core does not report.
 *
 * The RDP keeps coverage and depth slopes in RDRAM's hidden bits, and a write by the CPU replaces
 * them. So we keep a copy of each page as the RDP left it. Before the hidden bits are next needed,
 * any halfword that differs from the copy was written by the CPU. */
#ifndef HTX_MUPEN64PLUS_WATCH_H
#define HTX_MUPEN64PLUS_WATCH_H

#include <halftexel/halftexel.h>

typedef struct watch watch;

/* NULL if there is no memory. Release it with free(). */
watch *watch_create(htx_context *context);

/* Call with all RDP words, 64 bits at a time or more, before they are drawn. From then on, changes
 * in the images that they draw to are the RDP's. */
void watch_commands(watch *self, const uint32_t *words, size_t count);

/* Waits for the RDP. From now on, all changes are the CPU's. */
void watch_end_drawing(watch *self);

/* Brings a range's hidden bits up to date. It may run past the end of RDRAM. */
void watch_refresh(watch *self, uint32_t address, uint32_t size);

#endif
