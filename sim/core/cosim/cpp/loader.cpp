#include "loader.h"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

#define QUOTE(name) #name
#define NAME_OF(macro) QUOTE(macro)

namespace warpmesh {

std::unique_ptr<Model> instantiate(rust::Slice<const std::uint8_t> path, int seed) {
    // A library is never unloaded, because Verilator's runtime leaves thread-local destructors behind.
    void* library = dlopen(std::string(path.begin(), path.end()).c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    void* factory = library ? dlsym(library, NAME_OF(WARPMESH_FACTORY)) : nullptr;
    if (!factory) throw std::runtime_error(dlerror());
    return std::unique_ptr<Model>(reinterpret_cast<Factory*>(factory)(seed));
}

}  // namespace warpmesh
