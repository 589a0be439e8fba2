// What a session keeps for its caller: documentation, so that describing a table reads its values once, and whatever a
// higher layer builds for that caller. It all goes when the session does.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <typeindex>

#include "base/result.h"

namespace martlet::tools {

struct Documentation;

// A part of one caller's session, and so never shared with another caller. May be used from several threads.
class Memo {
 public:
  using Kept = std::shared_ptr<const Documentation>;
  static constexpr double kept_ms = 60'000;  // as a live database moves on
  static constexpr std::size_t most_documentation_bytes = 16U << 20;

  // It must not own its session, which owns it.
  class Attachment {
   public:
    virtual ~Attachment() = default;
    // About how much memory it holds now. Called from any thread, and must not wait for a query.
    [[nodiscard]] virtual std::size_t bytes() const = 0;
  };

  // What was made under this key within kept_ms; otherwise what `make` gives. A failure is not kept.
  Result<Kept> recall(const std::string& key, const std::function<Result<Kept>()>& make);

  // The session's one attachment of this type, made from the arguments when it is first asked for.
  template <class T, class... Arguments>
  T& attached(Arguments&... arguments) {
    return static_cast<T&>(attachment(typeid(T), [&] { return std::make_unique<T>(arguments...); }));
  }

  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Entry {
    double made_at_ms = 0;
    Kept documentation;
    std::size_t bytes = 0;
  };

  Attachment& attachment(std::type_index type, const std::function<std::unique_ptr<Attachment>()>& make);
  [[nodiscard]] std::size_t documentation_bytes() const;

  mutable std::mutex kept_mutex_;
  std::map<std::string, Entry> kept_;
  std::map<std::type_index, std::unique_ptr<Attachment>> attachments_;
};

}  // namespace martlet::tools
