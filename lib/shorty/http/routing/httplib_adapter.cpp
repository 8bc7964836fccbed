#include "shorty/http/routing/httplib_adapter.h"

#include <fmt/core.h>
#include <httplib.h>

#include <algorithm>
#include <array>
#include <utility>

#include "shorty/base/error.h"
#include "shorty/base/text/text.h"
#include "shorty/http/routing/multipart.h"

// This file works round httplib's habits, and holds all that differs between its releases.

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
auto& parts_of(HttplibRequest& request) {
  if constexpr (requires { request.form.fields; }) {
    return request.form.fields;
  } else {
    return request.files;
  }
}

/// Whether httplib would act on a header that the connection has dealt with, or would compress.
bool misleads_httplib(const Request::Header& header) {
  constexpr std::array<std::string_view, 5> kNames{"Expect", "Transfer-Encoding", "Upgrade",
                                                   "Accept-Encoding", "Content-Encoding"};
  return std::any_of(kNames.begin(), kNames.end(),
                     [&](std::string_view name) { return header.is(name); });
}

void replace_header(httplib::Headers& headers, const std::string& name, std::string value) {
  headers.erase(name);
  headers.emplace(name, std::move(value));
}

/// It has no routes of its own, since httplib's regular expressions overflow the stack on a long
/// path. The responder runs before routing or, if httplib has a form to read first, after it.
class Adapter final : public httplib::Server {
 public:
  Adapter() {
    set_pre_routing_handler([this](const httplib::Request& request, Response& response) {
      if (form_) return HandlerResponse::Unhandled;
      respond(request, response);
      return HandlerResponse::Handled;
    });
    set_error_handler(Handler([this](const httplib::Request& request, Response& response) {
      if (respond_ == nullptr) return;
      // 404 follows a form that was read. Any other status is for a form that could not be, or for
      // a request line that httplib does not take, such as one with a method of WebDAV.
      if (response.status != 404) {
        auto& unread = const_cast<httplib::Request&>(request);  // NOLINT: httplib's is not const.
        restore(unread);
        parts_of(unread).clear();
      }
      respond(request, response);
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

  int run(const shorty::Request& request, bool wants_form, const Responder& responder,
          std::string& output) {
    request_ = &request;
    respond_ = &responder;
    if (wants_form && request.method == "POST")
      form_ = plain_multipart(request.header("Content-Type"), request.body);
    // The query and headers come through restore. Read from the stream, they would be
    // percent-decoded, or refused for a second `?`, a long cookie or a Range.
    const std::string input =
        fmt::format("{} {} HTTP/1.{}\r\n\r\n{}", request.method, request.path,
                    request.is_http_1_0 ? 0 : 1, form_ ? std::string_view(form_->body) : "");
    MemoryStream stream(input, output);
    process(*this, stream, [this](httplib::Request& parsed) { restore(parsed); });
    form_.reset();
    return status_;
  }

 private:
  template <typename Self>
  static void process(Self& self, httplib::Stream& stream,
                      const std::function<void(httplib::Request&)>& setup) {
    bool closed = false;
    if constexpr (requires { self.process_request(stream, false, closed, setup); }) {
      self.process_request(stream, false, closed, setup);
    } else {
      self.process_request(stream, "", 0, "", 0, false, closed, setup);
    }
  }

  /// Puts in the request's parts as they were sent.
  void restore(httplib::Request& parsed) const {
    parsed.method = request_->method;
    parsed.target = parsed.path = request_->path;
    if (!request_->query.empty()) parsed.target.append("?").append(request_->query);
    parsed.body = request_->body;
    parsed.headers.clear();
    for (const shorty::Request::Header& header : request_->headers) {
      if (!misleads_httplib(header)) parsed.headers.emplace(header.name, header.value);
    }
    if (!form_) return;
    replace_header(parsed.headers, "Content-Type", form_->content_type);
    replace_header(parsed.headers, "Content-Length", std::to_string(form_->body.size()));
  }

  void respond(const httplib::Request& request, Response& response) {
    (*std::exchange(respond_, nullptr))(request, response);
  }

  const shorty::Request* request_ = nullptr;
  const Responder* respond_ = nullptr;
  std::optional<Multipart> form_;
  int status_ = 0;
};

}  // namespace

int run_through_httplib(const Request& request, bool wants_form, const Responder& respond,
                        std::string& output) {
  thread_local Adapter adapter;
  return adapter.run(request, wants_form, respond, output);
}

ReadyReply ready_reply(const std::function<void(Response&)>& fill) {
  Response response;
  fill(response);
  std::string head = fmt::format("HTTP/1.1 {} {}\r\nContent-Length: {}", response.status,
                                 status_title(response.status), response.body.size());
  for (const auto& [name, value] : response.headers) {
    head.append("\r\n").append(name).append(": ").append(value);
  }
  return {std::move(head), std::move(response.body)};
}

Parameters form_of(const httplib::Request& request) {
  if (!is_multipart_form(request.get_header_value("Content-Type"))) return Parameters(request.body);
  if (parts_of(request).empty() && request.method == "POST") {
    fail(ErrorCode::invalid,
         "the multipart form is malformed, or over the limit of {} parts with names of {} bytes",
         kMaxParts, kMaxPartNameBytes);
  }
  Parameters fields;
  for (const auto& [name, part] : parts_of(request)) fields.add(name, part.content);
  return fields;
}

void set_status(Response& response, int status) { response.status = status; }

void set_header(Response& response, const std::string& name, const std::string& value) {
  response.headers.erase(name);
  response.set_header(name, value);
}

void add_header(Response& response, const std::string& name, const std::string& value) {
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
