//! In-order command queues. A command starts as soon as the one before it and its events have ended, with no flush.
//!
//! Once a command has failed, those behind it fail too, until some call has told the host. So a blocking read never
//! returns the buffer of a kernel that faulted as if all were well.

mod event;
pub mod launch;
pub mod transfer;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::rc::Rc;

pub use self::event::{Callback, Event};
use self::launch::{Invocation, Running};
use self::transfer::Transfer;
use crate::cl::*;
use crate::devices::{Devices, pieces};
use crate::objects::{Buffer, Context, Object};
use crate::wire::{Address, Host};

pub struct Queue {
    pub handle: Address,
    pub context: Rc<Context>,
    pub device: usize,
    pub properties: u64,
    pub commands: RefCell<VecDeque<Command>>,
    has_unreported_failure: Cell<bool>,
}

impl Object for Queue {
    const INVALID: i32 = CL_INVALID_COMMAND_QUEUE;
}

pub struct Command {
    pub event: Rc<Event>,
    after: Vec<Rc<Event>>,
    work: Work,
    running: Option<Running>,
}

pub enum Work {
    Nothing,
    Transfer(Transfer),
    /// A part of a buffer, and the pattern for it.
    Fill(Rc<Buffer>, Range<u32>, Vec<u8>),
    Kernel(Invocation),
}

impl Command {
    pub fn new(event: Rc<Event>, after: Vec<Rc<Event>>, work: Work) -> Self {
        Self { event, after, work, running: None }
    }

    pub fn is_kernel(&self) -> bool {
        matches!(self.work, Work::Kernel(_))
    }

    /// By then the host's memory may have been freed, and a kernel that serves a channel need never end.
    pub fn can_run_after_exit(&self) -> bool {
        !self.after.iter().any(|it| it.has_failed())
            && match &self.work {
                Work::Nothing | Work::Fill(..) => true,
                Work::Transfer(Transfer { from, to, .. }) => from.buffer.is_some() && to.buffer.is_some(),
                Work::Kernel(invocation) => !invocation.entry.needs.has_channels,
            }
    }
}

impl Queue {
    pub fn new(handle: Address, context: Rc<Context>, device: usize, properties: u64) -> Rc<Self> {
        let (commands, has_unreported_failure) = Default::default();
        Rc::new(Self { handle, context, device, properties, commands, has_unreported_failure })
    }

    /// Fails the first command that `is_first` chooses and all behind it, and returns them.
    pub fn abandon_from(&self, is_first: impl Fn(&Command) -> bool, devices: &mut Devices) -> VecDeque<Command> {
        let mut commands = self.commands.borrow_mut();
        let first = commands.iter().position(is_first).unwrap_or(commands.len());
        for command in commands.range(first..) {
            if let Some(running) = &command.running {
                devices.cancel(running.id);
            }
            command.event.status.set(CL_OUT_OF_RESOURCES);
            self.has_unreported_failure.set(true);
        }
        commands.split_off(first)
    }

    /// Moves on as far as can be without simulating. Returns whether a command has ended.
    pub fn advance(&self, host: &mut Host, devices: &mut Devices) -> io::Result<bool> {
        let mut commands = self.commands.borrow_mut();
        let before = commands.len();
        while let Some(command) = commands.front_mut() {
            let Some(status) = self.step(command, host, devices).transpose() else { break };
            command.event.status.set(*status.as_ref().unwrap_or(&CL_OUT_OF_RESOURCES));
            commands.pop_front();
            self.has_unreported_failure.set(status? != CL_SUCCESS);
        }
        Ok(commands.len() < before)
    }

    /// The command's last status, if it has ended.
    fn step(&self, command: &mut Command, host: &mut Host, devices: &mut Devices) -> io::Result<Option<i32>> {
        let Command { event, after, work, running } = command;
        if let (Work::Kernel(invocation), Some(running)) = (&work, &running) {
            let Some(completion) = devices.ended.remove(&running.id) else { return Ok(None) };
            event.times.update(|[queued, submitted, ..]| [queued, submitted, completion.start, completion.end]);
            let mut late = Vec::from_iter(invocation.share_results(self.device, devices));
            if completion.has_printed {
                late.extend(running.print(&invocation.entry.signature, self.device, host, devices)?);
            }
            late.iter().for_each(|finding| devices.board.device(self.device).report(finding.clone()));
            let Some(finding) = completion.finding.or(late.pop()) else { return Ok(Some(CL_SUCCESS)) };
            return self.context.notify(host, &finding.to_string()).map(|()| Some(CL_OUT_OF_RESOURCES));
        }
        if after.iter().any(|it| it.has_failed()) {
            return Ok(Some(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST));
        }
        if self.has_unreported_failure.get() {
            return Ok(Some(CL_OUT_OF_RESOURCES));
        }
        if !after.iter().all(|it| it.has_ended()) {
            return Ok(None);
        }

        let now = devices.board.now();
        event.times.update(|[queued, ..]| [queued, now, now, now]);
        event.status.set(CL_RUNNING);
        match work {
            Work::Nothing => {}
            Work::Transfer(transfer) => transfer.perform(host, devices)?,
            Work::Fill(buffer, range, pattern) => {
                for piece in pieces(range.clone()) {
                    devices.write(&buffer.context.devices, piece.start, &pattern.repeat(piece.len() / pattern.len()));
                }
            }
            Work::Kernel(invocation) => match invocation.start(self.device, devices) {
                Ok(started) => {
                    *running = Some(started);
                    return Ok(None);
                }
                Err(reason) => {
                    let message = format!("`{}` cannot start: {reason}", invocation.entry.signature.name);
                    self.context.explain(host, devices, message)?;
                    return Ok(Some(CL_OUT_OF_RESOURCES));
                }
            },
        }
        Ok(Some(CL_SUCCESS))
    }
}
