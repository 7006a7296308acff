# `./dev bench` runs it. It is no test, as its verdict depends on the machine.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(flipsim_bench ${sources})
target_link_libraries(flipsim_bench oracle flipsim_cli)
add_dependencies(flipsim_bench flipsim)
target_compile_definitions(flipsim_bench PRIVATE FLIPSIM="$<TARGET_FILE:flipsim>")
