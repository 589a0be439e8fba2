// Comparisons: "over $10k", "between 5 and 10 minutes", "3 or more orders", "shipped after the due date".
#include <algorithm>

#include "base/text.h"
#include "query/names.h"
#include "rules/grammar.h"
#include "rules/measures.h"
#include "rules/screen.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;
using query::Comparison;
using query::Function;

Comparison comparison_named(std::string_view sign) {
  if (sign == "=") return Comparison::equal;
  if (sign.starts_with('<')) return sign.size() == 1 ? Comparison::less : Comparison::less_equal;
  return sign.size() == 1 ? Comparison::greater : Comparison::greater_equal;
}

// A comparison without what it compares.
struct Core {
  std::size_t first = 0;  // phrases, both included
  std::size_t last = 0;
  std::vector<std::pair<Comparison, Amount>> limits;
  std::optional<Phrase> unit;
  std::string_view topic;
};

class ComparisonReader {
 public:
  ComparisonReader(Scene& scene, Phrases& phrases) : scene_(scene), terrain_(scene.terrain), phrases_(phrases) {}

  Done run() {
    for (std::size_t at = 0; at < phrases_.size(); ++at) {
      const bool over_the = phrases_[at].is(Cue::in) && scene_.text(phrases_[at]).starts_with("over ");
      if (over_the && phrases_.peek(at + 1).is(Kind::field) && has_size(phrases_[at + 1]))
        phrases_[at].cue = {Cue::compare, ">"};
      // "Above age 20".
      if (phrases_[at].is(Cue::compare) && phrases_.peek(at + 1).is(Kind::field) &&
          phrases_.peek(at + 2).is(Kind::number))
        std::swap(phrases_[at], phrases_[at + 1]);
      TRY(two_things(at));
    }
    for (std::size_t at = 0; at < phrases_.size(); ++at) {
      const auto core = core_at(at);
      if (core && TRY(attach(*core))) at = static_cast<std::size_t>(-1);
    }
    return {};
  }

 private:
  [[nodiscard]] bool has_size(const Phrase& phrase) const {
    if (!phrase.is(Kind::field)) return phrase.is(Kind::figure);
    return is_number(terrain_.type_of(*phrase.field)) || std::holds_alternative<Field::Computed>(phrase.field->target);
  }

  // ---- Two columns, or two figures ----

  Done two_things(std::size_t at) {
    if (!phrases_[at].is_any({Cue::compare, Cue::exclude})) return {};
    if (phrases_.peek(at + 1).is(Cue::be) && phrases_.peek(at + 2).is(Kind::field))
      phrases_.remove(at + 1);  // "after they were due"
    const bool differs = phrases_[at].is(Cue::exclude);
    std::size_t left = phrases_.skip_back(at - 1, {Cue::be, Cue::not_});
    if (phrases_.peek(left).is(Kind::field) || phrases_.peek(at + 1).is(Kind::field)) {
      for (const std::size_t side : {left, at + 1}) {
        if (const auto column = as_column(terrain_, phrases_.peek(side))) phrases_[side] = *column;
      }
    }
    const Phrase right = phrases_.peek(at + 1);
    if (!right.is_any({Kind::field, Kind::figure}) || !phrases_.peek(left).is(right.kind)) return {};
    const Comparison op = differs ? Comparison::not_equal : comparison_named(phrases_[at].cue.argument);
    const bool negated = phrases_[at - 1].is(Cue::not_);
    if (right.is(Kind::figure)) {
      if (differs || negated) return {};
      Phrase test = phrases_[left];
      test.kind = Kind::test;
      test.bounds = {{op, shared(*right.measure)}};
      phrases_.merge(left, at + 1, std::move(test));
      return {};
    }
    const Field field = *phrases_[left].field;
    const Type type = terrain_.type_of(field);
    const Type other = terrain_.type_of(*right.field);
    if (is_number(type) != is_number(other) || is_time(type) != is_time(other) || field == *right.field) return {};
    if (is_number(type) && scene_.mart().column(*column_of(field)).minor_units !=
                               scene_.mart().column(*column_of(*right.field)).minor_units)
      return {};
    Phrase condition = condition_from(right, {Filter::Compare{field, op, *right.field}, negated},
                                      terrain_.reaches(right.table, phrases_[left].table) ? right : phrases_[left]);
    condition.field.reset();
    phrases_.merge(left, at + 1, std::move(condition));
    return {};
  }

  // ---- The comparison itself ----

  // A number, with the unit after it. A year that was scanned as a period serves too.
  bool take_amount(std::size_t& at, Core& core, Comparison op) const {
    const Phrase& phrase = phrases_.peek(at);
    Amount amount = phrase.amount;
    if (!phrase.is(Kind::number) && !phrase.is(Cue::none)) return false;
    core.limits.emplace_back(op, amount);
    core.last = at++;
    const Phrase& next = phrases_.peek(at);
    if (next.unit && next.is(Kind::cue)) {
      core.unit = next;
      core.last = at++;
    }
    return true;
  }

  [[nodiscard]] std::optional<Core> core_at(std::size_t at) const {
    const Phrase& phrase = phrases_[at];
    Core core{.first = at, .last = at};
    std::size_t next = at + 1;
    if (phrase.is(Cue::sign)) return Core{at, at, {{comparison_named(phrase.cue.argument), {}}}};
    if (phrase.is(Cue::compare)) {
      core.topic = phrase.cue.topic;
      return core.topic != "time" && take_amount(next, core, comparison_named(phrase.cue.argument))
                 ? std::optional(core)
                 : std::nullopt;
    }
    if (!phrase.is_any({Cue::between, Cue::from})) next = at;
    if (!take_amount(next, core, Comparison::equal)) return std::nullopt;
    const Phrase& joint = phrases_.peek(next);
    const bool dash = joint.is(Kind::number) && scene_.tokens[joint.first].hyphened;
    if (std::size_t high = next + !dash;
        (dash || joint.is(Cue::to) || (joint.is(Cue::and_) && phrase.is(Cue::between))) &&
        take_amount(high, core, Comparison::less_equal)) {
      core.limits[0].first = Comparison::greater_equal;
      Amount& low = core.limits[0].second;
      const Amount& top = core.limits[1].second;
      low.percent |= top.percent;
      low.minor |= top.minor;
      // "5 to 10k" leaves it open whether the first is in thousands.
      const bool scaled =
          scene_.tokens_of(phrases_[core.last]).size() > 1U + top.currency.has_value() + top.percent + top.minor;
      return scaled && low.value.text.size() + 2 < top.value.text.size() && low.value.text != "0" ? std::nullopt
                                                                                                  : std::optional(core);
    }
    if (phrase.is_any({Cue::between, Cue::from})) return std::nullopt;
    const bool plus = joint.is(Cue::and_) && scene_.text(joint) == "+" &&
                      scene_.tokens[joint.first].extent.begin == scene_.tokens[joint.first - 1].extent.end;
    if (joint.is(Cue::bound) || plus) {
      core.limits[0].first = plus ? Comparison::greater_equal : comparison_named(joint.cue.argument);
      core.last = next;
      if (phrases_.peek(next + 1).unit && phrases_[next + 1].is(Kind::cue)) core.unit = phrases_[++core.last];
      return core;
    }
    return is_exact(core) ? std::optional(core) : std::nullopt;
  }

  // A bare number is a comparison after its column ("price of $5") or between "with" and a noun ("with 3 orders").
  [[nodiscard]] bool is_exact(const Core& core) const {
    const Phrase& before = phrases_.peek(core.first - 1);
    const Phrase& after = phrases_.peek(core.last + 1);
    if (after.is_any({Cue::most, Cue::least, Cue::fewest}) ||
        before.is_any({Cue::most, Cue::least, Cue::which, Cue::limit, Cue::list}))
      return false;
    if (core.limits[0].second.times || (core.unit && core.unit->is(Cue::unit))) return true;
    if (has_size(after) && scene_.tokens[after.first].hyphened) return true;
    return has_size(phrases_.peek(phrases_.skip_back(core.first - 1, {Cue::be, Cue::of, Cue::in}))) ||
           (before.is(Cue::have) && after.is_any({Kind::table, Kind::field, Kind::figure})) ||
           scene_.word_before(phrases_[core.first]) == "exactly";
  }

  // ---- What is compared ----

  // The nearest noun before a place, which the comparison describes.
  [[nodiscard]] const Phrase* noun_before(std::size_t at) const {
    while (--at < phrases_.size()) {
      const Phrase& phrase = phrases_[at];
      const bool thing = (phrase.is(Kind::table) && !phrase.implied && !phrase.is_verb()) || phrase.counted ||
                         phrase.is(Cue::grain) || phrase.is(Cue::who) || (phrase.is(Kind::field) && !has_size(phrase));
      const bool relative =
          phrase.is(Cue::who) && at > 0 && !phrases_[at - 1].is_any({Cue::stop, Cue::comma, Cue::list});
      if (thing && !relative) return &phrase;
    }
    return nullptr;
  }

  // Whether a column's values are to be added up for each of the things that the noun names.
  [[nodiscard]] bool is_summed(const Phrase& column, const Phrase* noun) const {
    if (!noun || !terrain_.is_additive(*column.field) || english::in_topic("article", scene_.word_before(column)))
      return false;
    // After "sales by region", a column's comparison picks the rows that are added up.
    const auto precedes_noun = [&](const Phrase& phrase) {
      return phrase.is(Kind::figure) && phrase.last <= noun->first;
    };
    if (std::ranges::any_of(phrases_, precedes_noun)) return false;
    if (noun->is(Kind::cue))
      return noun->is(Cue::grain) ? !phrases_.peek(noun - phrases_.data() - 1).is_any({Cue::by, Cue::per})
                                  : !terrain_.is_people(column.table);
    if (noun->is(Kind::table) || (noun->counted && !column_of(*noun->counted)))
      return noun->table != column.table && terrain_.reaches(column.table, noun->table) && !noun->is(Kind::test);
    const Field field = noun->counted.value_or(noun->field.value_or(Field{}));
    const bool names_own_row = terrain_.canonical(field) == Field{Field::Entity{column.table}};
    const bool rows_named = std::ranges::any_of(
        phrases_, [&](const Phrase& other) { return other.is(Kind::table) && other.table == column.table; });
    return !names_own_row && !rows_named && !phrases_.peek(noun - phrases_.data() - 1).is_any({Cue::by, Cue::per});
  }

  OrDoubt<bool> attach(const Core& core) {
    const std::size_t before =
        phrases_.skip_back(core.first - 1, {Cue::be, Cue::of, Cue::in, Cue::not_, Cue::combined});
    std::size_t after = phrases_.skip(core.last + 1, {Cue::distinct}, {Kind::condition});
    if (phrases_.peek(after).is_any({Cue::in, Cue::of}) &&
        (has_size(phrases_.peek(after + 1)) || core.limits[0].second.currency ||
         english::in_topic("moneys", scene_.text(phrases_.peek(after + 1)))))
      ++after;
    const Phrase& left = phrases_.peek(before);
    const Phrase& right = phrases_.peek(after);
    const Amount& amount = core.limits[0].second;
    const bool left_fits = has_size(left) && !left.counted && core.topic.empty();
    const bool right_fits =
        (has_size(right) && !(core.unit && right.counted)) ||
        ((right.is(Kind::table) || (right.is(Kind::field) && right.form == Form::plural)) && !right.implied &&
         !core.unit && (amount.bare() || english::in_topic("moneys", scene_.text(right))));
    if (amount.times) return count_times(core, before);
    if (!right_fits && !left_fits && amount.bare() && phrases_.peek(core.last + 1).is(Kind::condition) &&
        (amount.value.text == "1" || phrases_[core.last + 1].form == Form::plural))
      return with_noun_after(core, core.last + 1);
    if (right_fits && (!left_fits || (left.is_verb() && after == core.last + 1))) return with_noun_after(core, after);
    if (left_fits || (has_size(left) && left.counted && is_heading(before))) {
      if (core.first != phrases_.skip(before + 1, {Cue::be, Cue::of, Cue::in, Cue::combined}))
        return negated(core, before);
      return finish(core, left, before, core.last);
    }
    return with_implied(core, before);
  }

  // A count that is not the question's own "how many": "with an order count over 5".
  [[nodiscard]] bool is_heading(std::size_t at) const { return noun_before(at) != nullptr; }

  OrDoubt<bool> negated(const Core& core, std::size_t operand) {
    if (!phrases_[operand].is(Kind::field)) return false;
    if (!TRY(finish(core, phrases_[operand], operand, core.last))) return false;
    if (!phrases_[operand].is(Kind::condition)) return scene_.unplaced(phrases_[operand]);
    phrases_[operand].filter->negated = true;
    return true;
  }

  OrDoubt<bool> with_noun_after(const Core& core, std::size_t noun) {
    const auto& [op, amount] = core.limits[0];
    const bool just_any = core.limits.size() == 1 && ((op == Comparison::greater_equal && amount.value.text == "1") ||
                                                      (op == Comparison::greater && amount.value.text == "0"));
    const bool just_none = core.limits.size() == 1 && op == Comparison::equal && amount.value.text == "0";
    if ((just_any && phrases_[noun].is_any({Kind::table, Kind::condition})) ||
        (just_none && !phrases_[noun].is(Kind::field))) {
      Phrase word = phrases_[core.first].as(Kind::cue);
      word.cue = {just_any ? Cue::have : Cue::not_};
      phrases_.merge(core.first, core.last, std::move(word));
      return true;
    }
    Phrase operand = phrases_[noun];
    if (operand.is(Kind::condition)) {
      // "More than 3 refunds" counts the rows that have that value.
      if (operand.names_a_row || operand.form != Form::plural) return false;
      operand.kind = Kind::table;
      return finish(core, count_of(scene_, operand), core.first, core.last);
    }
    if (!has_size(operand))
      operand = amount.bare() && operand.is(Kind::table) && !phrases_[noun - 1].is_any({Cue::in, Cue::of})
                    ? count_of(scene_, operand)
                    : TRY(figure_of(scene_, operand));
    phrases_.remove(noun);
    return finish(core, operand, core.first, core.last);
  }

  // "Ordered more than twice".
  OrDoubt<bool> count_times(const Core& core, std::size_t before) {
    const std::size_t verb = phrases_.skip_back(before, {}, {Kind::condition, Kind::period});
    Phrase events = phrases_.peek(verb);
    const Phrase* noun = noun_before(verb);
    if (events.is(Cue::deal) && noun && !terrain_.is_people(noun->table)) {
      const auto table = dealings_of(scene_, noun->table);
      if (!table) return false;
      events = events.as(Kind::table);
      events.table = *table;
    }
    if (!events.is(Kind::table) || !events.is_verb()) return false;
    if (!TRY(finish(core, count_of(scene_, events), core.first, core.last))) return false;
    phrases_.remove(verb);
    return true;
  }

  // Nothing is named: "invoices over $20", "films longer than 5 minutes", "by country, only those over 100".
  OrDoubt<bool> with_implied(const Core& core, std::size_t before) {
    const Phrase& left = phrases_.peek(before);
    const Phrase* noun = left.is(Kind::table) ? &left : noun_before(core.first);
    const Amount& amount = core.limits[0].second;
    const auto is_figure = [](const Phrase& phrase) {
      return phrase.is_any({Kind::figure, Kind::test}) && !phrase.counted;
    };
    const std::size_t earlier = phrases_.skip_back(core.first - 1, {Cue::and_, Cue::or_, Cue::be});
    if (earlier + 1 < core.first && phrases_.peek(earlier).lead == Cue::compare) {
      Phrase again = phrases_[earlier];
      again.kind = again.measure ? Kind::figure : Kind::field;
      return finish(core, again, core.first, core.last);
    }
    if (phrases_.peek(core.first - 1).is(Cue::not_)) return false;
    const bool of_rows =
        noun && !noun->is(Kind::cue) && !phrases_.peek(noun - phrases_.data() - 1).is_any({Cue::by, Cue::per});
    if (core.topic.empty() && !core.unit && std::ranges::count_if(phrases_, is_figure) == 1 &&
        !(of_rows && noun == &left && money_of(terrain_, left.table))) {
      return finish(core, *std::ranges::find_if(phrases_, is_figure), core.first, core.last);
    }
    if ((left.is(Cue::deal) && amount.currency) ||
        (!core.unit && core.topic.empty() && scene_.mentions("earning") &&
         !(of_rows && terrain_.is_people(noun->table) && amount_about(terrain_, noun->table, "pay")))) {
      if (const auto income = figure_about(scene_, left, "income")) return finish(core, *income, core.first, core.last);
    }
    const std::optional<TableId> table = of_rows ? noun->table : scene_.anchor;
    if (!table) return false;
    if (left.is(Kind::table) && noun_before(before) && core.topic.empty() && !core.unit && left.form == Form::plural &&
        english::in_topic("moneys", scene_.text(left))) {
      return finish(core, TRY(figure_of(scene_, left)), before, core.last);
    }
    Phrase column = phrases_[core.first].as(Kind::field);
    column.table = *table;
    if (core.unit) column.field = column_in_unit(*table, *core.unit->unit);
    if (!column.field && !core.topic.empty())
      column.field = TRY(measured_by(scene_, phrases_[core.first], core.topic, *table));
    if (!column.field && !core.unit && !amount.percent && (amount.currency || !noun_before(before)) &&
        (!noun || !column_of(noun->field.value_or(noun->counted.value_or(Field{Field::Entity{}})))) &&
        (!terrain_.is_people(*table) || scene_.mentions("earning")))
      column.field = money_of(terrain_, *table);
    if (!column.field && terrain_.is_people(*table) && scene_.mentions("paid"))
      column.field = amount_about(terrain_, *table, "pay");
    if (!column.field && terrain_.is_people(*table) && !amount.currency && !core.unit && !scene_.mentions("paid"))
      column.field = amount_about(terrain_, *table, "age");
    if (!column.field) return false;
    return finish(core, column, core.first, core.last, true);
  }

  // A column that names no unit is still known to be in this one.
  [[nodiscard]] bool is_customary(const Unit& unit, const Field& field) const {
    return (unit == english::unit("star") && terrain_.has_word(field, "rating")) ||
           (unit == english::unit("year") && terrain_.has_word(field, "age"));
  }

  [[nodiscard]] std::optional<Field> column_in_unit(TableId table, const Unit& unit) const {
    std::vector<Field> found;
    for (std::size_t index = 0; index < scene_.mart().tables[table].columns.size(); ++index) {
      const Field field{ColumnId{table, index}};
      if (!terrain_.is_amount(field) || terrain_.access_of(field) == bind::Access::hidden || terrain_.is_dated(field))
        continue;
      const auto own = unit_of({Measure::Aggregate{Function::sum, table, field}}, scene_.mart());
      if (own ? own->family == unit.family : is_customary(unit, field)) found.push_back(field);
    }
    return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
  }

  // ---- Numbers in stored units ----

  OrDoubt<Value> stored(const Core& core, const Amount& amount, const Measure& measure, const Phrase& operand) const {
    const mart::Mart& mart = scene_.mart();
    const auto mismatch = [&] {
      return refuse("unsupported",
                    cat("I cannot tell how ",
                        scene_.said({.first = phrases_[core.first].first, .last = phrases_[core.last].last}),
                        " compares with the units of ", query::display_name(measure, mart), '.'));
    };
    const std::vector<ColumnId> columns = columns_read(measure, mart);
    if (amount.percent) {
      if (is_fraction(measure, mart)) return amount.value.shifted(-2).trimmed();
      const auto* named = std::get_if<Measure::Named>(&measure.kind);
      const bool in_percent = named ? is_called(mart.metrics[named->metric], "percent")
                                    : columns.size() == 1 && is_called(mart.column(columns[0]), "percent");
      return in_percent ? OrDoubt<Value>(amount.value) : mismatch();
    }
    if (core.unit) {
      const Unit& asked = *core.unit->unit;
      const auto own = unit_of(measure, mart);
      const bool customary = !own && operand.field && is_customary(asked, *operand.field);
      if (customary) return amount.value;
      const auto converted =
          own && own->family == asked.family ? rescaled(amount.value, asked.size, own->size) : std::nullopt;
      return converted ? OrDoubt<Value>(*converted) : mismatch();
    }
    if (amount.currency && (is_count(measure, mart) || unit_of(measure, mart))) return mismatch();
    for (const ColumnId column : columns) {
      const auto* fixed = std::get_if<std::string>(&mart.column(column).unit);
      if (amount.currency && fixed &&
          !(amount.currency->empty() ? fixed->ends_with('D') : iequals(*fixed, *amount.currency)))
        return mismatch();
    }
    const int places = minor_units(measure, mart);
    const bool named_minor = operand.is(Kind::field) && !amount.currency &&
                             english::cue(scene_.tokens[operand.last - 1].text) &&
                             english::cue(scene_.tokens[operand.last - 1].text)->cue == Cue::minor;
    if (amount.minor || named_minor) return places > 0 ? amount.value : amount.value.shifted(amount.minor ? -2 : 0);
    return amount.value.shifted(places).trimmed();
  }

  // "Over €50" also picks the rows in that currency, where they are in several.
  [[nodiscard]] std::optional<Phrase> currency_condition(const Core& core, const Measure& measure) const {
    const auto code = core.limits.back().second.currency;
    for (const ColumnId column : columns_read(measure, scene_.mart())) {
      const auto* unit = std::get_if<ColumnId>(&scene_.mart().column(column).unit);
      if (!unit || !code || code->empty()) continue;
      const Phrase about{.table = unit->table, .field = Field{*unit}};
      return condition_from(phrases_[core.last], {Filter::OneOf{{*unit}, {std::string(*code)}}}, about);
    }
    return std::nullopt;
  }

  OrDoubt<bool> finish(const Core& core, Phrase operand, std::size_t from, std::size_t to, bool on_rows = false) {
    const Measure measure =
        operand.measure.value_or(Measure{Measure::Aggregate{Function::sum, operand.table, operand.field}});
    if (operand.outer) return scene_.unplaced(operand);
    // Of one row, a metric that is its column's sum is that column.
    const Phrase* rows = noun_before(from);
    const bool of_own_rows = rows && rows->table == operand.table &&
                             (rows->is(Kind::table) || (rows->counted && !column_of(*rows->counted)));
    if (const auto column = of_own_rows && columns_read(measure, scene_.mart()).size() == 1
                                ? as_column(terrain_, operand)
                                : std::nullopt)
      operand = *column;
    std::vector<Bound> bounds;
    Filter::AllOf all;
    for (const auto& [op, amount] : core.limits) {
      const Value number = TRY(stored(core, amount, measure, operand));
      bounds.push_back({op, number});
      if (operand.field) all.filters.push_back({Filter::Compare{*operand.field, op, number}});
    }
    const auto currency = currency_condition(core, measure);
    Phrase result = figure_from(operand, measure, terrain_);
    if (operand.is(Kind::field) && (on_rows || !is_summed(operand, noun_before(from)))) {
      result = condition_from(operand, all.filters.size() == 1 ? all.filters[0] : Filter{all}, operand);
    } else {
      result.kind = Kind::test;
      result.counted = operand.counted;
      result.bounds = std::move(bounds);
    }
    result.lead = Cue::compare;
    phrases_.merge(from, to, std::move(result));
    if (currency) phrases_.insert(phrases_.begin() + from + 1, *currency);
    return true;
  }

  Scene& scene_;
  const Terrain& terrain_;
  Phrases& phrases_;
};

}  // namespace

OrDoubt<Field> measured_by(const Scene& scene, const Phrase& adjective, std::string_view topic, TableId table) {
  if (const auto field = amount_about(scene.terrain, table, topic)) {
    return policy::usable(scene.terrain.access_of(*field)) ? OrDoubt<Field>(*field) : scene.denied(adjective);
  }
  return ask_for_definition(scene, cat("By which figure is ", scene.said(adjective), " to be judged?"), "by ");
}

Done read_comparisons(Scene& scene, Phrases& phrases) { return ComparisonReader(scene, phrases).run(); }

}  // namespace martlet::rules
