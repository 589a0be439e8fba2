// What a question may call the things of a mart.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "mart/mart.h"
#include "tasks/wording.h"

namespace martlet::tasks {

// Each takes lower-case words, and goes by their head: "days to ship" is plural.
bool is_plural(std::string_view words);
std::string singular(std::string_view words);
std::string plural(std::string_view words);
std::string with_article(std::string_view words);  // "an hour", "a unit", "tips"

std::string row_noun(std::string_view table);                        // "dim_Customers" gives "customer"
std::string qualified(std::string_view name, std::string_view row);  // "customer city"

// Immutable, and may be shared between threads.
class Nouns {
 public:
  explicit Nouns(const mart::Mart& mart);

  // Its name in plain words, then each synonym that names nothing else.
  [[nodiscard]] Words of(const mart::Named& thing) const;
  // How many tables, columns, metrics and so on are called this, in the singular or the plural.
  [[nodiscard]] std::size_t bearers(std::string_view words) const;
  // Whether any of these words is in a name, a description, a listed value or a document, and so may have a meaning.
  [[nodiscard]] bool mentions(std::string_view words) const;

 private:
  void add(const mart::Named& thing);
  void note(std::string_view text);
  void note_documents(const std::string& folder, int depth);

  std::map<std::string, std::size_t> bearers_;
  std::set<std::string> roots_;
};

}  // namespace martlet::tasks
