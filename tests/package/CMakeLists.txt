file(GLOB package_files CONFIGURE_DEPENDS test_*.py)
set(environment "SHORTY_BUILD=${PROJECT_BINARY_DIR}" "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e"
                "SHORTY_BINARY=$<TARGET_FILE:shorty>" PYTHONDONTWRITEBYTECODE=1)
foreach(file IN LISTS package_files)
  get_filename_component(name "${file}" NAME_WE)
  string(REPLACE "test_" "package." name "${name}")
  add_test(NAME ${name} COMMAND "${PYTEST}" -q -rs -p no:cacheprovider "${file}")
  set_tests_properties(${name} PROPERTIES LABELS package TIMEOUT 1200 ENVIRONMENT "${environment}")
endforeach()
