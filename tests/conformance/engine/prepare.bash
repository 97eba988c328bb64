# Sourced by the scripts that run adapters/spark.
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
# shellcheck source=adapters/spark/java_home.bash
source adapters/spark/java_home.bash

# Installs Java 17 if it is missing, and builds the adapter with the default JDK.
prepare_spark_adapter() {
  if [[ -z ${RETSIM_SPARK_JAVA_HOME-} ]] && ! find_spark_java_home &>/dev/null; then
    need openjdk-17-jre-headless
  fi
  RETSIM_SPARK_JAVA_HOME=$(find_spark_java_home)
  export RETSIM_SPARK_JAVA_HOME
  mvn --batch-mode --quiet --file adapters/pom.xml --projects spark --also-make compile >&2
}
