//! The matrix unit with no cores.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use warpmesh::isa::Command;
use warpmesh::isa::map::register;
use warpmesh::{Result, Scalar, Stop};

use crate::array::{Given, Returned};
use crate::error::exception;
use crate::options::{Simulation, choose, within};
use crate::worker::perform;

/// One unit and its main memory.
#[pyclass(frozen, module = "warpmesh._native")]
pub struct Unit {
    unit: Arc<Mutex<warpmesh::Unit>>,
    stop: Stop,
}

#[pymethods]
impl Unit {
    #[new]
    fn new(simulation: &Simulation, watcher: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (simulator, stop) = simulation.start();
        let unit = perform(watcher.py(), Some(watcher), &stop, move |monitor| simulator.unit(monitor))?;
        Ok(Self { unit: Arc::new(Mutex::new(unit)), stop })
    }

    fn write(&self, py: Python<'_>, address: i128, values: Given) -> PyResult<()> {
        let address = word("the address", address)?;
        self.with(py, move |unit| unit.write(address, values.array("the array")?.bytes()))
    }

    fn read(&self, py: Python<'_>, address: i128, shape: Vec<i128>, scalar: &str) -> PyResult<Returned> {
        let (address, scalar) = (word("the address", address)?, scalar.parse::<Scalar>().map_err(exception)?);
        let sides = shape.iter().map(|&side| Ok(word("a side", side)? as usize)).collect::<PyResult<Vec<_>>>()?;
        let length = word("the number of bytes", shape.into_iter().fold(scalar.bytes() as i128, i128::saturating_mul))?;
        self.with(py, move |unit| {
            let mut bytes = vec![0; length as usize];
            unit.read(address, &mut bytes).map(|()| (scalar.to_string(), sides, bytes))
        })
    }

    fn issue(&self, py: Python<'_>, number: i128, operands: u128) -> PyResult<u32> {
        let command = Command::from_operands(within("the command", number, 0, u8::MAX.into())? as u8, operands);
        self.with(py, move |unit| unit.issue(command))
    }

    fn write_register(&self, py: Python<'_>, name: &str, value: i128) -> PyResult<()> {
        let (offset, value) = (choose("the register", name, register::CONSTANTS)?, word("the value", value)?);
        self.with(py, move |unit| unit.write_register(offset, value))
    }

    fn read_register(&self, py: Python<'_>, name: &str) -> PyResult<u32> {
        let offset = choose("the register", name, register::CONSTANTS)?;
        self.with(py, move |unit| unit.read_register(offset))
    }

    fn fence(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, warpmesh::Unit::fence)
    }

    fn cycles(&self, py: Python<'_>) -> u64 {
        py.detach(|| lock(&self.unit).cycles())
    }
}

impl Unit {
    fn with<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut warpmesh::Unit) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (unit, stop) = (self.unit.clone(), self.stop.clone());
        perform(py, None, &self.stop, move |_| {
            let mut unit = lock(&unit);
            // Whatever Ctrl-C stopped has let go of the unit by now.
            stop.set(false);
            work(&mut unit)
        })
    }
}

fn lock(unit: &Mutex<warpmesh::Unit>) -> MutexGuard<'_, warpmesh::Unit> {
    unit.lock().unwrap_or_else(PoisonError::into_inner)
}

fn word(what: &str, value: i128) -> PyResult<u32> {
    Ok(within(what, value, 0, u32::MAX.into())? as u32)
}
