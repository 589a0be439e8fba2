#include "tools/metric_request.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "query/names.h"
#include "query/tables.h"
#include "tools/metric_period.h"
#include "tools/tool_arguments.h"
#include "tools/visible.h"

namespace martlet::tools {
namespace {

using query::Comparison;
using query::Field;
using query::Filter;
using query::Term;

constexpr double largest_limit = 1e9;
// No engine's exact types hold more, and DuckDB 2.0 can compare a far longer integer wrongly.
constexpr double largest_number = 1e38;

struct Operator {
  enum class Kind : std::uint8_t { among, compare, contains, is_null };
  std::string_view name;
  Kind kind = Kind::among;
  Comparison comparison = Comparison::equal;
  bool negated = false;
};

Result<Operator> operator_in(const Json& given) {
  using enum Operator::Kind;
  constexpr std::array<Operator, 11> operators{{{"="},
                                                {"!=", among, Comparison::not_equal, true},
                                                {">", compare, Comparison::greater},
                                                {">=", compare, Comparison::greater_equal},
                                                {"<", compare, Comparison::less},
                                                {"<=", compare, Comparison::less_equal},
                                                {"in"},
                                                {"not in", among, Comparison::not_equal, true},
                                                {"contains", contains},
                                                {"is null", is_null},
                                                {"is not null", is_null, Comparison::equal, true}}};
  const std::string name = is_left_out(given) ? "=" : TRY(text_of(given, "op"));
  const std::string key = name == "==" ? "=" : name == "<>" ? "!=" : name_key(name);
  std::vector<std::string> names;
  for (const Operator& known : operators) {
    if (name_key(known.name) == key) return known;
    names.emplace_back(known.name);
  }
  return bad_input(cat("unknown op ", in_quotes(name), "; use one of ", join(names, ", ")));
}

Result<std::vector<Value>> values_in(const Json& given, const Operator& op) {
  // Only `in` takes a list inside a string: elsewhere "[1]" is text like any other.
  const Json list = op.name.ends_with("in") ? unwrapped(given) : given;
  std::vector<Value> values;
  const auto items =
      list.is(Json::Kind::array) ? TRY(items_of(list, "value", most_filter_values)) : std::vector<Json>(1, list);
  for (const Json& item : items) {
    if (item.is(Json::Kind::array) || item.is(Json::Kind::object))
      return bad_input("a value is text, a number, true or false");
    if (item.is(Json::Kind::number) && std::abs(item.number().value_or(largest_number)) >= largest_number)
      return bad_input("a number has at most 38 digits before its point");
    values.push_back(item.value());
  }
  if (op.kind == Operator::Kind::is_null) {
    if (!is_left_out(given) && !given.is_true()) return bad_input(cat(in_quotes(op.name), " takes no value"));
  } else if (given.is_null() || values.empty()) {
    return bad_input("a filter needs a \"value\"; to find missing ones, use the op \"is null\"");
  } else if (op.kind != Operator::Kind::among && values.size() > 1) {
    return bad_input(cat(in_quotes(op.name), " takes one value"));
  }
  return values;
}

// A listed value's own spelling, for its synonym or another case.
Value as_stored(Value value, const Field& field, Session& session) {
  const mart::Mart& mart = session.mart();
  const auto column = query::column_of(field, mart);
  const auto* text = std::get_if<std::string>(&value);
  if (!column || text == nullptr) return value;
  const std::string key = name_key(*text);
  std::vector<std::string> meant;
  for (const mart::ListedValue& listed : mart.column(*column).values) {
    if (listed.text == *text) return value;
    const bool is_meant = name_key(listed.text) == key || std::ranges::contains(listed.synonyms, key, name_key);
    if (is_meant && is_visible(session, *column, listed.text).value_or(name_key(listed.text) == key))
      meant.push_back(listed.text);
  }
  return meant.size() == 1 ? Value(meant[0]) : value;
}

class RequestReader {
 public:
  RequestReader(const Json& arguments, Session& session)
      : arguments_(arguments), session_(session), policy_(session.policy()), mart_(session.mart()) {}

  OrSnag<query::BoundQuestion> read() && {
    TRY(each_name("metrics", &RequestReader::add_measure));
    if (query_.measures.empty()) return bad_input("query_metrics needs \"metrics\"");
    TRY(each_name("groups", &RequestReader::add_group));
    TRY(each_name("segments", &RequestReader::add_segment));
    const std::vector<Json> filters = TRY(items_of(arguments_["filters"], "filters"));
    for (const Json& filter : filters) TRY(add_filter(filter));
    if (const Json& period = arguments_["period"]; !is_left_out(period))
      query_.period = TRY(period_in(period, mart_, TRY(session_.today())));
    TRY(each_name("order", &RequestReader::add_orders));
    TRY(set_limit(arguments_["limit"]));
    return std::move(query_);
  }

 private:
  OrSnag<void> each_name(std::string_view key, OrSnag<void> (RequestReader::*add)(std::string_view)) {
    const std::vector<std::string> names = TRY(texts_of(arguments_[key], key));
    for (const std::string& name : names) TRY((this->*add)(name));
    return {};
  }

  OrSnag<void> add_measure(std::string_view name) {
    query_.measures.push_back(TRY(measure_named(name, policy_)));
    if (const auto tables = query::tables_of(query_.measures.back(), mart_); !home_ && !tables.empty())
      home_ = tables[0];
    return {};
  }

  OrSnag<void> add_group(std::string_view name) {
    const query::Group group = TRY(group_named(name, home_, policy_));
    if (!std::ranges::contains(query_.groups, group)) query_.groups.push_back(group);
    return {};
  }

  OrSnag<void> add_segment(std::string_view name) {
    query_.filters.push_back({Filter::InSegment{TRY(segment_named(name, policy_))}});
    return {};
  }

  OrSnag<void> add_filter(const Json& given) {
    static const Json schema =
        Json::object({{"properties", Json::object({{"field", true}, {"op", true}, {"value", true}})},
                      {"required", Json::array({Json("field")})}});
    if (!unwrapped(given).is(Json::Kind::object))
      return bad_input(R"(a filter is written {"field": "table.column", "op": "=", "value": "text"})");
    const Json filter = TRY(object_for(given, schema, "a filter"));
    const std::string name = TRY(text_of(filter["field"], "field"));
    const Operator op = TRY(operator_in(filter["op"]));
    std::vector<Value> values = TRY(values_in(filter["value"], op));

    auto measure = measure_named(name, policy_);
    const auto field = field_named(name, home_, policy_);
    if (measure && field) {
      return bad_input(cat(in_quotes(name), " is both a metric and a field; write table.column for the field, ",
                           "or an aggregate such as sum(table.column)"));
    }
    if (!field && (measure || std::holds_alternative<Answer>(measure.error())))
      return add_threshold(TRY(std::move(measure)), op, values);
    if (op.kind != Operator::Kind::is_null) TRY(check_not_a_key(TRY(field), values[0]));
    query_.filters.push_back(test_of(TRY(field), op, std::move(values)));
    return {};
  }

  // A table's rows are compared by their label, so a key's number would quietly match none.
  [[nodiscard]] Status check_not_a_key(const Field& field, const Value& value) const {
    const auto* entity = std::get_if<Field::Entity>(&field.target);
    if (entity == nullptr || !mart_.tables[entity->table].label || !to_double(value)) return {};
    if (const auto label = query::column_of(field, mart_); label && is_number(mart_.column(*label).type)) return {};
    return bad_input(
        cat("a row of ", mart_.tables[entity->table].name, " is named by text; for a number, write table.column"));
  }

  [[nodiscard]] Filter test_of(const Field& field, const Operator& op, std::vector<Value> values) const {
    if (op.kind == Operator::Kind::is_null) return {Filter::IsNull{field}, op.negated};
    if (op.kind == Operator::Kind::compare) return {Filter::Compare{field, op.comparison, values[0]}};
    if (op.kind == Operator::Kind::contains) return {Filter::Text{.field = field, .text = to_text(values[0])}};
    for (Value& value : values) value = as_stored(std::move(value), field, session_);
    return {Filter::OneOf{field, std::move(values)}, op.negated};
  }

  OrSnag<void> add_threshold(query::Measure measure, const Operator& op, const std::vector<Value>& values) {
    const auto number = values.size() == 1 ? Decimal::parse(to_text(values[0])) : std::nullopt;
    if (!number || op.kind > Operator::Kind::compare) return bad_input("a metric can only be compared with one number");
    query_.having.push_back(
        {std::make_shared<const query::Measure>(std::move(measure)), op.comparison, Value(*number)});
    return {};
  }

  // "sales desc, month", or "-sales".
  OrSnag<void> add_orders(std::string_view text) {
    for (const std::string& piece : split(text, ',')) {
      std::string_view name = trim(piece);
      bool descending = name.starts_with('-');
      if (descending) name.remove_prefix(1);
      const std::size_t space = name.rfind(' ');
      const std::string way = space == std::string_view::npos ? "" : lower(name.substr(space + 1));
      if (way == "asc" || way == "ascending" || way == "desc" || way == "descending") {
        descending = way.starts_with('d');
        name = trim(name.substr(0, space));
      }
      query_.order.push_back({TRY(term_named(name)), descending});
    }
    return {};
  }

  [[nodiscard]] OrSnag<Term> term_named(std::string_view name) const {
    const auto words_for = [&](const query::Measure& measure) { return query::display_name(measure, mart_); };
    const auto measure = measure_named(name, policy_);
    for (std::size_t i = 0; i < query_.measures.size(); ++i) {
      const query::Measure& asked = query_.measures[i];
      const bool same = measure ? words_for(*measure) == words_for(asked) &&
                                      query::tables_of(*measure, mart_) == query::tables_of(asked, mart_)
                                : name_key(name) == name_key(words_for(asked));
      if (same) return Term{Term::OfMeasure{i}};
    }
    if (const auto group = group_named(name, home_, policy_)) {
      const auto index = static_cast<std::size_t>(std::ranges::find(query_.groups, *group) - query_.groups.begin());
      if (index < query_.groups.size()) return Term{Term::OfGroup{index}};
    }
    return bad_input(
        cat("cannot order by ", in_quotes(name), "; write one of this call's metrics or groups, then asc or desc"));
  }

  Status set_limit(const Json& given) {
    if (is_left_out(given)) return {};
    const auto limit = parse_double(trim(given.text()));
    if (!limit || *limit < 1 || *limit > largest_limit || *limit != std::floor(*limit))
      return bad_input("\"limit\" takes a whole number from 1 to a billion; leave it out for every row");
    query_.limit = static_cast<std::size_t>(*limit);
    return {};
  }

  const Json& arguments_;
  Session& session_;
  const policy::Policy& policy_;
  const mart::Mart& mart_;
  query::BoundQuestion query_;
  std::optional<mart::TableId> home_;  // the first measure's table
};

}  // namespace

OrSnag<query::BoundQuestion> read_metric_request(const Json& arguments, Session& session) {
  return RequestReader(arguments, session).read();
}

}  // namespace martlet::tools
