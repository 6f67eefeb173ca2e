//! Compiles the cxx bridge. Models are Verilated at run time, so building this crate needs no Verilator.

fn main() {
    cxx_build::bridge("src/bridge.rs").file("cpp/loader.cpp").std("c++17").compile("warpmesh-cosim-bridge");
    for source in ["src/bridge.rs", "cpp/loader.cpp", "cpp/loader.h", "cpp/model.h"] {
        println!("cargo::rerun-if-changed={source}");
    }
}
