// A user's settings for reading a file, checked and typed. Whatever is left unset is worked out from the file.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "db/file_settings.h"

namespace martlet::ingest {

enum class DateOrder : std::uint8_t { dmy, mdy, ymd };
enum class PeriodUnit : std::uint8_t { none, years, quarters, months, days };  // from the longest
std::string_view name_of(PeriodUnit unit);
inline constexpr char no_quote = '\0';

struct ReadSetting {
  std::string_view name;
  std::string_view description;
};
std::span<const ReadSetting> read_settings();
Status check_read_setting(std::string_view name, std::string_view value);
Status check_column_type(std::string_view type);
inline constexpr db::FileSettingChecks setting_checks{check_read_setting, check_column_type};

struct ReadOptions {
  std::optional<char> delimiter;
  char quote = '"';
  std::optional<bool> backslash_escapes;
  std::string encoding;
  std::optional<std::int64_t> header_line;  // 0 for a file with no header
  std::optional<std::size_t> header_rows;
  std::optional<PeriodUnit> unpivot;
  // What would change a table's columns or values is done only by a setting, which `init` finds with this one.
  bool reshape = false;
  std::optional<bool> replace_no_break_spaces;
  std::optional<char> decimal_mark;
  std::optional<DateOrder> date_order;
  std::string time_zone;
  std::optional<std::vector<std::string>> null_words;
  std::optional<bool> skip_totals;
  std::optional<bool> trim_spaces;
  bool pad_short_rows = false;
  std::vector<std::string> ignored;

  Status set(std::string_view name, std::string_view value);
  // The settings of all files, with the table's own over them.
  static Result<ReadOptions> of(const db::FileSettings& settings, std::string_view table);
};

struct ColumnType {
  enum class Kind : std::uint8_t { text, boolean, integer, decimal, real, date, time, timestamp, timestamptz };
  Kind kind = Kind::text;
  int precision = 0;  // a decimal's digits in all; 0 where the values are to decide
  int scale = 0;

  [[nodiscard]] std::string sql() const;
  [[nodiscard]] std::string_view word() const;  // as `type:` has it, without a size
  bool operator==(const ColumnType&) const = default;
};
inline constexpr int max_decimal_digits = 38;

Result<ColumnType> parse_column_type(std::string_view written);
// The `type:` that the mart file gives a column, if any.
Result<std::optional<ColumnType>> declared_type(const db::FileSettings& settings, std::string_view table,
                                                std::string_view column);

// The end of a message: `set date_order to dmy or mdy (under files: in the mart file, or --read date_order=dmy)`.
std::string how_to_set(std::string_view name, std::string_view value, std::string_view other_value = {});

}  // namespace martlet::ingest
