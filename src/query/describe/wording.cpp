// Values and conditions in English.
#include "query/describe/wording.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "mart/over_time.h"
#include "query/calendar.h"
#include "query/describe/names.h"
#include "query/form/constructs.h"
#include "query/resolve/lookup.h"
#include "query/tables.h"

namespace martlet::query {
namespace {

std::string possessive(std::string_view noun) { return cat(noun, "'s"); }

// Without quotes where nobody could take it for anything but a value.
std::string text_in_words(const std::string& text) {
  constexpr std::array<std::string_view, 24> grammar{
      "and",     "or",   "not", "in", "on",  "at",   "by",    "of",    "the",    "its",   "over", "under",
      "missing", "from", "yes", "no", "for", "with", "where", "whose", "before", "after", "that", "among"};
  const std::vector<std::string> words = split(text, ' ');
  const auto is_plain = [&](const std::string& word) {
    const auto is_letter = [](char byte) { return is_ascii_letter(byte) || byte == '-' || byte == '_'; };
    return !word.empty() && std::ranges::all_of(word, is_letter) && !std::ranges::contains(grammar, lower(word));
  };
  return !words.empty() && std::ranges::all_of(words, is_plain) ? text : in_quotes(one_line(text));
}

// Whether its words end in conditions of its own, of which what follows could be taken for a part.
bool holds_conditions(const Filter& filter) {
  if (const auto* has = std::get_if<Filter::Has>(&filter.test)) return !has->where.empty();
  if (std::holds_alternative<Filter::HasEvery>(filter.test)) return true;
  return !filter.negated &&
         (std::holds_alternative<Filter::AnyOf>(filter.test) || std::holds_alternative<Filter::AllOf>(filter.test));
}

// `time` is what the figures around it, or the question, have chosen.
void add_times(const Measure& measure, std::optional<mart::ColumnId> time, const mart::Mart& mart,
               std::vector<mart::ColumnId>& times) {
  if (measure.time) time = measure.time;
  const auto add = [&](std::optional<mart::ColumnId> own) {
    if (time) own = time;
    if (own && !std::ranges::contains(times, *own)) times.push_back(*own);
  };
  const auto inside = [&](const MeasurePointer& part) {
    if (part) add_times(*part, time, mart, times);
  };
  const auto of_metric = [&](const Measure::Named& named) {
    for (const mart::Aggregation* part : mart::aggregations_in(mart.metrics[named.metric], mart)) add(part->time);
  };
  const auto of_sum = [&](const Measure::Arithmetic& sum) {
    inside(sum.left);
    inside(sum.right);
  };
  const auto of_steps = [&](const Measure::PerGroup& steps) {
    inside(steps.of);
    for (const Threshold& threshold : steps.having) inside(threshold.measure);
  };
  std::visit(Overloaded{[&](const Measure::Aggregate& aggregate) { add(mart.tables[aggregate.table].time); },
                        [&](const Measure::Rate& rate) { add(mart.tables[rate.table].time); },
                        [&](const Measure::Correlation& pair) { add(mart.tables[pair.table].time); },
                        [](const Measure::Constant&) {}, of_metric, of_sum, of_steps,
                        [&](const auto& over_one) { inside(over_one.of); }},
             measure.kind);
}

}  // namespace

mart::TableId subject_table(const BoundQuestion& question, const mart::Mart& mart) {
  if (question.listing) return *question.listing;
  std::vector<mart::TableId> tables;
  for (const Measure& measure : question.measures) tables.append_range(tables_of(measure, mart));
  for (const Threshold& threshold : question.having) tables.append_range(tables_of(*threshold.measure, mart));
  for (const Group& group : question.groups) {
    if (group.field) tables.push_back(table_of(*group.field, mart));
  }
  return tables.empty() ? 0 : tables.front();
}

std::vector<mart::ColumnId> times_of(const BoundQuestion& question, const mart::Mart& mart) {
  std::vector<mart::ColumnId> times;
  for (const Measure& measure : question.measures) add_times(measure, question.time, mart, times);
  for (const Threshold& threshold : question.having) add_times(*threshold.measure, question.time, mart, times);
  if (question.measures.empty() && question.having.empty())
    add_times({Measure::Aggregate{Function::count, subject_table(question, mart)}}, question.time, mart, times);
  return times;
}

std::string metric_words(mart::MetricId metric, const mart::Mart& mart) {
  const mart::Metric& named = mart.metrics[metric];
  return named.label.empty() ? plain_words(named.name) : one_line(named.label);
}

Wording::Wording(const policy::Policy& policy, const BoundQuestion& question)
    : Wording(policy, subject_table(question, policy.mart())) {
  groups_ = question.groups;
  if (const std::vector<mart::ColumnId> times = times_of(question, mart_); times.size() == 1) time_ = times.front();
  if (question.time) time_ = question.time;
}

Wording Wording::about(mart::TableId table) const {
  Wording other = *this;
  other.subject_ = table;
  return other;
}

std::string Wording::rows(mart::TableId table) const { return plural_words(mart_.tables[table].name); }
std::string Wording::row(mart::TableId table) const { return singular_words(mart_.tables[table].name); }

bool Wording::has_choice_of_dates() const {
  int dates = 0;
  for (const mart::TableId table : {subject_, time_ ? time_->table : subject_}) {
    for (std::size_t i = 0; i < mart_.tables[table].columns.size(); ++i) {
      const mart::ColumnId id{table, i};
      if (id != time_ && is_time(mart_.column(id).type) && policy::usable(policy_.column_access(id))) ++dates;
    }
  }
  return dates > 0 || time_ != mart_.tables[subject_].time;
}

// ---- Values ----

std::string Wording::value(const Value& value, const Quantity& quantity) {
  if (is_null(value)) return "missing";
  if (const auto* text = std::get_if<std::string>(&value)) return text_in_words(*text);
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "yes" : "no";
  const auto number = to_decimal(value);
  if (!number) return to_text(value);
  const Decimal amount = number->shifted(-quantity.minor_units).trimmed();
  if (quantity.kind == Quantity::Kind::rate) return amount.shifted(2).trimmed().text + '%';
  if (quantity.kind == Quantity::Kind::money)
    return money_text(
        amount.text.find('.') + 2 == amount.text.size() && amount.text.contains('.') ? amount.rounded(2) : amount,
        quantity.unit);
  if (quantity.kind == Quantity::Kind::count || quantity.unit.empty()) return amount.text;
  if (quantity.unit == "%") return amount.text + '%';
  return cat(with_commas(amount), ' ', amount.text == "1" ? singular_words(quantity.unit) : quantity.unit);
}

std::string_view Wording::comparison(Comparison op, const Quantity& quantity) {
  const bool dated = quantity.kind == Quantity::Kind::date;
  switch (op) {
    case Comparison::equal: return "";
    case Comparison::not_equal: return "other than ";
    case Comparison::less: return dated ? "before " : "under ";
    case Comparison::less_equal: return dated ? "on or before " : "at most ";
    case Comparison::greater: return dated ? "after " : "over ";
    case Comparison::greater_equal: return dated ? "on or after " : "at least ";
  }
  std::unreachable();
}

std::string Wording::rounding(int places) {
  if (places > 0) return cat(", rounded to ", places, places == 1 ? " place" : " places");
  return places == 0 ? ", rounded to a whole number" : cat(", rounded to the nearest 1", std::string(-places, '0'));
}

std::string Wording::join(mart::JoinId join) const {
  const mart::Join& link = mart_.joins[join];
  std::vector<std::string> words = split(plain_words(join_name(join, mart_)), ' ');
  if (link.name.empty() && words.size() > 1 && words.back() == "id") words.pop_back();
  const std::string way = martlet::join(words, " ");
  return link.from == subject_ ? way : cat(possessive(row(link.from)), ' ', way);
}

// With its table, unless it is the subject's own or no other has one of its name.
std::string Wording::column(mart::ColumnId id) const {
  const std::string& name = mart_.column(id).name;
  std::string words = plain_words(name);
  const Construct* grain = construct_named(name);
  bool is_shared = false;
  bool means_more = grain && grain->kind == Construct::Kind::grain && time_ && time_ != id;
  for (mart::TableId table = 0; table < mart_.tables.size(); ++table) {
    if (policy_.table_access(table) == bind::Access::hidden) continue;
    const mart::Table& other = mart_.tables[table];
    // Few tables pass the first test, which spares finding the singular of each.
    means_more |= iequals(other.name.substr(0, 1), name.substr(0, 1)) && row(table) == words &&
                  column_of({Field::Entity{table}}, mart_) != id;
    for (std::size_t i = 0; i < other.columns.size() && id.table != subject_ && table != id.table && !is_shared; ++i)
      is_shared = same_name(other.columns[i].name, name) && policy_.column_access({table, i}) != bind::Access::hidden;
  }
  for (const mart::Dimension& dimension : mart_.dimensions)
    means_more |= same_name(dimension.name, name) && policy::usable(policy_.expression_access(dimension.sql));
  if (row(id.table) == words && !means_more) return words + " name";
  if (means_more && id.table == subject_) return words + " column";
  return is_shared || means_more ? cat(possessive(row(id.table)), ' ', words) : words;
}

std::string Wording::field(const Field& field) const {
  const bool ends_there =
      field.via && !leaves_of(field).empty() && mart_.joins[*field.via].to == table_of(field, mart_);
  const Wording seen = ends_there ? about(mart_.joins[*field.via].to) : *this;
  std::string words = std::visit(
      Overloaded{[&](mart::ColumnId id) { return seen.column(id); },
                 [&](Field::Computed computed) { return plain_words(mart_.dimensions[computed.dimension].name); },
                 [&](Field::Entity entity) { return row(entity.table); },
                 [&](const Field::Derived& worked_out) { return seen.derivation(*worked_out.how); }},
      field.target);
  if (!field.via) return words;
  if (!ends_there) return cat(words, " (through the ", join(*field.via), ')');
  if (!std::holds_alternative<Field::Entity>(field.target)) return cat(possessive(join(*field.via)), ' ', words);
  return join(*field.via).ends_with(words) ? join(*field.via) : cat(join(*field.via), ' ', words);
}

// In brackets, if it is made of several.
std::string Wording::operand(const Field& field) const {
  const bool is_open = derived_as<Derivation::Arithmetic>(field) || derived_as<Derivation::Rounded>(field) ||
                       derived_as<Derivation::Bucket>(field);
  return is_open ? cat('(', this->field(field), ')') : this->field(field);
}

std::string Wording::inner(const BoundQuestion& question) const {
  const std::string text = Wording(policy_, question).whole(question);
  const bool is_simple = question.filters.empty() && !question.period && !text.contains(',') && !text.contains(';');
  return is_simple ? text : cat('(', text, ')');
}

std::string Wording::derivation(const Derivation& how) const {
  constexpr std::array parts{"year number of ",    "quarter number of ", "month number of ", "day of the month of ",
                             "weekday number of ", "weekend on ",        "hour of "};
  constexpr std::array signs{" plus ", " minus ", " times ", " divided by "};
  const auto of_bucket = [&](const Derivation::Bucket& bucket) {
    const Quantity quantity = quantity_of(bucket.of, mart_);
    if (const auto* width = std::get_if<Value>(&bucket.width_or_edges))
      return cat(operand(bucket.of), " in ranges of ", value(*width, quantity));
    std::vector<std::string> edges;
    for (const Value& edge : std::get<1>(bucket.width_or_edges)) edges.push_back(value(edge, quantity));
    return cat(operand(bucket.of), " in ranges from ", list_of(edges, "and"));
  };
  const auto of_figure = [&](const Derivation::FigureOf& own) {
    const std::vector<mart::TableId> tables = tables_of(*own.figure, mart_);
    const Wording below(policy_, tables.empty() ? own.entity : tables.front());
    return cat(own.entity == subject_ ? "own" : possessive(row(own.entity)), ' ', below.operand(*own.figure),
               own.via ? " as " + below.join(*own.via) : "");
  };
  const auto of_span = [&](const Derivation::Elapsed& span) {
    const std::string unit = quantity_of(derived(how), mart_).unit;
    return cat(unit, " from ", operand(span.from), " to ", operand(span.to));
  };
  const auto of_sum = [&](const Derivation::Arithmetic& sum) {
    const auto side = [&](const Field& one, const Field& other) {
      const auto* literal = sum.op <= Operator::subtract ? derived_as<Derivation::Literal>(one) : nullptr;
      return literal ? value(literal->value, quantity_of(other, mart_)) : operand(one);
    };
    return cat(side(sum.left, sum.right), signs.at(std::to_underlying(sum.op)), side(sum.right, sum.left));
  };
  return std::visit(
      Overloaded{[](const Derivation::Literal& literal) { return value(literal.value, {}); },
                 [](Derivation::Today) { return std::string("today"); },
                 [&](const Derivation::DatePart& part) {
                   return cat(parts.at(std::to_underlying(part.part)), operand(part.of));
                 },
                 [&](const Derivation::StartOf& start) { return cat(name_of(start.grain), " of ", operand(start.of)); },
                 [&](const Derivation::Rounded& rounded) { return field(rounded.of) + rounding(rounded.places); },
                 [&](const Derivation::Scalar& scalar) { return "overall " + inner(*scalar.question); }, of_bucket,
                 of_figure, of_span, of_sum},
      how.kind);
}

std::string Wording::group(const Group& group) const {
  if (!group.grain) return field(*group.field);
  if (group.field) return cat(name_of(*group.grain), " of ", operand(*group.field));
  return cat(name_of(*group.grain), time_ && has_choice_of_dates() ? " of " + column(*time_) : "");
}

std::string Wording::groups(std::span<const Group> groups) const {
  std::vector<std::string> words;
  for (const Group& one : groups) words.push_back(group(one));
  return list_of(words, "and");
}

// ---- Conditions ----

std::string Wording::conditions(std::span<const Filter> filters, Style style) const {
  std::vector<std::string> parts;
  for (const Filter& filter : filters) {
    const bool is_any = std::holds_alternative<Filter::AnyOf>(filter.test);
    const bool is_all = std::holds_alternative<Filter::AllOf>(filter.test);
    const bool needs_brackets =
        holds_conditions(filter) && !is_all && (is_any ? filters.size() > 1 : &filter != &filters.back());
    parts.push_back(needs_brackets ? cat('(', condition(filter, style), ')') : condition(filter, style));
  }
  return martlet::join(parts, " and ");
}

std::string Wording::rows_where(mart::TableId table, std::span<const Filter> filters) const {
  if (filters.empty()) return rows(table);
  const std::string text = Wording(policy_, table).conditions(filters, Style::relative);
  return cat(rows(table), ' ', text);
}

std::string Wording::row_test(mart::TableId table, std::string_view plural_verb, std::string_view singular_verb,
                              Style style) const {
  if (style == Style::statement) return cat("the ", row(table), ' ', singular_verb);
  return table == subject_ ? cat("that ", plural_verb) : cat("whose ", row(table), ' ', singular_verb);
}

std::string Wording::has(const Filter::Has& has, bool negated, Style style) const {
  const std::string start = negated && has.only ? row_test(has.of, "do not have", "does not have", style)
                                                : row_test(has.of, "have", "has", style);
  const std::string way = has.via ? cat(" (through the ", about(has.table).join(*has.via), ')') : "";
  const std::string rest = rows_where(has.table, has.where).substr(rows(has.table).size());
  return cat(start,
             has.only  ? " only "
             : negated ? " no "
                       : " ",
             rows(has.table), way, has.period ? " " + describe(*has.period) : "", rest);
}

std::string Wording::has_every(const Filter::HasEvery& every, bool negated, Style style) const {
  const mart::TableId table = table_of(every.each, mart_);
  const bool is_row = std::holds_alternative<Field::Entity>(every.each.target);
  const std::string each = is_row && every.among.empty() ? about(every.has.table).field(every.each)
                           : is_row && !every.each.via
                               ? "one of the " + rows_where(table, every.among)
                               : cat(about(table).field(every.each), " of ", rows_where(table, every.among));
  return cat(has(every.has, false, style), negated ? " for less than every " : " for every ", each);
}

std::string Wording::condition(const Filter& filter, Style style) const {
  const std::string_view opening = style == Style::relative ? "whose " : "";
  const auto said = [&](const Field& tested, const auto&... rest) {
    return cat(opening, field(tested), filter.negated ? " is not " : " is ", rest...);
  };
  const auto of_values = [&](const Filter::OneOf& test) {
    const auto* part = derived_as<Derivation::DatePart>(test.field);
    if (part && part->part == Derivation::DatePart::Part::weekend && test.values.size() == 1)
      return said(part->of, test.values.front() == Value(true) ? "at a weekend" : "on a weekday");
    const Quantity quantity = quantity_of(test.field, mart_);
    std::vector<std::string> values;
    for (const Value& one : test.values) values.push_back(value(one, quantity));
    return said(test.field, list_of(values, "or"));
  };
  const auto of_comparison = [&](const Filter::Compare& test) {
    const Quantity quantity = quantity_of(test.field, mart_);
    const auto* other = std::get_if<Field>(&test.other);
    if (other == nullptr)
      return said(test.field, comparison(test.op, quantity), value(std::get<Value>(test.other), quantity));
    const bool is_bare = derived_as<Derivation::Literal>(*other) || derived_as<Derivation::Today>(*other);
    return said(test.field, comparison(test.op, quantity), is_bare ? "" : "the ", field(*other));
  };
  const auto of_text = [&](const Filter::Text& test) {
    constexpr std::array yes{" contains ", " starts with ", " ends with "};
    constexpr std::array no{" does not contain ", " does not start with ", " does not end with "};
    return cat(opening, field(test.field), (filter.negated ? no : yes).at(std::to_underlying(test.match)),
               in_quotes(one_line(test.text)));
  };
  const auto of_segment = [&](const Filter::InSegment& test) {
    const mart::Segment& segment = mart_.segments[test.segment];
    return cat(filter.negated ? row_test(segment.table, "do not count", "does not count", style)
                              : row_test(segment.table, "count", "counts", style),
               " as ", plain_words(segment.name));
  };
  const auto denied = [&](const std::string& text) {
    return cat(style == Style::relative ? "for which " : "", "it is not so that (", text, ')');
  };
  const auto of_any = [&](const Filter::AnyOf& test) {
    const auto* first = test.filters.size() == 2 ? std::get_if<Filter::OneOf>(&test.filters[0].test) : nullptr;
    if (first && test.filters[1] == Filter{*first, !test.filters[0].negated})
      return said(first->field, "anything at all");
    std::vector<std::string> parts;
    for (const Filter& one : test.filters) {
      const std::string text = condition(one, filter.negated ? Style::statement : style);
      parts.push_back(holds_conditions(one) ? cat('(', text, ')') : text);
    }
    return filter.negated ? denied(martlet::join(parts, " or ")) : martlet::join(parts, " or ");
  };
  const auto of_all = [&](const Filter::AllOf& test) {
    return filter.negated ? denied(conditions(test.filters, Style::statement)) : conditions(test.filters, style);
  };
  return std::visit(
      Overloaded{[&](const Filter::IsNull& test) { return said(test.field, "missing"); },
                 [&](const Filter::During& test) { return said(test.field, describe(test.period)); },
                 [&](const Filter::In& test) { return said(test.field, "among the ", inner(*test.question)); },
                 [&](const Filter::Has& test) { return has(test, filter.negated, style); },
                 [&](const Filter::HasEvery& test) { return has_every(test, filter.negated, style); }, of_values,
                 of_comparison, of_text, of_segment, of_any, of_all},
      filter.test);
}

}  // namespace martlet::query
