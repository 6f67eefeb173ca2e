//! From text to tree, by recursive descent.

use anyhow::{Context, Result, ensure};
use regex::{Match, Regex};
use warpmesh_hdl::Direction;

use super::{Expression, Instance, Lines, Module, Operator, Process, Source, Statement};

const TOKEN: &str = r"//.*|/\*.*?\*/|\(\* .*? \*\)|[\w$][\w$']*|>>>|<<|>>|&&|\|\||[<>=!]=|\+:|\S";
const COMMENTS: [&str; 3] = ["//", "/*", "(* "];
const UNARY: [&str; 5] = ["~", "-", "&", "|", "^"];
const SAME_WIDTH: [&str; 8] = ["+", "-", "*", "&", "|", "^", "&&", "||"];
const SHIFTS: [&str; 3] = ["<<", ">>", ">>>"];
const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];
const WIDE_CONDITION: &str = "a condition has more than one bit";

impl<'a> Source<'a> {
    /// Reads an export. Each of `globals`, given with its width, may be read in any module.
    pub fn parse(text: &'a str, globals: &[(&str, usize)]) -> Result<Self> {
        let is_code = |token: &Match| !COMMENTS.iter().any(|start| token.as_str().starts_with(start));
        let tokens = Regex::new(TOKEN)?.find_iter(text).filter(is_code).collect();
        let mut parser = Parser { tokens, ..Parser::default() };
        while parser.next < parser.tokens.len() || parser.modules.is_empty() {
            parser.module.widths.extend(globals.iter().map(|&(name, width)| (name.into(), width)));
            let line = |parser: &Parser| Lines::of(text).at(parser.end());
            parser.module().with_context(|| format!("cannot follow line {} of the Verilog", line(&parser)))?;
            parser.modules.push(std::mem::take(&mut parser.module));
        }
        Ok(Self { text, modules: parser.modules })
    }
}

#[derive(Default)]
struct Parser<'a> {
    tokens: Vec<Match<'a>>,
    next: usize,
    module: Module<'a>,
    modules: Vec<Module<'a>>,
    /// What the present block has declared.
    variables: Vec<&'a str>,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a str {
        self.tokens.get(self.next).map_or("", Match::as_str)
    }

    /// Where the next token starts.
    fn start(&self) -> usize {
        self.tokens.get(self.next).map_or(0, Match::start)
    }

    /// Where the last token ended.
    fn end(&self) -> usize {
        self.tokens[..self.next].last().map_or(0, Match::end)
    }

    fn take(&mut self) -> Result<&'a str> {
        let token = self.tokens.get(self.next).context("the text ends too soon")?;
        self.next += 1;
        Ok(token.as_str())
    }

    fn accept(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        self.next += usize::from(found);
        found
    }

    /// Takes the tokens of `tokens`, which are separated by spaces.
    fn expect(&mut self, tokens: &str) -> Result<()> {
        for token in tokens.split(' ') {
            let found = self.take()?;
            ensure!(found == token, "expected `{token}` and found `{found}`");
        }
        Ok(())
    }

    fn skip_past(&mut self, token: &str) -> Result<()> {
        while self.take()? != token {}
        Ok(())
    }

    fn number(&mut self) -> Result<usize> {
        Ok(self.take()?.parse()?)
    }

    fn module(&mut self) -> Result<()> {
        self.expect("module")?;
        self.module.name = self.take()?;
        self.skip_past(";")?;
        loop {
            let at = self.start();
            match self.take()? {
                "endmodule" => return Ok(()),
                "wire" if self.accept("unused") => self.skip_past(";")?,
                kind @ ("input" | "output" | "wire" | "reg") => _ = self.declaration(kind)?,
                "assign" => self.process(at, false)?,
                "always" => {
                    self.expect("@ (")?;
                    let is_clocked = !self.accept("*");
                    self.expect(if is_clocked { "posedge clk )" } else { ")" })?;
                    self.process(at, is_clocked)?;
                }
                kind => self.instance(at, kind)?,
            }
        }
    }

    fn declaration(&mut self, kind: &str) -> Result<&'a str> {
        let direction = [("input", Direction::In), ("output", Direction::Out)].into_iter().find(|it| it.0 == kind);
        _ = self.accept("wire") || self.accept("reg");
        let mut width = 1;
        if self.accept("[") {
            width += self.number()?;
            self.expect(": 0 ]")?;
        }
        let name = self.take()?;
        if self.accept("[") {
            self.skip_past("]")?;
            self.module.memories.push(name);
        }
        self.module.widths.insert(name.into(), width);
        self.module.ports.extend(direction.map(|(_, direction)| (name, direction)));
        self.expect(";").map(|()| name)
    }

    /// A block that drives several signals becomes a process for each. The variables that it declares count as wires.
    fn process(&mut self, at: usize, is_clocked: bool) -> Result<()> {
        let is_block = self.peek() == "begin";
        let whole = Process { at, signal: String::new(), is_clocked, is_block, body: self.statements()? };
        let mut signals = Vec::new();
        for statement in whole.statements() {
            let Some(signal) = statement.target().filter(|it| *it != "unused" && !signals.contains(it)) else {
                continue;
            };
            let is_variable = self.variables.contains(&signal);
            let assignments = || whole.statements().iter().filter(|it| it.target() == Some(signal)).count();
            ensure!(!is_variable || assignments() == 1, "the variable `{signal}` is assigned more than once");
            ensure!(is_clocked || signals.is_empty(), "a block with no clock drives more than one signal");
            let body = if is_variable { vec![statement.clone()] } else { driving(&whole.body, signal) };
            let is_clocked = is_clocked && !is_variable;
            self.module.processes.push(Process { at, signal: signal.into(), is_clocked, is_block, body });
            signals.push(signal);
        }
        self.variables.clear();
        Ok(())
    }

    fn instance(&mut self, at: usize, kind: &str) -> Result<()> {
        let module = self.modules.iter().position(|it| it.name == kind);
        let module = module.with_context(|| format!("`{kind}` is neither a known keyword nor a module"))?;
        let mut instance = Instance { name: self.take()?, module, outputs: Vec::new() };
        self.expect("(")?;
        while self.accept(".") {
            let port = self.take()?;
            self.expect("(")?;
            if self.modules[module].ports.contains(&(port, Direction::Out)) {
                instance.outputs.push((port, self.take()?));
            } else {
                let (signal, value) = (format!("{}.{port}", instance.name), self.expression()?);
                let (width, span) = (value.width, value.span.clone());
                let target = Expression { operator: Operator::Slice(port, 0), operands: Vec::new(), width, span };
                self.module.widths.insert(signal.clone(), width);
                let body = vec![Statement::Assign { target, value }];
                self.module.processes.push(Process { at, signal, is_clocked: false, is_block: false, body });
            }
            self.expect(")")?;
            self.accept(",");
        }
        self.module.instances.push(instance);
        self.expect(") ;")
    }

    /// One statement, or those of a block.
    fn statements(&mut self) -> Result<Vec<Statement<'a>>> {
        let mut all = Vec::new();
        if self.accept("begin") {
            if self.accept(":") {
                self.take()?;
            }
            while self.accept("reg") {
                let variable = self.declaration("reg")?;
                self.variables.push(variable);
            }
            while !self.accept("end") {
                all.extend(self.statements()?);
            }
        } else if self.accept("if") {
            let test = self.operand()?;
            ensure!(test.width == 1, "{WIDE_CONDITION}");
            let then = self.statements()?;
            let otherwise = if self.accept("else") { self.statements()? } else { Vec::new() };
            all.push(Statement::If { test, then, otherwise });
        } else {
            let target = self.operand()?;
            ensure!(matches!(target.operator, Operator::Slice(..) | Operator::Word(..)), "a target has fixed bits");
            ensure!(self.accept("=") || self.accept("<="), "expected an assignment");
            let value = self.expression()?;
            ensure!(target.width == value.width, "the two sides differ in width");
            self.expect(";")?;
            all.push(Statement::Assign { target, value });
        }
        Ok(all)
    }

    fn expression(&mut self) -> Result<Expression<'a>> {
        let (start, mut operands) = (self.start(), vec![self.operand()?]);
        let symbol = self.peek();
        let (operator, width) = if self.accept("?") {
            operands.push(self.operand()?);
            self.expect(":")?;
            (Operator::Mux, operands[1].width)
        } else if SAME_WIDTH.contains(&symbol) || SHIFTS.contains(&symbol) {
            (Operator::Binary(self.take()?), operands[0].width)
        } else if COMPARISONS.contains(&symbol) {
            (Operator::Binary(self.take()?), 1)
        } else {
            return Ok(operands.remove(0));
        };
        let last = self.operand()?;
        operands.push(last);
        check_operands(symbol, &operands)?;
        Ok(Expression { operator, operands, width, span: start..self.end() })
    }

    fn operand(&mut self) -> Result<Expression<'a>> {
        let (start, mut operands) = (self.start(), Vec::new());
        let (operator, width) = match self.take()? {
            "(" => return self.expression().and_then(|inner| self.expect(")").map(|()| inner)),
            "{" => self.braces(&mut operands)?,
            cast @ ("$signed" | "$unsigned") => {
                operands.push(self.operand()?);
                (if cast == "$signed" { Operator::Signed } else { Operator::Unsigned }, operands[0].width)
            }
            symbol if UNARY.contains(&symbol) => {
                operands.push(self.operand()?);
                (Operator::Unary(symbol), if matches!(symbol, "~" | "-") { operands[0].width } else { 1 })
            }
            word => match word.split_once('\'') {
                Some((width, digits)) => (Operator::Literal(literal(digits)?), width.parse()?),
                None => self.place(word, &mut operands)?,
            },
        };
        Ok(Expression { operator, operands, width, span: start..self.end() })
    }

    fn braces(&mut self, operands: &mut Vec<Expression<'a>>) -> Result<(Operator<'a>, usize)> {
        if let Ok(count) = self.peek().parse::<usize>() {
            self.next += 1;
            operands.push(self.operand()?);
            self.expect("}")?;
            return Ok((Operator::Repeat, count * operands[0].width));
        }
        while operands.is_empty() || self.accept(",") {
            operands.push(self.expression()?);
        }
        self.expect("}")?;
        Ok((Operator::Concat, operands.iter().map(|part| part.width).sum()))
    }

    /// A net or a word of a memory, or some bits of either.
    fn place(&mut self, name: &'a str, operands: &mut Vec<Expression<'a>>) -> Result<(Operator<'a>, usize)> {
        let whole = *self.module.widths.get(name).with_context(|| format!("`{name}` is not declared"))?;
        let is_memory = self.module.memories.contains(&name);
        if is_memory {
            self.expect("[")?;
            operands.push(self.expression()?);
            self.expect("]")?;
        }
        let fixed = |low| if is_memory { Operator::Word(name, low) } else { Operator::Slice(name, low) };
        if !self.accept("[") {
            return Ok((fixed(0), whole));
        }
        let bits = if is_memory || self.peek().parse::<usize>().is_ok() {
            let first = self.number()?;
            if self.accept(":") {
                self.number().map(|low| (fixed(low), first + 1 - low))?
            } else {
                (fixed(first), if self.accept("+:") { self.number()? } else { 1 })
            }
        } else {
            operands.push(self.expression()?);
            self.expect("+:")?;
            (Operator::Part(name), self.number()?)
        };
        self.expect("]").map(|()| bits)
    }
}

/// Refuses operands on which Verilog would not do just what the operator `symbol` says, but widen one, reduce one to a
/// truth value, or take its sign from another.
fn check_operands(symbol: &str, operands: &[Expression]) -> Result<()> {
    let [.., left, right] = operands else { unreachable!("`{symbol}` has two operands or three") };
    let is_shift = SHIFTS.contains(&symbol);
    ensure!(is_shift || left.width == right.width, "the widths differ");
    ensure!(!matches!(symbol, "?" | "&&" | "||") || operands[0].width == 1, "{WIDE_CONDITION}");

    let is_cast = |it: &Expression| it.operator == Operator::Signed;
    let is_signed_result = |it: &Expression| matches!(it.operator, Operator::Binary(inner) if !COMPARISONS.contains(&inner) && is_cast(&it.operands[0]));
    ensure!(is_shift || is_cast(left) == is_cast(right), "only one operand is signed");
    // Choosing a mutant puts a `?:` between a signed result and its `$unsigned`, with both arms signed.
    ensure!(symbol == "?" || !operands.iter().any(is_signed_result), "a signed result is used without `$unsigned`");
    Ok(())
}

/// The value of what follows a literal's apostrophe.
fn literal(text: &str) -> Result<u128> {
    let with_radix = |(letter, radix)| Some(u128::from_str_radix(text.strip_prefix(letter)?, radix));
    Ok([('b', 2), ('d', 10), ('h', 16)].into_iter().find_map(with_radix).context("an unknown radix")??)
}

/// `body` without what drives other signals. Conditions stay, even with nothing left under them.
fn driving<'a>(body: &[Statement<'a>], signal: &str) -> Vec<Statement<'a>> {
    let keep = |statement: &Statement<'a>| match statement {
        Statement::Assign { .. } => (statement.target() == Some(signal)).then(|| statement.clone()),
        Statement::If { test, then, otherwise } => Some(Statement::If {
            test: test.clone(),
            then: driving(then, signal),
            otherwise: driving(otherwise, signal),
        }),
    };
    body.iter().filter_map(keep).collect()
}
