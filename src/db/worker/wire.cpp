// Numbers are varints, texts and lists follow their length, variants their index, and structs are their fields in turn.
#include "db/worker/wire.h"
#include "dialects/list.h"

#include <sys/socket.h>

#include <bit>
#include <cerrno>
#include <cstring>
#include <tuple>
#include <utility>

namespace martlet::db {
namespace {

template <class T, class Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

auto fields(Is<Null> auto&) { return std::tie(); }
auto fields(Is<WorkerReady> auto&) { return std::tie(); }
auto fields(Is<Decimal> auto& x) { return std::tie(x.text); }
auto fields(Is<Nested> auto& x) { return std::tie(x.json); }
auto fields(Is<Date> auto& x) { return std::tie(x.days); }
auto fields(Is<Timestamp> auto& x) { return std::tie(x.micros, x.offset_seconds); }
auto fields(Is<ResultSet> auto& x) { return std::tie(x.columns, x.rows, x.truncated); }
auto fields(Is<Error> auto& x) { return std::tie(x.kind, x.message, x.summary); }
auto fields(Is<ColumnInfo> auto& x) {
  return std::tie(x.name, x.type_name, x.type, x.not_null, x.comment, x.collated, x.orders_rows, x.has_enum);
}
auto fields(Is<ForeignKey> auto& x) { return std::tie(x.columns, x.to_schema, x.to_table, x.to_columns); }
auto fields(Is<Schema> auto& x) { return std::tie(x.catalog, x.default_schema, x.tables, x.own_functions); }
auto fields(Is<RunOptions> auto& x) { return std::tie(x.max_rows, x.max_bytes, x.time_zone); }
auto fields(Is<WorkerRequest> auto& x) { return std::tie(x.verb, x.sql, x.options); }
auto fields(Is<TableInfo> auto& x) {
  return std::tie(x.schema, x.name, x.is_view, x.comment, x.columns, x.primary_key, x.unique_keys, x.foreign_keys,
                  x.definition, x.external, x.indexed_columns, x.estimated_rows);
}
auto fields(Is<WorkerSetup> auto& x) {
  return std::tie(x.dialect, x.path, x.read_in_place, x.library, x.zone_folder, x.spill_folder, x.memory_mb, x.sandbox,
                  x.one_thread);
}

template <class T>
concept Whole = std::is_integral_v<T> || std::is_enum_v<T>;
template <class T>
concept Struct = requires(T& value) { fields(value); };

struct Encoder {
  std::string bytes;

  void put(Whole auto whole) {
    // The sign goes in the lowest bit, so that small negative numbers are short too.
    const auto number = static_cast<std::int64_t>(whole);
    auto rest = static_cast<std::uint64_t>(number) << 1 ^ static_cast<std::uint64_t>(number >> 63);
    for (; rest >= 0x80; rest >>= 7) bytes += static_cast<char>(rest | 0x80);
    bytes += static_cast<char>(rest);
  }
  void put(double number) { put(std::byteswap(std::bit_cast<std::int64_t>(number))); }
  void put(const std::string& text) {
    put(text.size());
    bytes += text;
  }
  void put(Dialect dialect) { put(std::string(dialect->name)); }
  void put(const Struct auto& value) {
    std::apply([&](const auto&... field) { (put(field), ...); }, fields(value));
  }
  template <class T>
  void put(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items) put(item);
  }
  template <class T>
  void put(const std::optional<T>& maybe) {
    put(maybe.has_value());
    if (maybe) put(*maybe);
  }
  template <class... Cases>
  void put(const std::variant<Cases...>& choice) {
    put(choice.index());
    std::visit([&](const auto& chosen) { put(chosen); }, choice);
  }
};

struct Decoder {
  std::string_view rest;
  bool broken = false;

  std::int64_t number() {
    std::uint64_t bits = 0;
    for (int shift = 0; shift < 64 && !rest.empty(); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(rest.front());
      rest.remove_prefix(1);
      bits |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return static_cast<std::int64_t>(bits >> 1 ^ -(bits & 1));
    }
    broken = true;
    return 0;
  }
  // Every item takes a byte at least, which bounds what a false length can make us allocate.
  std::size_t length() {
    const auto count = static_cast<std::size_t>(number());
    broken = broken || count > rest.size();
    return broken ? 0 : count;
  }

  template <Whole T>
  void get(T& whole) {
    whole = static_cast<T>(number());
  }
  void get(double& real) { real = std::bit_cast<double>(std::byteswap(number())); }
  void get(std::string& text) {
    const std::size_t size = length();
    text = rest.substr(0, size);
    rest.remove_prefix(size);
  }
  void get(Dialect& dialect) {
    std::string name;
    get(name);
    const auto named = dialects::named(name);
    broken = broken || !named;
    dialect = named.value_or(Dialect());
  }
  void get(Struct auto& value) {
    std::apply([&](auto&... field) { (get(field), ...); }, fields(value));
  }
  template <class T>
  void get(std::vector<T>& items) {
    items.resize(length());
    for (T& item : items) get(item);
  }
  template <class T>
  void get(std::optional<T>& maybe) {
    if (number() != 0) get(maybe.emplace());
  }
  template <class... Cases>
  void get(std::variant<Cases...>& choice) {
    std::int64_t index = number();
    const bool known = ((index-- == 0 && (get(choice.template emplace<Cases>()), true)) || ...);
    broken = broken || !known;
  }
};

bool send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes.remove_prefix(sent);
  }
  return true;
}

}  // namespace

template <class Message>
std::string encode(const Message& message) {
  Encoder encoder;
  encoder.put(message);
  return std::move(encoder.bytes);
}

template <class Message>
std::optional<Message> decode(std::string_view bytes) {
  Decoder decoder{bytes};
  Message message;
  decoder.get(message);
  if (decoder.broken || !decoder.rest.empty()) return std::nullopt;
  return message;
}

template std::string encode(const WorkerSetup&);
template std::string encode(const WorkerRequest&);
template std::string encode(const WorkerReply&);
template std::optional<WorkerSetup> decode(std::string_view);
template std::optional<WorkerRequest> decode(std::string_view);
template std::optional<WorkerReply> decode(std::string_view);

std::uint64_t Incoming::size() const {
  std::uint64_t size = 0;
  if (bytes_.size() >= sizeof size) std::memcpy(&size, bytes_.data(), sizeof size);
  return size;
}

// A small message comes in one call, with its length.
bool Incoming::read_from(int socket) {
  constexpr std::size_t first_piece = 4096;
  const std::size_t held = bytes_.size();
  ssize_t count = 0;
  bytes_.resize_and_overwrite(std::max<std::size_t>(sizeof(std::uint64_t) + size(), first_piece),
                              [&](char* all, std::size_t room) {
                                count = recv(socket, all + held, room - held, 0);
                                return held + std::max<ssize_t>(count, 0);
                              });
  return count > 0 ? bytes_.size() <= sizeof(std::uint64_t) || bytes_.size() - sizeof(std::uint64_t) <= size()
                   : count < 0 && errno == EINTR;
}

bool send_message(int socket, std::string_view bytes) {
  const std::uint64_t size = bytes.size();
  // The start goes with the length, or the other end would be woken twice for every small message.
  constexpr std::size_t sent_with_length = 1 << 16;
  const std::string_view start = bytes.substr(0, sent_with_length);
  return send_all(socket, std::string(reinterpret_cast<const char*>(&size), sizeof size).append(start)) &&
         send_all(socket, bytes.substr(start.size()));
}

}  // namespace martlet::db
