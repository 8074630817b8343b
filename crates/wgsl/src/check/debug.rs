//! Records where statements and names are in the source, if debug information is asked for.

use halfshade_ir::debug::{DebugInfo, Declaration, Local, Position, Site, Tables};
use halfshade_ir::spv::Op;
use halfshade_ir::{Module, Operand, StructId, Type, TypeKind, Value};

use super::Checker;
use super::types::numeric_name;
use crate::syntax::TokenId;

fn spell(module: &Module, ty: Type) -> String {
    match module.types.kind(ty) {
        TypeKind::Array { element, length } => {
            let length = length.and_then(|length| module.default_integer(length));
            format!("array<{}{}>", spell(module, element), length.map_or(String::new(), |count| format!(", {count}")))
        }
        TypeKind::Struct(id) => module.text(module.types.get_struct(id).name).into(),
        TypeKind::Image(_) | TypeKind::SampledImage(_) => "texture".into(),
        TypeKind::Sampler { comparison: true } => "sampler_comparison".into(),
        TypeKind::Sampler { .. } => "sampler".into(),
        _ => numeric_name(ty),
    }
}

impl Checker {
    pub(super) fn begin_recording(&mut self, level: DebugInfo) {
        self.ir.debug = (level != DebugInfo::None).then(|| Box::new(Tables::new(level, &self.syntax.sources, spell)));
    }

    /// Runs a routine with the position of a token, if debug information is asked for.
    #[inline]
    fn record(&mut self, token: TokenId, routine: impl FnOnce(&mut Checker, &mut Tables, Position)) {
        if let Some(mut tables) = self.ir.debug.take() {
            let position = tables.position(&self.syntax.sources, self.syntax.span(token));
            routine(self, &mut tables, position);
            self.ir.debug = Some(tables);
        }
    }

    /// Says that the code that follows comes from the line of a token.
    pub(super) fn locate(&mut self, token: TokenId) {
        self.record(token, |checker, tables, position| {
            checker.ir.effect(Op::Locate, &[Operand::literal(tables.sites.len() as u32)]);
            tables.sites.push(Site { position, scope: None });
        });
    }

    /// A function or a module-scope variable.
    pub(super) fn record_global(&mut self, value: Value, token: TokenId) {
        self.record(token, |checker, tables, position| {
            let declaration = Declaration { name: checker.ir.add_name(checker.syntax.text(token)), position };
            match checker.ir[value].op {
                Op::Function => _ = tables.functions.insert(value, declaration),
                _ => tables.globals.push((value, declaration)),
            }
        });
    }

    /// A variable, a `let` or, with its number from 1, a parameter.
    pub(super) fn record_local(&mut self, value: Value, token: TokenId, parameter: Option<u32>) {
        self.record(token, |checker, tables, position| {
            let name = checker.ir.add_name(checker.syntax.text(token));
            checker.budget.add_name(checker.syntax.text(token));
            checker.ir.effect(Op::Declare, &[Operand::literal(tables.locals.len() as u32), value.into()]);
            tables.locals.push(Local { name, site: Site { position, scope: None }, parameter });
        });
    }

    /// The struct whose members are pending.
    pub(super) fn record_struct(&mut self, id: StructId, token: TokenId) {
        self.record(token, |checker, tables, position| {
            let spans = checker.types.pending.iter().map(|member| checker.syntax.span(member.0.token));
            let members = spans.map(|span| tables.position(&checker.syntax.sources, span));
            let positions = [position].into_iter().chain(members).collect();
            tables.structs.insert(id, positions);
        });
    }
}
