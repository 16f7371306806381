/* One row for each kernel case. docs/kernels.md says how to add one. */
#include "bench/cases.h"

const uint32_t span_lengths[SPAN_LENGTH_COUNT] = {8, 32, 128, 320, STRIP_WIDTH};

enum {
    COPY = HTX_MODE_COPY,
    BILERP = HTX_MODE_BILERP,
    WORLD = HTX_MODE_BILERP | HTX_MODE_PERSPECTIVE | HTX_MODE_COLOR_DITHER_BAYER,
    TWO = HTX_MODE_2CYCLE,
    KEYED = HTX_RENDER_ALPHA_COMPARE
};

#define OPAQUE (PASS | FORCE)
#define XLU (OVER | FORCE | READ)
#define SMOOTH_DEPTH (EDGES | AA | READ | TEST | UPDATE)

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

#define EACH_FORMAT(name, shape, modes, render) \
    {name "-rgba16", shape, RGBA16, modes, render, TEXEL, false}, \
    {name "-rgba32", shape, RGBA32, modes, render, TEXEL, false}, \
    {name "-yuv16",  shape, YUV16,  modes, render, TEXEL, false}, \
    {name "-ci4",    shape, CI4,    modes, render, TEXEL, false}, \
    {name "-ci8",    shape, CI8,    modes, render, TEXEL, false}, \
    {name "-ia4",    shape, IA4,    modes, render, TEXEL, false}, \
    {name "-ia8",    shape, IA8,    modes, render, TEXEL, false}, \
    {name "-ia16",   shape, IA16,   modes, render, TEXEL, false}, \
    {name "-i4",     shape, I4,     modes, render, TEXEL, false}, \
    {name "-i8",     shape, I8,     modes, render, TEXEL, false}

const kernel_case kernel_cases[] = {
    /* name                  shape       texels  modes          render  combiner   32-bit image */
    {"load-block-rgba16",    LOAD_BLOCK, RGBA16, 0,             0,      TEXEL,     false},
    {"load-block-rgba32",    LOAD_BLOCK, RGBA32, 0,             0,      TEXEL,     false},
    {"load-block-yuv16",     LOAD_BLOCK, YUV16,  0,             0,      TEXEL,     false},
    {"load-tile-ci8",        LOAD_TILE,  CI8,    0,             0,      TEXEL,     false},
    {"load-tile-rgba16",     LOAD_TILE,  RGBA16, 0,             0,      TEXEL,     false},
    {"load-tile-rgba32",     LOAD_TILE,  RGBA32, 0,             0,      TEXEL,     false},
    {"load-tile-yuv16",      LOAD_TILE,  YUV16,  0,             0,      TEXEL,     false},
    {"load-tlut",            LOAD_TLUT,  RGBA16, 0,             0,      TEXEL,     false},

    {"fill-16",              RECTANGLE,  RGBA16, HTX_MODE_FILL, 0,      TEXEL,     false},
    {"fill-32",              RECTANGLE,  RGBA16, HTX_MODE_FILL, 0,      TEXEL,     true},
    {"copy-rgba16",          RECTANGLE,  RGBA16, COPY,          0,      TEXEL,     false},
    {"copy-ci4",             RECTANGLE,  CI4,    COPY,          0,      TEXEL,     false},
    {"copy-ci8",             RECTANGLE,  CI8,    COPY,          0,      TEXEL,     false},
    {"copy-keyed-rgba16",    RECTANGLE,  RGBA16, COPY,          KEYED,  TEXEL,     false},
    {"copy-keyed-ci4",       RECTANGLE,  CI4,    COPY,          KEYED,  TEXEL,     false},
    {"copy-keyed-ci8",       RECTANGLE,  CI8,    COPY,          KEYED,  TEXEL,     false},

    EACH_FORMAT("point",          RECTANGLE, 0,      OPAQUE),
    EACH_FORMAT("scaled-bilerp",  SCALED,    BILERP, OPAQUE),
    EACH_FORMAT("rotated-bilerp", ROTATED,   BILERP, OPAQUE),
    {"scaled-point-rgba16",  SCALED,     RGBA16, 0,             OPAQUE, TEXEL,     false},
    {"rotated-point-rgba16", ROTATED,    RGBA16, 0,             OPAQUE, TEXEL,     false},
    {"cut-out-ci8",          RECTANGLE,  CI8,    0,     OPAQUE | KEYED, TEXEL,     false},
    {"text-ia4",             RECTANGLE,  IA4,    0,             XLU,    TINTED,    false},
    {"translucent-rgba32",   SCALED,     RGBA32, BILERP,        XLU,    TINTED,    false},
    {"translucent-to-32",    SCALED,     RGBA32, BILERP,        XLU,    TINTED,    true},
    {"sprite-smooth-edges",  ROTATED,    RGBA16, BILERP,
     SMOOTH | EDGES | AA | READ | CUT_OUT,                              TEXEL,     false},

    {"shaded",               ROTATED,    RGBA16, 0,             OPAQUE, SHADED,    false},
    {"shaded-depth",         ROTATED,    RGBA16, 0,     SMOOTH | SMOOTH_DEPTH, SHADED,    false},
    {"world",                ROTATED,    RGBA16, WORLD, SMOOTH | SMOOTH_DEPTH, MODULATED, false},
    {"world-to-32",          ROTATED,    RGBA16, WORLD, SMOOTH | SMOOTH_DEPTH, MODULATED, true},
    {"world-translucent",    ROTATED,    IA16,   WORLD, XLU | TEST,     MODULATED, false},
    {"world-fog",            ROTATED,    RGBA16, WORLD | TWO,
     FOG | SMOOTH >> 2 | SMOOTH_DEPTH,                                  MODULATED, false},
    {"world-mipmap",         ROTATED,    RGBA16, WORLD | TWO | HTX_MODE_LOD,
     PASS | SMOOTH >> 2 | SMOOTH_DEPTH,                                 MIPMAPPED, false},
};
/* clang-format on */

const size_t kernel_case_count = COUNT_OF(kernel_cases);
