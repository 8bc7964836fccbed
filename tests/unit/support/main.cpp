#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "shorty/base/log.h"

int main(int argc, char** argv) {
  shorty::configure_log(shorty::LogLevel::off, shorty::LogFormat::text);
  return doctest::Context(argc, argv).run();
}
