// A table's owner, who changes its settings or drops a ref while maintenance runs.

#include <cassert>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/policies.hpp"
#include "sim/job.hpp"

namespace retsim::sim {
namespace {

std::string words_for(const Settings& settings) {
  std::vector<std::string> parts;
  if (settings.keep) {
    parts.push_back(
        fmt::format("keep = {} {}", settings.keep->count, name_of(settings.keep->granularity)));
  }
  if (settings.zone) parts.push_back("zone = " + settings.zone->id());
  if (settings.width) parts.push_back(fmt::format("width = {}", name_of(*settings.width)));
  if (settings.quota) {
    parts.push_back("quota = " +
                    (*settings.quota == no_quota ? "none" : std::to_string(*settings.quota)));
  }
  for (const auto& [key, value] : settings.properties) {
    parts.push_back(key + " = " + value.value_or("nothing"));
  }
  return "sets " + (parts.empty() ? "nothing" : join(parts, ", "));
}

class Owner final : public Job {
 public:
  using Job::Job;

  [[nodiscard]] std::shared_ptr<Job> clone() const override {
    return std::make_shared<Owner>(*this);
  }

 private:
  void on_step(StepContext& context) override {
    try {
      edit(context);
    } catch (const Error& error) {
      end(context, Outcome::refused, error.what());
    }
  }

  void add_memory(Fingerprint& /*hash*/) const override {}

  // An edit does not depend on what it read, so its retries are not steps of their own. It needs
  // no quota, or nobody could raise one.
  void edit(StepContext& context) {
    if (context.fault == Fault::lost_request)
      return end(context, Outcome::failed, "its commit was lost");
    TableState edited = current(context);
    if (event().verb == Verb::alter) {
      set_policy(context, edited);
    } else if (event().verb == Verb::untag) {
      edited.metadata.refs.erase(event().ref);
      say(context, [&] { return "drops ref " + event().ref; });
    } else {
      assert(event().verb == Verb::set);
      edited.apply(event().settings);
      if (const auto quota = event().settings.quota) {
        context.world.edit_storage(table()).set_quota(*quota);
      }
      say(context, [&] { return words_for(event().settings); });
    }
    ++edited.version;
    context.world.tables[table()].state = Shared{std::move(edited)};
    end(context, Outcome::done, "");
  }

  void set_policy(StepContext& context, TableState& state) const {
    const SetPolicyRequest request{event().statement};
    const std::string policies = decide(context.rules.retention, request).policies;
    const std::optional<StoredRetention> stored = read_retention(policies);
    if (!stored) throw Error{"the statement sets no retention."};
    const ColumnKind kind = context.world.info(table()).spec->column;
    if (stored->labels.has_value() != (kind == ColumnKind::label)) {
      throw Error{"ON COLUMN is for a table with a label column, and such a table needs it."};
    }
    state.policy = stored->policy;
    state.zone = stored->policy.zone;
    state.column.pattern = column_of(*stored, kind).pattern;
    say(context, [&] { return "stores the policy " + policies; });
    record(context, PolicySet{request});
  }
};

}  // namespace

std::shared_ptr<Job> make_owner(std::string name, const Event& event, std::size_t table) {
  return std::make_shared<Owner>(std::move(name), event, table, Step::commit);
}

}  // namespace retsim::sim
