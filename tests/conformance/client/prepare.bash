# Sourced by the scripts that run the example clients.
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

prepare_python() { need_python 'pyiceberg[pyarrow]==0.12.0' boto3==1.45.15; }

# Builds examples/clients/$1.
prepare_java() { mvn --batch-mode --quiet --file "examples/clients/$1" compile >&2; }

# Runs retsim, which must exit with the status $1 and print the text $2.
expect() {
  local expected=$1 text=$2 output status=0
  echo "retsim ${*:3}" >&2
  output=$(build/retsim "${@:3}" --format json) || status=$?
  [[ $status == "$expected" && $output == *"$text"* ]] && return
  printf '%s\nIt exited %s, and was to exit %s and print: %s\n' "$output" "$status" "$expected" "$text" >&2
  exit 1
}
