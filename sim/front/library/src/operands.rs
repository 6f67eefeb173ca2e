//! The matrices of a Virgo-style GEMM kernel, which finds them at fixed addresses.

use warpmesh_isa::map::{ARGUMENTS, OPERAND_A, OPERAND_B, OPERAND_BYTES, RESULT};
use warpmesh_sw::KernelArguments;

use crate::error::{Result, ensure};
use crate::{Array, Config, Job, Region, Scalar, Size};

/// A and B, for a program that takes a `kernel_arg_t`.
pub struct Operands {
    size: Size,
    a: Array,
    b: Array,
}

impl Operands {
    /// These matrices, converted to the unit's elements.
    pub fn new(a: Array, b: Array, config: &Config) -> Result<Self> {
        let (size, scalar) =
            (Size::of_product(("A", a.shape(), false), ("B", b.shape(), false))?, Scalar::operand(config.element));
        Self::check_room(size, config)?;
        Ok(Self { size, a: a.convert_named("A", scalar)?, b: b.convert_named("B", scalar)? })
    }

    /// Matrices in which element `n` is `n`.
    pub fn counting(size: Size, config: &Config) -> Result<Self> {
        Self::check_room(size, config)?;
        let (Size { m, n, k, .. }, scalar) = (size, Scalar::operand(config.element));
        let value = |index: usize| if config.element.is_float() { index as f64 } else { (index as i8).into() };
        Ok(Self { size, a: Array::from_fn(scalar, &[m, k], value)?, b: Array::from_fn(scalar, &[k, n], value)? })
    }

    /// Checks that matrices of this size fit at their addresses.
    pub fn check_room(size: Size, config: &Config) -> Result<()> {
        for (name, rows, columns) in [("A", size.m, size.k), ("B", size.k, size.n)] {
            let bytes = rows * columns * Scalar::operand(config.element).bytes();
            ensure!(
                bytes <= OPERAND_BYTES as usize,
                Size,
                "{name} is {rows}x{columns}, {bytes} bytes, and the limit at its fixed address is {OPERAND_BYTES}"
            );
        }
        Ok(())
    }

    /// C, from the bytes that were saved.
    pub fn result(&self, config: &Config, bytes: Vec<u8>) -> Array {
        Array::from_bytes(Scalar::result(config.element), &[self.size.m, self.size.n], bytes)
    }

    /// Adds the arguments and the operands, and makes C the last thing that is saved.
    pub fn add_to(&self, job: &mut Job, config: &Config, is_c_wanted: bool) {
        let [m, n, k] = [self.size.m, self.size.n, self.size.k].map(|side| side as u32);
        let arguments = KernelArguments { m, n, k, a: OPERAND_A, b: OPERAND_B, c: RESULT };
        job.loads.push((ARGUMENTS, arguments.to_bytes()));
        job.loads.extend([(arguments.a, self.a.bytes().into()), (arguments.b, self.b.bytes().into())]);
        let result = Scalar::result(config.element);
        let Size { m, n, k, .. } = self.size;
        if is_c_wanted {
            job.expect_computed("C", arguments.c, [m, n], result);
        } else {
            job.expect_result(Region { address: arguments.c, bytes: (m * n * result.bytes()) as u32 });
        }
        job.name_matrix("A", arguments.a, [m, k], self.a.scalar());
        job.name_matrix("B", arguments.b, [k, n], self.b.scalar());
        job.name_matrix("C", arguments.c, [m, n], result);
        job.macs = Some(self.size.macs());
    }
}
