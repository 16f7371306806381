/* Hints to the compiler. */
#ifndef HTX_BASE_HINTS_H
#define HTX_BASE_HINTS_H

#define USUALLY(condition) __builtin_expect(!!(condition), 1)
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define INLINE static inline __attribute__((always_inline))

#endif
