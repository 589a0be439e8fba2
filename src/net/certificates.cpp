#include "net/certificates.h"

#include <cstdlib>

#include "platform/files.h"

namespace martlet {

std::string system_certificates() {
  if (const char* chosen = std::getenv("SSL_CERT_FILE")) return chosen;
  for (const char* path :
       {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"}) {
    if (path_exists(path)) return path;
  }
  return "";
}

}  // namespace martlet
