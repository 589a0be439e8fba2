// Parquet's Variant encoding. A value opens with a byte whose low two bits give its shape, and the rest its details.
#include "db/duckdb/arrow.h"
#include "db/values.h"

namespace martlet::db {
namespace {

enum class Shape : std::uint8_t { primitive, short_text, object, array };

enum class Primitive : std::uint8_t {
  null,
  yes,
  no,
  int8,
  int16,
  int32,
  int64,
  float64,
  decimal4,
  decimal8,
  decimal16,
  date,
  zoned_micros,
  plain_micros,
  float32,
  binary,
  text,
  time,
  zoned_nanos,
  plain_nanos,
  uuid,
};

// Little-endian numbers of one width, side by side.
struct Numbers {
  std::string_view bytes;
  std::size_t width;

  std::size_t operator[](std::size_t index) const {
    std::size_t number = 0;
    bytes.copy(reinterpret_cast<char*>(&number), width, index * width);
    return number;
  }
  [[nodiscard]] std::string_view after(std::size_t count) const { return bytes.substr(count * width); }
};

Value primitive_value(Primitive kind, std::string_view bytes, std::string_view zone) {
  const char* data = bytes.data();
  switch (kind) {
    case Primitive::null: return {};
    case Primitive::yes: return true;
    case Primitive::no: return false;
    case Primitive::int8: return std::int64_t{load<std::int8_t>(data)};
    case Primitive::int16: return std::int64_t{load<std::int16_t>(data)};
    case Primitive::int32: return std::int64_t{load<std::int32_t>(data)};
    case Primitive::int64: return load<std::int64_t>(data);
    case Primitive::float32: return float_value(load<float>(data));
    case Primitive::float64: return load<double>(data);
    case Primitive::decimal4: return decimal_value(load<std::int32_t>(data + 1), data[0]);
    case Primitive::decimal8: return decimal_value(load<std::int64_t>(data + 1), data[0]);
    case Primitive::decimal16: return decimal_value(load<Int128>(data + 1), data[0]);
    case Primitive::date: return date_value(load<std::int32_t>(data));
    case Primitive::time: return clock_text(load<std::int64_t>(data), micros_per_second);
    case Primitive::zoned_micros: return timestamp_value(load<std::int64_t>(data), micros_per_second, zone);
    case Primitive::plain_micros: return timestamp_value(load<std::int64_t>(data), micros_per_second, "");
    case Primitive::zoned_nanos: return timestamp_value(load<std::int64_t>(data), nanos_per_second, zone);
    case Primitive::plain_nanos: return timestamp_value(load<std::int64_t>(data), nanos_per_second, "");
    case Primitive::binary: return blob_value(bytes.substr(4, load<std::uint32_t>(data)));
    case Primitive::text: return std::string(bytes.substr(4, load<std::uint32_t>(data)));
    case Primitive::uuid: return uuid_value(bytes.substr(0, 16));
  }
  return blob_value(bytes);
}

// The metadata is a header, a count, one offset more than the count, and the names.
std::string field_name(std::string_view metadata, std::size_t id) {
  const Numbers numbers{metadata.substr(1), (static_cast<std::uint8_t>(metadata.front()) >> 6) + 1U};
  return std::string(numbers.after(numbers[0] + 2).substr(numbers[id + 1], numbers[id + 2] - numbers[id + 1]));
}

}  // namespace

Value variant_value(std::string_view metadata, std::string_view bytes, std::string_view zone) {
  if (bytes.empty()) return {};
  const auto shape = static_cast<Shape>(bytes.front() & 3);
  const unsigned details = static_cast<std::uint8_t>(bytes.front()) >> 2;
  bytes.remove_prefix(1);
  if (shape == Shape::primitive) return primitive_value(static_cast<Primitive>(details), bytes, zone);
  if (shape == Shape::short_text) return std::string(bytes.substr(0, details));

  // A count, an object's field ids, one offset more than the count, and the values.
  const bool is_object = shape == Shape::object;
  const Numbers head{bytes, (details & (is_object ? 16 : 4)) != 0 ? 4U : 1U};
  const std::size_t count = head[0];
  const Numbers ids{head.after(1), is_object ? (details >> 2 & 3) + 1 : 0};
  const Numbers offsets{ids.after(count), (details & 3) + 1};
  std::vector<Value> items;
  Members members;
  for (std::size_t i = 0; i < count; ++i) {
    Value item = variant_value(metadata, offsets.after(count + 1).substr(offsets[i]), zone);
    if (is_object) {
      members.emplace_back(field_name(metadata, ids[i]), std::move(item));
    } else {
      items.push_back(std::move(item));
    }
  }
  return is_object ? object_value(members) : list_value(items);
}

}  // namespace martlet::db
