//! The model against cases worked by hand. Commands are spelt as raw operands, so the field names are tested too.
//!
//! Refusals are tested in `warpmesh-regress`, on this model and on the hardware alike.

mod arithmetic;
mod loops;
mod moves;
mod ports;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use warpmesh_engine::{DmaPort, Engine, MainMemory, RegisterWrite, Requests, Responses};
use warpmesh_isa::map::register;
use warpmesh_isa::{Command, Opcode};
use warpmesh_model::Model;

const A: u64 = 0xA000_0000;
const B: u64 = 0xA100_0000;
const C: u64 = 0xC000_0000;
const ACC: u64 = 1 << 31;
const ADD: u64 = 1 << 30;
const FULL: u64 = 1 << 29;
const GARBAGE: u64 = 0xFFFF_FFFF;
const ONE: u64 = 0x3F80_0000 << 32;

fn tile(address: u64, rows: u64, columns: u64) -> u64 {
    rows << 48 | columns << 32 | address
}

fn scale(factor: f32) -> u64 {
    u64::from(factor.to_bits()) << 32
}

struct Bench {
    model: Model,
    memory: MainMemory,
    cycles: u64,
}

impl Bench {
    /// `settings` is a preset and any overrides, separated by spaces.
    fn new(settings: &str) -> Self {
        let config = warpmesh_testing::config(settings);
        Self { model: Model::new(&config), memory: MainMemory::new(DmaPort::alone(&config).unwrap()), cycles: 0 }
    }

    fn tick(&mut self, requests: Requests) -> Responses {
        self.cycles += 1;
        self.model.tick(&requests, &mut self.memory)
    }

    fn issue(&mut self, opcode: Opcode, rs1: u64, rs2: u64) -> u32 {
        let command = Some(Command { number: opcode as u8, rs1, rs2 });
        loop {
            let responses = self.tick(Requests { command, ..Requests::default() });
            if responses.command_taken {
                return responses.command_result;
            }
        }
    }

    fn write(&mut self, offset: u32, value: u32) {
        while !self.tick(Requests { write: Some(RegisterWrite { offset, value }), ..Requests::default() }).write_taken {
        }
    }

    fn read(&mut self, offset: u32) -> u32 {
        self.tick(Requests { read: Some(offset), ..Requests::default() }).read_value
    }

    fn fence(&mut self) {
        while self.read(register::BUSY) != 0 {}
    }

    fn put<T: Pod>(&mut self, address: u64, values: &[T]) {
        self.fence();
        self.memory.write(address as u32, cast_slice(values)).unwrap();
    }

    /// Waits for the unit, which must have refused nothing, and reads main memory.
    fn get<T: Pod>(&mut self, address: u64, count: usize) -> Vec<T> {
        self.fence();
        assert_eq!(self.read(register::ERROR), 0);
        let mut values = vec![T::zeroed(); count];
        self.memory.read(address as u32, cast_slice_mut(&mut values)).unwrap();
        values
    }

    /// Loads consecutive local rows of `columns` values through load state 0, as it is configured.
    fn load<T: Pod>(&mut self, address: u64, columns: usize, values: &[T]) {
        for (row, values) in (address..).zip(values.chunks(columns)) {
            self.put(A, values);
            self.issue(Opcode::Mvin, A, tile(row, 1, columns as u64));
        }
    }

    /// Stores consecutive local rows, and returns their values.
    fn rows<T: Pod>(&mut self, address: u64, rows: u64, columns: usize) -> Vec<T> {
        let store = |row| {
            self.issue(Opcode::Mvout, C, tile(row, 1, columns as u64));
            self.get(C, columns)
        };
        (address..address + rows).flat_map(store).collect()
    }
}
