//! The bundled GEMM kernel, from the operands to a checked result.

mod reference;

use warpmesh_isa::map::{ARGUMENTS, OPERAND_A};
use warpmesh_sw::gemm::{Addresses, Bias, Kernel, Problem, Scale};

use crate::error::{Result, bail, ensure};
use crate::{
    Activation, Array, Config, Job, Monitor, Program, Region, Run, Scalar, Shape, Simulator, Size, Stage, memo,
};

/// Each matrix starts on such a boundary, as a host's allocator would give it.
const ALIGNMENT: u64 = 4096;

/// C = activation(scale · (A·B + bias)).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gemm {
    /// A, of [`Scalar::operand`]: M × K, or K × M with `transpose_a`.
    pub a: Array,
    /// B, likewise: K × N, or N × K with `transpose_b`.
    pub b: Array,
    /// The bias, of [`Scalar::accumulator`]: M × N, or one row of N.
    pub bias: Option<Array>,
    /// For an int8 unit, finite float32 factors that make C int8: one, or one for each column.
    pub scale: Option<Array>,
    /// What is applied to each result.
    pub activation: Activation,
    /// `a` holds the transpose of A.
    pub transpose_a: bool,
    /// `b` holds the transpose of B.
    pub transpose_b: bool,
    /// What does the multiplying.
    pub kernel: Kernel,
    /// How the kernel is compiled.
    pub options: warpmesh_sw::Options,
}

/// What a [`Gemm`] leaves.
#[derive(Debug)]
#[non_exhaustive]
pub struct Product {
    /// The run. A wrong C is a `mismatch` finding in its report.
    pub run: Run,
    /// C, right or wrong: of [`Scalar::result`], or int8 with a scale. It is empty if the kernel did not finish.
    pub c: Array,
}

impl Gemm {
    /// The plain product of two matrices.
    pub fn new(a: Array, b: Array) -> Self {
        let (activation, kernel, options) = Default::default();
        Self { a, b, bias: None, scale: None, activation, transpose_a: false, transpose_b: false, kernel, options }
    }

    /// A plain product of seeded random matrices: floats from −1 to 1, or integers over their whole range.
    pub fn random(config: &Config, size: Size, seed: u64) -> Self {
        let (element, mut random) = (config.element, fastrand::Rng::with_seed(seed));
        let mut value = |_| if element.is_float() { 2.0 * random.f64() - 1.0 } else { random.i8(..).into() };
        let mut matrix = |shape| Array::from_fn(Scalar::operand(element), shape, &mut value).expect("values in range");
        Self::new(matrix(&[size.m, size.k]), matrix(&[size.k, size.n]))
    }

    /// The size of the product, if the shapes agree.
    pub fn size(&self) -> Result<Size> {
        let (a, b) = (self.a.shape(), self.b.shape());
        Size::of_product(("A", a, self.transpose_a), ("B", b, self.transpose_b))
    }

    /// Compiles the kernel, runs it, and checks C against the host's own: bit for bit, but for swish and GELU, which
    /// may be off by one step of a 16-bit type, or by a relative 10⁻⁶ in float32.
    pub fn run(&self, simulator: &Simulator, monitor: &mut dyn Monitor) -> Result<Product> {
        let (config, size) = (&simulator.config, self.size()?);
        config.check()?;
        let problem = self.problem(config, size)?;
        let mut run = simulator.run(&self.job(config, size, problem)?, monitor)?;
        run.report.bound_cycles = (self.kernel == Kernel::Unit).then(|| problem.bound_cycles(config));

        let scalar = self.result(config);
        let Some(bytes) = run.saved.pop() else {
            return Ok(Product { run, c: Array::from_bytes(scalar, &[0, 0], Vec::new()) });
        };
        let c = Array::from_bytes(scalar, &[size.m, size.n], bytes);
        monitor.progress(Stage::Checking);
        run.report.set_macs(size.macs());
        run.report.findings.extend(reference::mismatch(self, config, size, &c));
        Ok(Product { run, c })
    }

    fn result(&self, config: &Config) -> Scalar {
        if self.scale.is_some() { Scalar::operand(config.element) } else { Scalar::result(config.element) }
    }

    /// The factor of each column, if there is a scale.
    fn scales(&self, size: Size) -> Option<Vec<f32>> {
        let scale = self.scale.as_ref()?;
        Some((0..size.n).map(|column| scale.get(column % scale.values().len()) as f32).collect())
    }

    fn scale(&self, size: Size) -> Result<Scale> {
        let Some(scale) = &self.scale else { return Ok(Scale::None) };
        let shape = Shape(scale.shape());
        ensure!(scale.scalar() == Scalar::F32, Value, "the scale must hold {}", Scalar::F32);
        ensure!(size.fits_scales(shape.0), Size, "the scale is {shape}, but C has {} columns", size.n);
        if let Some((n, value)) = scale.values().enumerate().find(|it| !it.1.is_finite()) {
            bail!(Value, "scale {n} is {value}, but must be finite");
        }
        // To the kernel, a lone 0 would stand for 1.
        let is_one = scale.values().len() == 1 && scale.get(0) != 0.0;
        Ok(if is_one { Scale::One(scale.get(0) as f32) } else { Scale::Columns })
    }

    fn problem(&self, config: &Config, size: Size) -> Result<Problem> {
        let (operand, sum) = (Scalar::operand(config.element), Scalar::accumulator(config.element));
        ensure!(self.a.scalar() == operand && self.b.scalar() == operand, Value, "A and B must hold {operand}");
        ensure!(self.bias.as_ref().is_none_or(|bias| bias.scalar() == sum), Value, "the bias must hold {sum}");
        let bias = match self.bias.as_ref().map(Array::shape) {
            None => Bias::None,
            Some(shape) if shape == [size.m, size.n] => Bias::Matrix,
            Some(shape) if size.fits_bias(shape) => Bias::Row,
            Some(shape) => bail!(Size, "the bias is {}, but C is {}x{}", Shape(shape), size.m, size.n),
        };
        let Self { transpose_a, transpose_b, activation, .. } = *self;
        let [m, n, k] = [size.m, size.n, size.k].map(|side| side as u32);
        let problem = Problem { m, n, k, transpose_a, transpose_b, bias, scale: self.scale(size)?, activation };
        problem.check(config)?;
        self.kernel.check(config)?;
        Ok(problem)
    }

    fn job(&self, config: &Config, size: Size, problem: Problem) -> Result<Job> {
        let (scales, scalar) = (self.scales(size).unwrap_or_default(), self.result(config));
        let bias = self.bias.as_ref().map_or(&[][..], Array::bytes);
        let inputs = [self.a.bytes(), self.b.bytes(), bias, bytemuck::cast_slice(&scales)];
        let result_bytes = size.m * size.n * scalar.bytes();
        let scratch_bytes = if self.kernel == Kernel::Unit { problem.scratch_bytes(config) } else { 0 };

        let [a, b, bias, scales] = inputs.map(<[u8]>::len);
        let [a, b, bias, scales, c, scratch] = Layout::addresses([a, b, bias, scales, result_bytes, 0]);
        let arguments = problem.arguments(&Addresses { a, b, bias, scales, c, scratch });
        let build = || self.kernel.compile_for(config, &self.options, &arguments);
        let program = memo::program(config, &self.options, [&[self.kernel as u8], &arguments[..]], build)?;

        let mut layout = Layout::new(config, program, size.macs());
        inputs.iter().try_for_each(|bytes| layout.load(bytes).map(drop))?;
        layout.result(result_bytes)?;
        layout.allocate(scratch_bytes)?;
        layout.name([("A", a, &self.a), ("B", b, &self.b)]);
        layout.job.name_matrix("C", c, [size.m, size.n], scalar);
        layout.job.loads.push((ARGUMENTS, arguments));
        Ok(layout.job)
    }
}

/// A bundled kernel's job, whose matrices are being placed one after another in main memory.
pub(crate) struct Layout<'a> {
    pub job: Job,
    config: &'a Config,
    next: u64,
}

impl<'a> Layout<'a> {
    pub fn new(config: &'a Config, program: Program, macs: u64) -> Self {
        let mut job = Job::new(program);
        job.macs = Some(macs);
        Self { job, config, next: OPERAND_A.into() }
    }

    /// Where pieces of these sizes will go.
    fn addresses<const N: usize>(sizes: [usize; N]) -> [u32; N] {
        let mut next = OPERAND_A;
        sizes.map(|bytes| {
            let end = next + (bytes as u64).next_multiple_of(ALIGNMENT) as u32;
            std::mem::replace(&mut next, end)
        })
    }

    fn allocate(&mut self, bytes: u64) -> Result<Region> {
        let region = Region::new(self.config, self.next, bytes);
        self.next += bytes.next_multiple_of(ALIGNMENT);
        region.inspect(|region| self.job.reserve(*region))
    }

    /// Places an operand, and returns its address.
    pub fn load(&mut self, bytes: &[u8]) -> Result<u32> {
        let Region { address, .. } = self.allocate(bytes.len() as u64)?;
        self.job.loads.push((address, bytes.into()));
        Ok(address)
    }

    /// Tells findings what to call the matrices at these addresses, which have these arrays' shapes.
    pub fn name<const N: usize>(&mut self, matrices: [(&str, u32, &Array); N]) {
        for (name, address, array) in matrices {
            if let &[rows, columns] = array.shape() {
                self.job.name_matrix(name, address, [rows, columns], array.scalar());
            }
        }
    }

    /// Makes room for the result, and returns its address.
    pub fn result(&mut self, bytes: usize) -> Result<u32> {
        let region = self.allocate(bytes as u64)?;
        self.job.expect_result(region);
        self.job.expect_all_written(region);
        Ok(region.address)
    }
}
