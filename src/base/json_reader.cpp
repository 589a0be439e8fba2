// Reads JSON through Boost.JSON's event interface, which hands over each number's digits.
#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/src.hpp>

#include <cmath>

#include "base/json.h"
#include "base/text.h"

namespace martlet {

class JsonReader {
 public:
  using Failure = boost::system::error_code&;
  using Text = boost::json::string_view;
  static constexpr std::size_t max_array_size = SIZE_MAX, max_object_size = SIZE_MAX;
  static constexpr std::size_t max_string_size = SIZE_MAX, max_key_size = SIZE_MAX;

  bool on_null(Failure) { return add({}); }
  bool on_bool(bool truth, Failure) { return add(truth); }
  bool on_int64(std::int64_t number, Text last, Failure) { return whole(last), add(number); }
  bool on_uint64(std::uint64_t number, Text last, Failure) { return whole(last), add(number); }
  bool on_double(double rounded, Text last, Failure failure) {
    if (std::isinf(rounded)) failure = boost::json::error::exponent_overflow;
    return !failure && add({Json::Kind::number, whole(last)});
  }
  bool on_string(Text last, std::size_t /*size*/, Failure) { return add(whole(last)); }
  bool on_key(Text last, std::size_t /*size*/, Failure) {
    open_.back()->members_.emplace_back(whole(last), Json());
    return true;
  }
  bool on_number_part(Text part, Failure) { return parts_ += part, true; }
  bool on_string_part(Text part, std::size_t /*size*/, Failure) { return parts_ += part, true; }
  bool on_key_part(Text part, std::size_t /*size*/, Failure) { return parts_ += part, true; }
  bool on_object_begin(Failure) { return open(Json::object()); }
  bool on_array_begin(Failure) { return open(Json::array()); }
  bool on_object_end(std::size_t /*size*/, Failure) { return open_.pop_back(), true; }
  bool on_array_end(std::size_t /*size*/, Failure) { return open_.pop_back(), true; }
  static bool on_document_begin(Failure) { return true; }
  static bool on_document_end(Failure) { return true; }
  static bool on_comment_part(Text /*part*/, Failure) { return true; }
  static bool on_comment(Text /*last*/, Failure) { return true; }

  Json done;

 private:
  std::string whole(Text last) { return std::move(std::exchange(parts_, {}) += last); }
  Json& next_place() {
    if (open_.empty()) return done;
    return open_.back()->is(Json::Kind::array) ? open_.back()->items_.emplace_back()
                                               : open_.back()->members_.back().second;
  }
  bool add(Json value) {
    next_place() = std::move(value);
    return true;
  }
  bool open(Json container) {
    open_.push_back(&(next_place() = std::move(container)));
    return true;
  }

  std::vector<Json*> open_;  // each the last thing in the one before
  std::string parts_;
};

Result<Json> Json::parse(std::string_view text) {
  using boost::json::error;
  boost::json::basic_parser<JsonReader> parser(boost::json::parse_options{.max_depth = max_depth});
  boost::system::error_code failure;
  const std::string_view body = text.substr(text.starts_with("\uFEFF") ? 3 : 0);
  const std::string_view rest = body.substr(parser.write_some(false, body.data(), body.size(), failure));
  if (!failure && rest.empty()) return std::move(parser.handler().done);
  if (failure == error::too_deep) return bad_input(cat("JSON is nested deeper than ", max_depth, " levels"));
  const std::string cause =
      failure == error::incomplete || (failure == error::syntax && rest.empty()) ? "unexpected end of the text"
      : !failure || failure == error::syntax ? "unexpected " + excerpt(repair_utf8(rest.substr(0, 24)), 16)
                                             : failure.message();
  return bad_input(cat("not valid JSON at byte ", text.size() - rest.size() + 1, ": ", cause));
}

}  // namespace martlet
