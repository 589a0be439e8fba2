// What passes between Martlet and a worker, and its compact binary encoding.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "db/database.h"

namespace martlet::db {

inline constexpr std::string_view worker_flag = "--database-worker";

// The first message to a worker. Paths are absolute.
struct WorkerSetup {
  Dialect dialect;
  std::string path;
  std::vector<std::string> read_in_place;  // the Parquet files behind a snapshot's views
  std::string library;                     // libduckdb.so
  std::string zone_folder;                 // the time zone files, for SQLite
  std::string spill_folder;
  int memory_mb = 0;
  bool sandbox = true;
  bool one_thread = false;

  [[nodiscard]] std::int64_t spill_mb() const { return std::int64_t{16} * memory_mb; }
};

struct WorkerRequest {
  enum class Verb : std::uint8_t { schema, describe, run };
  Verb verb = Verb::run;
  std::string sql;
  RunOptions options;  // the deadline and the cancel flag stay behind
};

struct WorkerReady {};
using WorkerReply = std::variant<WorkerReady, Error, Schema, std::vector<ColumnInfo>, ResultSet>;

// For the three messages above. Stored replies must be dropped when their encoding changes: raise this number.
inline constexpr int wire_version = 2;
template <class Message>
std::string encode(const Message& message);
// Nothing, for bytes that are not a whole message. They may be anything, as a worker is not trusted.
template <class Message>
std::optional<Message> decode(std::string_view bytes);

// On a socket, a message follows its length in eight bytes. False if the other end has gone.
bool send_message(int socket, std::string_view bytes);

// One message as it arrives. The next is not sent until this one is answered.
class Incoming {
 public:
  bool read_from(int socket);                // once it has input. False if the other end has gone, or sent too much
  [[nodiscard]] std::uint64_t size() const;  // 0 until it is known
  [[nodiscard]] bool is_whole() const { return bytes_.size() == sizeof(std::uint64_t) + size(); }
  [[nodiscard]] std::string_view message() const { return std::string_view(bytes_).substr(sizeof(std::uint64_t)); }

 private:
  std::string bytes_;
};

}  // namespace martlet::db
