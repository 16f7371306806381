# The library alone, for projects that are built with CMake. See docs/embedding.md.
# Its sources and their flags are read from the Automake files, so they are listed once.
cmake_minimum_required(VERSION 3.16)

file(STRINGS lib/include/halftexel/halftexel.h version REGEX "#define HTX_VERSION \"")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(halftexel VERSION ${version} LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" on_its_own)
string(COMPARE NOTEQUAL "${CMAKE_SYSTEM_NAME}" Emscripten threads_by_default)
option(HALFTEXEL_SIMD "Build the kernels for this processor's own vectors" ON)
option(HALFTEXEL_THREADS "Allow drawing on several threads" ${threads_by_default})
option(HALFTEXEL_OPTIMIZE "Optimise in a debug build too" ON)
option(HALFTEXEL_INSTALL "Install the library, its headers and its package" ${on_its_own})

include(tools/cmake/host.cmake)
include(tools/cmake/automake.cmake)
htx_read_automake(Makefile.am)

add_library(halftexel)
add_library(halftexel::halftexel ALIAS halftexel)
target_include_directories(halftexel PUBLIC lib/include)
target_link_libraries(halftexel PRIVATE ${htx_libraries})

# Gives a target the sources and flags of an Automake library.
function(htx_compile target library)
    string(MAKE_C_IDENTIFIER ${library} prefix)
    htx_automake_words(sources ${prefix}_SOURCES)
    htx_automake_words(flags ${prefix}_CFLAGS AM_CFLAGS)
    target_sources(${target} PRIVATE ${sources})
    target_include_directories(${target} PRIVATE . lib/include)
    target_compile_definitions(${target} PRIVATE ${htx_definitions})
    target_compile_options(${target} PRIVATE ${flags})
    if(HALFTEXEL_OPTIMIZE)
        target_compile_options(${target} PRIVATE $<$<OR:$<CONFIG:>,$<CONFIG:Debug>>:-O2>)
    endif()
    # Emulator cores and plugins are shared libraries.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ${htx_pic})
endfunction()

htx_compile(halftexel libhalftexel.la)
htx_automake_words(parts libhalftexel_la_LIBADD)
foreach(part IN LISTS parts)
    string(REGEX REPLACE "^lib(.*)\\.la$" "halftexel_\\1" target ${part})
    add_library(${target} OBJECT)
    htx_compile(${target} ${part})
    target_sources(halftexel PRIVATE $<TARGET_OBJECTS:${target}>)
endforeach()

# The file names that libtool makes of current:revision:age.
string(REGEX MATCH "-version-info ([0-9]+):([0-9]+):([0-9]+)" _ "${am_libhalftexel_la_LDFLAGS}")
math(EXPR oldest "${CMAKE_MATCH_1} - ${CMAKE_MATCH_3}")
set_target_properties(halftexel PROPERTIES
    SOVERSION ${oldest} VERSION ${oldest}.${CMAKE_MATCH_3}.${CMAKE_MATCH_2} DEFINE_SYMBOL DLL_EXPORT)

if(HALFTEXEL_INSTALL)
    include(GNUInstallDirs)
    htx_automake_words(headers pkginclude_HEADERS)
    htx_automake_words(package cmakepackage_DATA)
    install(TARGETS halftexel)
    install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/halftexel)

    set(libdir "${CMAKE_INSTALL_FULL_LIBDIR}")
    set(includedir "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    set(THREAD_FLAGS ${am_THREAD_FLAGS})
    set(PACKAGE_VERSION ${PROJECT_VERSION})
    foreach(file IN LISTS package)
        configure_file(tools/cmake/${file}.in ${file} @ONLY)
        install(FILES "${PROJECT_BINARY_DIR}/${file}"
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/halftexel)
    endforeach()
endif()
