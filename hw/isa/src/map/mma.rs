//! The cores' `mma` collective, which is R-type in custom-0: `rd` and `rs1` are formats, not registers.
//!
//! Each of a tile's lanes holds one row of A, B and C in consecutive float registers, and D replaces C.

constants! {
    /// Its `funct7`. Its `funct3` is 0.
    FUNCT7 = 2;
    /// Rows and columns of a tile, and the lanes that hold one.
    SIDE = 8;
    /// The format of IEEE binary32.
    FORMAT_FP32 = 0;
    /// The format of 32-bit integers, whose sums wrap.
    FORMAT_INT32 = 8;
    /// The first float register of A.
    REGISTER_A = 0;
    /// The first float register of B.
    REGISTER_B = 10;
    /// The first float register of C and D.
    REGISTER_C = 24;
}
