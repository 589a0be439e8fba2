#include "platform/encoding.h"

#include <sys/stat.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include <array>
#include <utility>

#include "base/text.h"
#include "platform/files.h"

namespace martlet {

std::string unicode_form(std::string_view bytes) {
  const std::string start(bytes.substr(0, 4096));
  const auto size = static_cast<std::int32_t>(start.size());
  UErrorCode status = U_ZERO_ERROR;
  const char* name = ucnv_detectUnicodeSignature(start.data(), size, nullptr, &status);
  if (name == nullptr && start.contains('\0')) {
    const std::unique_ptr<UCharsetDetector, void (*)(UCharsetDetector*)> detector(ucsdet_open(&status), ucsdet_close);
    ucsdet_setText(detector.get(), start.data(), size, &status);
    const UCharsetMatch* match = ucsdet_detect(detector.get(), &status);
    constexpr int no_evidence = 10;
    if (match != nullptr && ucsdet_getConfidence(match, &status) > no_evidence) name = ucsdet_getName(match, &status);
    if (name != nullptr && !std::string_view(name).starts_with("UTF-16")) name = nullptr;
  }
  return name != nullptr && std::string_view(name).starts_with("UTF-") && std::string_view(name) != "UTF-7"
             ? lower(name)
             : "";
}

void Decoder::Close::operator()(UConverter* converter) const { ucnv_close(converter); }

std::optional<Decoder> Decoder::of(const std::string& encoding) {
  // ICU takes an empty name for the locale's encoding, and what follows a comma for options.
  if (encoding.empty() || encoding.contains(',')) return std::nullopt;
  UErrorCode status = U_ZERO_ERROR;
  Decoder decoder;
  decoder.from_.reset(ucnv_open(encoding.c_str(), &status));
  decoder.to_.reset(ucnv_open("UTF-8", &status));
  ucnv_setToUCallBack(decoder.from_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  return U_SUCCESS(status) != 0 ? std::optional(std::move(decoder)) : std::nullopt;
}

bool Decoder::decode(std::string_view bytes, bool is_last, std::string& text) {
  constexpr std::size_t longest_character = 4;
  std::array<UChar, 1024> pivot{};
  UChar* pivot_start = pivot.data();
  UChar* pivot_end = pivot.data();
  const char* from = bytes.empty() ? "" : bytes.data();
  UErrorCode status = U_ZERO_ERROR;
  const std::size_t kept = text.size();
  text.resize_and_overwrite(kept + ((bytes.size() + 8) * longest_character), [&](char* begin, std::size_t size) {
    char* to = begin + kept;
    ucnv_convertEx(to_.get(), from_.get(), &to, begin + size, &from, from + bytes.size(), pivot.data(), &pivot_start,
                   &pivot_end, pivot.data() + pivot.size(), 0, is_last ? 1 : 0, &status);
    return to - begin;
  });
  return U_SUCCESS(status) != 0;
}

Result<std::string> decode_text(std::string_view bytes, const std::string& path) {
  const std::string form = unicode_form(bytes);
  std::string text;
  const bool decoded = Decoder::of(form.empty() ? "utf-8" : form)->decode(bytes, true, text);
  if (text.starts_with("\uFEFF")) text.erase(0, 3);
  if (text.contains('\0')) return bad_input("this is not a text file", {path});
  if (decoded) return text;
  return bad_input("this line is not UTF-8; save the file as UTF-8", {path, locate(text, text.size()).line});
}

Result<std::string> read_text_file(const std::string& path, std::size_t max_bytes) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0 && std::cmp_greater(status.st_size, max_bytes)) {
    return bad_input(cat("the file is over ", max_bytes >> 20, " MB"), {path});
  }
  return decode_text(TRY(read_file(path)), path);
}

}  // namespace martlet
