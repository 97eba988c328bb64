// The model's own source, compiled again in a namespace where times and counts are the solver's.
// Its headers come first, so that the macro renames nothing but the namespace of each source file.
// If that source comes to use something that model.hpp does not mirror, this file fails to compile.

#include <algorithm>

#include "model/quirks/formula/formula.hpp"
#include "model/retention/cutoff.hpp"
#include "model/time/readings.hpp"
#include "properties/proof/symbolic/model.hpp"

#define retsim retsim::symbolic
#include "model/quirks/formula/evaluate.cpp"
#include "model/retention/cutoff.cpp"
#undef retsim

#define retsim retsim::symbolic::readings
#include "model/time/readings.cpp"
#undef retsim
