//! What the passes know about each value of the module.

use std::ops::{Index, IndexMut};

use halfshade_ir::{Module, Value};

#[derive(Clone, Copy, Default)]
pub struct Info {
    /// What stands for it from now on.
    pub replacement: Option<Value>,
    /// One more than its index among the locals, for a variable that is one.
    pub local: u32,
    /// Its place in the simplified body, from 1 on, and the scope that it is defined in there.
    pub position: u32,
    pub scope: u32,
    /// It has decorations, which another value could not stand in for.
    pub pinned: bool,
    pub in_interface: bool,
    pub live: bool,
    /// For the pass that is running.
    pub scratch: u32,
}

const BLANK: Info = Info {
    replacement: None,
    local: 0,
    position: 0,
    scope: 0,
    pinned: false,
    in_interface: false,
    live: false,
    scratch: 0,
};

/// How many instructions inlining, splitting and promotion may add to a module together. From there on they leave the
/// code as it is, since each can turn a short source into a vast one.
const MAX_GROWTH: usize = 1_000_000;

/// It grows as the passes add values.
#[derive(Default)]
pub struct Values {
    infos: Vec<Info>,
    /// How many more instructions the passes may add.
    growth: usize,
}

impl Index<Value> for Values {
    type Output = Info;

    #[inline]
    fn index(&self, value: Value) -> &Info {
        self.infos.get(value.index()).unwrap_or(&BLANK)
    }
}

impl IndexMut<Value> for Values {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Info {
        if value.index() >= self.infos.len() {
            self.infos.resize(value.index() + 64, BLANK);
        }
        &mut self.infos[value.index()]
    }
}

impl Values {
    pub fn reset(&mut self, module: &Module) {
        self.growth = MAX_GROWTH;
        self.infos.clear();
        self.infos.resize(module.value_count(), BLANK);
        for &(value, _) in &module.annotations {
            self[value].pinned = true;
        }
        for &value in &module.interface {
            self[value].in_interface = true;
        }
    }

    /// Whether so many instructions may be added. If so, they count as added.
    pub fn may_grow(&mut self, count: usize) -> bool {
        self.growth.checked_sub(count).map(|rest| self.growth = rest).is_some()
    }

    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(replacement) = self[value].replacement {
            value = replacement;
        }
        value
    }

    /// Points an instruction's operands at their replacements.
    #[inline]
    pub fn update_operands(&self, module: &mut Module, instruction: Value) {
        for operand in module.operands_mut(instruction) {
            if let Some(value) = operand.as_value() {
                *operand = self.resolve(value).into();
            }
        }
    }
}
