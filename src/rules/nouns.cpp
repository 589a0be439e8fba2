// Resolution: each name takes the cheapest of the senses that its neighbours leave it, and a tie is asked about.
#include "rules/nouns.h"

#include <algorithm>

#include "base/text.h"
#include "query/names.h"
#include "rules/measures.h"
#include "rules/neighbours.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;
using Is = Sense::Kind;

// What makes one sense likelier than another. Each outweighs all those below it.
constexpr int cost_unconnected = 2000;
constexpr int cost_out_of_reach = 400;  // it lies below or beside the anchor
constexpr int gain_in_use = 300;
constexpr int cost_per_fit = 60;
constexpr int gain_named_in_question = 44;  // a value of a column that the question names
constexpr int cost_value = 50;
constexpr int gain_label = 24;
constexpr int gain_beside_its_table = 16;
constexpr int cost_per_join = 2;

int base_cost(const Terrain& terrain, const Sense& sense, std::optional<TableId> anchor) {
  int cost = cost_per_fit * static_cast<int>(sense.fit);
  if (sense.kind == Is::ambiguity) return cost - gain_in_use * 2;
  if (is_value(sense)) cost += cost_value - (sense.names_a_row ? gain_label : 0);
  if (sense.kind == Is::field) cost += gain_beside_its_table + 4;
  if (sense.kind == Is::segment || sense.kind == Is::metric) cost += 1;
  if (!anchor) return cost;
  const auto distance = terrain.distance(*anchor, sense.table);
  const bool located = sense.kind == Is::field || is_value(sense);
  if (distance) return cost + (located ? cost_per_join * *distance : 0);
  const auto bridges = terrain.bridges(*anchor, sense.table);
  if (bridges.empty() && !terrain.meeting(*anchor, sense.table))
    return cost + (located || sense.kind == Is::table ? cost_unconnected : 0);
  if (!located) return cost;
  return cost + cost_out_of_reach +
         (bridges.empty()
              ? gain_beside_its_table
              : cost_per_join * (*terrain.distance(bridges[0], *anchor) + *terrain.distance(bridges[0], sense.table)));
}

// "Directed" has the root of "director".
bool echoes(const std::string& root, const Token& word) {
  const bool agent = word.text.ends_with("er") || word.text.ends_with("or");
  return root == word.root || (agent && root == english::root(word.text.substr(0, word.text.size() - 2) + "ed"));
}

class Resolver {
 public:
  Resolver(Scene& scene, Phrases& phrases, const std::vector<Field>& in_use)
      : scene_(scene), terrain_(scene.terrain), phrases_(phrases), in_use_(in_use) {}

  Done run() {
    for (const Phrase& phrase : phrases_) {
      if (phrase.is(Kind::unknown) || phrase.is_any({Cue::soft, Cue::deal}) || phrase.is_verb())
        loose_.push_back(scene_.tokens[phrase.first].root);
    }
    // A word that is passed over elsewhere is what is asked for in "by company".
    for (std::size_t at = 1; at < phrases_.size(); ++at) {
      const bool asked_for = phrases_[at - 1].is_any({Cue::by, Cue::per, Cue::each, Cue::every, Cue::exclude}) &&
                             !phrases_[at].is_verb() && !phrases_.peek(at + 1).is(Kind::name);
      if (phrases_[at].is(Cue::soft) && asked_for) phrases_[at].kind = Kind::unknown;
    }
    std::erase_if(phrases_, [](const Phrase& phrase) { return phrase.is(Cue::soft); });
    narrow_by_neighbours(scene_, phrases_);
    std::vector<Sense> chosen;
    for (std::size_t at = 0; at < phrases_.size(); ++at) {
      if (phrases_[at].is(Kind::name)) chosen.push_back(TRY(choose(at)));
    }
    for (std::size_t at = phrases_.size(); at-- > 0;) {
      if (!phrases_[at].is(Kind::name)) continue;
      adopt(at, chosen.back());
      chosen.pop_back();
    }
    drop_echoes();
    return {};
  }

 private:
  // ---- Costs ----

  [[nodiscard]] bool is_echoed(const Sense& sense) const {
    if (!is_value(sense)) {
      return !sense.left_out.empty() &&
             std::ranges::all_of(sense.left_out, [&](const auto& root) { return std::ranges::contains(loose_, root); });
    }
    const Tokens name = name_tokens(terrain_.name_of(sense.field));
    return !name.empty() && std::ranges::any_of(loose_, [&](const std::string& root) { return echoes(root, name[0]); });
  }

  [[nodiscard]] int context_gain(std::size_t at, const Sense& sense) const {
    int gain = 0;
    for (std::size_t index = 0; index < phrases_.size(); ++index) {
      const Phrase& other = phrases_[index];
      if (index == at || !other.is(Kind::name)) continue;
      const Sense* table = best_of(other, Is::table);
      if (table && table->table == sense.table) {
        // What is counted or listed in the plural is seldom one name of its own kind.
        const bool kind_of_thing =
            sense.names_a_row && !follows_grouping(phrases_, index) && other.form == Form::plural;
        if (kind_of_thing) return -gain_label * 2;
        if (sense.names_a_row && phrases_.peek(index - 1).is(Cue::which)) return -gain_label * 2;
        gain = std::max(gain, sense.names_a_row ? gain_named_in_question
                                                : gain_beside_its_table + (index < at && at - index <= 3 ? 1 : 0));
      }
      if (is_value(sense) && std::ranges::any_of(other.senses, [&](const Sense& name) {
            return name.kind == Is::field && name.field == sense.field && name.fit <= Fit::derived;
          })) {
        gain = std::max(gain, gain_named_in_question);
      }
      // A field goes with a row that the question names: "Ann's city".
      if (sense.kind == Is::field && std::ranges::any_of(other.senses, [&](const Sense& name) {
            return name.names_a_row && name.table == sense.table;
          })) {
        gain = std::max(gain, gain_beside_its_table);
      }
    }
    return gain;
  }

  // A verb before a period picks a date; before a noun, it is more likely a state: "closed in May", "closed tickets".
  [[nodiscard]] bool dates_something(std::size_t at) const {
    const Phrase& next = phrases_.peek(at + 1);
    if (!phrases_[at].is_verb() || best_of(next, Is::table) || best_of(next, Is::metric)) return false;
    if (phrases_.peek(at - 1).is(Cue::be) && best_of(phrases_.peek(at - 2), Is::field)) return false;
    if (phrases_.has(Cue::when) || (next.is(Cue::compare) && next.cue.topic == "time") ||
        phrases_.peek(at - 1).cue.argument == "time")
      return true;
    return std::ranges::any_of(std::span(phrases_).subspan(at), [](const Phrase& later) {
      return later.is(Kind::period) || later.is_any({Cue::grain, Cue::series});
    });
  }

  // "From" or "to", if a cue ends in one.
  [[nodiscard]] std::string_view direction_of(const Phrase& phrase) const {
    const std::string_view word = phrase.is(Kind::cue) ? std::string_view(scene_.tokens[phrase.last - 1].text) : "";
    return word == "from" || word == "to" ? word : "";
  }

  [[nodiscard]] int cost(std::size_t at, const Sense& sense) const {
    int cost = base_cost(terrain_, sense, scene_.anchor);
    if (sense.kind != Is::field && !is_value(sense)) return cost;
    if (is_echoed(sense))
      cost -=
          is_value(sense) ? gain_named_in_question : cost_per_fit * static_cast<int>(sense.fit) + gain_beside_its_table;
    if (sense.kind == Is::field && terrain_.is_dated(sense.field) && phrases_[at].is_verb() &&
        !best_of(phrases_[at], Is::table)) {
      cost -= dates_something(at) ? cost_per_fit : 0;
    }
    // "Orders" is more likely the rows that order_id tells apart than order_date.
    if (sense.kind == Is::field && sense.fit == Fit::derived && !phrases_[at].is_verb() &&
        terrain_.is_dated(sense.field))
      cost += 1;
    if (sense.kind == Is::field && std::ranges::contains(in_use_, terrain_.canonical(sense.field))) cost -= gain_in_use;
    if (is_value(sense) && terrain_.has_word(sense.field, direction_of(phrases_.peek(at - 1)))) cost -= 1;
    return cost - context_gain(at, sense);
  }

  [[nodiscard]] bool equivalent(const Sense& one, const Sense& other) const {
    if (one.kind != other.kind) return false;
    if (one.kind == Is::field) return terrain_.canonical(one.field) == terrain_.canonical(other.field);
    if (!is_value(one)) return one.id == other.id && one.table == other.table;
    const bool both_name_the_row = one.names_a_row && other.names_a_row && one.table == other.table;
    return (one.field == other.field || both_name_the_row) && fold(one.spelling) == fold(other.spelling);
  }

  OrDoubt<Sense> choose(std::size_t at) {
    const Phrase& phrase = phrases_[at];
    std::vector<const Sense*> best;
    int least = 0;
    for (const Sense& sense : phrase.senses) {
      const int its_cost = cost(at, sense);
      if (!best.empty() && its_cost > least) continue;
      if (its_cost < least) best.clear();
      least = its_cost;
      if (std::ranges::none_of(best, [&](const Sense* other) { return equivalent(*other, sense); }))
        best.push_back(&sense);
    }
    if (std::ranges::any_of(best, [](const Sense* sense) { return !policy::usable(sense->access); }))
      return scene_.denied(phrase);
    if (best[0]->kind == Is::ambiguity) return ask_which_meaning(phrase, scene_.mart().ambiguous[best[0]->id]);
    if (best.size() > 1) {
      const auto typed_so = [&](const Sense* sense) {
        return is_value(*sense) && iequals(sense->spelling, scene_.typed(phrase));
      };
      const bool one_field =
          std::ranges::all_of(best, [&](const Sense* sense) { return sense->field == best[0]->field; });
      if (one_field && std::ranges::count_if(best, typed_so) == 1) return **std::ranges::find_if(best, typed_so);
      return ask_which_sense(phrase, best);
    }
    return *best[0];
  }

  [[nodiscard]] std::string qualified(const Field& field) const {
    std::string table = query::singular_words(scene_.mart().tables[terrain_.table_of(field)].name);
    if (std::holds_alternative<Field::Entity>(terrain_.canonical(field).target) &&
        terrain_.type_of(field) != Type::integer)
      return table;
    const std::string name = query::plain_words(terrain_.name_of(field));
    return name.starts_with(table) ? name : cat(table, ' ', name);
  }

  [[nodiscard]] std::unexpected<Doubt> ask_which_meaning(const Phrase& phrase, const mart::Ambiguity& ambiguity) const {
    std::vector<std::string> options;
    for (const auto& meaning : ambiguity.between) {
      const auto* metric = std::get_if<mart::MetricId>(&meaning);
      const auto access =
          metric ? terrain_.policy().metric_access(*metric) : terrain_.access_of({std::get<ColumnId>(meaning)});
      if (!policy::usable(access)) continue;
      options.push_back(metric ? query::plain_words(scene_.mart().metrics[*metric].name)
                               : qualified({std::get<ColumnId>(meaning)}));
    }
    if (options.empty()) return scene_.denied(phrase);
    return ask_back(ambiguity.missing, cat("By ", scene_.said(phrase), ", do you mean ", list_of(options, "or"), '?'),
                    options, scene_.extent_of(phrase));
  }

  [[nodiscard]] std::unexpected<Doubt> ask_which_sense(const Phrase& phrase,
                                                       const std::vector<const Sense*>& senses) const {
    const mart::Mart& mart = scene_.mart();
    std::vector<std::string> options;
    for (const Sense* sense : senses) {
      switch (sense->kind) {
        case Is::ambiguity: options.push_back(mart.ambiguous[sense->id].name); break;
        case Is::metric: options.push_back(query::plain_words(mart.metrics[sense->id].name)); break;
        case Is::table: options.push_back(query::plural_words(mart.tables[sense->table].name)); break;
        case Is::segment: options.push_back(query::plain_words(mart.segments[sense->id].name)); break;
        case Is::role:
          options.push_back(qualified({ColumnId{mart.joins[sense->id].from, mart.joins[sense->id].from_columns[0]}}));
          break;
        case Is::field: options.push_back(qualified(sense->field)); break;
        case Is::value: options.push_back(cat(qualified(sense->field), ' ', sense->spelling)); break;
      }
    }
    const std::string missing = is_value(*senses[0])            ? "value"
                                : senses[0]->kind == Is::metric ? "metric_definition"
                                                                : "column";
    return ask_back(missing, cat(scene_.said(phrase), " fits more than one thing. Which do you mean?"), options,
                    scene_.extent_of(phrase));
  }

  // ---- Results ----

  void adopt(std::size_t at, Sense sense) {
    Phrase& phrase = phrases_[at];
    if (is_value(sense) && !sense.field.via) follow_direction(at, sense);
    phrase.table = sense.table;
    switch (sense.kind) {
      case Is::ambiguity: break;  // it has been asked about
      case Is::table: phrase.kind = Kind::table; break;
      case Is::metric:
        phrase.kind = Kind::figure;
        phrase.measure = Measure{Measure::Named{sense.id}};
        break;
      case Is::role:
        phrase.kind = Kind::role;
        phrase.field = Field{Field::Entity{sense.table}, sense.id};
        phrase.table = scene_.mart().joins[sense.id].from;
        break;
      case Is::field:
        phrase.kind = Kind::field;
        phrase.field = sense.field;
        break;
      case Is::value:
        phrase.field = sense.field;
        phrase.names_a_row = sense.names_a_row;
        phrase.bare = phrase.lead != Cue::named && !sense.field.via;
        [[fallthrough]];
      case Is::segment:
        phrase.kind = Kind::condition;
        phrase.filter = sense.filter;
        break;
    }
    phrase.lead = Cue::nothing;
    if (sense.kind == Is::field || is_value(sense)) chosen_.push_back(sense);
    if (sense.kind == Is::segment) add_noun_of_segment(at);
  }

  // "To Leeds" takes the join that is called destination.
  void follow_direction(std::size_t at, Sense& sense) const {
    const Phrase& before = phrases_.peek(phrases_.skip_back(at - 1, {Cue::comma, Cue::and_, Cue::or_}, {Kind::name}));
    const std::string_view direction = direction_of(before);
    if (direction.empty()) return;
    for (mart::JoinId id = 0; id < scene_.mart().joins.size(); ++id) {
      const mart::Join& join = scene_.mart().joins[id];
      if (!terrain_.reaches(join.to, sense.table) ||
          !terrain_.has_word({ColumnId{join.from, join.from_columns[0]}}, direction))
        continue;
      return take_way(terrain_, sense, id);
    }
  }

  // "Large orders" is a condition and a noun in one.
  void add_noun_of_segment(std::size_t at) {
    const Phrase& segment = phrases_[at];
    const bool has_noun = is_called(scene_.mart().tables[segment.table], scene_.tokens[segment.last - 1].text);
    if (!has_noun && segment.form != Form::plural) return;
    Phrase noun = segment.as(Kind::table);
    noun.table = segment.table;
    phrases_.insert(phrases_.begin() + at + 1, std::move(noun));
  }

  // A word that is part of a chosen column's name has had its say: "the countries that we ship to".
  void drop_echoes() {
    for (std::size_t at = phrases_.size(); at-- > 0;) {
      // What a conductor does is to conduct.
      const auto is_its_agent = [&](const Phrase& noun) {
        return noun.is(Kind::table) &&
               echoes(scene_.tokens[phrases_[at].first].root, {.text = scene_.tokens[noun.last - 1].stem});
      };
      if (!phrases_[at].is(Kind::unknown) || std::ranges::none_of(phrases_, is_its_agent)) continue;
      phrases_[at].kind = Kind::cue;
      phrases_[at].cue = {Cue::deal, "act"};
    }
    for (const Sense& sense : chosen_) {
      if (!is_echoed(sense)) continue;
      const Token word = name_tokens(terrain_.name_of(sense.field))[0];
      std::erase_if(phrases_, [&](const Phrase& phrase) {
        return phrase.is(Kind::unknown) && echoes(scene_.tokens[phrase.first].root, word);
      });
    }
  }

  Scene& scene_;
  const Terrain& terrain_;
  Phrases& phrases_;
  const std::vector<Field>& in_use_;
  std::vector<std::string> loose_;  // the roots of verbs and unknown words
  std::vector<Sense> chosen_;
};

}  // namespace

std::optional<TableId> choose_anchor(const Scene& scene, const Phrases& phrases) {
  std::vector<TableId> candidates;
  for (const Phrase& phrase : phrases) {
    if (!phrase.is(Kind::name)) continue;
    if (const Sense* metric = best_of(phrase, Is::metric); metric && !best_of(phrase, Is::table)) return metric->table;
    for (const Sense& sense : phrase.senses) {
      if (sense.kind != Is::ambiguity && !std::ranges::contains(candidates, sense.table))
        candidates.push_back(sense.table);
    }
  }
  const auto total_cost = [&](TableId anchor) {
    int total = 0;
    for (const Phrase& phrase : phrases) {
      if (!phrase.is(Kind::name)) continue;
      int least = cost_unconnected * 2;
      for (const Sense& sense : phrase.senses) {
        const auto distance = scene.terrain.distance(anchor, sense.table);
        const int for_table = sense.kind != Is::table ? 0 : distance ? *distance * gain_label * 3 : cost_out_of_reach;
        if (sense.kind == Is::table || !best_of(phrase, Is::table))
          least = std::min(least, base_cost(scene.terrain, sense, anchor) + for_table);
      }
      total += least;
    }
    return total;
  };
  if (candidates.empty()) return scene.mart().tables.size() == 1 ? std::optional<TableId>(0) : std::nullopt;
  const bool deals = std::ranges::any_of(
      phrases, [](const Phrase& phrase) { return phrase.is(Cue::deal) && phrase.cue.argument != "act"; });
  const auto income = deals ? figure_about(scene, {}, "income") : std::nullopt;
  if (income &&
      std::ranges::any_of(candidates, [&](TableId table) { return scene.terrain.reaches(income->table, table); }))
    return income->table;
  // Of tables that fit equally, one may lie below all the others. If none does, the names' senses stay tied.
  const int least = total_cost(std::ranges::min(candidates, {}, total_cost));
  std::erase_if(candidates, [&](TableId table) { return total_cost(table) > least; });
  const auto lowest = std::ranges::find_if(candidates, [&](TableId table) {
    return std::ranges::all_of(candidates, [&](TableId other) { return scene.terrain.reaches(table, other); });
  });
  if (lowest != candidates.end()) return *lowest;
  const auto named = std::ranges::find_if(phrases, [](const Phrase& phrase) { return best_of(phrase, Is::table); });
  return named == phrases.end() ? std::nullopt : std::optional(best_of(*named, Is::table)->table);
}

Done resolve_nouns(Scene& scene, Phrases& phrases, const std::vector<Field>& in_use) {
  return Resolver(scene, phrases, in_use).run();
}

}  // namespace martlet::rules
