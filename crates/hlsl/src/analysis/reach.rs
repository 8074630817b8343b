//! Which functions and global variables the entry points reach, and which functions have effects.

use halfshade_ir::debug::Position;
use halfshade_ir::spv::{Decoration, Op, StorageClass};
use halfshade_ir::{Flags, Map, Module, Name, Scalar, Value};

use super::Decorations;
use crate::message::position_of;
use crate::table::{self, Effect};

/// A set of entry points, by their places in the module.
pub type Users = u64;
pub const MAX_ENTRY_POINTS: usize = Users::BITS as usize;

#[derive(Clone, Copy)]
pub struct Global {
    pub value: Value,
    pub decorations: Decorations,
    pub users: Users,
    /// The function that refers to it, if there is only one.
    pub owner: Option<Value>,
    /// Of a struct: the members that code refers to. Those from the 64th on share a bit.
    members: u64,
    /// Where in the source it is first used.
    pub position: Option<Position>,
}

impl Global {
    pub fn uses_member(&self, member: usize) -> bool {
        self.members & bit(member) != 0
    }

    pub fn is_used_by(&self, entry: usize) -> bool {
        self.users & bit(entry) != 0
    }
}

#[derive(Clone, Copy, Default)]
struct Summary {
    is_visited: bool,
    has_effects: bool,
    users: Users,
}

#[derive(Default)]
pub struct Reach {
    /// Each before its callers.
    pub functions: Vec<Value>,
    /// In the order of their declarations.
    pub globals: Vec<Global>,
    pub specialization_ids: Map<Value, u32>,
    /// The specialization constants that HLSL needs to know when it is compiled: those that make a size or an offset.
    pub fixed_constants: Map<Value, ()>,
    /// Whether any input or output starts in the middle of a location, which others may then share.
    pub has_components: bool,
    summaries: Vec<Summary>,
    /// By value: one more than its place in `globals`.
    places: Vec<u32>,
    names: Vec<Name>,
    stack: Vec<(Value, usize)>,
}

fn bit(index: usize) -> u64 {
    1 << index.min(63)
}

fn is_stage_io(module: &Module, variable: Value) -> bool {
    matches!(module[variable].class(), Some(StorageClass::Input | StorageClass::Output))
}

impl Reach {
    pub fn run(&mut self, module: &Module) {
        self.functions.clear();
        self.globals.clear();
        self.specialization_ids.clear();
        self.fixed_constants.clear();
        self.summaries.clear();
        self.summaries.resize(module.functions.len(), Summary::default());
        self.places.clear();
        self.places.resize(module.value_count(), 0);
        self.names.clear();
        self.names.resize(module.value_count(), Name::default());
        for &(value, name) in &module.names {
            self.names[value.index()] = name;
        }
        for (index, entry) in module.entry_points.iter().enumerate() {
            self.order_calls(module, entry.function);
            self.summaries[module.function_index(entry.function)].users |= bit(index);
        }
        for index in (0..self.functions.len()).rev() {
            self.note_uses(module, self.functions[index]);
        }
        self.add_unused_locations(module);
        self.globals.sort_unstable_by_key(|global| global.value);
        for (place, global) in self.globals.iter().enumerate() {
            self.places[global.value.index()] = place as u32 + 1;
        }
        self.decorate(module);
        self.fix_constants(module);
        let has_component = |global: &Global| {
            let members =
                module.types.as_struct(module[global.value].ty).map_or(&[][..], |id| module.types.members(id));
            global.decorations.component != 0
                || members.iter().any(|one| global.decorations.of_member(module, one).component != 0)
        };
        let is_stage_io = |global: &&Global| is_stage_io(module, global.value);
        self.has_components = self.globals.iter().filter(is_stage_io).any(has_component);
    }

    /// The name in the source, which may be empty.
    pub fn name<'a>(&self, module: &'a Module, value: Value) -> &'a str {
        module.text(self.names[value.index()])
    }

    pub fn is_named(&self, value: Value) -> bool {
        self.names[value.index()] != Name::default()
    }

    /// Whether a call may do more than return a value and write through its arguments.
    pub fn has_effects(&self, module: &Module, function: Value) -> bool {
        self.summaries[module.function_index(function)].has_effects
    }

    /// The places in the module of the entry points that may run a function.
    pub fn entries_of(&self, module: &Module, function: Value) -> impl Iterator<Item = usize> {
        let users = self.summaries[module.function_index(function)].users;
        (0..module.entry_points.len()).filter(move |&entry| users & bit(entry) != 0)
    }

    /// Where a global variable is in [`Reach::globals`].
    pub fn place(&self, variable: Value) -> Option<usize> {
        (self.places[variable.index()] as usize).checked_sub(1)
    }

    fn order_calls(&mut self, module: &Module, root: Value) {
        let visit = |reach: &mut Reach, function: Value| {
            let is_new = !std::mem::replace(&mut reach.summaries[module.function_index(function)].is_visited, true);
            reach.stack.extend(is_new.then_some((function, 0)));
            is_new
        };
        visit(self, root);
        'stack: while let Some((function, start)) = self.stack.pop() {
            let own = module.function_index(function);
            for (position, &value) in module.body(function).iter().enumerate().skip(start) {
                let first = || module.operands(value)[0].value();
                self.summaries[own].has_effects |= match module[value].op {
                    Op::FunctionCall if !self.summaries[module.function_index(first())].is_visited => {
                        self.stack.push((function, position));
                        visit(self, first());
                        continue 'stack;
                    }
                    Op::FunctionCall => self.has_effects(module, first()),
                    Op::Store => module[first()].class() != Some(StorageClass::Function),
                    op => table::effect(op) == Effect::Writes,
                };
            }
            self.functions.push(function);
        }
    }

    fn note_uses(&mut self, module: &Module, function: Value) {
        let (users, mut position) = (self.summaries[module.function_index(function)].users, None);
        for &value in module.body(function) {
            let (op, operands) = (module[value].op, module.operands(value));
            match op {
                Op::Locate => position = position_of(module, value),
                Op::Declare => continue,
                Op::FunctionCall => self.summaries[module.function_index(operands[0].value())].users |= users,
                _ => {}
            }
            for variable in operands.iter().filter_map(|operand| operand.as_value()) {
                if module[variable].op != Op::Variable || module[variable].class() == Some(StorageClass::Function) {
                    continue;
                }
                let member = operands.get(1).filter(|_| op == Op::AccessChain).and_then(|index| index.as_value());
                let members = member.and_then(|index| module.bits(index)).map_or(u64::MAX, |index| bit(index as usize));
                let global = self.global(variable, Some(function));
                global.users |= users;
                global.members |= members;
                global.owner = global.owner.filter(|&owner| owner == function);
                global.position = global.position.or(position);
            }
        }
    }

    fn global(&mut self, value: Value, owner: Option<Value>) -> &mut Global {
        if self.places[value.index()] == 0 {
            let decorations = Decorations::default();
            self.globals.push(Global { value, decorations, users: 0, owner, members: 0, position: None });
            self.places[value.index()] = self.globals.len() as u32;
        }
        &mut self.globals[self.places[value.index()] as usize - 1]
    }

    /// Direct3D links stages by the order of their signatures, so an unused input or output must keep its place.
    fn add_unused_locations(&mut self, module: &Module) {
        self.stack.clear();
        for &(value, annotation) in &module.annotations {
            if is_stage_io(module, value) && annotation.decoration == Decoration::Location {
                self.stack.push((value, 0));
            }
        }
        self.stack.sort_unstable();
        for (index, entry) in module.entry_points.iter().enumerate() {
            for &value in entry.variables.as_ref().unwrap_or(&module.interface) {
                if self.stack.binary_search(&(value, 0)).is_ok() {
                    self.global(value, Some(entry.function)).users |= bit(index);
                }
            }
        }
        self.stack.clear();
    }

    fn fix_constants(&mut self, module: &Module) {
        if self.specialization_ids.is_empty() {
            return;
        }
        let lengths = module.types.all().filter_map(|ty| module.types.as_array(ty)?.1);
        let sizes = module.entry_points.iter().filter_map(|entry| entry.workgroup_size);
        let code = self.functions.iter().flat_map(|&function| module.body(function));
        let samples = code.filter(|&&value| (Op::ImageSampleImplicitLod..Op::ImageFetch).contains(&module[value].op));
        let operands = samples.flat_map(|&value| module.operands(value)).filter_map(|operand| operand.as_value());
        let offsets = operands.filter(|&value| module[value].ty.scalar() == Some(Scalar::I32));
        self.stack.extend(lengths.chain(sizes).chain(offsets).map(|value| (value, 0)));
        while let Some((value, _)) = self.stack.pop() {
            if module[value].flags.contains(Flags::SPECIALIZATION) && self.fixed_constants.insert(value, ()).is_none() {
                self.stack.extend(module.operands(value).iter().filter_map(|operand| Some((operand.as_value()?, 0))));
            }
        }
    }

    fn decorate(&mut self, module: &Module) {
        for &(value, annotation) in &module.annotations {
            if let Some(place) = self.place(value) {
                self.globals[place].decorations.add(module, annotation);
            } else if annotation.decoration == Decoration::SpecId {
                let id = module.list(annotation.operands).first().and_then(|&id| module.literal_word(id));
                self.specialization_ids.extend(id.map(|id| (value, id)));
            }
        }
    }
}
