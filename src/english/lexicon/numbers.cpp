// Reads amounts.
#include "english/lexicon/numbers.h"

#include "base/text.h"

namespace martlet::english {
namespace {

constexpr std::size_t most_digits = 30;

class AmountReader {
 public:
  explicit AmountReader(std::span<const Token> tokens) : tokens_(tokens) {}

  std::optional<AmountMatch> run() {
    if (const auto times = words::number_form("times", text())) {
      return AmountMatch{{.value = {cat(*times)}, .times = true}, 1};
    }
    const bool negative = take("-");
    if (at_ < tokens_.size() && tokens_[at_].kind == Token::Kind::sign) take_money();
    if (!take_digits() && !take_words()) return std::nullopt;
    while (const auto places = words::number_form("magnitude", text())) {
      amount_.value = amount_.value.shifted(*places).trimmed();
      ++at_;
    }
    if (negative) amount_.value.text.insert(0, "-");
    amount_.percent = take("%") || take("percent");
    amount_.times = take("times");
    if (!amount_.currency && at_ < tokens_.size() && !tokens_[at_].shouted) take_money();
    return AmountMatch{amount_, at_};
  }

 private:
  [[nodiscard]] std::string_view text() const { return at_ < tokens_.size() ? tokens_[at_].text : std::string_view(); }
  bool take(std::string_view word) { return text() == word && ++at_ > 0; }

  void take_money() {
    amount_.currency = words::form("money", text());
    if (!amount_.currency) return;
    amount_.minor = *amount_.currency == "minor";
    if (amount_.minor) amount_.currency.reset();
    ++at_;
  }

  bool take_digits() {
    if (at_ == tokens_.size() || tokens_[at_].kind != Token::Kind::number || text().size() > most_digits) return false;
    amount_.value = *Decimal::parse(tokens_[at_++].text);
    return true;
  }

  bool take_words() {
    std::optional<int> number = words::number_form("number", text());
    if (!number && text() != "hundred" && text() != "thousand" && text() != "million") return false;
    if (number) ++at_;
    if (const auto ones = words::number_form("number", text()); number >= 20 && ones && *ones < 10) {
      *number += *ones;
      ++at_;
    }
    amount_.value = {cat(number.value_or(1))};
    return true;
  }

  std::span<const Token> tokens_;
  std::size_t at_ = 0;
  Amount amount_;
};

}  // namespace

std::optional<std::int64_t> Amount::whole() const { return bare() ? parse_integer(value.text) : std::nullopt; }

std::optional<AmountMatch> read_amount(std::span<const Token> tokens) { return AmountReader(tokens).run(); }

std::optional<Decimal> rescaled(const Decimal& number, std::int64_t times, std::int64_t over) {
  constexpr int places = 6;
  const auto whole = parse_integer(number.shifted(places).trimmed().text);
  std::int64_t product = 0;
  if (!whole || __builtin_mul_overflow(*whole, times, &product) || product % over != 0) return std::nullopt;
  return Decimal{cat(product / over)}.shifted(-places).trimmed();
}

}  // namespace martlet::english
