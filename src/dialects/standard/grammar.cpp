#include "dialects/standard/grammar.h"

namespace martlet::dialects::standard {

using sql::Level;
using sql::Vocabulary;

Vocabulary postgres_family() {
  Vocabulary words;
  words.reserved(
      "ALL ANALYSE ANALYZE AND ANY ARRAY AS ASC ASYMMETRIC BOTH CASE CAST CHECK COLLATE COLUMN CONSTRAINT CREATE "
      "DEFAULT DEFERRABLE DESC DISTINCT DO ELSE END EXCEPT FALSE FETCH FOR FOREIGN FROM GROUP HAVING IN INITIALLY "
      "INTERSECT INTO LATERAL LEADING LIMIT NOT NULL OFFSET ON ONLY OR ORDER PLACING PRIMARY REFERENCES RETURNING "
      "SELECT SOME SYMMETRIC TABLE THEN TO TRAILING TRUE UNION UNIQUE USING VARIADIC WHEN WHERE WINDOW WITH");
  words.functions_only(
      "AUTHORIZATION BINARY COLLATION CONCURRENTLY CROSS FREEZE FULL ILIKE INNER IS ISNULL JOIN LEFT LIKE NATURAL "
      "NOTNULL OUTER OVERLAPS RIGHT SIMILAR TABLESAMPLE VERBOSE");
  words.bare_calls("LOCALTIME LOCALTIMESTAMP");
  words.quoted("BETWEEN EXISTS INTERVAL VALUES");
  words.operators(Level::is, "IS ISNULL NOTNULL");
  words.operators(Level::equality, "= <> != < <= > >=");
  words.operators(Level::membership, "BETWEEN IN LIKE ILIKE SIMILAR");
  words.operators(Level::other, "|| ->> @> <@ && ^@ <-> <=>");
  words.operators(Level::power, "^");
  words.operators(Level::time_zone, "AT");
  return words;
}

}  // namespace martlet::dialects::standard
