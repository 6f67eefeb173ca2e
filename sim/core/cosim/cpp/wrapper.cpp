// Implements warpmesh::Model for the Verilated class Vtop. Compiled at run time into each model's library.
//
// design.h is generated beside this file. It defines WARPMESH_SCOPE, the path of the top module, and
// WARPMESH_PORTS(PORT), which applies PORT(member, bytes) to each port in order.

#include <unistd.h>

#include <cerrno>
#include <memory>
#include <string>

#include "Vtop.h"
#include "design.h"
#include "model.h"
#include "verilated.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

namespace {

#define CHECK_SIZE(member, bytes) \
    static_assert(sizeof(std::declval<Vtop>().member) == bytes, "the port list is wrong about the width of " #member);
WARPMESH_PORTS(CHECK_SIZE)

struct Context : VerilatedContext {
    explicit Context(int seed) {
        threads(1);
        traceEverOn(VM_TRACE);
        randReset(seed ? 2 : 0);
        randSeed(seed ? seed : 1);
    }
};

#if VM_TRACE
// Verilator aborts the process when a write fails, so this hides failures from it and keeps the first for the caller.
class TraceFile final : public VerilatedVcdFile {
public:
    int descriptor = -1;
    int error = 0;

    bool open(const std::string&) override { return true; }
    void close() override {}
    ssize_t write(const char* bytes, ssize_t count) override {
        const ssize_t written = error ? count : ::write(descriptor, bytes, count);
        if (written >= 0 || errno == EINTR) return written;
        error = errno;
        return count;
    }
};
#endif

class Wrapper final : public warpmesh::Model {
public:
    explicit Wrapper(int seed) : context(seed), top(&context, "TOP") {}

    // Verilator's destructors find their context through the thread, which may since have served another instance.
    ~Wrapper() override { Verilated::threadContextp(&context); }

    std::uint8_t* port(std::size_t index) override {
#define ADDRESS(member, bytes) reinterpret_cast<std::uint8_t*>(&top.member),
        std::uint8_t* const ports[] = {WARPMESH_PORTS(ADDRESS) nullptr};
        return ports[index];
    }

    void eval() override { top.eval_step(); }

#if VM_TRACE
    void open_trace(int descriptor, int depth) override {
        Verilated::threadContextp(&context);
        file.descriptor = descriptor;
        trace = std::make_unique<VerilatedVcdC>(&file);
        // Verilator ignores the depth given to trace(); dumpvars() honours its own.
        top.trace(trace.get(), 0);
        trace->dumpvars(depth, WARPMESH_SCOPE);
        trace->open("");
    }

    void dump(std::uint64_t nanoseconds) override { trace->dump(nanoseconds); }

    int close_trace() override {
        trace->close();
        return file.error;
    }
#else
    void open_trace(int, int) override {}
    void dump(std::uint64_t) override {}
    int close_trace() override { return 0; }
#endif

#if VM_COVERAGE
    void clear_coverage() override { context.coveragep()->zero(); }

    void write_coverage(int descriptor) override {
        context.coveragep()->write(("/dev/fd/" + std::to_string(descriptor)).c_str());
    }
#else
    void clear_coverage() override {}
    void write_coverage(int) override {}
#endif

private:
    Context context;
    Vtop top;
#if VM_TRACE
    TraceFile file;
    std::unique_ptr<VerilatedVcdC> trace;
#endif
};

}  // namespace

extern "C" __attribute__((visibility("default"))) warpmesh::Model* WARPMESH_FACTORY(int seed) {
    return new Wrapper(seed);
}
