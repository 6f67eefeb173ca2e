//! Where the matrices of the two loop slots lie in main memory.

use warpmesh_hdl::{Module, Net, ports};
use warpmesh_isa::Opcode;
use warpmesh_isa::fields::loop_pair;

use crate::control::code;

ports! {
    /// The ports of [`loop_matrices`].
    pub struct LoopMatrices { applies, number, operands, is_second, matrix, address, stride }
}

/// Keeps the addresses and the strides that a command which `applies` sets, for the slot that `is_second` names, in two
/// RAMs. Gives those of one `matrix` within the cycle: 0 to 3 for A, B, D and C.
///
/// A stride that has not been set is 0. Such an address is anything, since the slot knows that it is null.
#[docs_const]
pub fn loop_matrices() -> Module {
    let mut m = Module::new("loop_matrices").documented(LOOP_MATRICES_DOCS);
    let (applies, number, operands) = (m.input("applies", 1), m.input("number", 7), m.input("operands", 128));
    let (is_second, matrix) = (m.input("is_second", 1), m.input("matrix", 2));
    let [first, second] = [loop_pair::FIRST, loop_pair::SECOND].map(|it| operands.slice(it.lsb, it.width));
    let given = m.wire("given", Net::record([("first", first), ("second", second)]));
    let shown = m.wire("shown", Net::concat([&is_second, &matrix.msb()]));

    let keep = |m: &mut Module, name: &str, opcodes: [Opcode; 2]| {
        let [is_ab, is_dc] = opcodes.map(|it| number.equals(code(it, number.width())));
        let writes = m.wire(&format!("writes_{name}"), &applies & (is_ab | &is_dc));
        let place = m.wire(&format!("{name}_place"), Net::concat([&is_second, &is_dc]));
        let pairs = m.memory(name, given.layout(), place.width());
        m.write(&pairs, &writes, &place, &given);
        let pair = m.wire(&format!("shown_{name}"), pairs.read(&shown));
        (matrix.bit(0).mux(pair.field("second"), pair.field("first")), writes, place)
    };
    let (address, ..) = keep(&mut m, "addresses", [Opcode::LoopAddressesAb, Opcode::LoopAddressesDc]);
    m.output("address", address);
    let (stride, writes, place) = keep(&mut m, "strides", [Opcode::LoopStridesAb, Opcode::LoopStridesDc]);
    let are_set = m.state_reset("are_set", 1 << place.width());
    m.update(&are_set, writes, &are_set | (Net::literal(1, are_set.width()) << place));
    m.output("stride", shown.select(&are_set.lanes(1)).mux(&stride, Net::zero(stride.width())));
    m
}
