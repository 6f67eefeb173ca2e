//! Verilog's operators as gates. A word's least significant bit comes first.

use super::circuit::{Bit, Circuit};

impl Circuit {
    pub fn unary(&mut self, symbol: &str, word: &[Bit]) -> Vec<Bit> {
        let fold = |this: &mut Self, start, gate: Gate| vec![word.iter().fold(start, |all, &bit| gate(this, all, bit))];
        match symbol {
            "~" => word.iter().map(|&bit| !bit).collect(),
            "-" => self.subtract(&vec![Bit::ZERO; word.len()], word).0,
            "&" => fold(self, Bit::ONE, Self::and),
            "|" => fold(self, Bit::ZERO, Self::or),
            "^" => fold(self, Bit::ZERO, Self::xor),
            _ => unreachable!("the parser knows no `{symbol}`"),
        }
    }

    pub fn binary(&mut self, symbol: &str, a: &[Bit], b: &[Bit], is_signed: bool) -> Vec<Bit> {
        let pairwise = |this: &mut Self, gate: Gate| a.iter().zip(b).map(|(&a, &b)| gate(this, a, b)).collect();
        match symbol {
            "&" | "&&" => pairwise(self, Self::and),
            "|" | "||" => pairwise(self, Self::or),
            "^" => pairwise(self, Self::xor),
            "+" => self.add(a, b, Bit::ZERO).0,
            "-" => self.subtract(a, b).0,
            "*" => self.multiply(a, b),
            "<<" => reversed(&self.shift_right(&reversed(a), b, Bit::ZERO)),
            ">>>" if is_signed => self.shift_right(a, b, a[a.len() - 1]),
            ">>" | ">>>" => self.shift_right(a, b, Bit::ZERO),
            "==" => vec![!self.binary("!=", a, b, is_signed)[0]],
            "!=" => {
                let differences: Vec<_> = pairwise(self, Self::xor);
                self.unary("|", &differences)
            }
            "<" => vec![self.less(a, b, is_signed)],
            ">" => vec![self.less(b, a, is_signed)],
            "<=" => vec![!self.less(b, a, is_signed)],
            ">=" => vec![!self.less(a, b, is_signed)],
            _ => unreachable!("the parser knows no `{symbol}`"),
        }
    }

    pub fn choose(&mut self, test: Bit, then: &[Bit], otherwise: &[Bit]) -> Vec<Bit> {
        then.iter().zip(otherwise).map(|(&then, &otherwise)| self.mux(test, then, otherwise)).collect()
    }

    /// The sum, and the carry out of it.
    fn add(&mut self, a: &[Bit], b: &[Bit], mut carry: Bit) -> (Vec<Bit>, Bit) {
        let mut sum = Vec::new();
        for (&a, &b) in a.iter().zip(b) {
            let differ = self.xor(a, b);
            sum.push(self.xor(differ, carry));
            carry = self.mux(differ, carry, a);
        }
        (sum, carry)
    }

    /// The difference, and whether it needed no borrow.
    fn subtract(&mut self, a: &[Bit], b: &[Bit]) -> (Vec<Bit>, Bit) {
        let inverse = self.unary("~", b);
        self.add(a, &inverse, Bit::ONE)
    }

    fn less(&mut self, a: &[Bit], b: &[Bit], is_signed: bool) -> Bit {
        let borrows = !self.subtract(a, b).1;
        let signs_differ = if is_signed { self.xor(a[a.len() - 1], b[b.len() - 1]) } else { Bit::ZERO };
        self.xor(borrows, signs_differ)
    }

    fn multiply(&mut self, a: &[Bit], b: &[Bit]) -> Vec<Bit> {
        let mut product = vec![Bit::ZERO; a.len()];
        for (place, &digit) in b.iter().enumerate() {
            let row: Vec<_> = a[..a.len() - place].iter().map(|&bit| self.and(bit, digit)).collect();
            let sum = self.add(&product[place..], &row, Bit::ZERO).0;
            product[place..].copy_from_slice(&sum);
        }
        product
    }

    fn shift_right(&mut self, word: &[Bit], amount: &[Bit], fill: Bit) -> Vec<Bit> {
        let mut word = word.to_vec();
        for (place, &digit) in amount.iter().enumerate() {
            let mut shifted = word.get(1 << place.min(31)..).unwrap_or_default().to_vec();
            shifted.resize(word.len(), fill);
            word = self.choose(digit, &shifted, &word);
        }
        word
    }
}

type Gate = fn(&mut Circuit, Bit, Bit) -> Bit;

fn reversed(word: &[Bit]) -> Vec<Bit> {
    word.iter().rev().copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn word(value: u8) -> Vec<Bit> {
        (0..4).map(|place| Bit::constant(value >> place & 1 == 1)).collect()
    }

    #[test]
    fn every_operator_is_right_for_all_words_of_four_bits() {
        let (mut circuit, signed) = (Circuit::default(), |value: u8| (value << 4) as i8 >> 4);
        for (a, b) in (0..=255u8).map(|both| (both >> 4, both & 15)) {
            let shift = |by: fn(u8, u32) -> Option<u8>| by(a, b.into()).unwrap_or(0);
            for (symbol, is_signed, expected) in [
                ("&", false, a & b),
                ("|", false, a | b),
                ("^", false, a ^ b),
                ("+", false, a + b),
                ("-", false, a.wrapping_sub(b)),
                ("*", false, a * b),
                ("<<", false, shift(u8::checked_shl)),
                (">>", false, shift(u8::checked_shr)),
                (">>>", true, (signed(a) >> b.min(7)) as u8),
                ("==", false, (a == b).into()),
                ("!=", false, (a != b).into()),
                ("<", false, (a < b).into()),
                ("<", true, (signed(a) < signed(b)).into()),
                ("<=", false, (a <= b).into()),
                (">", false, (a > b).into()),
                (">=", false, (a >= b).into()),
            ] {
                let found = circuit.binary(symbol, &word(a), &word(b), is_signed);
                assert!(word(expected).starts_with(&found), "{a} {symbol} {b}");
            }
            let parity = a.count_ones() as u8 & 1;
            for (symbol, expected) in
                [("~", !a), ("-", a.wrapping_neg()), ("&", a / 15), ("|", a.min(1)), ("^", parity)]
            {
                assert!(word(expected).starts_with(&circuit.unary(symbol, &word(a))), "{symbol}{a}");
            }
        }
    }
}
