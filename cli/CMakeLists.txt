file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(shorty ${sources})
shorty_compile_by_folder(shorty ${sources})
target_include_directories(shorty PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(shorty PRIVATE shorty_http shorty_store shorty_transfer shorty_qr
                      CLI11::CLI11 tomlplusplus::tomlplusplus)
set_source_files_properties(parsing/command_line.cpp PROPERTIES COMPILE_DEFINITIONS
                            SHORTY_VERSION="${PROJECT_VERSION}")
