/* The S2DEX manual's rules, for list's warnings. */
#ifndef CLI_DESCRIBE_RULES_H
#define CLI_DESCRIBE_RULES_H

#include "tools/cli/describe/describe.h"

enum { TMEM_WORDS = HTX_TMEM_SIZE / 8 };

/* Zero, but for `broken`. */
typedef struct rule_checker {
    void (*broken)(void *user, const char *rule, const char *text);
    void *user;
    htx_texture loaded[TMEM_WORDS]; /* what last filled each word of TMEM */
    uint32_t render_mode;
} rule_checker;

/* Call these before the context carries the command out. */
void check_list_command(rule_checker *checker, htx_context *context, const list_command *command);
void check_rdp_command(rule_checker *checker, htx_context *context, const uint32_t *words);

#endif
