//! Queues. All keep their order, pass one word a cycle, and show a word two cycles after it went in. Each is one RAM
//! with a registered read, which synthesis may put in LUTs or in block RAM.

use warpmesh_hdl::{Layout, Module, Net, ports, width_for};

use crate::stream::{Stream, forward, sink, source};

ports! {
    /// The ports of a [`fifo`].
    pub struct Fifo { push: Stream, pop: Stream, occupied }
}

ports! {
    /// The ports of an [`unchecked_fifo`].
    pub struct UncheckedFifo { push_valid, push_data, pop: Stream }
}

ports! {
    /// The ports of a [`credit_fifo`].
    pub struct CreditFifo { reserve, has_credit, idle, is_half_taken, push_valid, push_data, pop: Stream }
}

/// A FIFO: a RAM of `depth` words with a register behind it. `push_ready` and `pop_valid` are registers.
/// `depth` is rounded up to a power of two, and the register holds one word more.
///
/// Ports: the streams `push` and `pop`, and `occupied`.
#[docs_const]
pub fn fifo(name: &str, word: impl Into<Layout>, depth: usize) -> Module {
    let mut m = Module::new(name).documented(FIFO_DOCS);
    let push = sink(&mut m, "push", word);
    let is_full = m.state_reset("is_full", 1);
    m.drive(&push.ready, !&is_full);
    let pushes = m.wire("pushes", push.fires());
    let Level { changes, has_one_place } = ring(&mut m, &pushes, &push.data, depth);
    m.update(&is_full, changes, pushes & has_one_place);
    m
}

/// A [`fifo`] without `push_ready`, for a user who knows that it has room.
#[docs_const]
pub fn unchecked_fifo(name: &str, word: impl Into<Layout>, depth: usize) -> Module {
    let mut m = Module::new(name).documented(UNCHECKED_FIFO_DOCS);
    let (pushes, word) = (m.input("push_valid", 1), m.input("push_data", word));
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
    let pop = source(m, "pop", word.layout());
    let address_bits = width_for(depth - 1);
    let words = m.memory("words", word.layout(), address_bits);
    let (tail, head) = (m.state_reset("tail", address_bits), m.state_reset("head", address_bits));
    let [has_words, showing] = ["has_words", "showing"].map(|flag| m.state_reset(flag, 1));
    let advances = m.wire("advances", !&showing | &pop.ready);
    let fetches = m.wire("fetches", &advances & &has_words);
    let [next_tail, next_head] = [&tail, &head].map(|place| place + Net::literal(1, address_bits));
    let level = Level { changes: pushes ^ &fetches, has_one_place: next_tail.equals(&head) };

    m.write(&words, pushes, &tail, word);
    m.update(&has_words, &level.changes, pushes | !next_head.equals(&tail));
    m.update(&tail, pushes, next_tail);
    m.update(&head, &fetches, next_head);
    m.update(&pop.data, &fetches, words.read(&head));
    m.update(&showing, &advances, &has_words);
    m.drive(&pop.valid, &showing);
    m.output("occupied", showing | has_words);
    level
}

/// Puts a [`fifo`] between two streams of records. It keeps only what is `held` of each, and gives zeros for the rest.
pub fn narrow_buffer(m: &mut Module, name: &str, [from, to]: [&Stream; 2], held: Layout, depth: usize) {
    let queue = Fifo::from(m.instance(name, fifo(name, held, depth)));
    forward(m, from, &queue.push);
    forward(m, &queue.pop, to);
}

/// A FIFO at the end of a pipeline that cannot stall. A word takes a credit, with `reserve`, as it enters the pipeline,
/// which it may do only while `has_credit` is set, and gives it back as it leaves by `pop`. There are enough credits to
/// take a word every cycle from a pipeline of `latency`. `idle` says that none is taken, and `is_half_taken` that at
/// least half are.
#[docs_const]
pub fn credit_fifo(name: &str, word: impl Into<Layout>, latency: usize) -> Module {
    let mut m = Module::new(name).documented(CREDIT_FIFO_DOCS);
    let depth = (latency + 4).next_power_of_two();
    let (reserve, pushes, word) = (m.input("reserve", 1), m.input("push_valid", 1), m.input("push_data", word));
    let queue =
        UncheckedFifo::from(m.instance("queue", unchecked_fifo(&format!("{name}_queue"), word.layout(), depth)));
    m.drive(&queue.push_valid, pushes);
    m.drive(&queue.push_data, word);
    m.expose("pop", &queue.pop);
    let reserved = up_down_counter(&mut m, "reserved", width_for(depth), reserve, queue.pop.fires());
    m.output("has_credit", !reserved.msb());
    m.output("idle", !reserved.any());
    m.output("is_half_taken", reserved.slice(reserved.width() - 2, 2).any());
    m
}

/// A counter that goes up and down by one.
pub fn up_down_counter(m: &mut Module, name: &str, width: usize, up: Net, down: Net) -> Net {
    let count = m.state_reset(name, width);
    m.update(&count, &up ^ &down, &count + up.mux(Net::literal(1, width), !Net::zero(width)));
    count
}
