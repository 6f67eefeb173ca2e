//! Queues. All keep their order, pass one word a cycle, and show a word two cycles after it went in. Each is one RAM
//! with a registered read, which synthesis may put in LUTs or in block RAM.

use warpmesh_hdl::{Bundle, Module, Net, width_for};

use crate::stream::{moves, sink, source};

/// A FIFO: a RAM of `depth` words with a register behind it. `push_ready` and `pop_valid` are registers.
/// `depth` is rounded up to a power of two, and the register holds one word more.
///
/// Ports: the streams `push` and `pop`, and `occupied`.
pub fn fifo(name: &str, width: usize, depth: usize) -> Module {
    let mut m = Module::new(name);
    let push = sink(&mut m, "push", width);
    let is_full = m.state_reset("is_full", 1);
    m.drive(&push["ready"], !&is_full);
    let pushes = m.wire("pushes", moves(&push));
    let Level { changes, has_one_place } = ring(&mut m, &pushes, &push["data"], depth);
    m.update(&is_full, changes, pushes & has_one_place);
    m
}

/// A [`fifo`] without `push_ready`, for a user who knows that it has room.
pub fn trusting_fifo(name: &str, width: usize, depth: usize) -> Module {
    let mut m = Module::new(name);
    let (pushes, word) = (m.input("push_valid", 1), m.input("push_data", width));
    ring(&mut m, &pushes, &word, depth);
    m
}

/// How many words are in a FIFO's RAM.
struct Level {
    changes: Net,
    has_one_place: Net,
}

/// Adds a FIFO's RAM and its ports `pop` and `occupied`.
fn ring(m: &mut Module, pushes: &Net, word: &Net, depth: usize) -> Level {
    let pop = source(m, "pop", word.width());
    let address_bits = width_for(depth - 1);
    let words = m.memory("words", word.width(), address_bits);
    let (tail, head) = (m.state_reset("tail", address_bits), m.state_reset("head", address_bits));
    let [has_words, showing] = ["has_words", "showing"].map(|flag| m.state_reset(flag, 1));
    let advances = m.wire("advances", !&showing | &pop["ready"]);
    let fetches = m.wire("fetches", &advances & &has_words);
    let [next_tail, next_head] = [&tail, &head].map(|place| place + Net::literal(1, address_bits));
    let level = Level { changes: pushes ^ &fetches, has_one_place: next_tail.equals(&head) };

    m.write(&words, pushes, &tail, word);
    m.update(&has_words, &level.changes, pushes | !next_head.equals(&tail));
    m.update(&tail, pushes, next_tail);
    m.update(&head, &fetches, next_head);
    m.update(&pop["data"], &fetches, words.read(&head));
    m.update(&showing, &advances, &has_words);
    m.drive(&pop["valid"], &showing);
    m.output("occupied", showing | has_words);
    level
}

/// Puts a [`fifo`] behind the stream `from`, and returns its far end. This also ends any chain of `ready`s.
pub fn buffer(m: &mut Module, name: &str, from: &Bundle, depth: usize) -> Bundle {
    let queue = m.instance(name, fifo(name, from["data"].width(), depth));
    m.join(from, &queue.group("push"));
    queue.group("pop")
}

/// A FIFO at the end of a pipeline that cannot stall. A word's place is booked when it enters the pipeline, which it
/// may do only while there is `room`. It is deep enough to take a word every cycle from a pipeline of `latency`.
///
/// Ports: `book`, `room`, `idle` (nothing booked or held), `land` with `word`, and the stream `pop`.
pub fn landing(name: &str, width: usize, latency: usize) -> Module {
    let mut m = Module::new(name);
    let depth = (latency + 4).next_power_of_two();
    let (book, land, word) = (m.input("book", 1), m.input("land", 1), m.input("word", width));
    let queue = m.instance("queue", trusting_fifo(&format!("{name}_queue"), width, depth));
    m.drive(&queue["push_valid"], land);
    m.drive(&queue["push_data"], word);
    m.expose("pop", &queue.group("pop"));
    let booked = tally(&mut m, "booked", width_for(depth), book, moves(&queue.group("pop")));
    m.output("room", !booked.msb());
    m.output("idle", !booked.any());
    m
}

/// A counter that goes up and down by one.
pub fn tally(m: &mut Module, name: &str, width: usize, up: Net, down: Net) -> Net {
    let count = m.state_reset(name, width);
    m.update(&count, &up ^ &down, &count + up.mux(Net::literal(1, width), !Net::zero(width)));
    count
}
