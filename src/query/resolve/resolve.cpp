// Resolves the clauses of a question.
#include "query/resolve/resolve.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "query/default_measure.h"
#include "query/describe/names.h"
#include "query/form/periods.h"
#include "query/resolve/resolver.h"
#include "query/routes.h"
#include "query/tables.h"

namespace martlet::query {
namespace {

constexpr int largest_limit = 1'000'000'000;

bool same_figure(Measure one, const Measure& other) {
  one.name = other.name;
  return one == other;
}

std::vector<Term> groups_then_measures(const BoundQuestion& question) {
  std::vector<Term> terms;
  for (std::size_t i = 0; i < question.groups.size(); ++i) terms.push_back({Term::OfGroup{i}});
  for (std::size_t i = 0; i < question.measures.size(); ++i) terms.push_back({Term::OfMeasure{i}});
  return terms;
}

// Whether each group has one value of it: a group is a row that leads to it, or a filter names it.
bool is_fixed(const Field& field, const BoundQuestion& question, const mart::Mart& mart) {
  const auto fixes = [&](const Group& group) {
    if (group.grain) return false;
    const auto* column = std::get_if<mart::ColumnId>(&group.field->target);
    const auto join = column ? join_from(*column, mart) : std::nullopt;
    const bool is_row =
        std::holds_alternative<Field::Entity>(group.field->target) || (column && is_unique(*column, mart));
    return (is_row || join) &&
           leads_to(is_row ? table_of(*group.field, mart) : mart.joins[*join].to, table_of(field, mart), mart);
  };
  const auto picks = [&](const Filter& filter) {
    const auto* test = std::get_if<Filter::OneOf>(&filter.test);
    return test && !filter.negated && test->values.size() == 1 && test->field == field;
  };
  return std::ranges::any_of(question.groups, fixes) || std::ranges::any_of(question.filters, picks);
}

Status check_clauses(const Node& node) {
  const bool lists = node.find("list") != nullptr;
  for (const std::string_view key : {"metrics", "groups", "having", "include_empty"}) {
    if (const Node* given = lists ? node.find(key) : nullptr)
      return bad_input(cat("a list of rows has no ", in_quotes(key), "; use show, where and order by"), given->place);
  }
  if (!lists && node.find("distinct"))
    return bad_input("\"distinct\" is for a list of rows; groups are distinct already", node.place);
  if (node.find("per") && !node.find("limit"))
    return bad_input("\"per\" says within what a limit holds, so it needs a limit", node.at("per").place);
  return {};
}

}  // namespace

Resolved<BoundQuestion> resolve(const Question& question, const policy::Policy& policy, Date today,
                                StoredValues* stored) {
  if (!policy.turned_away().empty())
    return std::unexpected(FormError({.message = policy.turned_away()}, FormError::Kind::denied));
  return Resolver(policy, today, stored).question(question.root);
}

Resolved<BoundQuestion> Resolver::question(const Node& node) const {
  TRY(check_clauses(node));
  BoundQuestion question{.distinct = node.find("distinct") != nullptr,
                         .include_empty = node.find("include_empty") != nullptr};
  if (const Node* list = node.find("list")) question.listing = TRY(table(*list));
  Scope scope{question.listing, question.listing.has_value(), node.find("time") != nullptr};
  for (const std::string_view key : {"metrics", "having", "groups"}) {
    for (const Node& part : node.all(key)) scope.home = scope.home ? scope.home : subject_of(part, key != "groups");
  }
  for (const Node& part : node.all("groups")) {
    Group next = TRY(group(part, scope));
    if (!std::ranges::contains(question.groups, next)) question.groups.push_back(std::move(next));
  }
  scope.groups = question.groups;
  for (const Node& part : node.all("metrics")) question.measures.push_back(TRY(measure(part, scope)));
  const std::vector<Measure> asked = question.measures;  // to which `show` and `order` may add
  scope.measures = asked;
  TRY(add_conditions(node, scope, question));
  for (const Node& part : node.all("columns")) {
    Term shown = TRY(term(part, scope, question));
    question.columns.push_back(std::move(shown));
  }
  TRY(add_slice(node, scope, question));
  for (const Node& part : node.all("combine")) {
    question.combined.push_back({static_cast<BoundQuestion::Combination::Op>(part.construct->variant),
                                 std::make_shared<const BoundQuestion>(TRY(this->question(part.at("with"))))});
  }
  return question;
}

// The table that a figure is over, found from its names alone, since the figure may refer to the groups.
Home Resolver::subject_of(const Node& node, bool as_figure) const {
  if (is(node, Kind::question)) return {};
  if (is(node, Kind::name)) {
    const std::string name = join(node.name, ".");
    if (as_figure && names_.is_metric(name)) {
      const auto metric = names_.metric(name);
      const auto tables = metric ? tables_of(*metric, mart_) : std::vector<mart::TableId>();
      return tables.empty() ? Home() : tables.front();
    }
    const auto found = names_.field(node.name, {});
    return found ? Home(table_under(*found, {})) : Home();
  }
  for (const std::string_view key : {"over", "table"}) {
    if (const Node* named = node.find(key))
      return table(*named).transform([](auto id) { return Home(id); }).value_or(Home());
  }
  if (is(node, Kind::aggregate) || is(node, Kind::correlation)) as_figure = node.find("per") != nullptr;
  Home subject;
  for (const std::string_view key : {"of", "left", "right", "from", "to", "field", "having", "per"}) {
    const bool is_last_resort = key == "having" || key == "per";
    const Node* part = subject && (as_figure || is_last_resort) ? nullptr : node.find(key);
    const Home next = part ? subject_of(*part, key == "having" || (as_figure && key != "per")) : Home();
    if (next && (!subject || leads_to(*next, *subject, mart_))) subject = next;
  }
  return subject;
}

// A condition on a figure is a threshold, wherever it is written.
Resolved<void> Resolver::add_conditions(const Node& node, const Scope& scope, BoundQuestion& question) const {
  for (const Node& part : node.all("filters")) {
    const Node* tested = question.listing ? nullptr : part.find("field");
    if (tested && is(*tested, Kind::name) && names_.metric(join(tested->name, ".")) &&
        names_.field(tested->name, scope.home)) {
      return bad_input(cat(in_quotes(form_text(*tested)), " is both a metric and a field; write table.column for the ",
                           "field, or test the metric under \"having\""),
                       tested->place);
    }
    const bool is_called = tested && measure_called(*tested, scope) && !names_.field(tested->name, scope.home);
    if (is_called || (tested && is_figure(*tested, scope.home))) {
      question.having.append_range(TRY(thresholds(part, scope)));
    } else {
      question.filters.push_back(TRY(filter(part, scope)));
    }
  }
  for (const Node& part : node.all("having")) question.having.append_range(TRY(thresholds(part, scope)));
  question.period = TRY(period_in(node));
  question.time = TRY(time_in(node, scope.home));
  return {};
}

Resolved<void> Resolver::add_slice(const Node& node, const Scope& scope, BoundQuestion& question) const {
  for (const Node& part : node.all("order")) {
    const bool descending = is(part, Kind::direction);
    if (is_constant(descending ? part.at("of") : part))
      return bad_input("a constant gives no order; write the figure or value itself, without single quotes",
                       part.place);
    const std::vector<Term> shown = groups_then_measures(question);
    const std::size_t measures = question.measures.size();
    Term by = TRY(term(descending ? part.at("of") : part, scope, question));
    if (!question.listing && question.groups.empty() && !std::ranges::contains(shown, by)) {
      return bad_input("with no groups there is one row, so nothing to order; write the groups after \"by\"",
                       part.place);
    }
    // A figure that is only sorted by is not shown.
    if (question.measures.size() > measures && question.columns.empty()) question.columns = shown;
    question.order.push_back({std::move(by), descending});
  }
  if (node.find("limit")) question.limit = TRY(whole_number(node.find("limit"), 1, largest_limit, 0));
  question.offset = TRY(whole_number(node.find("offset"), 0, largest_limit, 0));
  for (const Node& part : node.all("per")) {
    if (question.listing) {
      question.rows_per.push_back(TRY(field(part, scope)));
    } else {
      question.limit_per.push_back(TRY(group_index(part, scope)));
    }
  }
  return {};
}

Resolved<Term> Resolver::term(const Node& node, const Scope& scope, BoundQuestion& question) const {
  if (question.listing) return Term{TRY(field(node, scope))};
  const std::string name = join(node.name, ".");
  const bool is_metric = is(node, Kind::name) && names_.is_metric(name);
  if (!is_metric && !is_figure(node, scope.home)) {
    const Resolved<Group> as_group = group(node, scope);
    const auto index = as_group ? std::ranges::find(question.groups, *as_group) : question.groups.end();
    if (index != question.groups.end())
      return Term{Term::OfGroup{static_cast<std::size_t>(index - question.groups.begin())}};
    // A figure also goes by the name of its column.
    for (std::size_t i = 0; i < question.measures.size(); ++i) {
      const Measure& known = question.measures[i];
      const bool may_be_made_up = !as_group && known.name.empty();
      if (is(node, Kind::name) && same_name(name, may_be_made_up ? display_name(known, mart_) : known.name))
        return Term{Term::OfMeasure{i}};
    }
    // A column that is one of the figures by itself means that figure.
    const auto usual = as_group && !as_group->grain ? default_measure(*as_group->field, mart_) : std::nullopt;
    if (const auto same = std::ranges::find(question.measures, usual); same != question.measures.end())
      return Term{Term::OfMeasure{static_cast<std::size_t>(same - question.measures.begin())}};
    if (as_group && as_group->grain)
      return bad_input(cat(in_quotes(form_text(node)), " is not one of the groups"), node.place);
    // A column that has several values in a group stands for its usual figure, as it does among the figures.
    const bool is_figure_too = is(node, Kind::name) && as_group && default_measure(*as_group->field, mart_) &&
                               !is_fixed(*as_group->field, question, mart_);
    if (!is_constant(node) && !is(node, Kind::question) && !is_figure_too) return Term{*TRY(as_group).field};
  }
  Measure wanted = TRY(measure(node, scope));
  const auto found =
      std::ranges::find_if(question.measures, [&](const Measure& known) { return same_figure(wanted, known); });
  const auto index = static_cast<std::size_t>(found - question.measures.begin());
  if (index == question.measures.size()) question.measures.push_back(std::move(wanted));
  return Term{Term::OfMeasure{index}};
}

Resolved<mart::TableId> Resolver::table(const Node& name) const {
  return at_node(name, names_.table(join(name.name, ".")));
}

Resolved<std::optional<mart::JoinId>> Resolver::join_in(const Node& node, Home home) const {
  const Node* name = node.find("via");
  if (name == nullptr) return std::nullopt;
  return TRY(at_node(*name, names_.join(name->name, home)));
}

Resolved<std::optional<Period>> Resolver::period_in(const Node& node) const {
  const Node* text = node.find("period");
  if (text == nullptr) return std::nullopt;
  return TRY(at_node(*text, period_named(to_text(text->value), mart_, today_)));
}

Resolved<std::optional<mart::ColumnId>> Resolver::time_in(const Node& node, Home home) const {
  const Node* name = node.find("time");
  if (name == nullptr) return std::nullopt;
  const Field found = TRY(named_field(*name, home));
  const auto* column = std::get_if<mart::ColumnId>(&found.target);
  if (column == nullptr || found.via)
    return bad_input("\"on\" takes a date column; for any other date, write in_period(DATE, PERIOD)", name->place);
  return *column;
}

Result<int> Resolver::whole_number(const Node* node, int least, int most, int otherwise) {
  if (node == nullptr) return otherwise;
  const double number = to_double(node->value).value_or(NAN);
  if (number >= least && number <= most && number == std::floor(number)) return static_cast<int>(number);
  return bad_input(cat("expected a whole number from ", least, " to ", most), node->place);
}

}  // namespace martlet::query
