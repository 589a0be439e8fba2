#include "ingest/infer/evidence.h"

#include <algorithm>

#include "base/text.h"
#include "ingest/infer/moments.h"

namespace martlet::ingest {
namespace {

constexpr auto usual_null_words = std::to_array<std::string_view>(
    {"NA",      "N/A",     "N.A.",  "#N/A",    "#NA",   "<NA>",   "NULL", "(null)", "\\N", "NaN",
     "NaT",     "None",    "nil",   "missing", "-",     "--",     "–",    "—",      "?",   ".",
     "#DIV/0!", "#VALUE!", "#REF!", "#NAME?",  "#NUM!", "#NULL!", "..",   "...",    ":"});
// MySQL's way of writing that there is no date.
constexpr std::string_view zero_time = "0000-00-00 00:00:00";

bool is_region_code(std::string_view text) {
  const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  if (text.size() == 2) return is_capital(text[0]) && is_capital(text[1]);
  return text == "EMEA" || text == "APAC" || text == "LATAM";
}

Facts padding_facts(std::string_view written, std::string_view text) {
  if (written.size() == text.size()) return 0;
  const bool aligned = written.data() != text.data() || written.size() > text.size() + 1;
  return fact::padded | (aligned ? fact::aligned : 0);
}

template <class Matches>
const ValueGroup* first_of(const std::vector<ValueGroup>& groups, Matches matches) {
  const auto found = std::ranges::find_if(groups, matches);
  return found == groups.end() ? nullptr : &*found;
}

}  // namespace

bool may_mean_null(std::string_view text, const ReadOptions& options) {
  if (options.null_words) return std::ranges::contains(*options.null_words, text);
  constexpr std::size_t longest_word = 7;
  if (text.size() > longest_word) return text == zero_time || text == zero_time.substr(0, zero_time.find(' '));
  if (text.empty() || is_digit(text.front()) ||
      !std::string_view("n#<(\\m-?.:\xE2").contains(ascii_lower(text.front())))
    return false;
  return std::ranges::any_of(usual_null_words, [&](std::string_view word) { return iequals(word, text); });
}

Facts readings_of(const Cell& cell, const ReadOptions& options) {
  Evidence evidence(options);
  evidence.add(cell, {}, 0);
  const Facts facts = evidence.shared_facts();
  return (facts & fact::unit_word) != 0 ? 0 : facts & fact::typed;
}

void Evidence::add(const Cell& cell, const std::string& file, std::int64_t line) {
  const std::string_view text = unpadded(cell.text);
  const bool is_string = cell.origin == Cell::Origin::string;
  has_json_strings_ = has_json_strings_ || is_string;
  if (text.empty()) {
    has_blanks_ = true;
    has_written_blanks_ = has_written_blanks_ || is_string || !cell.text.empty();
    return;
  }
  Facts facts = is_string ? fact::json_string : padding_facts(cell.text, text);
  if (may_mean_null(text, *options_)) {
    auto word = std::ranges::find(null_words_, text, &ValueGroup::value);
    if (word == null_words_.end()) word = null_words_.insert(word, {facts, 0, std::string(text), place_at(file, line)});
    ++word->count;
    return;
  }
  facts |= examine(text, cell.origin);
  ++values_;
  bytes_ += std::ssize(text);
  for (ValueGroup& group : groups_) {
    if (group.facts != facts) continue;
    ++group.count;
    return;
  }
  groups_.push_back({facts, 1, std::string(text), place_at(file, line)});
}

Facts Evidence::examine(std::string_view text, Cell::Origin origin) {
  // By now the column is text, and not for the sake of a few odd values.
  constexpr std::int64_t enough_text = 200;
  if (untyped_values_ < enough_text || untyped_values_ * 2 < values_) {
    if (const Facts facts = examine_number(text, origin)) return facts;
    if (iequals(text, "true") || iequals(text, "false")) return fact::boolean;
    if (const Facts facts = examine_moment(text)) return facts;
    if (const Facts facts = examine_written_number(text, origin)) return facts;
    if (language::is_infinity(text)) return fact::number | fact::infinite | fact::respelled;
  }
  if (untyped_values_ == 0 && read_month(text)) return fact::month;
  ++untyped_values_;
  has_no_break_spaces_ = has_no_break_spaces_ || has_no_break_space(text);
  return is_region_code(text) ? fact::region_code : 0;
}

// Plain digits, which most numbers are.
Facts Evidence::examine_number(std::string_view text, Cell::Origin origin) {
  const auto number = language::measure_number(text);
  if (!number) return 0;
  if (number->whole_digits == 8 && read_digit_date(text))
    return record_number(text, *number, fact::number) | fact::digit_date;
  if (number->scale == 0 || origin == Cell::Origin::number) return record_number(text, *number, fact::number);
  const Facts facts = record_number(text, *number, fact::point);
  if (number->scale != 3 || number->whole_digits > 3 || text[text.front() == '-' ? 1 : 0] == '0') return facts;
  // 1.234 may be a thousand and more.
  const language::PlainNumber grouped{.whole_digits = number->whole_digits + 3, .estimate = number->estimate * 1000};
  return facts | record_number(text, grouped, fact::comma) | fact::ambiguous;
}

Facts Evidence::examine_written_number(std::string_view text, Cell::Origin origin) {
  constexpr std::size_t shortest_phone_number = 9;
  const bool is_phone =
      text.size() >= shortest_phone_number && text.front() == '+' && !text.contains('.') && !text.contains(',');
  Facts facts = 0;
  std::string with_point;
  for (const char mark : {'.', ','}) {
    const auto number = language::read_number(text, origin == Cell::Origin::number ? '.' : mark);
    if (!number) continue;
    facts |= record_number(number->plain, *language::measure_number(number->plain), fact_of(mark)) | fact::respelled;
    if (unit_.empty()) unit_ = number->unit;
    if (!number->unit.empty() && number->unit != unit_) facts |= fact::other_unit;
    if (number->unit_is_word) facts |= fact::unit_word;
    if (number->side == language::WrittenNumber::Side::credit) facts |= fact::credit;
    if (number->side == language::WrittenNumber::Side::debit) facts |= fact::debit;
    if (is_phone) facts |= fact::identifier;
    if (!with_point.empty() && with_point != number->plain) facts |= fact::ambiguous;
    with_point = number->plain;
  }
  return facts;
}

Facts Evidence::record_number(std::string_view plain, const language::PlainNumber& number, Facts marks) {
  for (std::size_t index = 0; index < ranges_.size(); ++index) {
    if ((marks & (fact::point << index)) == 0) continue;
    NumberRange& range = ranges_[index];
    range.whole_digits = std::max(range.whole_digits, number.whole_digits);
    range.scale = std::max(range.scale, number.scale);
    range.has_fraction = range.has_fraction || number.has_fraction;
    range.estimated_sum += number.estimate;
    range.lowest = std::min(range.lowest, number.estimate);
    range.highest = std::max(range.highest, number.estimate);
  }
  constexpr int digits_that_always_fit = 18;
  const bool too_wide =
      number.whole_digits > digits_that_always_fit && !parse_integer(plain.substr(0, plain.find('.')));
  return marks | (number.leading_zero ? fact::identifier : 0) | (too_wide ? fact::beyond_64_bits : 0);
}

void Evidence::record_offset(const Timestamp& time) {
  const auto known =
      std::ranges::find(offsets_, time.offset_seconds, [](const auto& times) { return times.first.offset_seconds; });
  if (known == offsets_.end()) {
    offsets_.emplace_back(time, time);
  } else {
    known->first.micros = std::min(known->first.micros, time.micros);
    known->second.micros = std::max(known->second.micros, time.micros);
  }
}

Facts Evidence::examine_moment(std::string_view text) {
  const auto moment = read_moment(text);
  if (!moment) return 0;
  Facts facts = moment->standard ? 0 : fact::respelled;
  if (moment->shape == Moment::Shape::no_date) return facts | fact::time;
  facts |= (moment->micros ? fact::has_time : 0) | (moment->offset_seconds ? fact::zoned : 0);
  const auto note_offset = [&](Date date) {
    if (moment->offset_seconds && (facts & fact::ambiguous) == 0)
      record_offset({date.days * micros_per_day + moment->micros.value_or(0), moment->offset_seconds});
  };
  if (moment->shape == Moment::Shape::settled) {
    const auto date = moment->date(DateOrder::ymd);
    if (date) note_offset(*date);
    return date ? facts | fact::date : 0;
  }
  std::optional<Date> earlier;
  for (const DateOrder order : {DateOrder::dmy, DateOrder::mdy, DateOrder::ymd}) {
    // Nearly every 31/01/24 could be in 2031, but only those who write dashes put a short year first.
    if (order == DateOrder::ymd && moment->separator != '-' && options_->date_order != order) continue;
    const auto date = moment->date(order);
    if (!date) continue;
    facts |= fact_of(order) | (earlier && earlier != date ? fact::ambiguous : 0);
    earlier = date;
  }
  if (earlier) note_offset(*earlier);
  return earlier ? facts : 0;
}

std::int64_t Evidence::count_with(Facts any) const {
  std::int64_t count = 0;
  for (const ValueGroup& group : groups_) count += (group.facts & any) != 0 ? group.count : 0;
  return count;
}

const ValueGroup* Evidence::first_with(Facts any) const {
  return first_of(groups_, [&](const ValueGroup& group) { return (group.facts & any) != 0; });
}

const ValueGroup* Evidence::first_without(Facts any) const {
  return first_of(groups_, [&](const ValueGroup& group) { return (group.facts & any) == 0; });
}

Facts Evidence::shared_facts() const {
  Facts shared = groups_.empty() ? 0 : ~Facts{0};
  for (const ValueGroup& group : groups_) shared &= group.facts;
  return shared;
}

}  // namespace martlet::ingest
