#!/usr/bin/env bash
# Uses retsim as others get it: installed, from a .deb, and as a library in their own build.
set -euo pipefail
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
need debootstrap dpkg-dev file git man-db

scratch=$(mktemp -d)
trap 'run_as_root rm -rf --one-file-system "$scratch"' EXIT
root=$PWD

works_from() (
  cd "$scratch"
  "$1/bin/retsim" --version
  "$1/bin/retsim" verify --effort quick >/dev/null
  "$1/bin/retsim" run --quiet "$1/share/retsim/scenarios/examples" >/dev/null
  man --warnings -l "$1"/share/man/man1/retsim.1* 2>&1 >/dev/null | diff /dev/null -
  bash -n "$1/share/bash-completion/completions/retsim"
)

example_passes() {
  cmake -S examples/library -B "$scratch/$1" -G Ninja --log-level=WARNING "${@:2}"
  cmake --build "$scratch/$1" --parallel "$(nproc)" --target my_tests >/dev/null
  "$scratch/$1/my_tests"
}

cmake --build build --target manual
cmake --install build --prefix "$scratch/prefix" >/dev/null
works_from "$scratch/prefix"

cpack --config build/CPackConfig.cmake -B "$scratch/package" >/dev/null
dpkg-deb --field "$scratch"/package/retsim_*.deb Depends | grep 'libtbb.*tzdata\|tzdata.*libtbb'
dpkg-deb --extract "$scratch"/package/retsim_*.deb "$scratch/deb"
works_from "$scratch/deb/usr"

# A plain Debian 12 has GCC 12's libstdc++, and only the libraries that the package depends on.
debian=$scratch/debian
run_as_root debootstrap --variant=minbase bookworm "$debian" >/dev/null
run_as_root cp "$scratch"/package/retsim_*.deb "$debian/retsim.deb"
run_as_root chroot "$debian" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -y -qq --no-install-recommends /retsim.deb >/dev/null
# The loader finds $ORIGIN through /proc, which a container may not mount in a chroot.
run_in_debian() { run_as_root chroot "$debian" env -i LD_ORIGIN_PATH=/usr/bin /usr/bin/retsim "$@"; }
run_in_debian verify --effort quick >/dev/null
run_in_debian prove --unit hour >/dev/null

example_passes found -DCMAKE_PREFIX_PATH="$scratch/prefix"
example_passes fetched -DRETSIM_GIT_URL="file://$root" -DRETSIM_GIT_TAG="$(git rev-parse HEAD)"
