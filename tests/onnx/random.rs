//! Seeded random graphs against the reference. They are made of the patterns that are fused, but any value may be read
//! again later or be an output, which must keep it from being fused away, and its buffer from being reused.

use fastrand::Rng;
use warpmesh_testing::tiers;

use crate::builder::Builder;
use crate::builder::DataType::Float;
use crate::run::matches;

const MACHINES: [&str; 6] = [
    "virgo-fp32",
    "gemmini-int8",
    "virgo-fp16 clusters=2",
    "fpga-small",
    "virgo-fp32 dim=4",
    "gemmini-int8 clusters=2",
];

/// Every value has four axes, and elements of about 1.
#[derive(Clone)]
struct Value {
    name: String,
    shape: [usize; 4],
}

struct Generator {
    model: Builder,
    random: Rng,
    values: Vec<Value>,
}

impl Generator {
    fn node(&mut self, words: &str, inputs: &[&str], shape: [usize; 4]) -> Value {
        self.values.push(Value { name: self.model.node(words, inputs), shape });
        self.values.last().unwrap().clone()
    }

    /// A node whose result has the shape of `x`, which is its first operand.
    fn then(&mut self, x: &Value, words: &str, others: &[&str]) -> Value {
        self.node(words, &[&[&*x.name], others].concat(), x.shape)
    }

    fn with_number(&mut self, x: &Value, operator: &str, number: f32) -> Value {
        let number = self.model.scalar(number);
        self.then(x, operator, &[&number])
    }

    fn choose<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())]
    }

    /// Any value whose shape `fits`, as the last one's does.
    fn earlier(&mut self, fits: impl Fn([usize; 4]) -> bool) -> Value {
        let fitting = Vec::from_iter(self.values.iter().filter(|it| fits(it.shape)));
        fitting[self.random.usize(..fitting.len())].clone()
    }

    /// The attributes of a random window, its sides, and the sides of the image that it leaves.
    fn window(&mut self, x: &Value) -> (String, [usize; 2], [usize; 2]) {
        let (taps, stride) =
            (self.random.usize(1..=3), if x.shape[2].min(x.shape[3]) > 4 { self.choose(&[1, 2]) } else { 1 });
        let taps = [taps, if self.random.u8(..4) == 0 { self.random.usize(1..=3) } else { taps }];
        let ([down, across], [top, left]) = (taps, taps.map(|it| it / 2));
        let words = format!("kernel_shape={down},{across} strides={stride},{stride} pads={top},{left},{top},{left}");
        (words, taps, [0, 1].map(|at| (x.shape[2 + at] + taps[at] / 2 * 2 - taps[at]) / stride + 1))
    }

    fn conv(&mut self, x: &Value) -> Value {
        let ([batch, channels, ..], (window, [down, across], [height, width])) = (x.shape, self.window(x));
        let (groups, others) = (self.choose(&[1, 1, channels]), self.random.usize(1..24));
        let outputs = if groups > 1 { channels } else { self.choose(&[channels, others]) };
        let reach = (3.0 / (channels / groups * down * across) as f32).sqrt();
        let weights = self.model.weights(Float, &[outputs, channels / groups, down, across], [-reach, reach]);
        let bias = self.model.weights(Float, &[outputs], [-1.0, 1.0]);
        let operands = &[&*x.name, &weights, &bias][..self.random.usize(2..=3)];
        self.node(&format!("Conv {window} group={groups}"), operands, [batch, outputs, height, width])
    }

    fn linear(&mut self, x: &Value) -> Value {
        let ([a, b, rows, depth], other) = (x.shape, self.random.usize(2..20));
        let (columns, reach) = (self.choose(&[depth, other]), (3.0 / depth as f32).sqrt());
        let weights = self.model.weights(Float, &[depth, columns], [-reach, reach]);
        self.node("MatMul", &[&x.name, &weights], [a, b, rows, columns])
    }

    fn pool(&mut self, x: &Value) -> Value {
        let (window, _, [height, width]) = self.window(x);
        let operator = self.choose(&["MaxPool", "MaxPool", "AveragePool", "AveragePool count_include_pad=1"]);
        self.node(&format!("{operator} {window}"), &[&x.name], [x.shape[0], x.shape[1], height, width])
    }

    fn batch_norm(&mut self, x: &Value) -> Value {
        let rows =
            [[0.5, 1.5], [-1.0, 1.0], [-0.5, 0.5], [0.5, 1.5]].map(|it| self.model.weights(Float, &x.shape[1..2], it));
        self.then(x, "BatchNormalization", &rows.each_ref().map(|it| &**it))
    }

    fn affine(&mut self, x: &Value) -> Value {
        let (axis, operator) = (self.random.usize(..4), self.choose(&["Add", "Sub", "Mul", "Div"]));
        let shape = Vec::from_iter((axis..4).map(|it| if it == axis { x.shape[it] } else { 1 }));
        let row = self.model.weights(Float, &shape, [0.5, 1.5]);
        if operator != "Div" && self.random.bool() {
            return self.node(operator, &[&row, &x.name], x.shape);
        }
        self.then(x, operator, &[&row])
    }

    fn activation(&mut self, x: &Value) -> Value {
        match self.choose(&["Relu", "Relu", "Tanh", "LeakyRelu", "HardSwish", "relu6", "swish", "gelu"]) {
            "relu6" => {
                let [least, most] = [0.0, 6.0].map(|it| self.model.scalar(it));
                self.then(x, "Clip", &[&least, &most])
            }
            "swish" => {
                let gate = self.then(x, "Sigmoid", &[]);
                self.then(x, "Mul", &[&gate.name])
            }
            "gelu" => {
                let y = self.with_number(x, "Div", std::f32::consts::SQRT_2);
                let y = self.then(&y, "Erf", &[]);
                let y = self.with_number(&y, "Add", 1.0);
                let y = self.then(x, "Mul", &[&y.name]);
                self.with_number(&y, "Mul", 0.5)
            }
            operator => self.then(x, operator, &[]),
        }
    }

    fn residual(&mut self, x: &Value) -> Value {
        let other = self.earlier(|it| it == x.shape);
        let operator = self.choose(&["Add", "Add", "Add", "Max"]);
        self.then(x, operator, &[&other.name])
    }

    /// The epsilon is large, so that a row of near-equal numbers does not magnify their rounding.
    fn layer_norm(&mut self, x: &Value) -> Value {
        let [gain, bias] = [[0.5, 1.5], [-1.0, 1.0]].map(|it| self.model.weights(Float, &x.shape[3..], it));
        if self.random.bool() {
            return self.then(x, "LayerNormalization epsilon=0.5", &[&gain, &bias]);
        }
        let mean = self.model.node("ReduceMean axes=-1,", &[&x.name]);
        let centered = self.then(x, "Sub", &[&mean]);
        let [two, epsilon] = [2.0, 0.5].map(|it| self.model.scalar(it));
        let steps = [("Pow", Some(&*two)), ("ReduceMean axes=-1,", None), ("Add", Some(&epsilon)), ("Sqrt", None)];
        let deviation = steps.into_iter().fold(centered.name.clone(), |y, (words, other)| {
            self.model.node(words, &Vec::from_iter([&*y].into_iter().chain(other)))
        });
        let y = self.then(&centered, "Div", &[&deviation]);
        let y = self.then(&y, "Mul", &[&gain]);
        self.then(&y, "Add", &[&bias])
    }

    fn attention(&mut self, x: &Value) -> Value {
        let [a, b, length, head] = x.shape;
        let [keys, values] = [(); 2].map(|()| self.earlier(|it| it == x.shape));
        let keys = self.node("Transpose perm=0,1,3,2", &[&keys.name], [a, b, head, length]);
        let scores = self.model.node("MatMul", &[&x.name, &keys.name]);
        let divisor = self.model.scalar(4.0 * head as f32);
        let mut scores = self.model.node("Div", &[&scores, &divisor]);
        if self.random.bool() {
            let mask = self.model.weights(Float, &[length], [-3.0, 0.0]);
            scores = self.model.node("Add", &[&scores, &mask]);
        }
        let weights = self.model.node("Softmax", &[&scores]);
        self.node("MatMul", &[&weights, &values.name], x.shape)
    }

    fn concat(&mut self, x: &Value) -> Value {
        let (axis, mut shape) = (self.random.usize(1..4), x.shape);
        let other = self.earlier(|it| (0..4).all(|at| at == axis || it[at] == x.shape[at]));
        shape[axis] += other.shape[axis];
        self.node(&format!("Concat axis={axis}"), &[&other.name, &x.name], shape)
    }

    fn slice(&mut self, x: &Value) -> Value {
        let (axis, step) = ((0..4).max_by_key(|&it| x.shape[it]).unwrap(), self.choose(&[1, 2, -1]));
        let (start, mut shape) = (self.random.usize(..=x.shape[axis] / 3) as i64, x.shape);
        shape[axis] = (shape[axis] - start as usize).div_ceil(i64::unsigned_abs(step) as usize);
        let lists = [if step < 0 { -1 - start } else { start }, 1000 * step, axis as i64, step];
        let [start, end, axis, step] = lists.map(|it| self.model.list(&[it]));
        self.node("Slice", &[&x.name, &start, &end, &axis, &step], shape)
    }

    fn rearrange(&mut self, x: &Value) -> Value {
        let mut order = [0, 1, 2, 3];
        self.random.shuffle(&mut order[1..]);
        let (shape, [a, b, c, d]) = (order.map(|it| x.shape[it]), order);
        if self.random.bool() {
            return self.node(&format!("Transpose perm={a},{b},{c},{d}"), &[&x.name], shape);
        }
        let sides = self.model.list(&shape.map(|it| it as i64));
        self.node("Reshape", &[&x.name, &sides], shape)
    }
}

pub fn graph(seed: u64) -> Builder {
    use Generator as G;
    let (mut model, mut random) = (Builder::new(17), Rng::with_seed(seed));
    let shape = [1..=2, 1..=20, 4..=12, 4..=12].map(|it| random.usize(it));
    let values = vec![Value { name: model.input("x", Float, &shape), shape }];
    let mut generator = Generator { model, random, values };
    let products = [G::conv, G::conv, G::linear];
    let epilogues = [G::batch_norm, G::affine, G::residual, G::residual, G::activation, G::activation, G::pool];
    let others = [G::layer_norm, G::attention, G::concat, G::slice, G::rearrange];
    let mut x = generator.values[0].clone();
    for _ in 0..4 {
        for steps in [&products[..], &epilogues, &epilogues, &others] {
            x = generator.choose(steps)(&mut generator, &x);
        }
    }
    let other = generator.earlier(|_| true);
    generator.model.output(&x.name).output(&other.name);
    generator.model
}

fn random_graphs_match_the_reference(is_long: bool) {
    for (seed, machine) in (0..if is_long { 60 } else { 3 }).zip(MACHINES.iter().cycle()) {
        let report = matches(&format!("seed {seed}"), &graph(seed).bytes(), machine).run.report;
        println!("seed {seed} on {machine}: an error of {:.1e}", report.outputs.unwrap()[0].error);
    }
}

tiers!(long_networks: random_graphs_match_the_reference);
