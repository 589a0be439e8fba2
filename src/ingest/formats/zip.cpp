#include "ingest/formats/zip.h"

#include <zip.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "base/text.h"

namespace martlet::ingest {
namespace {

// Both an xls file and an encrypted workbook are OLE compound files.
std::unexpected<Error> not_an_archive(const std::string& path, int code) {
  std::ifstream file(path, std::ios::binary);
  if (!file.is_open()) return bad_input(cat("cannot read it: ", lower(std::strerror(errno))), {path});
  std::array<char, 4> start{};
  file.read(start.data(), start.size());
  if (std::string_view(start) == "\xD0\xCF\x11\xE0")
    return bad_input("it has a password or is in the old xls format; save it as a plain xlsx", {path});
  return damaged_workbook(path,
                          code == ZIP_ER_NOZIP ? "it is no zip archive, or is cut short" : "its zip archive is broken");
}

}  // namespace

void ZipMember::Close::operator()(zip* archive) const { zip_discard(archive); }
void ZipMember::Close::operator()(zip_file* file) const { zip_fclose(file); }

auto ZipMember::open_archive(const std::string& path) -> Result<std::unique_ptr<zip, Close>> {
  int code = 0;
  std::unique_ptr<zip, Close> archive(zip_open(path.c_str(), ZIP_RDONLY, &code));
  if (!archive) return not_an_archive(path, code);
  return archive;
}

Result<ZipMember> ZipMember::open(const std::string& path, const std::string& name) {
  ZipMember member;
  member.path_ = path;
  member.archive_ = TRY(open_archive(path));
  member.file_.reset(zip_fopen(member.archive_.get(), name.c_str(), ZIP_FL_NOCASE));
  if (member.file_) return member;
  return damaged_workbook(path, cat(excerpt(name), ": ", lower(zip_strerror(member.archive_.get()))));
}

Result<std::size_t> ZipMember::read(std::span<char> buffer) {
  const zip_int64_t count = zip_fread(file_.get(), buffer.data(), buffer.size());
  if (count < 0) return damaged_workbook(path_, lower(zip_file_strerror(file_.get())));
  return count;
}

Result<bool> has_member(const std::string& path, const std::string& name) {
  return zip_name_locate(TRY(ZipMember::open_archive(path)).get(), name.c_str(), ZIP_FL_NOCASE) >= 0;
}

std::unexpected<Error> damaged_workbook(const std::string& path, std::string_view cause) {
  return bad_input(cat("it is damaged or is not an xlsx workbook: ", cause), {path});
}

}  // namespace martlet::ingest
