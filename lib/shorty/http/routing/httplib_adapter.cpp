#include "shorty/http/routing/httplib_adapter.h"

#include <fmt/core.h>
#include <httplib.h>

#include "shorty/base/error.h"
#include "shorty/base/text/text.h"
#include "shorty/http/transport/reply_head.h"

// httplib sees a request that is rebuilt from checked parts, and nothing else of the original.
// Given the real path, query and headers it would decode them wrongly, act on Range, Expect and the
// encodings, and cap form bodies. This file also holds all that differs between its releases.

namespace shorty {
namespace {

// Newer releases add pure virtual functions, so those cannot be marked `override` here.
#if defined(__clang__)
#pragma clang diagnostic ignored "-Winconsistent-missing-override"
#endif

class MemoryStream final : public httplib::Stream {
 public:
  MemoryStream(std::string_view input, std::string& output) : input_(input), output_(output) {}

  ssize_t read(char* buffer, std::size_t size) override {
    size = input_.copy(buffer, size);
    input_.remove_prefix(size);
    return static_cast<ssize_t>(size);
  }

  ssize_t write(const char* bytes, std::size_t size) override {
    output_.append(bytes, size);
    return static_cast<ssize_t>(size);
  }

  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  // Some builds compare it with FD_SETSIZE.
  [[nodiscard]] socket_t socket() const override { return 0; }
  [[nodiscard]] bool is_readable() const override { return true; }

  // NOLINTBEGIN: each of these is virtual in some releases only.
  bool is_writable() const { return true; }
  bool wait_readable() const { return true; }
  bool wait_writable() const { return true; }
  time_t duration() const { return 0; }
  // NOLINTEND

 private:
  std::string_view input_;
  std::string& output_;
};

template <typename HttplibRequest>
std::optional<Parameters> multipart_fields(const HttplibRequest& request) {
  Parameters fields;
  try {
    if constexpr (requires { request.form.fields; }) {
      for (const auto& [name, field] : request.form.fields) fields.add(name, field.content);
    } else {
      for (const auto& [name, part] : request.files) fields.add(name, part.content);
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return fields;
}

/// httplib matches these lines with a backtracking pattern, which takes seconds for a long one.
bool has_modest_part_heads(std::string_view body) {
  constexpr std::string_view kName = "content-disposition";
  constexpr std::size_t kMaxLineBytes = 200;
  int lines_left = 32;
  const std::string lower = to_lower(body);
  for (std::size_t at = lower.find(kName); at != std::string::npos;
       at = lower.find(kName, at + 1)) {
    if (--lines_left < 0 || !contains(std::string_view(lower).substr(at, kMaxLineBytes), "\r\n"))
      return false;
  }
  return true;
}

class Adapter final : public httplib::Server {
 public:
  Adapter() {
    const auto answer = [this](const httplib::Request& request, Response& response) {
      respond(multipart_fields(request), response);
    };
    Get("/", answer);
    Post("/", answer);
    // Reached without an answer when httplib could not read the form.
    set_error_handler(Handler([this](const httplib::Request& /*request*/, Response& response) {
      if (respond_ != nullptr) respond(std::nullopt, response);
    }));
    set_post_routing_handler([this](const httplib::Request& /*request*/, Response& response) {
      for (const char* name : {"Connection", "Keep-Alive", "Accept-Ranges"})
        response.headers.erase(name);
      if (response.status == 204) response.headers.erase("Content-Length");
      const std::string_view connection = connection_header(*request_);
      if (!connection.empty()) response.set_header("Connection", std::string(connection));
      status_ = response.status;
    });
  }

  int run(const shorty::Request& request, std::string_view rebuilt, const Responder& responder,
          std::string& output) {
    request_ = &request;
    respond_ = &responder;
    MemoryStream stream(rebuilt, output);
    process(*this, stream);
    return status_;
  }

 private:
  template <typename Self>
  static void process(Self& self, httplib::Stream& stream) {
    bool closed = false;
    const std::function<void(httplib::Request&)> no_setup;
    if constexpr (requires { self.process_request(stream, false, closed, no_setup); }) {
      self.process_request(stream, false, closed, no_setup);
    } else {
      self.process_request(stream, "", 0, "", 0, false, closed, no_setup);
    }
  }

  void respond(const std::optional<Parameters>& form, Response& response) {
    (*std::exchange(respond_, nullptr))(form, response);
  }

  const shorty::Request* request_ = nullptr;
  const Responder* respond_ = nullptr;
  int status_ = 0;
};

}  // namespace

int run_through_httplib(const Request& request, bool wants_form, const Responder& respond,
                        std::string& output) {
  thread_local Adapter adapter;
  const std::string_view type = request.header("Content-Type");
  if (wants_form && request.method == "POST" && type.starts_with("multipart/form-data")) {
    if (!has_modest_part_heads(request.body)) {
      const auto without_form = [&](const std::optional<Parameters>& /*form*/, Response& response) {
        respond(std::nullopt, response);
      };
      return run_through_httplib(request, false, without_form, output);
    }
    return adapter.run(
        request,
        fmt::format("POST / HTTP/1.1\r\nContent-Type: {}\r\nContent-Length: {}\r\n\r\n{}", type,
                    request.body.size(), request.body),
        respond, output);
  }
  return adapter.run(
      request, request.method == "HEAD" ? "HEAD / HTTP/1.1\r\n\r\n" : "GET / HTTP/1.1\r\n\r\n",
      respond, output);
}

void set_status(Response& response, int status) { response.status = status; }

void set_header(Response& response, const std::string& name, const std::string& value) {
  response.headers.erase(name);
  response.set_header(name, value);
}

void set_body(Response& response, const std::string& content_type, std::string body) {
  set_header(response, "Content-Type", content_type);
  response.body = std::move(body);
}

void clear(Response& response) {
  response.headers.clear();
  response.body.clear();
}

}  // namespace shorty
