//! The cxx binding of `cpp/model.h` and `cpp/loader.h`, where each function is described.

#![allow(unsafe_code, clippy::missing_safety_doc, reason = "strings must end in a NUL")]

pub(crate) use ffi::{Model, instantiate};

#[cxx::bridge(namespace = "warpmesh")]
mod ffi {
    unsafe extern "C++" {
        include!("warpmesh-cosim/cpp/loader.h");

        type Model;

        fn instantiate(path: &[u8], seed: i32) -> Result<UniquePtr<Model>>;
        fn port(self: Pin<&mut Model>, index: usize) -> *mut u8;
        fn eval(self: Pin<&mut Model>);
        unsafe fn find(self: Pin<&mut Model>, scope: *const c_char, name: *const c_char, bytes: &mut usize) -> *mut u8;
        unsafe fn trace_scope(self: Pin<&mut Model>, scope: *const c_char, levels: i32);
        fn open_trace(self: Pin<&mut Model>);
        fn dump(self: Pin<&mut Model>, nanoseconds: u64);
        fn take_trace(self: Pin<&mut Model>, bytes: &mut usize) -> *const u8;
        fn clear_coverage(self: Pin<&mut Model>);
        fn write_coverage(self: Pin<&mut Model>, file: i32);
    }
}
