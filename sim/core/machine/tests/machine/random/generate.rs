//! Writes the programs.
//!
//! `sp` points at the thread's data, `s0` at its scratch memory and `gp` into its log. `tp` counts loops, `ra` links,
//! and `t6` is a temporary. No result depends on an address, since the scratch memory of the cluster's odd threads is
//! in shared memory.

use std::fmt::Write;

use fastrand::Rng;

use super::values;

/// A log entry is a result and then `fcsr`, in eight bytes each.
pub const ENTRY_BYTES: usize = 16;

const STEPS: usize = 500;
const SCRATCH_BYTES: usize = 256;

/// A thread's data is four areas: integers that may be overwritten, then integers, floats and doubles that are not.
/// The floats are singles and pairs of halves by turns.
const AREA_BYTES: usize = 512;

pub struct Case {
    pub seed: u64,
    pub threads: usize,
    pub text: String,
    /// The instruction behind each entry of a thread's log.
    pub logged: Vec<String>,
}

struct Generator {
    rng: Rng,
    rv64: bool,
    is_tame: bool,
    text: String,
    logged: Vec<String>,
    labels: usize,
}

impl Case {
    pub fn new(seed: u64, rv64: bool, threads: usize) -> Self {
        let is_tame = seed.is_multiple_of(3);
        let mut it =
            Generator { rng: Rng::with_seed(seed), rv64, is_tame, text: String::new(), logged: vec![], labels: 0 };
        it.body();
        let mut data = String::new();
        for index in 0..threads * AREA_BYTES / 2 {
            let single = |rng: &mut Rng| values::float(rng, 8, 23, is_tame);
            let half = |rng: &mut Rng| values::float(rng, 5, 10, is_tame);
            let value = match index * 8 / AREA_BYTES % 4 {
                2 => half(&mut it.rng) << 48 | half(&mut it.rng) << 32 | single(&mut it.rng),
                3 => values::float(&mut it.rng, 11, 52, is_tame),
                _ => values::integer(&mut it.rng),
            };
            writeln!(data, ".quad {value:#x}").unwrap();
        }
        let log_bytes = it.logged.len() * ENTRY_BYTES;
        let sizes = [("THREADS", threads), ("DATA", 4 * AREA_BYTES), ("SCRATCH", SCRATCH_BYTES), ("LOG", log_bytes)];
        let sizes = sizes.map(|(name, value)| format!("#define {name} {value}\n")).concat();
        let text =
            format!("{sizes}{}\nbody:\n{}\njr t6\n.data\n.balign 8\ndata:\n{data}", include_str!("frame.S"), it.text);
        Self { seed, threads, text, logged: it.logged }
    }
}

impl Generator {
    fn emit(&mut self, line: impl AsRef<str>) {
        writeln!(self.text, "{}", line.as_ref()).unwrap();
    }

    /// One of the words of `both` or, on RV64, of `rv64`.
    fn pick(&mut self, both: &'static str, rv64: &'static str) -> &'static str {
        let words: Vec<_> = both.split_whitespace().chain(rv64.split_whitespace().filter(|_| self.rv64)).collect();
        words[self.rng.usize(..words.len())]
    }

    fn x(&mut self) -> String {
        format!("x{}", [0, 5, 6, 7, self.rng.u8(9..31), self.rng.u8(9..31), self.rng.u8(9..31)][self.rng.usize(..7)])
    }

    /// A register that compressed instructions can name.
    fn short(&mut self) -> String {
        format!("x{}", self.rng.u8(9..16))
    }

    fn f(&mut self) -> String {
        format!("f{}", self.rng.u8(..32))
    }

    fn label(&mut self) -> String {
        self.labels += 1;
        format!(".L{}", self.labels)
    }

    fn aligned(&mut self, below: usize, size: usize) -> usize {
        self.rng.usize(..below / size) * size
    }

    /// Emits `text` and logs the register that it writes.
    fn check(&mut self, text: String, result: &str) {
        let store = [["sw", "sd"], ["fsw", "fsd"]][usize::from(result.starts_with('f'))][usize::from(self.rv64)];
        let offset = self.logged.len() * ENTRY_BYTES;
        self.emit(format!("{text}\nli t6, {offset}; add t6, t6, gp; {store} {result}, (t6); frcsr ra; sw ra, 8(t6)"));
        self.logged.push(text);
    }

    fn fresh_integer(&mut self, register: &str) {
        let offset = AREA_BYTES + self.aligned(AREA_BYTES, 8);
        self.emit(format!("{} {register}, {offset}(sp)", if self.rv64 { "ld" } else { "lw" }));
    }

    fn fresh_float(&mut self, register: &str, precision: &str) {
        let (load, area, within) = match precision {
            "h" => ("flh", 2, 4 + self.aligned(4, 2)),
            "s" => ("flw", 2, 0),
            _ => ("fld", 3, 0),
        };
        let offset = area * AREA_BYTES + self.aligned(AREA_BYTES, 8) + within;
        self.emit(format!("{load} {register}, {offset}(sp)"));
    }

    fn body(&mut self) {
        self.emit("fscsr x0");
        (5..31).filter(|&it| it != 8).for_each(|it| self.fresh_integer(&format!("x{it}")));
        (0..32).for_each(|it| self.fresh_float(&format!("f{it}"), "s"));
        (0..STEPS).for_each(|_| self.step(0));
        for offset in (0..SCRATCH_BYTES).step_by(4) {
            self.check(format!("lw x5, {offset}(s0)"), "x5");
        }
        self.emit("la t6, body_done");
    }

    fn step(&mut self, depth: u32) {
        match self.rng.u8(..if depth < 2 { 26 } else { 24 }) {
            0..5 => self.integer(),
            5..8 => self.compressed(),
            8..11 => self.memory(),
            11 => self.atomic(),
            12 => self.float_csr(),
            13..24 => self.float(),
            _ => self.control(depth),
        }
    }

    fn integer(&mut self) {
        let (rd, a, b) = (self.x(), self.x(), self.x());
        for register in [&a, &b] {
            if self.rng.bool() {
                self.fresh_integer(register);
            }
        }
        let text = match self.rng.u8(..10) {
            0 => format!("{} {rd}, {}", self.pick("lui auipc", ""), self.rng.u32(..1 << 20)),
            1 | 2 => format!(
                "{} {rd}, {a}, {}",
                self.pick("addi slti sltiu xori ori andi", "addiw"),
                self.rng.i32(-2048..2048)
            ),
            3 => {
                let op = self.pick("slli srli srai", "slliw srliw sraiw");
                format!("{op} {rd}, {a}, {}", self.rng.u8(..if self.rv64 && !op.ends_with('w') { 64 } else { 32 }))
            }
            4..7 => format!(
                "{} {rd}, {a}, {b}",
                self.pick("add sub sll slt sltu xor srl sra or and", "addw subw sllw srlw sraw")
            ),
            _ => {
                let op = self.pick("mul mulh mulhsu mulhu div divu rem remu", "mulw divw divuw remw remuw");
                format!("{op} {rd}, {a}, {b}")
            }
        };
        self.check(text, &rd);
    }

    fn compressed(&mut self) {
        let (rd, b) = (self.short(), self.short());
        let nonzero = [self.rng.i32(-32..0), self.rng.i32(1..32)][self.rng.usize(..2)];
        let text = match self.rng.u8(..8) {
            0 | 1 => format!("{} {rd}, {nonzero}", self.pick("c.addi c.li c.andi", "c.addiw")),
            2 => format!("c.lui {rd}, {}", nonzero & 0xF_FFFF),
            3 => format!(
                "{} {rd}, {}",
                self.pick("c.slli c.srli c.srai", ""),
                self.rng.u8(1..if self.rv64 { 64 } else { 32 })
            ),
            4 => format!("c.addi4spn {rd}, sp, {}; sub {rd}, {rd}, sp", 4 * self.rng.u32(1..256)),
            5 => format!("mv t6, sp; c.addi16sp sp, {}; sub {rd}, sp, t6; mv sp, t6", 16 * nonzero),
            _ => format!("{} {rd}, {b}", self.pick("c.mv c.add c.sub c.xor c.or c.and", "c.addw c.subw")),
        };
        self.check(text, &rd);
    }

    /// The assembler compresses these whenever it can.
    fn memory(&mut self) {
        let op = self.pick("lb lbu lh lhu lw lw flh flw sb sh sw sw fsh fsw", "lwu ld ld fld sd sd fsd");
        let size = 1 << "bhwd".find(|it| op.contains(it)).unwrap();
        let register = match (op.starts_with('f'), self.rng.bool()) {
            (true, true) => format!("f{}", self.rng.u8(8..16)),
            (true, false) => self.f(),
            (false, true) => self.short(),
            (false, false) => self.x(),
        };
        let (base, bytes) = if self.rng.bool() { ("sp", AREA_BYTES) } else { ("s0", SCRATCH_BYTES) };
        let offset = self.aligned(bytes, size);
        let text = if self.rng.u8(..4) == 0 {
            let far = self.rng.i32(-1500..2048);
            format!("addi t6, {base}, {}; {op} {register}, {far}(t6)", offset as i32 - far)
        } else {
            format!("{op} {register}, {offset}({base})")
        };
        self.check(text, &register);
    }

    fn atomic(&mut self) {
        let (rd, b, size, offset) = (self.x(), self.x(), self.pick("w", "d"), self.aligned(SCRATCH_BYTES, 8));
        let text = match self.pick("swap add xor and or min max minu maxu lr lr sc", "") {
            "lr" => format!("lr.{size} ra, (t6); sc.{size} t6, {b}, (t6); add {rd}, ra, t6"),
            "sc" => format!("sc.{size} {rd}, {b}, (t6)"),
            op => format!("amo{op}.{size}{} {rd}, {b}, (t6)", [".aq", ".rl", ""][self.rng.usize(..3)]),
        };
        self.check(format!("addi t6, s0, {offset}; {text}"), &rd);
    }

    fn float_csr(&mut self) {
        let (rd, a) = (self.x(), self.x());
        let text = match self.rng.u8(..5) {
            0 => format!("{} {rd}, fflags, {a}", self.pick("csrrw csrrs csrrc", "")),
            1 => format!("{} {rd}, fflags, {}", self.pick("csrrwi csrrsi csrrci", ""), self.rng.u8(..32)),
            _ if self.is_tame => format!("csrrc {rd}, fcsr, {a}"),
            2 => format!("li t6, 160; remu t6, {a}, t6; csrrw {rd}, fcsr, t6"),
            3 => format!("li t6, 5; remu t6, {a}, t6; csrrw {rd}, frm, t6"),
            _ => format!("csrrwi {rd}, frm, {}", self.rng.u8(..5)),
        };
        self.check(text, &rd);
    }

    fn float(&mut self) {
        let p = self.pick("s s h", "d d");
        let (rd, a, b, c, x) = (self.f(), self.f(), self.f(), self.f(), self.x());
        let kind = self.rng.u8(..19);
        let mut source = p;
        while kind >= 16 && source == p {
            source = self.pick("s h", "d");
        }
        for register in [&a, &b, &c] {
            if self.rng.u8(..5) != 0 {
                self.fresh_float(register, source);
            }
        }
        if self.rng.u8(..4) != 0 {
            self.emit("fsflags x0");
        }
        let rm = if self.rng.bool() { "dyn" } else { self.pick("rne rtz rdn rup rmm", "") };
        let (whole, moved) = (self.pick("w wu", "l lu"), if p == "s" { "w" } else { p });
        let fused = self.pick("fmadd fmsub fnmadd fnmsub", "");
        let (text, result) = match kind {
            0..5 => (format!("{}.{p} {rd}, {a}, {b}, {rm}", self.pick("fadd fsub fmul fdiv", "")), rd),
            5 | 6 => (format!("{fused}.{p} {rd}, {a}, {b}, {c}, {rm}"), rd),
            // The addend nearly cancels the product.
            7 => (format!("fmul.{p} {c}, {a}, {b}; fsflags x0; {fused}.{p} {rd}, {a}, {b}, {c}, {rm}"), rd),
            8 => (format!("fsqrt.{p} {rd}, {a}, {rm}"), rd),
            9 => (format!("{}.{p} {rd}, {a}, {b}", self.pick("fsgnj fsgnjn fsgnjx fmin fmax", "")), rd),
            10 => (format!("{}.{p} {x}, {a}, {b}", self.pick("feq flt fle", "")), x),
            11 if self.rng.bool() => (format!("fclass.{p} {x}, {a}"), x),
            11 => (format!("fmv.x.{moved} {x}, {a}"), x),
            12 | 13 => (format!("fcvt.{whole}.{p} {x}, {a}, {}", if self.is_tame { "rtz" } else { rm }), x),
            14 if p == "d" && whole.starts_with('w') => (format!("fcvt.d.{whole} {rd}, {x}"), rd),
            14 => (format!("fcvt.{p}.{whole} {rd}, {x}, {rm}"), rd),
            15 => (format!("fmv.{moved}.x {rd}, {x}"), rd),
            _ if p == "d" || source == "h" => (format!("fcvt.{p}.{source} {rd}, {a}"), rd),
            _ => (format!("fcvt.{p}.{source} {rd}, {a}, {rm}"), rd),
        };
        self.check(text, &result);
    }

    fn control(&mut self, depth: u32) {
        let (a, b, short, first, second) = (self.x(), self.x(), self.short(), self.label(), self.label());
        let branch = self.pick("beq bne blt bge bltu bgeu", "");
        let [before, after] = match self.rng.u8(..if depth == 0 { 6 } else { 4 }) {
            0 | 1 => [format!("{branch} {a}, {b}, {first}"), format!("{first}:")],
            2 => {
                [format!("andi {short}, {a}, 1; {} {short}, {first}", self.pick("beqz bnez", "")), format!("{first}:")]
            }
            // Lanes jump to different places.
            3 => [
                format!("la t6, {first}; andi ra, {a}, 1; beqz ra, 1f; la t6, {second}; 1: jr t6; {first}:"),
                format!("{second}:"),
            ],
            4 => [format!("andi tp, {a}, 3; {first}:"), format!("addi tp, tp, -1; bgez tp, {first}")],
            _ => {
                let call = if self.rng.bool() { format!("jal {first}") } else { format!("la t6, {first}; jalr t6") };
                [format!("{call}; j {second}; {first}: mv tp, ra"), format!("mv ra, tp; ret; {second}:")]
            }
        };
        self.emit(before);
        (0..self.rng.u8(1..6)).for_each(|_| self.step(depth + 1));
        self.emit(after);
    }
}
