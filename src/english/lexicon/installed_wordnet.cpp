// The only file of the reader that touches the disk.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/text.h"
#include "db/installed.h"
#include "english/lexicon/wordnet.h"

namespace martlet::english {
namespace {

// For as long as the program runs.
Result<std::string_view> mapped(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  struct stat status{};
  void* bytes = file < 0 || fstat(file, &status) != 0 ? MAP_FAILED
                                                      : mmap(nullptr, status.st_size, PROT_READ, MAP_SHARED, file, 0);
  const int cause = errno;
  if (file >= 0) close(file);
  if (bytes == MAP_FAILED) return bad_input(cat("cannot read the dictionary: ", std::strerror(cause)), {path});
  return std::string_view(static_cast<const char*>(bytes), status.st_size);
}

Result<WordNet> open_wordnet() {
  constexpr std::array endings{"noun", "verb", "adj", "adv"};
  const std::string folder = db::installed_path("share/wordnet/");
  std::array<WordNet::Files, endings.size()> files;
  for (std::size_t i = 0; i < files.size(); ++i) {
    files[i].index = TRY(mapped(cat(folder, "index.", endings[i])));
    files[i].data = TRY(mapped(cat(folder, "data.", endings[i])));
  }
  return WordNet(files);
}

}  // namespace

Result<const WordNet*> WordNet::installed() {
  static const Result<WordNet> wordnet = open_wordnet();
  if (!wordnet) return std::unexpected(wordnet.error());
  return &*wordnet;
}

}  // namespace martlet::english
