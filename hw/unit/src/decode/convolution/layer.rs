//! The fields of a convolution, under Gemmini's names.

use warpmesh_hdl::{Bundle, Module, Net};
use warpmesh_isa::fields::{conv_1, conv_2, conv_3, conv_4, loop_conv, loop_pair};
use warpmesh_isa::{Field, Opcode};

use crate::control::code;

/// Declares [`Layer`] from each CONFIG's opcode, group of fields and names for them, and then the loop's own.
macro_rules! layer {
    ($($opcode:ident $group:ident { $($name:ident: $field:ident),* })* ; $($flag:ident: $bits:ident),*) => {
        /// What the six CONFIGs have set, and the flags of the command at the head.
        pub struct Layer {
            $($(pub $name: Net,)*)*
            $(pub $flag: Net,)*
        }

        impl Layer {
            /// Adds a register for each field of a CONFIG. All reset to 0.
            pub fn new(m: &mut Module, head: &Bundle) -> Self {
                Self {
                    $($($name: register(m, head, stringify!($name), Opcode::$opcode, $group::$field),)*)*
                    $($flag: m.wire(stringify!($flag), operand(head, loop_conv::$bits)),)*
                }
            }
        }
    };
}

layer! {
    LoopConvConfig1 conv_1 {
        batch_size: BATCH_SIZE, in_row_dim: IN_ROW_DIM, in_channels: IN_CHANNELS, out_channels: OUT_CHANNELS,
        out_row_dim: OUT_ROW_DIM, pool_out_row_dim: POOL_OUT_ROW_DIM, out_col_dim: OUT_COL_DIM, stride: STRIDE
    }
    LoopConvConfig2 conv_2 {
        pool_stride: POOL_STRIDE, pool_size: POOL_SIZE, pool_out_col_dim: POOL_OUT_COL_DIM, kernel_dim: KERNEL_DIM,
        pochs: POCHS, pocols: POCOLS, porows: POROWS, batches: BATCHES
    }
    LoopConvConfig3 conv_3 {
        lpad: LPAD, kchs: KCHS, kcols: KCOLS, krows: KROWS, in_col_dim: IN_COL_DIM, plpad: PLPAD, dpad: DPAD,
        upad: UPAD, rpad: RPAD
    }
    LoopConvConfig4 conv_4 {
        kernel_dilation: KERNEL_DILATION, pupad: PUPAD, orows: OROWS, ocols: OCOLS, out_stride: OUT_STRIDE,
        weight_stride: WEIGHT_STRIDE, in_stride: IN_STRIDE
    }
    LoopConvConfig5 loop_pair { weights_address: FIRST, output_address: SECOND }
    LoopConvConfig6 loop_pair { bias_address: FIRST, input_address: SECOND };
    no_bias: NO_BIAS, wrot180: ROTATE_WEIGHTS, output_1203: OUTPUT_1203, weights_1203: WEIGHTS_1203,
    weights_0132: WEIGHTS_0132, input_3120: INPUT_3120, depthwise: DEPTHWISE, b_id: B_ID, a_id: A_ID, no_pool: NO_POOL,
    downsample: DOWNSAMPLE, input_dilated: INPUT_DILATED, activation: ACTIVATION
}

fn operand(head: &Bundle, field: Field) -> Net {
    head["operands"].slice(field.lsb, field.width)
}

fn register(m: &mut Module, head: &Bundle, name: &str, opcode: Opcode, field: Field) -> Net {
    let register = m.state_reset(name, field.width);
    let is_set = &head["applies"] & head["number"].equals(code(opcode, head["number"].width()));
    m.update(&register, is_set, operand(head, field));
    register
}
