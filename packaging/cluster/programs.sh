# shellcheck shell=bash
# Gets the cluster's programs from Debian's packages, and starts no service. Needs toolchain.sh.

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

dependencies_of() {
  apt-cache depends "$1" | sed -n 's/^ *Depends: \([^<]*\)$/\1/p'
}

# unpack_with_libraries PROGRAM PACKAGE
unpack_with_libraries() {
  command -v "$1" >/dev/null && return
  if command -v apt-get >/dev/null; then
    local libraries
    update_package_lists
    mapfile -t libraries < <(dependencies_of "$2" | grep '^lib')
    install_packages "${libraries[@]}"
  fi
  unpack_program "$1" "$2"
}

# Installed rather than unpacked: root runs it as the user postgres, who may not be able to read
# the checkout. The setting keeps the package from making and starting a database of its own.
install_postgresql() {
  if command -v initdb >/dev/null || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
    return
  elif ! command -v apt-get >/dev/null; then
    echo "Install PostgreSQL first, with initdb on the PATH." >&2
    return 1
  fi
  local setting=/etc/postgresql-common/createcluster.d/shorty.conf status=0
  install_packages postgresql-common
  as_root mkdir -p "${setting%/*}"
  echo 'create_main_cluster = false' | as_root tee "$setting" >/dev/null
  install_packages postgresql || status=$?
  as_root rm "$setting"
  return "$status"
}

install_cluster_programs() {
  local program
  install_postgresql
  # Patroni's service does not start without /etc/patroni/config.yml, which the package lacks.
  command -v patroni >/dev/null || install_packages python3-etcd patroni
  unpack_with_libraries etcd etcd-server
  unpack_with_libraries haproxy haproxy
  # These two packages hold only links to a program of redis-tools.
  for program in redis-server redis-sentinel; do
    unpack_with_libraries "$program" redis-tools
    unpack_program "$program" "$program"
  done
}

# Becomes the system's Python, which has the modules that came with Patroni.
cluster_python() {
  local python=/usr/bin/python3
  [ -x "$python" ] || python=python3
  exec "$python" -B "$@"
}
