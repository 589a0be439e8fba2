// Offsets are those of PKWARE's APPNOTE.TXT, section 4.3.
#include "db/files/zip.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/text.h"

namespace martlet::db::files {
namespace {

constexpr std::size_t zip_piece_bytes = 64U << 10;
constexpr std::uint64_t see_zip64 = 0xFFFF'FFFF;

// Little-endian. Bytes past the end count as zero, and the checksum catches what follows from that.
std::uint64_t number_at(std::string_view bytes, std::size_t offset, std::size_t size) {
  std::uint64_t number = 0;
  for (std::size_t index = 0; index < size && offset + index < bytes.size(); ++index) {
    number |= std::uint64_t{static_cast<unsigned char>(bytes[offset + index])} << (8 * index);
  }
  return number;
}

class File {
 public:
  explicit File(const std::string& path) : descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (is_open()) close(descriptor_);
  }

  [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }
  [[nodiscard]] std::uint64_t size() const { return std::max<off_t>(lseek(descriptor_, 0, SEEK_END), 0); }
  [[nodiscard]] std::string bytes(std::uint64_t offset, std::size_t count) const {
    std::string out(count, '\0');
    out.resize(std::max<ssize_t>(pread(descriptor_, out.data(), count, static_cast<off_t>(offset)), 0));
    return out;
  }

 private:
  int descriptor_;
};

class Member final : public ZipMember {
 public:
  Member(const std::string& path, const ZipArchive::Location& location)
      : path_(path), file_(path), location_(location) {
    constexpr std::size_t header_size = 30;
    const std::string header = file_.bytes(location.header_offset, header_size);
    offset_ = location.header_offset + header_size + number_at(header, 26, 2) + number_at(header, 28, 2);
    inflateInit2(&stream_, -MAX_WBITS);
  }
  Member(const Member&) = delete;
  Member& operator=(const Member&) = delete;
  ~Member() override { inflateEnd(&stream_); }

  Result<bool> read(std::string& out) override {
    if (ended_) return false;
    const std::size_t start = out.size();
    if (location_.deflated) {
      TRY(inflate_piece(out));
    } else {
      out += packed_piece();
      ended_ = out.size() == start;
    }
    checksum_ = crc32_z(checksum_, reinterpret_cast<const Bytef*>(out.data() + start), out.size() - start);
    if (ended_ && checksum_ != location_.checksum) return damaged_workbook(path_, "a checksum is wrong");
    return true;
  }

 private:
  std::string packed_piece() {
    std::string piece = file_.bytes(offset_, std::min<std::uint64_t>(zip_piece_bytes, location_.packed_size));
    offset_ += piece.size();
    location_.packed_size -= piece.size();
    return piece;
  }

  Status inflate_piece(std::string& out) {
    if (stream_.avail_in == 0) {
      packed_ = packed_piece();
      stream_.next_in = reinterpret_cast<Bytef*>(packed_.data());
      stream_.avail_in = packed_.size();
    }
    out.resize(out.size() + zip_piece_bytes);
    stream_.next_out = reinterpret_cast<Bytef*>(out.data() + out.size() - zip_piece_bytes);
    stream_.avail_out = zip_piece_bytes;
    const int code = inflate(&stream_, Z_NO_FLUSH);
    out.resize(out.size() - stream_.avail_out);
    ended_ = code == Z_STREAM_END;
    return ended_ || code == Z_OK ? Status() : damaged_workbook(path_, "its content cannot be unpacked");
  }

  std::string path_;
  File file_;
  ZipArchive::Location location_;
  std::uint64_t offset_ = 0;
  std::string packed_;
  z_stream stream_{};
  uLong checksum_ = 0;
  bool ended_ = false;
};

// Empty if there is none.
std::string central_directory(const File& file) {
  constexpr std::uint64_t longest_tail = 66'000;
  const std::string tail = file.bytes(file.size() - std::min(file.size(), longest_tail), longest_tail);
  const std::size_t end = tail.rfind("PK\5\6");
  if (end == std::string::npos) return {};
  std::uint64_t size = number_at(tail, end + 12, 4);
  std::uint64_t offset = number_at(tail, end + 16, 4);
  if (const std::size_t wide = tail.rfind("PK\6\6", end);
      wide != std::string::npos && std::max(size, offset) == see_zip64) {
    size = number_at(tail, wide + 40, 8);
    offset = number_at(tail, wide + 48, 8);
  }
  return file.bytes(offset, std::min(size, file.size()));
}

// Sizes and offsets that overflow their fields are in an extra field instead, in this order.
ZipArchive::Location locate_member(std::string_view entry, std::string_view extras) {
  while (extras.size() >= 4 && number_at(extras, 0, 2) != 1) {
    extras.remove_prefix(std::min<std::size_t>(extras.size(), 4 + number_at(extras, 2, 2)));
  }
  std::size_t next_wide = 4;
  const auto field = [&](std::size_t offset) {
    const std::uint64_t narrow = number_at(entry, offset, 4);
    return narrow == see_zip64 ? number_at(extras, std::exchange(next_wide, next_wide + 8), 8) : narrow;
  };
  field(24);
  const std::uint64_t packed_size = field(20);
  return {field(42), packed_size, static_cast<std::uint32_t>(number_at(entry, 16, 4)), number_at(entry, 10, 2) != 0};
}

}  // namespace

std::unexpected<Error> damaged_workbook(const std::string& path, std::string_view cause) {
  return bad_input(cat("it is damaged or is not an xlsx workbook: ", cause), {path});
}

Result<ZipArchive> ZipArchive::open(const std::string& path) {
  constexpr std::size_t entry_size = 46;
  const File file(path);
  if (!file.is_open()) return bad_input(cat("cannot read it: ", lower(std::strerror(errno))), {path});
  if (file.bytes(0, 4) == "\xD0\xCF\x11\xE0") {
    return bad_input("it has a password or is in the old xls format; save it as a plain xlsx", {path});
  }
  ZipArchive archive;
  archive.path_ = path;
  const std::string directory = central_directory(file);
  for (std::string_view rest = directory; rest.starts_with("PK\1\2");) {
    const std::size_t name_size = number_at(rest, 28, 2);
    const std::size_t extras_size = number_at(rest, 30, 2);
    const std::size_t size = entry_size + name_size + extras_size + number_at(rest, 32, 2);
    if (size > rest.size()) break;
    archive.members_[lower(replace_all(rest.substr(entry_size, name_size), "\\", "/"))] =
        locate_member(rest, rest.substr(entry_size + name_size, extras_size));
    rest.remove_prefix(size);
  }
  if (archive.members_.empty()) return damaged_workbook(path, "it is not a zip archive");
  return archive;
}

bool ZipArchive::has(const std::string& name) const { return members_.contains(lower(name)); }

Result<std::unique_ptr<ZipMember>> ZipArchive::member(const std::string& name) const {
  const auto found = members_.find(lower(name));
  if (found == members_.end()) return damaged_workbook(path_, "it lacks " + one_line(name));
  return std::make_unique<Member>(path_, found->second);
}

}  // namespace martlet::db::files
