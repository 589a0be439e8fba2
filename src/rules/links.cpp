// Links: what a question says of the rows below its subject. "Customers who bought Tea in 2024 but never Coffee" has
// two.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "rules/draft.h"
#include "rules/grammar.h"
#include "rules/measures.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;

struct Link {
  Phrase opener;
  TableId of = 0;
  bool negated = false;
  bool dealt = false;           // by a verb such as "bought"
  bool acted = false;           // by one such as "treated"
  std::vector<TableId> needed;  // the tables that its rows must reach
  Phrases conditions;
  Phrases periods;
};

class Linker {
 public:
  Linker(Scene& scene, Draft& draft) : scene_(scene), terrain_(scene.terrain), draft_(draft) {}

  Done run() {
    base_ = TRY(base_table());
    for (std::size_t at = 0; at < draft_.words.size(); ++at) TRY(read(at));
    for (Link& link : links_) {
      const TableId table = TRY(table_of(link));
      if (&link == &links_.front()) take_earlier_period(link, table);
      if (!flatten(link, table)) TRY(close(link, table));
    }
    return spread_counts();
  }

 private:
  OrDoubt<TableId> base_table() {
    if (const auto figures = draft_.all_figures(); !figures.empty())
      return counts_tested() ? figures.back()->table : figures.front()->table;
    std::vector<TableId> tables;
    if (draft_.subject) tables.push_back(draft_.subject->table);
    for (const Phrase& field : draft_.shown) tables.push_back(field.table);
    for (const Phrase& noun : draft_.nouns) {
      if (tables.empty() && (noun.implied || !noun.is_verb())) tables.push_back(noun.table);
    }
    if (tables.empty() && (draft_.has(Cue::rows) || draft_.has(Cue::when) || draft_.has(Cue::list)) &&
        !draft_.conditions.empty() && !draft_.has(Cue::deal))
      tables.push_back(draft_.conditions[0].table);
    if (tables.empty()) return refuse("unsupported", "I could not tell what to count, add up or list.");
    const auto lowest = std::ranges::find_if(tables, [&](TableId table) {
      return std::ranges::all_of(tables, [&](TableId other) { return terrain_.reaches(table, other); });
    });
    if (lowest == tables.end())
      return refuse("unsupported", "Those columns belong to different kinds of row, so they make no one list.");
    draft_.listed = *lowest;
    return *lowest;
  }

  [[nodiscard]] bool counts_tested() const { return !draft_.tests.empty() && !draft_.subject; }

  [[nodiscard]] bool in_reach(TableId table) const {
    return terrain_.reaches(base_, table) || std::ranges::any_of(draft_.all_figures(), [&](const Phrase* figure) {
             return terrain_.reaches(figure->table, table);
           });
  }

  // The last thing named before a place, which is what a relative clause there is about.
  [[nodiscard]] TableId owner_before(std::size_t at) const {
    if (!links_.empty()) return links_.back().of;
    while (--at < draft_.words.size()) {
      const Phrase& word = draft_.words[at];
      const bool thing =
          (word.is(Kind::table) && !word.is_verb() && !word.implied) || (word.counted && word.is(Kind::figure));
      if (thing && in_reach(word.table)) return word.table;
    }
    return draft_.subject && draft_.subject->is(Kind::table) ? draft_.subject->table : base_;
  }

  Link& open(std::size_t at, bool negated) {
    links_.push_back({.opener = draft_.words[at], .of = owner_before(at), .negated = negated});
    return links_.back();
  }

  // The link that a word joins. After "and", a link that is already complete gives way to a new one.
  Link& current(std::size_t at) {
    const bool afresh = !links_.empty() && !links_.back().needed.empty() &&
                        draft_.words[at].is_any({Kind::table, Kind::cue}) &&
                        draft_.words.peek(draft_.words.skip_back(at - 1, {Cue::have, Cue::who, Cue::that}))
                            .is_any({Cue::and_, Cue::or_});
    if (!links_.empty() && !afresh) return links_.back();
    return open(at, afresh && links_.back().negated && draft_.words[at - 1].is(Cue::or_));
  }

  static std::optional<Phrase> take(Phrases& list, const Phrase& word) {
    const auto found = std::ranges::find_if(list, [&](const Phrase& phrase) {
      return phrase.first == word.first && phrase.last == word.last && phrase.kind == word.kind;
    });
    if (found == list.end()) return std::nullopt;
    const std::size_t at = found - list.begin();
    return list.take(at, at + 1)[0];
  }

  // "Revenue from customers who ordered…" says something of the customers, not of the rows that are added up.
  [[nodiscard]] bool in_relative_clause(std::size_t at) const {
    const std::size_t pronoun = draft_.words.skip_back(at - 1, {Cue::have, Cue::be});
    const bool figure_before =
        std::ranges::any_of(draft_.figures,
                            [&](const Phrase& figure) { return figure.last <= draft_.words[at].first; }) ||
        (draft_.rank && draft_.rank->by && draft_.rank->by->last <= draft_.words[at].first);
    return pronoun > 0 && draft_.words.peek(pronoun).is_any({Cue::who, Cue::that}) && figure_before &&
           owner_before(at) != base_ && terrain_.is_people(owner_before(at));
  }

  Done read(std::size_t at) {
    const Phrase& word = draft_.words[at];
    if (word.is(Cue::not_)) {
      if (links_.empty() || !links_.back().needed.empty() || links_.back().negated || !links_.back().periods.empty()) {
        open(at, true);
      } else {
        links_.back().negated = true;  // "sold nothing"
      }
    } else if (word.is(Cue::deal)) {
      read_deal(at);
    } else if (word.is(Kind::table)) {
      return read_table(at);
    } else if (word.is(Kind::condition)) {
      read_condition(at);
    } else if (word.is(Kind::period) && !links_.empty() &&
               (!word.field || !terrain_.reaches(links_.back().of, word.table))) {
      if (const auto period = take(draft_.periods, word)) links_.back().periods.push_back(*period);
    } else if (word.is(Kind::period) && word.field && !in_reach(word.table)) {
      current(at).needed.push_back(word.table);
      if (const auto period = take(draft_.periods, word)) links_.back().periods.push_back(*period);
    }
    return {};
  }

  // A verb such as "treated" says how a person stands to other rows. Of anything else it says nothing, unless denied.
  void read_act(std::size_t at) {
    const bool in_negation = !links_.empty() && links_.back().negated && links_.back().needed.empty();
    const bool of_people = terrain_.is_people(base_) &&
                           std::ranges::any_of(draft_.periods, [](const Phrase& period) { return !period.field; });
    const bool says_no_more = draft_.conditions.empty() && draft_.groups.empty() && draft_.all_figures().size() <= 1 &&
                              !draft_.rank && draft_.tests.empty() && !scene_.mart().tables[base_].time.has_value();
    if (in_negation || of_people || says_no_more || in_relative_clause(at)) current(at).acted = true;
  }

  // The one table of events that lies directly below another.
  [[nodiscard]] std::optional<TableId> events_of(TableId of) const {
    std::vector<TableId> found;
    for (TableId table = 0; table < scene_.mart().tables.size(); ++table) {
      if (terrain_.distance(table, of) == 1 && terrain_.policy().table_access(table) != bind::Access::hidden)
        found.push_back(table);
    }
    return found.size() == 1 && scene_.mart().tables[found[0]].time ? std::optional(found[0]) : std::nullopt;
  }

  void read_deal(std::size_t at) {
    if (draft_.words[at].cue.argument == "act") return read_act(at);
    const auto figures = draft_.all_figures();
    const auto facts = dealings_of(scene_, owner_before(at));
    const auto is_about_dealings = [&](TableId table) {
      return facts ? table == *facts ||
                         scene_.mart().tables[*facts].time.transform([](ColumnId time) { return time.table; }) == table
                   : !figures.empty() && scene_.mart().tables[table].time.has_value() && !terrain_.is_people(table);
    };
    const bool in_negation = !links_.empty() && links_.back().negated && links_.back().needed.empty();
    const bool told_already = is_about_dealings(base_) || std::ranges::any_of(figures, [&](const Phrase* figure) {
                                return is_about_dealings(figure->table);
                              });
    if (told_already && !in_negation && !in_relative_clause(at)) return;
    current(at).dealt = true;
  }

  Done read_table(std::size_t at) {
    const Phrase& word = draft_.words[at];
    if (!take(draft_.nouns, word)) return {};
    const bool in_link = !links_.empty() && !terrain_.reaches(links_.back().of, word.table);
    // "Customers and their orders" asks to see both, not for the customers who have some.
    const bool conjoined =
        draft_.before(word).is_any({Cue::and_, Cue::comma, Cue::which}) || scene_.word_before(word) == "their";
    if (links_.empty() && conjoined && !word.implied && !in_reach(word.table)) return scene_.unplaced(word);
    if (in_link || !in_reach(word.table) || (word.is_verb() && !word.implied && in_relative_clause(at))) {
      current(at).needed.push_back(word.table);
      return {};
    }
    // "Orders with no customer", "products that have a category".
    const bool lacks = !links_.empty() && links_.back().negated && links_.back().needed.empty() &&
                       !links_.back().dealt && draft_.before(word).is_any({Cue::not_, Cue::have, Cue::in, Cue::to});
    const bool has = draft_.words.peek(at - 1).is(Cue::have) &&
                     english::in_topic("article", scene_.word_before(word)) &&
                     !draft_.after(word).is_any({Cue::in, Cue::from, Cue::named});
    if (word.implied || word.table == owner_before(at) || !(lacks || has) ||
        !terrain_.reaches(owner_before(at), word.table))
      return show_parent(word);
    if (lacks) links_.pop_back();
    draft_.conditions.push_back(condition_from(
        word, {Filter::IsNull{terrain_.key_of(word.table).value_or(Field{Field::Entity{word.table}})}, !lacks}, word));
    return {};
  }

  // "Products and their brands".
  Done show_parent(const Phrase& word) {
    const bool conjoined = draft_.before(word).is_any({Cue::and_, Cue::comma}) || scene_.word_before(word) == "their" ||
                           scene_.word_before(word) == "its" || draft_.after(word).is(Cue::and_);
    if (word.implied || word.is_verb() || !conjoined || word.table == base_ ||
        draft_.words.peek(draft_.index_of(word) - 1).is(Kind::condition))
      return {};
    if (!draft_.subject && !draft_.is_listing()) return scene_.unplaced(word);
    Phrase field = word.as(Kind::field);
    field.table = word.table;
    field.field = Field{Field::Entity{word.table}};
    draft_.shown.insert(std::ranges::upper_bound(draft_.shown, field.first, {}, &Phrase::first), field);
    return {};
  }

  void read_condition(std::size_t at) {
    const Phrase& word = draft_.words[at];
    const bool in_link =
        !links_.empty() &&
        (!terrain_.reaches(links_.back().of, word.table) ||
         (draft_.after(word).is(Kind::table) && !terrain_.reaches(links_.back().of, draft_.after(word).table)));
    if (!in_link && in_reach(word.table)) return;
    // Whether such a sum may be taken is the compiler's to say, unless the question names the rows in between.
    const bool summed = std::ranges::any_of(draft_.all_figures(), [&](const Phrase* figure) {
      return !figure->counted && !is_count(*figure->measure, scene_.mart());
    });
    if (!in_link && summed && !draft_.after(word).is(Kind::table) && !draft_.before(word).is(Cue::have)) return;
    const auto condition = take(draft_.conditions, word);
    if (!condition) return;
    const bool excludes_all = links_.empty() && condition->filter->negated && condition->lead == Cue::exclude;
    Link& link = excludes_all ? open(at, true) : current(at);
    link.needed.push_back(condition->table);
    link.conditions.push_back(*condition);
    if (excludes_all) link.conditions.back().filter->negated = false;
  }

  OrDoubt<TableId> table_of(Link& link) {
    if (const auto events = link.acted && link.needed.empty() ? events_of(link.of) : std::nullopt)
      link.needed = {*events};
    if (link.needed.empty() && !link.dealt && &link != &links_.front()) {
      if (link.periods.empty()) return scene_.unplaced(link.opener);
      link.needed = {TRY(table_of(*(&link - 1)))};  // "in 2023 but not in 2024"
      if (link.conditions.empty()) link.conditions = (&link - 1)->conditions;
    }
    if (&link != &links_.front() && link.negated && !link.dealt && (&link - 1)->dealt && link.opener.first > 0 &&
        scene_.word_before(link.opener) == "but")
      link.dealt = true;
    std::vector<TableId> needed = link.needed;
    if (link.dealt) {
      const auto facts = dealings_of(scene_, link.of);
      if (!facts && needed.empty()) return scene_.unplaced(link.opener);
      if (facts) needed.insert(needed.begin(), *facts);
    }
    if (needed.empty()) return scene_.unplaced(link.opener);
    // Rows beside the subject are linked through a parent that both have.
    if (terrain_.bridges(link.of, needed[0]).empty()) link.of = terrain_.meeting(link.of, needed[0]).value_or(link.of);
    TableId table = link.of;
    for (const TableId other : needed) {
      const std::vector<TableId> bridges = terrain_.bridges(table, other);
      if (bridges.size() != 1) {
        return refuse("unsupported",
                      cat("The mart has ", bridges.empty() ? "no way" : "more than one way", " from ",
                          scene_.mart().tables[table].name, " to ", scene_.mart().tables[other].name, '.'));
      }
      table = bridges[0];
    }
    if (table == link.of) return scene_.unplaced(link.opener);
    return table;
  }

  // "In 2024, which customers had no orders?"
  void take_earlier_period(Link& link, TableId table) {
    const auto& own = scene_.mart().tables[base_].time;
    const auto& linked = scene_.mart().tables[table].time;
    if (own && own == linked && base_ == link.of) {
      draft_.periods.append_range(std::exchange(link.periods, {}));
      return;
    }
    if (!link.periods.empty() || !linked || base_ != link.of) return;
    for (std::size_t at = draft_.periods.size(); at-- > 0;) {
      const Phrase& period = draft_.periods[at];
      const bool leads = draft_.index_of(period) <= 1 && !draft_.after(period).is(Kind::table);
      if (!period.field && (!own || leads)) link.periods.append_range(draft_.periods.take(at, at + 1));
    }
  }

  // A count of those who have such rows, split by something that only the rows have, is counted on the rows.
  bool flatten(Link& link, TableId table) {
    if (link.negated || links_.size() > 1 || draft_.share) return false;
    const auto needs_rows = [&](const Phrase& group) {
      return group.is(Kind::cue) ? !group.field : !terrain_.reaches(base_, group.table);
    };
    const bool split = std::ranges::any_of(draft_.groups, needs_rows) ||
                       (draft_.subject && needs_rows(*draft_.subject)) ||
                       (link.periods.size() > 1 && draft_.has(Cue::versus));
    if (!split || !move_counts(table)) return false;
    draft_.conditions.append_range(link.conditions);
    draft_.periods.append_range(link.periods);
    return true;
  }

  std::vector<Phrase*> counts() {
    std::vector<Phrase*> found;
    for (Phrase& figure : counts_tested() ? draft_.tests : draft_.figures) found.push_back(&figure);
    for (Phrase& test : draft_.tests) {
      if (!counts_tested()) found.push_back(&test);
    }
    if (draft_.rank && draft_.rank->by) found.push_back(&*draft_.rank->by);
    std::erase_if(found, [](const Phrase* figure) { return !figure->counted; });
    return found;
  }

  void count_on(Phrase& figure, TableId table) const {
    if (figure.table != table)
      figure.measure = Measure{Measure::Aggregate{query::Function::count_distinct, table, figure.counted}};
    figure.table = table;
  }

  bool move_counts(TableId table) {
    const std::vector<Phrase*> found = counts();
    if (found.empty() ||
        std::ranges::any_of(found, [&](const Phrase* figure) { return !terrain_.reaches(table, figure->table); }))
      return false;
    for (Phrase* figure : found) count_on(*figure, table);
    return true;
  }

  // "Customers by category": the different customers among the rows that lead to both.
  Done spread_counts() {
    Phrases groups = draft_.groups;
    if (draft_.subject) groups.push_back(*draft_.subject);
    if (counts_tested() && !draft_.figures.empty()) groups.push_back(draft_.figures[0]);
    for (Phrase* figure : counts()) {
      for (const Phrase& group : groups) {
        if (group.is(Kind::cue) || terrain_.reaches(figure->table, group.table)) continue;
        const std::vector<TableId> bridges = terrain_.bridges(figure->table, group.table);
        if (bridges.size() != 1) continue;
        // "Items per order" may count the different ones, or each unit.
        const auto units = figure->outer && !terrain_.is_people(figure->table)
                               ? figure_about(scene_, *figure, "quantity")
                               : std::nullopt;
        if (units && units->table == bridges[0] && !scene_.mentions("distinct")) {
          return ask_back("metric_definition", cat("Does ", scene_.said(*figure), " mean units, or different ones?"),
                          {"units", "different " + scene_.text(*figure)}, scene_.extent_of(*figure));
        }
        count_on(*figure, bridges[0]);
      }
    }
    return {};
  }

  Done close(const Link& link, TableId table) {
    Filter::Has has{.of = link.of, .table = table};
    std::vector<std::vector<Filter>> each(1);  // "both Coffee and Tea" needs a row for each
    for (const Phrase& condition : link.conditions) {
      const bool repeats = std::ranges::count_if(link.conditions, [&](const Phrase& other) {
                             return other.field && other.field == condition.field && other.bare;
                           }) > 1;
      const bool conjoined = condition.lead == Cue::and_ && !link.negated;
      if (repeats || (conjoined && ((scene_.word_before(condition) != "both" &&
                                     !english::in_topic("article", scene_.word_before(condition))) ||
                                    each.size() > 1))) {
        return refuse("unsupported",
                      cat("Say \"both\" or \"or\": ", scene_.said(condition), " may mean all of them or any."));
      }
      if (!conjoined) {
        has.where.push_back(*condition.filter);
        continue;
      }
      each.clear();
      for (const Filter& part : condition.parts) each.push_back({part});
    }
    std::vector<std::optional<Period>> periods;
    for (const Phrase& period : link.periods) {
      if (period.lead == Cue::not_ ||
          (!periods.empty() && !(link.negated || std::ranges::contains(scene_.tokens, "both", &Token::text))))
        return scene_.unplaced(period);
      if (period.field) {
        has.where.push_back({Filter::During{*period.field, period.when->whole.period}});
      } else {
        periods.emplace_back(period.when->whole.period);
      }
    }
    if (periods.empty()) periods.emplace_back();
    for (const auto& period : periods) {
      for (const std::vector<Filter>& own : each) {
        Filter::Has one = has;
        one.period = period;
        one.where.append_range(own);
        Phrase condition = condition_from(link.opener, {std::move(one), link.negated}, {.table = link.of});
        condition.lead = Cue::have;
        draft_.conditions.push_back(std::move(condition));
      }
    }
    return {};
  }

  Scene& scene_;
  const Terrain& terrain_;
  Draft& draft_;
  TableId base_ = 0;
  std::vector<Link> links_;
};

}  // namespace

Done link_tables(Scene& scene, Draft& draft) { return Linker(scene, draft).run(); }

}  // namespace martlet::rules
