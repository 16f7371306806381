/* The picture on the screen and in screenshots. With no display, the window has a size and nothing
 * else. */
#ifndef HTX_MUPEN64PLUS_WINDOW_H
#define HTX_MUPEN64PLUS_WINDOW_H

#include "core.h"
#include "painter.h"

/* Fails only on a bad size. */
bool window_open(const settings *chosen);
void window_close(void);

/* Draws in the back buffer. */
void window_draw(const picture *shown);
void window_swap(void);

/* Gives the window's size and, unless `rgb` is NULL, its pixels from the bottom row up. */
void window_read(const picture *shown, uint8_t *rgb, int *width, int *height);

#endif
