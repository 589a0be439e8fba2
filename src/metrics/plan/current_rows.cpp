// Decides from what a question names whether it is about the present.
#include "metrics/plan/current_rows.h"

#include <algorithm>

#include "base/text.h"
#include "metrics/plan/plan.h"
#include "metrics/time/validity.h"
#include "query/describe/names.h"
#include "query/tables.h"

namespace martlet::metrics {
namespace {

bool marks_the_end(mart::ColumnId id, const mart::Mart& mart) {
  const auto& validity = mart.tables[id.table].validity;
  if (!validity) return false;
  return validity->range.end == id.column ||
         (validity->current &&
          std::ranges::contains(validity->current->references, id, &mart::Expression::Reference::column));
}

// The column that says whether a row has ended. A history's status is one more thing that each version has.
bool is_status_column(mart::ColumnId id, const mart::Mart& mart) {
  const mart::Table& table = mart.tables[id.table];
  if (!table.validity || is_history(table)) return false;
  const auto& ended = table.columns[table.validity->range.end].date_of;
  return ended ? ended->column == id.column : std::ranges::contains(name_words(mart.column(id).name), "status");
}

}  // namespace

CurrentRows::CurrentRows(Rows& rows, const std::vector<Filter>& filters, const std::vector<Group>& groups)
    : rows_(rows), mart_(rows.job().mart) {
  if (std::ranges::none_of(mart_.tables, [](const mart::Table& table) { return table.validity.has_value(); })) return;
  for (const Filter& filter : filters) tests(filter);
  for (const Group& group : groups) {
    if (!group.field) continue;
    reads(*group.field);
    if (const auto column = column_of(*group.field, mart_); column && is_status_column(*column, mart_))
      lifted_.push_back(column->table);
  }
}

void CurrentRows::tests(const Filter& filter) {
  if (const auto* any = std::get_if<Filter::AnyOf>(&filter.test)) {
    for (const Filter& inner : any->filters) tests(inner);
  } else if (const auto* all = std::get_if<Filter::AllOf>(&filter.test)) {
    for (const Filter& inner : all->filters) tests(inner);
  } else if (const auto* segment = std::get_if<Filter::InSegment>(&filter.test)) {
    reads_ends(mart_.segments[segment->segment].where);
  } else if (const auto* during = std::get_if<Filter::During>(&filter.test); during && during->in_force) {
    dated_.push_back(table_of(during->field, mart_));
  } else {
    for (const Field& field : fields_of(filter, mart_)) reads(field);
  }
  const auto* one_of = std::get_if<Filter::OneOf>(&filter.test);
  if (!one_of) return;
  const mart::TableId id = table_of(one_of->field, mart_);
  const mart::Table& table = mart_.tables[id];
  if (!table.validity || is_history(table)) return;
  const auto column = column_of(one_of->field, mart_);
  const bool names_rows = one_of->field == Field{Field::Entity{id}} || (column && is_unique(*column, mart_));
  if (names_rows && !filter.negated) lifted_.push_back(id);
  if (!column || !is_status_column(*column, mart_)) return;
  const auto& ended = table.columns[table.validity->range.end].date_of;
  const auto has_ended = [&](const Value& value) {
    const auto is_it = [&](const std::string& text) { return iequals(text, to_text(value)); };
    return ended ? std::ranges::any_of(ended->values, is_it) : !is_it("active");
  };
  if (std::ranges::any_of(one_of->values, has_ended) != filter.negated) lifted_.push_back(id);
}

// A date such as that of the next renewal says nothing of which rows are meant.
void CurrentRows::reads(const Field& field) {
  for (const Field& leaf : leaves_of(field)) {
    if (const auto* computed = std::get_if<Field::Computed>(&leaf.target))
      reads_ends(mart_.dimensions[computed->dimension].sql);
    const auto column = column_of(leaf, mart_);
    if (!column || !mart_.tables[column->table].validity) continue;
    const mart::Table& table = mart_.tables[column->table];
    const bool dates_an_event = !is_history(table) && (table.time == column || mart_.column(*column).date_of);
    if (starts_validity(column, mart_)) {
      begun_.push_back(column->table);
    } else if (dates_an_event || marks_the_end(*column, mart_)) {
      lifted_.push_back(column->table);
    }
  }
}

void CurrentRows::reads_ends(const mart::Expression& expression) {
  for (const auto& reference : expression.references) {
    if (marks_the_end(reference.column, mart_)) lifted_.push_back(reference.column.table);
  }
}

void CurrentRows::reads(const mart::Aggregation& metric) {
  reads_ends(metric.sql);
  if (metric.where) reads_ends(*metric.where);
}

// The other dates of a history belong to the thing, and not to a version.
void CurrentRows::counts_events_on(mart::ColumnId time) {
  reads(Field{time});
  if (!is_history(mart_.tables[time.table])) begun_.push_back(time.table);
}

void CurrentRows::measures(const Figure& figure) {
  if (!figure.time || !mart_.tables[figure.time->table].validity) return;
  const auto dates_it = [&](const Filter& filter) {
    const auto* during = std::get_if<Filter::During>(&filter.test);
    return during && !during->in_force && during->field == Field{*figure.time};
  };
  if (std::ranges::any_of(figure.filters, dates_it)) counts_events_on(*figure.time);
  takes_amounts_ = !(figure.metric && figure.metric->own_time) && is_read_at_end(figure, mart_);
}

void CurrentRows::lists(const BoundQuestion& listing) {
  if (listing.time) counts_events_on(*listing.time);
  const auto column_in = [&](const Term& term) {
    const auto* field = std::get_if<Field>(&term.of);
    return field ? column_of(*field, mart_) : std::nullopt;
  };
  for (const Term& term : listing.columns) {
    const auto column = column_in(term);
    if (column && listing.distinct && is_status_column(*column, mart_)) lifted_.push_back(column->table);
  }
  // "The last to end" is not among the rows in force.
  if (listing.order.empty() || !listing.order.front().descending) return;
  const auto column = column_in(listing.order.front().term);
  if (column && marks_the_end(*column, mart_)) lifted_.push_back(column->table);
}

void CurrentRows::add(Node node, std::optional<mart::JoinId> except) {
  // A parent is the one that its child names, whenever it was in force.
  if (node != 0 && !rows_.step_to(node).down) return;
  const mart::Table& table = mart_.tables[rows_.table(node)];
  if (table.validity) return holders_.push_back({node});
  if (!starts_validity(table.time, mart_)) return;
  const auto paths = mart_.paths(rows_.table(node), table.time->table);
  if (paths.size() == 1 && !(except && std::ranges::contains(paths.front(), *except)))
    holders_.push_back({node, paths.front()});
}

std::vector<Condition> CurrentRows::conditions() {
  std::vector<Condition> all;
  for (const auto& [below, path] : holders_) {
    const mart::TableId id = path.empty() ? rows_.table(below) : mart_.joins[path.back()].to;
    const mart::Table& table = mart_.tables[id];
    if (std::ranges::contains(dated_, id)) continue;
    if (std::ranges::contains(lifted_, id) || (std::ranges::contains(begun_, id) && !takes_amounts_)) {
      rows_.job().add_note(cat(is_history(table) ? "Versions of " : "Rows of ", plain_words(table.name),
                               " count whether or not they are still in force."));
    } else if (Condition current = current_condition(rows_, rows_.follow(below, upward(path)));
               !std::ranges::contains(all, current)) {
      all.push_back(std::move(current));
    }
  }
  return all;
}

}  // namespace martlet::metrics
