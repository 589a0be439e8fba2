// Figures: an aggregate word with its noun, and arithmetic between figures.
#include <algorithm>

#include "base/text.h"
#include "rules/grammar.h"
#include "rules/measures.h"
#include "rules/screen.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;
using query::Function;
using Op = Measure::Arithmetic::Op;

std::optional<Function> function_of(const Phrase& phrase) {
  if (phrase.is(Cue::sum)) return Function::sum;
  if (phrase.is(Cue::average)) return Function::average;
  if (phrase.is(Cue::median)) return Function::median;
  if (phrase.is(Cue::minimum)) return Function::minimum;
  return phrase.is(Cue::maximum) ? std::optional(Function::maximum) : std::nullopt;
}

class FigureReader {
 public:
  FigureReader(Scene& scene, Phrases& phrases, bool at_least_once)
      : scene_(scene),
        terrain_(scene.terrain),
        phrases_(phrases),
        each_once_(at_least_once || phrases.has(Cue::distinct)) {}

  Done run() {
    read_extremes_in_lists();
    for (const auto rule : {&FigureReader::rows_below, &FigureReader::worth, &FigureReader::count,
                            &FigureReader::how_much, &FigureReader::distinct, &FigureReader::aggregate,
                            &FigureReader::stray_aggregate, &FigureReader::ratio, &FigureReader::arithmetic}) {
      for (std::size_t at = 0; at < phrases_.size(); ++at) {
        const std::size_t before = phrases_.size();
        TRY((this->*rule)(at));
        if (phrases_.size() < before) at = static_cast<std::size_t>(-1);
      }
    }
    return {};
  }

 private:
  // In "lowest, highest and average", the first two rank nothing.
  void read_extremes_in_lists() {
    const auto is_extreme = [](const Phrase& phrase) {
      return phrase.is_any({Cue::most, Cue::least}) && phrase.cue.argument.empty();
    };
    for (std::size_t at = 0; at < phrases_.size(); ++at) {
      const std::size_t next = phrases_.skip(at + 1, {Cue::and_, Cue::comma});
      const auto aggregates = [&](std::size_t index) {
        return is_extreme(phrases_.peek(index)) || function_of(phrases_.peek(index));
      };
      if (next == at + 1 || !aggregates(at) || !aggregates(next)) continue;
      for (const std::size_t word : {at, next}) {
        if (is_extreme(phrases_[word]))
          phrases_[word].cue = {phrases_[word].is(Cue::most) ? Cue::maximum : Cue::minimum};
      }
    }
  }

  static bool is_noun(const Phrase& phrase) {
    return phrase.is_any({Kind::table, Kind::field, Kind::role, Kind::figure});
  }
  [[nodiscard]] bool is_amount(const Phrase& phrase) const {
    return phrase.is(Kind::field) && terrain_.is_amount(*phrase.field);
  }

  // The noun that an aggregate word governs, past what qualifies it: "total 2024 online store sales".
  [[nodiscard]] std::size_t noun_after(std::size_t at) const {
    std::size_t noun = at;
    do {
      noun = phrases_.skip(
          noun + 1,
          {Cue::distinct, Cue::of, Cue::all, Cue::series, Cue::possessive, Cue::not_, Cue::combined, Cue::sign},
          {Kind::condition, Kind::period});
      // "5-star reviews", "3 bedroom flats".
      const Phrase& measure = phrases_.peek(noun + 1);
      if (phrases_.peek(noun).is(Kind::number) && (measure.unit || is_amount(measure)) &&
          phrases_.peek(noun + 2).is(Kind::table))
        noun += 2;
    } while (phrases_.peek(noun).is(Kind::table) && is_modifier(noun));
    return noun;
  }

  [[nodiscard]] bool is_modifier(std::size_t at) const {
    const Phrase& next = phrases_.peek(phrases_.skip(at + 1, {Cue::possessive}));
    return (is_noun(next) && !next.is_verb() && !phrases_[at].bare &&
            (phrases_[at].form != Form::plural || phrases_[at].implied));
  }

  [[nodiscard]] std::size_t first_of(const auto& passes) const {
    return std::ranges::find_if(phrases_, passes) - phrases_.begin();
  }

  // Where there is a table of order lines, "purchase lines" are not the rows of orders.
  Done rows_below(std::size_t at) {
    const Phrase& owner = phrases_.peek(at - 1);
    if (!phrases_[at].is(Cue::rows) || !owner.is_any({Kind::table, Kind::figure})) return {};
    const Senses senses =
        scene_.lexicon.find(cat(scene_.mart().tables[owner.table].name, ' ', scene_.text(phrases_[at])));
    const auto is_below = [&](const Sense& sense) {
      return sense.kind == Sense::Kind::table && sense.table != owner.table;
    };
    return std::ranges::any_of(senses, is_below) ? scene_.unplaced(phrases_[at]) : Done{};
  }

  // "Order value", "the value of all orders": the table's money.
  Done worth(std::size_t at) {
    if (!phrases_[at].is(Cue::worth)) return {};
    const bool only_a_verb =
        scene_.text(phrases_[at]) == "worth" && phrases_.peek(0).is(Cue::count) && is_amount(phrases_.peek(1));
    if (only_a_verb || phrases_.peek(at - 1).is(Kind::figure) || is_amount(phrases_.peek(at - 1)) ||
        phrases_.peek(at - 1).is(Kind::number)) {
      phrases_.remove(at);
      return {};
    }
    const std::size_t after = noun_after(at);
    if (phrases_.peek(at + 1).is(Cue::of) &&
        (phrases_.peek(after).is(Kind::figure) || is_amount(phrases_.peek(after)))) {
      phrases_.remove(at);
      return {};
    }
    const bool follows_table = phrases_.peek(at - 1).is(Kind::table);
    const auto table = follows_table                          ? phrases_[at - 1].table
                       : phrases_.peek(after).is(Kind::table) ? std::optional(phrases_[after].table)
                                                              : scene_.anchor;
    const auto money = !table                                ? std::nullopt
                       : scene_.text(phrases_[at]) == "size" ? amount_about(terrain_, *table, "size")
                                                             : money_of(terrain_, *table);
    if (!money || !terrain_.is_additive(*money)) {
      return ask_for_definition(
          scene_, cat("This mart does not define ", scene_.said(phrases_[at]), " here. Which figure do you want?"), "",
          scene_.extent_of(phrases_[at]));
    }
    Phrase field = phrases_[at].as(Kind::field);
    field.table = *table;
    field.field = money;
    phrases_.merge(at - (follows_table && phrases_[at - 1].form == Form::plain), at, std::move(field));
    return {};
  }

  // What "how many" counts when no noun follows it.
  [[nodiscard]] std::optional<std::size_t> noun_elsewhere(std::size_t at) {
    const bool tally = phrases_[at].is(Cue::tally);
    const Phrase& before = phrases_.peek(at - 1);
    if (tally && (is_noun(before) || before.is(Cue::rows))) return at - 1;
    const std::size_t last =
        phrases_.skip(at + 1, {Cue::distinct, Cue::of, Cue::not_}, {Kind::condition, Kind::period}) - 1;
    const std::size_t condition = phrases_[last].is(Kind::condition)    ? last
                                  : tally && before.is(Kind::condition) ? at - 1
                                                                        : phrases_.size();
    if (condition < phrases_.size()) return imply_table(condition);
    const std::size_t earlier = first_of(
        [](const Phrase& phrase) { return phrase.is(Kind::table) && !phrase.implied && phrase.form == Form::plural; });
    const bool grouped = phrases_.peek(earlier - 1).is_any({Cue::by, Cue::per, Cue::each, Cue::which});
    if (earlier < at && !grouped) return earlier;
    std::vector<TableId> tables;
    for (TableId table = 0; table < scene_.mart().tables.size(); ++table) {
      const bool staff =
          scene_.text(phrases_[at]).starts_with("head") && is_called(scene_.mart().tables[table], "employee");
      if (scene_.mart().tables.size() == 1 || staff) tables.push_back(table);
    }
    if (tables.size() != 1) return std::nullopt;
    return imply(at, tables[0]);
  }

  // "How many refunds": the rows that have that value. A name counts no rows of its own, but may have been sold.
  std::optional<std::size_t> imply_table(std::size_t condition) {
    if (phrases_[condition].names_a_row && !phrases_.has(Cue::deal)) return std::nullopt;
    return imply(condition, phrases_[condition].table);
  }

  std::size_t imply(std::size_t after, TableId table) {
    Phrase noun = phrases_[after].as(Kind::table);
    noun.table = table;
    noun.implied = true;
    phrases_.insert(phrases_.begin() + after + 1, std::move(noun));
    return after + 1;
  }

  Done count(std::size_t at) {
    if (!phrases_[at].is_any({Cue::count, Cue::tally})) return {};
    const bool trails = phrases_[at].is(Cue::tally) && is_noun(phrases_.peek(at - 1));
    // "Count those without orders" counts no orders.
    const bool lacks = scene_.text(phrases_.peek(at + 1)) == "without";
    std::size_t noun = trails ? at - 1 : lacks ? at + 1 : noun_after(at);
    if (phrases_.peek(noun).is_any({Cue::rows, Cue::who}) && !name_the_rows(noun)) return {};
    if (phrases_.peek(noun).is(Cue::grain)) return {};
    if (!is_noun(phrases_.peek(noun)) ||
        (phrases_[noun].is_verb() && phrases_[noun].is(Kind::field) && !is_amount(phrases_[noun]))) {
      const std::size_t size = phrases_.size();
      const auto other = noun_elsewhere(at);
      if (!other) return {};
      noun = *other;
      if (phrases_.size() > size && noun <= at) ++at;
      if (phrases_[noun].is(Cue::rows) && !name_the_rows(noun)) return {};
    }
    const Phrase& counted = phrases_[noun];
    // "The number of the account" is what it is called by.
    if (scene_.text(phrases_[at]) == "number of" && scene_.word_before(counted) == "the" && counted.is(Kind::table) &&
        counted.form == Form::plain)
      return scene_.unplaced(phrases_[at]);
    if (counted.is(Kind::figure) && !is_count(*counted.measure, scene_.mart()) && is_money(counted)) {
      return refuse("unsupported",
                    cat(scene_.said(counted), " is an amount of money here, so I cannot tell what to count."));
    }
    if (!counted.is(Kind::figure)) {
      const bool total = is_amount(counted) && !phrases_.peek(noun - 1).is(Cue::distinct);
      phrases_[noun] = total ? aggregate_of(scene_, Function::sum, counted, *counted.field)
                             : units_sold(counted).value_or(count_of(scene_, counted));
    }
    if (phrases_.peek(noun + 1).is(Cue::rows) || count_among_sales(at, noun)) phrases_.remove(noun + 1);
    phrases_.remove(at);
    return {};
  }

  // "The number of different products sold" is counted on the sales, so that it can stand beside their other figures.
  bool count_among_sales(std::size_t word, std::size_t noun) {
    Phrase& figure = phrases_[noun];
    const Phrase& verb = phrases_.peek(noun + 1);
    if (!figure.counted || !verb.is(Cue::deal) || verb.cue.argument != "sell" || terrain_.is_people(figure.table))
      return false;
    const auto facts = dealings_of(scene_, figure.table);
    if (!facts || *facts == figure.table || scene_.text(phrases_[word]) == "how many" ||
        (phrases_.peek(noun + 2).is(Cue::compare) && !phrases_.peek(word - 1).is(Cue::have)))
      return false;
    figure.measure = Measure{Measure::Aggregate{Function::count_distinct, *facts, figure.counted}};
    figure.table = *facts;
    return true;
  }

  [[nodiscard]] bool is_money(const Phrase& figure) const {
    return english::in_topic("moneys", scene_.tokens[figure.last - 1].text) ||
           std::ranges::any_of(columns_read(*figure.measure, scene_.mart()),
                               [&](ColumnId id) { return scene_.mart().column(id).minor_units > 0; });
  }

  // "Rows" and "people" stand for a table that the rest of the question points to.
  bool name_the_rows(std::size_t at) {
    const std::size_t named = phrases_.skip(at + 1, {Cue::be, Cue::in, Cue::of, Cue::have});
    std::optional<TableId> table = phrases_.peek(named).is(Kind::table) ? phrases_[named].table : scene_.anchor;
    if (phrases_[at].is(Cue::who)) table = people_near(scene_);
    if (!table) return false;
    phrases_[at] = phrases_[at].as(Kind::table);
    phrases_[at].table = *table;
    return true;
  }

  // "How many lamps did we sell" asks for units, unless it says "different" or "at least once".
  [[nodiscard]] std::optional<Phrase> units_sold(const Phrase& noun) const {
    const auto deal = std::ranges::find_if(
        phrases_, [](const Phrase& phrase) { return phrase.is(Cue::deal) && phrase.cue.argument != "act"; });
    if (deal == phrases_.end() || deal->first < noun.first || each_once_ || phrases_.has(Cue::not_) ||
        phrases_.has(Cue::compare))
      return std::nullopt;
    if (terrain_.is_people(noun.table) || (noun.is(Kind::field) && !english::in_topic("goods", scene_.text(noun))))
      return std::nullopt;
    const auto units = figure_about(scene_, noun, "quantity");
    if (!units || !terrain_.reaches(units->table, noun.table)) return std::nullopt;
    const auto& time = scene_.mart().tables[units->table].time;
    const bool is_the_sale = noun.is(Kind::table) && !noun.implied && !noun.bare && time && time->table == noun.table;
    const bool has_object = is_noun(phrases_.peek(deal - phrases_.begin() + 1)) ||
                            phrases_.peek(deal - phrases_.begin() + 1).is(Kind::condition);
    return is_the_sale || (has_object && !noun.implied) ? std::nullopt : units;
  }

  // What a person earns is their pay, where the mart has that.
  [[nodiscard]] bool is_about_pay() const {
    return scene_.mentions("paid") && std::ranges::any_of(phrases_, [&](const Phrase& phrase) {
             return (phrase.is(Kind::table) || phrase.names_a_row) && terrain_.is_people(phrase.table) &&
                    amount_about(terrain_, phrase.table, "pay");
           });
  }

  // "How long", "how old".
  Done how_adjective(std::size_t at) {
    const std::size_t noun =
        first_of([](const Phrase& phrase) { return phrase.is(Kind::table) || phrase.names_a_row; });
    std::optional<TableId> table = noun < phrases_.size() ? phrases_[noun].table : scene_.anchor;
    // How far a rider went is in their trips.
    for (TableId below = 0; table && below < scene_.mart().tables.size() && phrases_[at].cue.argument == "distance";
         ++below) {
      if (!amount_about(terrain_, *table, "distance") && terrain_.distance(below, *table) == 1 &&
          amount_about(terrain_, below, "distance"))
        table = below;
    }
    if (!table) return scene_.unplaced(phrases_[at]);
    Phrase column = phrases_[at].as(Kind::field);
    column.field = TRY(measured_by(scene_, phrases_[at], phrases_[at].cue.argument, *table));
    column.table = *table;
    phrases_[at] = std::move(column);
    for (Phrase& word : phrases_) {
      if (word.is(Cue::average)) word.lead = Cue::how_much;
    }
    return {};
  }

  Done how_much(std::size_t at) {
    if (!phrases_[at].is(Cue::how_much)) return {};
    if (!phrases_[at].cue.argument.empty()) return how_adjective(at);
    const auto has_size = [&](const Phrase& phrase) {
      return phrase.first > phrases_[at].first && (phrase.is(Kind::figure) || is_amount(phrase));
    };
    const std::size_t noun = first_of(has_size);
    if (noun < phrases_.size() || phrases_.has(Cue::change)) {
      if (noun < phrases_.size() && phrases_[noun].is(Kind::field) && terrain_.is_additive(*phrases_[noun].field) &&
          !phrases_.has(Cue::average))
        phrases_[noun] = TRY(figure_of(scene_, phrases_[noun]));
      return {};
    }
    const std::size_t table = first_of([&](const Phrase& phrase) {
      return phrase.is(Kind::table) && (phrase.is_verb() || english::in_topic("moneys", scene_.text(phrase)));
    });
    std::optional<Phrase> figure;
    if (table < phrases_.size()) {
      const auto money = money_of(terrain_, phrases_[table].table);
      if (money && terrain_.is_known_to_add_up(*money))
        figure = aggregate_of(scene_, Function::sum, phrases_[at], *money);
    } else if (is_about_pay()) {
      phrases_[at].cue.argument = "pay";
      return how_adjective(at);
    } else if (phrases_.has(Cue::deal) || scene_.mentions("earning")) {
      figure = figure_about(scene_, phrases_[at], "income");
    }
    if (!figure) return ask_for_definition(scene_, "How much of what?", "");
    phrases_.insert(phrases_.begin() + at + 1, *figure);
    if (table < phrases_.size() - 1) phrases_[table + (table > at)].implied = true;
    return {};
  }

  // "Unique visitors by month" counts them; "the distinct cities" lists them.
  Done distinct(std::size_t at) {
    if (!phrases_[at].is(Cue::distinct)) return {};
    const std::size_t noun = noun_after(at);
    const bool counts = phrases_.has(Cue::by) || phrases_.has(Cue::per) || phrases_.has(Cue::series) ||
                        phrases_.has(Cue::most) ||
                        (phrases_.has(Kind::period) && !phrases_.has(Cue::list) && !phrases_.has(Cue::which));
    if (counts && phrases_.peek(noun).is_any({Kind::table, Kind::field}) &&
        !phrases_.peek(at - 1).is_any({Cue::by, Cue::per, Cue::each, Cue::list}) &&
        !(phrases_.has(Cue::which) && !phrases_.has(Cue::most)))
      phrases_[noun] = count_of(scene_, phrases_[noun]);
    const Phrase& figure = phrases_.peek(noun);
    if (!figure.is(Kind::figure)) return {};
    // A summary table's column of counts has counted each once already.
    const std::vector<ColumnId> columns = columns_read(*figure.measure, scene_.mart());
    const bool sums_counts = columns.size() == 1 && is_called(scene_.mart().column(columns[0]), "count") &&
                             is_called(scene_.mart().column(columns[0]), scene_.tokens[figure.last - 1].text) &&
                             !phrases_.has(Cue::compare);
    if (!is_count(*figure.measure, scene_.mart()) && !sums_counts) return scene_.unplaced(phrases_[at]);
    phrases_.remove(at);
    return {};
  }

  OrDoubt<Phrase> apply(Function function, const Phrase& noun) const {
    // Where a metric and a column have one name, "average fee" is the column's.
    const bool per_something = phrases_.has(Cue::per) || phrases_.has(Cue::series);
    if (const auto column = function == Function::sum || per_something ? std::nullopt : as_column(terrain_, noun))
      return apply(function, *column);
    if (noun.is(Kind::field) && (is_amount(noun) || terrain_.type_of(*noun.field) == Type::unknown ||
                                 (function != Function::sum && terrain_.is_dated(*noun.field)))) {
      const bool text =
          terrain_.type_of(*noun.field) == Type::unknown && noun.form == Form::plural && function == Function::sum;
      if (!text) return aggregate_of(scene_, function, noun, *noun.field);
    }
    if (function != Function::sum && noun.is(Kind::table) &&
        (noun.form == Form::plain || english::in_topic("moneys", scene_.text(noun))) && !phrases_.has(Cue::series)) {
      const auto money = money_of(terrain_, noun.table);
      if (money && !terrain_.is_people(noun.table) && (noun.form == Form::plain || !phrases_.has(Cue::per)))
        return aggregate_of(scene_, function, noun, *money);
    }
    if (noun.is(Kind::field) && noun.form != Form::plural) {
      const bool text = terrain_.type_of(*noun.field) == Type::text;
      return text ? refuse("unsupported",
                           cat(scene_.said(noun), " holds text, not numbers, so it has no total or average."))
                  : scene_.unplaced(noun);
    }
    Phrase figure = TRY(figure_of(scene_, noun));
    const auto* named = std::get_if<Measure::Named>(&figure.measure->kind);
    const bool averaged =
        named && !adds_up(*figure.measure, scene_.mart()) && !is_count(*figure.measure, scene_.mart());
    if (function != Function::sum && !(function == Function::average && averaged)) figure.outer = function;
    return figure;
  }

  // "Average price", "minimum, maximum and average price".
  Done aggregate(std::size_t at) {
    std::vector<Function> functions;
    std::size_t last = at;
    for (std::size_t next = at; function_of(phrases_.peek(next));
         next = phrases_.skip(last + 1, {Cue::and_, Cue::comma})) {
      if (next == last + 1) break;  // "average total" is one inside the other
      functions.push_back(*function_of(phrases_[last = next]));
    }
    const std::size_t noun = noun_after(last);
    if (functions.empty() || !is_noun(phrases_.peek(noun)) || scene_.text(phrases_[at]) == "on average" ||
        phrases_[at].lead == Cue::how_much)
      return {};
    const bool sums_rows = phrases_[noun].is(Kind::table) && functions[0] == Function::sum &&
                           (phrases_[last + 1].is(Cue::of) || scene_.text(phrases_[last]).starts_with("sum"));
    if (const auto money = sums_rows && !english::in_topic("moneys", scene_.text(phrases_[noun]))
                               ? money_of(terrain_, phrases_[noun].table)
                               : std::nullopt) {
      phrases_[last] = aggregate_of(scene_, Function::sum, phrases_[last], *money);
      phrases_[noun].implied = true;
      return {};
    }
    Phrases figures;
    for (const Function function : functions) {
      figures.push_back(TRY(apply(function, phrases_[noun])));
      if (noun == last + 1) figures.back().first = phrases_[at].first;
    }
    phrases_.remove(noun);
    phrases_.insert(phrases_.begin() + noun, figures.begin(), figures.end());
    phrases_.remove(at, last - at + 1);
    return {};
  }

  // "On average, how much…", "revenue total".
  Done stray_aggregate(std::size_t at) {
    const auto function = function_of(phrases_[at]);
    if (!function || phrases_.peek(at - 1).is(Cue::compare) || phrases_.peek(at - 1).is(Cue::than)) return {};
    const auto has_size = [&](const Phrase& phrase) { return phrase.is(Kind::figure) || is_amount(phrase); };
    const bool only_one =
        std::ranges::count_if(phrases_, has_size) == 1 && !phrases_.peek(at - 1).is_any({Cue::and_, Cue::comma});
    const std::size_t noun = has_size(phrases_.peek(at - 1))                         ? at - 1
                             : only_one || scene_.text(phrases_[at]) == "on average" ? first_of(has_size)
                                                                                     : phrases_.size();
    if (noun == phrases_.size()) return {};
    // "Tips for each city. What is the average of those?" is about the groups' figures, not the rows'.
    if (noun + 1 < at && scene_.text(phrases_[at]).ends_with(" of") &&
        (phrases_.has(Cue::each) || phrases_.has(Cue::by)))
      return scene_.unplaced(phrases_[at]);
    const auto* sum = phrases_[noun].measure ? std::get_if<Measure::Aggregate>(&phrases_[noun].measure->kind) : nullptr;
    if (sum && sum->function == Function::sum && function != Function::sum) {
      phrases_[noun].outer = function;
    } else {
      phrases_[noun] = TRY(apply(*function, phrases_[noun]));
    }
    phrases_.remove(at);
    return {};
  }

  Done combine(std::size_t from, std::size_t left, Op op) {
    const Phrase first = TRY(figure_of(scene_, phrases_[left]));
    const Phrase second = TRY(figure_of(scene_, phrases_[left + 2]));
    if (first.outer > Function::average || second.outer || (first.outer && op != Op::divide))
      return scene_.unplaced(phrases_[left + 1]);
    phrases_.merge(
        from, left + 2,
        figure_from(first, {Measure::Arithmetic{op, shared(*first.measure), shared(*second.measure)}}, terrain_));
    return {};
  }

  // "The ratio of refunds to sales".
  Done ratio(std::size_t at) {
    if (!phrases_[at].is(Cue::ratio)) return {};
    if (is_noun(phrases_.peek(at + 1)) && phrases_.peek(at + 2).is_any({Cue::to, Cue::per}) &&
        is_noun(phrases_.peek(at + 3)))
      return combine(at, at + 1, Op::divide);
    if (!is_noun(phrases_.peek(at - 3)) || !phrases_[at - 2].is_any({Cue::to, Cue::per}) || !is_noun(phrases_[at - 1]))
      return {};
    phrases_.remove(at);
    return combine(at - 3, at - 3, Op::divide);
  }

  // "Revenue minus cost", "revenue per unit".
  Done arithmetic(std::size_t at) {
    const Phrase& right = phrases_.peek(at + 1);
    const Phrase& left = phrases_.peek(at - 1);
    if (phrases_[at].is(Cue::operator_) && is_noun(left) && is_noun(right))
      return combine(at - 1, at - 1, phrases_[at].cue.argument == "-" ? Op::subtract : Op::divide);
    const bool divisor = right.is(Kind::figure) || (is_amount(right) && terrain_.is_additive(*right.field));
    if (!phrases_[at].is(Cue::per) || !divisor || !is_noun(left)) return {};
    const auto* average = left.measure ? std::get_if<Measure::Aggregate>(&left.measure->kind) : nullptr;
    if (average && average->function > Function::sum) return scene_.unplaced(right);
    return combine(at - 1, at - 1, Op::divide);
  }

  Scene& scene_;
  const Terrain& terrain_;
  Phrases& phrases_;
  bool each_once_;
};

}  // namespace

Done read_figures(Scene& scene, Phrases& phrases, bool at_least_once) {
  return FigureReader(scene, phrases, at_least_once).run();
}

}  // namespace martlet::rules
