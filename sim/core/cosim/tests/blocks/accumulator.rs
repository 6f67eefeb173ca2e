//! The accumulator against a model in which each write takes effect at once.

use std::sync::LazyLock;

use warpmesh_isa::Element;
use warpmesh_unit::blocks::{accumulator, write_latency};

use crate::arith::reference::add;
use crate::bench::local::Rows;
use crate::bench::{Bench, Variants, member, small};

static ACCUMULATORS: LazyLock<Variants> = LazyLock::new(|| {
    let configs = [small(Element::Int8, 4, |_| ()), small(Element::Fp32, 2, |it| it.pe_stages = 4)];
    Variants::build("accumulators", &configs, accumulator)
});

/// The rows that the tests use: few, so that writes often meet.
const ROWS: usize = 32;

/// A write of random values: its row, and whether it adds.
type Request = Option<(usize, bool)>;

struct Model {
    b: Bench,
    rows: Rows,
    /// The cycle from which each row's last write can be read.
    lands: [usize; ROWS],
    is_filled: bool,
}

impl Model {
    fn filled(b: Bench) -> Self {
        let mut this = Self { rows: vec![vec![0; b.dim()]; ROWS], b, lands: [0; ROWS], is_filled: false };
        (0..ROWS).for_each(|row| assert!(this.cycle(None, Some((row, false)), None)));
        this.is_filled = true;
        this
    }

    fn has_landed(&self, row: usize) -> bool {
        self.lands[row] <= self.b.cycle()
    }

    /// Runs a cycle, checks the read if it is taken, and says whether the load was.
    fn cycle(&mut self, execute: Request, load: Request, read: Option<usize>) -> bool {
        let b = &mut self.b;
        let writes = [("execute", execute), ("load", load)].map(|(user, request)| {
            let (port, (row, adds), data) = (format!("write_{user}"), request.unwrap_or_default(), b.sums());
            let strobe = if self.is_filled { b.pick(..1 << b.dim()) } else { (1 << b.dim()) - 1 };
            b.set(&member(&port, "valid"), request.is_some().into()).set(&member(user, "adds"), adds.into());
            b.set(&member(&port, "address"), row).set(&member(&port, "strobe"), strobe);
            b.set_row(&member(&port, "data"), &data);
            (port, row, adds, strobe, data)
        });
        b.set("read_store_valid", read.is_some().into()).set("read_store_address", read.unwrap_or(0)).settle();
        assert!(b.is_high("write_execute_ready"));
        assert!(b.is_high("read_store_ready") || execute.or(load).is_some(), "a read waits for nothing");
        let answer = read.filter(|_| b.moves("read_store")).map(|row| self.rows[row].clone());
        for (_, row, adds, strobe, data) in writes.iter().filter(|(port, ..)| b.moves(port)) {
            for (lane, sum) in self.rows[*row].iter_mut().enumerate().filter(|(lane, _)| strobe >> lane & 1 == 1) {
                *sum = if *adds { add(b.config.element, *sum, data[lane]) } else { data[lane] };
            }
            self.lands[*row] = b.cycle() + write_latency(&b.config);
        }
        let loaded = b.moves("write_load");
        b.tick();
        if let Some(answer) = answer {
            assert_eq!(b.row("read_store_data"), answer, "row {read:?} in cycle {}", b.cycle());
        }
        loaded
    }

    fn check_every_row(&mut self) {
        while !(0..ROWS).all(|row| self.has_landed(row)) {
            self.cycle(None, None, None);
        }
        for row in 0..ROWS {
            self.cycle(None, None, Some(row));
        }
    }
}

fn writes_add_or_replace_in_the_order_taken(is_long: bool) {
    for mut m in ACCUMULATORS.stalling(is_long).map(Model::filled) {
        for _ in 0..1500 {
            let [execute, load, read] = ["execute", "load", "read"]
                .map(|user| m.b.is_willing(user).then(|| (m.b.pick(..ROWS / 2), !m.b.one_in(3))));
            let execute = execute.filter(|&(row, adds)| !adds || m.has_landed(row));
            let load = load.filter(|(row, _)| execute.is_none_or(|(other, _)| other != *row));
            m.cycle(execute, load, read.map(|(row, _)| row).filter(|&row| m.has_landed(row)));
        }
        m.check_every_row();
    }
}

#[test]
fn a_load_waits_exactly_until_the_last_write_to_its_row_has_landed() {
    for mut m in ACCUMULATORS.steady().map(Model::filled) {
        for adds in [false, true, true] {
            assert!(m.cycle(None, Some((5, true)), None));
            let waits = (0..).take_while(|_| !m.cycle(None, Some((5, adds)), None)).count();
            assert_eq!(waits, write_latency(&m.b.config) - 1);
            m.check_every_row();
        }
    }
}

#[test]
fn only_a_load_that_replaces_gets_past_a_running_product() {
    for mut m in ACCUMULATORS.steady().map(Model::filled) {
        let half = ROWS / 2;
        for adds in [true, false] {
            let mut loaded = 0;
            for n in 0..4 * half {
                loaded += usize::from(m.cycle(Some((n % half, true)), Some((half + loaded % half, adds)), None));
            }
            assert!(if adds { loaded == 0 } else { loaded >= 2 * half }, "{loaded} rows with adds = {adds}");
            m.check_every_row();
        }
    }
}

#[test]
fn a_kept_addend_serves_each_later_row_and_holds_up_a_load_that_adds() {
    for mut m in ACCUMULATORS.steady().map(Model::filled) {
        m.check_every_row();
        let addend = m.rows[0].clone();
        m.is_filled = false;
        for row in 0..4 {
            m.rows[row].clone_from(&addend);
            m.b.set("keeps_addend", (row < 3).into());
            m.cycle(Some((row, true)), None, None);
            assert_eq!(m.cycle(None, Some((9, true)), None), row == 3);
        }
        m.check_every_row();
    }
}

warpmesh_testing::tiers!(long_blocks: writes_add_or_replace_in_the_order_taken);
