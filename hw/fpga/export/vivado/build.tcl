# NOT RUN: nobody has run this script, or the constraints beside it, in Vivado.
#
# Synthesises, places and routes the unit on its own, out of context, and writes reports and a checkpoint into the
# current folder.
#
#   vivado -mode batch -source vivado/build.tcl [-tclargs PART]

set top @TOP@
set part [expr {$argc > 0 ? [lindex $argv 0] : "xc7a200tsbg484-1"}]
set here [file dirname [file normalize [info script]]]

read_verilog [list [file join $here .. $top.v]]
read_xdc -mode out_of_context [list [file join $here timing.xdc]]

synth_design -top $top -part $part -mode out_of_context
opt_design
place_design
phys_opt_design
route_design

report_utilization -hierarchical -file ${top}_utilization.rpt
report_timing_summary -file ${top}_timing.rpt
write_checkpoint -force $top.dcp
