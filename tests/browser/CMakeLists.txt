find_program(NODE NAMES node nodejs REQUIRED)

file(GLOB browser_files CONFIGURE_DEPENDS *.test.js)
if(NOT SHORTY_OIDC)
  list(FILTER browser_files EXCLUDE REGEX "oidc[^/]*$")
endif()
foreach(file IN LISTS browser_files)
  get_filename_component(name "${file}" NAME_WE)
  add_test(NAME browser.${name} COMMAND "${NODE}" --test "${file}")
  set_tests_properties(browser.${name} PROPERTIES LABELS browser TIMEOUT 600
                       ENVIRONMENT "SHORTY_BINARY=${program}")
endforeach()
