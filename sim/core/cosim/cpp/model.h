// The boundary between the simulator and a model's shared library.
//
// The two sides may come from different compilers, so only plain types cross it. The library's cache key covers this
// text, so a library never meets another version of it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warpmesh {

class Model {
public:
    virtual ~Model() = default;

    // Where port `index` of the design is kept: 1, 2, 4 or 8 bytes, or else 32-bit words, least significant first.
    virtual std::uint8_t* port(std::size_t index) = 0;

    // Propagates changes of the inputs, clock edges included.
    virtual void eval() = 0;

    // Where a public variable is kept, and in how many bytes; or null.
    virtual std::uint8_t* find(const char* scope, const char* name, std::size_t& bytes) = 0;

    // Adds a scope, with this many levels of modules, to those that open_trace will record.
    virtual void trace_scope(const char* scope, int levels) = 0;

    // Starts a VCD in memory.
    virtual void open_trace() = 0;

    // Adds the present values to the VCD.
    virtual void dump(std::uint64_t nanoseconds) = 0;

    // The text of the VCD since the last call, and its length. It stays there until the model is next used.
    virtual const std::uint8_t* take_trace(std::size_t& bytes) = 0;

    // Sets the coverage counters to zero.
    virtual void clear_coverage() = 0;

    // Writes the coverage counters to an open file, in Verilator's format.
    virtual void write_coverage(int file) = 0;
};

// A library's one exported function. State starts as zeros if `seed` is 0, and at random if it is positive.
using Factory = Model*(int seed);

}  // namespace warpmesh

#define WARPMESH_FACTORY warpmesh_model_v2
