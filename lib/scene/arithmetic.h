/* The little that the front ends would want of libm. Without it an embedder links nothing more, and
 * a frame does not depend on whose sine it is. */
#ifndef HTX_SCENE_ARITHMETIC_H
#define HTX_SCENE_ARITHMETIC_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A number, and small enough that a product of three is one too. */
static inline bool is_tame(float value)
{
    return __builtin_fabsf(value) <= 1e12F;
}

static inline int64_t nearest_integer(double value)
{
    return (int64_t)(value + __builtin_copysign(0.5, value));
}

/* 1 / sqrt(value) to a float's precision, for a value above zero. Halving the exponent gives a
 * guess within 4%, and each step of Newton's squares the error. */
static inline double inverse_root(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits = UINT64_C(0x5FE6EB0000000000) - bits / 2;
    double guess = 0;
    memcpy(&guess, &bits, sizeof guess);
    for (int step = 0; step < 3; step++)
        guess *= 1.5 - 0.5 * value * guess * guess;
    return guess;
}

typedef struct turn {
    double cosine, sine;
} turn;

/* For a tame angle: Taylor series about the nearest right angle, good to 1e-10. */
static inline turn turn_of(float angle)
{
    const double right_angle = 1.5707963267948966;
    int64_t quarters = nearest_integer(angle / right_angle);
    double rest = angle - (double)quarters * right_angle, cosine = 1, sine = 1;
#pragma GCC unroll 5
    for (int n = 10; n > 0; n -= 2) {
        cosine = 1 - cosine * rest * rest * (1.0 / (n * (n - 1)));
        sine = 1 - sine * rest * rest * (1.0 / (n * (n + 1)));
    }
    sine *= rest;
    const double round_the_circle[] = {cosine, -sine, -cosine, sine};
    return (turn){round_the_circle[quarters & 3], round_the_circle[(quarters + 3) & 3]};
}

#endif
