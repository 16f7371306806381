#include "tools/cli/peer.h"
#include "tools/cli/cli.h"

#include <stdlib.h>
#include <string.h>

static peer *loaded;

/* ISO C has no cast from a data pointer to a function. */
static bool find_function(const peer *outside, const char *name, void *function)
{
    void *symbol = find_symbol(outside->library, name);
    memcpy(function, &symbol, sizeof symbol);
    return symbol != NULL;
}

peer *load_peer(const char *path)
{
    peer *outside = allocate(sizeof *outside);
    const char *why = NULL;
    protect_input(path);
    outside->library = open_library(path, &why);
    if (!outside->library)
        die("cannot load the peer: %s", why);
    for (const peer *other = loaded; other; other = other->next)
        if (other->library == outside->library)
            die("%s: one library cannot be two renderers; give a copy of it", path);
    outside->next = loaded;
    loaded = outside;
    if (!find_function(outside, "htx_peer_reset", &outside->reset) ||
        !find_function(outside, "htx_peer_run", &outside->run))
        die("%s: a peer must define htx_peer_reset and htx_peer_run; see halftexel-peer(3)", path);
    find_function(outside, "htx_peer_give_hidden", &outside->give_hidden);
    find_function(outside, "htx_peer_take_hidden", &outside->take_hidden);
    find_function(outside, "htx_peer_give_tmem", &outside->give_tmem);
    find_function(outside, "htx_peer_scanout", &outside->scanout);
    return outside;
}

void unload_peer(peer *outside)
{
    if (!outside)
        return;
    peer **link = &loaded;
    while (*link != outside)
        link = &(*link)->next;
    *link = outside->next;
    close_library(outside->library);
    free(outside);
}
