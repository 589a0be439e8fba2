#include "support/respelling.h"

#include <regex>

#include "dialects/mysql/dialect.h"
#include "support/engines.h"

namespace martlet::test {
namespace {

std::regex pattern(const char* text) { return std::regex(text, std::regex::icase); }

}  // namespace

std::string respelled(std::string_view text, Dialect dialect) {
  static const std::pair<std::regex, const char*> changes[]{
      {pattern(R"( AS (bigint|integer|int)\))"), " AS SIGNED)"},
      {pattern(R"( AS (varchar|text)(\(\d+\))?\))"), " AS CHAR$2)"},
      {pattern(R"( AS (double precision|real)\))"), " AS DOUBLE)"},
      {pattern(R"( VARCHAR([,)]))"), " VARCHAR(200)$1"},
      {pattern(R"( AS numeric\b)"), " AS DECIMAL"},
      {pattern(R"( AS timestamp\))"), " AS DATETIME)"},
      {pattern(R"(([\w.]+) IS DISTINCT FROM ([\w.]+))"), "(NOT $1 <=> $2)"},
      {pattern(" IS NOT DISTINCT FROM "), " <=> "},
      {pattern(R"(([\w.]+|'[^']*') ?\|\| ?([\w.]+|'[^']*') ?\|\| ?([\w.]+|'[^']*'))"), "concat($1, $2, $3)"},
      {pattern(R"(([\w.]+|'[^']*') ?\|\| ?([\w.]+|'[^']*'))"), "concat($1, $2)"},
      {pattern(R"(count\(\*\) FILTER \(WHERE ([^()]*)\))"), "count(CASE WHEN $1 THEN 1 END)"},
      {pattern(R"(\(([\w.* ]+)\) FILTER \(WHERE ([^()]*)\))"), "(CASE WHEN $2 THEN $1 END)"},
      // Some tests have a table of this name, which is a reserved word.
      {pattern(R"((FROM|FROM \w+,|JOIN|TABLE|INTO) lines\b)"), "$1 `lines`"},
      {pattern(R"(([^:] |\()lines\.(?=\w+([ ,)]|$)))"), "$1`lines`."}};
  std::string out(text);
  if (dialect != dialects::mysql) return out;
  for (const auto& [from, to] : changes) out = std::regex_replace(out, from, to);
  return out;
}

std::string respelled_query(std::string_view sql, Dialect dialect) {
  static const std::regex quoted = pattern(R"re("([^"]*)")re");
  return dialect == dialects::mysql ? std::regex_replace(respelled(sql, dialect), quoted, "`$1`") : std::string(sql);
}

bool lacks(Dialect dialect, std::string_view sql) {
  static const std::regex both = pattern(
      R"(\bFULL (OUTER )?JOIN|\bVALUES\b|\bNULLS (FIRST|LAST)|GROUPS BETWEEN|1_000|\bROLLUP ?\(|GROUPING SETS)");
  static const std::regex mariadb = pattern(R"(\bLATERAL\b)");
  return dialect == dialects::mysql && (std::regex_search(sql.begin(), sql.end(), both) ||
                                        (is_mariadb() && std::regex_search(sql.begin(), sql.end(), mariadb)));
}

}  // namespace martlet::test
