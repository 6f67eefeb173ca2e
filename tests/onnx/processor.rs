//! Builds an emitted network for this host, with `processor.c`, and serves that with a unit of the model engine.

use std::fs;
use std::io::{BufReader, Read, Write};
use std::process::Stdio;

use warpmesh::infer::{Feed, Inference, Network};
use warpmesh::isa::map::{host_register, register, signature};
use warpmesh::{Quiet, Scalar};
use warpmesh_testing::Folder;

use crate::run::simulator;

/// The kinds of request.
const READ: u32 = 0;
const WRITE: u32 = 1;
const STORE: u32 = 2;
const FETCH: u32 = 3;
const INPUT: u32 = 4;
const OUTPUT: u32 = 5;
const END: u32 = 6;

/// The unit's cycles that pass in a read of one of its registers.
const READ_CYCLES: usize = 16;

/// The quickest to compile, and what a user would compile with, which on most hosts could fuse products with sums.
pub fn flags(is_long: bool) -> &'static str {
    if is_long { "-O2 -march=native" } else { "-O0" }
}

pub struct Processor(pub Folder);

impl Processor {
    pub fn new(network: &Network, flags: &str) -> Self {
        let folder = Folder::with("processor.c", include_str!("processor.c"));
        for (name, text) in network.emit().unwrap() {
            let path = folder.path(name.to_str().unwrap());
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
        }
        let build = format!("cc {flags} -Wall -Wextra -Werror -Ilib -Idriver *.c driver/warpmesh.c -lm -o processor");
        folder.shell(&build, &[]).succeeds();
        Self(folder)
    }

    /// The name and the bytes of each output in each run, or the message of the status. The inputs are in order.
    pub fn run(&self, feed: &Feed, machine: &str) -> Result<Vec<Vec<u8>>, String> {
        let mut unit = simulator(machine).unit(&mut Quiet).unwrap();
        let mut child = self.0.tool("./processor", "").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut to, mut from) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        let mut take = |count: u32| {
            let mut bytes = vec![0; count as usize];
            from.read_exact(&mut bytes).map(|()| bytes).unwrap_or_else(|_| panic!("it stopped: {:?}", child.wait()))
        };
        let mut outputs = Vec::new();
        let message = loop {
            let [kind, address, value] = [(); 3].map(|()| u32::from_le_bytes(take(4).try_into().unwrap()));
            match kind {
                READ => {
                    (1..READ_CYCLES).for_each(|_| _ = unit.read_register(register::BUSY).unwrap());
                    // This is the cores' port, which lacks the host's registers, and on which a write waits for room.
                    let value = match address {
                        host_register::MAGIC => signature::MAGIC,
                        host_register::VERSION => signature::VERSION,
                        host_register::FREE => 1,
                        _ => unit.read_register(address).unwrap(),
                    };
                    to.write_all(&value.to_le_bytes()).unwrap();
                }
                WRITE => unit.write_register(address, value).unwrap(),
                STORE => unit.write(address, &take(value)).unwrap(),
                FETCH => {
                    let mut bytes = vec![0; value as usize];
                    unit.read(address, &mut bytes).unwrap();
                    to.write_all(&bytes).unwrap();
                }
                INPUT => {
                    let bytes = feed.inputs[address as usize].1.bytes();
                    assert_eq!(bytes.len(), value as usize);
                    to.write_all(bytes).unwrap();
                }
                OUTPUT => outputs.push(take(value)),
                END => break String::from_utf8(take(value)).unwrap(),
                _ => panic!("there is no request {kind}"),
            }
        };
        assert!(child.wait().unwrap().success());
        if message == "success" { Ok(outputs) } else { Err(message) }
    }

    /// Both runs must give the cluster's bytes, but for those of a NaN.
    #[track_caller]
    pub fn agrees(&self, what: &str, inference: &Inference, feed: &Feed, machine: &str) {
        let outputs = self.run(feed, machine).unwrap_or_else(|message| panic!("{what} on {machine}: {message}"));
        assert!(!outputs.is_empty() && outputs.len() == 2 * 2 * inference.outputs.len(), "{what} on {machine}");
        for ([own_name, bytes], (name, right)) in outputs.as_chunks().0.iter().zip(inference.outputs.iter().cycle()) {
            let own = warpmesh::Array::from_bytes(right.scalar(), right.shape(), bytes.clone());
            let is_wrong = |(a, b): (f64, f64)| a.to_bits() != b.to_bits() && !(a.is_nan() && b.is_nan());
            if let Some(at) = own.values().zip(right.values()).position(is_wrong) {
                panic!("{what} on {machine}: element {at} of `{name}` is {}, not {}", own.get(at), right.get(at));
            }
            assert_eq!(own_name, name.as_bytes());
        }
    }
}

/// Seeded values for each input of a model, in the model's own types.
pub fn feed(model: &[u8]) -> Feed {
    let (mut feed, mut random) = (Feed::default(), fastrand::Rng::with_seed(1));
    for input in warpmesh_onnx::Model::open(&Folder::with("model.onnx", model).path("model.onnx")).unwrap().inputs() {
        let scalar = input.scalar.parse::<Scalar>().unwrap();
        let shape = Vec::from_iter(input.shape.iter().map(|side| side.unwrap_or(1)));
        let value = |_| if scalar.is_float() { 2.0 * random.f64() - 1.0 } else { random.u8(..2).into() };
        feed.inputs.push((input.name, warpmesh::Array::from_fn(scalar, &shape, value).unwrap()));
    }
    feed
}
