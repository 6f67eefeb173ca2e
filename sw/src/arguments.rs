//! The arguments of Virgo-style GEMM kernels.

/// `kernel_arg_t` of `common.h`: C (`m` × `n`) = A (`m` × `k`) · B (`k` × `n`), all dense and row-major.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KernelArguments {
    /// Rows of A and C.
    pub m: u32,
    /// Columns of B and C.
    pub n: u32,
    /// Columns of A and rows of B.
    pub k: u32,
    /// Address of A.
    pub a: u32,
    /// Address of B.
    pub b: u32,
    /// Address of C.
    pub c: u32,
}

impl KernelArguments {
    /// The bytes that belong at [`warpmesh_isa::map::ARGUMENTS`].
    pub fn to_bytes(&self) -> Vec<u8> {
        let padding = 0;
        let sizes = [self.m, self.n, self.k, padding].into_iter().flat_map(u32::to_le_bytes);
        sizes.chain([self.a, self.b, self.c].into_iter().flat_map(|at| u64::from(at).to_le_bytes())).collect()
    }
}
