//! Integers in main memory.

use warpmesh_engine::{MainMemory, Unmapped};

use super::Width;

/// Loads an integer and widens it.
#[inline(always)]
pub fn load(memory: &MainMemory, address: u32, width: Width) -> Result<u64, Unmapped> {
    Ok(match width {
        Width::I8 => i8::from_le_bytes(memory.load(address)?) as u64,
        Width::U8 => u8::from_le_bytes(memory.load(address)?).into(),
        Width::I16 => i16::from_le_bytes(memory.load(address)?) as u64,
        Width::U16 => u16::from_le_bytes(memory.load(address)?).into(),
        Width::Boxed16 => width.extend(u16::from_le_bytes(memory.load(address)?).into()),
        Width::I32 => i32::from_le_bytes(memory.load(address)?) as u64,
        Width::U32 => u32::from_le_bytes(memory.load(address)?).into(),
        Width::I64 | Width::U64 => u64::from_le_bytes(memory.load(address)?),
    })
}

/// Stores the low bytes of `value`.
#[inline(always)]
pub fn store(memory: &mut MainMemory, address: u32, width: Width, value: u64) -> Result<(), Unmapped> {
    match width {
        Width::I8 | Width::U8 => memory.store(address, [value as u8]),
        Width::I16 | Width::U16 | Width::Boxed16 => memory.store(address, (value as u16).to_le_bytes()),
        Width::I32 | Width::U32 => memory.store(address, (value as u32).to_le_bytes()),
        Width::I64 | Width::U64 => memory.store(address, value.to_le_bytes()),
    }
}
