// Uses every declaration that the first release promised, so that it stops compiling or linking if
// one goes or changes. Nothing here runs. Never edit it: a later release adds a file of its own.

#include "model/time/time_text.hpp"
#include "model/variant.hpp"
#include "properties/gate/drawn.hpp"
#include "properties/gate/gate.hpp"
#include "properties/gate/trial.hpp"
#include "properties/retention/sweep.hpp"

namespace retsim::release_1 {

template <typename Type>
Type any() {
  // Volatile, or the compiler would drop the calls before the linker saw them.
  static std::remove_cvref_t<Type>* volatile value = nullptr;
  return static_cast<Type>(*value);
}
template <typename Type>
void gives(const std::type_identity_t<Type>& /*value*/) {}
template <typename Enum>
void has_values(std::initializer_list<Enum> /*values*/) {}

void model_time_instant() {
  gives<std::chrono::microseconds>(any<Duration>());
  gives<std::chrono::sys_time<Duration>>(any<Instant>());
  gives<std::chrono::local_time<Duration>>(any<WallClock>());
  gives<Instant>(as_if_utc(any<WallClock>()));
  gives<WallClock>(utc_reading(any<Instant>()));
  gives<const Instant>(start_of_year_1);
  gives<const Instant>(end_of_year_9999);
}

void model_time_zone() {
  gives<OffsetChange>({.at = any<Instant>(),
                       .before = any<std::chrono::seconds>(),
                       .after = any<std::chrono::seconds>()});
  gives<bool>(any<OffsetChange>() == any<OffsetChange>());
  gives<OffsetSpan>(
      {.begin = any<Instant>(), .end = any<Instant>(), .offset = any<std::chrono::seconds>()});
  gives<Zone>(Zone());
  gives<std::optional<Zone>>(Zone::find(any<std::string_view>()));
  gives<Zone>(Zone::named(any<std::string_view>()));
  gives<const std::string&>(any<const Zone&>().id());
  gives<OffsetSpan>(any<const Zone&>().span_at(any<Instant>()));
  gives<std::chrono::seconds>(any<const Zone&>().offset_at(any<Instant>()));
  gives<WallClock>(any<const Zone&>().wall(any<Instant>()));
  gives<std::span<const OffsetChange>>(any<const Zone&>().changes());
  gives<bool>(any<const Zone&>().is_always_utc());
  gives<bool>(any<Zone>() == any<Zone>());
  gives<Unique>({.at = any<Instant>()});
  gives<Skipped>({.gap_end = any<Instant>()});
  gives<Repeated>({.first = any<Instant>(), .second = any<Instant>()});
  gives<std::variant<Unique, Skipped, Repeated>>(resolve(any<const Zone&>(), any<WallClock>()));
  gives<Instant>(first_reaching(any<const Zone&>(), any<WallClock>()));
  gives<WallClock>(settled(any<const Zone&>(), any<Instant>()));
  gives<Instant>(
      resolve_as_java(any<const Zone&>(), any<WallClock>(), any<std::optional<Instant>>()));
  gives<Instant>(resolve_as_java(any<const Zone&>(), any<WallClock>()));
  gives<const std::vector<std::string>&>(zone_names());
  gives<const std::string&>(tzdata_version());
}

void model_time_time_text() {
  gives<std::string>(to_text(any<Instant>()));
  gives<std::string>(to_text(any<WallClock>()));
  gives<std::string>(to_text(any<Duration>()));
  gives<std::string>(compact_text(any<Duration>()));
  gives<std::string>(offset_text(any<std::chrono::seconds>()));
  gives<std::string>(local_and_utc(any<Instant>(), any<const Zone&>()));
  gives<TypedTime>(
      {.reading = any<WallClock>(), .offset = any<std::optional<std::chrono::seconds>>()});
  gives<TypedTime>(parse_time(any<std::string_view>()));
  gives<Instant>(parse_instant(any<std::string_view>()));
  gives<Instant>(parse_instant(any<std::string_view>(), any<const Zone&>()));
  gives<Duration>(parse_duration(any<std::string_view>()));
  gives<Instant>(
      parse_when(any<std::string_view>(), any<Instant>(), any<const std::optional<Zone>&>()));
}

void model_error() { gives<std::runtime_error>(Error{""}); }

void model_table_properties() {
  gives<std::map<std::string, std::string, std::less<>>>(any<TableProperties>());
}

void model_analyzer_request() {
  has_values({OperationStatus::pending, OperationStatus::scheduling, OperationStatus::scheduled,
              OperationStatus::canceled, OperationStatus::unknown});
  has_values({ResultStatus::success, ResultStatus::failed, ResultStatus::unknown});
  gives<std::string_view>(name_of(any<OperationStatus>()));
  gives<std::string_view>(name_of(any<ResultStatus>()));
  gives<OperationStatus>(operation_status_named(any<std::string_view>()));
  gives<ResultStatus>(result_status_named(any<std::string_view>()));
  gives<Operation>({.id = any<std::optional<std::string>>(),
                    .status = any<OperationStatus>(),
                    .created_at = any<Instant>(),
                    .scheduled_at = any<std::optional<Instant>>()});
  gives<bool>(any<Operation>() == any<Operation>());
  gives<HistoryRow>({.id = any<std::optional<std::string>>(),
                     .status = any<ResultStatus>(),
                     .at = any<Instant>()});
  gives<bool>(any<HistoryRow>() == any<HistoryRow>());
  gives<ScheduleRequest>({.now = any<Instant>(),
                          .properties = any<TableProperties>(),
                          .operations = any<std::vector<Operation>>(),
                          .history = any<std::vector<HistoryRow>>(),
                          .operation_type = any<std::optional<std::string>>()});
  gives<bool>(any<ScheduleRequest>() == any<ScheduleRequest>());
  gives<ScheduleReply>({.schedule = any<bool>(),
                        .reason = any<std::string>(),
                        .cancels = any<std::vector<Operation>>()});
  gives<bool>(any<ScheduleReply>() == any<ScheduleReply>());
}

void model_analyzer_facts() {
  gives<OperationFacts>({.created_at = any<Instant>(),
                         .scheduled_at = any<std::optional<Instant>>(),
                         .status = any<OperationStatus>(),
                         .reported = any<bool>()});
  gives<LatestResult>({.status = any<ResultStatus>(), .at = any<Instant>()});
  gives<TableFacts>({.now = any<Instant>(),
                     .opted_in = any<bool>(),
                     .operations = any<std::span<const OperationFacts>>(),
                     .latest = any<std::optional<LatestResult>>(),
                     .failures_in_a_row = any<int>()});
  has_values({Standing::finished, Standing::timed_out, Standing::running, Standing::held});
  has_values({Reason::never_run, Reason::wait_over, Reason::wait_skipped,
              Reason::replaces_timed_out, Reason::breaker_attempt, Reason::no_uuid,
              Reason::not_opted_in, Reason::operation_pending, Reason::operation_running,
              Reason::operation_held, Reason::breaker_open, Reason::success_wait,
              Reason::failure_wait});
  gives<const std::size_t>(reason_count);
  gives<bool>(schedules(any<Reason>()));
  gives<std::string_view>(name_of(any<Reason>()));
  gives<std::string_view>(statement_of(any<Reason>()));
  gives<Ruling>({.reason = any<Reason>(),
                 .until = any<std::optional<Instant>>(),
                 .stalled_since = any<std::optional<Instant>>()});
}

void model_analyzer_fleet_request() {
  gives<TableNames>({.uuid = any<std::string_view>(),
                     .database = any<std::string_view>(),
                     .table = any<std::string_view>()});
  gives<Filter>({.operation_type = any<std::optional<std::string>>(),
                 .database = any<std::optional<std::string>>(),
                 .table = any<std::optional<std::string>>(),
                 .uuid = any<std::optional<std::string>>()});
  gives<bool>(any<const Filter&>().admits(any<const TableNames&>()));
  gives<bool>(any<Filter>() == any<Filter>());
  gives<FleetTable>({.uuid = any<std::string>(),
                     .database = any<std::string>(),
                     .name = any<std::string>(),
                     .properties = any<TableProperties>()});
  gives<TableNames>(any<const FleetTable&>().names());
  gives<bool>(any<FleetTable>() == any<FleetTable>());
  gives<FleetOperation>({.table_uuid = any<std::string>(),
                         .database = any<std::string>(),
                         .table = any<std::string>(),
                         .operation_type = any<std::string>(),
                         .row = any<Operation>()});
  gives<TableNames>(any<const FleetOperation&>().names());
  gives<bool>(any<FleetOperation>() == any<FleetOperation>());
  gives<FleetResult>({.table_uuid = any<std::string>(),
                      .operation_type = any<std::string>(),
                      .row = any<HistoryRow>()});
  gives<bool>(any<FleetResult>() == any<FleetResult>());
  gives<FleetRequest>({.now = any<Instant>(),
                       .tables = any<std::vector<FleetTable>>(),
                       .operations = any<std::vector<FleetOperation>>(),
                       .history = any<std::vector<FleetResult>>(),
                       .filter = any<Filter>()});
  gives<bool>(any<FleetRequest>() == any<FleetRequest>());
  gives<ScheduleRequest>(
      rows_of(any<const FleetRequest&>(), any<const FleetTable&>(), any<const std::string&>()));
  gives<Selection>({.operation_type = any<std::string>(), .table_uuid = any<std::string>()});
  gives<bool>(any<Selection>() == any<Selection>());
  gives<FleetReply>({.scheduled = any<std::vector<Selection>>(),
                     .queries = any<std::uint64_t>(),
                     .rows = any<std::uint64_t>()});
  gives<bool>(any<FleetReply>() == any<FleetReply>());
}

void model_analyzer_strategy() {
  gives<Strategy>({.operation_type = any<std::string>(),
                   .opt_in_property = any<std::string>(),
                   .success_wait = any<Duration>(),
                   .failure_wait = any<Duration>(),
                   .timeout = any<Duration>(),
                   .strikes = any<int>(),
                   .breaker_wait = any<Duration>()});
  gives<const std::string_view>(opted_in_value);
  gives<Strategy>(orphan_files_deletion());
}

void model_analyzer_rules() {
  gives<std::vector<Strategy>&>(any<AnalyzerRules&>().strategies);
  gives<bool&>(any<AnalyzerRules&>().cancels_timed_out);
  gives<std::function<void(const TableFacts&)>&>(any<AnalyzerRules&>().admit);
  gives<std::function<std::span<const OperationFacts>(const TableFacts&)>&>(
      any<AnalyzerRules&>().operations_that_count);
  gives<std::function<Standing(const Strategy&, const TableFacts&, const OperationFacts&)>&>(
      any<AnalyzerRules&>().standing);
  gives<std::function<std::optional<Instant>(const Strategy&, const TableFacts&)>&>(
      any<AnalyzerRules&>().wait_end);
  gives<std::function<std::optional<Instant>(const Strategy&, const TableFacts&)>&>(
      any<AnalyzerRules&>().breaker_end);
  gives<std::function<ScheduleReply(const AnalyzerRules&, const ScheduleRequest&,
                                    const ScheduleReply&)>&>(any<AnalyzerRules&>().insert);
  gives<std::function<std::vector<Filter>(RowSource&, const Filter&)>&>(
      any<AnalyzerRules&>().passes);
  gives<std::function<Filter(const Filter&, const TableNames&)>&>(any<AnalyzerRules&>().pass_of);
  gives<std::function<bool(const Filter&, const TableNames&)>&>(
      any<AnalyzerRules&>().sees_operation);
  gives<AnalyzerRules>(AnalyzerRules());
  gives<const Strategy*>(
      strategy_for(any<const AnalyzerRules&>(), any<const std::optional<std::string>&>()));
  gives<Ruling>(
      rule_on(any<const AnalyzerRules&>(), any<const Strategy&>(), any<const TableFacts&>()));
  gives<ScheduleReply>(decide(any<const AnalyzerRules&>(), any<const ScheduleRequest&>()));
  gives<FleetReply>(decide(any<const AnalyzerRules&>(), any<const FleetRequest&>()));
  gives<ScheduleReply>(insert(any<const AnalyzerRules&>(), any<const ScheduleRequest&>(),
                              any<const ScheduleReply&>()));
}

void model_derivation() {
  gives<Fact>({.name = any<std::string>(), .value = any<std::string>(), .why = any<std::string>()});
  gives<bool>(any<Fact>() == any<Fact>());
  gives<std::vector<Fact>>(any<Derivation>());
}

void model_time_calendar() {
  has_values({Unit::microsecond, Unit::millisecond, Unit::second, Unit::minute, Unit::hour,
              Unit::day, Unit::month, Unit::quarter, Unit::year});
  gives<std::string_view>(name_of(any<Unit>()));
  gives<std::optional<Unit>>(granularity_named(any<std::string_view>()));
  gives<Duration>(average_length(any<Unit>()));
  gives<Civil>({.year = any<std::int64_t>(),
                .month = any<int>(),
                .day = any<int>(),
                .hour = any<int>(),
                .minute = any<int>(),
                .second = any<int>(),
                .microsecond = any<int>()});
  gives<bool>(any<Civil>() == any<Civil>());
  gives<Civil>(civil_of(any<WallClock>()));
  gives<WallClock>(reading_of(any<const Civil&>()));
  gives<bool>(is_valid(any<const Civil&>()));
  gives<int>(days_in_month(any<std::int64_t>(), any<int>()));
  gives<WallClock>(round_down(any<WallClock>(), any<Unit>()));
  gives<WallClock>(add_periods(any<WallClock>(), any<std::int64_t>(), any<Unit>()));
}

void model_time_pattern() {
  gives<PatternPart>({.letter = any<char>(),
                      .width = any<int>(),
                      .literal = any<std::string>(),
                      .padded_width = any<int>()});
  gives<Pattern>(Pattern());
  gives<Pattern>(Pattern(any<std::string_view>()));
  gives<const std::string&>(any<const Pattern&>().text());
  gives<const std::vector<PatternPart>&>(any<const Pattern&>().parts());
  gives<const std::string&>(any<const Pattern&>().flaw());
  gives<const std::string&>(any<const Pattern&>().disorder());
  gives<bool>(any<const Pattern&>().carries_zone());
  gives<Unit>(any<const Pattern&>().unit());
  gives<std::string>(any<const Pattern&>().format(any<Instant>(), any<const Zone&>()));
  gives<std::string>(any<const Pattern&>().format(any<WallClock>(), any<std::chrono::seconds>(),
                                                  any<const Zone&>()));
  gives<std::optional<WallClock>>(any<const Pattern&>().parse(any<std::string_view>()));
  gives<bool>(any<Pattern>() == any<Pattern>());
}

void model_retention_request() {
  gives<RetentionPolicy>({.count = any<std::int64_t>(),
                          .granularity = any<Unit>(),
                          .zone = any<std::optional<Zone>>()});
  gives<Zone>(any<const RetentionPolicy&>().zone_or_utc());
  gives<bool>(any<RetentionPolicy>() == any<RetentionPolicy>());
  gives<std::optional<RetentionPolicy>>(find_keep(any<std::string_view>()));
  gives<RetentionPolicy>(parse_keep(any<std::string_view>()));
  gives<std::string>(keep_text(any<const RetentionPolicy&>()));
  gives<std::string>(periods_text(any<const RetentionPolicy&>()));
  gives<Pattern>(default_pattern(any<Unit>()));
  has_values({ColumnKind::instant, ColumnKind::wall_clock, ColumnKind::label});
  gives<std::string_view>(name_of(any<ColumnKind>()));
  gives<ColumnKind>(column_kind_named(any<std::string_view>()));
  gives<RetentionColumn>(
      {.kind = any<ColumnKind>(), .pattern = any<Pattern>(), .width = any<std::optional<Unit>>()});
  gives<bool>(any<RetentionColumn>() == any<RetentionColumn>());
  gives<std::variant<Instant, std::string>>(any<ColumnValue>());
  gives<std::string>(to_text(any<const ColumnValue&>()));
  gives<RetentionRequest>({.now = any<Instant>(),
                           .policy = any<RetentionPolicy>(),
                           .column = any<RetentionColumn>(),
                           .session_zone = any<Zone>(),
                           .labels = any<std::vector<std::string>>()});
  gives<Unit>(any<const RetentionRequest&>().partition_width());
  gives<bool>(any<RetentionRequest>() == any<RetentionRequest>());
  gives<RetentionReply>({.promise = any<std::optional<Instant>>(),
                         .delete_before = any<std::optional<ColumnValue>>(),
                         .backup_before = any<std::optional<ColumnValue>>(),
                         .dropped = any<std::vector<std::string>>(),
                         .malformed = any<std::vector<std::string>>(),
                         .failure = any<std::string>(),
                         .has_backup = any<bool>(),
                         .has_dropped = any<bool>()});
  gives<bool>(any<RetentionReply>() == any<RetentionReply>());
  gives<SetPolicyRequest>({.statement = any<std::string>()});
  gives<bool>(any<SetPolicyRequest>() == any<SetPolicyRequest>());
  gives<SetPolicyReply>({.policies = any<std::string>()});
  gives<bool>(any<SetPolicyReply>() == any<SetPolicyReply>());
}

void model_retention_rules() {
  gives<Cutoff>({.value = any<std::optional<ColumnValue>>(),
                 .failure = any<std::string>(),
                 .promise = any<std::optional<Instant>>()});
  has_values({LabelVerdict::keep_recent, LabelVerdict::keep_malformed, LabelVerdict::drop});
  gives<std::function<void(const RetentionRequest&)>&>(any<RetentionRules&>().admit_pattern);
  gives<std::function<void(const RetentionRequest&)>&>(any<RetentionRules&>().admit_zone);
  gives<std::function<Cutoff(const RetentionRequest&, Derivation*)>&>(
      any<RetentionRules&>().delete_cutoff);
  gives<std::function<Cutoff(const RetentionRequest&, const Cutoff&, Derivation*)>&>(
      any<RetentionRules&>().backup_cutoff);
  gives<std::function<LabelVerdict(const Pattern&, std::string_view, std::string_view)>&>(
      any<RetentionRules&>().judge_label);
  gives<std::function<std::string(const std::string&, bool)>&>(
      any<RetentionRules&>().store_pattern);
  gives<RetentionRules>(RetentionRules());
  gives<RetentionReply>(
      decide(any<const RetentionRules&>(), any<const RetentionRequest&>(), any<Derivation*>()));
  gives<RetentionReply>(decide(any<const RetentionRules&>(), any<const RetentionRequest&>()));
  gives<SetPolicyReply>(decide(any<const RetentionRules&>(), any<const SetPolicyRequest&>()));
}

void model_vacuum_request() {
  gives<Manifest>(
      {.files = any<std::vector<std::string>>(), .pooled = any<std::vector<std::uint32_t>>()});
  gives<bool>(any<Manifest>() == any<Manifest>());
  gives<Snapshot>({.id = any<std::string>(),
                   .parent = any<std::optional<std::string>>(),
                   .at = any<Instant>(),
                   .files = any<std::vector<std::string>>(),
                   .manifests = any<std::vector<std::uint32_t>>(),
                   .unreadable = any<bool>()});
  gives<bool>(any<Snapshot>() == any<Snapshot>());
  has_values({RefType::branch, RefType::tag});
  gives<Ref>({.snapshot = any<std::string>(),
              .type = any<RefType>(),
              .max_ref_age_ms = any<std::optional<std::int64_t>>(),
              .max_snapshot_age_ms = any<std::optional<std::int64_t>>(),
              .min_snapshots_to_keep = any<std::optional<std::int64_t>>()});
  gives<bool>(any<Ref>() == any<Ref>());
  gives<const char* const>(main_branch);
  gives<Neighbour>({.name = any<std::string>(), .files = any<std::vector<std::string>>()});
  gives<bool>(any<Neighbour>() == any<Neighbour>());
  gives<TableMetadata>({.location = any<std::string>(),
                        .properties = any<TableProperties>(),
                        .snapshots = any<std::vector<Snapshot>>(),
                        .refs = any<std::map<std::string, Ref>>(),
                        .manifests = any<std::vector<Manifest>>(),
                        .pool = any<std::vector<std::string>>(),
                        .metadata_files = any<std::vector<std::string>>(),
                        .partition_fields = any<std::vector<std::string>>(),
                        .neighbours = any<std::vector<Neighbour>>()});
  gives<bool>(any<TableMetadata>() == any<TableMetadata>());
  gives<std::vector<std::string_view>>(
      files_needed(any<const TableMetadata&>(), any<const Snapshot&>()));
  gives<ListedFile>({.path = any<std::string>(), .modified_at = any<std::optional<Instant>>()});
  gives<bool>(any<ListedFile>() == any<ListedFile>());
  gives<std::map<std::string, std::string>>(any<Aliases>());
  has_values({Runner::command, Runner::expiry_job, Runner::orphan_job, Runner::expiry_call,
              Runner::orphan_call});
  gives<std::string_view>(name_of(any<Runner>()));
  gives<std::vector<std::string>>(runner_names());
  gives<Runner>(runner_named(any<std::string_view>()));
  gives<VacuumRequest>({.now = any<Instant>(),
                        .statement = any<std::string>(),
                        .session_zone = any<Zone>(),
                        .table = any<TableMetadata>(),
                        .listing = any<std::vector<ListedFile>>(),
                        .aliases = any<Aliases>(),
                        .out_of_quota = any<bool>(),
                        .runner = any<Runner>(),
                        .older_than = any<std::optional<Instant>>(),
                        .retain_last = any<std::optional<std::int64_t>>(),
                        .job_ttl = any<std::optional<Duration>>(),
                        .owner_opts_in = any<bool>()});
  gives<bool>(any<VacuumRequest>() == any<VacuumRequest>());
  gives<bool>(fits_protocol(any<const VacuumRequest&>()));
  gives<VacuumReply>({.orphans = any<std::vector<std::string>>(),
                      .expired_snapshots = any<std::vector<std::string>>(),
                      .expired_files = any<std::vector<std::string>>(),
                      .moved = any<std::vector<std::string>>(),
                      .error = any<std::optional<std::string>>(),
                      .removed_refs = any<std::vector<std::string>>()});
  gives<bool>(any<VacuumReply>() == any<VacuumReply>());
}

void model_vacuum_rules() {
  gives<HistoryLimits>({.age = any<std::optional<Duration>>(),
                        .loose_age = any<std::optional<Duration>>(),
                        .retain_last = any<std::optional<std::int64_t>>()});
  has_values(
      {PathMatch::different, PathMatch::same, PathMatch::other_escaping, PathMatch::other_store});
  has_values({Reading::complete, Reading::incomplete, Reading::skipped});
  has_values({CommitOutcome::rejected, CommitOutcome::unknown});
  gives<Duration&>(any<VacuumRules&>().default_grace);
  gives<bool&>(any<VacuumRules&>().spares_old_metadata);
  gives<std::function<void()>&>(any<VacuumRules&>().admit_opt_in);
  gives<std::function<void(const TableProperties&)>&>(any<VacuumRules&>().require_opt_in);
  gives<std::function<void(const std::vector<Phase>&)>&>(any<VacuumRules&>().refuse_early);
  gives<std::function<std::optional<Duration>(const TableProperties&, Duration)>&>(
      any<VacuumRules&>().grace);
  gives<std::function<std::optional<Duration>(const TableProperties&)>&>(
      any<VacuumRules&>().least_grace);
  gives<std::function<HistoryLimits(const TableProperties&)>&>(any<VacuumRules&>().history);
  gives<std::function<Instant(Instant, const Zone&)>&>(any<VacuumRules&>().pass_cutoff);
  gives<std::function<void(std::vector<Phase>&)>&>(any<VacuumRules&>().order_phases);
  gives<std::function<bool(Runner)>&>(any<VacuumRules&>().honours_backup);
  gives<std::function<Reading(const Snapshot&)>&>(any<VacuumRules&>().read);
  gives<std::function<bool(const TableMetadata&)>&>(any<VacuumRules&>().owns_location);
  gives<std::function<bool(std::string_view, std::string_view)>&>(any<VacuumRules&>().is_inside);
  gives<std::function<std::optional<Instant>(const ListedFile&)>&>(any<VacuumRules&>().modified_at);
  gives<std::function<PathMatch(const StoredPath&, const StoredPath&, const Aliases&)>&>(
      any<VacuumRules&>().match);
  gives<std::function<bool(std::string_view, std::string_view)>&>(any<VacuumRules&>().protects);
  gives<bool&>(any<VacuumRules&>().rechooses_after_conflict);
  gives<std::function<bool(CommitOutcome)>&>(any<VacuumRules&>().writer_may_clean_up);
  gives<VacuumRules>(VacuumRules());
  gives<VacuumReply>(
      decide(any<const VacuumRules&>(), any<const VacuumRequest&>(), any<Derivation*>()));
  gives<VacuumReply>(decide(any<const VacuumRules&>(), any<const VacuumRequest&>()));
}

void model_rules() {
  gives<Rules>({.retention = any<RetentionRules>(),
                .vacuum = any<VacuumRules>(),
                .analyzer = any<AnalyzerRules>()});
}

void model_quirks_quirk() {
  gives<Quirk>({.name = any<std::string_view>(),
                .defect = any<std::string_view>(),
                .summary = any<std::string_view>(),
                .invariant = any<std::string_view>(),
                .needs_world = any<bool>(),
                .apply = any<void (*)(Rules&)>()});
  gives<Setting>({.name = any<std::string_view>(),
                  .summary = any<std::string_view>(),
                  .apply = any<void (*)(Rules&)>()});
  gives<Revision>({.name = any<std::string_view>(),
                   .origin = any<std::string_view>(),
                   .settings = any<std::vector<std::string_view>>(),
                   .quirks = any<std::vector<std::string_view>>()});
  gives<Catalogue>({.feature = any<std::string_view>(),
                    .quirks = any<std::vector<Quirk>>(),
                    .settings = any<std::vector<Setting>>(),
                    .revisions = any<std::vector<Revision>>()});
  gives<const Catalogue&>(retention_catalogue());
  gives<const Catalogue&>(vacuum_catalogue());
  gives<const Catalogue&>(analyzer_catalogue());
}

void model_subject() {
  gives<ZoneRequest>({.text = any<std::string>()});
  gives<bool>(any<ZoneRequest>() == any<ZoneRequest>());
  gives<ZoneReply>({.valid = any<bool>()});
  gives<bool>(any<ZoneReply>() == any<ZoneReply>());
  gives<FormatRequest>({.at = any<Instant>(), .zone = any<Zone>(), .pattern = any<Pattern>()});
  gives<bool>(any<FormatRequest>() == any<FormatRequest>());
  gives<FormatReply>({.label = any<std::optional<std::string>>()});
  gives<bool>(any<FormatReply>() == any<FormatReply>());
  gives<Refused>({.why = any<std::string>()});
  gives<bool>(any<Refused>() == any<Refused>());
  gives<Unsupported>({.why = any<std::string>()});
  gives<bool>(any<Unsupported>() == any<Unsupported>());
  gives<std::variant<RetentionRequest, VacuumRequest, ScheduleRequest, FleetRequest,
                     SetPolicyRequest, ZoneRequest, FormatRequest>>(any<Request>());
  gives<std::variant<Refused, Unsupported, RetentionReply, VacuumReply, ScheduleReply, FleetReply,
                     SetPolicyReply, ZoneReply, FormatReply>>(any<Reply>());
  gives<std::runtime_error>(SubjectFailure{""});
  gives<std::vector<Reply>>(any<const Subject&>().ask(any<std::span<const Request>>()));
  gives<std::string>(any<const Subject&>().flag());
  gives<const Rules&>(any<const Subject&>().settings());
}

void model_variant() {
  gives<Variant>(Variant(any<std::string_view>()));
  gives<Variant>(Variant());
  gives<const std::string&>(any<const Variant&>().name());
  gives<const Rules&>(any<const Variant&>().rules());
  gives<const std::vector<const Quirk*>&>(any<const Variant&>().quirks());
  gives<const std::vector<const Revision*>&>(any<const Variant&>().revisions());
  gives<Variant>(any<const Variant&>().with_quirks(any<const std::vector<const Quirk*>&>()));
  gives<Reply>(any<const Variant&>().answer(any<const Request&>()));
  gives<std::vector<Reply>>(any<const Variant&>().ask(any<std::span<const Request>>()));
  gives<std::string>(any<const Variant&>().flag());
  gives<const Rules&>(any<const Variant&>().settings());
  gives<std::vector<const Catalogue*>>(catalogues());
  gives<std::string_view>(feature_of(any<const Quirk&>()));
  gives<std::vector<std::string>>(variant_names());
}

void properties_invariant() {
  has_values({Invariant::never_delete_early, Invariant::whole_partitions,
              Invariant::bounded_over_retention, Invariant::dst_consistency,
              Invariant::backup_covers_delete, Invariant::session_zone_independent,
              Invariant::utc_unchanged, Invariant::idempotent, Invariant::snapshots_readable,
              Invariant::history_kept, Invariant::frees_space_out_of_quota, Invariant::gated,
              Invariant::garbage_collected, Invariant::one_live_operation,
              Invariant::cadence_respected, Invariant::eventually_maintained,
              Invariant::bulk_equals_single, Invariant::constant_queries});
  gives<const std::size_t>(invariant_count);
  gives<std::vector<Invariant>>(all_invariants());
  gives<std::string_view>(name_of(any<Invariant>()));
  gives<std::string_view>(statement_of(any<Invariant>()));
  gives<Invariant>(invariant_named(any<std::string_view>()));
  gives<InvariantSet>(InvariantSet());
  gives<InvariantSet>(InvariantSet(any<std::initializer_list<Invariant>>()));
  gives<InvariantSet>(InvariantSet::all());
  any<InvariantSet&>().add(any<Invariant>());
  gives<bool>(any<const InvariantSet&>().has(any<Invariant>()));
  gives<bool>(any<const InvariantSet&>().overlaps(any<const InvariantSet&>()));
  gives<std::vector<Invariant>>(any<const InvariantSet&>().list());
  gives<bool>(any<InvariantSet>() == any<InvariantSet>());
}

void properties_picture() {
  gives<RetentionTimeline>({.zone = any<std::string>(),
                            .now = any<Instant>(),
                            .promise = any<Instant>(),
                            .cutoff = any<std::optional<Instant>>(),
                            .partitions = any<std::vector<RetentionTimeline::Partition>>(),
                            .first_offset = any<std::chrono::seconds>(),
                            .changes = any<std::vector<OffsetChange>>()});
  has_values({RetentionTimeline::Fate::kept, RetentionTimeline::Fate::dropped,
              RetentionTimeline::Fate::dropped_early, RetentionTimeline::Fate::kept_too_long});
  gives<RetentionTimeline::Partition>({.name = any<std::string>(),
                                       .begin = any<Instant>(),
                                       .end = any<Instant>(),
                                       .fate = any<RetentionTimeline::Fate>()});
  gives<RaceLanes>({.steps = any<std::vector<RaceLanes::Step>>(), .zone = any<std::string>()});
  gives<RaceLanes::Step>({.actor = any<std::string>(),
                          .at = any<Instant>(),
                          .action = any<std::string>(),
                          .fault = any<bool>(),
                          .losing = any<bool>()});
  gives<AnalyzerTimeline>({.now = any<Instant>(),
                           .stretches = any<std::vector<AnalyzerTimeline::Stretch>>(),
                           .decision = any<std::string>()});
  has_values({AnalyzerTimeline::Kind::succeeded, AnalyzerTimeline::Kind::failed,
              AnalyzerTimeline::Kind::live, AnalyzerTimeline::Kind::canceled,
              AnalyzerTimeline::Kind::wait, AnalyzerTimeline::Kind::timeout,
              AnalyzerTimeline::Kind::breaker_open});
  gives<AnalyzerTimeline::Stretch>({.kind = any<AnalyzerTimeline::Kind>(),
                                    .begin = any<Instant>(),
                                    .end = any<Instant>(),
                                    .label = any<std::string>()});
  gives<std::variant<std::monostate, RetentionTimeline, RaceLanes, AnalyzerTimeline>>(
      any<Picture>());
}

void properties_result() {
  has_values({Verdict::pass, Verdict::fail, Verdict::unknown});
  gives<std::string_view>(name_of(any<Verdict>()));
  gives<Witness>({.headline = any<std::string>(),
                  .story = any<Derivation>(),
                  .command = any<std::string>(),
                  .scenario = any<std::string>(),
                  .picture = any<Picture>(),
                  .size = any<std::uint64_t>()});
  gives<Finding>({.invariant = any<Invariant>(),
                  .cause = any<std::string>(),
                  .defect = any<std::string>(),
                  .summary = any<std::string>(),
                  .revision = any<std::string>(),
                  .failures = any<std::uint64_t>(),
                  .years_by_zone = any<std::map<std::string, std::set<int>>>(),
                  .witness = any<Witness>(),
                  .waiver = any<std::string>()});
  gives<Coverage>({.invariants = any<InvariantSet>(),
                   .bounds = any<std::string>(),
                   .totals = any<std::map<std::string, std::uint64_t>>(),
                   .highest = any<std::map<std::string, std::uint64_t>>(),
                   .brief = any<std::string>()});
  gives<SelfTest>({.invariant = any<Invariant>(), .caught = any<bool>()});
  gives<Replay>({.file = any<std::string>(),
                 .title = any<std::string>(),
                 .subject_flag = any<std::string>(),
                 .verdict = any<Verdict>(),
                 .trace = any<RaceLanes>(),
                 .outcomes = any<std::vector<std::string>>()});
  gives<Shard>({.index = any<std::uint32_t>(), .count = any<std::uint32_t>()});
  gives<bool>(any<Shard>() == any<Shard>());
  gives<RunInfo>({.command = any<std::string>(),
                  .subject = any<std::string>(),
                  .subject_flag = any<std::string>(),
                  .revisions = any<std::vector<std::string>>(),
                  .retsim_version = any<std::string>(),
                  .tzdata_version = any<std::string>(),
                  .seed = any<std::uint64_t>(),
                  .effort = any<std::string>(),
                  .selected = any<InvariantSet>(),
                  .may_skip_invariants = any<bool>()});
  gives<bool>(any<RunInfo>() == any<RunInfo>());
  gives<Result>({.run = any<RunInfo>(),
                 .shard = any<Shard>(),
                 .cases = any<std::map<Invariant, std::uint64_t>>(),
                 .findings = any<std::vector<Finding>>(),
                 .coverage = any<std::map<std::string, Coverage>>(),
                 .probes = any<std::map<std::string, std::uint64_t>>(),
                 .self_tests = any<std::map<std::string, SelfTest>>(),
                 .not_checked = any<std::map<std::string, std::uint64_t>>(),
                 .replays = any<std::vector<Replay>>(),
                 .assumptions = any<std::set<std::string>>(),
                 .notes = any<std::set<std::string>>(),
                 .objections = any<std::set<std::string>>(),
                 .gaps = any<std::set<std::string>>()});
  add_finding(any<Result&>(), any<Finding>());
  merge(any<Result&>(), any<Result>());
  gives<std::vector<std::string>>(objections_of(any<const Result&>()));
  gives<std::vector<std::string>>(gaps_of(any<const Result&>()));
  gives<Verdict>(verdict_of(any<const Result&>(), any<Invariant>()));
  gives<Verdict>(verdict_of(any<const Result&>()));
  gives<std::string>(scenario_file_name(any<const Finding&>()));
}

void properties_gate_case() {
  gives<Violation>(
      {.invariant = any<Invariant>(), .kind = any<std::string>(), .what = any<std::string>()});
  gives<Judgement>({.checked = any<InvariantSet>(),
                    .violations = any<std::vector<Violation>>(),
                    .probes = any<std::vector<std::string_view>>()});
  gives<Place>({.zone = any<Zone>(), .at = any<Instant>()});
  gives<std::shared_ptr<const Case>>(any<CasePtr>());
  gives<std::vector<Request>>(any<const Case&>().requests());
  gives<Judgement>(any<const Case&>().judge(any<std::span<const Reply>>(), any<const Rules&>()));
  gives<Witness>(any<const Case&>().witness(any<std::span<const Reply>>(), any<const Violation&>(),
                                            any<const Subject&>()));
  gives<std::vector<CasePtr>>(any<const Case&>().simpler());
  gives<std::optional<Place>>(any<const Case&>().place());
}

void properties_gate_choices() {
  gives<std::int64_t>(any<Choices&>().between(any<std::int64_t>(), any<std::int64_t>()));
  gives<bool>(any<Choices&>().one_in(any<std::int64_t>()));
}

void properties_gate_property() {
  gives<Property>({.name = any<std::string>(),
                   .bounds = any<std::string>(),
                   .brief = any<std::string>(),
                   .invariants = any<InvariantSet>(),
                   .probes = any<std::vector<std::string_view>>(),
                   .quick_cases = any<std::uint64_t>(),
                   .in_protocol = any<bool>(),
                   .generate = any<std::function<CasePtr(Choices&)>>()});
  gives<std::vector<Property>>(retention_properties());
  gives<std::vector<Property>>(vacuum_properties());
  gives<std::vector<Property>>(analyzer_properties());
}

void properties_gate_drawn() {
  gives<std::function<bool(const Case&)>>(any<StillFails>());
  gives<Drawn>({.value = any<CasePtr>(),
                .shrink_choices = any<std::function<CasePtr(const StillFails&, std::size_t)>>()});
  gives<Drawn>(draw(any<const Property&>(), any<std::uint64_t>(), any<std::uint64_t>()));
  gives<CasePtr>(shrink(any<const Drawn&>(), any<const StillFails&>(), any<std::size_t>()));
}

void properties_gate_gate() {
  has_values({Effort::quick, Effort::standard, Effort::full});
  gives<std::string_view>(name_of(any<Effort>()));
  gives<Effort>(effort_named(any<std::string_view>()));
  gives<Shard>(parse_shard(any<std::string_view>()));
  gives<GateOptions>({.effort = any<Effort>(),
                      .seed = any<std::uint64_t>(),
                      .selected = any<InvariantSet>(),
                      .shard = any<Shard>(),
                      .time_limit = any<std::optional<Duration>>(),
                      .fail_fast = any<bool>(),
                      .self_test = any<bool>(),
                      .threads = any<int>(),
                      .on_progress = any<std::function<void(std::uint64_t, std::uint64_t)>>()});
  gives<Result>(verify(any<const Variant&>(), any<const GateOptions&>()));
  gives<RunInfo>(run_info(any<const Subject&>(), any<const GateOptions&>()));
  keep_selected(any<Result&>());
}

void properties_gate_trial() {
  gives<Trial>({.replies = any<std::vector<Reply>>(), .judgement = any<Judgement>()});
  gives<const Violation*>(any<const Trial&>().broke(any<Invariant>()));
  gives<Trial>(try_case(any<const Case&>(), any<const Subject&>()));
  require_support(any<const Reply&>());
  require_answer(any<const Reply&>());
}

void properties_retention_sweep() {
  gives<DistinctCases>({.bounds = any<std::string>(),
                        .invariants = any<InvariantSet>(),
                        .count = any<std::uint64_t>(),
                        .at = any<std::function<CasePtr(std::uint64_t)>>()});
  gives<DistinctCases>(distinct_retention_cases());
}

}  // namespace retsim::release_1
