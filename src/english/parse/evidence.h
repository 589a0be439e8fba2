// What speaks for and against a reading, and the weights that turn it into a score.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "mart/mart.h"

namespace martlet::english {

// A fact about a reading. Its words are those of the grammar, never a mart's names, and live as long as the program.
struct Feature {
  std::string_view what;
  std::string_view first;
  std::string_view second;

  [[nodiscard]] std::string name() const;  // "what first second"
};

struct Evidence {
  std::vector<Feature> features;
  double cost = 0;  // how unlikely the rules hold it to be before any fitting, as a logarithm

  Evidence& note(std::string_view what, std::string_view first = {}, std::string_view second = {}) {
    features.push_back({what, first, second});
    return *this;
  }
  Evidence& pay(double amount, std::string_view what, std::string_view first = {}, std::string_view second = {}) {
    cost += amount;
    return note(what, first, second);
  }
  void add(const Evidence& other) {
    features.append_range(other.features);
    cost += other.cost;
  }
};

// People word things differently for each, and the same word means other things.
enum class MartKind : std::uint8_t { drafted, one_table, written };
MartKind kind_of(const mart::Mart& mart);
std::string_view name_of(MartKind kind);

// Immutable, and may be shared between threads.
class Weights {
 public:
  // A line for each feature: its weight in ranking for each kind of mart, its weight in confidence, and its name.
  // `make fit` writes them.
  Weights(std::string_view text, MartKind kind);
  static const Weights& fitted(MartKind kind);

  [[nodiscard]] double threshold() const { return rank(Feature{"threshold"}); }  // the confidence that an answer needs
  [[nodiscard]] double rank(const Feature& feature) const { return find(feature).rank; }
  [[nodiscard]] double rank(const Evidence& evidence) const;
  [[nodiscard]] double confidence(const Feature& feature) const { return find(feature).confidence; }

 private:
  struct Entry {
    float rank = 0;
    float confidence = 0;
  };
  [[nodiscard]] Entry find(const Feature& feature) const;

  std::unordered_map<std::uint64_t, Entry> entries_;  // by the hash of the name
};

// "0", "1", "2" and so on up to `most`, for a feature.
std::string_view small_number(std::size_t number, std::size_t most = 3);
constexpr std::string_view yes_or_no(bool truth) { return truth ? "yes" : "no"; }

}  // namespace martlet::english
