# shellcheck shell=bash
# Installs packages and builds, for packaging/run, tests/run and the benchmarks. Messages go to
# standard error, and standard input is left for the program.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Programs that were unpacked rather than installed; see unpack_program.
PATH="$PATH:/usr/sbin:$root/build/tools/usr/bin:$root/build/tools/usr/sbin"

build_packages=(
  g++ cmake make ninja-build pkg-config lowdown
  libasio-dev libcli11-dev libcpp-httplib-dev libfmt-dev libicu-dev libpng-dev libqrencode-dev
  libspdlog-dev libsqlite3-dev libssl-dev libtomlplusplus-dev nlohmann-json3-dev
  libcjose-dev libhiredis-dev libjansson-dev libmaxminddb-dev libpq-dev
  libexpat1-dev libminizip-dev
)
# On Debian 12 libboost-dev is 1.74, and 1.81 is a package of its own.
if grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; then
  build_packages+=(libboost1.81-dev)
else
  build_packages+=(libboost-dev)
fi

apt_as_root() {
  if [ "$(id -u)" -eq 0 ]; then
    DEBIAN_FRONTEND=noninteractive apt-get "$@" </dev/null >&2
  elif command -v sudo >/dev/null; then
    sudo DEBIAN_FRONTEND=noninteractive apt-get "$@" </dev/null >&2
  else
    echo "There is no sudo here, so run this as root first: apt-get $*" >&2
    return 1
  fi
}

# An unreachable third-party source must not stop what the others can supply.
update_package_lists() {
  [ -n "${lists_updated:-}" ] || apt_as_root update -qq 2>/dev/null || true
  lists_updated=yes
}

# Without apt, the packages are only noted, to be listed if the build then fails.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    unchecked_packages="${unchecked_packages:-} $*"
    return
  fi
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f ' ${db:Status-Status}' "$package" 2>/dev/null) == *" installed"* ]] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}" >&2
  update_package_lists
  apt_as_root install -y -qq --no-install-recommends "${missing[@]}"
}

# unpack_program PROGRAM PACKAGE: for a package whose installation would start a service.
unpack_program() {
  command -v "$1" >/dev/null && return
  if ! command -v apt-get >/dev/null; then
    echo "Install $1 first." >&2
    return 1
  fi
  update_package_lists
  mkdir -p "$root/build/tools"
  (cd "$root/build/tools" && apt-get download -qq "$2" && dpkg -x "$2"_*.deb . && rm "$2"_*.deb) >&2
}

# configure FOLDER [CMAKE OPTION]...
configure() {
  local folder=$1 log
  shift
  if command -v ninja >/dev/null; then export CMAKE_GENERATOR=Ninja; fi
  if command -v ccache >/dev/null; then export CMAKE_CXX_COMPILER_LAUNCHER=ccache; fi
  log=$(cmake -S "$root" -B "$folder" "$@" 2>&1 </dev/null) && return
  echo "$log" >&2
  if [ -n "${unchecked_packages:-}" ]; then
    echo "Install your system's equivalents of these Debian packages:$unchecked_packages" >&2
  fi
  return 1
}

# compile FOLDER [TARGET]...: silent if there is nothing to do.
compile() {
  local folder=$1
  shift
  # With relative paths, ccache serves a checkout in any folder.
  local -x CCACHE_BASEDIR=$root
  cmake --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "${@:-all}" </dev/null |
    { grep --line-buffered -v -e 'no work to do' -e 'Re-checking globbed' -e 'Built target' >&2 || true; }
}

build_shorty() {
  install_packages "${build_packages[@]}"
  [ -x "$root/build/shorty" ] || configure "$root/build" -DCMAKE_BUILD_TYPE=Release
  compile "$root/build" shorty manual
}

# make_packages FOLDER: without dpkg there is only the tarball.
make_packages() {
  local kinds=TGZ
  install_packages dpkg-dev file
  if command -v dpkg-shlibdeps >/dev/null; then kinds='DEB;TGZ'; fi
  compile "$1" completions
  rm -rf "${1:?}/packages"
  cpack --config "$1/CPackConfig.cmake" -G "$kinds" </dev/null >&2
}
