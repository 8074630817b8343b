//! Finds the variables that only one function can see, which of them can live in values, and which loops write them.

use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::{List, Module, TypeKind, Value};

use crate::effects::{is_plain_access, is_plain_data};
use crate::values::Values;

/// Locals times instructions, up to which no promotion can cost much.
const SMALL_FUNCTION: usize = 1 << 12;
/// A `Phi` with more would not fit an instruction of SPIR-V's.
const MAX_EDGES: usize = 32_000;
/// The most parts of a struct or an array that is picked from as a value. Each write would make the whole anew.
const MAX_PARTS: u64 = 256;

#[derive(Clone, Copy)]
pub struct Local {
    pub variable: Value,
    /// The indices in the body of its first and last mention.
    pub first: u32,
    pub last: u32,
    pub promoted: bool,
    /// A pointer into it goes to something other than a plain load or store.
    pub escapes: bool,
    /// The loop that last noted a write to it.
    noted_in: u32,
}

#[derive(Default)]
pub struct Locals {
    pub all: Vec<Local>,
    /// For each loop, by its index in the body, the locals that it writes.
    loops: Vec<(u32, List)>,
    written: Vec<u32>,
    /// The writes of the open loops.
    pending: Vec<u32>,
    /// Where each outermost structure ends, and how many edges there are up to there.
    outermost: Vec<(u32, usize)>,
}

impl Locals {
    /// The local that a pointer leads into.
    #[inline]
    pub fn of(module: &Module, values: &Values, pointer: Value) -> Option<usize> {
        (values[module.root(pointer)].local as usize).checked_sub(1)
    }

    pub fn written_in(&self, loop_index: u32) -> &[u32] {
        self.loops
            .binary_search_by_key(&loop_index, |one| one.0)
            .map_or(&[], |at| &self.written[self.loops[at].1.range()])
    }

    pub fn clear(&mut self, values: &mut Values) {
        for local in self.all.drain(..) {
            values[local.variable].local = 0;
        }
    }

    fn add(&mut self, values: &mut Values, variable: Value, first: u32) {
        self.all.push(Local { variable, first, last: first, promoted: false, escapes: false, noted_in: u32::MAX });
        values[variable].local = self.all.len() as u32;
    }

    /// An entry point runs once, so a private variable that none of its callees mentions is as good as a local.
    pub fn adopt_privates(&mut self, module: &Module, values: &mut Values, body: &[Value]) {
        let globals = |body: &[Value], mut visit: Box<dyn FnMut(Value) + '_>| {
            for operand in
                body.iter().flat_map(|&value| module.operands(value)).filter_map(|operand| operand.as_value())
            {
                if module[operand].op == Op::Function
                    || (module[operand].op == Op::Variable && module[operand].class() == Some(StorageClass::Private))
                {
                    visit(operand);
                }
            }
        };
        let (mut own, mut shared) = (Vec::new(), halfshade_ir::Map::default());
        globals(body, Box::new(|global| own.push(global)));
        let mut pending: Vec<Value> = own.iter().copied().filter(|&global| module[global].op == Op::Function).collect();
        while let Some(global) = pending.pop() {
            if shared.insert(global, ()).is_none() && module[global].op == Op::Function {
                globals(module.body(global), Box::new(|global| pending.push(global)));
            }
        }
        for variable in own {
            if !shared.contains_key(&variable) && values[variable].local == 0 && !values[variable].pinned {
                self.add(values, variable, 0);
            }
        }
    }

    pub fn analyze(&mut self, module: &Module, values: &mut Values, body: &[Value], promotes: bool) {
        for (index, &value) in body.iter().enumerate() {
            if module[value].op == Op::Variable {
                self.add(values, value, index as u32 + 1);
            }
        }
        for local in &mut self.all {
            local.promoted = promotes && !values[local.variable].pinned && is_plain_data(module, local.variable);
        }
        self.loops.clear();
        self.written.clear();
        self.pending.clear();
        // Each open loop's place in `loops`, and where its writes start in `pending`.
        let mut open: Vec<(usize, usize)> = Vec::new();
        for (index, &value) in body.iter().enumerate() {
            let index = index as u32 + 1;
            match module[value].op {
                Op::Loop => {
                    open.push((self.loops.len(), self.pending.len()));
                    self.loops.push((index, List::default()));
                }
                Op::EndLoop => open.pop().into_iter().for_each(|(slot, start)| self.close_loop(slot, start)),
                _ => {}
            }
            for (position, operand) in module.operands(value).iter().enumerate() {
                let pointer = operand.as_value().filter(|&pointer| module[pointer].class().is_some());
                if let Some(local) = pointer.and_then(|pointer| Locals::of(module, values, pointer))
                    && self.note_use(module, value, position, local, index)
                    && !open.is_empty()
                {
                    self.pending.push(local as u32);
                }
            }
        }
        if self.all.len().saturating_mul(body.len()) > SMALL_FUNCTION {
            self.limit_promotion(module, values, body);
        }
    }

    /// A promoted local can need an operand of a `Phi` for each edge of control flow, from the start of the outermost
    /// structure that first mentions it to the end of the one that last does. Those that cost too much stay in memory.
    fn limit_promotion(&mut self, module: &Module, values: &mut Values, body: &[Value]) {
        let (mut depth, mut edges) = (0, 0);
        self.outermost.clear();
        self.outermost.push((0, 0));
        for (index, &value) in (1..).zip(body) {
            let op = module[value].op;
            let is_end = matches!(op, Op::EndIf | Op::EndLoop | Op::EndSwitch);
            depth += i32::from(matches!(op, Op::If | Op::Loop | Op::BeginSwitch)) - i32::from(is_end);
            edges += usize::from(is_end || matches!(op, Op::Break | Op::Continue | Op::While | Op::Case));
            self.outermost.extend((is_end && depth == 0).then_some((index, edges)));
        }
        let after = |index: u32| self.outermost.partition_point(|end| end.0 <= index);
        for local in self.all.iter_mut().filter(|local| local.promoted) {
            let cost = self.outermost.get(after(local.last)).map_or(edges, |end| end.1)
                - self.outermost[after(local.first) - 1].1;
            local.promoted = cost <= MAX_EDGES && values.may_grow(cost / 2);
        }
    }

    /// Returns whether the use may write.
    fn note_use(&mut self, module: &Module, user: Value, position: usize, local: usize, index: u32) -> bool {
        let local = &mut self.all[local];
        (local.first, local.last) = (local.first.min(index), index);
        if module[user].op == Op::AccessChain {
            local.promoted &= has_known_path(module, user);
            return false;
        }
        let is_plain = position == 0 && is_plain_access(module, user);
        local.escapes |= !is_plain;
        local.promoted &= is_plain;
        !is_plain || module[user].op == Op::Store
    }

    fn close_loop(&mut self, slot: usize, start: usize) {
        let first = self.written.len();
        for local in self.pending.drain(start..) {
            if std::mem::replace(&mut self.all[local as usize].noted_in, slot as u32) != slot as u32 {
                self.written.push(local);
            }
        }
        self.loops[slot].1 = List::since(first, &self.written);
        self.pending.extend_from_slice(&self.written[first..]);
    }
}

/// Whether each index of an access chain is a constant within bounds that are known.
fn has_known_path(module: &Module, chain: Value) -> bool {
    let operands = module.operands(chain);
    let mut ty = module[operands[0].value()].ty;
    operands[1..].iter().all(|index| {
        let count = match module.types.kind(ty) {
            TypeKind::Numeric => Some(if ty.is_matrix() { ty.columns() } else { ty.rows() }.into()),
            TypeKind::Array { length, .. } => length.and_then(|length| module.bits(length)),
            TypeKind::Struct(id) => Some(module.types.members(id).len() as u64),
            _ => None,
        };
        let index = module.bits(index.value()).filter(|&index| Some(index) < count && count <= Some(MAX_PARTS));
        index.and_then(|index| module.types.part(ty, index as u32)).map(|part| ty = part).is_some()
    })
}
