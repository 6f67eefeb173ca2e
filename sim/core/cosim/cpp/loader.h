// Opens a model's shared library.
#pragma once

#include <memory>

#include "model.h"
#include "rust/cxx.h"

namespace warpmesh {

// Makes one instance of the model in the library at `path`. Throws if the library cannot be loaded.
std::unique_ptr<Model> instantiate(rust::Slice<const std::uint8_t> path, int seed);

}  // namespace warpmesh
