// A worker is never interrupted, only killed and replaced: an engine's own interrupt can be missed for seconds.
#include "db/worker/connection.h"

#include "base/build_info.h"
#include "base/text.h"
#include "db/drivers/database_file.h"
#include "db/failures.h"
#include "db/worker/process.h"
#include "dialects/duckdb/dialect.h"
#include "platform/files.h"

namespace martlet::db {
namespace {

constexpr int most_attempts = 5;

class WorkerConnection final : public Connection {
 public:
  WorkerConnection(WorkerSetup setup, std::shared_ptr<const void> lease)
      : setup_(std::move(setup)), lease_(std::move(lease)) {}

  // Opening DuckDB is slow, so its schema is kept on disk, behind a line that says which state of the file it is for.
  Result<Schema> schema() override {
    const WorkerRequest request{WorkerRequest::Verb::schema};
    if (setup_.dialect != dialects::duckdb) return ask<Schema>(request);
    const std::string path = cat(cache_folder(), "/schemas/", sha256(setup_.path));
    const std::string heading =
        cat("martlet ", version(), " schema ", wire_version, ' ', sha256(files_.state().stamp), '\n');
    if (const auto kept = read_file(path); kept && kept->starts_with(heading)) {
      auto reply = decode<WorkerReply>(std::string_view(*kept).substr(heading.size()));
      if (reply && std::holds_alternative<Schema>(*reply)) return std::get<Schema>(*std::move(reply));
    }
    Schema schema = TRY(ask<Schema>(request));
    std::ignore = write_file(path, heading + encode(WorkerReply(schema)));  // without a cache it is only slower
    return schema;
  }

  Result<std::vector<ColumnInfo>> describe(std::string_view sql) override {
    return ask<std::vector<ColumnInfo>>({WorkerRequest::Verb::describe, std::string(sql)});
  }

  Result<ResultSet> run(std::string_view sql, const RunOptions& options) override {
    return ask<ResultSet>({WorkerRequest::Verb::run, std::string(sql), options});
  }

 private:
  template <class T>
  Result<T> ask(const WorkerRequest& request) {
    Result<WorkerReply> reply = ask_until_undisturbed(request);
    if (!reply && setup_.dialect == dialects::duckdb && is_locked_for_writing(setup_.path)) return being_refreshed();
    if (!reply) return without_paths(reply.error());
    if (auto* wanted = std::get_if<T>(&*reply)) return std::move(*wanted);
    if (const auto* error = std::get_if<Error>(&*reply)) return without_paths(*error);
    return fail(ErrorKind::database, "the database engine answered another question");
  }

  // Where the engine holds no lock, a writer may change the file under a query, and then its answer is worthless.
  Result<WorkerReply> ask_until_undisturbed(const WorkerRequest& request) {
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
      const FileState before = files_.state();
      Result<WorkerReply> reply = ask_once(request, before.stamp);
      const bool stopped =
          !reply && (reply.error().kind == ErrorKind::limit || reply.error().kind == ErrorKind::cancelled);
      if (stopped || (reply && before.locked) || files_.state().stamp == before.stamp) return reply;
    }
    return being_refreshed();
  }

  Result<WorkerReply> ask_once(const WorkerRequest& request, const std::string& stamp) {
    if (!worker_ || !worker_->is_waiting() || stamp != stamp_) {
      worker_.reset();
      worker_ = TRY(WorkerProcess::start(setup_, Watch({.cancel = request.options.cancel})));
      stamp_ = stamp;
    }
    Result<WorkerReply> reply = worker_->ask(encode(request), Watch(request.options));
    // One that has met a limit may be left holding memory that the next query needs.
    const Error* error = reply ? std::get_if<Error>(&*reply) : nullptr;
    if (!reply || (error != nullptr && error->kind == ErrorKind::limit)) worker_.reset();
    return reply;
  }

  [[nodiscard]] std::unexpected<Error> without_paths(Error error) const {
    const std::string whole = error.message;
    for (const std::string& path : files_of(setup_)) error.message = replace_all(error.message, path, file_name(path));
    if (error.message != whole) error.summary = "the data cannot be read";
    return std::unexpected(std::move(error));
  }

  WorkerSetup setup_;
  FileWatch files_{setup_};
  std::shared_ptr<const void> lease_;
  std::unique_ptr<WorkerProcess> worker_;
  std::string stamp_;  // of the files, when the worker opened them
};

}  // namespace

std::unique_ptr<Connection> worker_connection(WorkerSetup setup, std::shared_ptr<const void> lease) {
  return std::make_unique<WorkerConnection>(std::move(setup), std::move(lease));
}

}  // namespace martlet::db
