// Implied measures, and the properties of measures.
#include "rules/measures.h"

#include <algorithm>

#include "base/text.h"
#include "query/default_measure.h"
#include "query/names.h"
#include "rules/screen.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;
using query::Function;

// The call that a metric is nothing but.
const sql::Call* call_of(const Measure& measure, const mart::Mart& mart) {
  const auto* named = std::get_if<Measure::Named>(&measure.kind);
  const auto* aggregation = named ? std::get_if<mart::Aggregation>(&mart.metrics[named->metric].definition) : nullptr;
  return aggregation ? aggregation->sql.root().as<sql::Call>() : nullptr;
}

const mart::Formula* formula_of(const Measure& measure, const mart::Mart& mart) {
  const auto* named = std::get_if<Measure::Named>(&measure.kind);
  return named ? std::get_if<mart::Formula>(&mart.metrics[named->metric].definition) : nullptr;
}

const sql::Binary* division_in(const sql::Expr& expr) {
  const auto* binary = expr.as<sql::Binary>();
  return binary && binary->op == sql::BinaryOp::divide ? binary : nullptr;
}

// A sum or a plain count; or such added together, scaled, or given a default.
bool is_a_sum(const sql::Expr& expr) {
  if (const auto* call = expr.as<sql::Call>()) {
    if (call->function == "coalesce") return is_a_sum(*call->arguments[0].value);
    return !call->distinct && (call->function == "sum" || call->function == "count");
  }
  const auto* binary = expr.as<sql::Binary>();
  if (!binary || !is_a_sum(*binary->left)) return false;
  if (binary->op == sql::BinaryOp::add || binary->op == sql::BinaryOp::subtract) return is_a_sum(*binary->right);
  return binary->right->as<sql::Literal>() != nullptr;
}

// The measure that another is worked out from.
const Measure* inner(const Measure& measure) {
  return std::visit(Overloaded{[](const Measure::Named&) -> const Measure* { return nullptr; },
                               [](const Measure::Aggregate&) -> const Measure* { return nullptr; },
                               [](const Measure::Rate&) -> const Measure* { return nullptr; },
                               [](const Measure::Correlation&) -> const Measure* { return nullptr; },
                               [](const Measure::Constant&) -> const Measure* { return nullptr; },
                               [](const Measure::Arithmetic& arithmetic) { return arithmetic.left.get(); },
                               [](const auto& other) { return other.of.get(); }},
                    measure.kind);
}

int formula_minor_units(const mart::Formula& formula, const sql::Expr& expr, const mart::Mart& mart) {
  for (const auto& [node, metric] : formula.operands) {
    if (node == &expr) return minor_units(Measure{Measure::Named{metric}}, mart);
  }
  const auto* binary = expr.as<sql::Binary>();
  if (!binary) return 0;
  const int left = formula_minor_units(formula, *binary->left, mart);
  const int right = formula_minor_units(formula, *binary->right, mart);
  return binary->op == sql::BinaryOp::divide ? std::max(0, left - right) : std::max(left, right);
}

std::optional<Phrase> usable_figure(const Scene& scene, const Phrase& place, const Senses& senses, Fit loosest) {
  const Sense* best = nullptr;
  bool tied = false;
  const auto cost = [](const Sense& sense) { return std::pair(sense.kind, sense.fit); };
  for (const Sense& sense : senses) {
    const bool figure = sense.kind == Sense::Kind::metric ||
                        (sense.kind == Sense::Kind::field && scene.terrain.is_known_to_add_up(sense.field));
    if (!figure || sense.fit > loosest) continue;
    if (best && cost(sense) > cost(*best)) continue;
    tied = best && cost(sense) == cost(*best);
    best = &sense;
  }
  if (!best || tied) return std::nullopt;
  if (best->kind == Sense::Kind::field) return aggregate_of(scene, Function::sum, place, best->field);
  return figure_from(place, {Measure::Named{best->id}}, scene.terrain);
}

}  // namespace

query::MeasurePointer shared(Measure measure) { return std::make_shared<const Measure>(std::move(measure)); }

Phrase figure_from(const Phrase& place, Measure measure, const Terrain& terrain) {
  Phrase figure = place.as(Kind::figure);
  figure.lead = place.lead;
  figure.table = terrain.table_of(measure);
  figure.measure = std::move(measure);
  return figure;
}

Phrase aggregate_of(const Scene& scene, Function function, const Phrase& place, const Field& field) {
  const TableId table =
      field.via && place.is_any({Kind::field, Kind::role}) ? place.table : scene.terrain.table_of(field);
  return figure_from(place, {Measure::Aggregate{function, table, field}}, scene.terrain);
}

Phrase count_of(const Scene& scene, const Phrase& noun) {
  if (noun.is_any({Kind::field, Kind::role})) {
    Phrase figure = aggregate_of(scene, Function::count_distinct, noun, *noun.field);
    figure.counted = noun.field;
    return figure;
  }
  Phrase figure = figure_from(noun, {Measure::Aggregate{Function::count, noun.table}}, scene.terrain);
  figure.counted = Field{Field::Entity{noun.table}};
  Senses senses = scene.lexicon.find(scene.text(noun) + " count");
  senses.append_range(noun.senses);
  for (const Sense& sense : senses) {
    const Measure metric{Measure::Named{sense.id}};
    if (sense.kind == Sense::Kind::metric && sense.fit == Fit::exact && sense.table == noun.table &&
        is_count(metric, scene.mart()))
      figure.measure = metric;
  }
  return figure;
}

OrDoubt<Phrase> figure_of(const Scene& scene, const Phrase& noun) {
  if (noun.is(Kind::figure)) return noun;
  if (noun.is(Kind::field) && scene.terrain.is_amount(*noun.field)) {
    if (const auto usual = query::default_measure(*noun.field, scene.mart()))
      return aggregate_of(scene, std::get<Measure::Aggregate>(usual->kind).function, noun, *noun.field);
    if (scene.terrain.is_known_to_add_up(*noun.field)) return aggregate_of(scene, Function::sum, noun, *noun.field);
    const std::string name = query::plain_words(scene.terrain.name_of(*noun.field));
    return ask_back("metric_definition",
                    cat("There are many values of ", scene.said(noun), ". Which figure do you want?"),
                    {"average " + name, "maximum " + name, "minimum " + name, "total " + name}, scene.extent_of(noun));
  }
  if (!noun.is(Kind::table)) return count_of(scene, noun);
  if (auto figure = usable_figure(scene, noun, noun.senses, Fit::exact);
      figure && !is_count(*figure->measure, scene.mart()))
    return *figure;
  if (!english::in_topic("moneys", scene.tokens[noun.last - 1].text)) return count_of(scene, noun);
  if (auto figure = usable_figure(scene, noun, noun.senses, Fit::general)) return *figure;
  const bool income = english::in_topic("income", scene.text(noun));
  if (auto figure = income ? figure_about(scene, noun, "income") : std::nullopt) return *figure;
  const auto money = money_of(scene.terrain, noun.table);
  if (money && scene.terrain.is_known_to_add_up(*money)) return aggregate_of(scene, Function::sum, noun, *money);
  return ask_for_definition(
      scene, cat("This mart does not say how to measure ", scene.said(noun), ". Which figure do you want?"), "",
      scene.extent_of(noun));
}

std::optional<Phrase> as_column(const Terrain& terrain, const Phrase& noun) {
  if (!noun.is_any({Kind::figure, Kind::table})) return std::nullopt;
  for (const Sense& sense : noun.senses) {
    if (sense.kind != Sense::Kind::field || sense.fit > Fit::derived || sense.table != noun.table ||
        !terrain.is_amount(sense.field))
      continue;
    if (noun.measure && !std::ranges::contains(columns_read(*noun.measure, terrain.mart()), column_of(sense.field)))
      continue;
    Phrase column = noun.as(Kind::field);
    column.field = sense.field;
    column.table = sense.table;
    return column;
  }
  return std::nullopt;
}

std::optional<Field> amount_about(const Terrain& terrain, TableId table, std::string_view topic) {
  std::vector<ColumnId> columns = terrain.columns_about(table, topic);
  std::erase_if(columns, [&](ColumnId column) { return !terrain.is_amount({column}); });
  // Of "price" and "cost price", the one that is called nothing else.
  if (columns.size() > 1)
    std::erase_if(columns, [&](ColumnId column) {
      return !english::in_topic(topic, query::plain_words(terrain.name_of({column})));
    });
  return columns.size() == 1 ? std::optional(Field{columns[0]}) : std::nullopt;
}

std::optional<Field> money_of(const Terrain& terrain, TableId table) {
  std::vector<Field> priced;
  const auto& columns = terrain.mart().tables[table].columns;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (columns[index].unit.index() != 0 && !columns[index].hidden && !unit_of(columns[index]))
      priced.push_back({ColumnId{table, index}});
  }
  return priced.size() == 1 ? priced[0] : amount_about(terrain, table, "money");
}

std::optional<Phrase> figure_about(const Scene& scene, const Phrase& place, std::string_view topic) {
  for (const std::string_view words : english::topic(topic)) {
    if (auto figure = usable_figure(scene, place, scene.lexicon.find(words), Fit::derived)) return figure;
  }
  return std::nullopt;
}

std::optional<TableId> dealings_of(const Scene& scene, TableId table) {
  for (const std::string_view topic : {"income", "quantity"}) {
    const auto figure = figure_about(scene, {}, topic);
    if (figure && scene.terrain.reaches(figure->table, table)) return figure->table;
  }
  for (const std::string_view words : english::topic("dealings")) {
    for (const Sense& sense : scene.lexicon.find(words)) {
      if (sense.kind != Sense::Kind::table || sense.fit != Fit::exact) continue;
      if (const auto bridges = scene.terrain.bridges(sense.table, table); bridges.size() == 1) return bridges[0];
    }
  }
  return std::nullopt;
}

std::optional<TableId> people_near(const Scene& scene) {
  constexpr int downhill = 100;
  std::vector<std::pair<int, TableId>> found;
  for (TableId table = 0; table < scene.mart().tables.size(); ++table) {
    if (!scene.terrain.is_people(table) || scene.terrain.policy().table_access(table) == bind::Access::hidden) continue;
    const TableId anchor = scene.anchor.value_or(table);
    const std::vector<TableId> bridges = scene.terrain.bridges(anchor, table);
    // Staff sell, and the others buy.
    const bool staff = std::ranges::any_of(english::topic("staff"),
                                           [&](auto word) { return is_called(scene.mart().tables[table], word); });
    const bool miscast = staff ? scene.mentions("buying") : scene.mentions("selling");
    if (!bridges.empty())
      found.emplace_back(
          *scene.terrain.distance(bridges[0], table) + (bridges[0] == anchor ? 0 : downhill) + (miscast ? downhill : 0),
          table);
  }
  std::ranges::sort(found);
  return found.empty() || (found.size() > 1 && found[0].first == found[1].first) ? std::nullopt
                                                                                 : std::optional(found[0].second);
}

std::vector<ColumnId> columns_read(const Measure& measure, const mart::Mart& mart) {
  std::vector<ColumnId> columns;
  if (const Measure* from = inner(measure)) return columns_read(*from, mart);
  if (is_count(measure, mart)) return columns;
  if (const auto* aggregate = std::get_if<Measure::Aggregate>(&measure.kind)) {
    if (const auto column = aggregate->field.and_then(column_of)) columns.push_back(*column);
  } else if (const mart::Formula* formula = formula_of(measure, mart)) {
    for (const auto& operand : formula->operands)
      columns.append_range(columns_read({Measure::Named{operand.second}}, mart));
  } else if (const auto* named = std::get_if<Measure::Named>(&measure.kind)) {
    for (const auto& reference : std::get<mart::Aggregation>(mart.metrics[named->metric].definition).sql.references)
      columns.push_back(reference.column);
  }
  return columns;
}

bool is_count(const Measure& measure, const mart::Mart& mart) {
  if (const auto* aggregate = std::get_if<Measure::Aggregate>(&measure.kind))
    return aggregate->function <= Function::count_distinct;
  const sql::Call* call = call_of(measure, mart);
  return call && call->function == "count";
}

bool adds_up(const Measure& measure, const mart::Mart& mart) {
  if (const auto* aggregate = std::get_if<Measure::Aggregate>(&measure.kind))
    return aggregate->function == Function::count || aggregate->function == Function::sum;
  if (const mart::Formula* formula = formula_of(measure, mart)) {
    return formula->tree.text.find_first_of("/*") == std::string_view::npos &&
           std::ranges::all_of(formula->operands,
                               [&](const auto& operand) { return adds_up({Measure::Named{operand.second}}, mart); });
  }
  const auto* named = std::get_if<Measure::Named>(&measure.kind);
  return named && is_a_sum(std::get<mart::Aggregation>(mart.metrics[named->metric].definition).sql.root());
}

bool is_fraction(const Measure& measure, const mart::Mart& mart) {
  const auto* named = std::get_if<Measure::Named>(&measure.kind);
  if (!named) {
    const auto* arithmetic = std::get_if<Measure::Arithmetic>(&measure.kind);
    return std::holds_alternative<Measure::ShareOfTotal>(measure.kind) ||
           (arithmetic && arithmetic->op >= Measure::Arithmetic::Op::divide);
  }
  const mart::Metric& metric = mart.metrics[named->metric];
  const mart::Formula* formula = formula_of(measure, mart);
  const std::string_view text =
      formula ? formula->tree.text : std::get<mart::Aggregation>(metric.definition).sql.text();
  if (text.contains("100")) return false;
  return metric.format == mart::Format::percent ||
         (formula && division_in(*formula->tree.expression) && minor_units(measure, mart) == 0 &&
          (is_called(metric, "rate") || is_called(metric, "share") || is_called(metric, "percent") ||
           is_called(metric, "margin")));
}

bool is_level(const Measure& measure, const mart::Mart& mart) {
  return std::ranges::any_of(columns_read(measure, mart),
                             [&](ColumnId column) { return mart.column(column).stock != mart::Stock::none; });
}

int minor_units(const Measure& measure, const mart::Mart& mart) {
  if (const mart::Formula* formula = formula_of(measure, mart))
    return formula_minor_units(*formula, *formula->tree.expression, mart);
  if (std::holds_alternative<Measure::ShareOfTotal>(measure.kind)) return 0;
  if (const auto* arithmetic = std::get_if<Measure::Arithmetic>(&measure.kind)) {
    const int left = minor_units(*arithmetic->left, mart);
    return arithmetic->op < Measure::Arithmetic::Op::divide ? left
                                                            : std::max(0, left - minor_units(*arithmetic->right, mart));
  }
  // A metric that divides by 100 itself is in whole units already.
  if (const auto* named = std::get_if<Measure::Named>(&measure.kind)) {
    const std::string text =
        replace_all(std::get<mart::Aggregation>(mart.metrics[named->metric].definition).sql.text(), " ", "");
    if (text.contains("/100") && !text.contains("/100.0)") && !text.contains("/100))")) return 0;
  }
  int most = 0;
  for (const ColumnId column : columns_read(measure, mart)) most = std::max(most, mart.column(column).minor_units);
  return most;
}

std::optional<Unit> unit_of(const mart::Named& thing) {
  for (const std::string& word : name_words(thing.name)) {
    if (const auto unit = english::unit(word == "min" ? "minute" : english::form("short", word).value_or(word)))
      return unit;
  }
  return std::nullopt;
}

std::optional<Unit> unit_of(const Measure& measure, const mart::Mart& mart) {
  if (const Measure* from = inner(measure)) return unit_of(*from, mart);
  if (const auto* named = std::get_if<Measure::Named>(&measure.kind)) {
    if (const auto unit = unit_of(mart.metrics[named->metric])) return unit;
    const sql::Call* call = call_of(measure, mart);
    if (!call || call->arguments.size() != 1 || !call->arguments[0].value->as<sql::ColumnRef>()) return std::nullopt;
  }
  const std::vector<ColumnId> columns = columns_read(measure, mart);
  if (columns.size() != 1) return std::nullopt;
  const mart::Column& column = mart.column(columns[0]);
  const auto* declared = std::get_if<std::string>(&column.unit);
  return unit_of(column).or_else([&] { return declared ? english::unit(lower(*declared)) : std::nullopt; });
}

}  // namespace martlet::rules
