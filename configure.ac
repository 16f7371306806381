AC_INIT([halftexel], [0.2.0])
AC_CONFIG_SRCDIR([lib/context.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])
AC_CANONICAL_HOST
AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
LT_INIT
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

dnl HTX_PART(name, what it is, what it needs, probe that sets found=no on failure)
dnl A part is built if its needs are met. --enable-NAME insists, --disable-NAME leaves it out.
AC_DEFUN([HTX_PART], [
  AC_ARG_ENABLE([$1], [AS_HELP_STRING([--disable-$1], [leave out $2 (needs $3)])])
  found=no
  why="switched off"
  AS_IF([test "$enable_$1" != no], [found=yes; why="needs $3"; $4])
  AS_IF([test "$enable_$1,$found" = yes,no], [AC_MSG_ERROR([--enable-$1 $why])])
  enable_$1=$found
  AS_IF([test $found = yes], [summary="$summary$as_nl  $1: yes"],
    [summary="$summary$as_nl  $1: no ($why)"])
  AM_CONDITIONAL(m4_toupper([$1]), [test $found = yes])])

dnl HTX_TRY_FLAGS(variable, flags) adds the flags if the compiler takes them without a word.
AC_DEFUN([HTX_TRY_FLAGS], [
  user_flags=$CFLAGS
  CFLAGS="$CFLAGS -Werror $2"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([extern int any;])], [$1="$$1 $2"])
  CFLAGS=$user_flags
  AC_SUBST([$1])])

AS_CASE([$host_os], [mingw*], [windows=yes])
AM_CONDITIONAL([WINDOWS], [test "$windows" = yes])
AM_CONDITIONAL([WEB], [test "$host_os" = emscripten])

dnl tools/cmake/host.cmake makes the same choices, from here to the threads.
HTX_PART([simd], [the kernels for this processor's own vectors],
  [x86, little-endian ARM from ARMv7 on, or WebAssembly],
  [AS_CASE([$host_cpu],
    [x86_64], [simd=x86],
    [i?86], [simd=x86; HOST_FLAGS="-msse2 -mfpmath=sse"],
    [aarch64 | arm64], [simd=neon],
    [arm | armv7l | armv7a | armv7 | armv8l],
      [AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#if __ARM_ARCH < 7 || __ARM_ARCH_PROFILE != 'A' || !defined(__ARM_FP)
#error
#endif
       ]])], [simd=neon; AC_SUBST([NEON_FLAGS], [-mfpu=neon])], [found=no])],
    [wasm32], [simd=wasm; HOST_FLAGS=-msimd128],
    [found=no])])
AS_CASE([$simd],
  [x86], [AC_DEFINE([HTX_SIMD_X86], [1], [Build SSE2, AVX2 and AVX-512 kernels.])],
  [neon], [AC_DEFINE([HTX_SIMD_NEON], [1], [Build NEON kernels.])],
  [wasm], [AC_DEFINE([HTX_SIMD_WASM], [1], [Build WebAssembly SIMD kernels.])])
AM_CONDITIONAL([SIMD_X86], [test "$simd" = x86])
AM_CONDITIONAL([SIMD_NEON], [test "$simd" = neon])
AM_CONDITIONAL([SIMD_WASM], [test "$simd" = wasm])

dnl Floats must round alike on every host, so nothing may hold them wider than they are.
HTX_TRY_FLAGS([HOST_FLAGS], [-fexcess-precision=fast])
HTX_TRY_FLAGS([HOST_FLAGS], [-ffp-contract=off])
dnl With no vector unit, GCC 12.1 and 12.2 take a word's high product for that of each of its halves.
user_flags=$CFLAGS
CFLAGS="$CFLAGS $HOST_FLAGS"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#if __GNUC__ == 12 && __GNUC_MINOR__ < 3 && !(__SSE2__ || __ARM_NEON || __VX__)
#error
#endif
  ]])], [], [HOST_FLAGS="$HOST_FLAGS -fno-tree-vectorize"])
CFLAGS=$user_flags
AS_IF([test "$windows" = yes], [
  dnl GCC spills AVX registers as if Windows aligned the stack for them.
  HTX_TRY_FLAGS([HOST_FLAGS], [-Wa,-muse-unaligned-vector-move])
  dnl It checks formats against Microsoft's old printf(), though MinGW's own is the one called.
  dnl And MinGW's isfinite() warns of a conversion that it never makes.
  HOST_FLAGS="$HOST_FLAGS -D__USE_MINGW_ANSI_STDIO=1 -Wno-format -Wno-float-conversion"])
AC_DEFINE([HTX_BUILDING], [1], [Export the library's functions from a DLL.])

dnl Padding before jumps makes the library larger, and no faster.
HTX_TRY_FLAGS([HOST_FLAGS], [-fno-align-jumps])
dnl The builds of the kernels that few machines run give up about 2% of their speed for room.
dnl The generic one must keep tree-ch, or GCC would not make vectors of its loops.
HTX_TRY_FLAGS([COMPACT_FLAGS],
  [-fno-tree-pre -fno-thread-jumps -fno-align-functions -fno-align-loops -freorder-blocks-algorithm=simple])
HTX_TRY_FLAGS([SSE2_FLAGS], [-fno-tree-ch])

KERNEL_FLAGS=-falign-functions=64
dnl GCC otherwise rebuilds each vector constant from a scalar, inside the kernels' loops.
HTX_TRY_FLAGS([KERNEL_FLAGS], [-mtune-ctrl=^inter_unit_moves_to_vec])

dnl A WebAssembly module with threads loads only in pages that are served for it.
AS_IF([test "$host_cpu" = wasm32], [: "${enable_threads=no}"])
HTX_PART([threads], [drawing on several threads], [POSIX or Windows threads],
  [AS_IF([test "$windows" != yes],
    [AC_CHECK_HEADER([pthread.h], [AC_SUBST([THREAD_FLAGS], [-pthread])], [found=no])])])
AS_IF([test $enable_threads = yes],
  [AC_DEFINE([HTX_THREADS], [1], [Draw on several threads when asked to.])])

HTX_PART([tools], [the command and the examples], [libspng and zlib],
  [PKG_CHECK_MODULES([TOOLS], [spng zlib], [], [found=no])])

HTX_PART([plugin], [the mupen64plus video plugin],
  [shared libraries, zlib, and the headers of OpenGL and mupen64plus],
  [test "$enable_shared" = yes || found=no
   AC_CHECK_HEADERS([mupen64plus/m64p_types.h GL/glcorearb.h], [], [found=no])
   PKG_CHECK_MODULES([M64P], [zlib], [], [found=no])])

dnl Its test has a front end of its own.
plugin_test=no
AS_IF([test $enable_plugin,$enable_tools,$cross_compiling = yes,yes,no],
  [PKG_CHECK_MODULES([EGL], [egl],
    [AC_CHECK_LIB([:libmupen64plus.so.2], [CoreStartup], [plugin_test=yes])], [:])])
AM_CONDITIONAL([PLUGIN_TEST], [test $plugin_test = yes])

HTX_PART([tests], [the unit tests], [the tools and Criterion],
  [found=$enable_tools
   PKG_CHECK_MODULES([CRITERION], [criterion], [], [found=no])])

HTX_PART([benchmarks], [the benchmarks], [the tools and Google Benchmark],
  [found=$enable_tools
   PKG_CHECK_MODULES([BENCHMARK], [benchmark], [], [found=no])])

AC_CHECK_LIB([dl], [dlopen], [AC_SUBST([LIBADD_DLOPEN], [-ldl])])

AC_ARG_ENABLE([fuzzers],
  [AS_HELP_STRING([--enable-fuzzers], [build the libFuzzer targets (needs Clang)])])
dnl Tracing the comparisons in every pixel's arithmetic would make them four times slower.
AS_IF([test "$enable_fuzzers" = yes],
  [CFLAGS="$CFLAGS -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp"])
AM_CONDITIONAL([FUZZERS], [test "$enable_fuzzers" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make every warning an error])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

dnl Or each DLL would need another beside it. Only libtool knows this flag, so it comes last.
AS_IF([test "$windows" = yes], [LDFLAGS="$LDFLAGS -Wc,-static-libgcc"])

AC_CONFIG_FILES([Makefile halftexel.pc:lib/halftexel.pc.in])
AC_OUTPUT
AC_MSG_NOTICE([libhalftexel will be built, with$summary])
