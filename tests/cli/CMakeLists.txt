# Each bats file becomes one test. bats is looked up when the tests run, so that the benchmark and
# the linter can be configured without it.
file(GLOB suites CONFIGURE_DEPENDS *.bats)
foreach(suite ${suites})
    get_filename_component(name ${suite} NAME_WE)
    add_test(NAME cli_${name}
             COMMAND ${CMAKE_COMMAND} -E env FLIPSIM=$<TARGET_FILE:flipsim>
                     bats --print-output-on-failure ${suite})
endforeach()
