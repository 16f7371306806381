/* Sets of RDRAM pages, for those who follow changes to memory without searching all of it. */
#ifndef HTX_RDP_PAGES_H
#define HTX_RDP_PAGES_H

#include <halftexel/halftexel.h>

enum { HTX_PAGE_SIZE = 4096, HTX_PAGE_COUNT = HTX_RDRAM_MAX / HTX_PAGE_SIZE };

typedef struct htx_pages {
    uint64_t bits[HTX_PAGE_COUNT / 64];
} htx_pages;

/* Addresses wrap at 16 MiB, and those past the largest RDRAM are left out. */
void htx_add_pages(htx_pages *pages, uint32_t address, uint32_t size);

void htx_merge_pages(htx_pages *pages, const htx_pages *more);

static inline bool has_page(const htx_pages *pages, uint32_t address)
{
    uint32_t page = address / HTX_PAGE_SIZE;
    return pages->bits[page / 64] >> page % 64 & 1;
}

/* Removes the lowest page and gives its address, or false. None may be below *address. */
bool htx_take_page(htx_pages *pages, uint32_t *address);

#endif
