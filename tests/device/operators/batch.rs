//! Lists calls for `calls.c`, runs them all at once, and judges what each leaves.

use std::ops::Range;

use bytemuck::cast_slice;
use fastrand::Rng;
use warpmesh_isa::Config;
use warpmesh_machine::Program;

use super::tensor::{Tensor, Type, positions};
use crate::harness::Arena;

/// As `calls.c` numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Map = 1,
    Copy,
    Gather,
    Reduce,
    Softmax,
    LayerNorm,
    RmsNorm,
    Pool,
}

/// What an element of a result should be.
pub enum Wanted {
    /// A number that is at most the second away from the first, as it is stored.
    Near(f64, f64),
    Bytes(Vec<u8>),
}

/// A structure for the device. Every member takes whole words.
#[derive(Clone, Default)]
pub struct Arguments {
    pub words: Vec<u32>,
    description: String,
}

impl Arguments {
    pub const SHAPE_WORDS: usize = 6;
    pub const TENSOR_WORDS: usize = 7;

    pub fn shaped(shape: &[usize]) -> Self {
        Self::default().numbers(&[shape, &[0; Self::SHAPE_WORDS][shape.len()..]].concat())
    }

    pub fn numbers(mut self, numbers: &[usize]) -> Self {
        self.words.extend(numbers.iter().map(|&it| it as u32));
        self.description += &format!("{numbers:?}\n");
        self
    }

    pub fn constant(mut self, value: f32) -> Self {
        self.words.extend([0; Self::TENSOR_WORDS - 1].into_iter().chain([value.to_bits()]));
        self.description += &format!("the constant {value}\n");
        self
    }

    pub fn tensor(mut self, placed: &Placed) -> Self {
        self.words.extend(placed.words);
        self.description += &format!("{:?}\n", placed.tensor.layout);
        self
    }
}

/// A tensor in the device's memory.
#[derive(Clone)]
pub struct Placed {
    pub tensor: Tensor,
    piece: Range<usize>,
    words: [u32; Arguments::TENSOR_WORDS],
}

impl Placed {
    pub fn get(&self, position: &[usize]) -> f64 {
        self.tensor.get(position).into()
    }
}

struct Call {
    description: String,
    returned: Range<usize>,
    out: Placed,
    /// Nothing, if the call is invalid.
    wanted: Vec<(Vec<usize>, Wanted)>,
}

pub struct Batch<'a> {
    pub random: Rng,
    config: &'a Config,
    /// About the most that a random shape has.
    elements: f64,
    arena: Arena,
    list: Vec<u32>,
    calls: Vec<Call>,
    /// Whether this call's tensors are all dense and of one type, as most are in a network.
    is_plain: bool,
    /// The type that they then have.
    plain_kind: Type,
}

impl<'a> Batch<'a> {
    pub fn new(config: &'a Config, seed: u64, elements: f64) -> Self {
        let random = Rng::with_seed(seed);
        Self {
            random,
            config,
            elements,
            arena: Arena::new(),
            list: vec![],
            calls: vec![],
            is_plain: true,
            plain_kind: Type::of(config.element),
        }
    }

    /// Sides are even in their logarithms. The last of a plain call's often fills whole tiles.
    pub fn shape(&mut self, least_rank: usize) -> Vec<usize> {
        let (random, tile) = (&mut self.random, 8 * self.config.lanes as usize);
        let rank = [least_rank, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5, 6][random.usize(..12)];
        let (mut room, mut sides) = (self.elements, Vec::new());
        let fills_tiles = random.u8(..6) < if self.is_plain { 4 } else { 1 };
        for axis in 0..rank {
            let side = room.powf(random.f64().sqrt().min(0.4 + 1.0 / rank as f64)) as usize;
            sides.push(if axis == 0 && fills_tiles { side.next_multiple_of(tile) } else { side });
            room = (room / sides[axis] as f64).max(1.0);
        }
        if fills_tiles || random.bool() {
            sides.reverse();
        }
        sides
    }

    /// Makes this call a plain one on floats, and gives it rows of half tiles: sometimes more than there are warps.
    pub fn dense_rows(&mut self) -> Vec<usize> {
        self.is_plain = true;
        if self.plain_kind == Type::Int8 {
            self.plain_kind = Type::Fp32;
        }
        let Config { clusters, cores, warps, lanes, .. } = *self.config;
        let rows = self.random.u32(1..3 * clusters * cores * warps + 2);
        vec![rows as usize, self.random.usize(1..7) * 4 * lanes as usize]
    }

    /// A few matrices of a few rows, each of which is longer than there are threads, and sometimes of whole tiles.
    pub fn wide_rows(&mut self) -> Vec<usize> {
        let Config { clusters, cores, warps, lanes, .. } = *self.config;
        let whole = (clusters * cores * warps).next_multiple_of(8) * lanes;
        let length = whole + if self.random.bool() { 0 } else { self.random.u32(..whole) };
        vec![self.random.usize(1..3), self.random.usize(1..7), length as usize]
    }

    pub fn kind(&mut self) -> Type {
        if self.is_plain { self.plain_kind } else { Type::ALL[self.random.usize(..Type::ALL.len())] }
    }

    pub fn tensor_of(&mut self, kind: Type, shape: &[usize], broadcast: u32) -> Tensor {
        Tensor::new(kind, shape, broadcast, self.is_plain || self.random.bool(), &mut self.random)
    }

    pub fn tensor(&mut self, shape: &[usize], broadcast: u32) -> Tensor {
        let kind = self.kind();
        self.tensor_of(kind, shape, broadcast)
    }

    /// Fills a tensor and places it.
    pub fn input(&mut self, tensor: Tensor, mut value: impl FnMut(&mut Rng) -> f32) -> Placed {
        let filled = tensor.filled(|| value(&mut self.random));
        self.place(filled)
    }

    pub fn output(&mut self, shape: &[usize]) -> Placed {
        let tensor = self.tensor(shape, 0);
        self.place(tensor)
    }

    /// An output for an operator that may work in place, as it sometimes then does.
    pub fn output_or(&mut self, input: &Placed, shape: &[usize]) -> Placed {
        if input.tensor.layout.broadcast == 0 && self.random.u8(..4) == 0 { input.clone() } else { self.output(shape) }
    }

    pub fn place(&mut self, tensor: Tensor) -> Placed {
        let (layout, piece) = (&tensor.layout, self.arena.place(&tensor.bytes));
        let strides =
            if layout.is_dense { 0 } else { self.words(layout.strides.iter().map(|&it| it as u32).collect()) };
        let kind = if self.is_plain && layout.kind == Type::of(self.config.element) { 0 } else { layout.kind as u32 };
        let data = Arena::address(&piece) + (layout.origin * layout.kind.bytes()) as u32;
        let words = [data, kind, layout.broadcast, strides, layout.scale.to_bits(), layout.zero_point as u32, 0];
        Placed { tensor, piece, words }
    }

    fn words(&mut self, words: Vec<u32>) -> u32 {
        Arena::address(&self.arena.place(cast_slice(&words)))
    }

    /// Adds a call whose result has this shape.
    pub fn call(
        &mut self,
        (operator, arguments): (Operator, Arguments),
        (out, shape): (&Placed, &[usize]),
        wanted: impl Fn(&[usize]) -> Wanted,
    ) {
        let wanted = positions(shape).map(|position| (position.clone(), wanted(&position))).collect();
        self.add(operator, arguments, out, wanted);
    }

    /// Adds a call that must be refused.
    pub fn invalid_call(&mut self, operator: Operator, arguments: Arguments, out: &Placed) {
        self.add(operator, arguments, out, Vec::new());
    }

    fn add(&mut self, operator: Operator, arguments: Arguments, out: &Placed, wanted: Vec<(Vec<usize>, Wanted)>) {
        let description = format!("call {}, {operator:?} of\n{}", self.calls.len(), arguments.description);
        let returned = self.arena.place(&vec![0xEE; (self.config.clusters * self.config.cores) as usize]);
        let address = self.words(arguments.words);
        self.list.extend([operator as u32, address, Arena::address(&returned)]);
        self.calls.push(Call { description, returned, out: out.clone(), wanted });
        (self.is_plain, self.plain_kind) = (self.random.u8(..3) == 0, Type::of(self.config.element));
    }

    pub fn run(mut self, program: &Program, machine: &str) {
        let list = self.words([&self.list[..], &[0]].concat());
        let outputs: Vec<_> = self.calls.iter().flat_map(|call| [&call.returned, &call.out.piece]).collect();
        let (_, after) = self.arena.run(self.config, program, &list.to_le_bytes(), &outputs, machine);
        for Call { description, returned, out: Placed { tensor, piece, .. }, wanted } in &self.calls {
            let case = format!("on {machine}, {description}");
            assert!(after[returned.clone()].iter().all(|&it| it == u8::from(!wanted.is_empty())), "result {case}");
            let mut bytes = after[piece.clone()].to_vec();
            for (position, wanted) in wanted {
                let place = tensor.place(position);
                match *wanted {
                    Wanted::Bytes(ref wanted) => assert_eq!(bytes[place.clone()], **wanted, "{position:?} {case}"),
                    Wanted::Near(value, error) => {
                        let error = if value.is_finite() { error } else { 0.0 };
                        let stored = |it: f64| tensor.decode(&tensor.encode(it as f32));
                        let (found, range) =
                            (tensor.decode(&bytes[place.clone()]), [-error, error].map(|it| stored(value + it)));
                        let is_right = range[0] <= found && found <= range[1] || found.is_nan() && range[0].is_nan();
                        assert!(is_right, "{position:?} is {found}, not in {range:?}, {case}");
                    }
                }
                bytes[place.clone()].copy_from_slice(&tensor.bytes[place]);
            }
            assert!(bytes == tensor.bytes, "a byte between the elements changed {case}");
        }
    }
}
