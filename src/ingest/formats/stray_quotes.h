// A quoted field whose writer did not double the quotes within it: "said "no" twice".
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace martlet::ingest {

// The ways to tell where such a field ends, the likeliest first. The row's number of fields decides between them.
enum class StrayQuotes : std::uint8_t {
  paired,    // at a quote before a delimiter, once the quotes within are paired: "said "no", twice"
  unpaired,  // at the first quote before a delimiter, on the same line: "a 5" nail"
  unquoted,  // at the first delimiter, since the quotes are part of the value: "Big" Bob
};

struct StrayField {
  std::string value;
  std::size_t size = 0;  // as written
};

// `text` starts at the field's opening quote. Nothing if the field cannot be read so, as when a quote was left open and
// the next one belongs to a later row.
std::optional<StrayField> read_stray_field(std::string_view text, char delimiter, StrayQuotes reading);

}  // namespace martlet::ingest
