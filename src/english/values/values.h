// The names that stand in the data: a mart's closed lists, and the text in one caller's own rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "english/lexicon/tokens.h"
#include "english/values/sense.h"
#include "sql/walk.h"
#include "tools/session.h"

namespace martlet::english {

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
  // The closed lists and null labels of the mart file, as far as the caller may be told of them. A value is looked up
  // in the caller's rows when a word matches it. It borrows the session.
  static ValueIndex listed(const Schema& schema, tools::Session& session);

  void add(ValueSource source, TableId table, const std::vector<std::string>& values);
  // Appends a sense for each source that has a value with this key (value_key).
  void find(const std::string& key, Senses& senses) const;
  // The same for a plural or another form, by the roots of its words. Only values among few are found so.
  void find_inflected(std::span<const Token> words, Senses& senses) const;
  [[nodiscard]] bool has(const std::string& key) const { return !entries_with(key).empty(); }
  [[nodiscard]] std::vector<std::string> values() const;  // all that were added
  [[nodiscard]] std::size_t bytes() const;

 private:
  static constexpr std::uint32_t no_entry = UINT32_MAX;
  struct Stored {
    std::uint32_t source = 0;
    Value value;
  };
  // A hash table that holds a name in a third of the memory of std::unordered_multimap.
  struct Entry {
    std::uint32_t key_start = 0;  // in keys_
    std::uint32_t key_size = 0;
    std::uint32_t stored = 0;
    std::uint32_t next = no_entry;  // in its bucket
  };
  void add_spelling(std::string_view spelling, const Value& stored);  // for the last source
  void add_key(std::string_view key);                                 // for the last value
  void link(std::uint32_t entry);
  [[nodiscard]] std::size_t bucket_of(std::string_view key) const;
  [[nodiscard]] std::vector<const Stored*> entries_with(std::string_view key) const;
  [[nodiscard]] bool is_visible(const Stored& stored, std::string_view key) const;

  tools::Session* session_ = nullptr;  // set for the closed lists
  std::vector<Sense> senses_;          // one for each source, without its filter
  std::vector<ValueSource> sources_;
  std::vector<Stored> stored_;
  std::string keys_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> buckets_;
  std::size_t text_bytes_ = 0;  // of stored values that are too long to lie within their strings
};
using ValueIndexes = std::vector<std::shared_ptr<const ValueIndex>>;

// Reads the caller's values when they are first needed, and again once they are stale. Safe from any thread.
// Only fields that the caller may read outright are read, and only through the caller's session.
class Values {
 public:
  static constexpr std::size_t few = 200;               // values of a categorical field
  static constexpr std::size_t short_list = 2'000;      // fields with no more are read together
  static constexpr std::size_t long_list = 200'000;     // a field with more is asked for each question's phrases
  static constexpr std::size_t most_bytes = 64U << 20;  // and so is any field, once this much is held
  static constexpr std::size_t first_rows = 5'000;      // these are read of every table
  static constexpr std::size_t small_table = 300'000;   // in text cells: read whole at once
  static constexpr std::size_t medium_table = 200'000;  // in rows: read whole if need be
  static constexpr std::size_t longest_value = 160;     // in characters
  static constexpr double fresh_for_ms = 5 * 60 * 1000;

  enum class Depth : std::uint8_t {
    usual,  // short lists and labels
    all,
  };

  Values(const Schema& schema, tools::Session& session);
  ~Values();

  // Gives those phrases of the question that may be names, as they were typed.
  using Candidates = sql::Callback<std::vector<std::string>()>;
  // `named` are the fields that the question puts beside a word it does not know: "campaign" in "for campaign Zed". At
  // Depth::all these are searched in every row, however many. A table stands for its label, as a Field::Entity.
  Result<ValueIndexes> indexes(Depth depth, Candidates candidates, std::span<const Field> named = {});

  // The tables that are too large to search whole, so that a name which was not found may yet be in them.
  [[nodiscard]] std::vector<TableId> partly_searched() const;
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Store;
  std::unique_ptr<Store> store_;
};

}  // namespace martlet::english
