#include "tools/common/loaded.h"

#include <zlib.h>

static ptrdiff_t read_gzip(void *file, void *bytes, size_t size)
{
    return gzread(file, bytes, (unsigned)size);
}

bool load_capture(const char *path, loaded_capture *capture)
{
    gzFile file = gzopen(path, "rb"); /* if NULL, the first read fails */
    bool sound = read_capture(read_gzip, file, capture);
    (void)gzclose(file);
    return sound;
}
