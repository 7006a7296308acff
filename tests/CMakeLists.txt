foreach(library check unicorn)
    pkg_check_modules(${library} REQUIRED IMPORTED_TARGET ${library})
endforeach()

# Each folder of unit/ tests one layer and becomes one program.
function(add_unit_tests layer)
    file(GLOB sources CONFIGURE_DEPENDS unit/${layer}/*.c)
    add_executable(test_${layer} unit/runner.c ${sources})
    target_compile_definitions(test_${layer} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(test_${layer} flipsim_${layer} PkgConfig::check ${ARGN})
    add_test(NAME ${layer} COMMAND test_${layer})
endfunction()

add_unit_tests(isa PkgConfig::unicorn)
