#include "example.h"

#include "tools/common/common.h"

#include <stdio.h>
#include <stdlib.h>

int example_usage(const char *form)
{
    (void)fprintf(stderr, "usage: %s\n", form);
    return EXIT_TROUBLE;
}

int example_run(htx_status (*draw)(htx_context *context, const htx_image *screen), htx_image screen,
                const char *path)
{
    htx_context *context = NULL;
    htx_status status = htx_create(&(htx_desc){0}, &context);
    if (status != HTX_OK)
        die("%s", htx_status_text(status));
    picture frame = new_picture(screen.width, screen.height);
    status = draw(context, &screen);
    if (status == HTX_OK)
        status = htx_read_rgba8(context, &screen, frame.pixels, (size_t)4 * screen.width);
    if (status != HTX_OK)
        die("%s: %s", htx_status_text(status), htx_message(context));
    write_png(path, &frame);
    free(frame.pixels);
    htx_destroy(context);
    return EXIT_SUCCESS;
}
