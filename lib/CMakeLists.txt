# One library for each folder, so that a dependency that points upward fails to link.
function(shorty_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS shorty/${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/store/(postgres|redis)/[^/]+$")
  add_library(shorty_${folder} STATIC ${sources})
  shorty_compile_by_folder(shorty_${folder} ${sources})
  target_include_directories(shorty_${folder} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(shorty_${folder} ${ARGN})
endfunction()

# spdlog is compiled from its headers, since loading it would add a tenth to a short command's time.
shorty_library(base PUBLIC Boost::headers fmt::fmt Threads::Threads
               PRIVATE spdlog::spdlog_header_only nlohmann_json::nlohmann_json OpenSSL::Crypto ICU::uc)
shorty_library(ids PUBLIC shorty_base)
shorty_library(links PUBLIC shorty_base)
shorty_library(accounts PUBLIC shorty_base)
shorty_library(stats PUBLIC shorty_links)
shorty_library(service PUBLIC shorty_ids shorty_links shorty_accounts shorty_stats)
shorty_library(store PUBLIC shorty_service PRIVATE SQLite::SQLite3)
shorty_library(transfer PUBLIC shorty_service PRIVATE "${ICU_DETECTOR_LIBRARY}" ICU::uc
               "${MINIZIP_LIBRARY}" EXPAT::EXPAT ZLIB::ZLIB)
shorty_library(qr PUBLIC shorty_base PRIVATE PkgConfig::qrencode PNG::PNG)
shorty_library(web PUBLIC shorty_base)
shorty_library(http PUBLIC shorty_transfer PRIVATE shorty_web shorty_qr httplib::httplib OpenSSL::SSL)
target_include_directories(shorty_http SYSTEM PRIVATE "${ASIO_INCLUDE_DIR}")

# These are linked statically where they can be, so that commands do not load them when they start.
if(SHORTY_GEOIP AND MAXMINDDB_LIBRARY AND MAXMINDDB_INCLUDE_DIR)
  target_link_libraries(shorty_http PRIVATE "${MAXMINDDB_LIBRARY}")
  target_include_directories(shorty_http SYSTEM PRIVATE "${MAXMINDDB_INCLUDE_DIR}")
  set_property(SOURCE shorty/http/geo/country_database.cpp APPEND PROPERTY COMPILE_DEFINITIONS SHORTY_GEOIP)
endif()
if(SHORTY_OIDC)
  target_link_libraries(shorty_http PRIVATE "${CJOSE_LIBRARY}" "${JANSSON_LIBRARY}" OpenSSL::Crypto)
  target_include_directories(shorty_http SYSTEM PRIVATE "${CJOSE_INCLUDE_DIR}")
  set_property(SOURCE shorty/http/auth/signed_token.cpp APPEND PROPERTY COMPILE_DEFINITIONS SHORTY_OIDC)
endif()

# A store whose library is missing is replaced by an error from store/left_out.cpp.
function(shorty_optional_store folder switch package)
  file(GLOB sources CONFIGURE_DEPENDS shorty/store/${folder}/*.cpp)
  add_library(shorty_${folder} OBJECT ${sources})
  shorty_compile_by_folder(shorty_${folder} ${sources})
  target_link_libraries(shorty_${folder} PRIVATE shorty_service PkgConfig::${package})
  target_sources(shorty_store PRIVATE $<TARGET_OBJECTS:shorty_${folder}>)
  target_link_libraries(shorty_store PRIVATE ${ARGN})
  set_property(SOURCE shorty/store/left_out.cpp APPEND PROPERTY COMPILE_DEFINITIONS ${switch})
endfunction()

if(SHORTY_POSTGRESQL AND TARGET PkgConfig::libpq)
  shorty_optional_store(postgres SHORTY_POSTGRESQL libpq ${CMAKE_DL_LIBS})
  set_source_files_properties(shorty/store/postgres/libpq.cpp PROPERTIES COMPILE_DEFINITIONS
                              SHORTY_LIBPQ_FOLDER="${libpq_LIBDIR}")
endif()
if(SHORTY_REDIS AND TARGET PkgConfig::hiredis)
  shorty_optional_store(redis SHORTY_REDIS hiredis $<LINK_ONLY:PkgConfig::hiredis>)
endif()

set(web "${CMAKE_CURRENT_SOURCE_DIR}/shorty/web")
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/assets.cpp")
file(GLOB assets CONFIGURE_DEPENDS "${web}/assets/*")
add_custom_command(
  OUTPUT "${embedded}"
  COMMAND ${CMAKE_COMMAND} "-DFOLDER=${web}/assets" "-DOUTPUT=${embedded}" -P "${web}/embed_assets.cmake"
  DEPENDS ${assets} "${web}/embed_assets.cmake"
  VERBATIM)
target_sources(shorty_web PRIVATE "${embedded}")
set_source_files_properties("${embedded}" PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
