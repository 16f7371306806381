/* Hints to the compiler. */
#ifndef HTX_BASE_HINTS_H
#define HTX_BASE_HINTS_H

#define USUALLY(condition) __builtin_expect(!!(condition), 1)
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define INLINE static inline __attribute__((always_inline))

/* The same pointer, but not to the compiler. GCC otherwise works an address out again at each use,
 * or keeps all that it has made from one, and runs out of registers. */
INLINE void *afresh(void *pointer)
{
    __asm__("" : "+r"(pointer));
    return pointer;
}

#endif
