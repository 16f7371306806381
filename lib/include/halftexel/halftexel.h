/* halftexel: the Nintendo 64's RDP in software. Contexts, RDP words, pictures and saved states.
 *
 * One thread at a time may call into a context. Contexts share nothing. */
#ifndef HALFTEXEL_HALFTEXEL_H
#define HALFTEXEL_HALFTEXEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of these headers. htx_version() gives that of the library. */
#define HTX_VERSION "0.2.0"
#define HTX_VERSION_MAJOR 0
#define HTX_VERSION_MINOR 2
#define HTX_VERSION_PATCH 0

#if defined(_WIN32) && defined(HTX_BUILDING) && defined(DLL_EXPORT)
#define HTX_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define HTX_API __attribute__((visibility("default")))
#else
#define HTX_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct htx_context htx_context;

typedef enum htx_status {
    HTX_OK = 0,
    HTX_ERR_ARGUMENT,  /* a parameter is outside its documented range */
    HTX_ERR_NO_MEMORY, /* an allocation failed */
    HTX_ERR_BACKEND,   /* the back end does not run on this processor or in this build */
    HTX_ERR_THREAD,    /* a thread could not be started */
    HTX_ERR_LOCKUP,    /* the command would have hung the console */
    HTX_ERR_COMMAND,   /* a display list holds an unknown or malformed command */
    HTX_ERR_ADDRESS,   /* a display list or one of its structures lies outside RDRAM */
    HTX_ERR_LIMIT,     /* the input is past a stated limit */
    HTX_ERR_FORMAT,    /* a capture, state or mesh is damaged */
    HTX_ERR_VERSION,   /* a state comes from a later version */
    HTX_ERR_IO,        /* the caller's read or write function failed */
    HTX_OTHER_UCODE    /* no fault: the work belongs to a microcode other than S2DEX */
} htx_status;

typedef enum htx_layout {
    HTX_LAYOUT_WORDS,  /* host-endian 32-bit words, as in mupen64plus, ares and Project64 */
    HTX_LAYOUT_CONSOLE /* big-endian bytes */
} htx_layout;

/* All back ends give the same bits. */
typedef enum htx_backend {
    HTX_BACKEND_AUTO, /* the fastest that runs here */
    HTX_BACKEND_REF,
    HTX_BACKEND_SSE2,
    HTX_BACKEND_AVX2,
    HTX_BACKEND_AVX512,
    HTX_BACKEND_NEON,
    HTX_BACKEND_GENERIC, /* the compiler's own vectors, for any processor */
    HTX_BACKEND_WASM,
    HTX_BACKEND_COUNT
} htx_backend;

/* Pixel formats and sizes, with the values that RDP commands hold. */
typedef enum htx_format { HTX_RGBA, HTX_YUV, HTX_CI, HTX_IA, HTX_I } htx_format;
typedef enum htx_size { HTX_4BIT, HTX_8BIT, HTX_16BIT, HTX_32BIT } htx_size;

enum { HTX_RDRAM_MAX = 8 << 20, HTX_THREADS_MAX = 64, HTX_SCALE_MAX = 4 };

/* Zero is the default for every field. The caller's memory must outlive the context. */
typedef struct htx_desc {
    void *rdram;       /* NULL: the context allocates it, zeroed */
    size_t rdram_size; /* a multiple of 4 KiB up to HTX_RDRAM_MAX. 0: HTX_RDRAM_MAX, if allocated */
    htx_layout layout;
    uint8_t *hidden; /* rdram_size / 2 bytes of 0 to 3, at address >> 1. NULL: the context's own */
    htx_backend backend;
    unsigned threads; /* the caller's included, up to HTX_THREADS_MAX. 0 or 1: start none */
    void (*on_full_sync)(void *user); /* on the caller's thread, with all drawing finished */
    void *user;
    /* From 2 to HTX_SCALE_MAX, also draws at this many times the resolution, for htx_scanout() and
     * htx_read_scaled_rgba8(). RDRAM is the same at every scale. 0 or 1: does not. */
    unsigned scale;
} htx_desc;

HTX_API const char *htx_version(void);
HTX_API const char *htx_status_text(htx_status status);

/* "auto", "ref", "sse2", "avx2", "avx512", "neon", "generic" or "wasm"; otherwise NULL. */
HTX_API const char *htx_backend_name(htx_backend backend);

/* The reverse. HTX_BACKEND_COUNT if no back end has this name. */
HTX_API htx_backend htx_backend_named(const char *name);
HTX_API bool htx_backend_available(htx_backend backend);

/* Makes a context in the power-on state. On failure *context is NULL. */
HTX_API htx_status htx_create(const htx_desc *desc, htx_context **context);
HTX_API void htx_destroy(htx_context *context);

/* Returns to the power-on state, with nothing cached. RDRAM and the hidden bits stay. */
HTX_API void htx_reset(htx_context *context);

/* The descriptor with every default filled in: the memory, the back end that was chosen. */
HTX_API const htx_desc *htx_get_desc(const htx_context *context);

/* One line on the context's last failure: the command, its address and the cause. */
HTX_API const char *htx_message(const htx_context *context);

/* Runs RDP commands: host-endian 32-bit words, in pieces of any size. A command may be split
 * across calls. One that would hang the console is skipped, the rest run, and the result is
 * HTX_ERR_LOCKUP.
 *
 * With threads, drawing may go on after the return, until a full sync or htx_finish(). Until then,
 * leave the colour and depth images alone. Textures have been read by the return. */
HTX_API htx_status htx_submit(htx_context *context, const uint32_t *words, size_t count);

/* The number of 32-bit words in the RDP command that starts with this one. */
HTX_API size_t htx_command_length(uint32_t first_word);

/* Waits until everything submitted is in memory. */
HTX_API void htx_finish(htx_context *context);

/* Says that the CPU or a DMA wrote this range. Its hidden bits become copies of each halfword's
 * lowest bit, as on the console. A byte alone changes only its own. */
HTX_API void htx_cpu_wrote(htx_context *context, uint32_t address, uint32_t size);

/* Copy bytes in console order into or out of RDRAM, whatever its layout. A write also does what
 * htx_cpu_wrote() does. HTX_ERR_ADDRESS if the range is not all in RDRAM. */
HTX_API htx_status htx_write_rdram(htx_context *context, uint32_t address, const void *bytes,
                                   size_t size);
HTX_API htx_status htx_read_rdram(htx_context *context, uint32_t address, void *bytes, size_t size);

typedef struct htx_image {
    uint32_t address;
    uint32_t width, height;
    uint8_t format; /* an htx_format, or the undefined 5 to 7 */
    uint8_t size;   /* an htx_size */
} htx_image;

/* The colour image that was drawn to last. The chip knows no height, so this one is that of the
 * tallest scissor used on it. It is 0 if nothing was drawn. */
HTX_API htx_image htx_drawn_image(const htx_context *context);

/* Reads an image as R, G, B, A bytes, with rows `stride` bytes apart. A is 255. Five-bit channels
 * are widened by repeating their top bits, and one-channel images come out grey. */
HTX_API htx_status htx_read_rgba8(htx_context *context, const htx_image *image, uint8_t *pixels,
                                  size_t stride);

/* The same as B, G, R, A bytes, which is the order that most windows want. */
HTX_API htx_status htx_read_bgra8(htx_context *context, const htx_image *image, uint8_t *pixels,
                                  size_t stride);

/* As htx_read_rgba8(), but the picture is the context's `scale` times as wide and as tall as the
 * image, with the detail of whatever was drawn on it. */
HTX_API htx_status htx_read_scaled_rgba8(htx_context *context, const htx_image *image,
                                         uint8_t *pixels, size_t stride);

/* A saved state holds all of the context but RDRAM and the hidden bits, and loads on any machine,
 * back end and layout. A state that is refused leaves the context as it was. */
HTX_API size_t htx_state_size(const htx_context *context);
HTX_API htx_status htx_save_state(htx_context *context, void *buffer, size_t size);
HTX_API htx_status htx_load_state(htx_context *context, const void *buffer, size_t size);

#ifdef __cplusplus
}
#endif
#endif
