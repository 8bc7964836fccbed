#pragma once

#include "shorty/base/error.h"

namespace shorty {

/// Which of a cluster's two loads a node takes: the short links, or all else.
enum class NodeRole { all, redirect, create };

constexpr bool serves(NodeRole node, NodeRole load) {
  return node == NodeRole::all || load == NodeRole::all || node == load;
}

/// It is `unavailable`, since a 404 would say that the link does not exist.
inline Error wrong_role(NodeRole node) {
  return {ErrorCode::unavailable,
          node == NodeRole::redirect
              ? "this node has the role redirect, and serves only short links"
              : "this node has the role create, and serves no short links"};
}

}  // namespace shorty
