cmake_minimum_required(VERSION 3.20)
project(flipsim VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
# Assertions guard exactness, so releases keep them.
set(CMAKE_C_FLAGS_RELEASE "-O2 -g")

option(FLIPSIM_TESTS "Build the tests and benchmarks, which need Check and Unicorn" OFF)

add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Werror)
add_compile_definitions(_GNU_SOURCE FLIPSIM_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
foreach(library glib-2.0 capstone libelf sqlite3 jansson libxxhash)
    pkg_check_modules(${library} REQUIRED IMPORTED_TARGET ${library})
endforeach()

# A layer is a library of all the C files in its folder.
function(add_layer name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.c)
    list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$|/sim/lanes/kernel\\.c$")
    add_library(flipsim_${name} STATIC ${sources})
    target_link_libraries(flipsim_${name} PUBLIC ${ARGN})
endfunction()

add_layer(base PkgConfig::glib-2.0)
add_layer(isa flipsim_base PkgConfig::capstone)

if(FLIPSIM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
