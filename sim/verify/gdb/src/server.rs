//! One session with GDB.

use std::io::{self, Write};
use std::marker::PhantomData;
use std::net::TcpListener;

use gdbstub::conn::ConnectionExt;
use gdbstub::stub::run_blocking::{BlockingEventLoop, Event, WaitForStopReasonError};
use gdbstub::stub::{DisconnectReason, GdbStub};
use warpmesh_machine::Error;

use crate::Debuggee;
use crate::connection::Socket;
use crate::debugger::{Debugger, StopReason};
use crate::stub::Stub;

/// Cycles between two looks for an interrupt from GDB.
const CYCLES_PER_LOOK: u32 = 1024;

/// The longest packet. GDB fetches the program in pieces of this size.
const PACKET_BYTES: usize = 1 << 16;

/// How a session ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The run has ended, or should go on by itself.
    Detached,
    /// GDB has asked that it go no further.
    Killed,
}

/// Waits for GDB, and serves it until it leaves. Unless it `may_write`, it cannot change memory.
pub fn serve(listener: &TcpListener, run: &mut dyn Debuggee, may_write: bool) -> Result<Ending, Error> {
    let address = listener.local_addr()?;
    run.note(&format!("waiting for GDB: target remote {address}"));
    let mut stub = Stub { debugger: Debugger::new(run, may_write), descriptions: Vec::new() };
    let mut stream = listener.accept()?.0;
    let server = GdbStub::builder(Socket::new(stream.try_clone()?)?).packet_buffer_size(PACKET_BYTES).build();
    let result = server.expect("it allocates its buffer").run_blocking::<Session>(&mut stub);
    stub.debugger.release();
    match result {
        Ok(DisconnectReason::Kill) => {
            // GDB waits for an answer, which `gdbstub` gives only in extended mode. Another client may have gone.
            stream.write_all(b"$OK#9a").ok();
            Ok(Ending::Killed)
        }
        Ok(_) => Ok(Ending::Detached),
        Err(error) if error.is_target_error() => Err(error.into_target_error().expect("it is one")),
        Err(error) => {
            stub.debugger.run.note(&format!("GDB is gone, so the run goes on without it: {error}"));
            Ok(Ending::Detached)
        }
    }
}

struct Session<'a>(PhantomData<Stub<'a>>);

impl<'a> BlockingEventLoop for Session<'a> {
    type Target = Stub<'a>;
    type Connection = Socket;
    type StopReason = StopReason;

    fn wait_for_stop_reason(
        stub: &mut Stub<'a>,
        connection: &mut Socket,
    ) -> Result<Event<StopReason>, WaitForStopReasonError<Error, io::Error>> {
        loop {
            if let Some(reason) = stub.debugger.advance(CYCLES_PER_LOOK).map_err(WaitForStopReasonError::Target)? {
                return Ok(Event::TargetStopped(reason));
            }
            if connection.peek().map_err(WaitForStopReasonError::Connection)?.is_some() {
                return connection.read().map(Event::IncomingData).map_err(WaitForStopReasonError::Connection);
            }
        }
    }

    fn on_interrupt(stub: &mut Stub<'a>) -> Result<Option<StopReason>, Error> {
        Ok(Some(stub.debugger.interrupt()))
    }
}
