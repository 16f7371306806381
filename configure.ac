AC_INIT([halftexel], [0.1.0])
AC_CONFIG_SRCDIR([lib/context.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])
AC_CANONICAL_HOST
AC_PROG_CC
AM_PROG_AR
LT_INIT
PKG_PROG_PKG_CONFIG

AS_CASE([$host_cpu], [x86_64], [simd=x86], [aarch64], [simd=neon], [simd=none])
AS_CASE([$simd],
  [x86], [AC_DEFINE([HTX_SIMD_X86], [1], [Build the SSE2, AVX2 and AVX-512 kernels.])],
  [neon], [AC_DEFINE([HTX_SIMD_NEON], [1], [Build the NEON kernels.])])
AC_DEFINE([HTX_THREADS], [1], [Draw on POSIX threads when asked to.])
AM_CONDITIONAL([SIMD_X86], [test "$simd" = x86])
AM_CONDITIONAL([SIMD_NEON], [test "$simd" = neon])

PKG_CHECK_MODULES([TOOLS], [spng zlib])
PKG_CHECK_MODULES([CRITERION], [criterion])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
