// Applies the `filter` of a measure's table and of the tables that it hangs from.
#include "metrics/plan/table_filters.h"

#include <algorithm>

#include "base/text.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "sql/walk.h"

namespace martlet::metrics {
namespace {

// A test of one column against some words is put in words. Any other is quoted, and so are the names of totals.
std::string filter_note(const mart::Table& table, const sql::Expr& part, const mart::Mart& mart) {
  std::string quoted = cat("Rows of ", plain_words(table.name), " count only where ",
                           one_line(table.filter->tree.source(part.span)), '.');
  const auto* binary = part.as<sql::Binary>();
  const auto* in = part.as<sql::In>();
  const bool tests_equality =
      binary != nullptr && (binary->op == sql::BinaryOp::equal || binary->op == sql::BinaryOp::not_equal);
  if (!tests_equality && (in == nullptr || in->list.empty())) return quoted;
  const auto* reference = table.filter->reference(binary != nullptr ? *binary->left : *in->operand);
  if (reference == nullptr || mart.column(reference->column).has_totals) return quoted;
  std::vector<std::string> values;
  for (const sql::Expr* item : binary != nullptr ? sql::List<const sql::Expr*>(&binary->right, 1) : in->list) {
    const auto* literal = item->as<sql::Literal>();
    if (literal == nullptr || literal->kind != sql::Literal::Kind::string) return quoted;
    values.emplace_back(literal->text);
  }
  const std::string rows = cat(plain_words(table.name), " whose ", plain_words(mart.column(reference->column).name),
                               " is ", list_of(values, "or"));
  const bool excludes = binary != nullptr ? binary->op == sql::BinaryOp::not_equal : in->negated;
  return cat(excludes ? "This leaves out " : "This counts only ", rows, '.');
}

bool fixes_a_value(const sql::Expr& test) {
  const auto* binary = test.as<sql::Binary>();
  return binary && binary->op == sql::BinaryOp::equal && binary->left->as<sql::ColumnRef>() &&
         binary->right->as<sql::Literal>();
}

}  // namespace

std::vector<mart::JoinPath> hangs_from(mart::TableId id, const mart::Mart& mart) {
  const mart::Table& table = mart.tables[id];
  if (table.time && table.time->table == id) return {};
  std::vector<mart::JoinPath> paths;
  if (table.time) paths = mart.paths(id, table.time->table);
  if (paths.size() > 1) paths.clear();
  for (mart::JoinId join = 0; join < mart.joins.size(); ++join) {
    const auto in_key = [&](std::size_t column) { return std::ranges::contains(table.key, column); };
    const mart::Join& link = mart.joins[join];
    if (link.from == id && link.to != id && link.is_plain() && std::ranges::all_of(link.from_columns, in_key))
      paths.push_back({join});
  }
  return paths;
}

TableFilters::TableFilters(Rows& rows, const std::vector<Filter>& filters, const std::vector<Group>& groups)
    : rows_(rows), mart_(rows.job().mart), current_(rows, filters, groups) {
  for (const Filter& filter : filters) lift(filter);
  tested_ = lifted_;
  for (const Group& group : groups) {
    if (group.field) lift(*group.field);
  }
}

void TableFilters::lift(const Filter& filter) {
  const auto* compare = std::get_if<Filter::Compare>(&filter.test);
  if (!filter.negated &&
      (std::holds_alternative<Filter::OneOf>(filter.test) || (compare && compare->op == Comparison::equal))) {
    if (const auto column = column_of(fields_of(filter, mart_).front(), mart_)) picked_.push_back(*column);
  }
  const auto lift_all = [&](const std::vector<Filter>& filters) {
    for (const Filter& inner : filters) lift(inner);
  };
  std::visit(Overloaded{[&](const Filter::InSegment& test) { lift(mart_.segments[test.segment].where); },
                        [&](const Filter::AnyOf& test) { lift_all(test.filters); },
                        [&](const Filter::AllOf& test) { lift_all(test.filters); },
                        [&](const auto&) {
                          for (const Field& field : fields_of(filter, mart_)) lift(field);
                        }},
             filter.test);
}

void TableFilters::lift(const Field& field) {
  for (const Field& operand : operands_of(field)) lift(operand);
  // Along a self-join it is another row's value that is picked.
  if (field.via && mart_.joins[*field.via].from == mart_.joins[*field.via].to) return;
  if (const auto* computed = std::get_if<Field::Computed>(&field.target))
    lift(mart_.dimensions[computed->dimension].sql);
  // A period picks no other values: it narrows those that count.
  const auto* column = std::get_if<mart::ColumnId>(&field.target);
  if (column && mart_.tables[column->table].time != *column) lifted_.push_back(*column);
}

void TableFilters::lift(const mart::Expression& expression) {
  for (const auto& reference : expression.references) lifted_.push_back(reference.column);
  for (const sql::Expr* part : sql::conjuncts(&expression.root())) {
    const auto* reference = fixes_a_value(*part) ? expression.reference(*part->as<sql::Binary>()->left) : nullptr;
    if (reference) picked_.push_back(reference->column);
  }
}

// Only as much of the path is joined as holds a filter.
void TableFilters::add_along(Node node, const mart::JoinPath& path, bool may_lack, bool last_only) {
  const mart::TableId id = path.empty() ? rows_.table(node) : mart_.joins[path.back()].to;
  if (path.size() > 1 && !last_only) add_along(node, {path.begin(), path.end() - 1}, may_lack);
  const auto& filter = mart_.tables[id].filter;
  if (!filter) return;
  note_lifted(mart_.tables[id]);
  const auto lifted = [&](const sql::Expr* part) { return is_lifted(*filter, *part); };
  if (std::ranges::all_of(sql::conjuncts(&filter->root()), lifted)) return;
  const Node holder = rows_.follow(node, upward(path));
  const auto known = std::ranges::find(entries_, holder, &Entry::node);
  if (known == entries_.end()) {
    entries_.push_back({holder, may_lack});
  } else if (mart_.tables[id].cascade_filter) {
    known->may_lack = known->may_lack && may_lack;
  }
}

void TableFilters::add_with_parents(Node node, std::optional<mart::JoinId> except) {
  add_along(node, {}, false);
  for (mart::JoinPath path : hangs_from(rows_.table(node), mart_)) {
    if (except) path.erase(std::ranges::find(path, *except), path.end());
    add_along(node, path, false);
  }
  for (mart::TableId above = 0; above < mart_.tables.size(); ++above) {
    if (!mart_.tables[above].cascade_filter) continue;
    for (const mart::JoinPath& path : mart_.paths(rows_.table(node), above)) {
      if (!except || !std::ranges::contains(path, *except)) add_along(node, path, true, true);
    }
  }
  current_.add(node, except);
}

void TableFilters::add_for_all_rows() {
  add_with_parents(0);
  for (Node node = 1; node < rows_.size(); ++node) {
    if (rows_.step_to(node).down) add_with_parents(node, rows_.step_to(node).join);
  }
}

void TableFilters::add_reached(const mart::Aggregation& metric) {
  if (metric.where) lift(*metric.where);
  current_.reads(metric);
  for (const auto& reference : metric.sql.references) reads(reference.column);
  add_with_parents(0);
  if (const auto paths = metric.time ? mart_.paths(metric.table, metric.time->table) : std::vector<mart::JoinPath>{};
      paths.size() == 1) {
    add_along(0, paths.front(), false);
  }
  for (const auto& reference : metric.sql.references) add_along(0, reference.path, true);
  if (!metric.where) return;
  for (const auto& reference : metric.where->references) add_along(0, reference.path, true);
}

void TableFilters::add_reached(const Location& aggregated) {
  for (const Field& operand : operands_of(aggregated.field)) {
    if (const auto location = rows_.locate(operand)) add_reached(*location);
  }
  if (const auto column = column_of(aggregated.field, mart_)) reads(*column);
  current_.reads(aggregated.field);
  add_with_parents(0);
  if (repeats_rows(aggregated.route)) return;
  mart::JoinPath path;
  for (const Step& step : aggregated.route) path.push_back(step.join);
  add_along(0, path, true);
}

// A group shows which values count, and so does a filter that names them. "Not paid" does not.
void TableFilters::note_lifted(const mart::Table& table) const {
  for (const sql::Expr* part : sql::conjuncts(&table.filter->root())) {
    if (!is_lifted(*table.filter, *part)) continue;
    sql::walk(*part, [&](const sql::Expr& expr) {
      const auto* reference = table.filter->reference(expr);
      if (reference && std::ranges::contains(tested_, reference->column) &&
          !std::ranges::contains(picked_, reference->column))
        rows_.job().add_note(cat("The usual condition on ", plain_words(table.name), ", ",
                                 one_line(table.filter->tree.source(part->span)),
                                 ", is not applied, because the question has its own on ",
                                 plain_words(mart_.column(reference->column).name), '.'));
      return true;
    });
  }
}

bool TableFilters::is_lifted(const mart::Expression& filter, const sql::Expr& part) const {
  bool lifted = false;
  sql::walk(part, [&](const sql::Expr& expr) {
    if (const auto* reference = filter.reference(expr)) {
      // A total such as "World" stays out of a breakdown, and of "not France".
      lifted |= mart_.column(reference->column).has_totals
                    ? std::ranges::contains(picked_, reference->column)
                    : std::ranges::contains(lifted_, reference->column) ||
                          (std::ranges::contains(read_, reference->column) && fixes_a_value(part));
    }
    return true;
  });
  return lifted;
}

std::vector<Condition> TableFilters::conditions() {
  std::vector<Condition> all = current_.conditions();
  for (const auto [node, may_lack] : entries_) {
    const mart::Table& table = mart_.tables[rows_.table(node)];
    const std::vector<const sql::Expr*> parts = sql::conjuncts(&table.filter->root());
    std::vector<Condition> written = written_conditions(rows_, node, *table.filter);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (is_lifted(*table.filter, *parts[i])) continue;
      const std::string text = one_line(table.filter->tree.source(parts[i]->span));
      rows_.job().note(Topic::table_filter, cat("only ", table.name, " where ", text));
      rows_.job().add_note(filter_note(table, *parts[i], mart_));
      if (rows_.optional(node) && may_lack) {
        // "deleted_at IS NULL" holds for a row with no parent anyway.
        const auto* test = parts[i]->as<sql::Is>();
        const bool holds_anyway =
            test && test->test == sql::Is::Test::null && !test->negated && test->operand->as<sql::ColumnRef>();
        written[i] = {holds_anyway ? written[i].sql : any_of({written[i].sql, complement(rows_.present(node))})};
      } else if (rows_.optional(node) && !std::ranges::contains(written[i].needs, node)) {
        all.push_back({rows_.present(node), {node}});
      }
      all.push_back(std::move(written[i]));
    }
  }
  return all;
}

}  // namespace martlet::metrics
