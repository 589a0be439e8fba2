#include "db/duckdb/arrow.h"

#include <arrow-adbc/adbc.h>

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "db/values.h"

namespace martlet::db {
namespace {

// Below, `at` is a position in the column's buffers: a row plus the column's offset.
using Position = std::int64_t;

const char* cell(const ArrowArray& column, Position at, std::size_t width) {
  return static_cast<const char*>(column.buffers[1]) + at * width;
}

template <class T>
T item(const ArrowArray& column, Position at) {
  return load<T>(cell(column, at, sizeof(T)));
}

bool bit(const void* bits, Position at) {
  return (static_cast<const std::uint8_t*>(bits)[at / 8] >> (at % 8) & 1) != 0;
}

std::string_view bytes_at(const ArrowArray& column, Position at) {
  const auto* data = static_cast<const char*>(column.buffers[2]);
  return {data + item<std::int32_t>(column, at), data + item<std::int32_t>(column, at + 1)};
}

// Reads a T, and makes a Value of it.
template <class T, class Convert>
ArrowReader fixed(Convert convert) {
  return [convert = std::move(convert)](const ArrowArray& column, Position at) -> Value {
    return convert(item<T>(column, at));
  };
}

ArrowReader sixteen_bytes(Value (*convert)(std::string_view)) {
  return [convert](const ArrowArray& column, Position at) { return convert({cell(column, at, 16), 16}); };
}

ArrowReader varying(Value (*convert)(std::string_view)) {
  return [convert](const ArrowArray& column, Position at) { return convert(bytes_at(column, at)); };
}

template <class T>
ArrowReader integer() {
  return fixed<T>([](T number) -> Value {
    if (std::in_range<std::int64_t>(number)) return static_cast<std::int64_t>(number);
    return Decimal{cat(number)};
  });
}

// DuckDB marks an infinite date or timestamp with the largest number, or its negative.
template <class T, class Convert>
ArrowReader finite(Convert convert) {
  return fixed<T>([convert = std::move(convert)](T number) -> Value {
    constexpr T infinity = std::numeric_limits<T>::max();
    if (number == infinity || number == -infinity) return number > 0 ? "infinity" : "-infinity";
    return convert(number);
  });
}

Value uhugeint_value(std::string_view bytes) { return integer_value(std::string(bytes.rbegin(), bytes.rend()), false); }

Value hugeint_value(std::string_view bytes) {
  const auto number = load<Int128>(bytes.data());
  if (number == static_cast<std::int64_t>(number)) return static_cast<std::int64_t>(number);
  return decimal_value(number, 0);
}

// Three bytes of sign and length, then the magnitude. A negative number has every bit flipped.
Value bignum_value(std::string_view bytes) {
  const bool negative = (bytes.front() & 0x80) == 0;
  std::string magnitude(bytes.substr(3));
  if (negative) std::ranges::transform(magnitude, magnitude.begin(), std::bit_not<char>());
  return integer_value(magnitude, negative);
}

// The first byte counts the bits of padding that follow it.
Value bits_value(std::string_view bytes) {
  std::string text;
  for (std::size_t at = 8 + bytes.front(); at < bytes.size() * 8; ++at) {
    text += (bytes[at / 8] >> (7 - at % 8) & 1) != 0 ? '1' : '0';
  }
  return text;
}

// Forty bits of microseconds, then the offset, counted down from the largest.
Value zoned_time_value(std::uint64_t bits) {
  constexpr std::int64_t largest_offset = 16 * 3600 - 1;
  const std::int64_t offset = largest_offset - static_cast<std::int64_t>(bits & 0xffffff);
  std::string zone = cat(offset < 0 ? "" : "+", clock_text(offset, 1));
  if (offset % 60 == 0) zone.resize(zone.size() - 3);
  return clock_text(static_cast<std::int64_t>(bits >> 24), micros_per_second) + zone;
}

struct Interval {
  std::int32_t months;
  std::int32_t days;
  std::int64_t nanos;
};

Value interval_value(Interval interval) {
  std::vector<std::string> parts;
  const auto add = [&](std::int32_t count, std::string_view unit) {
    if (count != 0) parts.push_back(cat(count, ' ', unit, count == 1 || count == -1 ? "" : "s"));
  };
  add(interval.months / 12, "year");
  add(interval.months % 12, "month");
  add(interval.days, "day");
  if (interval.nanos != 0 || parts.empty()) parts.push_back(clock_text(interval.nanos, nanos_per_second));
  return join(parts, " ");
}

std::int64_t ticks_per_second(char unit) {
  return unit == 's' ? 1 : unit == 'm' ? 1000 : unit == 'u' ? micros_per_second : nanos_per_second;
}

// Whether the type's metadata, a count and then texts that each follow their length, mentions an extension's name.
bool is_extension(const ArrowSchema& type, std::string_view name) {
  if (type.metadata == nullptr) return false;
  const char* next = type.metadata + 4;
  for (int texts = 2 * load<std::int32_t>(type.metadata); texts > 0; --texts) {
    const std::string_view text(next + 4, load<std::int32_t>(next));
    if (text == name || text.contains(cat("\"type_name\":\"", name, '"'))) return true;
    next = text.end();
  }
  return false;
}

ArrowReader extension_reader(const ArrowSchema& type) {
  if (is_extension(type, "arrow.bool8")) return fixed<std::int8_t>([](std::int8_t byte) { return byte != 0; });
  if (is_extension(type, "arrow.uuid")) return sixteen_bytes(uuid_value);
  if (is_extension(type, "hugeint")) return sixteen_bytes(hugeint_value);
  if (is_extension(type, "uhugeint")) return sixteen_bytes(uhugeint_value);
  if (is_extension(type, "bignum")) return varying(bignum_value);
  if (is_extension(type, "bit")) return varying(bits_value);
  if (is_extension(type, "time_tz")) return fixed<std::uint64_t>(zoned_time_value);
  return {};
}

ArrowReader primitive_reader(char format) {
  switch (format) {
    case 'n': return [](const ArrowArray&, Position) { return Value(); };
    case 'b': return [](const ArrowArray& column, Position at) { return Value(bit(column.buffers[1], at)); };
    case 'c': return integer<std::int8_t>();
    case 'C': return integer<std::uint8_t>();
    case 's': return integer<std::int16_t>();
    case 'S': return integer<std::uint16_t>();
    case 'i': return integer<std::int32_t>();
    case 'I': return integer<std::uint32_t>();
    case 'l': return integer<std::int64_t>();
    case 'L': return integer<std::uint64_t>();
    case 'f': return fixed<float>(float_value);
    case 'g': return fixed<double>(std::identity());
    case 'u': return varying([](std::string_view text) { return Value(std::string(text)); });
    case 'z': return varying(blob_value);
    default: return {};
  }
}

ArrowReader scalar_reader(std::string_view format, const std::string& zone) {
  if (format.size() == 1) return primitive_reader(format.front());
  if (format == "tdD") return finite<std::int32_t>(date_value);
  if (format == "tin") return fixed<Interval>(interval_value);
  if (format == "ttu" || format == "ttn") {
    return fixed<std::int64_t>([rate = ticks_per_second(format[2])](auto ticks) { return clock_text(ticks, rate); });
  }
  if (format.starts_with("ts")) {  // "tsu:", and a zone if it has one
    return finite<std::int64_t>([rate = ticks_per_second(format[2]), shown = format.ends_with(':') ? "" : zone](
                                    auto ticks) { return timestamp_value(ticks, rate, shown); });
  }
  if (const auto parts = split(format, ','); format.starts_with("d:") && (parts.size() == 2 || parts.back() == "128")) {
    return fixed<Int128>([scale = static_cast<int>(*parse_integer(parts[1]))](Int128 unscaled) {
      return decimal_value(unscaled, scale);
    });
  }
  return {};
}

struct Field {
  std::string name;
  ArrowReader read;
};

Result<std::vector<Field>> fields_of(const ArrowSchema& type, const std::string& zone) {
  std::vector<Field> fields;
  for (const ArrowSchema* child : std::span(type.children, type.n_children)) {
    fields.push_back({child->name, TRY(arrow_reader(*child, zone))});
  }
  return fields;
}

// A `length` of 0 is for a list whose lengths vary.
ArrowReader list_reader(ArrowReader read, std::int64_t length) {
  return [read = std::move(read), length](const ArrowArray& column, Position at) {
    const auto start_of = [&](Position list) { return length > 0 ? list * length : item<std::int32_t>(column, list); };
    std::vector<Value> items;
    for (auto row = start_of(at); row < start_of(at + 1); ++row) items.push_back(read(*column.children[0], row));
    return list_value(items);
  };
}

ArrowReader map_reader(std::vector<Field> fields) {
  return [fields = std::move(fields)](const ArrowArray& column, Position at) {
    const ArrowArray& entries = *column.children[0];
    Members members;
    for (auto row = item<std::int32_t>(column, at); row < item<std::int32_t>(column, at + 1); ++row) {
      members.emplace_back(to_text(fields[0].read(*entries.children[0], entries.offset + row)),
                           fields[1].read(*entries.children[1], entries.offset + row));
    }
    return object_value(members);
  };
}

ArrowReader struct_reader(std::vector<Field> fields) {
  return [fields = std::move(fields)](const ArrowArray& column, Position at) {
    Members members;
    for (const Field& field : fields)
      members.emplace_back(field.name, field.read(*column.children[members.size()], at));
    return object_value(members);
  };
}

// A union has no nulls of its own: its first buffer says which member each row holds.
ArrowReader union_reader(std::vector<Field> fields) {
  return [fields = std::move(fields)](const ArrowArray& column, Position at) {
    const std::uint8_t tag = static_cast<const std::uint8_t*>(column.buffers[0])[at];
    const Value value = fields[tag].read(*column.children[tag], at);
    return is_null(value) ? value : object_value({{fields[tag].name, value}});
  };
}

ArrowReader variant_reader(const std::string& zone) {
  return [zone](const ArrowArray& column, Position at) {
    const ArrowArray &metadata = *column.children[0], &value = *column.children[1];
    return variant_value(bytes_at(metadata, metadata.offset + at), bytes_at(value, value.offset + at), zone);
  };
}

ArrowReader enum_reader(ArrowReader read_code, ArrowReader read_label) {
  return [read_code = std::move(read_code), read_label = std::move(read_label)](const ArrowArray& column, Position at) {
    return read_label(*column.dictionary, std::get<std::int64_t>(read_code(column, at)));
  };
}

Result<ArrowReader> reader_by_position(const ArrowSchema& type, const std::string& zone) {
  const std::string_view format = type.format;
  if (is_extension(type, "arrow.parquet.variant")) return variant_reader(zone);
  if (format == "+s") return struct_reader(TRY(fields_of(type, zone)));
  if (format == "+m") return map_reader(TRY(fields_of(*type.children[0], zone)));
  if (format.starts_with("+us:")) return union_reader(TRY(fields_of(type, zone)));
  if (format == "+l" || format.starts_with("+w:")) {
    const std::int64_t length = format == "+l" ? 0 : *parse_integer(format.substr(3));
    return list_reader(TRY(arrow_reader(*type.children[0], zone)), length);
  }
  ArrowReader read = extension_reader(type);
  if (!read) read = scalar_reader(format, zone);
  if (!read) return fail(ErrorKind::database, cat("cannot read a column of Arrow type ", format, "; cast it to text"));
  if (type.dictionary != nullptr) return enum_reader(read, TRY(arrow_reader(*type.dictionary, zone)));
  return read;
}

}  // namespace

Result<ArrowReader> arrow_reader(const ArrowSchema& type, const std::string& zone) {
  ArrowReader read = TRY(reader_by_position(type, zone));
  const bool marks_nulls = !std::string_view(type.format).starts_with("+u") && type.format[0] != 'n';
  return [read = std::move(read), marks_nulls](const ArrowArray& column, std::int64_t row) {
    const Position at = column.offset + row;
    const bool null =
        marks_nulls && column.null_count != 0 && column.buffers[0] != nullptr && !bit(column.buffers[0], at);
    return null ? Value() : read(column, at);
  };
}

}  // namespace martlet::db
