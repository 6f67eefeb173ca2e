//! The example network on the test images of Debian's dataset-fashion-mnist.

use std::process::Command;

use warpmesh::infer::{Feed, Network};
use warpmesh::{Array, Quiet, Scalar};
use warpmesh_onnx::Model;
use warpmesh_testing::{repository, tiers};

use crate::run::simulator;

const CLASSES: usize = 10;
const SIDE: usize = 28;

/// A file's bytes after its header.
fn read(name: &str, header: usize) -> Vec<u8> {
    let path = format!("/usr/share/datasets/fashion-mnist/{name}-ubyte.gz");
    let output = Command::new("gzip").args(["-dc", &path]).output().unwrap();
    assert!(output.status.success(), "dataset-fashion-mnist is not installed");
    output.stdout[header..].into()
}

fn images(pixels: &[u8], count: usize) -> Array {
    Array::from_fn(Scalar::F32, &[count, 1, SIDE, SIDE], |at| f64::from(pixels[at]) / 255.0).unwrap()
}

fn correct(logits: &[f32], labels: &[u8]) -> usize {
    let is_best = |&(row, &label): &(&[f32], &u8)| row.iter().filter(|&&it| it >= row[usize::from(label)]).count() == 1;
    logits.chunks(CLASSES).zip(labels).filter(is_best).count()
}

/// It is calibrated on other images than those that it is judged on.
fn int8_is_within_half_a_point_of_float(is_long: bool) {
    let (path, simulator) = (repository().join("examples/fashion.onnx"), simulator("gemmini-int8"));
    let (pixels, labels) = (read("t10k-images-idx3", 16), read("t10k-labels-idx1", 8));
    let count = if is_long { 1000 } else { 20 };
    let (tests, others) = (images(&pixels, count), images(&pixels[pixels.len() / 2..], count.min(100)));

    let (graph, reference) = Model::open(&path).unwrap().import(&[tests.shape().into()], &simulator.config).unwrap();
    let mut in_float = 0;
    let mut score = |id, values: &[f32]| {
        if id == graph.outputs[0].tensor {
            in_float = correct(values, &labels);
        }
    };
    reference.evaluate(&[tests.values().map(|it| it as f32).collect()], &mut score).unwrap();

    let mut feed = Feed::default();
    (feed.inputs, feed.calibration) = (vec![(String::new(), tests)], vec![(String::new(), others)]);
    let inference = Network::compile(&path, &feed, &simulator.config).unwrap().run(&simulator, &mut Quiet).unwrap();
    let in_int8 = correct(&Vec::from_iter(inference.outputs[0].1.values().map(|it| it as f32)), &labels);
    println!("of {count} images, {in_float} are classified correctly in float and {in_int8} in int8");
    assert!(inference.run.report.outputs.unwrap()[0].cosine > 0.999);
    assert!(in_float * 100 >= count * 80 && in_float.abs_diff(in_int8) * 200 <= count, "{in_float} and {in_int8}");
}

tiers!(long_networks: int8_is_within_half_a_point_of_float);
