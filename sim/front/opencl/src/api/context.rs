//! The calls on contexts.

use std::rc::Rc;

use super::{Call, Info};
use crate::cl::*;
use crate::objects::Context;
use crate::wire::Address;

impl Call<'_> {
    pub(super) fn create_context(&mut self) -> Result<Address> {
        let [_, count, list, function, data, ..] = self.arguments;
        ensure(count > 0, CL_INVALID_VALUE)?;
        let devices = self.read_devices(count, list, &Vec::from_iter(0..self.devices.count))?;
        self.add_context(devices, [function, data])
    }

    pub(super) fn create_context_from_type(&mut self) -> Result<Address> {
        let [_, types, function, data, ..] = self.arguments;
        self.add_context(self.devices_of_type(types)?, [function, data])
    }

    /// A list of some of `among`, without repeats. An empty one stands for them all.
    pub(super) fn read_devices(&mut self, count: u64, list: Address, among: &[usize]) -> Result<Vec<usize>> {
        let mut devices = Vec::new();
        for handle in self.read_words(count, list, CL_INVALID_VALUE)? {
            let device = self.device_among(handle, among)?;
            if !devices.contains(&device) {
                devices.push(device);
            }
        }
        Ok(if count == 0 { among.into() } else { devices })
    }

    pub(super) fn device_among(&self, handle: Address, among: &[usize]) -> Result<usize> {
        let device = self.device(handle)?;
        ensure(among.contains(&device), CL_INVALID_DEVICE).map(|()| device)
    }

    /// Names and values, from a list that ends with 0. Each name must be one of `known`, once.
    pub(super) fn read_properties(&mut self, mut at: Address, known: &[u64], otherwise: i32) -> Result<Vec<[u64; 2]>> {
        let mut properties: Vec<[u64; 2]> = Vec::new();
        while at != 0 && self.host.read::<u64>(at)? != 0 {
            let property: [u64; 2] = self.host.read(at)?;
            ensure(known.contains(&property[0]) && properties.iter().all(|it| it[0] != property[0]), otherwise)?;
            properties.push(property);
            at += size_of_val(&property) as u64;
        }
        Ok(properties)
    }

    fn add_context(&mut self, devices: Vec<usize>, listener: [Address; 2]) -> Result<Address> {
        ensure(listener[0] != 0 || listener[1] == 0, CL_INVALID_VALUE)?;
        let place = self.arguments[0];
        let known @ [platform, _] = [CL_CONTEXT_PLATFORM, CL_CONTEXT_INTEROP_USER_SYNC].map(|it| it as u64);
        let pairs = self.read_properties(place, &known, CL_INVALID_PROPERTY)?;
        ensure(pairs.iter().all(|it| it[0] != platform || it[1] == self.process.platform), CL_INVALID_PLATFORM)?;
        let properties = pairs.into_iter().flatten().chain((place != 0).then_some(0)).collect();
        let deferred = self.process.deferred.clone();
        self.process.add(self.host, |handle| Rc::new(Context { handle, devices, deferred, properties, listener }))
    }

    pub(super) fn context_info(&mut self) -> Result<()> {
        let [handle, name, ..] = self.arguments;
        let context = self.get::<Context>(handle)?;
        let info = match name as u32 {
            CL_CONTEXT_REFERENCE_COUNT => Info::uint(self.process.references(handle)),
            CL_CONTEXT_NUM_DEVICES => Info::uint(context.devices.len() as u64),
            CL_CONTEXT_DEVICES => Info::list(&self.device_handles(&context.devices)),
            CL_CONTEXT_PROPERTIES => Info::list(&context.properties),
            _ => Err(CL_INVALID_VALUE)?,
        };
        self.return_info(info, self.three_arguments(2))
    }
}
