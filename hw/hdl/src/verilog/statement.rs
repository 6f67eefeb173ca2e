//! Processes and statements as text.

use super::expression::Expressions;
use super::lines::Lines;
use crate::design::CLOCK;
use crate::net::Net;
use crate::operator::{Binary, Operator};
use crate::process::{Process, Statement, Trigger};

/// The body of a module, as it is written.
#[derive(Default)]
pub struct Body {
    pub lines: Lines,
    pub expressions: Expressions,
}

impl Body {
    pub fn process(&mut self, Process { trigger, body, .. }: &Process) {
        let start = match trigger {
            Trigger::Continuous => "assign".into(),
            Trigger::Combinational => "always @(*)".into(),
            Trigger::Clocked => format!("always @(posedge {CLOCK})"),
            Trigger::Initial => "initial".into(),
        };
        match self.assignments(body, *trigger) {
            Some(all) if all.len() == 1 || *trigger == Trigger::Continuous => {
                all.iter().for_each(|assignment| self.lines.add(format!("{start} {assignment}")));
            }
            _ => {
                self.lines.gap();
                self.block(&start, body, *trigger);
                self.lines.add("end");
                self.lines.gap();
            }
        }
    }

    pub fn statements(&mut self, body: &[Statement], trigger: Trigger) {
        for statement in body {
            if let Some(all) = self.assignments(std::slice::from_ref(statement), trigger) {
                all.iter().for_each(|assignment| self.lines.add(assignment));
            } else if let Some(case) = Case::of(statement) {
                self.case(&case, trigger);
            } else {
                self.conditional("", statement, trigger);
            }
        }
    }

    /// `start begin` and the statements, without the `end`.
    fn block(&mut self, start: &str, body: &[Statement], trigger: Trigger) {
        self.lines.add(format!("{start} begin"));
        self.lines.depth += 1;
        self.statements(body, trigger);
        self.lines.depth -= 1;
    }

    fn conditional(&mut self, before: &str, statement: &Statement, trigger: Trigger) {
        let Statement::If { test, then, otherwise } = statement else { unreachable!("an assignment") };
        let start = format!("{before}if ({})", self.expressions.text(test));
        self.block(&start, then, trigger);
        match &otherwise[..] {
            [] => {}
            [next @ Statement::If { .. }] if Case::of(next).is_none() => {
                return self.conditional("end else ", next, trigger);
            }
            _ => self.block("end else", otherwise, trigger),
        }
        self.lines.add("end");
    }

    fn case(&mut self, Case { subject, arms, default }: &Case, trigger: Trigger) {
        self.lines.add(format!("case ({})", self.expressions.text(subject)));
        self.lines.depth += 1;
        // An arm that does nothing matters only if the default does something.
        let arms = arms.iter().filter(|(_, body)| !(body.is_empty() && default.is_empty()));
        let arms: Vec<_> = arms.map(|&(label, body)| (self.expressions.text(label), body)).collect();
        for (label, body) in arms.into_iter().chain([("default".into(), *default)]) {
            match self.assignments(body, trigger).as_deref() {
                Some([only]) => self.lines.add(format!("{label}: {only}")),
                _ if body.is_empty() => self.lines.add(format!("{label}: ;")),
                _ => {
                    self.block(&format!("{label}:"), body, trigger);
                    self.lines.add("end");
                }
            }
        }
        self.lines.depth -= 1;
        self.lines.add("endcase");
    }

    /// If `body` is one assignment, its text: a line for each field, unless the value has to be taken whole.
    fn assignments(&mut self, body: &[Statement], trigger: Trigger) -> Option<Vec<String>> {
        let [Statement::Assign { target, value }] = body else { return None };
        let split = fields_like(target, target).zip(fields_like(value, target));
        let (targets, values) = split.unwrap_or_else(|| (vec![target.clone()], vec![value.clone()]));
        let arrow = if trigger == Trigger::Clocked { "<=" } else { "=" };
        let line =
            |(target, value)| format!("{} {arrow} {};", self.expressions.text(target), self.expressions.text(value));
        Some(targets.iter().zip(&values).map(line).collect())
    }
}

/// The parts of `value` that line up with the Verilog signals of `record`, if it can be taken apart.
pub fn fields_like(value: &Net, record: &Net) -> Option<Vec<Net>> {
    record.layout().leaves("").iter().map(|leaf| value.try_slice(leaf.low, leaf.width)).collect()
}

/// A chain of `if`s that compare one net with different named constants.
struct Case<'a> {
    subject: &'a Net,
    arms: Vec<(&'a Net, &'a [Statement])>,
    default: &'a [Statement],
}

impl<'a> Case<'a> {
    fn of(statement: &'a Statement) -> Option<Self> {
        let subject = statement.expression().operands().first()?;
        let mut case = Self { subject, arms: Vec::new(), default: std::slice::from_ref(statement) };
        while let [Statement::If { test, then, otherwise }] = case.default
            && let (Operator::Binary(Binary::Eq), [left, label]) = (test.operator(), test.operands())
            && left == subject
            && matches!(label.operator(), Operator::Constant(..))
            && case.arms.iter().all(|(earlier, _)| earlier.value() != label.value())
        {
            case.arms.push((label, then));
            case.default = otherwise;
        }
        (case.arms.len() > 1).then_some(case)
    }
}
