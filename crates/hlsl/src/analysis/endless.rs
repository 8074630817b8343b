//! Finds loops that plainly never end once they have run a round. DXIL forbids them, so they get a count of rounds.

use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::{Module, Value};

use crate::table::{self, Effect};

/// How many values of a condition are looked at, and in how long a loop. They keep the time linear.
const MAX_PARTS: u32 = 16;
const MAX_LENGTH: usize = 1000;

/// `inside` is what follows a `Loop`, up to and with its `EndLoop`.
pub fn is_endless(module: &Module, inside: &[Value]) -> bool {
    if inside.len() > MAX_LENGTH {
        return false;
    }
    // How many loops and switches lie between the instruction and the loop in question.
    let mut depth = 0;
    inside.iter().all(|&value| match module[value].op {
        Op::While | Op::EndLoop if depth == 0 => module.operands(value).first().is_none_or(|test| {
            module.bits(test.value()) != Some(0) && is_fixed(module, inside, test.value(), &mut { MAX_PARTS })
        }),
        Op::Loop | Op::BeginSwitch => {
            depth += 1;
            true
        }
        Op::EndLoop | Op::EndSwitch => {
            depth -= 1;
            true
        }
        Op::Break => depth > 0,
        op => op == Op::Continue || !op.is_jump(),
    })
}

/// Whether a value is made only of constants, and of local variables that the loop never writes.
fn is_fixed(module: &Module, inside: &[Value], value: Value, budget: &mut u32) -> bool {
    let (instruction, operands) = (&module[value], module.operands(value));
    let Some(left) = budget.checked_sub(1) else { return false };
    *budget = left;
    match instruction.op {
        _ if instruction.is_constant() => true,
        // The step comes last, and is what usually writes the variable.
        Op::Variable => {
            instruction.class() == Some(StorageClass::Function)
                && !inside.iter().rev().any(|&user| may_write(module, user, value))
        }
        Op::Phi | Op::FunctionCall | Op::FunctionParameter => false,
        op => {
            table::effect(op) == Effect::None
                && operands.iter().filter_map(|part| part.as_value()).all(|part| is_fixed(module, inside, part, budget))
        }
    }
}

fn may_write(module: &Module, user: Value, variable: Value) -> bool {
    let mut parts = module.operands(user).iter().filter_map(|part| part.as_value());
    !matches!(module[user].op, Op::Load | Op::AccessChain | Op::Declare)
        && parts.any(|part| module[part].class().is_some() && module.root(part) == variable)
}
