# Builds NAME.SECTION.md into man/manSECTION/NAME.SECTION, where `man -M build/man` finds it.
find_program(LOWDOWN lowdown)
set(pages "")
if(LOWDOWN)
  file(GLOB sources CONFIGURE_DEPENDS *.[1-8].md)
  foreach(source IN LISTS sources)
    string(REGEX MATCH "([^/]+)\\.([1-8])\\.md$" matched "${source}")
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/man${CMAKE_MATCH_2}")
    set(page "${folder}/${CMAKE_MATCH_1}.${CMAKE_MATCH_2}")
    file(MAKE_DIRECTORY "${folder}")
    add_custom_command(
      OUTPUT "${page}"
      COMMAND "${LOWDOWN}" -s -Tman --out-no-smarty --parse-no-autolink --parse-no-super
              -M "title=${CMAKE_MATCH_1}" -M "section=${CMAKE_MATCH_2}"
              -M "source=shorty ${PROJECT_VERSION}" -o "${page}" "${source}"
      DEPENDS "${source}"
      VERBATIM)
    list(APPEND pages "${page}")
  endforeach()
endif()
add_custom_target(manual ALL DEPENDS ${pages})
