// The libFuzzer target for forms. Any bytes are refused, or else give a Question whose text and JSON both read back as
// the same Question.
#include <cstdio>
#include <cstdlib>

#include "query/question.h"

namespace martlet::query {
namespace {

void require(const Result<Question>& again, const Question& question, const std::string& printed) {
  if (again && *again == question) return;
  std::fprintf(stderr, "%s\n%s\n", again ? "it reads back as another form" : located(again.error()).c_str(),
               printed.c_str());
  std::abort();
}

void check(std::string_view bytes) {
  const Result<Question> question = question_from(bytes);
  if (!question) return;
  const std::string text = form_text(*question);
  require(parse_question(text), *question, text);
  const std::string json = form_json(*question).dump();
  require(question_from(json), *question, json);
}

}  // namespace
}  // namespace martlet::query

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  martlet::query::check({bytes, size});
  return 0;
}
