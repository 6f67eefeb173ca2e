//! Line coverage, and inputs that are tied.

use warpmesh_cosim::Builder;

use crate::design;

#[test]
fn branches_are_counted_over_all_instances_from_reset_on() {
    let verilog = "module steps(input clk, input rst, input [1:0] step, output reg [1:0] first, output reg [3:0] sum);
        always @(posedge clk) begin
            if (rst) sum <= 0;
            else if (step == 1) sum <= sum + 1;
            else if (step == 2) sum <= sum + 2;
        end
        initial first = step;
    endmodule";
    let steps = design("steps", verilog, &[("clk", 1), ("rst", 1), ("step", 2)], &[("first", 2), ("sum", 4)]);
    let library = Builder::default().quick(true).covered(true).build(&steps).unwrap();
    for (step, cycles) in [(1, 3), (0, 5), (1, 4)] {
        let mut sim = library.tied("step", step).start_random(1).unwrap();
        sim.reset();
        (0..cycles).for_each(|_| _ = sim.tick());
        assert_eq!([sim.get("first"), sim.get("sum")], [step, step * cycles]);
    }
    let points: Vec<_> = library.coverage().iter().map(|point| (point.line, point.is_else, point.hits)).collect();
    assert_eq!(points[..5], [(2, false, 15), (3, false, 3), (4, false, 7), (5, false, 0), (5, true, 5)]);
}
