//! A device's channels, and the links that its I/O channels are the ends of.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use warpmesh_engine::MainMemory;
use warpmesh_simt::{Exchange, Request};

use super::is_in_main_memory;
use super::pipe::Pipe;
use crate::{ChannelId, Error, Launch, LaunchId};

/// The largest element of a channel.
const MAX_ELEMENT_BYTES: u32 = 16 << 10;

/// The words that tell the ends of a link apart, in names that are otherwise the same.
const OUTPUT: &str = "output";
const INPUT: &str = "input";

/// What joins two devices' I/O channels. Each pair of names has a link of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// Cycles from one end to the other.
    pub latency: u32,
    /// Bandwidth.
    pub bytes_per_cycle: u32,
}

impl Link {
    /// The greatest latency, and the greatest bandwidth.
    pub const MOST: u32 = 1_000_000;

    /// A link with this latency and bandwidth.
    pub fn new(latency: u32, bytes_per_cycle: u32) -> Self {
        Self { latency, bytes_per_cycle }
    }
}

impl Default for Link {
    fn default() -> Self {
        Self::new(100, 32)
    }
}

/// A queue of elements between two kernels, which keeps its contents from launch to launch.
#[derive(Clone, Debug)]
pub struct Channel {
    name: String,
    element_bytes: u32,
    depth: u32,
    io: Option<String>,
}

impl Channel {
    /// A channel that holds `depth` elements, or one if that is 0.
    ///
    /// With `io` it is one end of a link. A name with `output` in it feeds the next device's that has `input` there
    /// instead, and the last device feeds the first.
    pub fn new(name: &str, element_bytes: u32, depth: u32, io: Option<&str>) -> Self {
        Self { name: name.into(), element_bytes, depth: depth.max(1), io: io.map(Into::into) }
    }
}

type Shared<T> = Arc<Mutex<T>>;

fn lock<T>(shared: &Shared<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("a board is not used after a panic")
}

/// A board's links, by the device and the name that they lead to.
#[derive(Clone)]
pub(super) struct Links {
    link: Link,
    devices: usize,
    pipes: Shared<HashMap<(usize, String), Shared<Pipe>>>,
}

impl Links {
    pub fn new(link: Link, devices: usize) -> Result<Self, Error> {
        for (name, value) in [("latency", link.latency), ("bandwidth", link.bytes_per_cycle)] {
            if !(1..=Link::MOST).contains(&value) {
                return Err(Error::Unsupported(format!("a link's {name} is from 1 to {}, not {value}", Link::MOST)));
            }
        }
        Ok(Self { link, devices, pipes: Shared::default() })
    }

    fn leading_to(&self, device: usize, name: String) -> Shared<Pipe> {
        let new = || Arc::new(Pipe::new(self.link.latency, self.link.bytes_per_cycle).into());
        lock(&self.pipes).entry((device % self.devices, name)).or_insert_with(new).clone()
    }
}

struct Open {
    channel: Channel,
    pipe: Shared<Pipe>,
    /// For an I/O channel, whether it is the end that is written.
    is_output: Option<bool>,
}

pub(super) struct Channels {
    device: usize,
    links: Links,
    open: Vec<Open>,
    /// The blocking requests that were refused when they were last offered: whose, where, and whether a write.
    pub blocked: Vec<(LaunchId, ChannelId, bool)>,
    element: Vec<u8>,
}

impl Channels {
    pub fn new(device: usize, links: Links) -> Self {
        Self { device, links, open: Vec::new(), blocked: Vec::new(), element: Vec::new() }
    }

    pub fn add(&mut self, channel: Channel) -> Result<ChannelId, Error> {
        let Channel { ref name, element_bytes, depth, ref io } = channel;
        let refuse = |rule| Err(Error::Unsupported(format!("the channel `{name}` {rule}")));
        if !(1..=MAX_ELEMENT_BYTES).contains(&element_bytes) {
            return refuse(format!(
                "has elements of {element_bytes} bytes, but they must be from 1 to {MAX_ELEMENT_BYTES} bytes"
            ));
        }
        let (pipe, is_output) = match io {
            None => (Arc::new(Pipe::new(0, element_bytes).into()), None),
            Some(io) if io.contains(OUTPUT) => {
                (self.links.leading_to(self.device + 1, io.replacen(OUTPUT, INPUT, 1)), Some(true))
            }
            Some(io) if io.contains(INPUT) => (self.links.leading_to(self.device, io.clone()), Some(false)),
            Some(io) => {
                return refuse(format!("is tied to `{io}`, but a link's ends are named with `{OUTPUT}` or `{INPUT}`"));
            }
        };
        lock(&pipe).widen(is_output == Some(true), u64::from(depth) * u64::from(element_bytes));
        self.open.push(Open { channel, pipe, is_output });
        Ok(ChannelId { device: self.device, index: self.open.len() - 1 })
    }

    pub fn has(&self, id: ChannelId) -> bool {
        id.device == self.device && id.index < self.open.len()
    }

    pub fn name(&self, id: ChannelId) -> &str {
        &self.open[id.index].channel.name
    }

    /// Serves a request of the launch `id` in the cycle `now`.
    pub fn exchange(
        &mut self,
        id: LaunchId,
        launch: &Launch,
        request: Request,
        now: u64,
        memory: &mut MainMemory,
    ) -> Exchange {
        let Request { channel: address, data, is_write, is_blocking, .. } = request;
        let Some(&(_, which)) = launch.channels.iter().find(|it| it.0 == address) else {
            return Exchange::Refused(format!("the kernel has no channel at {address:#010x}"));
        };
        let Open { channel: Channel { name, element_bytes, .. }, pipe, is_output } = &self.open[which.index];
        if *is_output == Some(!is_write) {
            let (end, verb) = if is_write { (INPUT, "written") } else { (OUTPUT, "read") };
            return Exchange::Refused(format!("the channel `{name}` is an {end}, so it cannot be {verb}"));
        }
        self.element.resize(*element_bytes as usize, 0);
        if !is_in_main_memory(data, self.element.len()) || memory.read(data, &mut self.element).is_err() {
            return Exchange::Refused(format!(
                "the element for the channel `{name}`, at {data:#010x}, is not in main memory"
            ));
        }
        let mut pipe = lock(pipe);
        let Some(done) = (if is_write { pipe.write(now, &self.element) } else { pipe.read(now, &mut self.element) })
        else {
            self.blocked.extend(is_blocking.then_some((id, which, is_write)));
            return Exchange::NotYet;
        };
        if !is_write {
            memory.write(data, &self.element).expect("it has just been read");
        }
        Exchange::Done(done)
    }

    /// The first cycle in which one of the blocked requests may go ahead, by what has been done so far.
    pub fn next_chance(&self) -> Option<u64> {
        self.blocked.iter().filter_map(|&(_, id, is_write)| lock(&self.open[id.index].pipe).next_chance(is_write)).min()
    }
}
