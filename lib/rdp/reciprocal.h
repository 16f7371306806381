/* The perspective divider's ROM: 2^20 / (64 + i), rounded, for i from 0 to 64. */
#ifndef HTX_RDP_RECIPROCAL_H
#define HTX_RDP_RECIPROCAL_H

/* The chip has entry 6 rounded the wrong way. */
#define RECIPROCAL(i) (((1 << 21) / (64 + (i)) + 1) / 2 - ((i) == 6))

/* rule(0), rule(1) ... rule(63) */
#define EIGHT_OF(rule, i)                                                                          \
    rule(i), rule((i) + 1), rule((i) + 2), rule((i) + 3), rule((i) + 4), rule((i) + 5),            \
        rule((i) + 6), rule((i) + 7)
#define SIXTY_FOUR_OF(rule)                                                                        \
    EIGHT_OF(rule, 0), EIGHT_OF(rule, 8), EIGHT_OF(rule, 16), EIGHT_OF(rule, 24),                  \
        EIGHT_OF(rule, 32), EIGHT_OF(rule, 40), EIGHT_OF(rule, 48), EIGHT_OF(rule, 56)

#endif
