// The names that stand in the data: a mart's closed lists, and the text in one caller's own rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "rules/terrain.h"
#include "sql/walk.h"
#include "tools/session.h"

namespace martlet::rules {

// A field whose values people name.
struct ValueSource {
  Field field;
  std::optional<Field> family_name;  // with a given name in `field`: the two as one name, parted by a tab
  bool names_a_row = false;
  bool categorical = false;
};

// Filled once, then shared between threads.
class ValueIndex {
 public:
  // The closed lists and null labels of the mart file, which cost no query.
  static ValueIndex listed(const Terrain& terrain);

  void add(ValueSource source, TableId table, const std::vector<std::string>& values);
  // Appends a sense for each source that has a value with this key (value_key).
  void find(const std::string& key, Senses& senses) const;
  // The same for a plural or another form, by the roots of its words. Only values among few are found so.
  void find_inflected(std::span<const Token> words, Senses& senses) const;
  [[nodiscard]] bool has(const std::string& key) const { return entries_.contains(key); }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }

 private:
  struct Entry {
    std::uint32_t source = 0;
    Value stored;
  };
  void add_spelling(std::string_view spelling, const Value& stored);  // for the last source

  std::vector<Sense> senses_;  // one for each source, without its filter
  std::vector<ValueSource> sources_;
  std::unordered_multimap<std::string, Entry> entries_;
};
using ValueIndexes = std::vector<std::shared_ptr<const ValueIndex>>;

// Reads the caller's values when they are first needed, and again once they are stale. Safe from any thread.
// Only fields that the caller may read outright are read, and only through the caller's session.
class Values {
 public:
  static constexpr std::size_t few = 200;              // values of a categorical field
  static constexpr std::size_t short_list = 2'000;     // fields with no more are read together
  static constexpr std::size_t long_list = 200'000;    // a field with more is asked for each question's phrases
  static constexpr std::size_t most_held = 1'000'000;  // and so is any field, once this many names are held
  static constexpr std::size_t longest_value = 160;    // in characters
  static constexpr double fresh_for_ms = 5 * 60 * 1000;

  enum class Depth : std::uint8_t {
    usual,  // short lists and labels
    all,
  };

  Values(const Terrain& terrain, tools::Session& session);
  ~Values();

  // Gives those phrases of the question that may be names, as they were typed.
  using Candidates = sql::Callback<std::vector<std::string>()>;
  Result<ValueIndexes> indexes(Depth depth, Candidates candidates);

 private:
  class Store;
  std::unique_ptr<Store> store_;
};

}  // namespace martlet::rules
