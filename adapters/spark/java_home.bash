# Sourced by the scripts that start Spark 3.5, which supports no Java release after 17.

is_java_17_home() { [[ -x $1/bin/java ]] && grep -qs '^JAVA_VERSION="17[."]' "$1/release"; }

# Prints the home directory of Java 17: RETSIM_SPARK_JAVA_HOME if it is set, or else the first match
# among JAVA_HOME and /usr/lib/jvm/*. Returns 2, with an error message, if there is none.
find_spark_java_home() {
  local candidate candidates=("${JAVA_HOME-}" /usr/lib/jvm/*)
  [[ -z ${RETSIM_SPARK_JAVA_HOME-} ]] || candidates=("$RETSIM_SPARK_JAVA_HOME")
  for candidate in "${candidates[@]}"; do
    if is_java_17_home "$candidate"; then
      echo "$candidate"
      return
    fi
  done
  if [[ -n ${RETSIM_SPARK_JAVA_HOME-} ]]; then
    echo "Spark 3.5 needs Java 17, but RETSIM_SPARK_JAVA_HOME='$RETSIM_SPARK_JAVA_HOME'" \
      "is not the home directory of a Java 17 installation." >&2
  else
    echo "Spark 3.5 needs Java 17, which is neither in JAVA_HOME nor under /usr/lib/jvm." \
      "Install openjdk-17-jre-headless, or set RETSIM_SPARK_JAVA_HOME to its home directory." >&2
  fi
  return 2
}
