#!/usr/bin/env bash
# Run by `./dev lint`, from the root, once the packages are installed. An argument is a regular
# expression that picks the units for clang-tidy, such as 'retsim_sim|test_sim'.
set -euo pipefail
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
need git clang-format-22 clang-tidy-22 shellcheck
need_python --group lint

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

files '*.cpp' '*.hpp' '*.java' | xargs -0 clang-format-22 --dry-run --Werror
files dev .ci/run '*.sh' '*/run' | xargs -0 shellcheck --external-sources
# Without optimisation, because most of the time goes into compiling the dependencies.
go vet -C examples/clients/go -gcflags='all=-N -l'
ruff check --quiet
ruff format --check --quiet
files '*.py' ':!tests/*/test_*' ':!tests/cli' ':!tests/adapter' | xargs -0r mypy --no-error-summary

# clang-tidy reads a folder at a time, as the compiler does. It cannot use GCC's precompiled
# headers, so it gets a configuration of its own. cmake/layers.cmake explains the disabled warnings.
cmake --preset default -B build/lint -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON >/dev/null
sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' build/lint/compile_commands.json | grep -E -- "${1-}" |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-22 --quiet -p build/lint --config-file=.clang-tidy \
    --extra-arg="$(get_gcc_install_option)" --extra-arg=-Wno-c2y-extensions \
    --extra-arg=-Wno-deprecated-declarations \
    --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-unused-command-line-argument \
    2> >(grep -v 'generated\.$' >&2)
