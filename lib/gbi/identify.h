/* Telling which build a microcode is: by the name that the host gave it, or else by a checksum of
 * its code and data. The banner decides only where memory holds no code. */
#ifndef HTX_GBI_IDENTIFY_H
#define HTX_GBI_IDENTIFY_H

#include "lib/base/archive.h"
#include "lib/gbi/build.h"
#include "lib/gbi/output.h"

typedef struct htx_named {
    uint32_t text;
    char name[HTX_MICROCODE_NAME_SIZE]; /* empty in a free slot */
} htx_named;

enum { HTX_FAMILIES_MAX = 2 };

/* The builds that the HLE has, and the host's names. */
typedef struct htx_catalog {
    size_t family_count;
    const htx_family *families[HTX_FAMILIES_MAX];
    void *states[HTX_FAMILIES_MAX];
    htx_named named[HTX_NAMED_MICROCODES_MAX];
} htx_catalog;

/* Where a microcode is. */
typedef struct htx_microcode {
    uint32_t text, data, data_size;
} htx_microcode;

/* `build` is NULL if the HLE has none that fits. */
typedef struct htx_identity {
    const htx_build *build;
    size_t family;
} htx_identity;

htx_identity htx_identify(const htx_catalog *catalog, htx_output *output, htx_microcode code);
htx_identity htx_identify_by_banner(const htx_catalog *catalog, htx_output *output, uint32_t data,
                                    uint32_t data_size);

/* Whether anything but zeros starts at this address. */
bool htx_holds_code(htx_output *output, uint32_t address);

/* The host's name for the microcode there, or NULL. */
const char *htx_name_at(const htx_catalog *catalog, uint32_t text);

/* A NULL name frees the slot. False if there is none left. */
bool htx_give_name(htx_catalog *catalog, uint32_t text, const char *name);

void htx_names_archive(htx_catalog *catalog, htx_archive *archive, bool commit);

#endif
