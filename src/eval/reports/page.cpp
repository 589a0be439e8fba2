#include "eval/reports/page.h"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>

#include "base/text.h"
#include "eval/data.h"

namespace martlet::eval {
namespace {

// One file has nowhere to import from, so the modules are joined, each after those it imports, into a single one.
// Their top-level names must therefore differ.
std::string script(const Page& page) {
  std::vector modules{data::elements_js(), data::format_js(), data::charts_js(), data::filtered_list_js()};
  modules.append_range(page.modules);
  std::string joined;
  bool in_import = false;
  for (const std::string_view module : modules) {
    for (const std::string& line : split(module, '\n')) {
      in_import |= line.starts_with("import ");
      if (!in_import) joined += line + '\n';
      in_import &= !line.ends_with(';');
    }
  }
  return joined;
}

// As a content security policy names an inline script or style.
std::string policy_hash(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  std::array<unsigned char, 2 * SHA256_DIGEST_LENGTH> base64{};
  const int size = EVP_EncodeBlock(base64.data(), digest.data(), digest.size());
  return "sha256-" + std::string(base64.begin(), base64.begin() + size);
}

}  // namespace

std::string page_html(const Page& page, std::string_view json) {
  const std::string code = script(page), style = cat(data::style_css(), data::parts_css(), page.style);
  std::string html = replace_all(data::page_html(), "{{title}}", page.title);
  html = replace_all(html, "{{without-script}}", page.without_script);
  html = replace_all(html, "{{workers}}", page.has_worker ? "'self'" : "'none'");
  html = replace_all(html, "{{script-hash}}", policy_hash(code));
  html = replace_all(html, "{{style-hash}}", policy_hash(style));
  html = replace_all(replace_all(html, "{{style}}", style), "{{script}}", code);
  // The data goes in last, so that nothing in it is taken for a slot, and with no "<" to close its element.
  return replace_all(html, "{{data}}", replace_all(json, "<", "\\u003c"));
}

}  // namespace martlet::eval
