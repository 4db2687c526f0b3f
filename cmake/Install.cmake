# cmake --install, and the archive that CPack makes of the same files.

include(GNUInstallDirs)
set(private_libraries lib/gyrolume) # The program looks there, beside its bin folder.
# Otherwise CMake pads the built program's search path with empty entries, which stand for the working folder.
set_target_properties(gyrolume PROPERTIES INSTALL_RPATH $ORIGIN/../${private_libraries} BUILD_WITH_INSTALL_RPATH ON
                      INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS gyrolume DESTINATION bin COMPONENT gyrolume)
install(FILES assets/desktop/gyrolume.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications COMPONENT gyrolume)
install(FILES assets/desktop/gyrolume.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps COMPONENT gyrolume)
install(FILES assets/desktop/gyrolume.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT gyrolume)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT gyrolume)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT gyrolume)
install(DIRECTORY assets/presets assets/lessons DESTINATION ${CMAKE_INSTALL_DATADIR}/gyrolume COMPONENT gyrolume)
install(FILES sim/parallel/mpi/module.cpp sim/parallel/mpi/link.hpp DESTINATION ${CMAKE_INSTALL_DATADIR}/gyrolume/mpi COMPONENT gyrolume)
if(GYRO_MPI_MODULE)
    install(FILES ${GYRO_MPI_MODULE} DESTINATION ${private_libraries} COMPONENT gyrolume)
endif()

# Libraries from the system stay the system's. Those from anywhere else, such as the checkout's environment, come along.
# conda-forge's ImGui links SDL 2, which opens SDL 3 by name as it loads, and drawing with no display opens EGL so.
if(suitable_imgui AND NOT GYRO_IMGUI_LIBRARY MATCHES "^(/usr)?/lib")
    cmake_path(GET GYRO_IMGUI_LIBRARY PARENT_PATH environment_libraries)
    file(GLOB opened_by_name ${environment_libraries}/libSDL3.so.0 ${environment_libraries}/libEGL.so.1)
endif()
install(CODE "
    if(POLICY CMP0207)
        cmake_policy(SET CMP0207 NEW)
    endif()
    set(opened \"${opened_by_name}\")
    file(GET_RUNTIME_DEPENDENCIES EXECUTABLES \"$<TARGET_FILE:gyrolume>\" LIBRARIES \${opened}
         RESOLVED_DEPENDENCIES_VAR needed CONFLICTING_DEPENDENCIES_PREFIX twice
         PRE_EXCLUDE_REGEXES \"^(ld-linux|lib(c|m|dl|rt|pthread)[.])\" POST_EXCLUDE_REGEXES \"^(/usr)?/lib\")
    foreach(name IN LISTS twice_FILENAMES)
        list(GET twice_\${name} 0 first)
        list(APPEND needed \${first})
    endforeach()
    file(INSTALL \${needed} \${opened} DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${private_libraries}\" FOLLOW_SYMLINK_CHAIN)
    file(RPATH_SET FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/bin/gyrolume\" NEW_RPATH [[$ORIGIN/../${private_libraries}]])"
    COMPONENT gyrolume)

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME gyrolume-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} gyrolume gyrolume /) # Nothing of a fetched library.
include(CPack)
