// The program's standard streams, and Ctrl-C.
#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace martlet::cli {

// Call once, first. From then on a closed pipe is an error to report, and Ctrl-C sets interrupted(). A command that
// has not returned a few seconds later, or at a second Ctrl-C, is ended where it stands.
void prepare_terminal();

// Set by Ctrl-C.
const std::atomic<bool>& interrupted();

// Writes a result to standard output, and flushes. Fails if the reader has gone.
Status emit(std::string_view text);
Status emit_json(const Json& json);  // and a newline
void tell(std::string_view line);    // a line on standard error

// `object` with the error's one line as `error`, and its parts.
Json with_error(Json object, const Error& error);

inline constexpr std::size_t max_input_bytes = 16U << 20;  // of a line, or of all that read_input gives

struct InputLine {
  std::string text;       // without its newline
  bool too_long = false;  // then the text is dropped
};

// Standard input, without a byte order mark. Waiting for it ends at Ctrl-C, as an ErrorKind::cancelled.
Result<std::string> read_input();
class LineReader {
 public:
  Result<std::optional<InputLine>> next();                                                       // nothing at the end
  [[nodiscard]] std::size_t reads() const { return reads_; }                                     // of the input, so far
  [[nodiscard]] bool has_line() const { return chunk_.find('\n', used_) != std::string::npos; }  // without waiting

 private:
  std::string chunk_;
  std::size_t used_ = 0;
  std::size_t reads_ = 0;
  bool first_ = true;
  bool ended_ = false;
};

}  // namespace martlet::cli
