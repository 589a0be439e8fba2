#include "tools/session.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <utility>

#include "base/text.h"

#include "sql/printer.h"
#include "sql/rules/semantics.h"
#include "tools/memo.h"
#include "tools/session_cache.h"
#include "tools/shown_failure.h"
#include "tools/tenant_rows.h"
#include "tools/wide_products.h"

namespace martlet::tools {
namespace {

constexpr double lookup_seconds = 2;
constexpr double memory_ms = 60'000;  // how long a fact about the data is believed, as a live database moves on

// What all the sessions of a workspace share.
struct Shared {
  mart::Loaded loaded;
  guard::Guard guard;
  std::shared_ptr<const retrieval::Collection> documents;
  const std::atomic<bool>* cancel = nullptr;
  Hosting hosting;
};

class CallerSession final : public Session, public Memo {
 public:
  CallerSession(std::shared_ptr<const Shared> shared, std::shared_ptr<const policy::Policy> policy)
      : shared_(std::move(shared)), policy_(std::move(policy)) {}

  [[nodiscard]] const policy::Policy& policy() const override { return *policy_; }

  guard::Verdict check(std::string_view sql, const guard::Options& options) override {
    return shared_->guard.check(sql, *policy_, *this, options);
  }

  QueryOutcome query(std::string_view sql, const guard::Options& options) override {
    QueryOutcome outcome = attempt(sql, options);
    const auto& successor = shared_->hosting.successor;
    if (!successor || !outcome.error || outcome.error->kind != ErrorKind::database) return outcome;
    const auto next = std::dynamic_pointer_cast<CallerSession>(successor(policy_->caller()));
    if (!next) return outcome;
    // An approved query borrows from its policy, so that part of the verdict stays this session's.
    QueryOutcome again = next->attempt(sql, options);
    if (again.verdict.approved) again.verdict.approved = std::move(outcome.verdict.approved);
    return again;
  }

  QueryOutcome attempt(std::string_view sql, const guard::Options& options) {
    const double started = monotonic_ms();
    QueryOutcome outcome{.verdict = check(sql, options)};
    outcome.guard_ms = monotonic_ms() - started;
    if (!outcome.verdict.approved) return outcome;

    auto result = run(*outcome.verdict.approved, mart().limits.seconds, options.cancel);
    if (result) {
      outcome.result = *std::move(result);
    } else {
      outcome.error = std::move(result).error();
      widen_products(outcome, options);
    }
    outcome.database_ms = monotonic_ms() - started - outcome.guard_ms;
    if (outcome.error) {
      outcome.error =
          for_caller(shown_failure(*std::move(outcome.error), *outcome.verdict.approved, *shared_->loaded.database,
                                   static_cast<bool>(shared_->hosting.for_caller)));
      return outcome;
    }
    for (const Narrowing narrowing : {Narrowing::tenant, Narrowing::attributes}) {
      if (has_rows(narrowing) || !may_rest_on_no_rows(outcome, *policy_, narrowing) || !lacks_rows(narrowing)) continue;
      note_no_data(outcome, *policy_, narrowing);
      return outcome;
    }
    if (options.meaning_checks && found_nothing(outcome.result)) explain_empty(outcome, options);
    return outcome;
  }

  bool lacks_data() override { return !has_rows(Narrowing::tenant) && lacks_rows(Narrowing::tenant); }

  Result<Date> today() override { return mart().today ? *mart().today : now_in(TRY(zone())).date(); }

  Result<retrieval::Found> search_documents(std::string_view query) override {
    if (!may_read_documents()) return retrieval::Found{.method = "lexical"};
    return shared_->documents->search(policy_->caller().tenant, query, shared_->cancel);
  }

  Result<retrieval::Contents> list_documents() override {
    return may_read_documents() ? shared_->documents->contents(policy_->caller().tenant) : retrieval::Contents();
  }

  [[nodiscard]] bool has_documents() const override {
    return may_read_documents() && shared_->documents->has_documents(policy_->caller().tenant);
  }

  Result<std::string> zone() override {
    if (const auto* fixed = std::get_if<std::string>(&mart().time_zone)) return *fixed;
    if (policy_->time_zone_query().empty()) return "UTC";
    const std::scoped_lock lock(zone_mutex_);
    if (!zone_.empty() && monotonic_ms() - zone_read_at_ < memory_ms) return zone_;
    const auto found = TRY(
        send(policy_->time_zone_query(), {.max_rows = 2, .seconds = mart().limits.seconds, .cancel = shared_->cancel}));
    const std::string column = mart().full_name(std::get<mart::ColumnId>(mart().time_zone));
    if (found.rows.size() > 1)
      return fail(ErrorKind::database, cat(column, " gives this caller more than one time zone"));
    const std::string zone = found.rows.empty() || is_null(found.rows[0][0]) ? "UTC" : to_text(found.rows[0][0]);
    if (!is_time_zone(zone))
      return fail(ErrorKind::database, cat(column, " does not hold an IANA time zone for this caller"));
    zone_read_at_ = monotonic_ms();
    return zone_ = zone;
  }

  std::optional<std::string> time_zone() override {
    auto found = zone();
    return found ? std::optional(*std::move(found)) : std::nullopt;
  }

  std::optional<bool> holds_nulls(mart::ColumnId column) override {
    const auto rows = look_up(cat("SELECT 1 FROM ", table_name(column), " WHERE ", column_name(column), " IS NULL"), 1);
    return rows ? std::optional(!rows->empty()) : std::nullopt;
  }

  std::optional<std::vector<std::string>> values(mart::ColumnId column, std::size_t most) override {
    const std::string name = column_name(column);
    return look_up(
        cat("SELECT DISTINCT ", name, " FROM ", table_name(column), " WHERE ", name, " IS NOT NULL ORDER BY 1"), most);
  }

 private:
  using Texts = std::optional<std::vector<std::string>>;

  [[nodiscard]] bool may_read_documents() const {
    return shared_->documents && !mart().documents.empty() && policy_->turned_away().empty();
  }

  // The only place where a caller's SQL meets the database.
  Result<ResultSet> run(const guard::ApprovedQuery& query, double seconds, const std::atomic<bool>* cancel = nullptr) {
    return send(query.text(), {.max_rows = query.max_rows(),
                               .max_bytes = mart().limits.result_mb << 20,
                               .seconds = seconds,
                               .time_zone = TRY(zone()),
                               .cancel = cancel != nullptr ? cancel : shared_->cancel});
  }

  [[nodiscard]] Result<ResultSet> send(std::string_view sql, const db::RunOptions& options) const {
    return shared_->loaded.database->run(sql, options).transform_error([&](Error error) {
      return for_caller(std::move(error));
    });
  }

  [[nodiscard]] Error for_caller(Error error) const {
    return shared_->hosting.for_caller ? shared_->hosting.for_caller(std::move(error)) : error;
  }

  std::atomic<bool>& has_rows(Narrowing narrowing) { return has_rows_.at(std::to_underlying(narrowing)); }

  // Only a row is remembered, and not the lack of one, so that a new tenant's first row counts at once.
  bool lacks_rows(Narrowing narrowing) {
    const std::vector<std::string> probes = row_probes(*policy_, narrowing);
    for (const std::string& sql : probes) {
      const auto verdict = check(sql, {.meaning_checks = false, .approved_by_person = true});
      if (!verdict.approved) return false;
      const auto result = run(*verdict.approved, mart().limits.seconds);
      if (result && result->rows.empty()) continue;
      has_rows(narrowing) = result.has_value();
      return false;
    }
    return !probes.empty();
  }

  void widen_products(QueryOutcome& outcome, const guard::Options& options) {
    retry_with_wide_products(outcome, mart(), options, [&](const std::string& wider, double seconds) {
      guard::Options plain = options;
      plain.meaning_checks = false;
      const auto verdict = check(wider, plain);
      return verdict.approved ? run(*verdict.approved, seconds, options.cancel) : bad_input(verdict.refusal->message);
    });
  }

  // No rows, or the one row that an aggregate makes of none.
  static bool found_nothing(const ResultSet& result) {
    const auto nothing = [](const Value& value) { return is_null(value) || to_double(value) == 0.0; };
    return result.rows.empty() || (result.rows.size() == 1 && std::ranges::all_of(result.rows[0], nothing));
  }

  void explain_empty(QueryOutcome& outcome, const guard::Options& options) {
    guard::Verdict& verdict = outcome.verdict;
    const auto more = meaning::explain_empty(verdict.approved->bound(), {*policy_, *this, options.question});
    verdict.findings.insert(verdict.findings.end(), more.begin(), more.end());
    verdict.refusal = guard::refusal_on(more, mart(), options.strict);
    if (!verdict.refusal) return;
    verdict.checks.push_back({"meaning", false, verdict.refusal->message});
    verdict.approved.reset();
    outcome.result = {};
  }

  // The first column of a query, through the guard like any other. A failure is remembered too, so that a slow table
  // costs its deadline once.
  Texts look_up(const std::string& sql, std::size_t most) override {
    const std::string key = cat(most, ' ', sql);
    {
      const std::scoped_lock lock(facts_mutex_);
      std::erase_if(facts_, [now = monotonic_ms()](const auto& fact) { return now - fact.second.first > memory_ms; });
      if (const auto known = facts_.find(key); known != facts_.end()) return known->second.second;
    }
    Texts texts;
    if (const auto verdict = check(sql, {.meaning_checks = false, .max_rows = most}); verdict.approved) {
      if (const auto result = run(*verdict.approved, std::min(lookup_seconds, mart().limits.seconds))) {
        texts.emplace();
        for (const Row& row : result->rows) texts->push_back(to_text(row[0]));
      }
    }
    const std::scoped_lock lock(facts_mutex_);
    facts_[key] = {monotonic_ms(), texts};
    return texts;
  }

  [[nodiscard]] std::string table_name(mart::ColumnId column) const {
    return sql::identifier(mart().tables[column.table].name, mart().dialect);
  }
  [[nodiscard]] std::string column_name(mart::ColumnId column) const {
    return cat(table_name(column), '.', sql::identifier(mart().column(column).name, mart().dialect));
  }

  std::shared_ptr<const Shared> shared_;
  std::shared_ptr<const policy::Policy> policy_;
  std::array<std::atomic<bool>, 2> has_rows_{};  // by Narrowing
  std::mutex zone_mutex_;
  std::string zone_;
  double zone_read_at_ = 0;
  std::mutex facts_mutex_;
  std::map<std::string, std::pair<double, Texts>> facts_;  // by query: when it was read, and what it gave
};

class OpenWorkspace final : public Workspace {
 public:
  explicit OpenWorkspace(std::shared_ptr<const Shared> shared) : shared_(std::move(shared)) {}

  [[nodiscard]] const mart::Mart& mart() const override { return *shared_->loaded.mart; }
  db::Database& unguarded_database() override { return *shared_->loaded.database; }

  Result<std::shared_ptr<Session>> session(const policy::Caller& caller) override {
    const Status fits = check_tenant_id(mart(), caller);
    if (!fits && !mart().dialect->semantics.dynamic_types) return std::unexpected(fits.error());
    auto session = TRY(session_for(caller));
    // SQLite keeps any value in a column of any type, so there the rows decide.
    if (!fits && session->lacks_data()) return std::unexpected(fits.error());
    return session;
  }

 private:
  Result<std::shared_ptr<Session>> session_for(const policy::Caller& caller) {
    const std::scoped_lock lock(mutex_);
    if (auto known = sessions_.find(caller)) return known;
    auto made = std::make_shared<CallerSession>(shared_, TRY(policy::Policy::make(shared_->loaded.mart, caller)));
    sessions_.add(made);
    return made;
  }

  std::shared_ptr<const Shared> shared_;
  std::mutex mutex_;
  SessionCache sessions_;
};

}  // namespace

std::shared_ptr<Workspace> Workspace::hosted(mart::Loaded loaded, const std::atomic<bool>* cancel,
                                             std::shared_ptr<const retrieval::Collection> documents, Hosting hosting) {
  guard::Guard guard(*loaded.mart);
  return std::make_shared<OpenWorkspace>(std::make_shared<const Shared>(
      std::move(loaded), std::move(guard), std::move(documents), cancel, std::move(hosting)));
}

}  // namespace martlet::tools
