# The Python package, which is put together in python/flipsim of the build folder.

# The system's interpreter comes first, as it has the packages that ./dev installs.
find_program(Python3_EXECUTABLE python3 HINTS /usr/bin)
find_package(Python3 3.11 COMPONENTS Interpreter Development.Module)
if(NOT Python3_FOUND)
    return()
endif()
set(package ${CMAKE_CURRENT_BINARY_DIR}/flipsim)

file(GLOB sources CONFIGURE_DEPENDS extension/*.c)
add_library(python_extension MODULE ${sources})
target_link_libraries(python_extension flipsim_shared Python3::Module Threads::Threads m)
# A wheel has the library inside the package, and the Debian package has it in /usr/lib.
set_target_properties(python_extension PROPERTIES
    PREFIX "" OUTPUT_NAME _core SUFFIX .abi3.so C_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH "$ORIGIN:$ORIGIN/../../..")

file(GLOB python_files CONFIGURE_DEPENDS flipsim/*.py flipsim/*.pyi flipsim/py.typed)
set(generator ${CMAKE_CURRENT_SOURCE_DIR}/write_option_types.py)
add_custom_command(OUTPUT ${package}/_option_types.py
    COMMAND ${CMAKE_COMMAND} -E copy ${python_files} ${package}
    COMMAND Python3::Interpreter -B ${generator} ${package}
    DEPENDS python_extension flipsim_shared ${python_files} ${generator} VERBATIM)
add_custom_target(flipsim_python ALL DEPENDS ${package}/_option_types.py)

function(install_package component folder)
    set(where DESTINATION ${folder} COMPONENT ${component} EXCLUDE_FROM_ALL)
    install(TARGETS python_extension ${where})
    install(FILES ${python_files} ${package}/_option_types.py ${where})
endfunction()

install_package(python lib/python3/dist-packages/flipsim)

install_package(wheel flipsim)
install(FILES $<TARGET_FILE:flipsim_shared> RENAME $<TARGET_SONAME_FILE_NAME:flipsim_shared>
        DESTINATION flipsim COMPONENT wheel EXCLUDE_FROM_ALL)
install(TARGETS ${environment_modules}
        DESTINATION flipsim/environments COMPONENT wheel EXCLUDE_FROM_ALL)
