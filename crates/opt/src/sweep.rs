//! Drops what no effect depends on, and turns a branch that only picks between values into `Select`.

use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::{Module, Operand, Value};

use crate::effects::{Effect, effect_of, is_plain_access};
use crate::locals::Locals;
use crate::values::Values;

/// How many instructions of a branch may run needlessly to save branching.
const MAX_SPECULATED: u32 = 3;
const DONT_FLATTEN: u32 = 2;
const NONE: u32 = u32::MAX;

/// An `If` of the swept body that is still open.
struct Branch {
    /// Where its markers are.
    start: usize,
    otherwise: Option<usize>,
    /// How many instructions it has, or more than [`MAX_SPECULATED`] if one cannot run needlessly.
    cost: u32,
}

#[derive(Default)]
pub struct Sweeper {
    /// For each instruction, by the index that its `scratch` gives: the `If` that it needs, and for a store to a
    /// local, the store to that local before it.
    links: Vec<(u32, u32)>,
    last_stores: Vec<u32>,
    pending: Vec<Value>,
    open: Vec<u32>,
    branches: Vec<Branch>,
}

impl Sweeper {
    pub fn sweep(
        &mut self,
        module: &mut Module,
        values: &mut Values,
        locals: &Locals,
        body: &[Value],
        out: &mut Vec<Value>,
    ) {
        self.find_roots(module, values, locals, body);
        self.mark(module, values, body);
        self.keep_live(module, values, body, out);
    }

    fn find_roots(&mut self, module: &Module, values: &mut Values, locals: &Locals, body: &[Value]) {
        self.links.clear();
        self.last_stores.clear();
        self.last_stores.resize(locals.all.len(), NONE);
        let mut last_if = NONE;
        for (index, &value) in body.iter().enumerate() {
            let (index, op) = (index as u32, module[value].op);
            let mut link = (self.open.last().copied().unwrap_or(NONE), NONE);
            let is_root = match op {
                Op::If => {
                    self.open.push(index);
                    false
                }
                Op::EndIf => {
                    last_if = self.open.pop().unwrap_or(NONE);
                    false
                }
                Op::Phi if last_if != NONE => {
                    link.0 = last_if;
                    false
                }
                Op::Else | Op::Locate => false,
                // Merely reading an input can change how the stage runs: `gl_SampleID` turns on sample shading.
                Op::Load => {
                    !is_plain_access(module, value)
                        || module[module.operands(value)[0].value()].class() == Some(StorageClass::Input)
                }
                Op::Store if is_plain_access(module, value) => {
                    match Locals::of(module, values, module.operands(value)[0].value()) {
                        Some(local) if !locals.all[local].escapes => {
                            link.1 = std::mem::replace(&mut self.last_stores[local], index);
                            false
                        }
                        _ => true,
                    }
                }
                _ => effect_of(op) == Effect::Unknown,
            };
            if !matches!(op, Op::EndIf | Op::Phi | Op::Locate) {
                last_if = NONE;
            }
            (values[value].scratch, values[value].live) = (index, false);
            self.links.push(link);
            self.pending.extend(is_root.then_some(value));
        }
    }

    fn mark(&mut self, module: &mut Module, values: &mut Values, body: &[Value]) {
        while let Some(value) = self.pending.pop() {
            let index = values[value].scratch as usize;
            if body.get(index) != Some(&value) || std::mem::replace(&mut values[value].live, true) {
                continue;
            }
            values.update_operands(module, value);
            self.pending.extend(
                module
                    .operands(value)
                    .iter()
                    .filter_map(|operand| operand.as_value())
                    .filter(|&operand| !values[operand].live),
            );
            self.pending.extend(body.get(self.links[index].0 as usize));
            if module[value].op == Op::Load
                && let Some(local) =
                    module.operands(value)[0].as_value().and_then(|pointer| Locals::of(module, values, pointer))
            {
                let mut store = std::mem::replace(&mut self.last_stores[local], NONE);
                while store != NONE {
                    self.pending.push(body[store as usize]);
                    store = self.links[store as usize].1;
                }
            }
        }
    }

    fn keep_live(&mut self, module: &mut Module, values: &mut Values, body: &[Value], out: &mut Vec<Value>) {
        out.clear();
        for (index, &value) in body.iter().enumerate() {
            let op = module[value].op;
            let is_inside_live = body.get(self.links[index].0 as usize).is_none_or(|&around| values[around].live);
            match op {
                Op::Else | Op::EndIf | Op::Locate if is_inside_live => {}
                _ if values[value].live => {}
                _ => continue,
            }
            if op == Op::EndIf && self.end_branch(module, values, &body[index + 1..], out) {
                continue;
            }
            match (op, self.branches.last_mut()) {
                (Op::If, _) => self.branches.push(Branch { start: out.len(), otherwise: None, cost: 0 }),
                (Op::Else, Some(branch)) => branch.otherwise = Some(out.len()),

                (Op::Locate, _) => _ = out.pop_if(|last| module[*last].op == Op::Locate),
                (_, Some(branch)) => branch.cost = branch.cost.saturating_add(if can_speculate(op) { 1 } else { NONE }),
                _ => {}
            }
            out.push(value);
        }
    }

    /// Flattens the branch that ends before `rest` if it is small, and returns whether it did.
    fn end_branch(&mut self, module: &mut Module, values: &Values, rest: &[Value], out: &mut Vec<Value>) -> bool {
        let Some(branch) = self.branches.pop() else { return false };
        let phis = &rest[..rest.iter().take_while(|&&value| matches!(module[value].op, Op::Phi | Op::Locate)).count()];
        let [condition, control] =
            [0, 1].map(|index| module.operands(out[branch.start]).get(index).copied().unwrap_or(Operand::literal(0)));
        let is_selectable =
            |&phi: &Value| !values[phi].live || module[phi].ty.is_scalar() || module[phi].ty.is_vector();
        let flattens =
            branch.cost <= MAX_SPECULATED && control.word() & DONT_FLATTEN == 0 && phis.iter().all(is_selectable);
        if let Some(outer) = self.branches.last_mut() {
            outer.cost = outer.cost.saturating_add(if flattens { branch.cost } else { NONE });
        }
        if !flattens {
            // Without an `Else`, a `Phi`'s second operand must come from before the `If`, as that of an empty one does.
            out.pop_if(|last| module[*last].op == Op::Else);
            return false;
        }
        branch.otherwise.map(|otherwise| out.remove(otherwise));
        out.remove(branch.start);
        for &phi in phis.iter().filter(|&&phi| values[phi].live) {
            let operands = [condition, module.operands(phi)[0], module.operands(phi)[1]];
            module[phi].op = Op::Select;
            module.set_operands(phi, &operands);
        }
        true
    }
}

/// Whether an operation is cheap, and harmless whatever its operands.
fn can_speculate(op: Op) -> bool {
    let is_costly =
        op.std450().is_some() || (Op::UDiv..=Op::FMod).contains(&op) || (Op::MatrixTimesScalar..=Op::Dot).contains(&op);
    effect_of(op) == Effect::Pure
        && !is_costly
        && !matches!(op, Op::AccessChain | Op::Dereference | Op::VectorExtractDynamic | Op::VectorInsertDynamic)
}
