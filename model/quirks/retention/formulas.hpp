#pragma once

#include "model/retention/rules.hpp"

// The ways in which OpenHouse has computed a cutoff, bug for bug.
namespace retsim::openhouse {

// Spark SQL steps back from the policy zone's reading, which it takes to be the session zone's.
Cutoff sql_cutoff(const RetentionRequest& request, const Zone& session, Derivation* derivation);

// java.time subtracts periods of a fixed length.
Cutoff fixed_length_cutoff(const RetentionRequest& request, Derivation* derivation);

// Stepped back from the start of the local period, then down to a UTC partition edge.
Instant snapped_instant(const RetentionRequest& request, Derivation* derivation);

// A label for now less the periods, by ZonedDateTime's arithmetic.
Cutoff stepped_label(const RetentionRequest& request, Derivation* derivation);

// A label for the wall clock less the periods, with the offset that the zone has now.
Cutoff plain_label(const RetentionRequest& request, Derivation* derivation);

// Why Spark throws on the pattern's fields, or "".
std::string rejected_field(const Pattern& pattern);

// The pattern as Spark reads it once pasted between quotes, or the cutoff that results instead.
std::variant<Pattern, Cutoff> pasted_into_sql(const Pattern& pattern);

}  // namespace retsim::openhouse
