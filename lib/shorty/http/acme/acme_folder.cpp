#include "shorty/http/acme/acme_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"

namespace shorty {
namespace {

void require(bool worked, std::string_view verb, const std::string& path) {
  if (worked) return;
  const std::string cause = system_message(errno);
  fail(ErrorCode::unavailable, "cannot {} {}: {}", verb, quote_path(path), cause);
}

void make_private_folder(const std::filesystem::path& path) {
  if (path.empty() || access(path.c_str(), F_OK) == 0) return;
  make_private_folder(path.parent_path());
  require(mkdir(path.c_str(), 0700) == 0 || errno == EEXIST, "make the folder", path);
}

/// A file that is on disk under a passing name, until it takes the place of another.
class Draft {
 public:
  explicit Draft(std::string destination)
      : destination_(std::move(destination)),
        path_(destination_ + ".XXXXXX"),
        descriptor_(mkostemp(path_.data(), O_CLOEXEC)) {
    require(descriptor_ >= 0, "write", destination_);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    close(descriptor_);
    unlink(path_.c_str());
  }

  [[nodiscard]] const std::string& path() const { return path_; }

  void fill(std::string_view text) const {
    while (!text.empty()) {
      const ssize_t size = write(descriptor_, text.data(), text.size());
      require(size > 0, "write", destination_);
      text.remove_prefix(static_cast<std::size_t>(size));
    }
    require(fsync(descriptor_) == 0, "write", destination_);
  }

  void publish() const {
    require(rename(path_.c_str(), destination_.c_str()) == 0, "replace", destination_);
  }

 private:
  const std::string destination_;
  std::string path_;
  const int descriptor_;
};

}  // namespace

AcmeFolder::AcmeFolder(const std::string& parent, std::string_view directory_url) {
  std::string name(directory_url.substr(directory_url.find("://") + 3));
  for (char& c : name) {
    if (!is_letter(c) && !is_digit(c) && c != '.') c = '-';
  }
  path_ = parent + '/' + name;
  make_private_folder(path_);
  require(access(path_.c_str(), W_OK) == 0, "write to", path_);
}

PrivateKey AcmeFolder::account_key() const {
  const std::string path = path_ + "/account.key";
  if (access(path.c_str(), F_OK) != 0) {
    const Draft draft(path);
    draft.fill(PrivateKey::generate().pem());
    draft.publish();
  }
  const std::ifstream file(path);
  require(file.is_open(), "read", path);
  std::ostringstream pem;
  pem << file.rdbuf();
  return PrivateKey::from_pem(pem.str(), path);
}

CertificateFiles AcmeFolder::files_of(const std::string& name) const {
  const std::string path = fmt::format("{}/{}.pem", path_, name);
  return {path, path};
}

void AcmeFolder::save(const std::string& name, std::string_view pem) const {
  const Draft draft(files_of(name).chain);
  draft.fill(pem);
  if (!Certificate({draft.path(), draft.path()})
           .is_for(name.c_str(), Certificate::Wildcards::ignored)) {
    fail(ErrorCode::invalid, "the authority sent a certificate for another name");
  }
  draft.publish();
}

}  // namespace shorty
