// Runs the checks that a mart has not turned off.
#include "meaning/meaning.h"

#include <array>
#include <cstddef>

#include "meaning/checks.h"

namespace martlet::meaning {
namespace {

struct Check {
  std::string_view code;
  void (*run)(Analysis&);
};

constexpr std::array checks{
    Check{"unknown_value", check_unknown_value},       Check{"wrong_time_column", check_wrong_time_column},
    Check{"missing_filter", check_missing_filter},     Check{"fan_out", check_fan_out},
    Check{"unknown_join", check_unknown_join},         Check{"stock_over_time", check_stock_over_time},
    Check{"mixed_units", check_mixed_units},           Check{"missing_period", check_missing_period},
    Check{"partial_day", check_partial_day},           Check{"wrong_timezone", check_wrong_timezone},
    Check{"lost_outer_join", check_lost_outer_join},   Check{"null_trap", check_null_trap},
    Check{"integer_division", check_integer_division},
};

bool is_off(const mart::Mart& mart, std::string_view code) {
  if (mart.findings.empty()) return false;
  const auto setting = mart.findings.find(std::string(code));
  return setting != mart.findings.end() && setting->second == mart::Severity::off;
}

std::vector<Finding> run(std::span<const Check> wanted, const bind::BoundQuery& query, const Context& context) {
  std::array<std::byte, 16'384> room;  // enough for most queries, which then never reach the heap
  std::pmr::monotonic_buffer_resource arena(room.data(), room.size());
  Analysis analysis(query, context, &arena);
  for (const Check& check : wanted) {
    if (is_off(analysis.mart(), check.code)) continue;
    analysis.begin(check.code);
    check.run(analysis);
  }
  return analysis.take_findings();
}

}  // namespace

std::vector<Finding> check(const bind::BoundQuery& query, const Context& context) {
  return run(checks, query, context);
}

std::vector<Finding> explain_empty(const bind::BoundQuery& query, const Context& context) {
  return run(std::array{Check{"unknown_value", check_near_values}}, query, context);
}

}  // namespace martlet::meaning
