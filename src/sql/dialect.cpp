#include "sql/dialect.h"

#include "base/text.h"
#include "sql/rules/grammar.h"
#include "sql/rules/semantics.h"
#include "sql/rules/spelling.h"

namespace martlet {

std::string Dialect::quote_name(std::string_view name) const { return enclosed(name, rules_->lexis.name_quotes[0]); }

// A quote is doubled and never escaped, so the literal ends in the same place if a server turns backslashes off.
std::string Dialect::quote_text(std::string_view text) const {
  return rules_->lexis.backslash_strings ? enclosed(replace_all(text, "\\", "\\\\"), '\'') : enclosed(text, '\'');
}

std::string Dialect::date_literal(Date date) const {
  return cat(rules_->semantics.dynamic_types ? "'" : "DATE '", date.text(), '\'');
}

std::string Dialect::cast(std::string_view expression, Type type) const {
  return cat("CAST(", expression, " AS ", rules_->spelling.type_name(type), ')');
}

sql::Sql Dialect::cast(const sql::Sql& value, Type type) const {
  return value.type == type ? value : sql::Sql{cast(value.text, type), sql::Precedence::atom, type, value.nullable};
}

Type Dialect::type_named(std::string_view sql_type) const { return rules_->semantics.type_named(sql_type); }

}  // namespace martlet
