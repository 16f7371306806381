# A user's project. It takes halftexel from the sources in TREE or, without that, as installed.
cmake_minimum_required(VERSION 3.16)
project(consumer C)

if(TREE)
    add_subdirectory(${TREE} halftexel)
else()
    find_package(halftexel 0.2 REQUIRED)
endif()

add_executable(first-frame ../../../tools/examples/first-frame.c)
target_link_libraries(first-frame PRIVATE halftexel::halftexel)
