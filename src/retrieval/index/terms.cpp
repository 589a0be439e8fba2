#include "retrieval/index/terms.h"

#include <sqlite3.h>

#include <algorithm>
#include <memory>
#include <set>
#include <string>

#include "base/text.h"
#include "retrieval/data.h"

namespace martlet::retrieval {
namespace {

// Kana, and the common ideographs, are three bytes each in UTF-8.
constexpr std::size_t ideograph_bytes = 3;
bool starts_with_ideograph(std::string_view text) {
  const std::string_view character = text.substr(0, ideograph_bytes);
  return character >= "\u3041" && character <= "\u9FFF";
}

std::string with_ideographs_paired(std::string_view text) {
  std::string out;
  bool in_run = false;
  while (!text.empty()) {
    if (!starts_with_ideograph(text)) {
      out += text.front();
      text.remove_prefix(1);
      in_run = false;
      continue;
    }
    const bool has_next = starts_with_ideograph(text.substr(ideograph_bytes));
    if (has_next || !in_run) out += cat(' ', text.substr(0, has_next ? 2 * ideograph_bytes : ideograph_bytes), ' ');
    text.remove_prefix(ideograph_bytes);
    in_run = true;
  }
  return out;
}

bool is_stop_word(std::string_view word) {
  static const auto words = [] {
    const std::vector<std::string> listed = split(replace_all(data::stop_words_txt(), "\n", " "), ' ');
    return std::set<std::string, std::less<>>(listed.begin(), listed.end());
  }();
  return words.contains(word);
}

fts5_api* fts5_of(sqlite3* database) {
  fts5_api* api = nullptr;
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(database, "SELECT fts5(?1)", -1, &statement, nullptr) != SQLITE_OK) return nullptr;
  sqlite3_bind_pointer(statement, 1, static_cast<void*>(&api), "fts5_api_ptr", nullptr);
  sqlite3_step(statement);
  sqlite3_finalize(statement);
  return api;
}

// FTS5's `porter` tokenizer, over its `unicode61`. It has a buffer of its own, so each thread needs one.
class Stemmer {
 public:
  Stemmer() {
    if (sqlite3_open(":memory:", &database_) != SQLITE_OK) return;
    fts5_api* api = fts5_of(database_);
    void* context = nullptr;
    if (api == nullptr || api->xFindTokenizer(api, "porter", &context, &methods_) != SQLITE_OK) return;
    methods_.xCreate(context, nullptr, 0, &tokenizer_);
  }
  Stemmer(const Stemmer&) = delete;
  Stemmer& operator=(const Stemmer&) = delete;
  ~Stemmer() {
    if (tokenizer_ != nullptr) methods_.xDelete(tokenizer_);
    sqlite3_close(database_);
  }

  Result<std::vector<Term>> words(std::string_view text) {
    Reading reading{text};
    if (tokenizer_ == nullptr || methods_.xTokenize(tokenizer_, &reading, FTS5_TOKENIZE_DOCUMENT, text.data(),
                                                    static_cast<int>(text.size()), take) != SQLITE_OK) {
      return fail(ErrorKind::database, "documents are searched with SQLite's FTS5, which this SQLite lacks");
    }
    return std::move(reading.words);
  }

 private:
  struct Reading {
    std::string_view text;
    std::vector<Term> words;
  };

  static int take(void* context, int /*flags*/, const char* stem, int size, int start, int end) {
    Reading& reading = *static_cast<Reading*>(context);
    if (!is_stop_word(reading.text.substr(start, end - start))) {
      reading.words.push_back(std::hash<std::string_view>()(std::string_view(stem, size)));
    }
    return SQLITE_OK;
  }

  sqlite3* database_ = nullptr;
  fts5_tokenizer methods_{};
  Fts5Tokenizer* tokenizer_ = nullptr;
};

}  // namespace

Result<std::vector<Term>> words_of(std::string_view text) {
  thread_local Stemmer stemmer;
  return stemmer.words(with_ideographs_paired(fold(text)));
}

std::vector<Term> pairs_of(const std::vector<Term>& words) {
  constexpr Term odd_multiplier = 0x9E3779B97F4A7C15;
  std::vector<Term> pairs;
  for (std::size_t i = 1; i < words.size(); ++i) pairs.push_back((words[i - 1] * odd_multiplier) + words[i]);
  return pairs;
}

}  // namespace martlet::retrieval
