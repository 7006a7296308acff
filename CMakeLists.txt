cmake_minimum_required(VERSION 3.20)
project(flipsim VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
# Assertions guard exactness, so releases keep them.
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")

option(FLIPSIM_TESTS "Build the tests and benchmarks, which need Check and Unicorn" OFF)
option(FLIPSIM_WERROR "Stop at a warning, as CI does" OFF)
set(FLIPSIM_SANITIZE "" CACHE STRING "Build with these sanitizers, such as address,undefined")

add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes
                    $<$<BOOL:${FLIPSIM_WERROR}>:-Werror>)
# A table's row leaves out the fields that are zero. GCC allows that after a designator; Clang not.
add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-missing-field-initializers>)
# A machine's state is read both as structures and as an array of words.
add_compile_options(-fno-strict-aliasing)
# Packing a structure's fields into a vector stalls on those just stored, and the hot loops are
# short. Together these make campaigns about 2% faster.
add_compile_options("$<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize;-falign-functions=32;-falign-loops=32>")
# The command and the shared library have the same objects, whose symbols nothing may replace.
add_compile_options(-fPIC -fno-semantic-interposition)
if(FLIPSIM_SANITIZE)
    # With -O2, the instrumented interpreters take minutes to compile.
    set(CMAKE_C_FLAGS_RELEASE "-O1 -g1")
    add_compile_options(-fsanitize=${FLIPSIM_SANITIZE} -fno-sanitize-recover=all)
    add_link_options(-fsanitize=${FLIPSIM_SANITIZE})
endif()
add_compile_definitions(_GNU_SOURCE FLIPSIM_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(glib-2.0 REQUIRED IMPORTED_TARGET glib-2.0>=2.74)
foreach(library yaml-0.1 expat capstone libelf libdw sqlite3 jansson gsl libmicrohttpd)
    pkg_check_modules(${library} REQUIRED IMPORTED_TARGET ${library})
endforeach()

# A layer is a library of all the C files in its folder.
function(add_layer name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.c)
    list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$|/http_server\\.c$|/sim/[a-z]+/kernel/|/metrics/place/suggest/")
    add_library(flipsim_${name} STATIC ${sources})
    target_link_libraries(flipsim_${name} PUBLIC ${ARGN})
endfunction()

add_layer(base ${CMAKE_DL_LIBS} m PkgConfig::expat PkgConfig::glib-2.0 PkgConfig::yaml-0.1)
add_layer(isa flipsim_base Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(flipsim_isa SYSTEM PRIVATE ${capstone_INCLUDEDIR})
add_layer(sim flipsim_isa PkgConfig::libelf PkgConfig::libdw m)
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::expat)
check_symbol_exists(XML_GetCurrentLineNumber64 expat.h HAVE_EXPAT_LINE_NUMBER_64)
if(HAVE_EXPAT_LINE_NUMBER_64)
    set_source_files_properties(base/xml.c PROPERTIES
        COMPILE_DEFINITIONS HAVE_EXPAT_LINE_NUMBER_64)
endif()
add_layer(inject flipsim_sim PkgConfig::sqlite3 PkgConfig::gsl Threads::Threads csv ${CMAKE_DL_LIBS})
add_layer(metrics flipsim_inject PkgConfig::jansson)
set(assert_header ${PROJECT_SOURCE_DIR}/include/flipsim/assert.h)
set_source_files_properties(metrics/place/build/switch_headers.c PROPERTIES
    COMPILE_DEFINITIONS ASSERT_HEADER_PATH="${assert_header}" OBJECT_DEPENDS ${assert_header})
file(GLOB_RECURSE page_assets CONFIGURE_DEPENDS metrics/page/assets/*)
find_file(CHART_JS chart.min.js PATH_SUFFIXES share/javascript/chart.js REQUIRED
          DOC "Chart.js 3, which draws the workbench's plots (Debian: libjs-chart.js)")
set_source_files_properties(metrics/page/assets.c PROPERTIES
    COMPILE_DEFINITIONS "PAGE_ASSETS=\"${PROJECT_SOURCE_DIR}/metrics/page/assets\";CHART_JS=\"${CHART_JS}\""
    OBJECT_DEPENDS "${page_assets};${CHART_JS}")
# The shared library takes this layer's objects, and what they need of the others.
file(GLOB sources CONFIGURE_DEPENDS library/*.c)
add_library(flipsim_library OBJECT ${sources})
target_link_libraries(flipsim_library PUBLIC flipsim_metrics)
add_layer(cli flipsim_library)
add_executable(flipsim cli/main.c)
target_link_libraries(flipsim flipsim_cli)
# `flipsim cc` finds its start-up files through this link until it is installed.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_BINARY_DIR}/runtime SYMBOLIC)

# The bundled environments are built as a user's would be, and found beside the program.
file(GLOB environments CONFIGURE_DEPENDS workloads/environments/*.c)
foreach(source ${environments})
    get_filename_component(name ${source} NAME_WE)
    add_library(environment_${name} MODULE ${source})
    set_target_properties(environment_${name} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY environments)
    target_include_directories(environment_${name} PRIVATE include)
    # A fused multiply-add would make the results depend on the host.
    target_compile_options(environment_${name} PRIVATE -ffp-contract=off)
    target_link_libraries(environment_${name} m)
    add_dependencies(flipsim environment_${name})
    list(APPEND environment_modules environment_${name})
endforeach()
set(modules ${environment_modules})

# Only `serve` needs libmicrohttpd, which takes a while to load.
file(GLOB sources CONFIGURE_DEPENDS cli/workbench/http/*.c)
add_library(http_server MODULE ${sources} base/error.c base/owning_object.c)
set_target_properties(http_server PROPERTIES PREFIX "")
target_link_libraries(http_server PkgConfig::libmicrohttpd PkgConfig::jansson PkgConfig::glib-2.0)
add_dependencies(flipsim http_server)
list(APPEND modules http_server)

# Only `place --suggest` needs libclang, so it is a module, and flipsim builds and runs without it.
file(GLOB llvm_folders /usr/lib/llvm-*)
find_path(LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS ${llvm_folders} PATH_SUFFIXES include)
find_library(LIBCLANG_LIBRARY clang HINTS ${LIBCLANG_INCLUDE_DIR}/../lib)
if(LIBCLANG_INCLUDE_DIR AND LIBCLANG_LIBRARY)
    file(GLOB sources CONFIGURE_DEPENDS metrics/place/suggest/*.c)
    add_library(suggest MODULE ${sources} base/error.c base/owning_object.c)
    set_target_properties(suggest PROPERTIES PREFIX "")
    target_include_directories(suggest SYSTEM PRIVATE ${LIBCLANG_INCLUDE_DIR})
    target_link_libraries(suggest ${LIBCLANG_LIBRARY} PkgConfig::glib-2.0)
    add_dependencies(flipsim suggest)
    list(APPEND modules suggest)
endif()

# GCC would otherwise merge the handlers' jumps, which the host predicts better apart.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    set_source_files_properties(sim/interp/interpreter.c PROPERTIES COMPILE_OPTIONS "-fno-gcse;-fno-crossjumping")
endif()

# The SIMD kernels are compiled for each vector width; sim/simd/vector_width.c chooses at run time.
file(GLOB kernel_sources CONFIGURE_DEPENDS sim/*/kernel/*.c)
function(add_kernel name vector_bytes)
    add_library(kernel_${name} OBJECT ${kernel_sources})
    target_compile_definitions(kernel_${name} PRIVATE
        KERNEL=kernel_${name} VECTOR_BYTES=${vector_bytes})
    target_compile_options(kernel_${name} PRIVATE ${ARGN})
    target_link_libraries(kernel_${name} PkgConfig::glib-2.0)
    target_sources(flipsim_sim PRIVATE $<TARGET_OBJECTS:kernel_${name}>)
endfunction()

add_kernel(baseline 16)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_kernel(avx2 32 -mavx2 -mbmi -mbmi2)
    add_kernel(avx512 64 -mavx512f -mavx512dq -mavx512vl -mavx512bw -mbmi -mbmi2)
    # Translated code calls these with its state still in the vector registers. Unoptimised, they
    # would call memcpy, which uses those.
    set_source_files_properties(sim/jit/vector/warp.c sim/jit/vector/warp_access.c PROPERTIES
        COMPILE_OPTIONS "-O2;-mgeneral-regs-only;-mbmi;-mbmi2;-mpopcnt;-fno-sanitize=all")
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME flipsim)
add_subdirectory(library)
# An instrumented module cannot be loaded into an ordinary interpreter.
if(NOT FLIPSIM_SANITIZE)
    add_subdirectory(python)
endif()
add_subdirectory(cli/packaging)

# Clang takes minutes to instrument these, which read no file; `./dev sanitize` covers them.
if(FLIPSIM_SANITIZE MATCHES "fuzzer")
    set_source_files_properties(sim/interp/interpreter.c ${kernel_sources} PROPERTIES
        COMPILE_OPTIONS "-fno-sanitize=all;-O0")
endif()
if(FLIPSIM_TESTS OR FLIPSIM_SANITIZE MATCHES "fuzzer")
    add_subdirectory(tests/fuzz)
endif()
if(FLIPSIM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
