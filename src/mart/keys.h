// The keys of each part of the mart file. A test holds docs/mart.schema.json to them.
#pragma once

#include <string_view>

namespace martlet::mart::keys {

inline constexpr std::string_view mart[] = {"martlet",      "name",      "description",   "source",
                                            "files",        "timezone",  "today",         "fiscal_year_start",
                                            "week_start",   "documents", "limits",        "functions",
                                            "findings",     "tables",    "joins",         "metrics",
                                            "dimensions",   "segments",  "ambiguous",     "verified",
                                            "default_role", "roles",     "exchange_rates"};
inline constexpr std::string_view limits[] = {"rows", "seconds", "memory_mb", "result_mb"};
inline constexpr std::string_view findings[] = {
    "unknown_value",   "wrong_time_column", "missing_filter",  "fan_out",     "unknown_join",
    "stock_over_time", "mixed_units",       "missing_period",  "partial_day", "wrong_timezone",
    "lost_outer_join", "null_trap",         "integer_division"};
inline constexpr std::string_view table[] = {
    "description", "synonyms", "from",   "sql",     "file",     "key",   "label",          "display",
    "time",        "filter",   "tenant", "columns", "validity", "grain", "cascade_filter", "entity_of"};
inline constexpr std::string_view column[] = {
    "description", "synonyms", "values",     "null_label", "unit",         "minor_units",
    "stock",       "hidden",   "type",       "nullable",   "agg",          "window_groupings",
    "verbs",       "date_of",  "has_totals", "belongs_to", "case_variants"};
inline constexpr std::string_view join[] = {"from", "to", "name", "as_of", "until", "end_included"};
inline constexpr std::string_view validity[] = {"start", "end", "end_included", "open_end", "current", "key"};
inline constexpr std::string_view metric[] = {
    "description",     "synonyms",        "table",      "sql",        "where",       "time",   "formula",
    "requires",        "format",          "label",      "unit",       "minor_units", "grain",  "percentile",
    "offset_window",   "offset_to_grain", "cumulative", "conversion", "retention",   "hidden", "stock",
    "window_groupings"};
inline constexpr std::string_view cumulative[] = {"window", "grain_to_date", "period_agg"};
inline constexpr std::string_view conversion[] = {"metric", "entity", "window", "calculation", "constant_properties"};
inline constexpr std::string_view constant_property[] = {"base_property", "conversion_property"};
inline constexpr std::string_view retention[] = {"entity", "window", "calculation", "cohort"};
inline constexpr std::string_view exchange_rates[] = {"table", "currency",    "rate",    "to",
                                                      "date",  "to_currency", "inverse", "applies_to"};
inline constexpr std::string_view dimension[] = {"description", "synonyms", "table", "sql", "since", "entity", "grain"};
inline constexpr std::string_view segment[] = {"description", "synonyms", "table", "where"};
inline constexpr std::string_view ambiguity[] = {"description", "synonyms", "between", "missing"};
inline constexpr std::string_view verified[] = {"question", "sql"};
inline constexpr std::string_view role[] = {"description", "all_tenants", "allow", "deny", "mask", "approve", "rows"};
inline constexpr std::string_view from_column[] = {"column"};
inline constexpr std::string_view via[] = {"via"};

inline constexpr std::string_view grains[] = {"day", "week", "month", "quarter", "year"};  // in the order of Grain

}  // namespace martlet::mart::keys
