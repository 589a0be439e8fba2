// Settles a ranking. One that the mart gives no measure for ("best customers") is asked about.
#include "rules/ranking.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "rules/grammar.h"
#include "rules/measures.h"
#include "rules/screen.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;
using query::Function;

class RankSettler {
 public:
  RankSettler(Scene& scene, Draft& draft)
      : scene_(scene), terrain_(scene.terrain), draft_(draft), rank_(*draft.rank), topic_(rank_.word.cue.argument) {}

  Done run() {
    if (topic_ == "time" && !rank_.count && draft_.subject && draft_.subject->is(Kind::field) &&
        terrain_.is_dated(*draft_.subject->field))
      rank_.by = std::exchange(draft_.subject, {});
    if (asks_for_one_value() && TRY(settle_one_value())) return {};
    if (!rank_.by) TRY(find_measure());
    if (!draft_.subject && !TRY(find_subject())) return {};
    if (!rank_.by && !draft_.figures.empty()) return undefined();
    if (!rank_.by) rank_.by = TRY(measure_of_adjective());
    if (!rank_.by->measure && !ranks_rows()) rank_.by = TRY(as_figure(*rank_.by));
    // "Orders from the customer with the highest limit" would need one question inside another.
    if (!rank_.by->measure && !draft_.is_listing()) return scene_.unplaced(rank_.word);
    if (draft_.change && draft_.change->cue.argument == "fall" && draft_.change->first < rank_.word.first)
      rank_.descending = !rank_.descending;
    if (!rank_.count && !rank_.unlimited && draft_.subject->form != Form::plural) rank_.count = 1;
    const bool counts = rank_.by->measure && is_count(*rank_.by->measure, scene_.mart());
    const bool says_least = rank_.word.is(Cue::fewest) || (counts && scene_.text(rank_.word) == "least");
    draft_.notes.include_empty |= says_least && !draft_.notes.active && !draft_.subject->is(Cue::grain);
    return {};
  }

 private:
  [[nodiscard]] std::unexpected<Doubt> undefined() const {
    return ask_for_definition(scene_, cat("By which figure is ", scene_.said(rank_.word), " to be judged?"), "by ");
  }
  [[nodiscard]] bool names_its_column() const {
    return !topic_.empty() && topic_ != "top" && topic_ != "size" && topic_ != "count" && topic_ != "popularity";
  }

  // In "the highest fee of orders" and "among orders, what is the highest fee", the orders are only where to look.
  [[nodiscard]] bool asks_for_one_value() const {
    if (!rank_.by || rank_.count || rank_.unlimited || topic_ == "top" || !draft_.subject ||
        !rank_.word.is_any({Cue::most, Cue::least}) || !draft_.subject->is(Kind::table))
      return false;
    const Phrase& subject = *draft_.subject;
    const bool is_setting = draft_.before(subject).is_any({Cue::of, Cue::in}) || scene_.word_before(subject) == "any";
    if (!is_setting || draft_.has_between(rank_.word, *rank_.by, {Cue::by}) || asks_for_several()) return false;
    return subject.first > rank_.by->first || (draft_.has_between(subject, rank_.word, {Cue::comma}) &&
                                               draft_.before(rank_.word).is_any({Cue::be, Cue::list, Cue::comma}));
  }

  // "The highest prices", but not "the highest days to ship" or "number of orders".
  [[nodiscard]] bool asks_for_several() const {
    if (draft_.change) return draft_.change->form == Form::plural;
    const Phrase by = as_column(terrain_, *rank_.by).value_or(*rank_.by);
    if (by.form != Form::plural || (by.measure && is_count(*by.measure, scene_.mart()))) return false;
    const Tokens name = by.field ? name_tokens(terrain_.name_of(*by.field)) : Tokens{};
    return !std::ranges::contains(name, scene_.tokens[by.last - 1].text, &Token::text);
  }

  // True if the value is a column's extreme, which leaves nothing to rank. Any other is that of the first in rank.
  OrDoubt<bool> settle_one_value() {
    // "The highest daily fee of orders" may be a day's or an order's.
    if (draft_.has_between(rank_.word, *rank_.by, {Cue::series})) return scene_.unplaced(rank_.word);
    const Phrase by = as_column(terrain_, *rank_.by).value_or(*rank_.by);
    const bool shows_more = draft_.notes.lists_columns || !draft_.figures.empty() || draft_.has(Cue::who) ||
                            draft_.has(Cue::when) || draft_.before(rank_.word).is(Cue::have) ||
                            std::ranges::any_of(draft_.nouns, [](const Phrase& noun) { return !noun.is(Kind::table); });
    if (!by.is(Kind::field) || !terrain_.is_amount(*by.field) || by.table != draft_.subject->table || shows_more ||
        draft_.change || draft_.share || !draft_.tests.empty()) {
      rank_.count = 1;
      return false;
    }
    draft_.subject.reset();
    become_extreme(by);
    return true;
  }

  void become_extreme(const Phrase& amount) {
    draft_.figures.push_back(
        aggregate_of(scene_, rank_.descending ? Function::maximum : Function::minimum, amount, *amount.field));
    draft_.rank.reset();
  }

  // A figure elsewhere in the question: "who spent the most", "revenue by country, top 5".
  Done find_measure() {
    if (names_its_column()) return {};
    if (!draft_.figures.empty() && (topic_ != "count" || is_count(*draft_.figures[0].measure, scene_.mart()))) {
      rank_.by = draft_.figures[0];
      return {};
    }
    if (!draft_.tests.empty()) return {};
    const auto amount = std::ranges::find_if(draft_.nouns, [&](const Phrase& noun) {
      return (noun.is(Kind::field) && terrain_.is_amount(*noun.field)) ||
             (noun.is(Kind::table) && noun.is_verb() && topic_ != "top" && draft_.subject &&
              !terrain_.reaches(draft_.subject->table, noun.table));
    });
    if (amount != draft_.nouns.end()) {
      const std::size_t at = amount - draft_.nouns.begin();
      rank_.by = draft_.nouns.take(at, at + 1)[0];
      return {};
    }
    const auto deal = std::ranges::find_if(draft_.words, [](const Phrase& word) { return word.is(Cue::deal); });
    if (deal != draft_.words.end() && deal->cue.argument == "act") {
      if (topic_.empty() && draft_.subject) rank_.by = TRY(count_of_rows());  // "who treated the most"
      return {};
    }
    if (deal != draft_.words.end() && topic_.empty() && draft_.subject && !terrain_.is_people(draft_.subject->table))
      rank_.by = figure_about(scene_, *deal, "quantity");
    if (draft_.subject && scene_.mentions("paid") && terrain_.is_people(draft_.subject->table) &&
        amount_about(terrain_, draft_.subject->table, "pay"))
      topic_ = "pay";
    if (deal == draft_.words.end() && topic_.empty() && scene_.mentions("earning"))
      rank_.by = figure_about(scene_, rank_.word, "income");
    return {};
  }

  // With a metric "fees" over a column "fee", "the highest fee" is one row's, where "the highest fees" is a sum.
  [[nodiscard]] std::optional<Phrase> one_rows_amount() const {
    if (!rank_.by || !rank_.by->measure || rank_.by->form != Form::plain || rank_.by->outer || draft_.change ||
        draft_.share || !draft_.figures.empty() || !draft_.tests.empty() || scene_.text(rank_.word).ends_with("most") ||
        scene_.text(rank_.word).ends_with("least"))
      return std::nullopt;
    const auto* named = std::get_if<Measure::Named>(&rank_.by->measure->kind);
    if (named == nullptr || !rank_.by->measure->filters.empty()) return std::nullopt;
    const mart::Metric& metric = scene_.mart().metrics[named->metric];
    const std::string words = scene_.text(*rank_.by);
    const auto is_said = [&](const std::string& name) { return text_of(name_tokens(name)) == words; };
    const bool says_the_metric = is_said(metric.name) || std::ranges::any_of(metric.synonyms, is_said);
    return says_the_metric || words.starts_with("total ") ? std::nullopt : as_column(terrain_, *rank_.by);
  }

  // False if there is nothing to rank, as the question asks for one extreme value.
  OrDoubt<bool> find_subject() {
    const bool column = rank_.by && rank_.by->is(Kind::field);
    const auto amount = column ? rank_.by : one_rows_amount();
    if (amount && !rank_.count && !rank_.unlimited && (draft_.groups.empty() || draft_.groups[0].lead != Cue::series) &&
        topic_ != "top") {
      become_extreme(*amount);
      return false;
    }
    if (!draft_.groups.empty()) {
      draft_.subject = draft_.groups.back();
      draft_.groups.pop_back();
      if (!rank_.count && draft_.subject->lead != Cue::series) rank_.unlimited = true;
      return true;
    }
    if (!column && !(names_its_column() && scene_.anchor)) return scene_.unplaced(rank_.word);
    draft_.subject = rank_.word.as(Kind::table);
    draft_.subject->table = column ? rank_.by->table : *scene_.anchor;
    return true;
  }

  [[nodiscard]] bool ranks_rows() const {
    return rank_.by->is(Kind::field) && draft_.subject->is(Kind::table) &&
           terrain_.reaches(draft_.subject->table, rank_.by->table) &&
           (terrain_.is_amount(*rank_.by->field) || terrain_.is_dated(*rank_.by->field) ||
            terrain_.type_of(*rank_.by->field) == Type::unknown) &&
           !draft_.change && !draft_.share;
  }

  OrDoubt<Phrase> as_figure(const Phrase& noun) const {
    // In one flat table, the product with the highest price is the product of the row with the highest.
    const bool of_same_rows =
        noun.is(Kind::field) && draft_.subject->is(Kind::field) && draft_.subject->table == noun.table;
    const bool extreme =
        noun.is(Kind::field) && (terrain_.is_dated(*noun.field) ||
                                 (of_same_rows && terrain_.is_amount(*noun.field) &&
                                  (names_its_column() || terrain_.has_word(*noun.field, "price")) &&
                                  topic_ != "rating" && (names_its_column() || !terrain_.is_additive(*noun.field))));
    if (extreme)
      return aggregate_of(scene_, rank_.descending ? Function::maximum : Function::minimum, noun, *noun.field);
    return figure_of(scene_, noun);
  }

  [[nodiscard]] Phrase column(const Field& field) const {
    Phrase phrase = rank_.word.as(Kind::field);
    phrase.field = field;
    phrase.table = terrain_.table_of(field);
    return phrase;
  }

  OrDoubt<Phrase> measure_of_adjective() {
    const Phrase& subject = *draft_.subject;
    if (topic_ == "count") return count_of_rows();
    if (subject.is(Kind::cue) || topic_.empty() || topic_ == "top" || topic_ == "popularity") return undefined();
    if (topic_ == "size" && (!subject.is(Kind::table) || terrain_.is_people(subject.table))) return undefined();
    if (topic_ == "time") return by_time();
    if (topic_ != "age" || amount_about(terrain_, subject.table, "age"))
      return column(TRY(measured_by(scene_, rank_.word, topic_, subject.table)));
    rank_.descending = !rank_.descending;
    const std::vector<ColumnId> born = terrain_.columns_about(subject.table, "birth");
    if (born.size() == 1 && terrain_.is_dated({born[0]}))
      return policy::usable(terrain_.access_of({born[0]})) ? OrDoubt<Phrase>(column({born[0]}))
                                                           : scene_.denied(rank_.word);
    return terrain_.is_people(subject.table) ? undefined() : by_time();
  }

  OrDoubt<Phrase> by_time() {
    const auto date = std::ranges::find_if(draft_.nouns, [&](const Phrase& noun) {
      return noun.is(Kind::field) && terrain_.is_dated(*noun.field) && noun.is_verb();
    });
    if (date != draft_.nouns.end()) {
      const std::size_t at = date - draft_.nouns.begin();
      return draft_.nouns.take(at, at + 1)[0];
    }
    const Phrase& subject = *draft_.subject;
    if (subject.is(Kind::field) && terrain_.is_dated(*subject.field)) return subject;
    const auto time = scene_.mart().tables[subject.table].time;
    return time && subject.is(Kind::table) ? OrDoubt<Phrase>(column({*time})) : undefined();
  }

  // "The most common status", "the busiest day": by the rows that there are of it.
  OrDoubt<Phrase> count_of_rows() {
    const Phrase& subject = *draft_.subject;
    std::vector<TableId> tables;
    for (const Phrase& noun : draft_.nouns) {
      if (noun.is(Kind::table) && tables.empty() &&
          (subject.is(Kind::cue) || terrain_.reaches(noun.table, subject.table)))
        tables.push_back(noun.table);
    }
    if (tables.empty() && subject.is(Kind::field) &&
        !terrain_.is_key(column_of(*subject.field).value_or(ColumnId{subject.table})))
      tables.push_back(subject.table);
    for (TableId table = 0, found = tables.size(); found == 0 && table < scene_.mart().tables.size(); ++table) {
      const auto& time = scene_.mart().tables[table].time;
      const bool fits = subject.is(Kind::cue) ? time && time->table == table && !terrain_.is_people(table)
                                              : terrain_.distance(table, subject.table) == 1;
      if (fits && terrain_.policy().table_access(table) != bind::Access::hidden) tables.push_back(table);
    }
    if (tables.size() != 1) return undefined();
    Phrase rows = rank_.word.as(Kind::table);
    rows.table = tables[0];
    return count_of(scene_, rows);
  }

  Scene& scene_;
  const Terrain& terrain_;
  Draft& draft_;
  Ranking& rank_;
  std::string_view topic_;
};

}  // namespace

Done settle_ranking(Scene& scene, Draft& draft) { return RankSettler(scene, draft).run(); }

}  // namespace martlet::rules
