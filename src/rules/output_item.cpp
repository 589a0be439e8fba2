// Each item of a "return" or "sort by" clause is first taken to mean something that the query has already, however
// loosely it is named ("the count", "the amount"), and only then read afresh.
#include "rules/output_item.h"

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "query/names.h"
#include "rules/grammar.h"
#include "rules/measures.h"
#include "rules/nouns.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;
using Role = Plan::Role;
using query::Group;
using query::Term;

Phrase whole(const Phrases& item) { return {.first = item.front().first, .last = item.back().last}; }

class ItemReader {
 public:
  ItemReader(Scene& scene, const Draft& draft, Plan& plan)
      : scene_(scene), terrain_(scene.terrain), draft_(draft), plan_(plan), query_(plan.query) {
    for (const Group& group : query_.groups) {
      if (group.field) in_use_.push_back(terrain_.canonical(*group.field));
    }
    for (const Phrase& phrase : draft.words) {
      // A row that a listing is narrowed to would read the same on every line.
      if (query_.listing && phrase.names_a_row) continue;
      if (phrase.field && phrase.is_any({Kind::field, Kind::condition, Kind::period}))
        in_use_.push_back(terrain_.canonical(*phrase.field));
    }
  }

  OrDoubt<Term> read(const Phrases& item) {
    if (item.size() == 1 && item[0].is(Cue::soft)) return the_figure(item[0]);
    if (query_.listing) return afresh(item);
    if (const auto group = named_group(item)) return *group;
    const auto minus = std::ranges::find_if(item, [](const Phrase& phrase) { return phrase.is(Cue::operator_); });
    if (minus != item.end() && minus != item.begin() && minus + 1 != item.end())
      return arithmetic({item.begin(), minus}, *minus, {minus + 1, item.end()});
    if (item.has(Cue::change) || item.has(Cue::step)) return change(item);
    if (item.has(Cue::share)) return share(item);
    if (const auto measure = known_measure(item)) return Term{Term::OfMeasure{*measure}};
    return afresh(item);
  }

 private:
  // "The figure" must be one thing: the question's measure, or what its rows are ranked by.
  [[nodiscard]] OrDoubt<Term> the_figure(const Phrase& word) const {
    if (!english::in_topic("the_figure", scene_.text(word))) return scene_.unplaced(word);
    if (query_.listing) return draft_.rank ? OrDoubt<Term>(query_.order[0].term) : scene_.unplaced(word);
    return query_.measures.size() == 1 ? OrDoubt<Term>(Term{Term::OfMeasure{0}}) : scene_.unplaced(word);
  }

  [[nodiscard]] std::optional<Term> term_for(const Field& field) const {
    for (std::size_t index = 0; index < query_.groups.size(); ++index) {
      const Group& group = query_.groups[index];
      if (!group.field || terrain_.canonical(*group.field) != terrain_.canonical(field)) continue;
      const auto column = column_of(field);
      if (group.field == field || !column || !terrain_.is_key(*column)) return Term{Term::OfGroup{index}};
      // The key of a group that shows its label.
      Field key = terrain_.key_of(terrain_.table_of(terrain_.canonical(field))).value_or(field);
      key.via = terrain_.canonical(field).via;
      return Term{key};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Term> named_group(Phrases item) const {
    std::erase_if(item, is_glue);
    if (item.size() == 2 && item[1].is(Cue::soft)) item.pop_back();
    if (item.empty() || item.size() > 2) return std::nullopt;
    if (item.back().cue.cue == Cue::label && item.size() == 1 && !query_.groups.empty()) {
      const std::size_t group = plan_.subject_group.value_or(0);
      if (!query_.groups[group].grain) return Term{Term::OfGroup{group}};
    }
    for (std::size_t index = 0; index < query_.groups.size(); ++index) {
      const auto is_its_grain = [&](const Phrase& phrase) {
        return phrase.is(Cue::grain) && query_.groups[index].grain &&
               (scene_.text(phrase) == "date" || group_of(scene_, phrase).grain == query_.groups[index].grain);
      };
      if (is_its_grain(item[0]) && (item.size() == 1 || scene_.text(item[1]).starts_with("start")))
        return Term{Term::OfGroup{index}};
    }
    if (item.size() > 1) return std::nullopt;
    for (const Sense& sense : item[0].senses) {
      const auto field = field_named(item[0], sense);
      if (const auto term = field && policy::usable(sense.access) ? term_for(*field) : std::nullopt) return term;
    }
    return std::nullopt;
  }

  // A key is shown only where it is asked for as one: "end station" is the station, and "end station id" its key.
  [[nodiscard]] std::optional<Field> field_named(const Phrase& words, const Sense& sense) const {
    if (sense.kind == Sense::Kind::role) return Field{Field::Entity{sense.table}, sense.id};
    if (sense.kind == Sense::Kind::field) {
      const bool as_key = english::in_topic("key_tail", scene_.tokens[words.last - 1].text) || sense.fit == Fit::exact;
      return as_key ? sense.field : terrain_.canonical(sense.field);
    }
    if (sense.kind != Sense::Kind::table) return std::nullopt;
    const auto is_its_row = [&](const Group& group) {
      return group.field && group.field->target == Field{Field::Entity{sense.table}}.target;
    };
    return std::ranges::count_if(query_.groups, is_its_row) == 1
               ? std::ranges::find_if(query_.groups, is_its_row)->field
               : Field{Field::Entity{sense.table}};
  }

  // The roots of the words that a measure goes by.
  [[nodiscard]] std::vector<std::string> vocabulary_of(std::size_t index) const {
    const Phrase& words = plan_.measures[index].words;
    std::string text = scene_.text(words);
    if (words.measure) text += ' ' + query::display_name(*words.measure, scene_.mart());
    if (const auto* named = words.measure ? std::get_if<Measure::Named>(&words.measure->kind) : nullptr)
      text += ' ' + join(scene_.mart().metrics[named->metric].synonyms, " ");
    if (std::holds_alternative<Measure::RunningTotal>(query_.measures[index].kind)) text += " running cumulative";
    for (const Phrase& phrase : draft_.words) {
      if (phrase.is(Kind::condition) || phrase.is(Cue::deal)) text += ' ' + scene_.text(phrase);
    }
    std::vector<std::string> roots;
    for (const Token& token : tokenize(text)) roots.push_back(token.root);
    return roots;
  }

  // How many of the item's words are the measure's own; nothing if one of them cannot be about it.
  [[nodiscard]] std::optional<int> likeness(const Phrases& item, std::size_t index) const {
    const Plan::Column& column = plan_.measures[index];
    const std::vector<std::string> roots = vocabulary_of(index);
    const Measure& measure = column.words.measure ? *column.words.measure : query_.measures[index];
    const auto* named = std::get_if<Measure::Named>(&measure.kind);
    const bool counts = is_count(measure, scene_.mart()) || column.words.counted ||
                        std::ranges::contains(roots, "count") || std::ranges::contains(roots, "unit");
    int own = 0;
    for (const Phrase& phrase : item) {
      const auto is_metric = [&](const Sense& sense) {
        return sense.kind == Sense::Kind::metric && named && sense.id == named->metric;
      };
      const auto is_other_metric = [&](const Sense& sense) {
        return sense.kind == Sense::Kind::metric && sense.fit == Fit::exact &&
               !(column.words.counted && is_count({Measure::Named{sense.id}}, scene_.mart()) &&
                 sense.table == terrain_.table_of(*column.words.counted));
      };
      if (phrase.is(Kind::period)) {
        const std::optional<Period> period = column.words.when
                                                 ? column.words.when->whole.period
                                                 : query_.measures[index].period.or_else([&] { return query_.period; });
        if (period != phrase.when->whole.period) return std::nullopt;
        own += 1;
      } else if (phrase.is(Cue::earlier)) {
        if (column.role != Role::of_period || index % 2 == 0) return std::nullopt;
        own += 1;
      } else if (std::ranges::any_of(phrase.senses, is_metric)) {
        own += 2;
      } else if (phrase.is(Kind::name) && std::ranges::any_of(phrase.senses, is_other_metric)) {
        return std::nullopt;
      } else if (!is_glue(phrase)) {
        for (const Token& token : scene_.tokens_of(phrase)) {
          const bool is_own = std::ranges::contains(roots, token.root);
          const bool general =
              (english::in_topic("figure", token.text) && (token.text != "amount" || !column.words.counted)) ||
              token.text == "of" || (counts && (english::in_topic("tally", token.text) || token.text == "distinct"));
          if (!is_own && !general) return std::nullopt;
          own += is_own ? 1 : 0;
        }
      }
    }
    return own;
  }

  [[nodiscard]] std::optional<std::size_t> known_measure(const Phrases& item) const {
    // A single noun that names a column of a grouped row is that column, though a metric's name holds the word.
    const bool singular_table = item.size() == 1 && item[0].form == Form::plain &&
                                item[0].has_sense(Sense::Kind::table) &&
                                !english::in_topic("moneys", scene_.text(item[0]));
    std::optional<std::size_t> best;
    std::optional<int> most;
    for (std::size_t index = 0; index < query_.measures.size() && !singular_table; ++index) {
      const auto own = plan_.measures[index].role <= Role::of_period ? likeness(item, index) : std::nullopt;
      if (own && own == most) best.reset();
      if (own > most) best = index;
      most = std::max(most, own);
    }
    // "The value" of a question about a share is the share.
    if (most == 0 && plan_.measures.back().role > Role::of_period && scene_.text(whole(item)) != "total" &&
        !item.has(Cue::tally))
      return plan_.measures.size() - 1;
    return best;
  }

  // The item without its cue must still be about the first measure.
  Done check_rest(Phrases item) const {
    const Phrase place = whole(item);
    std::erase_if(item, [&](const Phrase& phrase) {
      return phrase.is_any({Cue::share, Cue::change, Cue::step, Cue::grain, Cue::sum, Cue::versus, Cue::earlier,
                            Cue::to, Cue::between, Cue::and_}) ||
             phrase.is(Kind::period);
    });
    return likeness(item, 0) ? Done{} : scene_.unplaced(place);
  }

  [[nodiscard]] std::optional<std::size_t> with_role(Role role) const {
    const auto found = std::ranges::find(plan_.measures, role, &Plan::Column::role);
    return found == plan_.measures.end() ? std::nullopt : std::optional<std::size_t>(found - plan_.measures.begin());
  }

  OrDoubt<Term> share(const Phrases& item) {
    TRY(check_rest(item));
    for (const Role role : {Role::share, Role::change}) {
      if (const auto index = with_role(role)) return Term{Term::OfMeasure{*index}};
    }
    if (query_.measures.size() == 1 && is_fraction(query_.measures[0], scene_.mart())) return Term{Term::OfMeasure{0}};
    const bool picks_groups = std::ranges::any_of(
        draft_.conditions, [&](const Phrase& condition) { return condition.field && term_for(*condition.field); });
    if (query_.groups.size() != 1 || picks_groups || !adds_up(query_.measures[0], scene_.mart()) ||
        with_role(Role::of_period))
      return scene_.unplaced(whole(item));
    return Term{
        Term::OfMeasure{plan_.add({Measure::ShareOfTotal{shared(query_.measures[0])}}, Role::share, whole(item))}};
  }

  OrDoubt<Term> change(const Phrases& item) {
    TRY(check_rest(item));
    const auto cue = std::ranges::find_if(item, [](const Phrase& phrase) { return phrase.is(Cue::change); });
    Phrase word = cue == item.end() ? Phrase{.cue = {Cue::change, "growth"}} : *cue;
    if (item.has(Cue::share)) word.cue.topic = "relative";
    std::optional<std::pair<Measure, Measure>> pair;
    if (std::ranges::count(plan_.measures, Role::of_period, &Plan::Column::role) == 2) {
      const bool rising =
          plan_.measures[0].words.when->whole.period.start < plan_.measures[1].words.when->whole.period.start;
      pair = {query_.measures[rising ? 1 : 0], query_.measures[rising ? 0 : 1]};
    } else if (has_time_group(query_)) {
      const auto step = std::ranges::find_if(item, [](const Phrase& phrase) { return phrase.is(Cue::step); });
      const std::optional<Phrase> asked = step != item.end() ? *step : draft_.step;
      pair = {
          query_.measures[0],
          {Measure::Previous{shared(query_.measures[0]),
                             asked && !asked->cue.argument.empty() ? group_of(scene_, *asked).grain : std::nullopt}}};
    }
    const auto known = with_role(Role::change);
    if (!pair) return known ? OrDoubt<Term>(Term{Term::OfMeasure{*known}}) : scene_.unplaced(whole(item));
    // A plain "change" is whatever kind the question asked for.
    const bool plain =
        word.cue.argument.empty() && word.cue.topic.empty() && !scene_.text(word).starts_with("absolute");
    if (plain && known && plan_.measures[*known].words.cue.topic == "relative") word.cue.topic = "relative";
    const bool drop = word.cue.argument == "fall" && word.cue.topic.empty();
    Measure measure =
        drop ? change_between(word, pair->second, pair->first) : change_between(word, pair->first, pair->second);
    return Term{Term::OfMeasure{find_or_add(std::move(measure), Role::change, word)}};
  }

  std::size_t find_or_add(Measure measure, Role role, const Phrase& words) {
    const auto name_of = [&](const Measure& other) { return query::display_name(other, scene_.mart()); };
    const std::size_t index = std::ranges::find(query_.measures, name_of(measure), name_of) - query_.measures.begin();
    return index < query_.measures.size() && role != Role::change ? index : plan_.add(std::move(measure), role, words);
  }

  OrDoubt<Term> arithmetic(const Phrases& left, const Phrase& sign, const Phrases& right) {
    const Term first = TRY(read(left));
    const Term second = TRY(read(right));
    const auto* one = std::get_if<Term::OfMeasure>(&first.of);
    const auto* other = std::get_if<Term::OfMeasure>(&second.of);
    if (!one || !other) return scene_.unplaced(sign);
    using Op = Measure::Arithmetic::Op;
    const Measure::Arithmetic result{sign.cue.argument == "-" ? Op::subtract : Op::divide,
                                     shared(query_.measures[one->index]), shared(query_.measures[other->index])};
    return Term{Term::OfMeasure{plan_.add({result}, Role::change, sign)}};
  }

  OrDoubt<Term> afresh(Phrases item) {
    const Phrase place = whole(item);
    const std::optional<TableId> anchor = scene_.anchor;
    const bool of_subject =
        draft_.subject && draft_.subject->is(Kind::table) && item.size() == 1 &&
        item[0].has_sense(Sense::Kind::field) &&
        std::ranges::any_of(item[0].senses, [&](const Sense& sense) { return sense.table == draft_.subject->table; });
    if (query_.listing || of_subject) scene_.anchor = query_.listing ? query_.listing : draft_.subject->table;
    if (!query_.listing && !of_subject) prefer_grouped_rows(item);
    if ((query_.listing || of_subject) && item.size() == 1) prefer_own_column(item[0], *scene_.anchor);
    const Done read = read_clause(scene_, item, draft_.notes, in_use_);
    scene_.anchor = anchor;
    TRY(read);
    std::erase_if(item, is_glue);
    if (item.size() == 2 && item[0].is(Kind::field) && item[1].is(Kind::table) && item[0].table == item[1].table)
      item.pop_back();  // "name of the brand"
    if (item.size() != 1) return scene_.unplaced(place);
    return term_of(item[0]);
  }

  // "The name" of a row is its own, whichever other table's name a condition has tested.
  void prefer_own_column(Phrase& word, TableId table) const {
    const auto is_field = [](const Sense& sense) { return sense.kind == Sense::Kind::field; };
    const auto is_shown = [&](const Sense& sense) {
      return is_field(sense) && std::ranges::contains(draft_.shown, sense.field, &Phrase::field);
    };
    if (!word.is(Kind::name) || std::ranges::any_of(word.senses, is_shown)) return;
    const bool says_name = word.cue.cue == Cue::label;
    const auto is_own = [&](const Sense& sense) {
      const Fit loosest = says_name || sense.field == terrain_.key_of(table) ? Fit::derived : Fit::exact;
      return is_field(sense) && sense.table == table && sense.fit <= loosest;
    };
    if (std::ranges::any_of(word.senses, is_own)) {
      std::erase_if(word.senses, [&](const Sense& sense) { return is_field(sense) && sense.table != table; });
    } else if (says_name && query_.listing && has_names(table)) {
      word.kind = Kind::cue;
    }
  }

  // Whether a table's label is more than a number.
  [[nodiscard]] bool has_names(TableId table) const {
    const auto& label = scene_.mart().tables[table].label;
    const auto column = label ? label->only_column() : std::nullopt;
    return label && (!column || terrain_.type_of({*column}) == Type::text);
  }

  // Of two first names, the one that is meant is that of the rows in the answer.
  void prefer_grouped_rows(Phrases& item) const {
    const auto is_grouped = [&](const Sense& sense) {
      return sense.kind == Sense::Kind::field && sense.fit <= Fit::derived && term_for({Field::Entity{sense.table}});
    };
    if (item.size() == 1 && std::ranges::any_of(item[0].senses, is_grouped) && !item[0].has_sense(Sense::Kind::metric))
      std::erase_if(item[0].senses, std::not_fn(is_grouped));
  }

  OrDoubt<Term> term_of(Phrase phrase) {
    if (query_.listing) {
      const auto& time = scene_.mart().tables[*query_.listing].time;
      if (phrase.is(Cue::label)) return Term{Field{Field::Entity{*query_.listing}}};
      if (phrase.is(Cue::grain) && scene_.text(phrase) == "date") {
        // The date that the question is about, before the table's own.
        const auto named =
            std::ranges::find_if(in_use_, [&](const Field& field) { return is_time(terrain_.type_of(field)); });
        if (named != in_use_.end() || time) return Term{named != in_use_.end() ? *named : Field{*time}};
      }
      if (phrase.is(Kind::table)) return Term{Field{Field::Entity{phrase.table}}};
      if (phrase.is(Kind::field) && phrase.field->target.index() == 0)
        return Term{is_time(terrain_.type_of(*phrase.field)) ? *phrase.field : *group_of(scene_, phrase).field};
      return phrase.is_any({Kind::field, Kind::role}) ? OrDoubt<Term>(Term{*phrase.field}) : scene_.unplaced(phrase);
    }
    if (phrase.is_any({Kind::table, Kind::field, Kind::role})) {
      const Field field = *group_of(scene_, phrase).field;
      if (const auto term = term_for(field)) return *term;
      const bool fixed = std::ranges::any_of(query_.groups, [&](const Group& group) {
        const Field row = terrain_.canonical(group.field.value_or(Field{}));
        return group.field && std::holds_alternative<Field::Entity>(row.target) &&
               terrain_.reaches(terrain_.table_of(row), phrase.table);
      });
      if (fixed) return Term{field};
      if (!(phrase.is(Kind::table) ? phrase.form == Form::plural : terrain_.is_amount(field))) return add_group(phrase);
      phrase = TRY(figure_of(scene_, phrase));
    }
    // A new figure would not be cut as the compared ones are.
    if (!phrase.is(Kind::figure) || phrase.outer || with_role(Role::of_period)) return scene_.unplaced(phrase);
    return Term{Term::OfMeasure{find_or_add(*phrase.measure, Role::plain, phrase)}};
  }

  // "Revenue for France and Spain; return country and revenue".
  OrDoubt<Term> add_group(const Phrase& phrase) {
    if (draft_.rank || !query_.having.empty() || with_role(Role::share)) return scene_.unplaced(phrase);
    query_.groups.push_back(group_of(scene_, phrase));
    return Term{Term::OfGroup{query_.groups.size() - 1}};
  }

  Scene& scene_;
  const Terrain& terrain_;
  const Draft& draft_;
  Plan& plan_;
  query::BoundQuestion& query_;
  std::vector<Field> in_use_;
};

}  // namespace

bool is_glue(const Phrase& phrase) {
  return phrase.is_any({Cue::of, Cue::in, Cue::possessive, Cue::that, Cue::soft, Cue::have, Cue::be, Cue::from,
                        Cue::each, Cue::all, Cue::combined, Cue::who, Cue::contrast});
}

ReadItem item_reader(Scene& scene, const Draft& draft, Plan& plan) {
  return std::bind_front(&ItemReader::read, ItemReader(scene, draft, plan));
}

}  // namespace martlet::rules
