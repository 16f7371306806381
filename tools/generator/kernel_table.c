/* One row for each kernel case. docs/kernels.md says how to add one. */
#include "tools/generator/kernel_cases.h"

const uint32_t span_lengths[SPAN_LENGTH_COUNT] = {8, 32, 128, 320, STRIP_WIDTH};

enum {
    FILL = HTX_MODE_FILL,
    COPY = HTX_MODE_COPY,
    BILERP = HTX_MODE_BILERP,
    KEY_ON = HTX_MODE_CHROMA_KEY,
    WORLD = HTX_MODE_BILERP | HTX_MODE_PERSPECTIVE | HTX_MODE_COLOR_DITHER_BAYER,
    WORLD2 = WORLD | HTX_MODE_2CYCLE,
    MIPMAP = WORLD2 | HTX_MODE_LOD
};

/* Render modes, named after the manual's. */
#define KEYED HTX_RENDER_ALPHA_COMPARE
#define OPAQUE (PASS | FORCE)
#define XLU (OVER | FORCE | READ | HTX_RENDER_COVERAGE_FULL)
#define ADD (BLEND(PIXEL, FOG, MEMORY, ONE) | FORCE | READ | HTX_RENDER_COVERAGE_SAVE)
#define TEX_EDGE (OPAQUE | AA | EDGES | CUT_OUT)
#define AA_OPA (SMOOTH | AA | EDGES | READ)
#define AA_TEX_TERR (OVER | AA | EDGES | CUT_OUT | READ)
#define AA_XLU (OVER | FORCE | AA | READ | ON_WRAP)
#define ZB_OPA (AA_OPA | TEST | UPDATE)
#define ZB_TEX_EDGE (ZB_OPA | CUT_OUT)
#define ZB_XLU (AA_XLU | TEST | HTX_RENDER_DEPTH_TRANSLUCENT)
#define THEN_OPA(first) ((ZB_OPA ^ SMOOTH) | SMOOTH >> 2 | (first))

/* clang-format off */
#define RGBA16 {HTX_RGBA, HTX_16BIT}
#define RGBA32 {HTX_RGBA, HTX_32BIT}
#define YUV16 {HTX_YUV, HTX_16BIT}
#define CI4 {HTX_CI, HTX_4BIT}
#define CI8 {HTX_CI, HTX_8BIT}
#define IA4 {HTX_IA, HTX_4BIT}
#define IA8 {HTX_IA, HTX_8BIT}
#define IA16 {HTX_IA, HTX_16BIT}
#define I4 {HTX_I, HTX_4BIT}
#define I8 {HTX_I, HTX_8BIT}

#define EACH_FORMAT(name, shape, modes) \
    {name "-rgba16", shape, RGBA16, modes, OPAQUE, TEXEL, HTX_16BIT}, \
    {name "-rgba32", shape, RGBA32, modes, OPAQUE, TEXEL, HTX_16BIT}, \
    {name "-yuv16",  shape, YUV16,  modes, OPAQUE, TEXEL, HTX_16BIT}, \
    {name "-ia4",    shape, IA4,    modes, OPAQUE, TEXEL, HTX_16BIT}, \
    {name "-ia8",    shape, IA8,    modes, OPAQUE, TEXEL, HTX_16BIT}, \
    {name "-ia16",   shape, IA16,   modes, OPAQUE, TEXEL, HTX_16BIT}, \
    {name "-i4",     shape, I4,     modes, OPAQUE, TEXEL, HTX_16BIT}, \
    {name "-i8",     shape, I8,     modes, OPAQUE, TEXEL, HTX_16BIT}, \
    {name "-ci4",    shape, CI4,    modes, OPAQUE, TEXEL, HTX_16BIT}, \
    {name "-ci8",    shape, CI8,    modes, OPAQUE, TEXEL, HTX_16BIT}, \
    {name "-ci4-ia", shape, CI4,    (modes) | HTX_MODE_TLUT_IA, OPAQUE, TEXEL, HTX_16BIT}, \
    {name "-ci8-ia", shape, CI8,    (modes) | HTX_MODE_TLUT_IA, OPAQUE, TEXEL, HTX_16BIT}

const kernel_case kernel_cases[] = {
    /* name                shape       texels  modes   render          combiner    image */
    {"load-block-rgba16",  BLOCK_ROWS, RGBA16, 0,      0,              TEXEL,      HTX_16BIT},
    {"load-block-rgba32",  BLOCK_ROWS, RGBA32, 0,      0,              TEXEL,      HTX_16BIT},
    {"load-block-yuv16",   BLOCK_ROWS, YUV16,  0,      0,              TEXEL,      HTX_16BIT},
    {"load-tile-ci8",      TILE_ROWS,  CI8,    0,      0,              TEXEL,      HTX_16BIT},
    {"load-tile-rgba16",   TILE_ROWS,  RGBA16, 0,      0,              TEXEL,      HTX_16BIT},
    {"load-tile-rgba32",   TILE_ROWS,  RGBA32, 0,      0,              TEXEL,      HTX_16BIT},
    {"load-tile-yuv16",    TILE_ROWS,  YUV16,  0,      0,              TEXEL,      HTX_16BIT},
    {"load-tlut",          PALETTE,    RGBA16, 0,      0,              TEXEL,      HTX_16BIT},

    {"fill-8",             RECTANGLE,  RGBA16, FILL,   0,              TEXEL,      HTX_8BIT},
    {"fill-16",            RECTANGLE,  RGBA16, FILL,   0,              TEXEL,      HTX_16BIT},
    {"fill-32",            RECTANGLE,  RGBA16, FILL,   0,              TEXEL,      HTX_32BIT},
    {"copy-rgba16",        RECTANGLE,  RGBA16, COPY,   0,              TEXEL,      HTX_16BIT},
    {"copy-ci4",           RECTANGLE,  CI4,    COPY,   0,              TEXEL,      HTX_16BIT},
    {"copy-ci8",           RECTANGLE,  CI8,    COPY,   0,              TEXEL,      HTX_16BIT},
    {"copy-keyed-rgba16",  RECTANGLE,  RGBA16, COPY,   KEYED,          TEXEL,      HTX_16BIT},
    {"copy-keyed-ci4",     RECTANGLE,  CI4,    COPY,   KEYED,          TEXEL,      HTX_16BIT},
    {"copy-keyed-ci8",     RECTANGLE,  CI8,    COPY,   KEYED,          TEXEL,      HTX_16BIT},
    {"copy-i8-to-8",       RECTANGLE,  I8,     COPY,   0,              TEXEL,      HTX_8BIT},
    {"copy-yuv16",         RECTANGLE,  YUV16,  COPY,   0,              TEXEL,      HTX_16BIT},
    {"copy-scaled",        SCALED,     RGBA16, COPY,   0,              TEXEL,      HTX_16BIT},
    {"copy-rotated",       ROTATED,    RGBA16, COPY,   0,              TEXEL,      HTX_16BIT},

    EACH_FORMAT("point",          RECTANGLE, 0),
    EACH_FORMAT("scaled-point",   SCALED,    0),
    EACH_FORMAT("scaled-bilerp",  SCALED,    BILERP),
    EACH_FORMAT("rotated-point",  ROTATED,   0),
    EACH_FORMAT("rotated-bilerp", ROTATED,   BILERP),

    {"alpha-compare",      RECTANGLE,  CI8,    0,      OPAQUE | KEYED, TEXEL,      HTX_16BIT},
    {"chroma-key",         RECTANGLE,  RGBA16, KEY_ON, XLU,            TINTED,     HTX_16BIT},
    {"text",               RECTANGLE,  IA4,    0,      XLU,            TINTED,     HTX_16BIT},
    {"xlu",                SCALED,     RGBA32, BILERP, XLU,            TINTED,     HTX_16BIT},
    {"additive",           SCALED,     RGBA32, BILERP, ADD,            TINTED,     HTX_16BIT},
    {"xlu-to-32",          SCALED,     RGBA32, BILERP, XLU,            TINTED,     HTX_32BIT},
    {"xlu-to-8",           SCALED,     I8,     BILERP, XLU,            TINTED,     HTX_8BIT},
    {"tex-edge",           ROTATED,    RGBA16, BILERP, TEX_EDGE,       TEXEL,      HTX_16BIT},
    {"aa-opa",             ROTATED,    RGBA16, BILERP, AA_OPA,         TEXEL,      HTX_16BIT},
    {"aa-tex-terr",        ROTATED,    RGBA16, BILERP, AA_TEX_TERR,    TEXEL,      HTX_16BIT},
    {"aa-xlu",             ROTATED,    IA16,   BILERP, AA_XLU,         TEXEL,      HTX_16BIT},
    {"next-texel",         SCALED,     RGBA16, BILERP, OPAQUE,         NEXT_TEXEL, HTX_16BIT},

    {"shaded",             ROTATED,    RGBA16, 0,      OPAQUE,         SHADED,     HTX_16BIT},
    {"shaded-depth",       ROTATED,    RGBA16, 0,      ZB_OPA,         SHADED,     HTX_16BIT},
    {"world",              ROTATED,    RGBA16, WORLD,  ZB_OPA,         MODULATED,  HTX_16BIT},
    {"world-to-32",        ROTATED,    RGBA16, WORLD,  ZB_OPA,         MODULATED,  HTX_32BIT},
    {"world-tex-edge",     ROTATED,    RGBA16, WORLD,  ZB_TEX_EDGE,    MODULATED,  HTX_16BIT},
    {"world-xlu",          ROTATED,    IA16,   WORLD,  ZB_XLU,         MODULATED,  HTX_16BIT},
    {"world-fog",          ROTATED,    RGBA16, WORLD2, THEN_OPA(FOG),  MODULATED,  HTX_16BIT},
    {"world-memory-first", ROTATED,    RGBA16, WORLD2, THEN_OPA(OVER), MODULATED,  HTX_16BIT},
    {"world-mipmap",       ROTATED,    RGBA16, MIPMAP, THEN_OPA(PASS), MIPMAPPED,  HTX_16BIT},
    {"mesh-shaded",        MESH,       RGBA16, 0,      ZB_OPA,         SHADED,     HTX_16BIT},
    {"mesh-fog-ci4",       MESH,       CI4,    WORLD2, THEN_OPA(FOG),  MODULATED,  HTX_16BIT},
    {"recurrent",          ROTATED,    RGBA16, WORLD,  ZB_OPA,         RECURRENT,  HTX_16BIT},
};
/* clang-format on */

const size_t kernel_case_count = COUNT_OF(kernel_cases);
