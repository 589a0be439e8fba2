// scripts/model/fetch.py, which `make local-model` runs, against a stand-in for Hugging Face.
#include "base/text.h"
#include "clients.h"
#include "support/paths.h"
#include "support/program.h"

namespace martlet::llm {
namespace {

using namespace test;
using testing::HasSubstr;

class Fetch : public testing::Test {
 protected:
  Ran fetch(const std::string& model) {
    return run_program({"env", "HF_ENDPOINT=http://" + hub_.address(), "HF_TOKEN=", "no_proxy=*",
                        toolchain_path("test/bin/python"), "-B", source_path("scripts/model/fetch.py"), model,
                        scratch_.path("models"), scratch_.path("llama")});
  }
  std::string content_of(const std::string& model) { return must(read_file(std::string(trim(fetch(model).out)))); }

  // Each file holds its own name.
  static HttpAnswer serve(const HttpCall& call) {
    if (!call.path.contains("/maker/chat")) return {.status = 404};
    if (call.path.contains("/resolve/main/")) return {.body = file_name(call.path)};
    Json files = Json::array();
    for (const char* name : {"README.md", "mmproj-Q4_K_M.gguf", "chat-Q8_0.gguf", "chat-q4_k_m.gguf",
                             "chat-F16-00002-of-00002.gguf", "chat-F16-00001-of-00002.gguf", "chat-BF16.gguf"}) {
      files.push(Json::object({{"rfilename", name}}));
    }
    return {.body = Json::object({{"siblings", files}}).dump()};
  }

  Scratch scratch_;
  ScriptedServer hub_{serve};
};

TEST_F(Fetch, TakesTheUsualQuantisationOnce) {
  EXPECT_EQ(content_of("maker/chat"), "chat-q4_k_m.gguf");
  EXPECT_EQ(content_of("maker/chat"), "chat-q4_k_m.gguf");
  EXPECT_EQ(hub_.calls().size(), 2U);
}

TEST_F(Fetch, TakesEveryShardAndNamesTheFirst) {
  EXPECT_EQ(content_of("maker/chat:f16"), "chat-F16-00001-of-00002.gguf");
  EXPECT_THAT(hub_.calls().back().path, HasSubstr("00002-of-00002"));
}

TEST_F(Fetch, SaysWhyItCannot) {
  EXPECT_THAT(fetch("maker/chat:Q2_K").err, HasSubstr("it has chat-BF16.gguf, "));
  EXPECT_THAT(fetch("maker/other").err, HasSubstr("cannot get maker/other: HTTP Error 404"));
  EXPECT_THAT(fetch("../chat").err, HasSubstr("OWNER/NAME"));
}

}  // namespace
}  // namespace martlet::llm
