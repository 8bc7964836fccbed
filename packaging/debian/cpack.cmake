# CPack reads this once for each kind of package.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)
list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "${build_folder}" shorty service /)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/layout.cmake")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
    GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION web)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "URL shortener and unique-ID tool")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "shorty makes short links from a shell, an HTTP API or a web page, and issues
and decodes unique IDs. This package runs its server under systemd, and backs
up the database daily. shorty-deploy(7) explains how to put it online.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "adduser")
if(CPACK_SHORTY_LOADS_LIBPQ)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libpq5 (>= 14)")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, tzdata")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "caddy | nginx | certbot")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND "${CMAKE_CURRENT_LIST_DIR}/")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
