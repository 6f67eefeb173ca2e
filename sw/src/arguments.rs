//! The arguments of kernels. One description of each structure gives both its C declaration and its bytes.

/// What is applied to each sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Activation {
    /// Nothing.
    #[default]
    None,
    /// Negative values become zero.
    Relu,
    /// x / (1 + e⁻ˣ), for float types. −∞ gives −0.
    Swish,
    /// x · (1 + erf(x / √2)) / 2, for float types. −∞ gives 0.
    Gelu,
}

impl Activation {
    /// The function's value, as a reference for the device's.
    pub fn apply(self, x: f64) -> f64 {
        let finite_below = if x == f64::NEG_INFINITY { f64::MIN } else { x };
        match self {
            Self::Relu if x < 0.0 => 0.0,
            Self::None | Self::Relu => x,
            Self::Swish => finite_below / (1.0 + (-x).exp()),
            Self::Gelu => finite_below * libm::erfc(-x / std::f64::consts::SQRT_2) / 2.0,
        }
    }
}

/// Declares a structure, given each field's declaration in C.
macro_rules! c_struct {
    (#[doc = $doc:literal] $name:ident { $($field:ident: $type:ty = $member:literal, $about:literal;)* }) => {
        #[doc = $doc]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $name {
            $(#[doc = $about] pub $field: $type,)*
        }

        impl $name {
            /// The members in C, a line each.
            pub(crate) const MEMBERS: &str = concat!($("  ", $member, "; /* ", $about, " */\n"),*);

            /// The bytes that belong at [`warpmesh_isa::map::ARGUMENTS`].
            pub fn to_bytes(self) -> Vec<u8> {
                pack(&[$(($member, self.$field as u64)),*])
            }
        }
    };
}

/// Lays out values as RV32 does these members. Pointers and enumerations take a word.
fn pack(members: &[(&str, u64)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (member, value) in members {
        let size = match member.rsplit_once(' ') {
            _ if member.contains('*') => 4,
            Some(("bool" | "int8_t", _)) => 1,
            Some(("uint32_t" | "float" | "wm_activation_t", _)) => 4,
            Some(("uint64_t", _)) => 8,
            _ => unreachable!("the size of `{member}` is unknown"),
        };
        bytes.resize(bytes.len().next_multiple_of(size), 0);
        bytes.extend(&value.to_le_bytes()[..size]);
    }
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    bytes
}

c_struct! {
    /// `kernel_arg_t`, of Virgo-style GEMM kernels: C = A·B, all dense and row-major.
    KernelArguments {
        m: u32 = "uint32_t dim_m", "Rows of A and C.";
        n: u32 = "uint32_t dim_n", "Columns of B and C.";
        k: u32 = "uint32_t dim_k", "Columns of A and rows of B.";
        a: u32 = "uint64_t addr_a", "Address of A.";
        b: u32 = "uint64_t addr_b", "Address of B.";
        c: u32 = "uint64_t addr_c", "Address of C.";
    }
}

c_struct! {
    /// `wm_gemm_t`.
    GemmArguments {
        a: u32 = "const elem_t *a", "m x k.";
        b: u32 = "const elem_t *b", "k x n.";
        bias: u32 = "const acc_t *bias", "m x n, or null. A batch shares it.";
        c: u32 = "wm_result_t *c", "m x n. A float is rounded to the element type, and an integer keeps all 32 bits.";
        scratch: u32 = "elem_t *scratch", "For wm_gemm only.";
        m: u32 = "uint32_t m", "At least 1.";
        n: u32 = "uint32_t n", "At least 1.";
        k: u32 = "uint32_t k", "At least 1.";
        activation: Activation = "wm_activation_t activation", "On int8, only WM_RELU.";
        bias_is_row: bool = "bool bias_is_row", "The bias is one row of n, added to every row.";
        transpose_a: bool = "bool transpose_a", "A is stored as k x m.";
        transpose_b: bool = "bool transpose_b", "B is stored as n x k.";
        a_stride: u32 = "uint32_t a_stride", "Elements from one stored row to the next; 0 if there is no gap.";
        b_stride: u32 = "uint32_t b_stride", "Likewise.";
        c_stride: u32 = "uint32_t c_stride", "Likewise, and at least n.";
        batch: u32 = "uint32_t batch", "How many products there are; 0 stands for 1.";
        a_batch_stride: u32 = "uint32_t a_batch_stride", "Elements from one matrix to the next; 0 if there is no gap.";
        b_batch_stride: u32 = "uint32_t b_batch_stride", "Likewise.";
        c_batch_stride: u32 = "uint32_t c_batch_stride", "Likewise.";
        broadcast_a: bool = "bool broadcast_a", "All the products have the same A.";
        broadcast_b: bool = "bool broadcast_b", "Likewise.";
        scale: u32 = "float scale", "0 stands for 1.";
        scales: u32 = "const float *scales", "One for each column in place of `scale`, or null.";
        residual: u32 = "const elem_t *residual", "Laid out as C is, or null. It may be C itself.";
        residual_scale: u32 = "float residual_scale", "0 stands for 1.";
        quantized: u32 = "int8_t *quantized", "On int8, takes the place of `c`, and allows scales and a residual.";
        offset: i8 = "int8_t offset", "With `quantized`: the result that stands for zero.";
        least: i8 = "int8_t least", "With `quantized`: the results' range, unless this and `most` are both 0.";
        most: i8 = "int8_t most", "Likewise.";
        residual_offset: i8 = "int8_t residual_offset", "With `quantized`: the residual that stands for zero.";
    }
}

c_struct! {
    /// `wm_attention_t`.
    AttentionArguments {
        q: u32 = "const elem_t *q", "The queries: length x head, for each head.";
        k: u32 = "const elem_t *k", "The keys: key_length x head, for each key head.";
        v: u32 = "const elem_t *v", "The values, likewise.";
        o: u32 = "elem_t *o", "The output, shaped as Q.";
        length: u32 = "uint32_t length", "At least 1.";
        head: u32 = "uint32_t head", "1 to WM_ATTENTION_MAX_HEAD.";
        causal: bool = "bool causal", "Query i sees only keys 0 to past + i.";
        past: u32 = "uint32_t past", "For causal attention only.";
        key_length: u32 = "uint32_t key_length", "0 stands for `length`.";
        heads: u32 = "uint32_t heads", "0 stands for 1.";
        key_heads: u32 = "uint32_t key_heads", "A divisor of `heads`, or 0 for as many. Neighbours share one.";
        batch: u32 = "uint32_t batch", "0 stands for 1.";
        scale: u32 = "float scale", "From 2^-32 to 2^32, or 0 for 1 / sqrt(head).";
        mask: u32 = "const elem_t *mask", "Added to the scaled scores, or null.";
        sees: u32 = "const bool *sees", "In place of `mask`: false hides a key. Or null.";
        q_stride: u32 = "uint32_t q_stride", "Between rows.";
        q_head_stride: u32 = "uint32_t q_head_stride", "Between heads.";
        q_batch_stride: u32 = "uint32_t q_batch_stride", "Between sequences.";
        k_stride: u32 = "uint32_t k_stride", "Between rows.";
        k_head_stride: u32 = "uint32_t k_head_stride", "Between heads.";
        k_batch_stride: u32 = "uint32_t k_batch_stride", "Between sequences.";
        v_stride: u32 = "uint32_t v_stride", "Between rows.";
        v_head_stride: u32 = "uint32_t v_head_stride", "Between heads.";
        v_batch_stride: u32 = "uint32_t v_batch_stride", "Between sequences.";
        o_stride: u32 = "uint32_t o_stride", "Between rows.";
        o_head_stride: u32 = "uint32_t o_head_stride", "Between heads.";
        o_batch_stride: u32 = "uint32_t o_batch_stride", "Between sequences.";
        mask_stride: u32 = "uint32_t mask_stride", "Between rows.";
        mask_head_stride: u32 = "uint32_t mask_head_stride", "Between heads.";
        mask_batch_stride: u32 = "uint32_t mask_batch_stride", "Between sequences.";
    }
}
