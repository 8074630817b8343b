//! Pipeline-overridable constants (§7.2.2).
//!
//! An override is a constant if the options give its value, and else a specialization constant. One whose initializer
//! depends on another specialization constant follows that one: as a specialization expression where SPIR-V has the
//! operations, or else as a private variable that the entry point sets first.

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::spv::{Decoration, Op, StorageClass};
use halfshade_ir::{Map, Scalar, Type, Value};

use super::expression::{Phase, Val};
use super::types::{Ty, scalar_name};
use super::{Checker, Entity};
use crate::syntax::TokenId;
use crate::{Options, Result};

struct Override {
    token: TokenId,
    id: Option<u32>,
    constant: Option<Value>,
}

#[derive(Default)]
pub struct Overrides {
    list: Vec<Override>,
    ids: Map<u32, TokenId>,
    /// The code that computes what cannot be a constant, and the function that gets it.
    code: Vec<Value>,
    function: Option<Value>,
}

impl Overrides {
    pub fn clear(&mut self) {
        self.list.clear();
        self.ids.clear();
        self.code.clear();
        self.function = None;
    }
}

fn is_key(key: &str, name: &str, id: Option<u32>) -> bool {
    key == name || (id.is_some() && key.parse().ok() == id)
}

impl Checker {
    pub(super) fn declare_override(
        &mut self,
        ty: Ty,
        initializer: Option<Val>,
        token: TokenId,
        options: &Options,
    ) -> Result {
        let Some(scalar) = ty.scalar().filter(|_| ty.ir.is_scalar()) else {
            return Err(self.error(token, format!("an `override` must be a scalar, not `{}`", self.type_name(ty))));
        };
        let id = std::mem::take(&mut self.attributes).id;
        if let Some((id, earlier)) = id.and_then(|id| Some((id, self.overrides.ids.insert(id, token)?))) {
            return Err(self.syntax.error_with_note(
                token,
                format!("two overrides have `@id({id})`"),
                earlier,
                "this is the other",
            ));
        }
        let given = options.overrides.iter().rfind(|(key, _)| is_key(key, self.syntax.text(token), id));
        let mut constant = None;
        let value = match (given, initializer) {
            (Some((_, text)), _) => {
                self.global().pipeline_error = None;
                self.given_value(scalar, text, token)?
            }
            (None, Some(val)) if !self.ir[val.value].is_constant() => val.value,
            (None, _) => {
                // Without an initializer the host must set it. One keeps any size that depends on it valid meanwhile.
                let default = initializer.map_or_else(|| self.ir.number(scalar, 1.0), |val| val.value);
                let bits = self.ir.bits(default).unwrap_or(0);
                let value = self.ir.specialization_constant(scalar, bits);
                self.set_name(value, token);
                *constant.insert(value)
            }
        };
        if id.is_some() && given.is_none() && constant.is_none() {
            let message = "this override is computed from others, so its `@id` is not a specialization constant";
            let hint = "to set it, give its value when compiling, as with `--override`";
            crate::warn(&mut self.diagnostics, || {
                Diagnostic::warning(self.syntax.span(token), message).with_hint(hint)
            });
        }
        self.overrides.list.push(Override { token, id, constant });
        self.global().entity = if self.ir[value].is_static() {
            Entity::Expr(Val { ty, value, phase: Phase::Override, token }.into())
        } else {
            let variable = self.ir.global_variable(StorageClass::Private, ty.ir, None);
            self.set_name(variable, token);
            self.initialize_at_start(variable, value);
            Entity::Computed(ty, variable)
        };
        Ok(())
    }

    fn given_value(&mut self, scalar: Scalar, text: &str, token: TokenId) -> Result<Value> {
        let bits = scalar.parse(text).filter(|&bits| !scalar.is_float() || scalar.decode(bits).is_finite());
        let (name, ty) = (self.syntax.text(token), scalar_name(scalar));
        let bits =
            bits.ok_or_else(|| self.error(token, format!("`{text}`, given for `{name}`, is not a value of `{ty}`")))?;
        Ok(self.ir.constant(scalar, bits))
    }

    /// Has the declaration's code run, and its value stored, before any entry point that uses it.
    pub(super) fn initialize_at_start(&mut self, variable: Value, value: Value) {
        self.store_value(variable, value);
        self.overrides.code.append(&mut self.ir.code);
        self.global().needs_initializer = true;
    }

    pub(super) fn call_initializer(&mut self) {
        let function = *self.overrides.function.get_or_insert_with(|| self.ir.declare_function(Type::VOID));
        self.ir.emit(Op::FunctionCall, Type::VOID, &[function.into()]);
    }

    /// A size, as a `u32` constant or specialization constant that is at least 1 unless it is specialized.
    pub(super) fn positive(&mut self, val: Val, what: &str) -> Result<Value> {
        if val.phase == Phase::Runtime {
            return Err(self.error(val.token, format!("{what} must be a const-expression or an override-expression")));
        }
        match self.ir.default_integer(val.value) {
            Some(1..) => return Ok(self.unsigned(val.value)),
            Some(number) if val.phase == Phase::Const => {
                return Err(self.error(val.token, format!("{what} must be positive, not {number}")));
            }
            Some(number) => self.refuse(
                val.phase,
                val.token,
                format!("{what} must be positive, but the overrides make it {number}"),
            )?,
            None => self.refuse_unspecializable(val, what)?,
        }
        Ok(self.ir.u32(1))
    }

    pub(super) fn refuse_unspecializable(&mut self, val: Val, what: &str) -> Result {
        let message =
            format!("{what} cannot be left to specialization here; give its overrides values, as with `--override`");
        self.refuse(Phase::Override, val.token, message)
    }

    /// Overrides without `@id` take the lowest free ones, in the order of the source, whether they are used or not.
    pub(super) fn finish_overrides(&mut self, options: &Options) -> Result {
        let Overrides { list, ids, code, function } = &mut self.overrides;
        for (key, _) in options.overrides {
            if !list.iter().any(|one| is_key(key, self.syntax.text(one.token), one.id)) {
                return Err(Diagnostic::error(None, format!("the shader has no override `{key}`")).into());
            }
        }
        list.sort_unstable_by_key(|one| one.token);
        let mut free = (0..).filter(|id| !ids.contains_key(id));
        for one in list {
            if let Some((id, constant)) = one.id.or_else(|| free.next()).zip(one.constant) {
                self.ir.decorate(constant, Decoration::SpecId, &[id]);
            }
        }
        if let Some(function) = *function {
            self.ir.set_name(function, "apply_overrides");
            self.ir.set_body(function, code);
        }
        Ok(())
    }
}
