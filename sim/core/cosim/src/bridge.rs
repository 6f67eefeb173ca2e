//! The cxx binding of `cpp/model.h` and `cpp/loader.h`, where each function is described.

#![allow(unsafe_code)]

pub(crate) use ffi::{Model, instantiate};

#[cxx::bridge(namespace = "warpmesh")]
mod ffi {
    unsafe extern "C++" {
        include!("warpmesh-cosim/cpp/loader.h");

        type Model;

        fn instantiate(path: &[u8], seed: i32) -> Result<UniquePtr<Model>>;
        fn port(self: Pin<&mut Model>, index: usize) -> *mut u8;
        fn eval(self: Pin<&mut Model>);
        fn open_trace(self: Pin<&mut Model>, file: i32, depth: i32);
        fn dump(self: Pin<&mut Model>, nanoseconds: u64);
        fn close_trace(self: Pin<&mut Model>) -> i32;
        fn clear_coverage(self: Pin<&mut Model>);
        fn write_coverage(self: Pin<&mut Model>, file: i32);
    }
}
