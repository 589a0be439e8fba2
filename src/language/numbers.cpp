#include "language/numbers.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "base/value.h"

namespace martlet::language {
namespace {

// Where one begins another, the longer is first.
constexpr auto currencies = std::to_array<std::string_view>(
    {"US$", "CA$", "AU$", "NZ$", "HK$", "MX$", "R$",  "C$",  "A$",  "S$",  "$",   "€",   "£",   "¥",   "￥",  "₹",
     "₩",   "₽",   "₺",   "₪",   "₫",   "₱",   "₦",   "₴",   "฿",   "zł",  "Kč",  "kr.", "kr",  "USD", "EUR", "GBP",
     "CAD", "AUD", "NZD", "CHF", "JPY", "CNY", "INR", "BRL", "MXN", "SEK", "NOK", "DKK", "PLN", "CZK", "ZAR"});
constexpr auto minus_signs = std::to_array<std::string_view>({"-", "\u2212", "\u2013"});
constexpr auto group_marks =
    std::to_array<std::string_view>({",", ".", " ", "'", "’", no_break_space, "\u202f", "\u2009"});

std::string_view take_one_of(std::string_view& text, std::span<const std::string_view> choices) {
  const auto found = std::ranges::find_if(choices, [&](std::string_view choice) { return text.starts_with(choice); });
  if (found == choices.end()) return {};
  text.remove_prefix(found->size());
  return *found;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

// East Asian keyboards type full-width forms: U+FF01 to U+FF3F stand for "!" to "_".
std::string narrowed(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool wide = text.substr(at).starts_with("\xEF\xBC") && at + 2 < text.size();
    if (wide) at += 2;
    out += wide ? static_cast<char>((text[at] & 0x3F) + ' ') : text[at];
  }
  return out;
}

class NumberReader {
 public:
  NumberReader(std::string_view text, char decimal_mark) : rest_(text), decimal_mark_(decimal_mark) {}

  std::optional<WrittenNumber> read() {
    prefix();
    // A spreadsheet's Accounting format writes zero as a dash beside the currency.
    if (rest_.empty() && !number_.unit.empty() && signs_ == 1 && negative_ && !in_brackets_)
      return WrittenNumber{"0", number_.unit};
    if (!whole_part() || !fraction() || !exponent()) return std::nullopt;
    suffix();
    if (!rest_.empty() || signs_ > 1 || in_brackets_) return std::nullopt;
    if (number_.unit == "%") number_.plain = Decimal::parse(number_.plain)->shifted(-2).text;
    if (negative_) number_.plain.insert(0, 1, '-');
    return number_;
  }

 private:
  bool take(char letter) {
    if (!rest_.starts_with(letter)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool take_sign() {
    const bool minus = !take_one_of(rest_, minus_signs).empty();
    negative_ = negative_ || minus;
    signs_ += minus ? 1 : 0;
    return minus;
  }

  bool take_currency() {
    if (!number_.unit.empty()) return false;
    std::string_view after = rest_;
    const std::string_view currency = take_one_of(after, currencies);
    // EUR12 and USD-1 are codes, and "krill" is a word.
    const bool ends_in_letter = !currency.empty() && is_ascii_letter(currency.back());
    if (currency.empty() || (ends_in_letter && !after.empty() && unpadded(after) == after && after != ")"))
      return false;
    number_.unit = currency;
    rest_ = after;
    return true;
  }

  bool take_opening_bracket() {
    if (!take('(')) return false;
    in_brackets_ = negative_ = true;
    ++signs_;
    return true;
  }

  void prefix() {
    if (take('+')) ++signs_;
    while (take_sign() || take_currency() || take_opening_bracket()) rest_ = unpadded(rest_);
  }

  // Groups of three, or of two before the last as in India, all with one mark.
  bool whole_part() {
    number_.plain = take_digits(rest_);
    if (number_.plain.empty() || number_.plain.size() > 3 || number_.plain.front() == '0') return true;
    std::string_view first_mark;
    std::size_t group_size = 3;
    while (!rest_.starts_with(decimal_mark_)) {
      std::string_view after = rest_;
      const std::string_view mark = take_one_of(after, group_marks);
      const std::string_view group = take_digits(after);
      if (mark.empty() || group.empty()) break;
      const bool indian = mark == "," && group.size() == 2 && (first_mark.empty() || group_size == 2);
      if ((group.size() != 3 && !indian) || (!first_mark.empty() && mark != first_mark)) return false;
      first_mark = mark;
      group_size = group.size();
      number_.plain += group;
      rest_ = after;
    }
    return group_size == 3;
  }

  bool fraction() {
    if (!take(decimal_mark_)) return !number_.plain.empty();
    const std::string_view digits = take_digits(rest_);
    number_.plain = cat(number_.plain.empty() ? "0" : number_.plain, '.', digits);
    return !digits.empty();
  }

  // 12E3 is more often a code than a number, so a capital E needs a point or a sign with it.
  bool exponent() {
    std::string_view after = rest_;
    if (after.empty() || ascii_lower(after.front()) != 'e') return true;
    after.remove_prefix(1);
    const bool has_sign = after.starts_with('-') || after.starts_with('+');
    if (has_sign) after.remove_prefix(1);
    if (take_digits(after).empty()) return true;
    if (rest_.front() == 'E' && !has_sign && !number_.plain.contains('.')) return false;
    const auto exact = Decimal::parse(cat(number_.plain, rest_.substr(0, rest_.size() - after.size())));
    if (exact) number_.plain = exact->trimmed().text;
    rest_ = after;
    return exact.has_value();
  }

  bool take_closing_bracket() {
    if (!in_brackets_ || !take(')')) return false;
    in_brackets_ = false;
    return true;
  }

  bool take_percent() {
    if (!number_.unit.empty() || !take('%')) return false;
    number_.unit = "%";
    return true;
  }

  // "5 Cr" is five crore.
  void take_side() {
    const bool has_cents = number_.plain.size() > 3 && number_.plain[number_.plain.size() - 3] == '.';
    const bool debit = iequals(rest_, "DR");
    if (!debit && rest_ != "CR" && !(has_cents && iequals(rest_, "CR"))) return;
    number_.side = debit ? WrittenNumber::Side::debit : WrittenNumber::Side::credit;
    negative_ = debit;
    ++signs_;
    rest_ = {};
  }

  void suffix() {
    constexpr std::size_t longest_unit = 8;
    do {
      take_one_of(rest_, std::span(group_marks).last(2));
      rest_ = unpadded(rest_);
    } while (take_sign() || take_currency() || take_closing_bracket() || take_percent());
    take_side();
    const auto in_unit = [](char letter) { return is_ascii_letter(letter) || letter == '/' || (letter & 0x80) != 0; };
    if (rest_.empty() || !number_.unit.empty() || rest_.size() > longest_unit) return;
    if (!std::ranges::all_of(rest_, in_unit)) return;
    number_.unit = std::exchange(rest_, {});
    number_.unit_is_word = true;
  }

  std::string_view rest_;
  char decimal_mark_;
  WrittenNumber number_;
  int signs_ = 0;
  bool negative_ = false;
  bool in_brackets_ = false;
};

}  // namespace

std::optional<PlainNumber> measure_number(std::string_view text) {
  const char* at = text.data();
  const char* const end = at + text.size();
  const bool negative = at != end && *at == '-';
  if (negative) ++at;
  const char* const start = at;
  PlainNumber number;
  for (; at != end && is_digit(*at); ++at) number.estimate = number.estimate * 10 + (*at - '0');
  number.whole_digits = static_cast<int>(at - start);
  if (number.whole_digits == 0) return std::nullopt;
  number.leading_zero = *start == '0' && number.whole_digits > 1;
  if (end - at > 1 && *at == '.') {
    double place = 1;
    for (++at; at != end && is_digit(*at); ++at, ++number.scale) {
      place *= 0.1;
      number.estimate += place * (*at - '0');
      number.has_fraction = number.has_fraction || *at != '0';
    }
  }
  if (at != end) return std::nullopt;
  if (negative) number.estimate = -number.estimate;
  return number;
}

std::optional<WrittenNumber> read_number(std::string_view text, char decimal_mark) {
  constexpr std::size_t longest_number = 400;
  if (text.size() > longest_number) return std::nullopt;
  const std::string narrow = text.contains('\xEF') ? narrowed(text) : std::string();
  return NumberReader(narrow.empty() ? text : narrow, decimal_mark).read();
}

bool is_infinity(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  return iequals(text, "inf") || iequals(text, "infinity");
}

}  // namespace martlet::language
