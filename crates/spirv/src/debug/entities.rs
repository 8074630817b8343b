//! Describes functions, lexical blocks and variables.

use halfshade_ir::debug::{Declaration, Local, Tables};
use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::{Scalar, ScalarSet, Type, Value};

use super::{DEFINITION, Info, LOCAL, PUBLIC};
use crate::context::{Context, Id};

const COMPILER: &str = concat!("halfshade ", env!("CARGO_PKG_VERSION"));
/// The types that need no capability.
const UNIVERSAL: ScalarSet = ScalarSet::of(&[Scalar::Bool, Scalar::I32, Scalar::U32, Scalar::F32]);

impl Context<'_> {
    /// The operands that a function and a global variable start with, from Name to Linkage Name.
    fn global_head(&mut self, declaration: Declaration, ty: Id) -> [Id; 7] {
        let name = self.string(self.module.text(declaration.name));
        let [source, line, column] = self.position(declaration.position);
        [name, ty, source, line, column, self.b.debug.unit, name]
    }

    pub(super) fn describe_function(&mut self, tables: &Tables, function: Value, parameters: &[Value]) -> Id {
        let (module, flags) = (self.module, self.number(PUBLIC));
        let mut signature = vec![flags];
        signature.extend([function].iter().chain(parameters).map(|&one| self.describe_type(tables, module[one].ty)));
        let ty = self.describe_once(Info::TypeFunction, &signature);
        let declaration = tables.functions.get(&function).copied().unwrap_or_default();
        let (head, line) = (self.global_head(declaration, ty), self.number(declaration.position.line));
        let id = self.describe(Info::Function, &[&head[..], &[flags, line]].concat());
        if module.entry_points.iter().any(|entry| entry.function == function) {
            let arguments: Vec<_> = tables.settings.iter().map(|setting| format!("--{setting}")).collect();
            let operands = [id, self.b.debug.unit, self.string(COMPILER), self.string(&arguments.join(" "))];
            self.describe(Info::EntryPoint, &operands);
        }
        id
    }

    /// A lexical block, or the function being written.
    pub(super) fn scope(&mut self, tables: &Tables, scope: Option<u32>) -> Id {
        let Some(index) = scope else { return self.b.debug.cursor.function };
        if let Some(&id) = self.b.debug.scopes.get(&index) {
            return id;
        }
        let site = tables.scopes[index as usize];
        let parent = self.nested(|this| this.scope(tables, site.scope));
        let [source, line, column] = self.position(site.position);
        let id = self.describe(Info::LexicalBlock, &[source, line, column, parent]);
        self.b.debug.scopes.insert(index, id);
        id
    }

    /// Whether a value can be named without asking more of the device than the code does.
    fn is_free(&mut self, value: Value) -> bool {
        let contents = self.module.types.contents(self.module[value].ty);
        let is_plain = !(contents.opaque || contents.reference || contents.cooperative);
        self.slot(value).id != 0 || (is_plain && contents.scalars.without(UNIVERSAL).is_empty())
    }

    pub(super) fn describe_local(&mut self, tables: &Tables, local: Local, value: Value) {
        let instruction = &self.module[value];
        // Naming a value of a small type is a use that needs its arithmetic, which a debugger must not add.
        let is_limited = !self.module.types.contents(instruction.ty).scalars.and(self.b.needs.limited).is_empty();
        if (instruction.is_static() && !self.is_free(value)) || (is_limited && instruction.class().is_none()) {
            return;
        }
        let (name, ty) = (self.string(self.module.text(local.name)), self.describe_type(tables, instruction.ty));
        let [source, line, column] = self.position(local.site.position);
        let mut operands =
            vec![name, ty, source, line, column, self.scope(tables, local.site.scope), self.number(LOCAL)];
        operands.extend(local.parameter.map(|number| self.number(number)));
        let variable = self.describe(Info::LocalVariable, &operands);
        let operands = [variable, self.id(value), self.describe_once(Info::Expression, &[])];
        self.remark(if instruction.class().is_some() { Info::Declare } else { Info::Value }, &operands);
    }

    /// Describes the variables that the module has, and the constants.
    pub(super) fn describe_globals(&mut self, tables: &Tables) {
        for &(value, declaration) in &tables.globals {
            let instruction = &self.module[value];
            // `DebugGlobalVariable` cannot name a replicated composite.
            let may_replicate =
                self.module.replicated_composites || self.module.types.contents(instruction.ty).cooperative;
            let is_present = match instruction.op {
                // A descriptor heap has no type.
                _ if instruction.ty == Type::VOID => false,
                Op::Variable => self.slot(value).id != 0 && instruction.class() != Some(StorageClass::Function),
                _ => (instruction.ty.is_scalar() || !may_replicate) && self.is_free(value),
            };
            if is_present {
                let ty = self.describe_type(tables, instruction.ty);
                let (head, tail) = (self.global_head(declaration, ty), [self.id(value), self.number(DEFINITION)]);
                self.describe(Info::GlobalVariable, &[&head[..], &tail].concat());
            }
        }
    }
}
