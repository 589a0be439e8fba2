// Reads figures in digits and in words, with what the words around them say of unit, sign and precision.
#include "agent/checks/claims.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "english/lexicon/words.h"
#include "tools/prose.h"

namespace martlet::agent {
namespace {

namespace lexicon = english::words;
using tools::is_among;
using tools::Numeral;
using tools::word_after;
using tools::word_before;
using Unit = StatedNumber::Unit;

constexpr double widest_rounding = 0.1;  // of the figure: "1 million" does not stand for 1.4
constexpr std::size_t longest_sentence = 400;

struct Word {
  std::size_t at = 0;
  std::string_view text;
};

std::vector<Word> words_in(std::string_view text) {
  std::vector<Word> words;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t start = at;
    while (at < text.size() && tools::is_word_character(text[at])) ++at;
    if (at > start) words.push_back({start, text.substr(start, at - start)});
  }
  return words;
}

std::string_view past(std::string_view text, std::string_view word) {
  return text.substr(text.find(word) + word.size());
}

bool tells_of_a_fall(std::string_view before, std::string_view after) {
  before = before.substr(before.size() - std::min(before.size(), longest_sentence));
  if (const auto stop = before.rfind(". "); stop != std::string_view::npos) before.remove_prefix(stop);
  after = after.substr(0, std::min(after.find(". "), longest_sentence));
  const auto is_fall = [](const Word& word) {
    return is_among(word.text,
                    " loss losses lost down fell fall fallen falling drop dropped decline declined decrease decreased"
                    " less lower fewer below under short shortfall deficit shrank negative minus overdrawn outflow ");
  };
  return std::ranges::any_of(words_in(before), is_fall) || std::ranges::any_of(words_in(after), is_fall);
}

bool is_hedged(std::string_view lead) {
  return trim(lead).ends_with('~') ||
         is_among(word_before(lead), " about around roughly nearly almost approximately some over under than ");
}

Unit unit_of(std::string_view before, std::string_view after) {
  const std::string next = word_after(after);
  if (trim(after).starts_with('%') || trim(after).starts_with("per cent") || is_among(next, " percent percentage pct "))
    return Unit::percent;
  if (lexicon::form("money", next) == "minor" || next == "minor") return Unit::minor;
  if (lexicon::form("money", next) || lexicon::form("money", word_before(before)).value_or("minor") != "minor")
    return Unit::money;
  return next == "x" ? Unit::times : Unit::none;
}

// Takes in the magnitudes and the unit that follow a number.
StatedNumber completed(StatedNumber figure, std::string_view before, std::string_view after) {
  for (std::string next = word_after(after); const auto places = lexicon::number_form("magnitude", next);
       next = word_after(after)) {
    figure.value *= std::pow(10, *places);
    figure.slack = std::min(figure.slack * std::pow(10, *places), figure.value * widest_rounding);
    figure.may_be_year = false;
    figure.written += cat(' ', next);
    after = past(after, next);
  }
  if (figure.unit == Unit::none) figure.unit = unit_of(before, after);
  if (word_after(after) == "pm" && figure.value < 12) figure.value += 12;
  if (is_among(word_before(before), " minus negative ")) figure.value = -figure.value;
  figure.may_be_year &= figure.unit == Unit::none;
  figure.is_place |= is_among(word_before(before), " top bottom first ") || before.ends_with('#');
  figure.falls = tells_of_a_fall(before, after);
  return figure;
}

// Zeros at the end are rounding where the text says so, or in such as "1,200".
double slack_of(const Numeral& numeral, bool hedged) {
  const Decimal number = numeral.magnitude();
  const std::string& digits = number.text;
  if (const auto point = digits.find('.'); point != std::string::npos)
    return 0.5 * std::pow(10, -static_cast<double>(digits.size() - point - 1));
  const std::size_t significant = digits.find_last_not_of('0') + 1;
  const std::size_t zeros = digits.size() - significant;
  if (!hedged && (zeros < 2 || significant < 2)) return 0.5;
  return std::max(0.5, std::min(0.5 * std::pow(10, zeros), to_double(number).value_or(0) * widest_rounding));
}

bool is_ordinal(const Numeral& numeral) {
  return !numeral.after.starts_with(' ') && is_among(word_after(numeral.after), " st nd rd th ");
}

bool is_year(const Numeral& numeral) {
  return numeral.written.size() == 4 && !numeral.written.contains('.') && numeral.written >= "1900" &&
         numeral.written <= "2100" && numeral.currency_size() == 0;
}

StatedNumber figure_of(const Numeral& numeral) {
  const std::string_view lead = numeral.before.substr(0, numeral.before.size() - numeral.currency_size());
  const bool opens_item = (lead.empty() || lead.ends_with('\n')) && numeral.after.starts_with(". ");
  // ".5" is a half, where "No.5" is not.
  const bool is_fraction = lead.ends_with(" .") || lead == ".";
  const double scale = is_fraction ? std::pow(10, -static_cast<double>(numeral.written.size())) : 1;
  StatedNumber figure = completed({.written = std::string(numeral.written),
                                   .value = to_double(numeral.magnitude()).value_or(HUGE_VAL) * scale,
                                   .slack = slack_of(numeral, is_hedged(lead)) * scale,
                                   .unit = numeral.currency_size() > 0 ? Unit::money : Unit::none,
                                   .may_be_year = is_year(numeral),
                                   .is_place = is_ordinal(numeral) || opens_item},
                                  lead, numeral.after);
  if (numeral.is_negative() || numeral.before.ends_with("$-")) figure.value = -std::abs(figure.value);
  return figure;
}

// The numerals of a text, from which dates are taken first.
class Digits {
 public:
  explicit Digits(std::string_view text) : numerals_(tools::numerals_in(text)) {}

  void read(Claims& claims) {
    while (at_ < numerals_.size()) {
      if (take_iso_date(claims) || take_date_in_words(claims)) continue;
      const Numeral& numeral = numerals_[at_++];
      const bool on_the_hour = numeral.written == "00" && numeral.before.ends_with(':');
      if (!on_the_hour) claims.figures.push_back(figure_of(numeral));
    }
  }

 private:
  [[nodiscard]] int whole(std::size_t at) const {
    return at < numerals_.size() && numerals_[at].written.size() <= 4
               ? static_cast<int>(parse_integer(numerals_[at].written).value_or(0))
               : 0;
  }
  // What stands between a numeral and the next.
  [[nodiscard]] std::string_view gap(std::size_t at) const {
    if (at + 1 >= numerals_.size()) return "(none)";
    return numerals_[at + 1].before.substr(numerals_[at].before.size() + numerals_[at].written.size());
  }
  [[nodiscard]] bool is_day(std::size_t at) const {
    return whole(at) >= 1 && whole(at) <= 31 && numerals_[at].currency_size() == 0 && !numerals_[at].is_percent();
  }

  bool take_iso_date(Claims& claims) {
    if (!is_year(numerals_[at_]) || gap(at_) != "-" || whole(at_ + 1) < 1 || whole(at_ + 1) > 12) return false;
    const bool has_day = gap(at_ + 1) == "-" && is_day(at_ + 2);
    const std::size_t last = at_ + (has_day ? 2 : 1);
    claims.days.push_back({cat(numerals_[last].before.substr(numerals_[at_].before.size()), numerals_[last].written),
                           whole(at_), whole(at_ + 1), has_day ? whole(last) : 0});
    at_ = last + 1;
    return true;
  }

  // The month that stands beside this numeral. In "3 may be dropped" there is none.
  [[nodiscard]] std::string month_beside(const Numeral& numeral) const {
    std::string_view after = is_ordinal(numeral) ? numeral.after.substr(2) : numeral.after;
    if (word_after(after) == "of") after = past(after, "of");
    std::string next = word_after(after);
    const bool is_verb = next == "may" && !is_among(word_after(past(after, next)), "  and to was ");
    if (lexicon::form("month", next) && !is_verb && is_day(at_)) return next;
    const std::string previous = word_before(numeral.before);
    // "In March 12 guests came" has a count.
    const bool counts = !is_year(numeral) && !is_ordinal(numeral) && next.size() > 3 && next.ends_with('s');
    return lexicon::form("month", previous) && !counts ? previous : "";
  }

  bool take_date_in_words(Claims& claims) {
    const Numeral& numeral = numerals_[at_];
    const std::string name = is_day(at_) || is_year(numeral) ? month_beside(numeral) : "";
    if (name.empty()) return false;
    const std::size_t first = claims.days.size();
    const auto add = [&] {
      const bool year = is_year(numerals_[at_]);
      claims.days.push_back({cat(name, ' ', numerals_[at_].written), year ? whole(at_) : 0,
                             *lexicon::number_form("month", name), year ? 0 : whole(at_)});
    };
    add();
    if (!is_year(numeral) && (gap(at_) == "-" || gap(at_) == " to ") && is_day(at_ + 1) &&
        !lexicon::form("month", word_after(numerals_[at_ + 1].after))) {
      ++at_;
      add();
    }
    const auto ties = [&](const Word& word) { return word.text == name || is_among(word.text, " st nd rd th of "); };
    if (!is_year(numeral) && std::ranges::all_of(words_in(gap(at_)), ties) && is_year(numerals_[at_ + 1])) {
      ++at_;
      for (std::size_t day = first; day < claims.days.size(); ++day) claims.days[day].year = whole(at_);
    }
    ++at_;
    return true;
  }

  std::vector<Numeral> numerals_;
  std::size_t at_ = 0;
};

// "By a third" and "a quarter of", but not "a third dish" or "once a quarter".
std::optional<double> part_of(std::string_view word, std::string_view before, std::string_view after) {
  if (!is_among(word, " third quarter fifth tenth ") || !is_among(word_before(before), " a one ")) return std::nullopt;
  if (!before.ends_with("by a ") && !is_among(word_after(after), " of more less fewer higher lower "))
    return std::nullopt;
  if (word == "third") return 1.0 / 3;
  if (word == "quarter") return 0.25;
  return word == "fifth" ? 0.2 : 0.1;
}

std::optional<double> multiple_of(std::string_view word, std::string_view before, std::string_view after) {
  if (const auto part = part_of(word, before, after)) return part;
  if (word.ends_with("fold")) {
    if (const auto times = lexicon::number_form("number", word.substr(0, word.size() - 4))) return *times;
  }
  if (is_among(word, " twice double doubled ")) return 2;
  if (is_among(word, " thrice triple tripled ")) return 3;
  if (word == "quadrupled") return 4;
  const bool is_period = is_among(word_before(before), " first second last latter each ");
  return is_among(word, " half halved ") && !is_period ? std::optional(0.5) : std::nullopt;
}

// "Two hundred and five", "a dozen", "a million". Moves `at` to its last word.
std::optional<double> take_number_words(const std::vector<Word>& words, std::size_t& at, std::string_view text) {
  double total = 0, part = 0;
  const std::size_t first = at;
  for (std::size_t next = first; next < words.size(); ++next) {
    const std::string_view word = words[next].text;
    if (next > first && word == "and" && words[at].text == "hundred") continue;
    if (next > first && text.substr(words[next - 1].at, words[next].at - words[next - 1].at).contains(',')) break;
    if (const auto number = lexicon::number_form("number", word)) {
      part += *number;
    } else if (word == "hundred") {
      part = std::max(part, 1.0) * 100;
    } else if (is_among(word, " thousand million billion ")) {
      total += std::max(std::exchange(part, 0), 1.0) * std::pow(10, *lexicon::number_form("magnitude", word));
    } else {
      if (next == first) return std::nullopt;
      break;
    }
    at = next;
  }
  return total + part;
}

bool is_code(std::string_view word) {
  const bool is_period = is_among(word, " q1 q2 q3 q4 h1 h2 ");
  return !is_digit(word[0]) && std::ranges::any_of(word, is_digit) && !is_period;
}

void read_words(std::string_view text, Claims& claims) {
  const std::vector<Word> words = words_in(text);
  for (std::size_t at = 0; at < words.size(); ++at) {
    const Word word = words[at];
    const std::string_view before = text.substr(0, word.at);
    if (is_code(word.text)) claims.codes.emplace_back(word.text);
    if (const auto times = multiple_of(word.text, before, text.substr(word.at + word.text.size())))
      claims.figures.push_back({std::string(word.text), *times, *times * widest_rounding, Unit::times});
    if (at > 0 && is_digit(words[at - 1].text.back()) && lexicon::form("magnitude", word.text)) continue;
    const auto number = take_number_words(words, at, text);
    if (!number) continue;
    const std::size_t end = words[at].at + words[at].text.size();
    const bool is_round = lexicon::form("magnitude", words[at].text) && is_hedged(before);
    const StatedNumber figure = completed(
        {std::string(text.substr(word.at, end - word.at)), *number, is_round ? *number * widest_rounding : 0.5}, before,
        text.substr(end));
    // "The one that sells best" counts nothing.
    if (figure.written != "one" || figure.unit != Unit::none) claims.figures.push_back(figure);
  }
}

}  // namespace

Claims claims_in(std::string_view folded_text) {
  Claims claims;
  Digits(folded_text).read(claims);
  read_words(folded_text, claims);
  return claims;
}

}  // namespace martlet::agent
