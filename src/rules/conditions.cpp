// Conditions on rows, other than comparisons.
#include <algorithm>

#include "base/text.h"
#include "rules/grammar.h"
#include "rules/measures.h"
#include "rules/table_filter.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;
using query::Comparison;

Filter either(std::vector<Filter> filters) {
  std::optional<Filter::OneOf> all_values;
  for (const Filter& filter : filters) {
    const auto* one_of = std::get_if<Filter::OneOf>(&filter.test);
    if (!one_of || filter.negated || (all_values && all_values->field != one_of->field))
      return {Filter::AnyOf{std::move(filters)}};
    if (!all_values) all_values = {one_of->field, {}};
    all_values->values.append_range(one_of->values);
  }
  return {*all_values};
}

class ConditionReader {
 public:
  ConditionReader(Scene& scene, Phrases& phrases) : scene_(scene), terrain_(scene.terrain), phrases_(phrases) {}

  Done conditions() {
    return apply({&ConditionReader::label_word, &ConditionReader::text, &ConditionReader::going_by,
                  &ConditionReader::dated_period, &ConditionReader::flag, &ConditionReader::number_as_name,
                  &ConditionReader::missing, &ConditionReader::lone_date_verb, &ConditionReader::list,
                  &ConditionReader::inclusion, &ConditionReader::value_as_noun});
  }
  Done logic() { return apply({&ConditionReader::list, &ConditionReader::negative, &ConditionReader::alternatives}); }

 private:
  Done apply(std::initializer_list<Done (ConditionReader::*)(std::size_t)> rules) {
    for (const auto rule : rules) {
      for (std::size_t at = 0; at < phrases_.size(); ++at) {
        const std::size_t before = phrases_.size();
        TRY((this->*rule)(at));
        if (phrases_.size() < before) at = static_cast<std::size_t>(-1);  // what it joined may stand earlier
      }
    }
    return {};
  }

  [[nodiscard]] bool is_grouped(std::size_t at) const {
    return phrases_.peek(phrases_.skip_back(at - 1, {Cue::and_, Cue::comma, Cue::grain}, {Kind::field}))
               .is_any({Cue::by, Cue::per, Cue::each, Cue::every}) &&
           !phrases_.peek(at - 1).is(Kind::field) && !phrases_.peek(at + 1).is(Kind::table);
  }
  [[nodiscard]] bool is_date(const Phrase& phrase) const {
    return phrase.is(Kind::field) && terrain_.is_dated(*phrase.field);
  }
  [[nodiscard]] const Phrase* first_table(std::size_t before) const {
    const auto some = std::span(phrases_).first(std::min(before, phrases_.size()));
    const auto found = std::ranges::find_if(
        some, [](const Phrase& phrase) { return (phrase.is(Kind::table) && !phrase.implied) || phrase.counted; });
    return found == some.end() ? nullptr : &*found;
  }

  // "Whose name starts with", "the names of the brands": the label of the nearest table.
  Done label_word(std::size_t at) {
    if (!phrases_[at].is(Cue::label)) return {};
    const std::size_t owner =
        phrases_.skip(at + 1, {Cue::of, Cue::all, Cue::each, Cue::most, Cue::least}, {Kind::condition, Kind::number});
    const Phrase* table = phrases_.peek(owner).is(Kind::table) ? &phrases_[owner] : first_table(phrases_.size());
    if (!table || !scene_.mart().tables[table->table].label) return {};
    Phrase label = phrases_[at].as(Kind::field);
    label.table = table->table;
    label.field = Field{Field::Entity{table->table}};
    phrases_[at] = std::move(label);
    return {};
  }

  Done text(std::size_t at) {
    if (!phrases_[at].is(Cue::text)) return {};
    if (!phrases_.peek(at + 1).is(Kind::literal)) {
      if (phrases_[at].cue.argument == "contains") phrases_[at].cue = {Cue::have};
      return {};
    }
    using Match = Filter::Text::Match;
    const std::string_view kind = phrases_[at].cue.argument;
    const Match match = kind == "contains" ? Match::contains : kind == "starts" ? Match::starts_with : Match::ends_with;
    const std::size_t subject = phrases_.skip_back(at - 1, {Cue::be, Cue::not_, Cue::that, Cue::which});
    const bool in_field = phrases_.peek(at + 2).is(Cue::in) && phrases_.peek(at + 3).is(Kind::field);
    Phrase about = in_field ? phrases_[at + 3] : phrases_.peek(subject);
    if (about.is(Kind::table)) about.field = Field{Field::Entity{about.table}};
    if (!about.field) return {};
    const Token& token = scene_.tokens[phrases_[at + 1].first];
    Filter filter{Filter::Text{*about.field, match,
                               token.kind == Token::Kind::quoted ? token.text : scene_.typed(phrases_[at + 1])}};
    const bool takes_subject = !in_field && about.is(Kind::field) && first_table(phrases_.size());
    for (std::size_t between = subject + 1; takes_subject && between < at; ++between)
      filter.negated ^= phrases_[between].is(Cue::not_);
    phrases_.merge(takes_subject ? subject : at, at + (in_field ? 3 : 1),
                   condition_from(phrases_[at], std::move(filter), about));
    return {};
  }

  // "In May, going by the booking date" chooses a date as a verb would, and asks for no groups.
  Done going_by(std::size_t at) {
    if (!is_date(phrases_[at]) || phrases_[at].is_verb() || phrases_.peek(at + 1).is(Cue::grain)) return {};
    const bool after_by = phrases_.peek(at - 1).is(Cue::by);
    const Phrase& lead = phrases_[at - after_by];
    const std::size_t word = lead.first - (scene_.word_before(lead) == "the" ? 2 : 1);
    const std::string_view before = word < scene_.tokens.size() ? std::string_view(scene_.tokens[word].text) : "";
    const bool has_steps = phrases_.has(Cue::series) || phrases_.has(Cue::grain);
    const bool said = english::in_topic("going_by", before) || english::in_topic("going_by", scene_.text(lead)) ||
                      (after_by && (before == "." || before == "(" || has_steps));
    if (!said || !(has_steps || phrases_.has(Kind::period)) || phrases_.has(Cue::most) || phrases_.has(Cue::least))
      return {};
    Phrase date = phrases_[at];
    date.form = Form::past;
    phrases_.remove(at - after_by, 1 + after_by);
    if (!std::ranges::contains(phrases_, date.field, &Phrase::field))
      phrases_.insert(phrases_.begin() + at - after_by, std::move(date));
    return {};
  }

  // "Orders that include tea" have it; "orders, including cancelled ones" are more than the usual.
  Done inclusion(std::size_t at) {
    const bool after_subject =
        phrases_.peek(at - 1).is(Kind::table) || phrases_.peek(at - 1).is_any({Cue::that, Cue::which, Cue::not_});
    if (phrases_[at].is(Cue::include) && phrases_[at].form != Form::gerund && after_subject)
      phrases_[at].cue = {Cue::have};
    widen_table_filter(scene_, phrases_, at);
    return {};
  }

  // A kind of thing in the plural is also the noun: "dogs" are pets whose species is dog.
  Done value_as_noun(std::size_t at) {
    const Phrase& value = phrases_[at];
    if (!value.is(Kind::condition) || !value.bare || value.names_a_row || value.form != Form::plural ||
        value.lead == Cue::versus)
      return {};
    const auto stored_so = [](const Sense& sense) { return english::form_of(lower(sense.spelling)) == Form::plural; };
    const Phrase& next = phrases_.peek(at + 1);
    const bool counted = phrases_.peek(at - 1).is(Cue::count) && !next.is(Kind::table);
    if (!counted && (std::ranges::any_of(value.senses, stored_so) || next.is(Kind::table) ||
                     (next.is(Kind::figure) && !next.is_verb())))
      return {};
    if (phrases_.peek(at - 1).is_any({Cue::each, Cue::contrast, Cue::between}) ||
        (counted && next.is(Kind::figure) && !next.is_verb()))
      return {};
    Phrase noun = value.as(Kind::table);
    noun.table = value.table;
    noun.bare = true;
    phrases_.insert(phrases_.begin() + at + 1, std::move(noun));
    return {};
  }

  // "Shipped in May", "hire date before 2020", "shipped to France in May".
  Done dated_period(std::size_t at) {
    if (!is_date(phrases_[at]) || is_grouped(at)) return {};
    const Phrase date = phrases_[at];
    const auto is_free = [](const Phrase& phrase) { return phrase.is(Kind::period) && !phrase.field; };
    std::size_t period = phrases_.skip(at + 1, {Cue::be, Cue::in, Cue::of, Cue::from});
    if (phrases_.peek(period).is(Cue::compare) && phrases_[period].cue.argument == "=") phrases_.remove(period);
    const bool counted = phrases_.peek(at - 1).is_any({Cue::count, Cue::sum}) && date.form == Form::plural;
    if (!is_free(phrases_.peek(period)) && (date.is_verb() || counted) && !phrases_.peek(at + 1).is(Cue::compare)) {
      if (phrases_.peek(at - 1).is(Cue::not_) || phrases_.peek(at + 1).is(Kind::table)) return {};
      period = std::ranges::find_if(phrases_.begin() + at, phrases_.end(), is_free) - phrases_.begin();
      if (period == phrases_.size() && std::ranges::count_if(phrases_, is_free) == 1)
        period = std::ranges::find_if(phrases_, is_free) - phrases_.begin();
    }
    if (!is_free(phrases_.peek(period))) return {};
    for (std::size_t next = period; is_free(phrases_.peek(next));
         next = phrases_.skip(next + 1, {Cue::and_, Cue::or_, Cue::comma, Cue::versus, Cue::in})) {
      phrases_[next].field = date.field;
      phrases_[next].table = date.table;
    }
    if (phrases_.peek(at - 1).is(Cue::not_) && period > at) {
      phrases_.merge(at, period, phrases_[period]);
      return {};
    }
    phrases_[at] = date.as(Kind::table);
    phrases_[at].table = date.table;
    phrases_[at].implied = true;
    return {};
  }

  // "Active members", "is_paid is false".
  Done flag(std::size_t at) {
    const Phrase& phrase = phrases_[at];
    if (!phrase.is(Kind::field) || is_grouped(at)) return {};
    const auto truth = terrain_.truth_of(*phrase.field);
    const std::size_t next = phrases_.skip(at + 1, {Cue::be, Cue::compare});
    if (!truth || phrases_.peek(next).is(Kind::number) || phrases_.peek(at - 1).is_any({Cue::average, Cue::sum}))
      return {};
    const std::string word = phrases_.peek(next).is(Kind::end) ? "" : scene_.text(phrases_[next]);
    const bool stated =
        phrases_.peek(next).is(Kind::unknown) && (english::in_topic("yes", word) || english::in_topic("no", word));
    Filter filter{Filter::OneOf{*phrase.field, {*truth}}, stated && english::in_topic("no", word)};
    phrases_.merge(at, stated ? next : at, condition_from(phrase, std::move(filter), phrase));
    return {};
  }

  [[nodiscard]] std::optional<Field> numbered_by(TableId table) const {
    const auto& label = scene_.mart().tables[table].label;
    const auto column = label ? label->only_column() : std::nullopt;
    if (column && is_number(scene_.mart().column(*column).type)) return Field{*column};
    const auto key = terrain_.key_of(table);
    return key && is_number(terrain_.type_of(*key)) ? key : std::nullopt;
  }

  // "Ticket 41", "order #12", "floor 3", "a rating of 4 or 5".
  Done number_as_name(std::size_t at) {
    Phrase noun = phrases_[at];
    const bool is_row = noun.is(Kind::table) && noun.form == Form::plain;
    const bool is_column = noun.is(Kind::field) && is_number(terrain_.type_of(*noun.field)) && !noun.is_verb();
    if (!is_row && !is_column) return {};
    if (is_row) noun.field = numbered_by(noun.table);
    std::size_t last =
        is_row ? phrases_.skip(at + 1, {Cue::tally, Cue::not_}) : phrases_.skip(at + 1, {Cue::be, Cue::of});
    Filter::OneOf numbers{noun.field.value_or(Field{})};
    for (std::size_t next = last; phrases_.peek(next).is(Kind::number) && phrases_[next].amount.whole();
         next = phrases_.skip(last + 1, {Cue::comma, Cue::or_, Cue::and_})) {
      if (!numbers.values.empty() && next == last + 1) return {};  // "60-70" is a range
      numbers.values.emplace_back(*phrases_[next].amount.whole());
      last = next;
    }
    const Phrase& after = phrases_.peek(last + 1);
    const bool scaled = is_column && scene_.mart().column(*column_of(*noun.field)).minor_units > 0;
    if (!noun.field || numbers.values.empty() || scaled || after.is_any({Cue::bound, Cue::to, Cue::most, Cue::least}) ||
        (after.unit && !after.is(Kind::figure)) || (after.is(Kind::number) && scene_.tokens[after.first].hyphened)) {
      return {};
    }
    Phrase condition = condition_from(noun, {std::move(numbers)}, noun);
    condition.names_a_row = is_row || terrain_.is_key(*column_of(*noun.field));
    phrases_.merge(at, last, std::move(condition));
    if (is_row) {
      noun.implied = true;
      noun.field.reset();
      phrases_.insert(phrases_.begin() + at + 1, std::move(noun));
    }
    return {};
  }

  [[nodiscard]] Filter absence(const Phrase& noun) const {
    Field field = *noun.field;
    if (noun.is(Kind::role)) field = {ColumnId{noun.table, scene_.mart().joins[*field.via].from_columns[0]}};
    if (!terrain_.is_additive(field)) return {Filter::IsNull{field}};
    return {
        Filter::AnyOf{{{Filter::IsNull{field}}, {Filter::Compare{field, Comparison::equal, Value(std::int64_t{0})}}}}};
  }

  // In "how many orders have discounts", the column can be nothing but a condition.
  [[nodiscard]] bool is_counted(const Phrase* head, std::size_t column) const {
    return head &&
           phrases_.peek(phrases_.skip_back(head - phrases_.data() - 1, {}, {Kind::condition}))
               .is_any({Cue::count, Cue::share, Cue::of}) &&
           head->table == phrases_[column].table && (phrases_.has(Cue::count) || phrases_.has(Cue::share)) &&
           !phrases_.peek(column + 1).is_any({Kind::period, Kind::condition, Kind::literal});
  }

  // "No phone", "email is missing", "with a company".
  Done missing(std::size_t at) {
    const Phrase noun = phrases_[at];
    if (!noun.is_any({Kind::field, Kind::role})) return {};
    const std::size_t state = phrases_.skip(at + 1, {Cue::be, Cue::not_});
    const Phrase& next = phrases_.peek(state);
    if (next.is_any({Cue::missing, Cue::present}) && !phrases_.peek(at - 1).is(Cue::not_)) {
      Filter filter{Filter::IsNull{*noun.field}, next.is(Cue::present) != phrases_[state - 1].is(Cue::not_)};
      phrases_.merge(at, state, condition_from(noun, std::move(filter), noun));
      return {};
    }
    const Phrase& after = phrases_.peek(phrases_.skip(at + 1, {Cue::be, Cue::of, Cue::not_}));
    if (after.is_any({Cue::compare, Cue::between, Cue::than, Cue::sign, Cue::from, Cue::text}) ||
        after.is(Kind::number))
      return {};
    const std::size_t before = phrases_.skip_back(at - 1, {Cue::have});
    const Phrase* head = first_table(at);
    if (head && !terrain_.reaches(head->table, noun.table)) return {};
    const std::size_t last = at + (next.is(Cue::present) && state == at + 1 ? 1 : 0);
    if (phrases_.peek(before).is_any({Cue::not_, Cue::missing})) {
      phrases_.merge(before, last, condition_from(noun, absence(noun), noun));
    } else if (phrases_.peek(at - 1).is(Cue::present) ||
               (before + 1 < at && (english::in_topic("article", scene_.word_before(noun)) || is_counted(head, at)))) {
      phrases_.merge(at - 1, last, condition_from(noun, negation(absence(noun)), noun));
    }
    return {};
  }

  // "Orders that have shipped". With a time group it is the date that the groups follow, and is left for them.
  Done lone_date_verb(std::size_t at) {
    const Phrase& date = phrases_[at];
    if (!is_date(date) || !date.is_verb() || is_grouped(at) || phrases_.has(Cue::grain) || phrases_.has(Cue::series) ||
        phrases_.has(Cue::when))
      return {};
    if (phrases_.peek(at + 1).is(Cue::compare) && phrases_.peek(at + 2).is(Kind::number) &&
        is_time(terrain_.type_of(*date.field)) && scene_.mart().tables[date.table].time == column_of(*date.field)) {
      phrases_.remove(at);  // "placed over 5 orders"
      return {};
    }
    const auto orders_or_compares = {Cue::compare, Cue::most, Cue::least};
    if (phrases_.peek(at + 1).is_any(orders_or_compares) ||
        phrases_.peek(phrases_.skip_back(at - 1, {Cue::be})).is_any(orders_or_compares))
      return {};
    phrases_[at] = condition_from(date, {Filter::IsNull{*date.field}, true}, date);
    return {};
  }

  // "France, Germany and the UK": values of one field.
  Done list(std::size_t at) {
    while (phrases_[at].is(Kind::condition) && phrases_[at].field) {
      const std::size_t next = phrases_.skip(at + 1, {Cue::comma, Cue::and_, Cue::or_, Cue::versus, Cue::in, Cue::from,
                                                      Cue::per, Cue::have, Cue::to, Cue::by});
      const Phrase& other = phrases_.peek(next);
      const auto is_value = [](const Phrase& phrase) { return !phrase.filter->negated && phrase.lead != Cue::compare; };
      if (next == at + 1 || !other.is(Kind::condition) || other.field != phrases_[at].field || !is_value(other) ||
          !is_value(phrases_[at]))
        break;
      if (phrases_[at + 1].is_any({Cue::in, Cue::from, Cue::have, Cue::to, Cue::by}) && !phrases_.has(Cue::contrast))
        break;
      Phrase whole = phrases_[at];
      if (whole.parts.empty()) whole.parts = {*whole.filter};
      whole.parts.push_back(*other.filter);
      whole.filter = either(whole.parts);
      for (const Phrase& joint : std::span(phrases_).subspan(at + 1, next - at - 1)) {
        if (joint.is_any({Cue::and_, Cue::or_, Cue::versus})) whole.lead = joint.cue.cue;
      }
      phrases_.merge(at, next, std::move(whole));
    }
    return {};
  }

  // A "not" about another table's rows ("customers with no open orders") is left for the links.
  Done negative(std::size_t at) {
    if (!phrases_[at].is_any({Cue::not_, Cue::exclude})) return {};
    const bool excludes = phrases_[at].is(Cue::exclude);
    const auto glue = {Cue::in, Cue::from,  Cue::be,  Cue::of,  Cue::have, Cue::by,
                       Cue::to, Cue::named, Cue::all, Cue::who, Cue::that, Cue::which};
    std::size_t first = excludes ? phrases_.skip(at + 1, glue, {Kind::table}) : phrases_.skip(at + 1, glue);
    while (phrases_.peek(first).is(Kind::table) && phrases_[first].implied) first = phrases_.skip(first + 1, glue);
    const Phrase& target = phrases_.peek(first);
    const Phrase* head = first_table(at);
    if (target.is(Kind::period) && (excludes || target.field || !phrases_.peek(at - 1).is(Cue::and_))) {
      phrases_[first].lead = Cue::not_;
      phrases_.remove(at);
      return {};
    }
    if (!excludes && scene_.text(phrases_[at]) != "non" &&
        std::ranges::any_of(std::span(phrases_).first(at), [](const Phrase& noun) {
          return noun.is_any({Kind::table, Kind::field}) || noun.counted || noun.is_any({Cue::who, Cue::grain});
        }))
      absent_figure(at);
    if (!target.is(Kind::condition)) return {};
    std::size_t last = first;
    while (phrases_.peek(last + 1).is(Kind::condition) &&
           phrases_.peek(phrases_.skip(last + 1, {}, {Kind::condition})).is(Kind::table) &&
           scene_.text(phrases_[at]) != "non")
      ++last;
    const Phrase& noun = phrases_.peek(last + 1).is(Kind::table) ? phrases_[last + 1] : target;
    if (!excludes && scene_.text(phrases_[at]) != "non" && head && !terrain_.reaches(head->table, noun.table) &&
        !sums_over(noun.table, at))
      return {};
    Phrase whole = target;
    if (last > first) {
      Filter::AllOf all;
      for (std::size_t index = first; index <= last; ++index) all.filters.push_back(*phrases_[index].filter);
      whole.filter = Filter{std::move(all)};
    }
    whole.filter = negation(*whole.filter);
    whole.parts.clear();
    whole.lead = Cue::exclude;
    whole.names_a_row = false;
    if (phrases_.peek(last + 1).is(Kind::table)) phrases_[last + 1].implied |= excludes || head;
    phrases_.merge(at, last, std::move(whole));
    return {};
  }

  // "No sales" and "never spent anything" mean that the rows behind the figure are absent.
  void absent_figure(std::size_t at) {
    const std::size_t noun = phrases_.skip(at + 1, {Cue::have, Cue::deal, Cue::be}, {Kind::condition, Kind::period});
    const Phrase& figure = phrases_.peek(noun);
    const bool amount = figure.is(Kind::field) && terrain_.is_additive(*figure.field);
    if ((!figure.is(Kind::figure) && !amount) || figure.counted) return;
    const auto* named = figure.measure ? std::get_if<Measure::Named>(&figure.measure->kind) : nullptr;
    const auto* aggregation =
        named ? std::get_if<mart::Aggregation>(&scene_.mart().metrics[named->metric].definition) : nullptr;
    const auto columns = figure.measure ? columns_read(*figure.measure, scene_.mart()) : std::vector<ColumnId>{};
    // A metric that counts only some of its table's rows can be nothing while there are others.
    const bool of_some_rows =
        named && (!aggregation || aggregation->where || aggregation->sql.text().contains("CASE") ||
                  (columns.size() == 1 && scene_.mart().tables[figure.table].key.size() > 1));
    if (!of_some_rows) {
      Phrase rows = figure.as(Kind::table);
      rows.table = figure.table;
      phrases_[noun] = std::move(rows);
      return;
    }
    phrases_[noun].kind = Kind::test;
    phrases_[noun].bounds = {{Comparison::equal, Value(std::int64_t{0})}};
    phrases_[at].cue = {Cue::have};
  }

  // Whether a figure stands between the last table and this place, so that the "not" is about the figure's rows.
  [[nodiscard]] bool sums_over(TableId table, std::size_t at) const {
    const auto reaches_it = [&](const Phrase& phrase) {
      return phrase.is(Kind::figure) && terrain_.reaches(phrase.table, table);
    };
    if (phrases_.peek(at - 1).is(Cue::be) && std::ranges::any_of(std::span(phrases_).first(at), reaches_it))
      return true;
    for (--at; at < phrases_.size() && !phrases_[at].is(Kind::table); --at) {
      if (phrases_[at].is_any({Kind::figure, Kind::test}))
        return !phrases_[at].counted && terrain_.reaches(phrases_[at].table, table);
    }
    return false;
  }

  Done alternatives(std::size_t at) {
    while (phrases_[at].is(Kind::condition)) {
      const std::size_t joint = phrases_.skip(at + 1, {Cue::comma});
      const std::size_t next = phrases_.skip(joint + 1, {Cue::in, Cue::from, Cue::be, Cue::have});
      if (phrases_.peek(joint).is(Cue::or_) && phrases_.peek(next).is_any({Cue::none, Cue::missing}) &&
          phrases_[at].field) {
        phrases_[next] = condition_from(phrases_[next], {Filter::IsNull{*phrases_[at].field}}, phrases_[at]);
        phrases_[at].lead = Cue::nothing;
      }
      if (!phrases_.peek(next).is(Kind::condition)) break;
      // "Tea and France" may be either or both.
      if (phrases_[joint].is(Cue::and_) && next == joint + 1 && phrases_[at].bare && phrases_[next].bare &&
          (phrases_[at].names_a_row || phrases_[next].names_a_row || phrases_[at].filter->negated) &&
          !phrases_[next].filter->negated) {
        return refuse("unsupported",
                      cat(scene_.said(phrases_[at]), " and ", scene_.said(phrases_[next]),
                          " are different kinds of thing, so I cannot tell whether you mean either or both."));
      }
      if (!phrases_[joint].is(Cue::or_)) break;
      if (phrases_[at].lead == Cue::exclude) return scene_.unplaced(phrases_[joint]);
      Phrase whole = terrain_.reaches(phrases_[at].table, phrases_[next].table) ? phrases_[at] : phrases_[next];
      whole.filter = Filter{Filter::AnyOf{{*phrases_[at].filter, *phrases_[next].filter}}};
      whole.field.reset();
      whole.parts.clear();
      phrases_.merge(at, next, std::move(whole));
    }
    return {};
  }

  Scene& scene_;
  const Terrain& terrain_;
  Phrases& phrases_;
};

}  // namespace

Phrase condition_from(const Phrase& place, Filter filter, const Phrase& about) {
  Phrase condition = place.as(Kind::condition);
  condition.filter = std::move(filter);
  condition.field = about.field;
  condition.table = about.table;
  return condition;
}

Filter negation(Filter filter) {
  filter.negated = !filter.negated;
  return filter;
}

Done read_conditions(Scene& scene, Phrases& phrases) { return ConditionReader(scene, phrases).conditions(); }
Done read_logic(Scene& scene, Phrases& phrases) { return ConditionReader(scene, phrases).logic(); }

}  // namespace martlet::rules
