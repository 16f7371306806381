/* The halftexel command. */
#include "tools/cli/cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"render", render_main, "draw a capture, and write its frames or its memory"},
    {"lower", lower_main, "replace a capture's display lists with the RDP commands they emit"},
    {"list", list_main, "list its commands, with warnings; write a tile, depth or coverage"},
    {"explain", explain_main, "give the history of one pixel, stage by stage"},
    {"diff", diff_main, "compare renderers, captures and screenshots; name the first command"},
    {"reduce", reduce_main, "shrink a capture to what still shows a difference"},
    {"verify", verify_main, "run a folder of conformance cases"},
    {"fuzz", fuzz_main, "compare a renderer with the reference on random cases"},
    {"bench", bench_main, "time back ends and outside renderers on captures"},
    {"texture", texture_main, "turn a PNG into raw texels or a C array, or back"},
    {"backends", backends_main, "name the back ends that run here"},
};

int backends_main(int argc, char **argv)
{
    const usage form = {"", "Names the back ends that run here, one a line, slowest first.\n", 0,
                        0};
    parse_options(argc, argv, &form, NULL, 0);
    for (htx_backend backend = HTX_BACKEND_REF; backend < HTX_BACKEND_COUNT; backend++)
        if (htx_backend_available(backend))
            print("%s\n", htx_backend_name(backend));
    return EXIT_SUCCESS;
}

static int run(int argc, char **argv)
{
    if (argc < 2)
        die("no command given; try 'halftexel --help'");
    for (size_t i = 0; i < COUNT(commands); i++)
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);

    if (strcmp(argv[1], "--version") == 0) {
        print("halftexel %s\n", htx_version());
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[1], "--help") != 0 && strcmp(argv[1], "-h") != 0 &&
        strcmp(argv[1], "help") != 0)
        die("unknown command '%s'; try 'halftexel --help'", argv[1]);
    print("usage: halftexel COMMAND [ARGUMENT]...\n\n"
          "Draws the Nintendo 64's display lists and RDP commands, bit for bit.\n\n");
    for (size_t i = 0; i < COUNT(commands); i++)
        print("  %-9s %s\n", commands[i].name, commands[i].summary);
    print("\n'halftexel COMMAND --help' gives a command's options, and halftexel(1) the rest.\n");
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    prepare_process(discard_outputs);
    hold_outputs();
    int status = run(argc, argv);
    end_progress();
    release_outputs();
    if (fflush(stdout) != 0 || ferror(stdout))
        die_of_writing("standard output");
    return status;
}
