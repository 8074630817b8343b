//! Zeroes the workgroup memory of a compute shader when it starts (§7.3). The invocations share the long arrays.

use halfshade_ir::spv::{BuiltIn, Op, StorageClass};
use halfshade_ir::{Type, Value};

use super::Checker;
use crate::Result;
use crate::builtins::SHARED_MEMORY;

impl Checker {
    pub(super) fn zero_workgroup_memory(&mut self, size: Value) -> Result {
        let variables = self.entry.accessed.iter().filter_map(|&accessed| self.globals[accessed as usize].variable);
        let variables: Vec<_> =
            variables.filter(|&one| self.ir[one].class() == Some(StorageClass::Workgroup)).collect();
        if variables.is_empty() {
            return Ok(());
        }
        let invocation = self.load_built_in(BuiltIn::LocalInvocationIndex, Type::U32, Err("local_invocation_index"));
        let [x, y, z] = [0, 1, 2].map(|axis| self.ir.extract(size, axis));
        let area = self.op(Op::IMul, Type::U32, [x, y]);
        let invocations = self.op(Op::IMul, Type::U32, [area, z]);
        // Each is a variable and the index of a member, if it is a struct.
        let mut parts = Vec::new();
        for variable in variables {
            let before = parts.len();
            match self.ir.types.as_struct(self.ir[variable].ty).map(|id| self.ir.types.members(id).len() as u32) {
                Some(count) => parts.extend((0..count).map(|member| (variable, Some(member)))),
                None => parts.push((variable, None)),
            }
            self.budget.extra_size += parts.len() - before;
            self.check_budget()?;
        }
        let type_of = |this: &Self, (variable, member): (Value, Option<u32>)| {
            member.and_then(|member| this.ir.types.part(this.ir[variable].ty, member)).unwrap_or(this.ir[variable].ty)
        };
        let is_array = |this: &Self, part| this.ir.types.as_array(type_of(this, part)).is_some();
        let others: Vec<_> = parts.extract_if(.., |part| !is_array(self, *part)).collect();
        if !others.is_empty() {
            let zero = self.ir.u32(0);
            let is_first = self.op(Op::IEqual, Type::BOOL, [invocation, zero]);
            self.begin_if(is_first);
            for part in others {
                let ty = type_of(self, part);
                let (pointer, zero) = (self.member_pointer(part, ty), self.zero(ty));
                self.store_value(pointer, zero);
                self.check_budget()?;
            }
            self.marker(Op::EndIf);
        }
        for part in parts {
            let ty = type_of(self, part);
            let pointer = self.member_pointer(part, ty);
            self.zero_array(pointer, invocation, invocations);
            self.check_budget()?;
        }
        self.barrier(SHARED_MEMORY);
        Ok(())
    }

    fn member_pointer(&mut self, (variable, member): (Value, Option<u32>), ty: Type) -> Value {
        let Some(member) = member.map(|member| self.ir.u32(member)) else { return variable };
        self.ir.pointer(Op::AccessChain, StorageClass::Workgroup, ty, &[variable.into(), member.into()])
    }

    /// One loop runs over the elements of all dimensions.
    fn zero_array(&mut self, array: Value, invocation: Value, invocations: Value) {
        let (mut element, mut lengths) = (self.ir[array].ty, Vec::new());
        while let Some((inner, Some(length))) = self.ir.types.as_array(element) {
            lengths.push(length);
            element = inner;
        }
        let total =
            lengths[1..].iter().fold(lengths[0], |product, &length| self.op(Op::IMul, Type::U32, [product, length]));
        let zero = self.zero(element);
        self.ir.counted_loop([invocation, total, invocations], |ir, mut index| {
            let mut operands = Vec::new();
            for &length in lengths[1..].iter().rev() {
                operands.push(ir.binary(Op::UMod, Type::U32, index, length).into());
                index = ir.binary(Op::UDiv, Type::U32, index, length);
            }
            operands.extend([index, array].map(halfshade_ir::Operand::from));
            operands.reverse();
            let pointer = ir.pointer(Op::AccessChain, StorageClass::Workgroup, element, &operands);
            ir.effect(Op::Store, &[pointer.into(), zero.into()]);
        });
    }
}
