// Implements warpmesh::Model for the Verilated class Vtop. Compiled at run time into each model's library.
//
// design.h is generated beside this file. It defines WARPMESH_PORTS(PORT), which applies PORT(member, bytes) to each
// port in order.

#include <memory>
#include <string>

#include "Vtop.h"
#include "design.h"
#include "model.h"
#include "verilated.h"
#include "verilated_syms.h"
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
class TraceText final : public VerilatedVcdFile {
public:
    std::string text;

    bool open(const std::string&) override { return true; }
    void close() override {}
    ssize_t write(const char* bytes, ssize_t count) override {
        text.append(bytes, count);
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

    std::uint8_t* find(const char* scope_name, const char* name, std::size_t& bytes) override {
        const VerilatedScope* scope = context.scopeFind(scope_name);
        const VerilatedVar* variable = scope ? scope->varFind(name) : nullptr;
        bytes = variable ? variable->totalSize() : 0;
        return variable ? static_cast<std::uint8_t*>(variable->datap()) : nullptr;
    }

#if VM_TRACE
    void trace_scope(const char* scope, int levels) override { writer().dumpvars(levels, scope); }

    void open_trace() override { writer().open(""); }

    void dump(std::uint64_t nanoseconds) override { trace->dump(nanoseconds); }

    const std::uint8_t* take_trace(std::size_t& bytes) override {
        trace->flush();
        taken.swap(file.text);
        file.text.clear();
        bytes = taken.size();
        return reinterpret_cast<const std::uint8_t*>(taken.data());
    }
#else
    void trace_scope(const char*, int) override {}
    void open_trace() override {}
    void dump(std::uint64_t) override {}
    const std::uint8_t* take_trace(std::size_t&) override { return nullptr; }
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
    TraceText file;
    std::string taken;
    std::unique_ptr<VerilatedVcdC> trace;

    VerilatedVcdC& writer() {
        Verilated::threadContextp(&context);
        if (!trace) {
            trace = std::make_unique<VerilatedVcdC>(&file);
            // Verilator ignores the depth given here; dumpvars() honours its own.
            top.trace(trace.get(), 0);
        }
        return *trace;
    }
#endif
};

}  // namespace

extern "C" __attribute__((visibility("default"))) warpmesh::Model* WARPMESH_FACTORY(int seed) {
    return new Wrapper(seed);
}
