file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(shorty ${sources})
shorty_compile_by_folder(shorty ${sources})
target_include_directories(shorty PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(shorty PRIVATE shorty_http shorty_store shorty_transfer shorty_qr
                      CLI11::CLI11 ${CMAKE_DL_LIBS})
# toml++ is compiled from its headers, so that commands do not load it when they start.
target_include_directories(shorty SYSTEM PRIVATE
                           $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
set_source_files_properties(parsing/command_line.cpp PROPERTIES COMPILE_DEFINITIONS
                            SHORTY_VERSION="${PROJECT_VERSION}")
