//! Runs a program, and finds what keeps it from being well defined.

use crate::operations::{Rules, apply, binary};
use crate::program::{Expr, Kind, Number, ONE, Program, Role, Statement, Type, Value};

/// How many statements a program may run. It is far below the count at which lavapipe gives up on a loop.
const FUEL: u32 = 3000;
/// What a variable holds before it is written.
const UNSET: Number = Number::MIN;

pub enum Fault {
    /// This expression has no defined result.
    At(*const Expr),
    /// The program as a whole is faulty, or takes too long.
    Whole,
}

type Outcome<T> = Result<T, Fault>;

enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
}

/// A variable, and which of its numbers.
struct Place(usize, Vec<usize>);

struct Machine<'a> {
    program: &'a Program,
    rules: Rules,
    /// Empty for a variable that has not been declared.
    memory: Vec<Value>,
    fuel: u32,
}

/// The final value of each variable.
pub fn run(program: &Program) -> Outcome<Vec<Value>> {
    let mut memory = vec![Value::new(); program.variables.len()];
    for member in program.buffers.iter().flat_map(|buffer| &buffer.members) {
        memory[member.variable] = member.initial.clone();
    }
    let [constant, dynamic] = if program.is_wgsl() { [Rules::WgslConstant, Rules::Wgsl] } else { [Rules::Glsl; 2] };
    let mut checker = Machine { program, rules: constant, memory: memory.clone(), fuel: 0 };
    checker.check_block(&program.globals)?;
    for function in &program.functions {
        function.parameters.iter().for_each(|&parameter| checker.memory[parameter] = vec![UNSET]);
        checker.check_block(&function.body)?;
        if function.result != Type::Void && !matches!(function.body.last(), Some(Statement::Return(_))) {
            return Err(Fault::Whole);
        }
    }
    let mut machine = Machine { program, rules: dynamic, memory, fuel: FUEL };
    machine.block(&program.globals)?;
    machine.block(&program.functions.last().ok_or(Fault::Whole)?.body)?;
    Ok(machine.memory)
}

/// The rules that hold whether code runs or not: names are declared, and constant expressions are defined.
impl Machine<'_> {
    fn check_block(&mut self, block: &[Statement]) -> Outcome<()> {
        for statement in block {
            let (roots, blocks): (Vec<&Expr>, Vec<&Vec<Statement>>) = match statement {
                Statement::Declare(variable, value) => {
                    let constant = value.as_ref().map(|value| self.check(value)).transpose()?.flatten();
                    self.memory[*variable] = match self.program.variables[*variable].role {
                        Role::Constant => constant.ok_or(Fault::Whole)?,
                        _ => vec![UNSET],
                    };
                    continue;
                }
                Statement::Return(value) => (value.iter().collect(), Vec::new()),
                Statement::Expression(value) => (vec![value], Vec::new()),
                Statement::If(condition, then, otherwise) => (vec![condition], vec![then, otherwise]),
                Statement::Loop { condition, step, body, .. } => {
                    ([condition].into_iter().chain(step).collect(), vec![body])
                }
                Statement::Switch(selector, cases) => (vec![selector], cases.iter().map(|case| &case.1).collect()),
                Statement::Break | Statement::Continue => continue,
            };
            roots.into_iter().try_for_each(|root| self.check(root).map(drop))?;
            blocks.into_iter().try_for_each(|block| self.check_block(block))?;
        }
        Ok(())
    }

    /// The value of an expression, if it is constant.
    fn check(&mut self, expr: &Expr) -> Outcome<Option<Value>> {
        let values = expr.operands.iter().map(|operand| self.check(operand)).collect::<Outcome<Vec<_>>>()?;
        let is_constant = match expr.kind {
            Kind::Variable(variable) if self.memory[variable].is_empty() => return Err(Fault::Whole),
            Kind::Variable(variable) => self.program.variables[variable].role == Role::Constant,
            Kind::Length => !expr.operands[0].root().is_some_and(|root| self.program.variables[root].is_unsized),
            Kind::Call(_) | Kind::Assign(_) | Kind::Step(..) | Kind::Comma => false,
            _ => values.iter().all(Option::is_some),
        };
        if is_constant {
            return self.value(expr).map(Some);
        }
        // Some operands are checked as soon as they are constant. The others take harmless values for that.
        let harmless: &[Number] = match expr.kind {
            Kind::Index => {
                return values[1].as_ref().map_or(Ok(0), |index| Self::part(expr, index[0])).map(|_| None);
            }
            Kind::Binary("/" | "%" | "<<" | ">>") | Kind::Assign("/" | "%" | "<<" | ">>") => &[0, 1],
            Kind::Builtin("clamp") if values[1..].iter().all(Option::is_some) => &[0; 3],
            Kind::Builtin("bitfieldExtract" | "bitfieldInsert") => &[0; 4],
            _ => return Ok(None),
        };
        let fill = |(at, value): (usize, Option<Value>)| {
            value.filter(|_| at > 0).unwrap_or(vec![harmless[at]; expr.operands[at].ty.len()])
        };
        let values: Vec<Value> = values.into_iter().enumerate().map(fill).collect();
        let result = match expr.kind {
            Kind::Assign(operator) => binary(self.rules, operator, [&expr.ty, &expr.operands[1].ty], &values),
            _ => apply(self.rules, expr, &values),
        };
        result.map(|_| None).ok_or(Fault::At(expr))
    }
}

impl Machine<'_> {
    fn block(&mut self, block: &[Statement]) -> Outcome<Flow> {
        self.fuel = self.fuel.checked_sub(1 + block.len() as u32).ok_or(Fault::Whole)?;
        for statement in block {
            match self.statement(statement)? {
                Flow::Next => {}
                jump => return Ok(jump),
            }
        }
        Ok(Flow::Next)
    }

    fn holds(&mut self, condition: &Expr) -> Outcome<bool> {
        Ok(self.value(condition)? == [1])
    }

    fn statement(&mut self, statement: &Statement) -> Outcome<Flow> {
        match statement {
            Statement::Declare(variable, Some(value)) => self.memory[*variable] = self.value(value)?,
            Statement::Declare(variable, None) => {
                let initial = if self.program.is_wgsl() { 0 } else { UNSET };
                self.memory[*variable] = vec![initial; self.program.variables[*variable].ty.len()];
            }
            Statement::Expression(value) => _ = self.value(value)?,
            Statement::If(condition, then, otherwise) => {
                let taken = if self.holds(condition)? { then } else { otherwise };
                return self.block(taken);
            }
            Statement::Loop { tests_first, condition, step, body } => {
                while !tests_first || self.holds(condition)? {
                    match self.block(body)? {
                        Flow::Break => break,
                        Flow::Return(value) => return Ok(Flow::Return(value)),
                        Flow::Next | Flow::Continue => {}
                    }
                    step.as_ref().map(|step| self.value(step)).transpose()?;
                    if !tests_first && !self.holds(condition)? {
                        break;
                    }
                }
            }
            Statement::Switch(selector, cases) => {
                let find = |label| cases.iter().position(|case| case.0.contains(&label));
                let first = find(Some(self.value(selector)?[0])).or(find(None)).unwrap_or(cases.len());
                for (_, body) in &cases[first..] {
                    match self.block(body)? {
                        Flow::Next if !self.program.is_wgsl() => {}
                        Flow::Next | Flow::Break => break,
                        jump => return Ok(jump),
                    }
                }
            }
            Statement::Break => return Ok(Flow::Break),
            Statement::Continue => return Ok(Flow::Continue),
            Statement::Return(None) => return Ok(Flow::Return(Value::new())),
            Statement::Return(Some(value)) => return self.value(value).map(Flow::Return),
        }
        Ok(Flow::Next)
    }

    /// Where the part that `access` picks by `index` starts.
    fn part(access: &Expr, index: Number) -> Outcome<usize> {
        let parts = access.operands[0].ty.parts();
        let index = usize::try_from(index).ok().filter(|&index| index < parts.len());
        Ok(parts[..index.ok_or_else(|| Fault::At(&access.operands[1]))?].iter().map(Type::len).sum())
    }

    /// What a member access, an index or a swizzle takes from the items of its operand.
    fn pick<T: Copy>(&mut self, access: &Expr, whole: &[T]) -> Outcome<Vec<T>> {
        let index = match &access.kind {
            Kind::Swizzle(components) => return Ok(components.iter().map(|&at| whole[at]).collect()),
            Kind::Member(index) => *index as Number,
            _ => self.value(&access.operands[1])?[0],
        };
        Ok(whole[Self::part(access, index)?..][..access.ty.len()].into())
    }

    fn place(&mut self, expr: &Expr) -> Outcome<Place> {
        if let Kind::Variable(variable) = expr.kind {
            return Ok(Place(variable, (0..expr.ty.len()).collect()));
        }
        let Place(variable, whole) = self.place(expr.operands.first().ok_or(Fault::Whole)?)?;
        Ok(Place(variable, self.pick(expr, &whole)?))
    }

    fn load(&self, place: &Place, user: &Expr) -> Outcome<Value> {
        let value: Value = place.1.iter().map(|&at| self.memory[place.0][at]).collect();
        if value.contains(&UNSET) { Err(Fault::At(user)) } else { Ok(value) }
    }

    fn store(&mut self, place: &Place, value: &[Number]) {
        place.1.iter().zip(value).for_each(|(&at, &number)| self.memory[place.0][at] = number);
    }

    fn value(&mut self, expr: &Expr) -> Outcome<Value> {
        let operands = &expr.operands;
        Ok(match expr.kind {
            Kind::Literal(number) => vec![number],
            Kind::Variable(_) | Kind::Member(_) | Kind::Index | Kind::Swizzle(_) => self.access(expr)?,
            Kind::Length => vec![operands[0].ty.parts().len() as Number],
            Kind::Binary(operator @ ("&&" | "||")) => match self.holds(&operands[0])? {
                left if left == (operator == "||") => vec![left.into()],
                _ => self.value(&operands[1])?,
            },
            Kind::Conditional => {
                self.holds(&operands[0]).and_then(|first| self.value(&operands[2 - first as usize]))?
            }
            Kind::Comma => self.value(&operands[0]).and_then(|_| self.value(&operands[1]))?,
            Kind::Assign(_) | Kind::Step(..) => self.assign(expr)?,
            Kind::Call(function) => self.call(expr, function)?,
            _ => {
                let values = operands.iter().map(|operand| self.value(operand)).collect::<Outcome<Vec<_>>>()?;
                apply(self.rules, expr, &values).ok_or(Fault::At(expr))?
            }
        })
    }

    fn access(&mut self, expr: &Expr) -> Outcome<Value> {
        let Some(root) = expr.root() else {
            let whole = self.value(&expr.operands[0])?;
            return self.pick(expr, &whole);
        };
        let before = self.memory[root].clone();
        let place = self.place(expr)?;
        // An index that changes the variable may see it read first or last.
        if before == self.memory[root] { self.load(&place, expr) } else { Err(Fault::At(expr)) }
    }

    fn assign(&mut self, expr: &Expr) -> Outcome<Value> {
        if expr.operands[0].root().is_none() {
            return Err(Fault::At(expr));
        }
        let place = self.place(&expr.operands[0])?;
        let (Kind::Assign(operator) | Kind::Step(operator, _)) = expr.kind else { unreachable!() };
        let old = if operator.is_empty() { Value::new() } else { self.load(&place, expr)? };
        let (ty, mut new) = match (expr.operands.get(1), expr.ty.scalar()) {
            (Some(right), _) => (right.ty.clone(), self.value(right)?),
            (None, Some(scalar)) => (Type::Vector(scalar, 1), vec![if scalar.is_float() { ONE } else { 1 }]),
            (None, None) => return Err(Fault::Whole),
        };
        if !operator.is_empty() {
            // GLSL does not say whether the target is read before the right side runs.
            let is_clear = self.program.is_wgsl() || old == self.load(&place, expr)?;
            let result = binary(self.rules, operator, [&expr.ty, &ty], &[old.clone(), new]);
            new = result.filter(|_| is_clear).ok_or(Fault::At(expr))?;
        }
        self.store(&place, &new);
        Ok(if matches!(expr.kind, Kind::Step(_, true)) { old } else { new })
    }

    /// Copies in and out. WGSL's pointers come to the same, since no two of them lead into one variable.
    fn call(&mut self, expr: &Expr, function: usize) -> Outcome<Value> {
        let (program, mut values, mut places) = (self.program, Vec::new(), Vec::new());
        let function = &program.functions[function];
        for (&parameter, argument) in function.parameters.iter().zip(&expr.operands) {
            let role = program.variables[parameter].role;
            if role == Role::In {
                values.push(self.value(argument)?);
                continue;
            }
            let place = argument.root().ok_or(Fault::At(expr)).and_then(|_| self.place(argument))?;
            values.push(if role == Role::Out { vec![UNSET; argument.ty.len()] } else { self.load(&place, expr)? });
            places.push((values.len() - 1, place));
        }
        for (at, place) in &places {
            if !values[*at].contains(&UNSET) && values[*at] != self.load(place, expr)? {
                return Err(Fault::At(expr));
            }
        }
        function.parameters.iter().zip(values).for_each(|(&parameter, value)| self.memory[parameter] = value);
        let flow = self.block(&function.body)?;
        for (at, place) in places {
            let value = self.memory[function.parameters[at]].clone();
            if value.contains(&UNSET) {
                return Err(Fault::Whole);
            }
            self.store(&place, &value);
        }
        Ok(if let Flow::Return(value) = flow { value } else { Value::new() })
    }
}
