#!/usr/bin/env bash
# Checks the Java library against the protocol, and puts its example before the gate.
set -euo pipefail

mvn --batch-mode --quiet --file adapters/pom.xml --projects java/example --also-make compile >&2

java -cp "$(<adapters/java/example/target/classpath)" adapters/java/library/check/LibraryCheck.java
build/retsim verify --against adapters/java/example/run --effort quick
