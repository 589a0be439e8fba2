// "Home town" is the column `HomeTown`, and so, less surely, are "town" and "home city".
#include "english/parse/name_links.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>

namespace martlet::english {
namespace {

using Part = NameWord::Part;

const Wording function_words(
    "a|an|the|of|in|on|at|to|for|by|with|from|as|and|or|but|not|no|is|are|was|were|be|been|do|does|did|has|have|had|"
    "it|its|they|them|their|we|us|our|i|me|my|you|your|he|his|she|her|this|that|these|those|there|what|which|who|whose|"
    "whom|how|when|where|all|any|some|each|every|both|either|than|can|could|would|will|'s|per|many|much|more|most|less|"
    "least|also|if|so|into|about|over|under|between|only|ever|never");
const Wording before_verbs("who|that|to|not|never|did|do|does|can|we|they|i|you|he|she|it|ever|both");
const Wording subjects("we|they|(do|did) (people|i|you)");
const Wording before_nouns("the|a|an|of|their|its|our|my|each|every|all|any|many|by|per|'s|with|what|total|average");
const Wording never_part_of_a_name("list|show|count|total|average|number|find|give|big|top|high|low");
const Wording general_heads("rate|rates|ratio|share|percent|percentage|%");
const Wording steps_of_time("(hour|day|week|month|quarter|year)(|s)");
const Wording money_words("revenue|revenues|turnover|takings|money|income|earnings");
const Wording inside_names("of|the|'s|for|in|a|their|its");

struct NameLink {
  std::size_t first = 0;
  std::size_t last = 0;
  const Name* name = nullptr;
  std::uint32_t index = 0;
  std::uint32_t matched = 0;  // a bit for each word of the name
  Match worst = Match::same;
  bool in_order = true;
};

std::string_view name_of(Part part) {
  constexpr std::array names{"joint", "owner", "tail", "key", "modifier", "operator", "head"};
  return names.at(std::to_underlying(part));
}

std::string_view name_of(Referent::Kind kind) {
  constexpr std::array names{"table", "role", "field", "metric", "segment", "ambiguity"};
  return names.at(std::to_underlying(kind));
}

class Linker {
 public:
  explicit Linker(Chart& chart) : chart_(chart), names_(chart.lexicon.names) {
    for (const Token& token : chart.tokens) {
      const Tokens quoted = token.kind == Token::Kind::quoted ? tokenize(token.text) : Tokens{};
      hits_.push_back(names_.hits(quoted.size() == 1 ? quoted[0] : token,
                                  !is_function_word(token) && !token.capital && !is_superlative(token)));
      if (token.kind == Token::Kind::sign && token.text != "%") hits_.back().clear();
    }
    for (std::size_t first = 0; first < hits_.size(); ++first) {
      for (const WordHit& hit : hits_[first]) grow({first, first, &names_.name(hit.name), hit.name}, hit);
    }
  }

  void run(std::span<const ValueLink> values) {
    values_ = values;
    for (const NameLink& link : links_) {
      const bool plain = link.worst == Match::same && !link.name->usual &&
                         std::cmp_equal(std::popcount(link.matched), link.name->words.size());
      // In `hotel_bookings`, "bookings" are the rows, and not `booking_changes`.
      const bool names_the_rows = is_table(link) && chart_.mart.tables.size() == 1 && link.worst == Match::same &&
                                  !link.name->usual && (link.matched >> (link.name->words.size() - 1) & 1U) != 0;
      if ((plain || names_the_rows) && !std::ranges::contains(plain_, std::pair(link.first, link.last)))
        plain_.emplace_back(link.first, link.last);
    }
    for (const NameLink& link : links_) {
      if (is_table(link)) add(link);
    }
    for (const ValueLink& value : values) {
      if (!is_function_word(chart_.tokens[value.first]))
        chart_.mentions.push_back({value.first, value.last, value.sense.table, Chart::Mention::By::value});
    }
    const std::vector<bool> relevant = relevant_tables();
    for (const NameLink& link : links_) {
      if (!is_table(link) && (relevant.empty() || relevant[referent(link).table] || is_whole(link))) add(link);
    }
  }

 private:
  [[nodiscard]] const Referent& referent(const NameLink& link) const { return names_.referent(*link.name); }
  [[nodiscard]] bool is_superlative(const Token& token) const {
    return token.text.ends_with("est") && !chart_.lexicon.wordnet.is(token.text, WordClass::noun)
               ? chart_.lexicon.wordnet.is(token.text, WordClass::adjective)
               : token.text == "best";
  }
  // Whether some name is said just as it is written, by these words or by more.
  [[nodiscard]] bool has_plain_name(const NameLink& link) const {
    return std::ranges::any_of(plain_,
                               [&](const auto& span) { return span.first <= link.first && span.second >= link.last; });
  }
  [[nodiscard]] bool is_table(const NameLink& link) const { return referent(link).kind == Referent::Kind::table; }
  [[nodiscard]] std::span<const WordHit> hits_of(std::size_t token, std::uint32_t name) const {
    return std::ranges::equal_range(hits_[token], name, {}, &WordHit::name);
  }
  [[nodiscard]] bool is_whole(const NameLink& link) const {
    return link.worst == Match::same && std::cmp_equal(std::popcount(link.matched), link.name->words.size()) &&
           hits_[link.first].size() < crowd;
  }

  // In a large mart, a word such as "name" is tried only in the tables near those that the question names.
  static constexpr std::size_t crowd = 150;
  [[nodiscard]] std::vector<bool> relevant_tables() const {
    if (links_.size() < crowd * 2) return {};
    std::vector<bool> relevant(chart_.mart.tables.size());
    std::size_t room = 60;
    for (const TableId table : chart_.tables_near(0)) {
      relevant[table] = true;
      for (const Step step : chart_.lexicon.paths.steps_from(table)) {
        if (step.down && room == 0) continue;
        room -= step.down ? 1 : 0;
        relevant[step.destination(chart_.mart)] = true;
      }
    }
    for (TableId table = 0; table < relevant.size() && relevant.size() < 40; ++table) relevant[table] = true;
    return relevant;
  }

  void grow(NameLink link, const WordHit& hit) {
    link.in_order &= (link.matched >> hit.word) == 0;
    link.matched |= 1U << hit.word;
    link.worst = std::max(link.worst, hit.match);
    ++link.last;
    const auto content = [&](std::size_t at) { return !is_function_word(chart_.tokens[at]); };
    const bool complete = std::cmp_equal(std::popcount(link.matched), link.name->words.size());
    if ((content(link.first) && content(link.last - 1)) || (complete && link.last > link.first + 1 && link.in_order) ||
        (complete && chart_.tokens[link.first].capital))
      links_.push_back(link);
    for (std::size_t skipped = 0; skipped <= 2 && link.last < hits_.size(); ++skipped, ++link.last) {
      for (const WordHit& next : hits_of(link.last, link.index)) {
        if ((link.matched >> next.word & 1U) == 0) return grow(link, next);
      }
      if (!inside_names.has(chart_.tokens[link.last])) return;
    }
  }

  // In "first and last name", the word that "first" lacks is close by.
  [[nodiscard]] std::string_view where_said(const NameLink& link, std::size_t word) const {
    std::string_view found = "nowhere";
    for (std::size_t at = 0; at < hits_.size(); ++at) {
      const auto says_it = [&](const WordHit& hit) { return hit.word == word && hit.match <= Match::derived; };
      if ((at >= link.first && at < link.last) || std::ranges::none_of(hits_of(at, link.index), says_it)) continue;
      const auto joins = [&](std::size_t gap) { return chart_.word(gap) == "and" || chart_.word(gap) == ","; };
      if ((at > link.last && at <= link.last + 4 && joins(link.last)) ||
          (at < link.first && at + 4 >= link.first && joins(chart_.skip_back(link.first) - 1)))
        return "in the list";
      found = at + 1 == link.first || at == link.last ? "beside it" : found == "nowhere" ? "elsewhere" : found;
    }
    return found;
  }

  // Runners are no run time, and smokers are not everyone in a survey on smoking that says who smokes.
  [[nodiscard]] bool may_be_people(const NameLink& link) const {
    const auto is_a_flag = [&](const NameLink& other) {
      return other.first == link.first && referent(other).kind == Referent::Kind::field &&
             chart_.schema.truth_of(referent(other).field);
    };
    if (is_table(link)) return std::ranges::none_of(links_, is_a_flag);
    return referent(link).kind != Referent::Kind::field || is_a_flag(link) ||
           !chart_.schema.is_amount(referent(link).field);
  }

  // False if too little of the name was said.
  bool note_left_out(const NameLink& link, Phrase& phrase, std::string_view kind) const {
    constexpr std::array costs{0.0, 0.2, 0.6, 1.3, 1.3, 3.5, 3.0};  // by Part
    Part best_said = Part::joint;
    std::size_t lost = 0;
    for (std::size_t word = 0; word < link.name->words.size(); ++word) {
      // "Votes" are `total_votes` sooner than `early_votes`.
      const bool adds_nothing = link.name->words[word].text == "total" && kind == "field" &&
                                chart_.schema.agg_of(referent(link).field) == mart::Agg::sum &&
                                link.name->words[word].part == Part::modifier;
      const Part part = adds_nothing ? Part::tail : link.name->words[word].part;
      if ((link.matched >> word & 1U) != 0) {
        best_said = std::max(best_said, link.name->words[word].part);
      } else if (part != Part::joint) {
        const std::string_view where = where_said(link, word);
        const double share = where == "in the list" ? 0.1 : where == "elsewhere" ? 0.5 : 1;
        const double cost = part == Part::key && kind == "role" ? 0 : costs.at(std::to_underlying(part)) * share;
        phrase.evidence.pay(lost == 0  ? cost
                            : lost < 3 ? cost / 2
                                       : 0.1,
                            "left out", name_of(part), where)
            .note("left out", kind, name_of(part));
        lost += part >= Part::modifier ? 1 : 0;
        // GDP is not GDP per head, nor a publisher `pub_year`.
        const std::string& text = link.name->words[word].text;
        const bool other_thing =
            words::in_topic("per_head", text) || text == "on" || (link.worst == Match::abbreviated && text == "year");
        if (other_thing && where == "nowhere" && kind == "field") phrase.doubt = "column";
      }
    }
    const bool whole = std::cmp_equal(std::popcount(link.matched), link.name->words.size());
    if (whole)
      phrase.evidence.pay(-0.6 * std::min<double>(link.last - link.first - 1, 3), "whole name", kind,
                          small_number(link.name->words.size()));
    if (!whole) phrase.evidence.pay(best_said == Part::owner ? 1.5 : 0, "only said", kind, name_of(best_said));
    // "Rate" is not some rate, and a usual name is no firm ground for a guess at its forms.
    const bool one_word = link.last == link.first + 1;
    if (!whole && one_word &&
        ((kind == "metric" && general_heads.has(chart_.tokens[link.first])) ||
         (link.name->usual && link.worst != Match::same) || (kind == "metric" && best_said != Part::head && lost > 1) ||
         (link.name->usual && kind == "field" && is_time(chart_.schema.type_of(referent(link).field)) &&
          words::in_topic("takings", chart_.word(link.first)))))
      return false;
    if (kind == "metric" && (link.matched >> (link.name->words.size() - 1) & 1U) == 0 &&
        link.name->words.back().text == "rate" && chart_.tokens[link.last - 1].form == Form::plural)
      return false;
    return best_said != Part::joint && (kind != "role" || best_said != Part::key) &&
           (whole || link.worst < Match::kin || lost <= 1) && (whole || best_said != Part::operator_ || lost <= 1);
  }

  void add(const NameLink& link) {
    constexpr std::array match_costs{0.0, 1.0, 1.6, 1.2, 2.0, 1.6, 1.8, 1.5, 2.6, 4.0};  // by Match
    const Referent& named = referent(link);
    const std::string_view kind = name_of(named.kind);
    const Token& end = chart_.tokens[link.last - 1];
    const Match match = std::max(link.worst, link.name->wider   ? Match::wider
                                             : link.name->usual ? Match::usual
                                                                : Match::same);
    Phrase phrase{
        .first = link.first, .last = link.last, .table = named.table, .denied = !policy::usable(named.access)};
    phrase.plural = std::ranges::contains(std::span(chart_.tokens).subspan(link.first, link.last - link.first),
                                          Form::plural, &Token::form);
    phrase.verb = link.last == link.first + 1 &&
                  (end.form == Form::past || (link.worst != Match::same && is_verb_here(chart_, link.first)) ||
                   (end.form == Form::plain && subjects.ends_at(chart_.tokens, link.first) &&
                    chart_.lexicon.wordnet.is(end.text, WordClass::verb)));
    phrase.evidence.pay(match_costs.at(std::to_underlying(match)), "match", kind, english::name_of(match));
    if (match != Match::same) phrase.evidence.note("match", phrase.verb ? "verb" : "noun", english::name_of(match));
    // A signup month is not the months since signup.
    const auto is_a_span = [](const auto& word) { return word.text == "since" || word.text == "until"; };
    if (!link.in_order && std::ranges::any_of(link.name->words, is_a_span)) return;
    if (!link.in_order) phrase.evidence.pay(0.3, "match", "other order");
    if (match > Match::same && Wording::all_words().contains(end.text))
      phrase.evidence.pay(1, "match", "a word of the grammar");
    if (end.kind == Token::Kind::quoted) phrase.evidence.pay(2, "match", "quoted");
    if (phrase.denied && match > Match::attribute) return;
    // A month is not some date, and revenue is no number of sales.
    if (link.last == link.first + 1 && ((match > Match::wider && steps_of_time.has(end)) ||
                                        (match > Match::form && kind == "table" && money_words.has(end))))
      return;
    if (match == Match::derived && chart_.lexicon.wordnet.is_person(end.text) && !may_be_people(link)) return;
    const auto overlaps = [&](const ValueLink& value) {
      return value.first == link.first && value.last == link.last && value.by != ValueLink::By::other_form;
    };
    if (std::ranges::any_of(values_, overlaps))
      phrase.evidence.pay(match > Match::form ? 2 : 0, "match", "a value too", match > Match::form ? "loose" : "");
    const double before = phrase.evidence.cost;
    if (!note_left_out(link, phrase, kind)) return;
    const bool sure = match <= Match::usual && phrase.evidence.cost - before < 1 && !phrase.verb;
    if (!sure && !phrase.verb && has_plain_name(link))
      phrase.evidence.pay(match > Match::form || kind == "metric" ? 2 : 0.7, "a plainer name", kind,
                          match > Match::form ? "loose" : "partial");
    if ((!sure || (kind == "metric" && link.name->words.size() > 1)) && link.last == link.first + 1 &&
        never_part_of_a_name.has(end))
      phrase.evidence.pay(3.5, "match", "only a word of asking");
    if (phrase.verb && kind == "table" && chart_.schema.is_people(named.table))
      phrase.evidence.pay(2, "match", "a verb for people");
    if (chart_.word(link.first - 1) == "in" && words::unit(end.text) && link.last == link.first + 1)
      phrase.evidence.pay(3, "match", "a unit");
    fill(phrase, named, sure);
    if (phrase.evidence.cost < 8) chart_.add(std::move(phrase));
  }

  // Each thing that the word may mean makes a reading, and none of them is given as the answer.
  void add_senses(const Phrase& words, const mart::Ambiguity& ambiguity) {
    for (const auto& sense : ambiguity.between) {
      Phrase phrase = words;
      const auto* metric = std::get_if<mart::MetricId>(&sense);
      const policy::Policy& policy = chart_.schema.policy();
      const Referent named = metric != nullptr ? Referent{Referent::Kind::metric,
                                                          chart_.schema.table_of(Measure{Measure::Named{*metric}}),
                                                          *metric,
                                                          {},
                                                          policy.metric_access(*metric)}
                                               : Referent{Referent::Kind::field,
                                                          std::get<ColumnId>(sense).table,
                                                          0,
                                                          {std::get<ColumnId>(sense)},
                                                          policy.column_access(std::get<ColumnId>(sense))};
      phrase.table = named.table;
      phrase.topic = "ambiguous";
      phrase.doubt = ambiguity.missing;
      phrase.evidence.pay(-2, "ambiguous word");
      fill(phrase, named, true);
      if (policy::usable(named.access)) chart_.add(std::move(phrase));
    }
  }

  void fill(Phrase& phrase, const Referent& named, bool sure) {
    using By = Chart::Mention::By;
    switch (named.kind) {
      case Referent::Kind::table:
        phrase.kind = Kind::thing;
        phrase.names_table = true;
        phrase.evidence.note("table",
                             chart_.mart.tables[named.table].key.size() > 1 ? "of pairs"
                             : chart_.mart.tables[named.table].label        ? "labelled"
                                                                            : "plain",
                             sure ? "" : "loosely");
        if (phrase.evidence.cost < 3.5)
          chart_.mentions.push_back({phrase.first, phrase.last, named.table, sure ? By::name : By::loose_name});
        return;
      case Referent::Kind::role: {
        const mart::Join& join = chart_.mart.joins[named.id];
        phrase.kind = Kind::thing;
        phrase.names_table = true;
        phrase.how = "role";
        const auto parallel = [&](Step step) {
          return step.join != named.id && step.destination(chart_.mart) == join.to;
        };
        const bool needed =
            !join.name.empty() || std::ranges::any_of(chart_.lexicon.paths.steps_from(join.from), parallel);
        if (needed || join.from == join.to) phrase.via = named.id;
        phrase.evidence.pay(0.5, "role", yes_or_no(phrase.via.has_value()));
        return;
      }
      case Referent::Kind::field:
        phrase.kind = Kind::attribute;
        phrase.fields = {named.field};
        chart_.note_table(phrase, named.table, "field");
        if (const auto column = column_of(named.field); column && chart_.schema.join_from(*column))
          phrase.evidence.pay(0.2, "field", "foreign key");
        break;
      case Referent::Kind::metric:
        phrase.kind = Kind::figure;
        phrase.how = "metric";
        phrase.measure = shared(Measure{Measure::Named{named.id}});
        phrase.evidence.pay(sure ? -0.8 : 1, "metric", sure ? "sure" : "loose");
        break;
      case Referent::Kind::segment:
        phrase.kind = Kind::condition;
        phrase.how = "segment";
        phrase.filter = shared(Filter{Filter::InSegment{named.id}});
        phrase.evidence.cost += sure ? -0.5 : 4;
        break;
      case Referent::Kind::ambiguity:
        if (sure) add_senses(phrase, chart_.mart.ambiguous[named.id]);
        phrase.evidence.cost = std::numeric_limits<double>::infinity();
        return;
    }
    if (sure) chart_.mentions.push_back({phrase.first, phrase.last, named.table, By::column});
  }

  Chart& chart_;
  const Names& names_;
  std::vector<std::vector<WordHit>> hits_;  // by token
  std::vector<NameLink> links_;
  std::span<const ValueLink> values_;
  std::vector<std::pair<std::size_t, std::size_t>> plain_;
};

}  // namespace

bool is_function_word(const Token& token) { return function_words.has(token); }

bool is_verb_here(const Chart& chart, std::size_t at) {
  const Token& token = chart.tokens[at];
  const WordNet& wordnet = chart.lexicon.wordnet;
  if (token.kind != Token::Kind::word || is_function_word(token) || !wordnet.is(token.text, WordClass::verb))
    return false;
  if (token.form == Form::past || !wordnet.is(token.text, WordClass::noun)) return true;
  return before_verbs.ends_at(chart.tokens, at) ||
         (!before_nouns.ends_at(chart.tokens, at) &&
          (token.form == Form::gerund ||
           wordnet.commonness(token.text, WordClass::verb) > wordnet.commonness(token.text, WordClass::noun)));
}

void link_names(Chart& chart, std::span<const ValueLink> values) { Linker(chart).run(values); }

}  // namespace martlet::english
