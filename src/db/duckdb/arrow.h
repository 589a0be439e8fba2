// Reads the Arrow columns that DuckDB gives with arrow_lossless_conversion on.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "base/value.h"

struct ArrowArray;
struct ArrowSchema;

namespace martlet::db {

using ArrowReader = std::function<Value(const ArrowArray& column, std::int64_t row)>;

// Zoned timestamps get the offset of `zone`. Fails for a type that it does not know.
Result<ArrowReader> arrow_reader(const ArrowSchema& type, const std::string& zone);

// A VARIANT, which Arrow carries in Parquet's binary encoding.
Value variant_value(std::string_view metadata, std::string_view bytes, std::string_view zone);

}  // namespace martlet::db
