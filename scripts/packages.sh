# shellcheck shell=bash
# Sourced by the scripts that need Debian or Python packages.

run_as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_packages() {
  run_as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Installs those of the named Debian packages that are missing, and says which.
need() {
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    echo "dev: no apt here; assuming the equivalents of these Debian packages: $*" >&2
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "dev: installing ${missing[*]}" >&2
  # One broken source fails an update, although the packages may still be there.
  run_as_root apt-get update -qq >&2 || true
  install_packages "${missing[@]}" && return
  echo "dev: cannot install packages. As root, run: apt-get install ${missing[*]}" >&2
  exit 2
}

# Upgrades tzdata to apt's newest release: a zone's future rules change several times a year. It
# asks apt once a day, or when the installed release has changed. A failure is only a warning.
upgrade_tzdata() {
  local stamp=build/tzdata-version installed candidate as_root=() is_index_current=true
  installed=$(dpkg-query -W -f '${Version}' tzdata 2>/dev/null) || return 0
  [[ $(find "$stamp" -mtime -1 -exec cat {} + 2>/dev/null) != "$installed" ]] || return 0
  # Without a password prompt, because tzdata is usually current.
  ((EUID == 0)) || as_root=(sudo --non-interactive)
  "${as_root[@]}" apt-get update -qq &>/dev/null || is_index_current=false
  candidate=$(LC_ALL=C apt-cache policy tzdata | sed -n 's/^ *Candidate: //p')
  if dpkg --compare-versions "$installed" lt "$candidate"; then
    echo "dev: upgrading tzdata from $installed to $candidate" >&2
    if ! install_packages tzdata; then
      echo "dev: cannot upgrade tzdata. As root, run: apt-get install tzdata" >&2
      return 0
    fi
    installed=$candidate
  elif [[ $is_index_current == false ]]; then
    echo "dev: cannot check for a newer tzdata than $installed. As root, run:" \
      "apt-get update && apt-get install tzdata" >&2
  fi
  mkdir -p build && echo "$installed" >"$stamp"
}

# Installs a current and complete zone database.
need_tzdata() {
  need tzdata
  upgrade_tzdata
  # Debian 13 and Ubuntu 24.04 keep older zone names, such as Asia/Calcutta, in another package.
  [[ ! -e /usr/share/zoneinfo/Asia/Calcutta ]] || return 0
  if apt-cache show tzdata-legacy &>/dev/null; then need tzdata-legacy; fi
}

# Prints the option with which Clang uses the default GCC's standard library, wherever that is.
get_gcc_install_option() {
  echo "--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")"
}

# Installs Clang, and configures the CMake preset $1 with it.
configure_with_clang() {
  need clang-22 libclang-rt-22-dev llvm-22
  CXX="clang++-22 $(get_gcc_install_option)" cmake --preset "$1" --log-level=WARNING
}

# Installs the test requirements, and those that the pip arguments name, into build/venv, and puts
# its programs on the PATH.
# shellcheck disable=SC2120  # The arguments are optional.
need_python() {
  local venv=$PWD/build/venv minimum check
  minimum=$(<.python-version)
  check="import sys; sys.exit(sys.version_info < (${minimum/./,}))"
  if ! "$venv/bin/python3" -c "$check" 2>/dev/null || [[ ! -x $venv/bin/pip ]]; then
    if ! python3 -c "$check"; then
      echo "dev: python3 on the PATH must be Python $minimum or later. See docs/install.md." >&2
      exit 2
    fi
    python3 -m venv --clear "$venv"
  fi
  "$venv/bin/pip" install --quiet --disable-pip-version-check --group test "$@" >&2
  PATH=$venv/bin:$PATH
}
