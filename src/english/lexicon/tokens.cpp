// The tokenizer.
#include "english/lexicon/tokens.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"

namespace martlet::english {
namespace {

// Typographic signs, and the plain ones that they stand for.
constexpr std::array<std::pair<std::string_view, char>, 10> plain_signs{{{"’", '\''},
                                                                         {"‘", '\''},
                                                                         {"“", '"'},
                                                                         {"”", '"'},
                                                                         {"–", '-'},
                                                                         {"—", ':'},
                                                                         {"…", '.'},
                                                                         {"\u00a0", ' '},
                                                                         {"→", '-'},
                                                                         {"`", '"'}}};
constexpr std::array<std::string_view, 11> long_signs{">=", "<=", "<>", "!=", "==", "≥", "≤", "€", "£", "¥", "₹"};

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}
std::string folded(std::string_view text) { return is_ascii(text) ? lower(text) : fold(text); }

class Tokenizer {
 public:
  explicit Tokenizer(std::string_view text)
      : text_(text), mixed_case_(std::ranges::any_of(text, [](char c) { return c >= 'a' && c <= 'z'; })) {}

  Tokens run() {
    while (at_ < text_.size()) {
      if (is_digit(text_[at_])) {
        number();
      } else if (is_letter(at_)) {
        word(at_);
      } else {
        sign();
      }
    }
    return std::move(tokens_);
  }

 private:
  // The plain character at a place, and how many bytes it takes.
  [[nodiscard]] std::pair<char, std::size_t> plain(std::size_t at) const {
    if (at >= text_.size()) return {' ', 0};
    if (is_ascii_letter(text_[at]) || text_[at] == ' ') return {text_[at], 1};
    for (const auto& [sign, meaning] : plain_signs) {
      if (text_.substr(at).starts_with(sign)) return {meaning, sign.size()};
    }
    return {text_[at], 1};
  }
  [[nodiscard]] char peek(std::size_t at) const { return plain(at).first; }
  [[nodiscard]] std::string_view long_sign(std::size_t at) const {
    const auto* found = std::ranges::find_if(long_signs, [&](auto sign) { return text_.substr(at).starts_with(sign); });
    return found == long_signs.end() ? "" : *found;
  }
  [[nodiscard]] bool is_emoji(std::size_t at) const { return text_.substr(at).starts_with("\xF0\x9F"); }
  [[nodiscard]] bool is_letter(std::size_t at) const {
    const char c = peek(at);
    return is_ascii_letter(c) || (static_cast<unsigned char>(c) >= 0x80 && long_sign(at).empty() && !is_emoji(at));
  }
  [[nodiscard]] bool in_word(std::size_t at) const { return is_letter(at) || is_digit(peek(at)); }
  [[nodiscard]] std::size_t digits_from(std::size_t at) const {
    std::size_t end = at;
    while (is_digit(peek(end))) ++end;
    return end - at;
  }

  void add(Token::Kind kind, std::string_view text, std::size_t begin) {
    const std::string_view typed = text_.substr(begin, at_ - begin);
    Token token{.kind = kind, .extent = {begin, at_}, .hyphened = std::exchange(hyphened_, false)};
    token.spell(text);
    token.key = value_key(typed);
    const bool opens = tokens_.empty() || tokens_.back().text == ".";
    token.capital = mixed_case_ && !opens && !typed.empty() && is_capital(typed[0]);
    token.shouted = mixed_case_ && !typed.empty() && is_capital(typed[0]) && typed == upper(typed) &&
                    (typed.size() > 1 || (!opens && typed != "I"));
    tokens_.push_back(std::move(token));
  }

  void word(std::size_t begin) {
    while (in_word(at_) && !(is_digit(peek(at_)) && iequals(text_.substr(begin, at_ - begin), "top"))) ++at_;
    std::string text = folded(text_.substr(begin, at_ - begin));
    if (text == "w" && peek(at_) == '/' && ascii_lower(peek(at_ + 1)) != 'w') return with(begin);
    if (peek(at_) == '\'' && is_letter(at_ + plain(at_).second)) return contraction(text, begin);
    if (const auto verb = words::form("negative", text)) return negative(*verb, begin);
    const auto whole = text == "w" && peek(at_) != ' ' ? std::nullopt : words::form("short", text);
    add(Token::Kind::word, whole.value_or(text), begin);
    if (is_digit(text.back()) && peek(at_) == '.' && is_digit(peek(at_ + 1))) ++at_;  // "PM2.5"
    // The point of an abbreviation or an initial ends no sentence.
    const bool mid_sentence = text.size() == 1 || words::in_topic("dotted", text);
    const bool abbreviated = mid_sentence || whole || (text.size() < 5 && words::form("month", text));
    if (abbreviated && peek(at_) == '.' && (mid_sentence || !is_capital(peek(at_ + 2)))) {
      ++at_;
    }
  }

  void with(std::size_t begin) {
    ++at_;
    const bool without = ascii_lower(peek(at_)) == 'o' && !in_word(at_ + 1);
    if (without) ++at_;
    add(Token::Kind::word, without ? "without" : "with", begin);
  }

  void negative(std::string_view verb, std::size_t begin) {
    add(Token::Kind::word, verb, begin);
    add(Token::Kind::word, "not", at_);
  }

  void contraction(const std::string& head, std::size_t begin) {
    const std::size_t mark = at_;
    const std::size_t start = mark + plain(mark).second;
    std::size_t end = start;
    while (in_word(end)) ++end;
    const std::string tail = folded(text_.substr(start, end - start));
    std::optional<std::string_view> second = words::form("clitic", tail);
    if (tail == "s") second = words::form("pronoun", head).value_or("'s");
    if (second) {
      add(Token::Kind::word, head, begin);
      at_ = end;
      return add(Token::Kind::word, *second, mark);
    }
    at_ = end;
    if (tail != "t" && peek(at_) == '\'' && is_letter(at_ + plain(at_).second)) return contraction(head + tail, begin);
    if (tail != "t") return add(Token::Kind::word, head + tail, begin);
    negative(words::form("negative", head + tail).value_or(std::string_view(head).substr(0, head.size() - 1)), begin);
  }

  // The end of a date in digits that starts here, or `at_`.
  [[nodiscard]] std::size_t date_end() const {
    const std::size_t first = digits_from(at_);
    const char mark = peek(at_ + first);
    if (mark != '-' && mark != '/' && mark != '.') return at_;
    const std::size_t second = digits_from(at_ + first + 1);
    const std::size_t middle = at_ + first + 1 + second;
    const std::size_t third = peek(middle) == mark ? digits_from(middle + 1) : 0;
    if (second == 0 || at_ + first >= text_.size() || text_[at_ + first] != mark) return at_;
    if (second <= 2 && third > 0 && ((first == 4 && third <= 2) || (first <= 2 && (third == 4 || third == 2)))) {
      return middle + 1 + third;
    }
    const bool month = (first == 4 && second == 2 && mark != '.') || (first <= 2 && second == 4 && mark == '/');
    return month && third == 0 ? middle : at_;
  }

  void number() {
    const std::size_t begin = at_;
    at_ = date_end();
    if (at_ != begin) return add(Token::Kind::date, text_.substr(begin, at_ - begin), begin);
    at_ += digits_from(at_);
    while (at_ - begin != 4 && peek(at_) == ',' && digits_from(at_ + 1) == 3) at_ += 4;
    if (peek(at_) == '.' && digits_from(at_ + 1) > 0) at_ += 1 + digits_from(at_ + 1);
    add(Token::Kind::number, replace_all(text_.substr(begin, at_ - begin), ",", ""), begin);
  }

  bool quotation(char mark) {
    const std::size_t begin = at_;
    const std::size_t start = at_ + plain(at_).second;
    for (std::size_t end = start + 1; end < text_.size(); ++end) {
      if (peek(end) != mark || in_word(end + plain(end).second)) continue;
      at_ = end + plain(end).second;
      add(Token::Kind::quoted, text_.substr(start, end - start), begin);
      return true;
    }
    return false;
  }

  void apostrophe() {
    const std::size_t begin = at_;
    const std::size_t next = at_ + plain(at_).second;
    if (digits_from(next) == 2 && !in_word(next + 2) && peek(next + 2) != '\'') {
      at_ = next + 2;
      return add(Token::Kind::short_year, text_.substr(next, 2), begin);
    }
    const bool closes_word = !tokens_.empty() && tokens_.back().extent.end == begin;
    if (!closes_word && quotation('\'')) return;
    at_ = next;
    const bool after_number = closes_word && peek(at_) == 's' && !in_word(at_ + 1);  // "2025's"
    if (after_number) ++at_;
    if (after_number || (closes_word && tokens_.back().text.ends_with('s'))) add(Token::Kind::word, "'s", begin);
  }

  void dash() {
    const std::size_t begin = at_;
    const bool after_space = begin == 0 || text_[begin - 1] == ' ';
    at_ += plain(at_).second;
    if (peek(at_) == '>') ++at_;
    if (after_space && (is_digit(peek(at_)) || peek(at_) == '$')) return add(Token::Kind::sign, "-", begin);
    if (after_space) add(Token::Kind::sign, ":", begin);
    if (!after_space && !in_word(at_) && !tokens_.empty()) tokens_.back().key += '-';
    hyphened_ = true;
  }

  void sign() {
    const std::size_t begin = at_;
    const auto [c, size] = plain(at_);
    if (const std::string_view found = long_sign(at_); !found.empty()) {
      at_ += found.size();
      return add(Token::Kind::sign, found, begin);
    }
    if (c == '\'') return apostrophe();
    if (c == '-') return dash();
    if (c == '"' && quotation(c)) return;
    if (c == '.' && is_digit(peek(at_ + 1)) && (begin == 0 || !in_word(begin - 1))) {
      at_ += 1 + digits_from(at_ + 1);
      return add(Token::Kind::number, cat('0', text_.substr(begin, at_ - begin)), begin);
    }
    at_ = std::min(text_.size(), at_ + (is_emoji(at_) ? 4 : size));
    if (c == '?' || c == '!' || c == ';' || c == '\n') return add(Token::Kind::sign, ".", begin);
    if (c > ' ' && c != '_' && c != '"') add(Token::Kind::sign, std::string_view(&c, 1), begin);
  }

  std::string_view text_;
  bool mixed_case_;
  std::size_t at_ = 0;
  bool hyphened_ = false;
  Tokens tokens_;
};

}  // namespace

void Token::spell(std::string_view word) {
  text = word;
  const bool inflects = kind == Token::Kind::word;
  stem = inflects ? words::noun_stem(word) : text;
  root = inflects ? words::root(word) : text;
  form = inflects ? words::form_of(word) : Form::plain;
}

Tokens tokenize(std::string_view question) { return Tokenizer(question).run(); }

std::string text_of(std::span<const Token> tokens) {
  std::string text;
  for (const Token& token : tokens) text += text.empty() ? token.text : ' ' + token.text;
  return text;
}

std::string value_key(std::string_view text) {
  std::string plain = folded(text);
  if (!is_ascii(plain)) {
    for (const auto& [sign, meaning] : plain_signs) plain = replace_all(plain, sign, std::string_view(&meaning, 1));
  }
  std::string key;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    const char c = plain[i];
    const bool last = i + 1 == plain.size();
    // These signs tell names apart: 1.5 and 15, A+ and A-, C and C#.
    const bool telling = c == '+' || (last && (c == '#' || (c == '-' && i > 0))) ||
                         (c == '.' && i > 0 && !last && is_digit(plain[i - 1]) && is_digit(plain[i + 1]));
    if (is_ascii_letter(c) || is_digit(c) || static_cast<unsigned char>(c) >= 0x80 || telling) key += c;
    if (c == '&') key += "and";
  }
  return key;
}

}  // namespace martlet::english
