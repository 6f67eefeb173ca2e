//! What the driver and the platform say to each other, in 64-bit words. The build script gives these names to C.
//!
//! The driver sends a *request*: a slot, its process's number, and [`MOST_ARGUMENTS`] arguments. It then obeys
//! *orders*, each a code and [`OPERANDS`] operands, until one is [`RETURN`].

/// Holds the path of the platform's socket.
pub const SOCKET_VARIABLE: &str = "WARPMESH_OPENCL_SOCKET";

macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: $type = $value;)*

        #[allow(dead_code, reason = "the build script reads it")]
        pub const CONSTANTS: &[(&str, u64)] = &[$((stringify!($name), $name as u64)),*];
    };
}

constants! {
    MOST_ARGUMENTS: usize = 14;
    OPERANDS: usize = 5;
    /// The driver has a handle for the platform and for this many devices. They stay good in a forked process.
    MOST_DEVICES: usize = 8;

    /// The slot of a process's first request, which gives the addresses of its dispatch table and of those handles,
    /// and returns its number. The process has ended when that connection closes.
    HELLO: u64 = 1000;
    /// The slot of a request that returns when callbacks have been made.
    AWAIT_CALLBACKS: u64 = 1001;
    /// The slot of the request that a process makes as it exits, which returns when its kernels have ended.
    GOODBYE: u64 = 1002;

    /// Ends the request with a value.
    RETURN: u64 = 0;
    /// Sends a number of bytes from an address, then a word.
    READ: u64 = 1;
    /// Stores at an address a number of bytes, which follow the order.
    WRITE: u64 = 2;
    /// Sends the length of the string at an address.
    MEASURE: u64 = 3;
    /// Sends the address of a number of new bytes, or 0.
    ALLOCATE: u64 = 4;
    FREE: u64 = 5;
    /// Calls a function with four arguments. It may make requests of its own, so only a `FREE`, a `CALL` or the
    /// `RETURN` may follow.
    CALL: u64 = 6;
    /// Writes to standard output a number of bytes, which follow the order.
    PRINT: u64 = 7;
    /// Sends the address of the working directory's name, which is to be freed, or 0.
    LOCATE: u64 = 8;
    /// Starts a thread that makes `AWAIT_CALLBACKS` requests.
    START_THREAD: u64 = 9;
}
