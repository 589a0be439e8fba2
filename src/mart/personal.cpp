// Recognises names, contact details, addresses and secrets.
#include "mart/personal.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace martlet::mart {
namespace {

using NameWords = std::vector<std::string>;

// Each list has a space before and after every word.
constexpr std::string_view identifying =
    " email mail phone telephone tel mobile cell cellphone fax address addr street zip zipcode postcode postal ssn sin "
    "passport iban password passwd secret token salt username login nickname surname forename firstname lastname "
    "fullname fname lname initials dob birthday birthdate birth birthplace hometown ip latitude longitude lat lng "
    "nom prenom nombre apellido vorname nachname telefon telefono adresse direccion ";
constexpr std::string_view people =
    " person people customer cust client user member employee staff worker patient student teacher pupil contact owner "
    "manager supervisor boss agent rep representative salesperson salesman clerk cashier author assignee reporter "
    "approver reviewer driver doctor physician nurse guest visitor tenant resident donor payer payee buyer seller "
    "sender recipient holder cardholder applicant candidate subscriber player coach instructor professor advisor "
    "contestant passenger spouse guardian technician operator attendee participant volunteer lead who "
    "beneficiary host trainer chef barista waiter stylist director writer therapist dentist child friend colleague "
    "kunde kunden kundin mitarbeiter ansprechpartner cliente empleado vendedor usuario employe vendeur utilisateur "
    "klant medewerker kund klient ";
constexpr std::string_view name_parts = " first last middle given family full maiden display legal ";
constexpr std::string_view address_parts = " city town suburb district line suite apartment ";
constexpr std::string_view address_kinds = " billing shipping home delivery mailing bill ship ";
// A name that ends in one of these sorts people, or their details, into kinds.
constexpr std::string_view kinds = " type kind status category class segment tier role group source country verified ";
constexpr std::string_view things =
    " name title label description region state province city town area location branch store shop site merchant "
    "company brand product item service plan method mode channel department division team genre stage reason level ";
constexpr std::string_view given_names =
    " aaron adam ahmed aisha alan alex alexander ali alice amanda amir amy ana andrea andrew angela ann anna anne "
    "anthony barbara ben benjamin beth bob brian carlos carol catherine charles charlie chen chris christopher claire "
    "dan daniel dave david deborah diana diego donald dorothy edward elena elizabeth emily emma eric erin eva eve "
    "fatima frank gary george hannah hans helen henry hiroshi ian ivan jack jacob james jane jason jean jeff jennifer "
    "jessica jim joe john jonathan jose joseph joshua juan julia julie karen kate katherine kevin kim laura lee leo "
    "liam linda lisa lucas lucy luis margaret maria marie mark martin mary matthew mei melissa mia michael michelle "
    "mike mohamed mohammed muhammad nancy nicole nina noah olga oliver olivia omar patricia patrick paul pedro peter "
    "pierre priya rachel rahul raj rebecca richard robert ryan sam samuel sandra sara sarah scott sofia sophie "
    "stephen steve steven susan thomas tim timothy tom wei william yuki zoe mr mrs ms dr ";

bool listed_in(std::string_view list, std::string_view word) {
  if (list.contains(cat(' ', word, ' '))) return true;
  return word.size() > 3 && word.ends_with('s') && list.contains(cat(' ', word.substr(0, word.size() - 1), ' '));
}

bool any_among(std::string_view list, const NameWords& words) {
  return std::ranges::any_of(words, [&](const std::string& word) { return listed_in(list, word); });
}

// Without the numbers of address2 and phone_1.
NameWords plain_words(std::string_view name) {
  NameWords words = name_words(name);
  for (std::string& word : words) {
    while (!word.empty() && is_digit(word.back())) word.pop_back();
  }
  std::erase(words, "");
  return words;
}

bool named_as_personal(const NameWords& table, const NameWords& column) {
  if (column.empty() || listed_in(kinds, column.back())) return false;
  if (any_among(identifying, column) || listed_in(people, column.back())) return true;
  if (column.size() > 1 && (column.back() == "by" || column.back() == "to")) return true;
  const bool about_people = any_among(people, table) || any_among(identifying, table);
  if (column.back().ends_with("name")) {
    const bool bare = column.size() == 1 || column.front().size() <= 2;
    const std::string_view glued = std::string_view(column.back()).substr(0, column.back().size() - 4);
    return (bare && about_people) || any_among(people, column) || any_among(name_parts, column) ||
           listed_in(people, glued);
  }
  return any_among(address_parts, column) &&
         (about_people || any_among(address_kinds, column) || any_among(people, column));
}

bool is_email(std::string_view value) {
  const std::size_t at = value.find('@');
  return at != std::string_view::npos && at > 0 && value.find('.', at) != std::string_view::npos;
}

// Phone, card, account and identity numbers, and network addresses: many digits and little else.
bool is_long_number(std::string_view value) {
  const auto digits = std::ranges::count_if(value, is_digit);
  const bool is_date = value.size() >= 10 && value[4] == '-' && value[7] == '-';
  return digits >= 7 && std::ranges::count_if(value, is_ascii_letter) * 2 < digits && !is_date;
}

bool is_street(const NameWords& words) {
  constexpr std::string_view ways = " street st road rd avenue ave lane ln drive boulevard blvd way court rue calle ";
  return words.size() >= 3 && is_digit(words.front().front()) && any_among(ways, words);
}

bool shaped_as_personal(std::span<const std::string> values) {
  std::size_t alike = 0;
  for (const std::string& value : values) {
    if (is_email(value)) return true;
    const NameWords words = name_words(value);
    const bool is_name = words.size() <= 4 && std::ranges::any_of(words, [](const std::string& word) {
                           return given_names.contains(cat(' ', word, ' '));
                         });
    if (is_name || is_long_number(value) || is_street(words)) ++alike;
  }
  return alike > 0 && alike * 4 >= values.size();
}

}  // namespace

bool looks_personal(std::string_view table, std::string_view column, std::span<const std::string> values) {
  return named_as_personal(plain_words(table), plain_words(column)) || shaped_as_personal(values);
}

bool may_be_full_names(std::span<const std::string> values) {
  const auto is_capitalised = [](const std::string& word) {
    return !word.empty() && !is_digit(word[0]) && upper(word)[0] == word[0] &&
           (word.size() <= 2 || upper(word) != word);
  };
  const std::size_t alike = std::ranges::count_if(values, [&](const std::string& value) {
    const NameWords words = split(value, ' ');
    return words.size() >= 2 && words.size() <= 3 && std::ranges::all_of(words, is_capitalised);
  });
  return alike * 3 > values.size() * 2;
}

bool named_as_things(std::string_view column) {
  const NameWords words = plain_words(column);
  return any_among(kinds, words) || any_among(things, words);
}

}  // namespace martlet::mart
