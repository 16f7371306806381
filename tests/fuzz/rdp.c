/* The input is RDP commands, in the console's byte order. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    gen_case *made = blank_case();
    made->count = size / 4 < GEN_WORDS_MAX ? size / 4 : GEN_WORDS_MAX;
    for (size_t i = 0; i < 4 * made->count; i++)
        made->words[i / 4] = made->words[i / 4] << 8 | data[i];
    limit_work(made);
    compare_back_ends(made);
    return 0;
}
