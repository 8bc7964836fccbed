# Writes OUTPUT, the source of find_asset, from the files in FOLDER.
file(GLOB names RELATIVE "${FOLDER}" "${FOLDER}/*")
set(cases "")
foreach(name IN LISTS names)
  file(READ "${FOLDER}/${name}" hex HEX)
  file(SIZE "${FOLDER}/${name}" size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND cases "  if (name == \"${name}\") return std::string_view(\"${escaped}\", ${size});\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"shorty/web/assets.h\"

std::optional<std::string_view> shorty::find_asset(std::string_view name) {
${cases}  return std::nullopt;
}
")
