#include "shorty/store/postgres/pipeline.h"

#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/store/postgres/libpq.h"

namespace shorty {
namespace {

using Kind = SqlValue::Kind;
using Status = Pipeline::Reply::Status;

constexpr Oid kInferredType = 0;
constexpr Oid kBigintType = 20;
constexpr Oid kTextType = 25;

/// libpq starts to send at 8 KiB. The rest of that is kept for a commit.
constexpr std::size_t kRoomBytes = 7680;

/// At most, for a statement that is prepared.
std::size_t bytes_to_run(SqlParameters parameters) {
  constexpr std::size_t kFramingBytes = 128;
  std::size_t bytes = kFramingBytes;
  for (const SqlValue& value : parameters) {
    bytes += 4 + (value.kind == Kind::integer ? fmt::format_int(value.integer).size()
                                              : value.text.size());
  }
  return bytes;
}

std::int64_t to_integer(std::string_view text) {
  std::int64_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

std::string with_dollars(std::string_view sql) {
  std::string text(sql);
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    if (text[i] == '?' && is_digit(text[i + 1])) text[i] = '$';
  }
  return text;
}

std::string primary_message(const PGresult* result) {
  const char* message = LIBPQ(PQresultErrorField)(result, PG_DIAG_MESSAGE_PRIMARY);
  return one_line(message != nullptr ? message : LIBPQ(PQresultErrorMessage)(result));
}

bool is_unique_violation(const PGresult* result) {
  const char* state = LIBPQ(PQresultErrorField)(result, PG_DIAG_SQLSTATE);
  return state != nullptr && std::string_view(state) == "23505";
}

void note_warning(void* warning, const PGresult* notice) {
  const char* severity = LIBPQ(PQresultErrorField)(notice, PG_DIAG_SEVERITY_NONLOCALIZED);
  if (severity != nullptr && std::string_view(severity) == "WARNING") {
    *static_cast<std::string*>(warning) = primary_message(notice);
  }
}

class Row final : public SqlRow {
 public:
  Row(const PGresult* result, int row) : result_(result), row_(row) {}

  std::optional<std::int64_t> optional_integer() override {
    const bool is_null = LIBPQ(PQgetisnull)(result_, row_, column_) != 0;
    const std::int64_t value = to_integer(next());
    return is_null ? std::nullopt : std::optional(value);
  }

  std::string text() override { return std::string(next()); }

 private:
  std::string_view next() {
    const int column = column_++;
    return {LIBPQ(PQgetvalue)(result_, row_, column),
            static_cast<std::size_t>(LIBPQ(PQgetlength)(result_, row_, column))};
  }

  const PGresult* result_;
  const int row_;
  int column_ = 0;
};

}  // namespace

bool fits_postgres(const SqlValue& value) {
  return value.kind != Kind::text || (!contains(value.text, '\0') && is_utf8(value.text));
}

void Pipeline::Reply::read_rows(const SqlConnection::RowReader& read) const {
  for (int i = 0; i < LIBPQ(PQntuples)(last.get()); ++i) {
    Row row(last.get(), i);
    read(row);
  }
}

std::int64_t Pipeline::Reply::changed_rows() const {
  return to_integer(LIBPQ(PQcmdTuples)(last.get()));
}

Pipeline::Pipeline(PostgresHandle handle, const Clock& clock)
    : handle_(std::move(handle)), clock_(clock) {
  LIBPQ(PQsetNoticeReceiver)(handle_.get(), note_warning, &warning_);
  queue_failed_ = LIBPQ(PQsetnonblocking)(handle_.get(), 1) != 0 ||
                  LIBPQ(PQenterPipelineMode)(handle_.get()) == 0;
}

const std::string& Pipeline::prepared(std::string_view sql, SqlConnection::Parameters parameters) {
  if (const auto found = names_.find(sql); found != names_.end()) return found->second;
  std::vector<Oid> types;
  for (const SqlValue& value : parameters) {
    types.push_back(value.kind == Kind::null   ? kInferredType
                    : value.kind == Kind::text ? kTextType
                                               : kBigintType);
  }
  const std::string& name = names_.emplace(sql, 's' + std::to_string(++names_given_)).first->second;
  queue_failed_ |= LIBPQ(PQsendPrepare)(handle_.get(), name.c_str(), with_dollars(sql).c_str(),
                                        static_cast<int>(types.size()), types.data()) == 0;
  awaited_.emplace_back(sql);
  return name;
}

void Pipeline::queue(std::string_view sql, SqlConnection::Parameters parameters) {
  queued_bytes_ += bytes_of(sql, parameters);
  const std::string& name = prepared(sql, parameters);
  std::vector<std::string> texts;
  texts.reserve(parameters.size());
  std::vector<const char*> values;
  for (const SqlValue& value : parameters) {
    texts.push_back(value.kind == Kind::text ? std::string(value.text)
                                             : std::to_string(value.integer));
    values.push_back(value.kind != Kind::null && fits_postgres(value) ? texts.back().c_str()
                                                                      : nullptr);
  }
  queue_failed_ |=
      LIBPQ(PQsendQueryPrepared)(handle_.get(), name.c_str(), static_cast<int>(values.size()),
                                 values.data(), nullptr, nullptr, 0) == 0;
  awaited_.emplace_back();
}

std::size_t Pipeline::bytes_of(std::string_view sql, SqlParameters parameters) const {
  const std::size_t to_prepare = names_.contains(sql) ? 0 : sql.size() + 4 * parameters.size();
  return to_prepare + bytes_to_run(parameters);
}

bool Pipeline::has_room_for(std::string_view sql, SqlParameters parameters) const {
  return queued_bytes_ == 0 || queued_bytes_ + bytes_of(sql, parameters) <= kRoomBytes;
}

bool Pipeline::sends_at_once(SqlParameters parameters) {
  return bytes_to_run(parameters) <= kRoomBytes;
}

Status Pipeline::await_result(std::int64_t deadline_ms) {
  PGconn* handle = handle_.get();
  while (true) {
    const int unsent = LIBPQ(PQflush)(handle);
    if (unsent < 0 || LIBPQ(PQstatus)(handle) != CONNECTION_OK) return Status::lost;
    if (LIBPQ(PQisBusy)(handle) == 0) return Status::done;
    // Past the deadline it still looks once, in case this process was the one that stood still.
    const std::int64_t left_ms = std::max<std::int64_t>(deadline_ms - clock_.steady_ms(), 0);
    pollfd socket{LIBPQ(PQsocket)(handle),
                  static_cast<short>(unsent == 0 ? POLLIN : POLLIN | POLLOUT), 0};
    if (poll(&socket, 1, static_cast<int>(left_ms)) == 0) return Status::timed_out;
    if (LIBPQ(PQconsumeInput)(handle) == 0) return Status::lost;
  }
}

Pipeline::Reply Pipeline::run(std::int64_t timeout_ms) {
  const std::int64_t deadline_ms = clock_.steady_ms() + timeout_ms;
  const std::vector<std::string> awaited = std::exchange(awaited_, {});
  queued_bytes_ = 0;
  warning_.clear();
  Reply reply;
  Status link =
      queue_failed_ || LIBPQ(PQpipelineSync)(handle_.get()) == 0 ? Status::lost : Status::done;
  for (auto step = awaited.begin(); link == Status::done;) {
    if ((link = await_result(deadline_ms)) != Status::done) break;
    const std::shared_ptr<PGresult> result(LIBPQ(PQgetResult)(handle_.get()), LIBPQ(PQclear));
    if (!result) continue;  // The end of one statement's results.
    const ExecStatusType status = LIBPQ(PQresultStatus)(result.get());
    if (status == PGRES_PIPELINE_SYNC) {
      if (reply.status == Status::done) reply.message = warning_;
      return reply;
    }
    if (status == PGRES_FATAL_ERROR && reply.status == Status::done) {
      reply = {Status::refused, primary_message(result.get()), nullptr,
               is_unique_violation(result.get())};
    }
    if (reply.status == Status::done) reply.last = result;
    if (step == awaited.end()) continue;
    if (reply.status != Status::done) names_.erase(*step);
    ++step;
  }
  reply.status = link;
  if (reply.message.empty()) reply.message = one_line(LIBPQ(PQerrorMessage)(handle_.get()));
  return reply;
}

}  // namespace shorty
