//! Moves values between their logical types and the types that they have in laid-out memory.

use halfshade_ir::spv::{Decoration, Op};
use halfshade_ir::{Operand, Scalar, SpirvVersion, Type, TypeKind, Value};

use crate::composites::Time;
use crate::context::{Context, IDS, Id};
use crate::memory::Place;
use crate::types::Form;

/// The longest array of simple elements that is copied without a loop.
const UNROLLED: i128 = 16;

/// How a value gets from one form to the other.
enum Route {
    Direct,
    /// Between Booleans and the integers that stand for them.
    Booleans,
    CopyLogical,
    Parts(u32),
    /// Element by element through a variable, up to this length.
    Loop(Value),
}

impl Context<'_> {
    #[inline(always)]
    fn route(&mut self, place: Place) -> Route {
        match place.ty.scalar() {
            _ if place.form == Form::LOGICAL => Route::Direct,
            Some(Scalar::Bool) => Route::Booleans,
            Some(_) => Route::Direct,
            None => self.composite_route(place.ty),
        }
    }

    #[inline(never)]
    fn composite_route(&mut self, ty: Type) -> Route {
        let module = self.module;
        let contents = module.types.contents(ty);
        if contents.runtime_array {
            self.fail("an array without a size cannot be copied as a whole");
        }
        // Nested structs multiply, so this is where a module can outgrow its source.
        if !self.within(IDS, self.next_id as usize) || self.error.is_some() {
            return Route::Direct;
        }
        let has_booleans = contents.scalars.has(Scalar::Bool);
        match module.types.kind(ty) {
            TypeKind::LongVector { .. } if has_booleans => Route::Booleans,
            TypeKind::Array { .. } | TypeKind::Struct(_) if !has_booleans && !self.before(SpirvVersion::V1_4) => {
                Route::CopyLogical
            }
            TypeKind::Struct(id) => Route::Parts(module.types.members(id).len() as u32),
            TypeKind::Array { length: Some(length), .. } => match module.integer(length) {
                Some(count) if count <= UNROLLED && contents.depth <= 2 => Route::Parts(count as u32),
                _ => Route::Loop(length),
            },
            _ => Route::Direct,
        }
    }

    #[inline]
    pub fn load_logical(&mut self, place: Place, access: &[Operand]) -> Id {
        match self.route(place) {
            Route::Direct => self.load(place, access),
            route => self.load_converted(place, route, access),
        }
    }

    #[inline]
    pub fn store_logical(&mut self, place: Place, object: Id, access: &[Operand]) {
        match self.route(place) {
            Route::Direct => self.store(place, object, access),
            route => self.store_converted(place, route, object, access),
        }
    }

    fn load_converted(&mut self, place: Place, route: Route, access: &[Operand]) -> Id {
        let ty = self.ty(place.ty);
        match route {
            Route::Direct => self.load(place, access),
            Route::Booleans => {
                let operands = [self.load(place, access), self.stored_boolean(place, false)];
                self.compute(Op::INotEqual, ty, &operands)
            }
            Route::CopyLogical => {
                let stored = self.load(place, access);
                self.compute(Op::CopyLogical, ty, &[stored])
            }
            Route::Parts(count) => {
                let base = self.b.parts.len();
                for index in 0..count {
                    let part = self.constant_part(place, index);
                    let part = self.load_logical(part, access);
                    self.b.parts.push(part);
                }
                let id = self.fresh();
                let start = self.open_result(ty, id);
                self.b.code.extend(self.b.parts.drain(base..));
                self.close(Op::CompositeConstruct, start);
                id
            }
            Route::Loop(length) => {
                let copy = self.array_variable(place.ty);
                self.copy_elements(length, (place, access), (copy, &[]));
                self.load(copy, &[])
            }
        }
    }

    fn store_converted(&mut self, place: Place, route: Route, object: Id, access: &[Operand]) {
        let ty = self.fork(place.ty, place.form);
        let stored = match route {
            Route::Direct => object,
            Route::Booleans => {
                let operands = [object, self.stored_boolean(place, true), self.stored_boolean(place, false)];
                self.compute(Op::Select, ty, &operands)
            }
            Route::CopyLogical => self.compute(Op::CopyLogical, ty, &[object]),
            Route::Parts(count) => {
                for index in 0..count {
                    let part = self.constant_part(place, index);
                    let ty = self.ty(part.ty);
                    let value = self.compute(Op::CompositeExtract, ty, &[object, index]);
                    self.store_logical(part, value, access);
                }
                return;
            }
            Route::Loop(length) => {
                let copy = self.array_variable(place.ty);
                self.store(copy, object, &[]);
                return self.copy_elements(length, (copy, &[]), (place, access));
            }
        };
        self.store(place, stored, access);
    }

    /// What a place of Booleans holds when all have this value.
    fn stored_boolean(&mut self, place: Place, value: bool) -> Id {
        let (ty, word) = (self.fork(place.ty, place.form), self.unsigned(Scalar::U32, value.into()));
        self.fill(Time::Constant, ty, place.ty, word)
    }

    fn array_variable(&mut self, ty: Type) -> Place {
        let place = self.temporary(ty);
        if self.module.types.holds_references(ty) {
            self.decorate(place.id, Decoration::AliasedPointer, &[]);
        }
        place
    }

    fn constant_part(&mut self, place: Place, index: u32) -> Place {
        let id = self.unsigned(Scalar::U32, index.into());
        self.part(place, id, Some(index))
    }

    fn part(&mut self, mut place: Place, index: Id, known: Option<u32>) -> Place {
        let whole = place;
        self.descend(&mut place, known);
        place.id = if whole.form.is_in_heap() {
            let [ty, base_type] = self.heap_chain_types(whole, None);
            self.compute(Op::UntypedAccessChainKHR, ty, &[base_type, whole.id, index])
        } else {
            let ty = self.pointer_to(place.class, place.ty, place.form);
            self.compute(Op::AccessChain, ty, &[whole.id, index])
        };
        if place.non_uniform {
            self.decorate(place.id, Decoration::NonUniform, &[]);
        }
        place
    }

    /// A loop that copies an array between two places, each with its memory-access operands.
    fn copy_elements(&mut self, length: Value, from: (Place, &[Operand]), to: (Place, &[Operand])) {
        let counter = self.temporary(self.module[length].ty);
        let scalar = counter.ty.scalar().unwrap_or(Scalar::U32);
        let (zero, one, length) = (self.unsigned(scalar, 0), self.unsigned(scalar, 1), self.id(length));
        let (integer, boolean) = (self.ty(counter.ty), self.ty(Type::BOOL));
        self.store(counter, zero, &[]);
        self.begin_loop(&[], &[]);
        let index = self.load(counter, &[]);
        let inside = self.compute(Op::ULessThan, boolean, &[index, length]);
        self.leave_unless(inside);
        let (source, target) = (self.part(from.0, index, None), self.part(to.0, index, None));
        let element = self.load_logical(source, from.1);
        self.store_logical(target, element, to.1);
        self.begin_continuing();
        let next = self.compute(Op::IAdd, integer, &[index, one]);
        self.store(counter, next, &[]);
        self.end_loop(None);
    }
}
