#include "ingest/infer/column_plan.h"

#include <algorithm>
#include <array>
#include <bit>
#include <set>

#include "base/text.h"

namespace martlet::ingest {
namespace {

using Kind = ColumnType::Kind;

// What the columns that leave no doubt say about how the file was written.
struct Habits {
  char delimiter = '\0';
  Facts marks = 0;
  Facts orders = 0;
  std::set<std::string> null_words;
};

Habits habits_of(std::span<const Column> columns, char delimiter) {
  Habits habits{delimiter, delimiter == ',' ? fact::point : 0};
  for (const Column& column : columns) {
    const Facts shared = column.evidence.shared_facts();
    const bool is_text = (shared & fact::typed) == 0 || column.evidence.first_with(fact::identifier) != nullptr;
    if (is_text || (column.declared && column.declared->kind == Kind::text)) continue;
    if (std::has_single_bit(shared & fact::number)) habits.marks |= shared & fact::number;
    if (std::has_single_bit(shared & fact::date)) habits.orders |= shared & fact::date;
    for (const ValueGroup& word : column.evidence.null_words()) habits.null_words.insert(word.value);
  }
  return habits;
}

DateOrder first_order(Facts orders) { return static_cast<DateOrder>(std::countr_zero(orders / fact::dmy)); }

std::string_view order_name(Facts orders) {
  return std::array{"dmy", "mdy", "ymd"}[static_cast<std::size_t>(first_order(orders))];
}

bool is_number(Kind kind) { return kind == Kind::integer || kind == Kind::decimal || kind == Kind::real; }
bool has_date(Kind kind) { return kind == Kind::date || kind == Kind::timestamp || kind == Kind::timestamptz; }

class Planner {
 public:
  Planner(const Column& column, std::optional<ColumnType> declared, const ReadOptions& options, const Habits& habits,
          const Remark& remark)
      : column_(column),
        declared_(declared),
        evidence_(column.evidence),
        options_(options),
        habits_(habits),
        remark_(remark) {
    plan_.name = column.name;
    plan_.time_zone = options.time_zone;
    plan_.credit_is_negative =
        any(fact::credit) && !any(fact::debit) && evidence_.first_without(fact::credit) != nullptr;
  }

  Result<ColumnPlan> plan() {
    TRY(declared_ ? follow_declared_type() : infer_type());
    choose_null_words();
    if (plan_.type.kind == Kind::text) {
      choose_trimming();
    } else {
      describe_respelling();
    }
    return plan_;
  }

 private:
  [[nodiscard]] bool any(Facts facts) const { return evidence_.first_with(facts) != nullptr; }
  [[nodiscard]] std::string about(std::string_view message) const {
    return cat("column ", excerpt(plan_.name), message);
  }
  void say(const ValueGroup& values, std::string_view message) const { remark_(values.place, about(message)); }
  [[nodiscard]] std::unexpected<Error> stop(const ValueGroup& values, std::string_view message) const {
    return bad_input(about(cat(": ", excerpt(values.value), message)), values.place);
  }

  // Each cell is held to the type as it is read.
  Status follow_declared_type() {
    plan_.type = *declared_;
    const Kind kind = plan_.type.kind;
    if (kind == Kind::text) return {};
    plan_.as_written = false;
    if (has_date(kind)) TRY(choose_date_order());
    if (is_number(kind) || any(fact::number)) TRY(choose_decimal_mark());
    if (kind == Kind::decimal && plan_.type.precision == 0)
      plan_.type = decimal_for(evidence_.range(plan_.decimal_mark));
    if (is_number(kind) && any(fact::other_unit)) {
      return stop(*evidence_.first_with(fact::other_unit), " is in another unit than the values before it");
    }
    // The type drops a unit that the column's values share. On a few, such as 5k, it may be a multiplier.
    if (is_number(kind) && any(fact::unit_word) && evidence_.count_with(fact::unit_word) * 2 < evidence_.values())
      return stop(*evidence_.first_with(fact::unit_word), " has letters after its number, which most values do not");
    return kind == Kind::timestamptz ? require_zones() : Status();
  }

  Status infer_type() {
    const Facts shared = evidence_.shared_facts();
    if ((shared & fact::number) != 0) return infer_number();
    if ((shared & fact::date) != 0) return infer_date();
    if ((shared & fact::time) != 0) plan_.type.kind = Kind::time;
    if ((shared & fact::boolean) != 0) plan_.type.kind = Kind::boolean;
    if (plan_.type.kind == Kind::text) describe_odd_values();
    return {};
  }

  Status infer_number() {
    // With no debit beside it, "Cr" on every value may be crore.
    if (stays_text_though_numeric() || evidence_.first_without(fact::credit) == nullptr) return {};
    TRY(choose_decimal_mark());
    const NumberRange& range = evidence_.range(plan_.decimal_mark);
    const ValueGroup& first = *evidence_.first_with(fact::number);
    const bool too_long = range.whole_digits + range.scale > max_decimal_digits;
    if (too_long && range.scale == 0 && !any(fact::respelled)) {
      say(first, cat(" stays text: it has numbers of more than ", max_decimal_digits, " digits"));
    } else if (too_long || any(fact::infinite)) {
      plan_.type.kind = Kind::real;
      say(too_long ? first : *evidence_.first_with(fact::infinite),
          cat(" is read as floating point, which rounds: ",
              too_long ? cat("it needs more than ", max_decimal_digits, " digits") : "it holds an infinity"));
    } else if (range.has_fraction || range.scale > 1 || any(fact::beyond_64_bits)) {
      plan_.type = decimal_for(range);
    } else {
      // Data frames write whole numbers as 12.0 once one is missing, ids included.
      plan_.type.kind = Kind::integer;
      if (range.scale > 0) {
        plan_.as_written = false;
        say(first, " is read as whole numbers: every fraction in it is .0");
      }
    }
    if (is_number(plan_.type.kind)) describe_serial_days(first);
    return {};
  }

  [[nodiscard]] bool stays_text_though_numeric() const {
    if (const ValueGroup* odd = evidence_.first_with(fact::identifier)) {
      say(*odd, cat(" stays text, to keep values such as ", excerpt(odd->value), " as they are"));
    } else if (const ValueGroup* mixed = evidence_.first_with(fact::other_unit)) {
      say(*mixed, cat(" stays text: ", excerpt(mixed->value), " is in another unit than the values before it"));
    } else if (const ValueGroup* worded = evidence_.first_with(fact::unit_word)) {
      say(*worded, cat(" stays text: ", excerpt(worded->value),
                       " has letters after its number; if they are a unit, type: decimal drops them"));
    }
    return any(fact::identifier | fact::other_unit | fact::unit_word);
  }

  void describe_serial_days(const ValueGroup& first) const {
    const auto type = serial_date_type(column_);
    if (!type) return;
    ColumnPlan as_date = plan_;
    as_date.type = *type;
    if (const auto date = as_date.respell(first.value, Cell::Origin::written)) {
      say(first, cat(" is read as numbers; if ", excerpt(first.value), " is the date ", *date,
                     ", give it type: ", type->word()));
    }
  }

  // The readings that suit every value that has one: a declared type's odd values are reported as they are met.
  [[nodiscard]] Facts viable(Facts family) const {
    Facts readings = 0;
    for (Facts reading = 1; reading <= family; reading <<= 1U) {
      if ((reading & family) != 0 && evidence_.count_with(reading) == evidence_.count_with(family)) readings |= reading;
    }
    return readings;
  }

  Status choose_decimal_mark() {
    Facts marks = viable(fact::number);
    const ValueGroup* doubt = evidence_.first_with(fact::ambiguous);
    if (options_.decimal_mark) {
      const Facts chosen = fact_of(*options_.decimal_mark);
      if (marks != 0 && (marks & chosen) == 0) return contradicts(chosen, "decimal");
      marks = chosen;
    } else if (marks == fact::number && doubt != nullptr) {
      marks = TRY(settle_decimal_mark(*doubt));
    }
    plan_.decimal_mark = marks == fact::comma ? ',' : '.';
    if (marks == fact::comma && doubt != nullptr) plan_.as_written = false;
    return {};
  }

  // Semicolons are the delimiter of those who write decimal commas, so there even a plain 1.234 is in doubt.
  [[nodiscard]] Result<Facts> settle_decimal_mark(const ValueGroup& doubt) const {
    if (std::has_single_bit(habits_.marks)) return habits_.marks;
    const std::string cure = how_to_set("decimal", "point", "comma");
    if (habits_.marks != 0 || habits_.delimiter == ';' || any(fact::respelled)) {
      return stop(doubt, cat(" could have a decimal mark or a thousands separator; ", cure));
    }
    say(doubt, cat(": the point in ", excerpt(doubt.value), " is read as a decimal point; if it is not, ",
                   how_to_set("decimal", "comma")));
    return fact::point;
  }

  [[nodiscard]] std::unexpected<Error> contradicts(Facts chosen, std::string_view setting) const {
    return stop(*evidence_.first_without(chosen),
                cat(" does not fit the setting ", setting,
                    "; change it under this table's file:, or give the column type: text"));
  }

  Status infer_date() {
    TRY(choose_date_order());
    plan_.type.kind = any(fact::zoned) ? Kind::timestamptz : any(fact::has_time) ? Kind::timestamp : Kind::date;
    return any(fact::zoned) ? require_zones() : Status();
  }

  Status choose_date_order() {
    Facts orders = viable(fact::date);
    const ValueGroup* doubt = evidence_.first_with(fact::ambiguous);
    if (options_.date_order) {
      const Facts chosen = fact_of(*options_.date_order);
      if (orders != 0 && (orders & chosen) == 0) return contradicts(chosen, "date_order");
      orders = chosen;
    } else if (std::popcount(orders) > 1 && doubt != nullptr && (doubt->facts & fact::date) != 0) {
      if (!std::has_single_bit(habits_.orders) || (orders & habits_.orders) == 0) {
        return stop(*doubt, cat(" does not show which part is the day, nor does any other value; ",
                                how_to_set("date_order", order_name(orders), order_name(orders & (orders - 1)))));
      }
      orders = habits_.orders;
    }
    if (orders != 0) plan_.date_order = first_order(orders);
    return {};
  }

  Status require_zones() {
    const ValueGroup* local = evidence_.first_without(fact::zoned);
    if (local == nullptr) return {};
    plan_.as_written = false;
    if (!plan_.time_zone.empty()) return {};
    return stop(*local, cat(" has no offset from UTC, which this column needs; ", how_to_set("time_zone", "ZONE")));
  }

  void describe_odd_values() const {
    const auto by_count = [&](Facts reading) { return evidence_.count_with(reading); };
    const Facts best = std::ranges::max(
        {fact::point, fact::comma, fact::dmy, fact::mdy, fact::ymd, fact::time, fact::boolean}, {}, by_count);
    const std::int64_t odd = evidence_.values() - by_count(best);
    if (odd == 0 || odd * 2 > evidence_.values() || any(fact::identifier)) return;
    const std::string_view kind = (best & fact::number) != 0 ? "a number"
                                  : (best & fact::date) != 0 ? "a date"
                                  : best == fact::time       ? "a time"
                                                             : "true or false";
    const ValueGroup& first = *evidence_.first_without(best);
    const bool heads_column = odd == 1 && &first == evidence_.first() && !evidence_.has_json_strings();
    const std::string cure = heads_column ? "if this row is the header, " + how_to_set("header", cat(first.place.line))
                                          : "if it means no value, " + how_to_set("nulls", "WORD");
    say(first, cat(" stays text: ", excerpt(first.value), " is not ", kind, " like the rest (", odd, " of ",
                   counted(evidence_.values(), "value"), "); mend it, or ", cure));
  }

  // Among text, a word is null only where it cannot well be meant: None is a choice, Na an element, NA Namibia.
  [[nodiscard]] bool is_null_among_text(const ValueGroup& word) const {
    constexpr auto markers = std::to_array<std::string_view>(
        {"NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "(null)", "\\N", "NaN", "nan"});
    if (options_.null_words) return true;
    if (evidence_.has_json_strings() || declared_) return false;
    if (word.value == "NA" && any(fact::region_code)) return false;
    if (habits_.null_words.contains(word.value) && !evidence_.has_blanks()) return true;
    return std::ranges::contains(markers, word.value);
  }

  void choose_null_words() {
    const bool is_text = plan_.type.kind == Kind::text;
    for (const ValueGroup& word : evidence_.null_words()) {
      if (is_text && !is_null_among_text(word)) continue;
      plan_.null_words.push_back(word.value);
      plan_.as_written = false;
      if (options_.null_words) continue;
      say(word, cat(": read ", excerpt(word.value), " as null in ", counted(word.count, "row"),
                    is_text ? "; if it is a value, " + how_to_set("nulls", "none") : ""));
    }
  }

  // A stray space would split one category in two. In prose, and in the pipe-delimited files that databases write,
  // spaces are part of the value unless they line the column up.
  void choose_trimming() {
    constexpr std::int64_t prose_bytes = 20;
    const ValueGroup* padded = evidence_.first_with(fact::padded);
    const bool meant = habits_.delimiter == '|' || evidence_.bytes() > prose_bytes * evidence_.values();
    const bool aligned = evidence_.count_with(fact::aligned) * 2 > evidence_.values();
    const bool padded_word = std::ranges::any_of(
        evidence_.null_words(), [](const ValueGroup& word) { return (word.facts & fact::padded) != 0; });
    if (evidence_.has_json_strings() || (padded == nullptr && !padded_word && !evidence_.has_written_blanks())) return;
    plan_.trim = options_.trim_spaces.value_or(aligned || !meant);
    if (!plan_.trim || padded == nullptr || options_.trim_spaces) return;
    say(*padded, cat(": trimmed the spaces around ", counted(evidence_.count_with(fact::padded), "value"),
                     "; to keep them, ", how_to_set("spaces", "keep")));
  }

  void describe_respelling() {
    if (any(fact::respelled | fact::padded) || evidence_.has_written_blanks()) plan_.as_written = false;
    if (declared_ || any(fact::infinite)) return;
    const ValueGroup* example = evidence_.first_with(plan_.as_written ? 0 : fact::ambiguous);
    if (example == nullptr)
      example = evidence_.first_with(fact::respelled | (is_number(plan_.type.kind) ? fact::json_string : 0));
    if (example == nullptr) return;
    const auto value = plan_.respell(example->value, Cell::Origin::written);
    if (value) say(*example, cat(": read values such as ", excerpt(example->value), " as ", *value));
  }

  const Column& column_;
  std::optional<ColumnType> declared_;
  const Evidence& evidence_;
  const ReadOptions& options_;
  const Habits& habits_;
  const Remark& remark_;
  ColumnPlan plan_;
};

// A type that only says what the values show anyway must not cost the quick way of loading them.
Result<ColumnPlan> plan_column(const Column& column, const ReadOptions& options, const Habits& habits,
                               const Remark& remark) {
  ColumnPlan plan = TRY(Planner(column, column.declared, options, habits, remark).plan());
  if (!column.declared) return plan;
  const Remark silence = say_nothing;
  const auto inferred = Planner(column, std::nullopt, options, habits, silence).plan();
  ColumnPlan quick = plan;
  quick.as_written = true;
  return inferred && *inferred == quick ? quick : plan;
}

}  // namespace

// DuckDB computes fastest within 18 digits, but a long fraction would leave a product no room there.
ColumnType decimal_for(const NumberRange& range) {
  constexpr int narrow_digits = 18;
  constexpr int narrow_scale = 6;
  const bool narrow = range.whole_digits + range.scale <= narrow_digits && range.scale <= narrow_scale;
  return {Kind::decimal, narrow ? narrow_digits : max_decimal_digits, std::min(range.scale, max_decimal_digits)};
}

std::optional<ColumnType> serial_date_type(const Column& column) {
  constexpr auto date_words = std::to_array<std::string_view>(
      {"date", "datum", "fecha", "dob", "birthdate", "birthday", "datetime", "timestamp"});
  constexpr auto vague_words = std::to_array<std::string_view>({"day", "week", "month", "period", "at", "on", "dt"});
  constexpr auto amount_words = std::to_array<std::string_view>({"to", "per", "by", "a"});  // as in "paid to date"
  const auto words = name_words(column.name);
  if (words.empty() || (words.size() > 1 && std::ranges::contains(amount_words, words[words.size() - 2])))
    return std::nullopt;
  const bool is_plain =
      std::ranges::contains(date_words, words.back()) ||
      (std::ranges::contains(date_words, words.front()) && words.back() != "id" && words.back() != "key");
  if (!is_plain && !std::ranges::contains(vague_words, words.back())) return std::nullopt;

  const Evidence& evidence = column.evidence;
  const NumberRange& range =
      evidence.range(evidence.count_with(fact::point) < evidence.count_with(fact::comma) ? ',' : '.');
  const auto [earliest, latest] =
      is_plain ? std::pair(10'000, 73'050) : std::pair(32'874, 51'136);  // 1927-2099, 1990-2039
  if (evidence.first_with(fact::number) == nullptr || evidence.first_without(fact::number | fact::date) != nullptr ||
      evidence.first_with(fact::identifier | fact::zoned | fact::infinite) != nullptr || !evidence.unit().empty() ||
      range.lowest < earliest || range.highest > latest)
    return std::nullopt;
  return ColumnType{range.has_fraction || evidence.first_with(fact::has_time) != nullptr ? Kind::timestamp
                                                                                         : Kind::date};
}

bool holds_terse_dates(const Column& column) {
  constexpr auto day_words = std::to_array<std::string_view>({"date", "day", "dt", "datum", "fecha", "period", "week"});
  const auto words = name_words(column.name);
  const Facts shared = column.evidence.shared_facts();
  if (words.empty() || words.back() == "id" || words.back() == "key") return false;
  // Jan-24 may also be the 24th of January.
  if ((shared & fact::month) != 0) {
    return std::ranges::contains(words, "month") || words.back() == "period" ||
           column.evidence.first()->value.find_first_of(" -") + 5 == column.evidence.first()->value.size();
  }
  const NumberRange& range = column.evidence.range('.');
  return (shared & fact::digit_date) != 0 && range.lowest > 19'000'000 && range.highest < 21'000'000 &&
         (std::ranges::contains(day_words, words.back()) || words.front() == "date");
}

Result<std::vector<ColumnPlan>> plan_columns(std::span<const Column> columns, const ReadOptions& options,
                                             char delimiter, const Remark& remark) {
  const Habits habits = habits_of(columns, delimiter);
  std::vector<ColumnPlan> plans;
  for (const Column& column : columns) plans.push_back(TRY(plan_column(column, options, habits, remark)));
  return plans;
}

}  // namespace martlet::ingest
