#include "sql/vocabulary.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace martlet::sql {
namespace {

void for_each_word(std::string_view words, const auto& visit) {
  for (std::size_t begin = 0; begin < words.size();) {
    const std::size_t end = std::min(words.find(' ', begin), words.size());
    if (end > begin) visit(words.substr(begin, end - begin));
    begin = end + 1;
  }
}

BinaryOp meaning_of(std::string_view symbol) {
  using enum BinaryOp;
  static constexpr std::pair<std::string_view, BinaryOp> meanings[] = {
      {"+", add},        {"-", subtract}, {"*", multiply},    {"/", divide},  {"//", integer_divide}, {"%", modulo},
      {"^", power},      {"**", power},   {"||", concat},     {"=", equal},   {"==", equal},          {"<>", not_equal},
      {"!=", not_equal}, {"<", less},     {"<=", less_equal}, {">", greater}, {">=", greater_equal}};
  for (const auto& [text, op] : meanings) {
    if (text == symbol) return op;
  }
  return other;
}

}  // namespace

Vocabulary::Vocabulary() {
  for_each_word(Term::all,
                [&](std::string_view word) { add(word).term = Term::at_offset(word.data() - Term::all.data()); });
  operators(Level::disjunction, "OR");
  operators(Level::conjunction, "AND");
  operators(Level::additive, "+ -");
  operators(Level::multiplicative, "* / %");
  bare_calls("CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP");
  quoted("TRUE FALSE CAST WITH RECURSIVE");
}

void Vocabulary::operators(Level level, std::string_view words) {
  for_each_word(words, [&](std::string_view word) { operator_for(level, word, meaning_of(word)); });
}

void Vocabulary::operator_for(Level level, std::string_view word, BinaryOp op) {
  Usage& usage = add(word);
  usage.level = level;
  usage.op = op;
}

void Vocabulary::ambiguous(std::string_view symbols) {
  for_each_word(symbols, [&](std::string_view symbol) { add(symbol).ambiguous = true; });
}

void Vocabulary::reserved(std::string_view words) {
  functions_only(words);
  for_each_word(words, [&](std::string_view word) { add(word).not_function = true; });
}

void Vocabulary::functions_only(std::string_view words) {
  not_aliases(words);
  for_each_word(words, [&](std::string_view word) { add(word).not_name = true; });
}

void Vocabulary::not_aliases(std::string_view words) {
  quoted(words);
  item_aliases(words, false);
  for_each_word(words, [&](std::string_view word) { add(word).not_table_alias = true; });
}

void Vocabulary::item_aliases(std::string_view words, bool allowed) {
  for_each_word(words, [&](std::string_view word) { add(word).not_item_alias = !allowed; });
}

void Vocabulary::item_aliases_are_all_but(std::string_view words) {
  for (Entry& entry : entries_) entry.usage.not_item_alias = false;
  item_aliases(words, false);
}

void Vocabulary::bare_calls(std::string_view words) {
  quoted(words);
  for_each_word(words, [&](std::string_view word) { add(word).bare_call = true; });
}

void Vocabulary::quoted(std::string_view words) {
  for_each_word(words, [&](std::string_view word) { add(word).needs_quotes = true; });
}

Usage& Vocabulary::add(std::string_view word) {
  std::uint16_t& index = slots_[slot_of(word)];
  if (index == 0) {
    index = static_cast<std::uint16_t>(entries_.size());
    entries_.push_back({word, {.known = true}});
  }
  return entries_[index].usage;
}

bool is_among(std::string_view word, std::string_view words) {
  bool found = false;
  for_each_word(words, [&](std::string_view candidate) { found = found || iequals(word, candidate); });
  return found;
}

}  // namespace martlet::sql
