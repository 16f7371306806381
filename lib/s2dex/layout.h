/* The structures as they lie in RDRAM, read from 32-bit words. Their writers are in
 * lib/structures.c. */
#ifndef HTX_S2DEX_LAYOUT_H
#define HTX_S2DEX_LAYOUT_H

#include "lib/base/bits.h"

#include <halftexel/gs2dex.h>

static inline uint16_t high_half(uint32_t word)
{
    return (uint16_t)(word >> 16);
}

static inline uint16_t low_half(uint32_t word)
{
    return (uint16_t)word;
}

static inline htx_bg unpack_bg(const uint32_t words[HTX_BG_SIZE / 4])
{
    return (htx_bg){
        .image_x_10_5 = high_half(words[0]),
        .image_w_10_2 = low_half(words[0]),
        .frame_x_10_2 = (int16_t)high_half(words[1]),
        .frame_w_10_2 = low_half(words[1]),
        .image_y_10_5 = high_half(words[2]),
        .image_h_10_2 = low_half(words[2]),
        .frame_y_10_2 = (int16_t)high_half(words[3]),
        .frame_h_10_2 = low_half(words[3]),
        .address = words[4],
        .load = high_half(words[5]),
        .format = (uint8_t)(words[5] >> 8),
        .size = (uint8_t)words[5],
        .palette = high_half(words[6]),
        .flip = low_half(words[6]),
        .copy = {high_half(words[7]), low_half(words[7]), high_half(words[8]), low_half(words[8]),
                 high_half(words[9]), low_half(words[9])},
        .scale = {high_half(words[7]), low_half(words[7]), (int32_t)words[8]},
    };
}

static inline htx_sprite unpack_sprite(const uint32_t words[HTX_SPRITE_SIZE / 4])
{
    return (htx_sprite){
        .x_10_2 = (int16_t)high_half(words[0]),
        .scale_w_5_10 = low_half(words[0]),
        .image_w_10_5 = high_half(words[1]),
        .y_10_2 = (int16_t)high_half(words[2]),
        .scale_h_5_10 = low_half(words[2]),
        .image_h_10_5 = high_half(words[3]),
        .stride = high_half(words[4]),
        .tmem = low_half(words[4]),
        .format = (uint8_t)(words[5] >> 24),
        .size = (uint8_t)(words[5] >> 16),
        .palette = (uint8_t)(words[5] >> 8),
        .flags = (uint8_t)words[5],
    };
}

static inline htx_sub_matrix unpack_sub_matrix(const uint32_t words[HTX_SUB_MATRIX_SIZE / 4])
{
    return (htx_sub_matrix){(int16_t)high_half(words[0]), (int16_t)low_half(words[0]),
                            high_half(words[1]), low_half(words[1])};
}

static inline htx_matrix unpack_matrix(const uint32_t words[HTX_MATRIX_SIZE / 4])
{
    return (htx_matrix){(int32_t)words[0], (int32_t)words[1], (int32_t)words[2], (int32_t)words[3],
                        unpack_sub_matrix(words + 4)};
}

static inline htx_texture unpack_texture(const uint32_t words[HTX_TEXTURE_SIZE / 4])
{
    return (htx_texture){
        .type = words[0],
        .address = words[1],
        .tmem = high_half(words[2]),
        .length = low_half(words[2]),
        .rows = high_half(words[3]),
        .sid = low_half(words[3]),
        .flag = words[4],
        .mask = words[5],
    };
}

#endif
