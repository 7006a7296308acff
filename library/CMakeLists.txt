# libflipsim, and the files by which other builds find it. Paths in those are relative, so that an
# installed tree can move.
include(CMakePackageConfigHelpers)

add_library(flipsim_shared SHARED $<TARGET_OBJECTS:flipsim_library>)
target_link_libraries(flipsim_shared PRIVATE flipsim_metrics)
target_include_directories(flipsim_shared INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(flipsim_shared PRIVATE LINKER:--version-script=${exports})
# Raise SOVERSION when a program built against the last release would no longer work.
set_target_properties(flipsim_shared PROPERTIES
    OUTPUT_NAME flipsim EXPORT_NAME flipsim VERSION ${PROJECT_VERSION} SOVERSION 0
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${exports})
add_dependencies(flipsim_shared ${environment_modules})
add_dependencies(flipsim flipsim_shared)

configure_file(flipsim.pc.in flipsim.pc @ONLY)
write_basic_package_version_file(flipsim-config-version.cmake COMPATIBILITY SameMajorVersion)

# Like the program, the library finds its modules at ../lib/flipsim.
install(TARGETS flipsim_shared EXPORT flipsim LIBRARY DESTINATION lib)
install(EXPORT flipsim NAMESPACE flipsim:: FILE flipsim-config.cmake DESTINATION lib/cmake/flipsim)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/flipsim-config-version.cmake
        DESTINATION lib/cmake/flipsim)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/flipsim.pc DESTINATION lib/pkgconfig)
