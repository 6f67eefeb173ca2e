# NOT RUN: nobody has run these constraints in Vivado, so 100 MHz is a goal and not a result.
#
# They are for the unit on its own. Within a design it needs none but that design's clock: it has no other clock, no
# false path and no multicycle path.

create_clock -name clk -period 10.000 [get_ports clk]

# A fifth of the period is left to the logic on the other side of each port.
set_input_delay -clock clk 2.000 [get_ports -filter {DIRECTION == IN && NAME != clk}]
set_output_delay -clock clk 2.000 [all_outputs]
