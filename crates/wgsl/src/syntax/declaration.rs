//! Parses the declarations of a module (§6.2.10, §7.4, §11.1).

use halfshade_ir::List;

use super::attribute::Site;
use super::parser::Parser;
use super::{Behaviors, Binding, Declaration, Kind, NodeKind, TokenId};
use crate::Result;

const MAX_MEMBERS: usize = 16_383;
const MAX_PARAMETERS: usize = 255;

impl Parser<'_> {
    pub fn module(&mut self) -> Result {
        self.directives()?;
        let filters = self.filters;
        while self.peek() != Kind::End {
            if self.eat(Kind::Semicolon) {
                continue;
            }
            let (nodes, uses) = (self.syntax.nodes.len(), self.syntax.uses.len());
            let token = self.declaration()?;
            self.filters = filters;
            let syntax = &mut *self.syntax;
            let (nodes, uses) = (List::since(nodes, &syntax.nodes), List::since(uses, &syntax.uses));
            syntax.declarations.push(Declaration { token, nodes, uses });
            if syntax.token(token).kind == Kind::Identifier {
                let symbol = syntax.token(token).symbol();
                if let Some(earlier) = syntax.declaration_of(symbol) {
                    return Err(self.redeclared(token, self.syntax.declarations[earlier as usize].token));
                }
                syntax.resolutions[symbol.index()].declaration = syntax.declarations.len() as u32;
            }
        }
        Ok(())
    }

    /// Returns the token of its name.
    fn declaration(&mut self) -> Result<TokenId> {
        if self.peek() == Kind::At {
            let list = self.attribute_list()?;
            let site = match self.peek() {
                Kind::Var => Site::Variable,
                Kind::Override => Site::Override,
                Kind::Fn => Site::Function,
                Kind::Const | Kind::Alias | Kind::Struct | Kind::ConstAssert => Site::Other,
                _ => return Err(self.unexpected("a declaration")),
            };
            self.place(list, site)?;
        }
        let name = match self.peek() {
            Kind::Fn => return self.function(),
            Kind::Struct => return self.structure(),
            Kind::Var => self.binding(Binding::Var)?,
            Kind::Const => self.binding(Binding::Const)?,
            Kind::Override => self.binding(Binding::Override)?,
            Kind::ConstAssert => self.const_assert()?,
            Kind::Alias => {
                self.advance();
                let name = self.expect(Kind::Identifier, "a name")?;
                self.expect(Kind::Equal, "`=`")?;
                self.type_specifier()?;
                self.push(NodeKind::Alias, name);
                name
            }
            Kind::Let => {
                return Err(self.syntax.error_with_hint(self.at, "`let` is only allowed in functions", "use `const`"));
            }
            Kind::Enable | Kind::Requires | Kind::Diagnostic => {
                return Err(self.syntax.error(self.at, "a directive must come before all declarations"));
            }
            _ => return Err(self.unexpected("a declaration")),
        };
        self.expect(Kind::Semicolon, "`;`").map(|_| name)
    }

    pub fn const_assert(&mut self) -> Result<TokenId> {
        let token = self.advance();
        self.value()?;
        self.push(NodeKind::ConstAssert, token);
        Ok(token)
    }

    /// A variable or value declaration, from its keyword on. Returns the token of its name.
    pub fn binding(&mut self, binding: Binding) -> Result<TokenId> {
        self.advance();
        let templates = if binding == Binding::Var { self.template_list()? } else { 0 };
        let name = self.expect(Kind::Identifier, "a name")?;
        let typed = self.eat(Kind::Colon);
        if typed {
            self.type_specifier()?;
        }
        let initialized = self.eat(Kind::Equal);
        if initialized {
            self.value()?;
        } else if matches!(binding, Binding::Const | Binding::Let) {
            return Err(self.unexpected("`=` and an initializer"));
        } else if !typed {
            return Err(self.unexpected("`:` and a type, or `=` and an initializer"));
        }
        self.push(NodeKind::Declare { binding, templates, typed, initialized }, name);
        Ok(name)
    }

    /// `attributes name : type`. Returns the token of the name.
    fn typed_name(&mut self, site: Site, kind: NodeKind) -> Result<TokenId> {
        self.attributes(site)?;
        let name = self.expect(Kind::Identifier, "a name")?;
        self.expect(Kind::Colon, "`:`")?;
        self.type_specifier()?;
        self.push(kind, name);
        Ok(name)
    }

    fn structure(&mut self) -> Result<TokenId> {
        self.advance();
        let name = self.expect(Kind::Identifier, "a name")?;
        self.expect(Kind::BraceLeft, "`{`")?;
        let member = |parser: &mut Self| parser.typed_name(Site::Member, NodeKind::StructMember).map(drop);
        let count = self.list(Kind::BraceRight, "`,` or `}`", member)?;
        if count == 0 {
            return Err(self.syntax.error(name, "a struct needs at least one member"));
        }
        self.within(count, MAX_MEMBERS, name, "members in a struct")?;
        self.push(NodeKind::Struct, name);
        Ok(name)
    }

    fn function(&mut self) -> Result<TokenId> {
        self.advance();
        let name = self.expect(Kind::Identifier, "a name")?;
        self.push(NodeKind::Function, name);
        self.expect(Kind::ParenLeft, "`(`")?;
        self.syntax.scratch.parameters.clear();
        let count = self.list(Kind::ParenRight, "`,` or `)`", |parser| {
            let parameter = parser.typed_name(Site::Signature, NodeKind::Parameter)?;
            parser.syntax.scratch.parameters.push(parameter);
            Ok(())
        })?;
        self.within(count, MAX_PARAMETERS, name, "parameters")?;
        let has_result = self.eat(Kind::Arrow);
        if has_result {
            self.attributes(Site::Signature)?;
            let token = self.at;
            self.type_specifier()?;
            self.push(NodeKind::Result, token);
        }
        self.push(NodeKind::Body, name);
        // The parameters are in scope in the body only, and share its scope.
        self.local_count = 0;
        let outer = self.open_scope();
        (0..count).try_for_each(|index| self.declare_local(self.syntax.scratch.parameters[index]))?;
        self.open_brace()?;
        let behaviors = self.statements()?;
        let end = self.close_brace()?;
        self.close_scope(outer);
        if has_result && behaviors.contains(Behaviors::NEXT) {
            let message = format!("`{}` can reach its end without returning a value", self.syntax.text(name));
            return Err(self.syntax.error(end, message));
        }
        self.push(NodeKind::EndFunction, end);
        Ok(name)
    }
}
