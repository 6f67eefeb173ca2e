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

    // Starts a VCD on an open file, with `depth` levels of modules. The caller keeps the file open until close_trace.
    virtual void open_trace(int file, int depth) = 0;

    // Adds the present values to the VCD.
    virtual void dump(std::uint64_t nanoseconds) = 0;

    // Completes the VCD. Returns the errno of the first write that failed, or 0.
    virtual int close_trace() = 0;

    // Sets the coverage counters to zero.
    virtual void clear_coverage() = 0;

    // Writes the coverage counters to an open file, in Verilator's format.
    virtual void write_coverage(int file) = 0;
};

// A library's one exported function. State starts as zeros if `seed` is 0, and at random if it is positive.
using Factory = Model*(int seed);

}  // namespace warpmesh

#define WARPMESH_FACTORY warpmesh_model_v1
