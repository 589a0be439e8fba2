#include "tools/prose.h"

#include <algorithm>

#include "base/text.h"

namespace martlet::tools {
namespace {

std::size_t digits_at(std::string_view text, std::size_t at) {
  return std::min(text.find_first_not_of("0123456789", at), text.size()) - at;
}

bool is_month(std::string_view word) {
  return is_among(word,
                  " january february march april may june july august september october november december"
                  " jan feb mar apr jun jul aug sep sept oct nov dec ");
}

bool is_in_date_or_time(const Numeral& numeral) {
  const auto links = [](char mark, char beyond) { return std::string_view("-/:").contains(mark) && is_digit(beyond); };
  const auto& [before, written, after] = numeral;
  if (before.size() >= 2 && links(before.back(), before.end()[-2])) return true;
  if (after.size() >= 2 && links(after[0], after[1])) return true;
  if (written.size() == 4) return written >= "1900" && written <= "2100";
  return written.size() == 2 && (is_month(word_before(before)) || is_month(word_after(after)));
}

bool is_figure(const Numeral& numeral) {
  if (numeral.currency_size() > 0 || numeral.is_percent() || numeral.written.contains('.')) return true;
  if (numeral.written.size() == 1 || numeral.after.starts_with('_') || is_in_date_or_time(numeral)) return false;
  std::string unit = word_after(numeral.after);
  if (unit.ends_with('s')) unit.pop_back();
  return !is_among(unit, " second minute hour day week month quarter year byte character st nd rd th ") &&
         !is_among(word_before(numeral.before), " top bottom first last week ");
}

}  // namespace

bool is_word_character(char c) { return is_ascii_letter(c) || is_digit(c) || c == '_'; }

Decimal Numeral::magnitude() const { return *Decimal::parse(replace_all(written, ",", "")); }

bool Numeral::is_percent() const { return trim(after).starts_with('%'); }

std::size_t Numeral::currency_size() const {
  for (const std::string_view sign : {"$", "€", "£", "¥", "₹"}) {
    if (before.ends_with(sign)) return sign.size();
  }
  return 0;
}

// A hyphen that follows a word or a number joins them.
bool Numeral::is_negative() const {
  const std::string_view lead = before.substr(0, before.size() - currency_size());
  return lead.ends_with("−") || (lead.ends_with('-') && (lead.size() == 1 || !is_word_character(lead.end()[-2])));
}

std::vector<Numeral> numerals_in(std::string_view text) {
  std::vector<Numeral> numerals;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_digit(text[at]) || (at > 0 && is_word_character(text[at - 1]))) continue;
    std::size_t end = at + digits_at(text, at);
    while (text.substr(end).starts_with(',') && digits_at(text, end + 1) == 3) end += 4;
    if (text.substr(end).starts_with('.') && digits_at(text, end + 1) > 0) end += 1 + digits_at(text, end + 1);
    numerals.push_back({text.substr(0, at), text.substr(at, end - at), text.substr(end)});
    at = end;
  }
  return numerals;
}

std::string word_after(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" -"), text.size()));
  return lower({text.begin(), std::ranges::find_if_not(text, is_ascii_letter)});
}

std::string word_before(std::string_view text) {
  text = trim(text);
  return lower({std::find_if_not(text.rbegin(), text.rend(), is_ascii_letter).base(), text.end()});
}

bool is_among(std::string_view word, std::string_view words) { return words.contains(cat(' ', word, ' ')); }

std::vector<Decimal> numbers_in(std::string_view text) {
  std::vector<Decimal> numbers;
  for (const Numeral& numeral : numerals_in(text)) {
    const Decimal number = *Decimal::parse(cat(numeral.is_negative() ? "-" : "", numeral.magnitude().text));
    numbers.push_back(number);
    if (numeral.is_percent()) numbers.push_back(number.shifted(-2));
  }
  return numbers;
}

bool mentions(std::string_view folded_text, std::string_view phrase) {
  const std::string wanted = fold(trim(phrase));
  for (auto at = folded_text.find(wanted); at != std::string_view::npos; at = folded_text.find(wanted, at + 1)) {
    const std::size_t end = at + wanted.size();
    const bool opens = at == 0 || !is_word_character(folded_text[at - 1]);
    if (opens && (end == folded_text.size() || !is_word_character(folded_text[end]))) return true;
  }
  return false;
}

std::optional<std::string> first_figure(std::string_view text, std::string_view known) {
  const auto harmless = numerals_in(known);
  const auto value_of = [](const Numeral& numeral) { return numeral.magnitude().trimmed(); };
  for (const Numeral& numeral : numerals_in(text)) {
    if (is_figure(numeral) && !std::ranges::contains(harmless, value_of(numeral), value_of)) {
      return std::string(numeral.written);
    }
  }
  return std::nullopt;
}

}  // namespace martlet::tools
