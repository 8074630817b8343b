//! The loops that lowerings build.

use crate::spv::Op;
use crate::{Builder, Type, Value};

impl Builder {
    /// Appends `for (i = start; i < end; i += step) body(i)`, over `U32` values.
    pub fn counted_loop<T>(
        &mut self,
        [start, end, step]: [Value; 3],
        body: impl FnOnce(&mut Builder, Value) -> T,
    ) -> T {
        let counter = self.local_variable(Type::U32);
        self.set_name(counter, "i");
        self.effect(Op::Store, &[counter.into(), start.into()]);
        self.effect(Op::Loop, &[]);
        let index = self.emit(Op::Load, Type::U32, &[counter.into()]);
        let inside = self.binary(Op::ULessThan, Type::BOOL, index, end);
        self.effect(Op::While, &[inside.into()]);
        let index = self.emit(Op::Load, Type::U32, &[counter.into()]);
        let result = body(self, index);
        self.effect(Op::Continuing, &[]);
        let index = self.emit(Op::Load, Type::U32, &[counter.into()]);
        let next = self.binary(Op::IAdd, Type::U32, index, step);
        self.effect(Op::Store, &[counter.into(), next.into()]);
        self.effect(Op::EndLoop, &[]);
        result
    }
}
