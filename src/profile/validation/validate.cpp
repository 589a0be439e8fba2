// One function for each kind of thing that a mart file can say about its data.
#include "profile/validation/validate.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "base/text.h"
#include "mart/personal.h"
#include "policy/policy.h"
#include "profile/probe.h"
#include "profile/validation/definitions.h"
#include "profile/validation/documents.h"
#include "profile/validation/validate_time.h"
#include "sql/printer.h"
#include "sql/rules/semantics.h"
#include "sql/walk.h"

namespace martlet::profile {
namespace {

using Problem = Result<std::string>;  // empty for none

constexpr std::size_t most_values_read = 1000;  // beyond those listed
constexpr std::size_t most_values_shown = 5;

std::string if_any(std::int64_t count, std::string_view noun, std::string_view what) {
  return count == 0 ? "" : cat(counted(count, noun), ' ', what);
}

// SQLite keeps booleans as 0 and 1, and 1.50 is the listed 1.5.
std::string comparable(const mart::Column& column, const std::string& value) {
  if (column.type == Type::boolean) return value == "1" || iequals(value, "true") ? "true" : "false";
  const auto number = is_number(column.type) ? Decimal::parse(value) : std::nullopt;
  return number ? number->trimmed().text : value;
}

// The operands of =, <>, IN and the like; none for any other expression.
std::vector<const sql::Expr*> equated(const sql::Expr& expr) {
  using enum sql::BinaryOp;
  if (const auto* binary = expr.as<sql::Binary>()) {
    if (std::ranges::contains(std::array{equal, not_equal, distinct_from, not_distinct_from}, binary->op)) {
      return {binary->left, binary->right};
    }
  }
  const auto* among = expr.as<sql::In>();
  if (among == nullptr) return {};
  std::vector operands{among->operand};
  operands.append_range(among->list);
  return operands;
}

bool lists(const mart::Column& column, const sql::Literal& literal) {
  return literal.kind == sql::Literal::Kind::null || std::ranges::any_of(column.values, [&](const auto& value) {
           return comparable(column, value.text) == comparable(column, std::string(literal.text));
         });
}

bool names_what_source_lacks(const Error& error) {
  const std::string& message = error.message;
  return message.starts_with("unknown column ") || message.starts_with("the sql of table ") ||
         (message.starts_with("unknown table ") && message.contains(" in the source"));
}

class Validator {
 public:
  Validator(const mart::Loaded& loaded, const std::atomic<bool>* cancel)
      : mart_(loaded.mart.get()), probe_(*loaded.database, cancel) {}

  Result<Validation> run() && {
    const Status sound = policy::check_mart(*mart_);
    TRY(record("file", mart_->path, sound ? Place{mart_->path} : sound.error().place, sound));
    for (mart::TableId table = 0; table < mart_->tables.size(); ++table) TRY(check_table(table));
    for (const mart::Join& join : mart_->joins) TRY(check_join(join));
    if (const auto* zones = std::get_if<mart::ColumnId>(&mart_->time_zone)) {
      TRY(record("timezone", mart_->full_name(*zones), {mart_->path}, unknown_zones(*zones)));
    }
    TRY(check_constants());
    if (!mart_->documents.empty()) TRY(check_folder());
    if (sound) {
      TRY(check_definitions());
      for (const mart::Role& role : mart_->roles) validation_.roles.push_back(TRY(reach_of(role)));
    }
    return std::move(validation_);
  }

 private:
  Status record(std::string_view check, std::string subject, Place place, const Problem& problem) {
    if (!problem && problem.error().kind == ErrorKind::cancelled) return std::unexpected(problem.error());
    validation_.outcomes.push_back(
        {check, std::move(subject), std::move(place),
         problem ? *problem : problem.error().message + did_you_mean(problem.error().suggestions)});
    return {};
  }

  Status record(std::string_view check, std::string subject, Place place, const Status& ran) {
    return record(check, std::move(subject), std::move(place), ran.transform([] { return std::string(); }));
  }

  Status record(const CountedCheck& one) {
    const auto fault = [&](std::int64_t rows) { return if_any(rows, "row", one.fault); };
    return record(one.check, one.subject, one.place, probe_.count(one.offenders).transform(fault));
  }

  [[nodiscard]] Slice slice(mart::TableId id, const std::vector<std::size_t>& columns) const {
    const mart::Table& table = mart_->tables[id];
    Slice slice{std::visit(
        Overloaded{[&](std::size_t physical) { return relation_of(mart_->schema.tables[physical], mart_->dialect); },
                   [](const sql::Tree& query) { return relation_of_query(sql::print(*query.query, query.dialect)); }},
        table.origin)};
    for (const std::size_t column : columns) slice.columns.push_back(table.columns[column].name);
    return slice;
  }

  [[nodiscard]] std::string named(mart::TableId table, const std::vector<std::size_t>& columns) const {
    const std::string names = join(slice(table, columns).columns, ", ");
    return cat(mart_->tables[table].name, '.', columns.size() > 1 ? cat('(', names, ')') : names);
  }

  Status check_table(mart::TableId id) {
    const mart::Table& table = mart_->tables[id];
    if (!table.key.empty())
      TRY(record("key", named(id, table.key), table.place, probe_.key_fault(slice(id, table.key))));
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
      const mart::Column& column = table.columns[index];
      if (!column.values.empty()) TRY(record("values", named(id, {index}), column.place, unlisted_values({id, index})));
      if (column.stock != mart::Stock::none && !is_number(column.type) && column.type != Type::unknown) {
        TRY(record("stock", named(id, {index}), column.place,
                   Problem(cat("it is ", column.type_name, ", not a number"))));
      }
      if (column.not_null && !source_forbids_nulls(table, index)) {
        TRY(record("nulls", named(id, {index}), column.place, null_rows(slice(id, {index}))));
      }
    }
    for (const CountedCheck& check : time_checks(*mart_, id, slice(id, {}).relation)) TRY(record(check));
    if (mart_->dialect->semantics.dynamic_types && table.time && table.time->table == id &&
        mart_->column(*table.time).date_form == DateForm::date) {
      TRY(record("time", mart_->full_name(*table.time), table.place, undated_rows(slice(id, {table.time->column}))));
    }
    if (table.entity_of) TRY(record("entity", table.name, table.place, disagreements(table)));
    if (is_owned(id)) TRY(record("tenant", table.name, table.place, rows_without_tenant(id)));
    return {};
  }

  // An entity takes each column from any of its flat table's rows, so these must agree.
  [[nodiscard]] Problem disagreements(const mart::Table& entity) const {
    std::vector<std::string> key;
    for (const std::size_t part : entity.key) key.push_back(probe_.qualified(entity.columns[part].name));
    for (const mart::Column& column : entity.columns | std::views::drop(key.size())) {
      const std::int64_t keys =
          TRY(probe_.count(cat("(SELECT 1 AS one FROM ", slice(*entity.entity_of, {}).relation, " t WHERE ",
                               join(key, " IS NOT NULL AND "), " IS NOT NULL GROUP BY ", join(key, ", "),
                               " HAVING count(DISTINCT ", probe_.qualified(column.name), ") > 1) differing")));
      if (keys > 0) return if_any(keys, "key", cat("whose rows differ in ", column.name));
    }
    return "";
  }

  [[nodiscard]] bool source_forbids_nulls(const mart::Table& table, std::size_t column) const {
    const auto* physical = std::get_if<std::size_t>(&table.origin);
    return physical != nullptr && mart_->schema.tables[*physical].columns[column].not_null;
  }

  [[nodiscard]] Problem null_rows(const Slice& columns) const {
    return if_any(TRY(probe_.nulls(columns)), "row", "with a null");
  }

  // SQLite compares dates as text, so one that is spelled another way falls in the wrong period.
  [[nodiscard]] Problem undated_rows(const Slice& time) const {
    const std::string source = cat(time.relation, " t WHERE t.", mart_->dialect.quote_name(time.columns[0]),
                                   " NOT GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*'");
    return if_any(TRY(probe_.count(source)), "row", "whose date does not start YYYY-MM-DD");
  }

  [[nodiscard]] Problem repeated(const Slice& columns) const {
    return if_any(TRY(probe_.repeats(columns)), "value", "in more than one row");
  }

  [[nodiscard]] Problem unlisted_values(mart::ColumnId id) const {
    const mart::Column& column = mart_->column(id);
    std::set<std::string> listed;
    for (const mart::ListedValue& value : column.values) listed.insert(comparable(column, value.text));
    std::vector<std::string> unlisted;
    const std::size_t most = listed.size() + most_values_read;
    const auto found = TRY(probe_.frequencies(slice(id.table, {id.column}), most));
    for (const Frequency& frequency : found) {
      if (!listed.contains(comparable(column, frequency.value))) unlisted.push_back(frequency.value);
    }
    std::string problem =
        if_any(std::ssize(unlisted), "value", found.size() == most ? "or more not listed" : "not listed");
    if (unlisted.empty() || column.hidden ||
        mart::looks_personal(mart_->tables[id.table].name, column.name, unlisted)) {
      return problem;
    }
    const bool cut = unlisted.size() > most_values_shown;
    if (cut) unlisted.resize(most_values_shown);
    for (std::string& value : unlisted) value = in_quotes(value);
    return cat(problem, ": ", join(unlisted, ", "), cut ? ", …" : "");
  }

  [[nodiscard]] Problem unknown_zones(mart::ColumnId id) const {
    const Slice zones = slice(id.table, {id.column});
    for (const Frequency& zone : TRY(probe_.frequencies(zones, most_values_read))) {
      if (!is_time_zone(zone.value)) return cat(in_quotes(zone.value), " is not a time zone");
    }
    return null_rows(zones);
  }

  Status check_join(const mart::Join& join) {
    if (join.range) return record(range_check(*mart_, join, slice(join.to, {}).relation));
    const Slice from = slice(join.from, join.from_columns);
    const Slice to = slice(join.to, join.to_columns);
    const std::string subject = cat(named(join.from, join.from_columns), " -> ", named(join.to, join.to_columns));
    const auto not_many_to_one = [](const std::string& problem) {
      return problem.empty() ? "" : cat("not many to one: its target has ", problem);
    };
    const auto orphans = [](const Overlap& overlap) {
      return if_any(overlap.orphans, "value", "with no match (orphans)");
    };
    if (!join.to_version) TRY(record("join", subject, join.place, repeated(to).transform(not_many_to_one)));
    TRY(record("orphans", subject, join.place, probe_.overlap(from, to).transform(orphans)));
    const bool gives_tenant = mart_->tables[join.from].tenancy.kind == mart::Tenancy::Kind::via &&
                              &mart_->joins[mart_->tables[join.from].tenancy.join] == &join;
    if (!is_owned(join.from) || !is_owned(join.to) || gives_tenant) return {};
    return record("tenant_crossing", subject, join.place, crossings(join));
  }

  [[nodiscard]] bool is_owned(mart::TableId table) const {
    const mart::Tenancy::Kind kind = mart_->tables[table].tenancy.kind;
    return kind == mart::Tenancy::Kind::column || kind == mart::Tenancy::Kind::via;
  }

  // Adds to `joins` the way from a table's alias to its tenant, and gives the tenant's column.
  std::string tenant_of(mart::TableId table, std::string alias, std::string& joins) const {
    while (mart_->tables[table].tenancy.kind == mart::Tenancy::Kind::via) {
      const mart::Join& step = mart_->joins[mart_->tables[table].tenancy.join];
      const Slice parent = slice(step.to, step.to_columns);
      const std::string next = alias + 'p';
      joins += cat(" LEFT JOIN ", parent.relation, ' ', next, " ON ",
                   probe_.matching(alias, slice(step.from, step.from_columns), next, parent));
      table = step.to;
      alias = next;
    }
    const mart::Table& owner = mart_->tables[table];
    return cat(alias, '.', mart_->dialect.quote_name(owner.columns[owner.tenancy.column].name));
  }

  [[nodiscard]] Problem rows_without_tenant(mart::TableId table) const {
    std::string source = cat(slice(table, {}).relation, " a");
    const std::string tenant = tenant_of(table, "a", source);
    return if_any(TRY(probe_.count(cat(source, " WHERE ", tenant, " IS NULL"))), "row", "with no tenant");
  }

  [[nodiscard]] Problem crossings(const mart::Join& join) const {
    const Slice from = slice(join.from, join.from_columns);
    const Slice to = slice(join.to, join.to_columns);
    std::string source = cat(from.relation, " a JOIN ", to.relation, " b ON ", probe_.matching("a", from, "b", to));
    const std::string own = tenant_of(join.from, "a", source);
    const std::string other = tenant_of(join.to, "b", source);
    // As text, which is how a caller names a tenant, so that the two columns need not be of one type.
    source += cat(" WHERE ", mart_->dialect.cast(own, Type::text), " <> ", mart_->dialect.cast(other, Type::text));
    return if_any(TRY(probe_.count(source)), "row", "joined to another tenant's");
  }

  // A misspelt value matches no row, and so gives a wrong number without an error.
  Status check_constants_in(const std::string& subject, const mart::Expression& expression) {
    std::vector<std::string> unlisted;
    sql::walk(expression.root(), [&](const sql::Expr& expr) {
      const std::vector<const sql::Expr*> operands = equated(expr);
      for (const sql::Expr* operand : operands) {
        const auto* reference = expression.reference(*operand);
        if (reference == nullptr || mart_->column(reference->column).values.empty()) continue;
        for (const sql::Expr* other : operands) {
          const auto* literal = other->as<sql::Literal>();
          if (literal == nullptr || lists(mart_->column(reference->column), *literal)) continue;
          unlisted.push_back(
              cat(in_quotes(literal->text), " is not a listed value of ", mart_->full_name(reference->column)));
        }
      }
      return true;
    });
    return unlisted.empty() ? Status() : record("constant", subject, expression.place, Problem(join(unlisted, "; ")));
  }

  Status check_constants() {
    for (const mart::Table& table : mart_->tables) {
      if (table.filter) TRY(check_constants_in(table.name, *table.filter));
    }
    for (const mart::Metric& metric : mart_->metrics) {
      const auto* aggregation = std::get_if<mart::Aggregation>(&metric.definition);
      if (aggregation == nullptr) continue;
      TRY(check_constants_in(metric.name, aggregation->sql));
      if (aggregation->where) TRY(check_constants_in(metric.name, *aggregation->where));
    }
    for (const mart::Dimension& dimension : mart_->dimensions) TRY(check_constants_in(dimension.name, dimension.sql));
    for (const mart::Segment& segment : mart_->segments) TRY(check_constants_in(segment.name, segment.where));
    return {};
  }

  Status check_folder() {
    std::vector<Slice> tenant_columns;
    for (mart::TableId id = 0; id < mart_->tables.size(); ++id) {
      const mart::Tenancy& tenancy = mart_->tables[id].tenancy;
      if (tenancy.kind == mart::Tenancy::Kind::column) tenant_columns.push_back(slice(id, {tenancy.column}));
    }
    const auto outcomes = check_documents(*mart_, probe_, tenant_columns);
    if (!outcomes) return record("documents", mart_->documents, {mart_->path}, Status(std::unexpect, outcomes.error()));
    validation_.outcomes.append_range(*outcomes);
    return {};
  }

  Status check_definitions() {
    const auto trial = TRY(Trial::make(*mart_, probe_, Trial::Depth::run));
    const auto each = [&](std::string_view check, const auto& all, auto attempt) -> Status {
      for (std::size_t id = 0; id < all.size(); ++id) {
        TRY(record(check, all[id].name, all[id].place, ((*trial).*attempt)(id)));
      }
      return {};
    };
    TRY(each("table", mart_->tables, &Trial::table));
    TRY(each("metric", mart_->metrics, &Trial::metric));
    TRY(each("dimension", mart_->dimensions, &Trial::dimension));
    TRY(each("segment", mart_->segments, &Trial::segment));
    for (const mart::Verified& verified : mart_->verified) {
      TRY(record("verified", in_quotes(verified.question), verified.place, trial->sql(verified.sql)));
    }
    return {};
  }

  [[nodiscard]] Result<RoleReach> reach_of(const mart::Role& role) const {
    using Condition = policy::RowCondition;
    const auto conditions = TRY(policy::row_conditions(*mart_, &role));
    const bind::Catalog catalog = TRY(policy::catalog_for(*mart_, &role));
    const auto is_row_filter = [](const Condition& condition) {
      return std::visit(
          Overloaded{[](const Condition::Tenant&) { return false; }, [](const Condition::Filter&) { return true; },
                     [](const Condition::Linked& linked) { return !linked.for_tenant; },
                     [](const Condition::Inherited&) { return true; }},
          condition.test);
    };
    RoleReach reach{role.name};
    for (const bind::CatalogTable& table : catalog.tables()) {
      if (table.id && table.access < bind::Access::denied &&
          std::ranges::none_of(conditions[*table.id], is_row_filter)) {
        reach.unfiltered.push_back(table.name);
      }
    }
    return reach;
  }

  const mart::Mart* mart_;
  Probe probe_;
  Validation validation_;
};

}  // namespace

Result<Validation> validate(const mart::Loaded& loaded, const std::atomic<bool>* cancel) {
  return Validator(loaded, cancel).run();
}

Result<Validation> validate_file(const std::string& path, const loading::LoadOptions& options,
                                 const std::atomic<bool>* cancel) {
  const Result<mart::Loaded> loaded = loading::load_mart(path, options);
  if (loaded) return validate(*loaded, cancel);
  const Error& error = loaded.error();
  if (!names_what_source_lacks(error)) return std::unexpected(error);
  return Validation{{{"schema", path, error.place, error.message + did_you_mean(error.suggestions)}}};
}

bool Validation::passed() const {
  return std::ranges::all_of(outcomes, [](const Outcome& outcome) { return outcome.problem.empty(); });
}

std::string Validation::text() const {
  std::string out;
  std::int64_t problems = 0;
  for (const Outcome& outcome : outcomes) {
    if (outcome.problem.empty()) continue;
    ++problems;
    const Error line{.message = cat(outcome.check, ' ', outcome.subject, ": ", outcome.problem),
                     .place = outcome.place};
    out += one_line(line.describe()) + '\n';
  }
  for (const RoleReach& reach : roles) {
    out += one_line(reach.unfiltered.empty()
                        ? cat("role ", reach.role, ": a row filter reaches every table that it may read")
                        : cat("role ", reach.role, ": no row filter reaches ", join(reach.unfiltered, ", ")));
    out += '\n';
  }
  const std::string checks = counted(std::ssize(outcomes), "check");
  return problems == 0 ? cat(out, "All ", checks, " passed.\n") : cat(out, problems, " of ", checks, " failed.\n");
}

Json Validation::json() const {
  Json checks = Json::array();
  for (const Outcome& outcome : outcomes) {
    checks.push(Json::object({{"name", outcome.check},
                              {"subject", outcome.subject},
                              {"passed", outcome.problem.empty()},
                              {"detail", outcome.problem.empty() ? Json() : Json(outcome.problem)},
                              {"line", outcome.place.line == 0 ? Json() : Json(outcome.place.line)}}));
  }
  Json reaches = Json::array();
  for (const RoleReach& reach : roles) {
    reaches.push(Json::object({{"role", reach.role}, {"unfiltered_tables", reach.unfiltered}}));
  }
  return Json::object({{"passed", passed()}, {"checks", std::move(checks)}, {"roles", std::move(reaches)}});
}

}  // namespace martlet::profile
