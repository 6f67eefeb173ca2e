//! The triangles of registers that turn a row into a diagonal wavefront, and back.

use warpmesh_hdl::{Module, Net};

/// Delays each lane by its own number of `cycles`, in plain shift registers with no enable and no reset.
#[docs_const]
pub fn skew(m: &mut Module, name: &str, lanes: &[Net], cycles: impl Fn(usize) -> usize) -> Vec<Net> {
    let mut triangle = Module::new(name).documented(SKEW_DOCS);
    triangle.mark_arithmetic();
    for (index, lane) in lanes.iter().enumerate() {
        let input = triangle.input(&format!("in_{index}"), lane.width());
        let delayed = triangle.delay(&format!("lane_{index}"), input, cycles(index));
        triangle.output(&format!("out_{index}"), delayed);
    }
    let ports = m.instance(name, triangle);
    let connect = |(index, lane)| {
        m.drive(&ports[&format!("in_{index}")], lane);
        ports[&format!("out_{index}")].clone()
    };
    lanes.iter().enumerate().map(connect).collect()
}
