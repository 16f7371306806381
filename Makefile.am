ACLOCAL_AMFLAGS = -I m4

WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla $(WERROR)
AM_CPPFLAGS = -I$(top_srcdir)/lib/include -I$(top_srcdir)
AM_CFLAGS = -std=c11 $(WARNINGS) -fvisibility=hidden $(THREAD_FLAGS)

lib_LTLIBRARIES = libhalftexel.la
libhalftexel_la_SOURCES =
libhalftexel_la_LIBADD =
libhalftexel_la_LDFLAGS = -version-info 0:0:0 -no-undefined
pkginclude_HEADERS =
pkgconfig_DATA = halftexel.pc
noinst_LTLIBRARIES =
bin_PROGRAMS =
noinst_PROGRAMS =
EXTRA_PROGRAMS =
check_PROGRAMS =
TESTS =
unit_tests_SOURCES =
dist_man_MANS =
EXTRA_DIST = LICENSE
CLEANFILES =

include lib/core.am
include lib/s2dex/s2dex.am
include lib/capture/capture.am
include lib/scene/scene.am
include ref/video.am
include simd/simd.am
include tools/generator/generator.am
include tools/tools.am
if TOOLS
include tools/cli/cli.am
include tools/examples/front-ends.am
endif
include tests/tests.am
include bench/bench.am
