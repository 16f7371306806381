#include "tests/fuzz/fuzz.h"

#include "tools/generator/builder.h"

enum { PIXELS_MAX = 4096, PIECES_OF_WORK_MAX = 24 };

void violated(const char *what)
{
    (void)fprintf(stderr, "violated: %s\n", what);
    abort();
}

gen_case *blank_case(void)
{
    static gen_case blank, made;
    if (!blank.memory[0]) {
        builder dice = {0};
        for (size_t i = 0; i < COUNT_OF(blank.memory); i++)
            blank.memory[i] = any(&dice);
        for (size_t i = 0; i < sizeof blank.hidden; i++)
            blank.hidden[i] = (uint8_t)below(&dice, 4);
    }
    made = blank;
    return &made;
}

static bool limit_rows(uint32_t *command, uint32_t rows)
{
    uint32_t bottom = (command[0] & 0xFFF) + 4 * rows;
    if ((command[1] & 0xFFF) <= bottom)
        return false;
    command[1] = (command[1] & ~0xFFFU) | bottom;
    return true;
}

bool limit_scissor(uint32_t *command)
{
    return (command[0] >> 24 & 63) == HTX_OP_SET_SCISSOR &&
           limit_rows(command, PIXELS_MAX / ((command[1] >> 14 & 1023) + 16));
}

/* Keeps about four times what TMEM holds. */
static bool limit_load(uint32_t *command)
{
    uint32_t texels = ((command[1] >> 14 & 1023) - (command[0] >> 14 & 1023) + 1) & 0xFFF;
    return (command[0] >> 24 & 63) == HTX_OP_LOAD_TILE &&
           limit_rows(command, 2 * PIXELS_MAX / (texels + 16));
}

static bool is_work(uint32_t word)
{
    uint32_t opcode = word >> 24 & 63;
    return htx_command_length(word) > 2 || opcode == HTX_OP_FILL_RECTANGLE ||
           opcode == HTX_OP_LOAD_TILE || opcode == HTX_OP_LOAD_BLOCK;
}

bool limit_work(gen_case *made)
{
    bool limited = false;
    size_t at = 0;
    for (size_t pieces = 0; at < made->count && pieces < PIECES_OF_WORK_MAX;) {
        size_t length = htx_command_length(made->words[at]);
        if (length > made->count - at)
            break;
        limited |= limit_scissor(made->words + at) || limit_load(made->words + at);
        pieces += is_work(made->words[at]);
        at += length;
    }
    limited |= at < made->count;
    made->count = at;
    return limited;
}

void compare_back_ends(const gen_case *made)
{
    static gen_report report;
    static gen_checker *checker;
    if (!checker)
        checker = gen_open_checker(&(gen_options){0}, &report);
    report.number = 1; /* the same choice of layouts for every input */
    if (!checker || gen_check(checker, made) != GEN_SAME)
        violated(report.message);
}
