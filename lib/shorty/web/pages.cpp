#include "shorty/web/pages.h"

#include <fmt/core.h>

#include "shorty/base/escape.h"

namespace shorty {
namespace {

std::string page(std::string_view /*prefix*/, std::string_view title, std::string_view html) {
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>{0}</title>"
      "<h1>{0}</h1>{1}</html>\n",
      title, html);
}

std::string paragraph(std::string_view text) { return "<p>" + escape_markup(text) + "</p>"; }

}  // namespace

std::string not_found_page(std::string_view prefix) {
  return page(prefix, "No such link", paragraph("Check the address for a typing error."));
}

std::string gone_page(std::string_view prefix, std::string_view cause) {
  return page(prefix, "This link is gone", paragraph(cause));
}

std::string password_page(std::string_view prefix, std::string_view problem) {
  return page(prefix, "This link needs a password",
              paragraph(problem) +
                  R"(<form method="post"><label>Password <input type="password" name="password">)"
                  "</label><button>Continue</button></form>");
}

std::string withheld_page(std::string_view prefix) {
  return page(prefix, "This link has a visit limit", paragraph("Open it in a browser."));
}

std::string preview_page(std::string_view prefix, std::string_view short_url,
                         std::string_view target) {
  return page(
      prefix, "Where this link leads",
      paragraph(short_url) + paragraph(target.empty() ? "This link is protected." : target));
}

}  // namespace shorty
