#include "agent/offers.h"

namespace martlet::agent {

Offers& Offers::of(tools::Session& session) { return dynamic_cast<tools::Memo&>(session).attached<Offers>(); }

void Offers::add(Offer offer) {
  constexpr std::size_t most_offers = 256;
  const std::scoped_lock lock(mutex_);
  offers_.push_front(std::move(offer));
  if (offers_.size() > most_offers) offers_.pop_back();
}

std::optional<Offer> Offers::find(std::string_view question, std::string_view text) const {
  const std::scoped_lock lock(mutex_);
  for (const Offer& offer : offers_) {
    if (offer.question == question && offer.text == text) return offer;
  }
  return std::nullopt;
}

std::size_t Offers::bytes() const {
  const std::scoped_lock lock(mutex_);
  std::size_t total = 0;
  for (const auto& [question, text, form, sql] : offers_)
    total += question.size() + text.size() + form.size() + sql.size();
  return total;
}

}  // namespace martlet::agent
