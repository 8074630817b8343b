//! What a name means: a word of the language, or a declaration in some scope. Both are found by indexing.

use halfshade_ir::{List, Type, TypeKind};

use super::{FunctionId, Parser, TokenId, VariableId};
use crate::symbol::Symbol;
use crate::table::gate::Gate;
use crate::table::keyword::{Keyword, KeywordRow};
use crate::table::{self, Row, type_name};
use crate::token::Kind;

/// What the language makes of a name, under the shader's version and extensions.
#[derive(Clone, Copy)]
pub enum Word {
    /// An identifier, which may name a built-in function or variable.
    Name,
    Keyword(&'static KeywordRow),
    Numeric(Type),
    /// A sampler, texture or image type.
    Image,
}

/// What the tables say about a name. It is looked up on first sight, and kept from one compilation to the next.
#[derive(Clone, Copy, Default)]
enum Entry {
    #[default]
    Unseen,
    Name,
    Keyword(&'static KeywordRow),
    Numeric(Type, &'static Gate),
    Image(&'static Gate),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Binding {
    #[default]
    None,
    Variable(VariableId),
    /// A member of a block that has no instance name.
    Member(VariableId, u16),
    /// A struct or a buffer reference.
    Type(Type),
    /// The latest of its overloads.
    Function(FunctionId),
    /// The name of an interface block, which nothing else may use.
    Block,
    /// A name whose faulty declaration or use has been reported.
    Poisoned,
}

#[derive(Clone, Copy, Default)]
struct Meaning {
    entry: Entry,
    /// Its layout qualifiers, variables and functions, in [`Names::rows`].
    rows: List,
    binding: Binding,
    depth: u16,
}

#[derive(Default)]
pub struct Names {
    meanings: Vec<Meaning>,
    rows: Vec<Row>,
    /// What each binding in an open scope hides.
    hidden: Vec<(Symbol, Binding, u16)>,
    /// The names that are bound in the global scope.
    globals: Vec<Symbol>,
    /// Where each open local scope starts in `hidden`.
    scopes: Vec<usize>,
}

impl Names {
    /// Makes room for the symbols below `count`.
    pub fn cover(&mut self, count: usize) {
        self.meanings.resize(count.max(self.meanings.len()), Meaning::default());
    }

    pub fn unbind_all(&mut self) {
        while !self.is_global() {
            self.close();
        }
        self.retain_globals(|_, _| false);
    }

    /// Unbinds the global names that `keep` does not ask for.
    #[inline]
    pub(super) fn retain_globals(&mut self, mut keep: impl FnMut(Symbol, Binding) -> bool) {
        self.globals.retain(|&symbol| {
            let binding = &mut self.meanings[symbol.index()].binding;
            let is_kept = keep(symbol, *binding);
            if !is_kept {
                *binding = Binding::None;
            }
            is_kept
        });
    }

    pub fn is_global(&self) -> bool {
        self.scopes.is_empty()
    }

    pub fn depth(&self) -> usize {
        self.scopes.len()
    }

    pub(super) fn open(&mut self) {
        self.scopes.push(self.hidden.len());
    }

    pub(super) fn close(&mut self) {
        let start = self.scopes.pop().unwrap_or(0);
        for (symbol, binding, depth) in self.hidden.drain(start..).rev() {
            let meaning = &mut self.meanings[symbol.index()];
            (meaning.binding, meaning.depth) = (binding, depth);
        }
    }

    #[inline]
    pub fn binding(&self, symbol: Symbol) -> Binding {
        self.meanings[symbol.index()].binding
    }

    /// What the innermost scope itself binds to a name.
    pub fn binding_here(&self, symbol: Symbol) -> Binding {
        let meaning = &self.meanings[symbol.index()];
        if usize::from(meaning.depth) == self.depth() { meaning.binding } else { Binding::None }
    }

    pub fn bind(&mut self, symbol: Symbol, binding: Binding) {
        if self.is_global() {
            return self.bind_globally(symbol, binding);
        }
        let depth = self.depth() as u16;
        let meaning = &mut self.meanings[symbol.index()];
        self.hidden.push((symbol, meaning.binding, meaning.depth));
        (meaning.binding, meaning.depth) = (binding, depth);
    }

    /// Binds a name that no local scope binds, such as a built-in's.
    pub fn bind_globally(&mut self, symbol: Symbol, binding: Binding) {
        self.cover(symbol.index() + 1);
        self.globals.push(symbol);
        let meaning = &mut self.meanings[symbol.index()];
        (meaning.binding, meaning.depth) = (binding, 0);
    }

    #[inline]
    pub fn row(&self, index: usize) -> Row {
        self.rows[index]
    }

    #[cold]
    fn look_up(&mut self, symbol: Symbol, name: &str) {
        let start = self.rows.len();
        let mut entry = Entry::Name;
        for row in table::rows(name) {
            match row {
                Row::Keyword(row) => entry = Entry::Keyword(row),
                _ => self.rows.push(row),
            }
        }
        if let Some((ty, gate)) = type_name::numeric(name) {
            entry = Entry::Numeric(ty, gate);
        } else if let Some(kind @ (TypeKind::Image(image) | TypeKind::SampledImage(image))) = type_name::image(name) {
            entry = Entry::Image(type_name::image_gates(image, matches!(kind, TypeKind::SampledImage(_)))[0]);
        }
        let meaning = &mut self.meanings[symbol.index()];
        (meaning.entry, meaning.rows) = (entry, List::since(start, &self.rows));
    }
}

impl Parser {
    #[inline]
    fn entry(&mut self, symbol: Symbol) -> Entry {
        if matches!(self.names.meanings[symbol.index()].entry, Entry::Unseen) {
            self.names.look_up(symbol, self.pp.interner.text(symbol));
        }
        self.names.meanings[symbol.index()].entry
    }

    /// What the identifier token is.
    #[inline]
    pub fn word(&mut self, token: TokenId) -> Word {
        match self.entry(self.token(token).symbol()) {
            Entry::Numeric(ty, gate) if gate.in_language(&self.dialect) => Word::Numeric(ty),
            Entry::Keyword(row) if row.gate.in_language(&self.dialect) && row.gate.in_client(&self.dialect) => {
                Word::Keyword(row)
            }
            Entry::Image(gate) if gate.is_open(&self.dialect) => Word::Image,
            _ => Word::Name,
        }
    }

    /// The keyword that comes next, if any.
    #[inline]
    pub fn peek_keyword(&mut self) -> Option<Keyword> {
        if self.peek() != Kind::Identifier {
            return None;
        }
        if let Word::Keyword(row) = self.word(self.position) { Some(row.keyword) } else { None }
    }

    /// The rows of the identifier token, for [`Names::row`].
    #[inline]
    pub fn rows(&mut self, token: TokenId) -> std::ops::Range<usize> {
        let symbol = self.token(token).symbol();
        self.entry(symbol);
        self.names.meanings[symbol.index()].rows.range()
    }

    #[inline]
    pub fn binding(&self, token: TokenId) -> Binding {
        self.names.binding(self.token(token).symbol())
    }

    pub fn intern(&mut self, name: &str) -> Symbol {
        let symbol = self.pp.interner.intern(name);
        self.names.cover(symbol.index() + 1);
        symbol
    }

    /// Binds a new name in the innermost scope.
    pub fn declare(&mut self, token: TokenId, binding: Binding) {
        let symbol = self.token(token).symbol();
        if !matches!(self.names.binding_here(symbol), Binding::None | Binding::Poisoned) {
            let message = format!("`{}` is already declared in this scope", self.text(token));
            return self.error_with_hint(token, message, "give one of them another name");
        }
        self.check_name(token);
        self.names.bind(symbol, binding);
    }

    pub(super) fn check_name(&mut self, token: TokenId) {
        if self.text(token).starts_with("gl_") && !self.dialect.has(crate::extension::Ext::EXT_spirv_intrinsics) {
            self.error_about(token, "is reserved, like every name that starts with `gl_`");
        }
    }

    /// Runs a routine in a scope of its own.
    #[inline]
    pub(super) fn scoped<T>(&mut self, routine: impl FnOnce(&mut Parser) -> T) -> T {
        self.names.open();
        self.record_scope();
        let precisions = self.precisions.mark();
        let result = routine(self);
        self.precisions.restore(precisions);
        self.record_scope_end();
        self.names.close();
        result
    }

    /// The closed gate that keeps the language from giving this name a meaning.
    pub(super) fn gate_of_name(&mut self, token: TokenId) -> Option<&'static Gate> {
        let own = match self.entry(self.token(token).symbol()) {
            Entry::Keyword(KeywordRow { keyword: Keyword::Reserved, .. }) | Entry::Name | Entry::Unseen => None,
            Entry::Keyword(row) => Some(row.gate),
            Entry::Numeric(_, gate) | Entry::Image(gate) => Some(gate),
        };
        let rows = self.rows(token);
        let builtins = self.names.rows[rows].iter().filter_map(|row| match row {
            Row::Variable(row) => Some(row.gate),
            Row::Function(row) => Some(row.gate),
            _ => None,
        });
        let closed = own.into_iter().chain(builtins).filter(|gate| !gate.is_open(&self.dialect));
        closed.min_by_key(|gate| !gate.stages.has(self.dialect.stage))
    }

    /// A visible name that this one may be a slip for.
    pub(super) fn similar_name(&self, token: TokenId) -> Option<String> {
        const RECENT_NAMES: usize = 500;
        let wanted = self.text(token).as_bytes();
        let visible =
            self.names.hidden.iter().rev().map(|hidden| hidden.0).chain(self.names.globals.iter().rev().copied());
        let candidates = visible.take(RECENT_NAMES).filter(|&symbol| self.names.binding(symbol) != Binding::Poisoned);
        let is_close = |name: &&str| {
            let name = name.as_bytes();
            let front = name.iter().zip(wanted).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
            let back = name[front..].iter().rev().zip(wanted[front..].iter().rev()).take_while(|(a, b)| a == b).count();
            name.len().max(wanted.len()) - front - back <= (wanted.len() / 3).min(2)
        };
        candidates.map(|symbol| self.pp.interner.text(symbol)).find(is_close).map(str::to_owned)
    }
}
