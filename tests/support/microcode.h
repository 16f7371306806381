/* Real microcode, from a folder of the user's: NAME.text and NAME.data for each build, and
 * rspboot.text, all in the console's byte order. The project has none of it. */
#ifndef TESTS_SUPPORT_MICROCODE_H
#define TESTS_SUPPORT_MICROCODE_H

#include <halftexel/task.h>
#include <stdio.h>

enum { MICROCODE_FILE_MAX = 8192 };

/* Returns the file's size, or 0 after a message. */
static inline uint32_t stage_microcode_file(htx_context *context, const char *folder,
                                            const char *name, const char *suffix, uint32_t address)
{
    char path[4096];
    uint8_t bytes[MICROCODE_FILE_MAX];
    (void)snprintf(path, sizeof path, "%s/%s.%s", folder, name, suffix);
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return 0;
    }
    size_t size = fread(bytes, 1, sizeof bytes, file);
    (void)fclose(file);
    return htx_write_rdram(context, address, bytes, size) == HTX_OK ? (uint32_t)size : 0;
}

#endif
