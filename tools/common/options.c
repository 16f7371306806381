/* One table of a subcommand's options gives both getopt_long's and the help. */
#include "tools/common/common.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { OPTIONS_MAX = 32, FIRST_LONG = 256 };

uint32_t parse_number(const char *what, const char *text, uint32_t least, uint32_t most)
{
    char *end = NULL;
    unsigned long long value = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    if (!isdigit((unsigned char)*text) || *end || value < least || value > most)
        die("%s must be a number from %u to %u, not '%s'", what, least, most, text);
    return (uint32_t)value;
}

size_t parse_choice(const char *what, const char *text, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(text, names[i]) == 0)
            return i;
    complain("%s", names[0]);
    for (size_t i = 1; i < count; i++)
        complain("%s%s%s", complaint(), i + 1 < count ? ", " : " or ", names[i]);
    die("%s must be %s, not '%s'", what, complaint(), text);
}

bool has_suffix(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    return length >= strlen(suffix) && strcasecmp(text + length - strlen(suffix), suffix) == 0;
}

static _Noreturn void help(const char *command, const usage *form, const option_spec *specs,
                           size_t count)
{
    print("usage: halftexel %s%s %s\n\n%s%s", command, count ? " [OPTION]..." : "", form->operands,
          form->description, count ? "\n" : "");
    for (size_t i = 0; i < count; i++) {
        const option_spec *spec = &specs[i];
        char *names = format_text("%s %s", spec->name, spec->value_name ? spec->value_name : "");
        if (spec->letter)
            print("  -%c, --%-18s %s\n", spec->letter, names, spec->help);
        else
            print("      --%-18s %s\n", names, spec->help);
        free(names);
    }
    _Exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_TROUBLE);
}

static uint32_t find_choice(const option_spec *spec, const char *value)
{
    const char *name = spec->value_name;
    for (uint32_t index = 0; name && *name; index++) {
        size_t length = strcspn(name, "|");
        if (length == strlen(value) && strncasecmp(name, value, length) == 0)
            return index;
        name += length + (name[length] == '|');
    }
    die("--%s must be one of %s, not '%s'", spec->name, spec->value_name, value);
}

static void store(const option_spec *spec, const char *value)
{
    if (spec->flag) {
        *spec->flag = true;
    } else if (spec->text) {
        *spec->text = value;
    } else if (spec->choice) {
        *spec->choice = find_choice(spec, value);
    } else if (spec->list) {
        text_list *list = spec->list;
        list->items = reallocate(list->items, (list->count + 1) * sizeof *list->items);
        list->items[list->count++] = value;
    } else {
        char *what = format_text("--%s", spec->name);
        *spec->number = parse_number(what, value, spec->least, spec->most);
        free(what);
    }
}

char **parse_options(int argc, char **argv, const usage *form, const option_spec *specs,
                     size_t count)
{
    struct option longs[OPTIONS_MAX + 2] = {{"help", no_argument, NULL, 'h'}};
    char letters[2 * OPTIONS_MAX + 3] = ":h";
    for (size_t i = 0; i < count && i < OPTIONS_MAX; i++) {
        const option_spec *spec = &specs[i];
        int code = spec->letter ? spec->letter : FIRST_LONG + (int)i;
        longs[i + 1] = (struct option){spec->name, spec->value_name != NULL, NULL, code};
        letters[strlen(letters)] = spec->letter;
        if (spec->letter && spec->value_name)
            letters[strlen(letters)] = ':';
    }

    const char *command = argv[0];
    for (int code = 0; (code = getopt_long(argc, argv, letters, longs, NULL)) != -1;) {
        if (code == 'h')
            help(command, form, specs, count);
        if (code == ':')
            die("%s needs a value", argv[optind - 1]);
        if (code == '?' && optopt > 0 && optopt < FIRST_LONG)
            die("unknown option -%c; try 'halftexel %s --help'", optopt, command);
        if (code == '?')
            die("unknown option %s; try 'halftexel %s --help'", argv[optind - 1], command);
        for (size_t i = 0; i < count; i++)
            if (longs[i + 1].val == code)
                store(&specs[i], optarg);
    }
    if (argc - optind < form->least)
        die("%s needs %s; try 'halftexel %s --help'", command, form->operands, command);
    if (argc - optind > form->most)
        die("%s does not expect '%s'; try 'halftexel %s --help'", command,
            argv[optind + form->most], command);
    for (int i = optind; i < argc; i++)
        protect_input(argv[i]);
    return argv + optind;
}
