// A Yosys `techmap` rule that makes a check of two cycles into a proof by induction, for any of sby's solvers. Every
// register starts free, and each assertion is assumed in the first cycle and checked in the second. `live` is free too:
// where it starts clear, the first cycle is the reset and this is the base case.

module \$assert (input A, EN);
    wire first;
    \$initstate start (.Y(first));
    \$assume hypothesis (.A(A), .EN(EN & first));
    \$assert _TECHMAP_REPLACE_ (.A(A), .EN(EN & !first));
endmodule
