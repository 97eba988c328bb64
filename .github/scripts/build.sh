#!/usr/bin/env bash
# The steps of the action's build. The cache holds DIRECTORY, with the program at bin/retsim.
#   build.sh key                outputs the cache's key, and DIRECTORY
#   build.sh restore DIRECTORY  installs the cached program's packages, and outputs whether it runs
#   build.sh compile DIRECTORY  builds the program, and installs it there
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

# Everything that the binary depends on. GitHub's hashFiles cannot see an action's own files.
describe_build() {
  find analyze audit base cli connect model properties reports sim \
    cmake CMakeLists.txt CMakePresets.json dev scripts .github/scripts/build.sh \
    scenarios/quirks -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum
  # The image: a container's release, or the version that a hosted runner announces.
  cat /etc/os-release
  [[ ! -f /etc/debian_version ]] || cat /etc/debian_version
  printf '%s\n' "$(uname -m)" "${ImageOS-}" "${ImageVersion-}"
  printf '%s\n' "${CXXFLAGS-}" "${LDFLAGS-}"
}

# The zone database, and the packages that own the binary's shared libraries.
list_runtime_packages() {
  echo tzdata
  # dpkg may know /lib as /usr/lib. It fails for a library that is from no package, which is fine.
  ldd "$directory/bin/retsim" | sed -En 's|.* => (/usr)?(/[^ ]+) .*|*\2|p' |
    { xargs dpkg-query --search 2>/dev/null || true; } | sed -En 's/^([^ ]+): .*/\1/p' | sort -u
}

# The version is read, because a shell would run a truncated, empty file with success.
restore_build() {
  local packages
  mapfile -t packages <"$directory/packages" &&
    need "${packages[@]}" && need_tzdata &&
    LD_BIND_NOW=1 "$directory/bin/retsim" --version | grep '^retsim '
}

# The compiler is on the PATH of this script alone, so the job's later steps keep their own tools.
compile_build() {
  scripts/toolchain.sh "$RUNNER_TEMP/retsim-toolchain" gcc cmake
  PATH=$RUNNER_TEMP/retsim-toolchain/bin:$PATH
  CXX=$RUNNER_TEMP/retsim-toolchain/bin/c++ ./dev build
  rm -rf -- "$directory"
  cmake --install build --component program --prefix "$directory"
  # The program must run without the compiler, as it will in a job that restores the cache.
  rm -rf -- "$RUNNER_TEMP/retsim-toolchain"
  LD_BIND_NOW=1 "$directory/bin/retsim" --version
  list_runtime_packages >"$directory/packages"
}

directory=${2-}
case $1 in
  key)
    key=retsim-$(describe_build | sha256sum | cut -d ' ' -f 1)
    printf 'key=%s\ndirectory=%s\n' "$key" "$RUNNER_TEMP/$key" >>"$GITHUB_OUTPUT"
    ;;
  restore)
    if [[ -d $directory ]]; then
      restore_build && echo restored=true >>"$GITHUB_OUTPUT" && exit
      echo "::warning::The cached retsim does not run here, so it is being built again."
    fi
    echo restored=false >>"$GITHUB_OUTPUT"
    command -v micromamba >/dev/null || echo needs-micromamba=true >>"$GITHUB_OUTPUT"
    ;;
  compile) compile_build ;;
esac
