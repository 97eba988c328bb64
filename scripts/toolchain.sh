#!/usr/bin/env bash
# Installs current tools from conda-forge, with micromamba, on a system whose own are too old.
#
#   scripts/toolchain.sh DIRECTORY [TOOL...]   then put DIRECTORY/bin first on the PATH
#
# A TOOL is gcc, cmake, python or maven, which needs Java. The default is the first three.
set -euo pipefail
(($#)) || { echo "usage: $0 DIRECTORY [gcc] [cmake] [python] [maven]" >&2 && exit 2; }
directory=$(realpath --canonicalize-missing -- "$1")
tools=("${@:2}")
((${#tools[@]})) || tools=(gcc cmake python)
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

create_environment() {
  micromamba create --yes --quiet --override-channels --channel conda-forge \
    --prefix "$directory/$1" "${@:2}"
}

# Only programs are linked into bin. CMake searches the PATH's prefixes for libraries, and must find
# the system's.
link_programs() {
  local program
  for program in "${@:2}"; do ln -sf "$directory/$1/bin/$program" "$directory/bin/"; done
}

install_gcc() {
  # Without conda's sysroot, zlib and zstd, so that programs use the system's.
  need libc6-dev libzstd1 zlib1g
  create_environment gcc --no-deps binutils_impl_linux-64 ld_impl_linux-64 \
    {gcc_impl_linux-64,gxx_impl_linux-64,libgcc,libgcc-devel_linux-64}=16 \
    {libstdcxx,libstdcxx-devel_linux-64}=16
  local name driver multiarch=x86_64-linux-gnu
  for name in cc:gcc gcc:gcc c++:g++ g++:g++; do
    driver=$directory/gcc/bin/x86_64-conda-linux-gnu-${name#*:}
    printf '#!/usr/bin/env bash\nexec %q %s "$@"\n' "$driver" \
      "--sysroot=/ -B/usr/lib/$multiarch -idirafter /usr/include/$multiarch" \
      >"$directory/bin/${name%:*}"
    chmod +x "$directory/bin/${name%:*}"
  done
  for name in ar ranlib nm objdump strip; do
    ln -sf "$directory/gcc/bin/x86_64-conda-linux-gnu-$name" "$directory/bin/$name"
  done
}

install_cmake() {
  create_environment cmake cmake=4.4
  link_programs cmake cmake cpack ctest
}

install_python() {
  create_environment python "python=$(<.python-version)"
  link_programs python python3
}

# conda-forge may be a release behind, so its Maven only downloads the current one.
install_maven() {
  local version=3.10.3
  create_environment old-maven --no-deps maven
  env --chdir="$directory" old-maven/opt/maven/bin/mvn --batch-mode --quiet dependency:unpack \
    "-Dartifact=org.apache.maven:apache-maven:$version:tar.gz:bin" -DoutputDirectory=.
  link_programs "apache-maven-$version" mvn
}

for tool in "${tools[@]}"; do
  [[ $tool =~ ^(gcc|cmake|python|maven)$ ]] && continue
  echo "toolchain.sh: unknown tool '$tool'. Choose from gcc, cmake, python and maven." >&2
  exit 2
done
if ! command -v micromamba >/dev/null; then
  echo "toolchain.sh: micromamba is not on the PATH. Install it, and run this again." >&2
  exit 2
fi
need ca-certificates
mkdir -p "$directory/bin"
for tool in "${tools[@]}"; do "install_$tool"; done
