pkg_check_modules(check IMPORTED_TARGET check>=0.13)
pkg_check_modules(unicorn IMPORTED_TARGET unicorn>=2)
pkg_check_modules(mpfr IMPORTED_TARGET mpfr)

# Stands in for a suite that cannot run on this host, so that the summary counts it.
function(add_skipped_suite name reason)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "ok 1 ${name} # skip ${reason}")
endfunction()

# If a PkgConfig:: library among those given is missing, this leaves the calling function or file
# with the suite skipped.
macro(require_libraries suite)
    foreach(library ${ARGN})
        if(library MATCHES "^PkgConfig::(.*)" AND NOT TARGET ${library})
            add_skipped_suite(${suite} "the library ${CMAKE_MATCH_1} is missing or too old")
            return()
        endif()
    endforeach()
endmacro()

# unit/ mirrors the source. Each layer there becomes one program, linked with the libraries after
# its name.
function(add_unit_tests folder)
    require_libraries(${folder} ${ARGN} PkgConfig::check)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/${folder}/*.c)
    add_executable(test_${folder} unit/runner.c ${sources})
    target_compile_definitions(test_${folder} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(test_${folder} ${ARGN} PkgConfig::check)
    add_test(NAME ${folder} COMMAND test_${folder})
endfunction()

add_unit_tests(base flipsim_base PkgConfig::gsl)
add_unit_tests(isa flipsim_isa PkgConfig::unicorn PkgConfig::mpfr m)
add_unit_tests(sim flipsim_sim)
add_unit_tests(inject flipsim_inject PkgConfig::gsl)
add_unit_tests(metrics flipsim_metrics)
add_unit_tests(library flipsim_shared PkgConfig::glib-2.0)
foreach(suite inject metrics)
    if(TARGET test_${suite})
        target_sources(test_${suite} PRIVATE unit/workload_config.c)
    endif()
endforeach()

# flipsim with the toy architecture in place of the real ones, for cli/toy_architecture.bats.
add_executable(flipsim_toy toy/arch.c toy/platform.c ${PROJECT_SOURCE_DIR}/cli/main.c)
target_link_libraries(flipsim_toy flipsim_cli)
set_target_properties(flipsim_toy PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(TARGET flipsim_python)
    add_test(NAME python COMMAND ${CMAKE_COMMAND} -E env FLIPSIM=$<TARGET_FILE:flipsim>
             PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1
             ${Python3_EXECUTABLE} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
elseif(NOT FLIPSIM_SANITIZE)
    add_skipped_suite(python "Python 3.11 or its headers are missing")
endif()

add_subdirectory(oracle)
add_subdirectory(conformance)
if(TARGET oracle)
    add_subdirectory(bench)
endif()
add_subdirectory(cli)
