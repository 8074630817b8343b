//! The printer's state, and the pieces from which all text is put together.
//!
//! The first error is kept and printing goes on, so that no routine has to pass errors up.

/// Appends each [`Piece`] in turn.
macro_rules! put {
    ($printer:expr, $($piece:expr),+ $(,)?) => {{ $(match $piece { piece => $crate::print::Piece::put(piece, $printer) })+ }};
}

mod atomics;
mod buffers;
mod bytes;
mod casts;
mod constants;
mod control;
mod entry;
mod expression;
mod globals;
mod image_queries;
mod images;
mod packing;
mod rows;
mod signature;
mod statement;
mod types;

use std::fmt::Write;

use halfshade_ir::debug::Position;
use halfshade_ir::layout::Layouts;
use halfshade_ir::{Map, Module, Operand, Type, Value};

use crate::analysis::{Plan, Reach, Resources};
use crate::names::{Id, Kind, Names};
use crate::table::Precedence;
use crate::{Message, Options, Register, RegisterClass, ShaderModel, Slot};

/// Long names and helper functions can make the text far longer than its source.
const MAX_TEXT_BYTES: usize = 32 << 20;

/// What tells one helper function from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Helper {
    /// A stem, a variant of it, and the types of the result and the operands.
    Typed(&'static str, usize, [Type; 5]),
    Access(buffers::Access),
    Length(Value),
}

/// The printer's memory, which outlives a module.
#[derive(Default)]
pub struct Buffers {
    pub names: Names,
    /// The name and the register of each of [`Resources::all`].
    pub registers: Vec<(Id, Slot, RegisterClass, Register)>,
    /// The name of each value that has one.
    ids: Vec<Id>,
    /// For each constant that is ready to be written: the size of its text, counted in values.
    sizes: Vec<u8>,
    /// The name of each struct and array type, and where the names of a struct's members start in `members`.
    types: Map<Type, (Id, usize)>,
    members: Vec<Id>,
    /// The variables that stand for the members of blocks of inputs and outputs.
    block_members: Map<(Value, usize), Id>,
    /// The samplers that go with the parameters that are combined image samplers.
    samplers: Map<Value, Id>,
    /// [`Plan::aliases`], for lookup.
    aliases: Map<Value, Value>,
    helpers: Map<Helper, Id>,
    layouts: Layouts,
    terms: Vec<buffers::Term>,
    pending: Vec<(Value, usize)>,
    blocks: Vec<control::Block>,
    leaves: Vec<signature::Leaf>,
    /// The text of the paths of `leaves`.
    paths: String,
    /// What precedes the functions, each declaration after those that it needs.
    declarations: String,
    spare: Vec<String>,
}

pub struct Printer<'a> {
    module: &'a Module,
    options: &'a Options,
    reach: &'a Reach,
    resources: &'a Resources,
    plan: &'a mut Plan,
    b: &'a mut Buffers,
    out: String,
    body: &'a [Value],
    /// How long `out` may get, beside the declarations and the texts that wait for them.
    room: usize,
    /// The latest one in `out`.
    sign_change: Option<casts::SignChange>,
    depth: usize,
    temporaries: u32,
    /// Whether a compute shader may run the current function, and whether any other may.
    in_compute: bool,
    in_graphics: bool,
    /// The push constants, if they are declared as a struct and not as words.
    plain_block: Option<Value>,
    model: ShaderModel,
    has_16_bits: bool,
    has_attributes: bool,
    has_specializations: bool,
    position: Option<Position>,
    error: Option<Message>,
}

impl<'a> Printer<'a> {
    pub fn new(
        module: &'a Module,
        options: &'a Options,
        reach: &'a Reach,
        resources: &'a Resources,
        plan: &'a mut Plan,
        b: &'a mut Buffers,
    ) -> Printer<'a> {
        b.names.clear();
        b.registers.clear();
        b.ids.clear();
        b.ids.resize(module.value_count(), Id::default());
        b.sizes.clear();
        b.sizes.resize(module.value_count(), 0);
        b.types.clear();
        b.members.clear();
        b.block_members.clear();
        b.samplers.clear();
        b.helpers.clear();
        b.layouts.clear();
        b.declarations.clear();
        Printer {
            module,
            options,
            reach,
            resources,
            plan,
            out: b.spare.pop().unwrap_or_default(),
            b,
            body: &[],
            room: MAX_TEXT_BYTES,
            sign_change: None,
            depth: 0,
            temporaries: 0,
            in_compute: false,
            in_graphics: false,
            plain_block: None,
            model: ShaderModel::V6_0,
            has_16_bits: false,
            has_attributes: false,
            has_specializations: false,
            position: None,
            error: None,
        }
    }

    pub fn module(mut self, text: &mut String) -> Result<ShaderModel, Message> {
        self.name_entry_points();
        self.declare_globals();
        for &function in &self.reach.functions {
            if !self.b.ids[function.index()].is_set() {
                self.b.ids[function.index()] = self.claim(function, "function", Kind::Global);
            }
        }
        for &function in &self.reach.functions {
            if self.error.is_none() {
                self.function(function);
            }
        }
        std::mem::swap(&mut self.out, text);
        self.room = MAX_TEXT_BYTES;
        self.write_prelude();
        self.out.push_str(self.b.declarations.trim_end_matches('\n'));
        self.out.push_str(if self.b.declarations.is_empty() { "" } else { "\n" });
        self.out.push_str(text);
        if self.out.len() > MAX_TEXT_BYTES {
            self.fail_for_length();
        }
        std::mem::swap(&mut self.out, text);
        self.out.clear();
        self.b.spare.push(self.out);
        self.error.map_or(Ok(self.model), Err)
    }

    /// Writes a declaration at the top level, ahead of whatever is being written.
    fn declare(&mut self, write: impl FnOnce(&mut Self)) {
        if self.error.is_some() {
            return;
        }
        let outer = std::mem::replace(&mut self.out, self.b.spare.pop().unwrap_or_default());
        self.room = self.room.saturating_sub(outer.len());
        write(self);
        self.room = (self.room + outer.len()).saturating_sub(self.out.len());
        let mut own = std::mem::replace(&mut self.out, outer);
        self.sign_change = None;
        let all = &mut self.b.declarations;
        // Declarations of one line stay together.
        let is_long = own.contains('\n');
        if all.is_empty() || (is_long && !all.ends_with("\n\n")) {
            all.push('\n');
        }
        all.extend([own.as_str(), if is_long { "\n\n" } else { "\n" }]);
        own.clear();
        self.b.spare.push(own);
    }

    /// The name of a helper function, which `write` declares under that name when it is first asked for.
    fn helper(&mut self, key: Helper, name: impl FnOnce(&mut Self), write: impl FnOnce(&mut Self, Id)) -> Id {
        if let Some(&id) = self.b.helpers.get(&key) {
            return id;
        }
        if self.error.is_some() {
            return Id::default();
        }
        let id = self.claim_written(Kind::Global, name);
        self.b.helpers.insert(key, id);
        self.declare(|printer| write(printer, id));
        id
    }

    /// A free name like the text that `name` writes.
    fn claim_written(&mut self, kind: Kind, name: impl FnOnce(&mut Self)) -> Id {
        let start = self.out.len();
        name(self);
        let id = self.b.names.claim(&[&self.out[start..]], kind);
        self.out.truncate(start);
        id
    }

    /// A free name like the one that a value has in the source.
    fn claim(&mut self, value: Value, fallback: &str, kind: Kind) -> Id {
        let name = self.reach.name(self.module, value);
        self.b.names.claim(&[if name.is_empty() { fallback } else { name }], kind)
    }

    /// Names a value of the current function.
    fn name_local(&mut self, value: Value) -> Id {
        let id = if self.reach.name(self.module, value).is_empty() {
            self.temporary()
        } else {
            self.claim(value, "", Kind::Local)
        };
        self.b.ids[value.index()] = id;
        id
    }

    fn temporary(&mut self) -> Id {
        self.temporaries += 1;
        Id::temporary(self.temporaries)
    }

    fn new_line(&mut self) {
        const INDENT: &str = "\n                                                                                ";
        self.out.push_str(&INDENT[..(1 + 4 * self.depth).min(INDENT.len())]);
    }

    /// An attribute that only DXC's SPIR-V output knows.
    fn vulkan_attribute(&mut self, attribute: std::fmt::Arguments) {
        self.has_attributes = true;
        put!(self, "VK(", attribute, ") ");
    }

    fn separator(&mut self, index: usize) {
        put!(self, if index > 0 { ", " } else { "" });
    }

    #[cold]
    fn fail(&mut self, text: impl Into<String>, hint: Option<String>) {
        if self.error.is_none() {
            self.error = Some(Message { hint, ..Message::new(self.position, text) });
        }
    }

    #[cold]
    fn fail_for_length(&mut self) {
        if self.error.is_none() {
            self.fail(format!("the HLSL exceeds the limit of {MAX_TEXT_BYTES} bytes"), None);
        }
    }

    /// Reports something that no shader model up to 6.6 has.
    #[cold]
    fn refuse(&mut self, what: impl std::fmt::Display) {
        self.fail(format!("HLSL cannot express {what}"), None);
    }

    fn require(&mut self, model: ShaderModel, feature: impl std::fmt::Display) {
        self.model = self.model.max(model);
        if let Some(asked) = self.options.shader_model.filter(|&asked| asked < model) {
            let text = format!("{feature} needs shader model {model}, and the target is {asked}");
            self.fail(text, Some(format!("ask for shader model {model} or later")));
        }
    }

    #[inline]
    fn ty(&self, operand: Operand) -> Type {
        self.module[operand.value()].ty
    }
}

trait Piece {
    fn put(self, printer: &mut Printer);
}

impl Piece for &str {
    #[inline]
    fn put(self, printer: &mut Printer) {
        printer.out.push_str(self);
    }
}

impl Piece for std::fmt::Arguments<'_> {
    fn put(self, printer: &mut Printer) {
        _ = printer.out.write_fmt(self);
    }
}

impl Piece for u32 {
    fn put(self, printer: &mut Printer) {
        if self >= 10 {
            (self / 10).put(printer);
        }
        printer.out.push(char::from(b'0' + (self % 10) as u8));
    }
}

impl Piece for Id {
    #[inline]
    fn put(self, printer: &mut Printer) {
        match self.as_temporary() {
            _ if printer.out.len() > printer.room => printer.fail_for_length(),
            Some(number) => put!(printer, "_", number),
            None => printer.out.push_str(printer.b.names.text(self)),
        }
    }
}

impl Piece for Type {
    #[inline]
    fn put(self, printer: &mut Printer) {
        printer.type_name(self);
    }
}

/// An expression that needs no parentheses: an argument, an index or the right side of an assignment.
impl Piece for Operand {
    #[inline]
    fn put(self, printer: &mut Printer) {
        printer.expression(self.value());
    }
}

/// An expression, in parentheses unless it binds at least this tightly.
impl Piece for (Operand, Precedence) {
    #[inline]
    fn put(self, printer: &mut Printer) {
        printer.at_least(self.1, |printer| printer.expression(self.0.value()));
    }
}
