/* The equivalence run as a plain program: it needs only libc, so it runs under qemu-user. */
#define _POSIX_C_SOURCE 200809L
#include "tools/generator/generator.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] = "usage: equivalence [-n CASES] [-s SEED] [-f FIRST] [-c ONLY_CASE] [-b "
                            "BACKEND] [-m MIB] [-p]\n";

static gen_report report;

static void name_the_case(int signal_number)
{
    char line[] = "crashed in case                     \n";
    char *digit = line + sizeof line - 2;
    uint64_t number = report.number;
    do
        *--digit = (char)('0' + number % 10);
    while (number /= 10);
    if (signal(signal_number, SIG_DFL) != SIG_ERR &&
        write(STDERR_FILENO, line, sizeof line - 1) > 0)
        (void)raise(signal_number);
}

static bool write_file(void *file, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size;
}

static void save_failure(const gen_options *options)
{
    char path[64];
    (void)snprintf(path, sizeof path, "failure-%" PRIu64 "-%" PRIu64 ".rdp", options->seed,
                   report.number);
    FILE *file = fopen(path, "wb");
    bool saved =
        file && gen_record_case(options, report.number, &(htx_writer){write_file, file}) == HTX_OK;
    saved = file && fclose(file) == 0 && saved;
    (void)fprintf(stderr, "%s %s\n", saved ? "saved" : "cannot save", path);
}

int main(int argc, char **argv)
{
    gen_options options = {.seed = 1, .cases = 6000};
    for (int option; (option = getopt(argc, argv, "n:s:f:c:b:m:p")) != -1;) {
        uint64_t number = optarg ? strtoull(optarg, NULL, 0) : 0;
        switch (option) {
        case 'n': options.cases = number; break;
        case 's': options.seed = number; break;
        case 'c': options.cases = 1; __attribute__((fallthrough));
        case 'f': options.first = number; break;
        case 'b': options.backend = htx_backend_named(optarg ? optarg : ""); break;
        case 'm': options.rdram_size = (size_t)number << 20; break;
        case 'p': options.portable = true; break;
        default: (void)fputs(usage, stderr); return GEN_TROUBLE;
        }
    }
    (void)signal(SIGSEGV, name_the_case);

    gen_verdict verdict = gen_compare(&options, &report);
    gen_print_report(&report, stdout);
    (void)fflush(stdout);
    if (verdict != GEN_SAME)
        (void)fprintf(stderr, "%s\n", report.message);
    if (verdict == GEN_DIFFERENT)
        save_failure(&options);
    return (int)verdict;
}
