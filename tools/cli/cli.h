#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "tools/common/common.h"

/* clang-format off */
#define HTML_OPTION(path) {"html", "FILE", "write a page to look at in a browser", .text = (path)}
/* clang-format on */

/* The subcommands. argv[0] is the subcommand's name. */
int backends_main(int argc, char **argv);
int bench_main(int argc, char **argv);
int diff_main(int argc, char **argv);
int explain_main(int argc, char **argv);
int fuzz_main(int argc, char **argv);
int list_main(int argc, char **argv);
int lower_main(int argc, char **argv);
int reduce_main(int argc, char **argv);
int render_main(int argc, char **argv);
int texture_main(int argc, char **argv);
int verify_main(int argc, char **argv);

#endif
