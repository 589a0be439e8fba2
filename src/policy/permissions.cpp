#include "policy/permissions.h"

#include <algorithm>

#include "base/text.h"
#include "dialects/postgres/dialect.h"

namespace martlet::policy {

using dialects::postgres;

namespace {

constexpr std::string_view comment_opening = "Made by martlet grants: ";

std::string from_statement(std::string_view key, const bind::CatalogColumn* column) {
  // Without its length, since a cast to varchar(3) would cut a longer id down to another's.
  std::string type = column != nullptr ? column->type_name : "text";
  if (const auto open = type.find('('); open != std::string::npos) type.erase(open, type.find(')') - open + 1);
  if (type == "character") type = "bpchar";
  return cat(
      "(SELECT CAST(CASE WHEN current_query() LIKE '/* martlet %' THEN convert_from(decode(substring(current_query() "
      "FROM ",
      postgres.quote_text(cat("^/[^/]* ", key, "=([0-9a-f]*) ")), "), 'hex'), 'UTF8') ELSE nullif(current_setting(",
      postgres.quote_text(cat("martlet.", key)), ", true), '') END AS ", type, "))");
}

}  // namespace

std::string slug(std::string_view text) {
  std::string plain;
  for (const char c : text.substr(0, 40)) plain += is_ascii_letter(c) || is_digit(c) ? ascii_lower(c) : '_';
  return plain == text ? plain : cat(plain, '_', sha256(text).substr(0, 8));
}

std::string attribute_key(std::string_view name) { return cat("attr_", slug(name)); }

CallerSql caller_from_statement(bool has_tenant) {
  CallerSql caller;
  if (has_tenant) caller.tenant = [](const bind::CatalogColumn& column) { return from_statement("tenant", &column); };
  caller.attribute = [](std::string_view name, const bind::CatalogColumn* column) -> Result<std::string> {
    return from_statement(attribute_key(name), column);
  };
  return caller;
}

std::string views_schema(std::string_view database_role) { return cat(database_role, "_views"); }
std::string view_comment(std::string_view query) { return cat(comment_opening, sha256(query).substr(0, 32)); }
bool is_made_by_grants(const db::TableInfo& table) { return table.comment.starts_with(comment_opening); }

bool is_behind_wall(const db::Schema& schema) {
  return !schema.user.empty() &&
         std::ranges::contains(schema.tables, views_schema(schema.user), &db::TableInfo::schema);
}

std::optional<std::string> view_for(const db::Schema& schema, std::string_view query) {
  const std::string home = views_schema(schema.user);
  const std::string comment = view_comment(query);
  const auto found = std::ranges::find_if(
      schema.tables, [&](const db::TableInfo& table) { return table.schema == home && table.comment == comment; });
  return found != schema.tables.end() ? std::optional(qualified_name(*found, postgres)) : std::nullopt;
}

}  // namespace martlet::policy
