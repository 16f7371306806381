ACLOCAL_AMFLAGS = -I m4

WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla -Wno-psabi $(WERROR)
AM_CPPFLAGS = -I$(top_srcdir)/lib/include -I$(top_srcdir)
AM_CFLAGS = -std=c11 $(WARNINGS) -fvisibility=hidden $(HOST_FLAGS) $(THREAD_FLAGS)

lib_LTLIBRARIES = libhalftexel.la
libhalftexel_la_SOURCES =
libhalftexel_la_LIBADD =
libhalftexel_la_LDFLAGS = -version-info 1:0:0 -no-undefined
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
EXTRA_DIST = LICENSE docs quickstart
CLEANFILES =

include lib/lib.am
include lib/base/base.am
include lib/rdp/rdp.am
include lib/vi/vi.am
include lib/rsp/rsp.am
include lib/gbi/gbi.am
include lib/s2dex/s2dex.am
include lib/f3d/f3d.am
include lib/scale/scale.am
include lib/capture/capture.am
include lib/scene/scene.am
include ref/ref.am
include simd/simd.am
include tools/common/common.am
include tools/generator/generator.am
include tools/examples/examples.am
include tools/cmake/cmake.am
include tools/mupen64plus/plugin.am
include tools/web/web.am
if TOOLS
include tools/cli/cli.am
endif
include tests/tests.am
include tests/fuzz/fuzz.am
include bench/bench.am

# make tidy TIDY_FILES='lib/context.c lib/state.c'
TIDY_FILES = $$(git ls-files '*.c')
TIDY = xargs -P"$$(nproc)" -I{} clang-tidy --quiet {} -- -std=c11 -I. -Ilib/include $(DEFS)
tidy:
	cd $(srcdir) && printf '%s\n' $(TIDY_FILES) | grep -v '_windows\.c$$' | \
		$(TIDY) $(unit_tests_CPPFLAGS) $(halftexel_CPPFLAGS)
	cd $(srcdir) && printf '%s\n' $(TIDY_FILES) | grep '_windows\.c$$' | \
		$(TIDY) --target=x86_64-w64-mingw32
	cd $(srcdir) && clang-tidy --quiet bench/shim.cc -- -std=c++17 -I.
.PHONY: tidy
