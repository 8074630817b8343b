//! The table of macros: `#define`, `#undef` and the predefined ones (GLSL 4.60, 3.3).

use std::ops::Range;

use halfshade_ir::Stage;
use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::source::Span;

use super::lexer::{Cursor, flag, mark};
use super::scan::{self, Lexeme};
use super::{MAX_MACRO_PARAMETERS, Preprocessor};
use crate::extension::Ext;
use crate::options::Profile;
use crate::symbol::Symbol;
use crate::token::{Kind, Token};

/// The slot of a name that is not a macro.
const UNDEFINED: u32 = u32::MAX;
/// The slot of a name that looks like a predefined macro's, until the shader uses it.
const RESERVED: u32 = u32::MAX - 1;

#[derive(Default)]
pub(super) struct Macros {
    /// For each symbol, an index into `list` or one of the two constants above.
    slots: Vec<u32>,
    /// The slots that this file has changed and their earlier values, so that the next need not clear them all.
    undo: Vec<(Symbol, u32)>,
    pub list: Vec<Macro>,
    /// The replacement lists that have been lexed.
    pub bodies: Vec<Token>,
    /// The names of the parameters of the macro being read.
    parameters: Vec<Symbol>,
}

pub(super) struct Macro {
    pub name: Span,
    pub body: Body,
    pub function_like: bool,
    /// Whether its expansion is being read.
    pub active: bool,
}

#[derive(Clone)]
pub(super) enum Body {
    /// Not lexed yet, as most macros never are. The cursor is just after the name.
    Text(Cursor),
    Tokens {
        parameters: usize,
        tokens: Range<usize>,
    },
    Constant(u32),
    Line,
    File,
}

impl Macro {
    fn is_predefined(&self) -> bool {
        !matches!(self.body, Body::Text(_) | Body::Tokens { .. })
    }
}

impl Macros {
    /// Forgets every macro, in time proportional to their number.
    pub fn clear(&mut self) {
        for (symbol, slot) in self.undo.drain(..).rev() {
            self.slots[symbol.index()] = slot;
        }
        self.list.clear();
        self.bodies.clear();
    }

    /// False only for a name that is certainly not a macro.
    #[inline(always)]
    pub fn may_be(&self, symbol: Symbol) -> bool {
        self.slots.get(symbol.index()) != Some(&UNDEFINED)
    }

    fn set(&mut self, symbol: Symbol, slot: u32) {
        self.undo.push((symbol, std::mem::replace(&mut self.slots[symbol.index()], slot)));
    }

    #[inline]
    fn add(&mut self, name: Token, body: Body, function_like: bool) -> usize {
        self.set(name.symbol(), self.list.len() as u32);
        self.list.push(Macro { name: name.span(), body, function_like, active: false });
        self.list.len() - 1
    }
}

fn stage_macro(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "GL_VERTEX_SHADER",
        Stage::TessControl => "GL_TESSELLATION_CONTROL_SHADER",
        Stage::TessEvaluation => "GL_TESSELLATION_EVALUATION_SHADER",
        Stage::Geometry => "GL_GEOMETRY_SHADER",
        Stage::Fragment => "GL_FRAGMENT_SHADER",
        Stage::Compute => "GL_COMPUTE_SHADER",
        Stage::Task => "GL_TASK_SHADER_EXT",
        Stage::Mesh => "GL_MESH_SHADER_EXT",
        Stage::RayGeneration => "GL_RAY_GENERATION_SHADER_EXT",
        Stage::Intersection => "GL_INTERSECTION_SHADER_EXT",
        Stage::AnyHit => "GL_ANY_HIT_SHADER_EXT",
        Stage::ClosestHit => "GL_CLOSEST_HIT_SHADER_EXT",
        Stage::Miss => "GL_MISS_SHADER_EXT",
        Stage::Callable => "GL_CALLABLE_SHADER_EXT",
    }
}

impl Preprocessor {
    /// The index of the macro that an identifier names.
    #[inline]
    pub(super) fn find_macro(&mut self, name: Token) -> Option<usize> {
        match self.macros.slots.get(name.symbol().index()) {
            Some(&UNDEFINED) => None,
            Some(&RESERVED) | None => self.find_predefined(name),
            Some(&index) => Some(index as usize),
        }
    }

    #[inline(never)]
    fn find_predefined(&mut self, name: Token) -> Option<usize> {
        for index in self.macros.slots.len()..self.interner.count() {
            let text = self.interner.text(Symbol(index as u32));
            let reserved = text.starts_with("GL_") || text.starts_with("__") || text == "VULKAN";
            self.macros.slots.push(if reserved { RESERVED } else { UNDEFINED });
        }
        if !self.macros.may_be(name.symbol()) {
            return None;
        }
        let (version, es) = (self.version, self.version.profile == Profile::Es);
        let when = |defined: bool, value| defined.then_some(Body::Constant(value));
        let body = match self.spelling(name) {
            "__LINE__" => Some(Body::Line),
            "__FILE__" => Some(Body::File),
            "__VERSION__" => when(true, version.number.into()),
            "VULKAN" => when(self.target.is_vulkan(), 100),
            "GL_SPIRV" => when(!self.target.is_vulkan(), 100),
            "GL_ES" => when(es, 1),
            "GL_core_profile" => when(!es && version.number >= 150, 1),
            "GL_compatibility_profile" => when(version.profile == Profile::Compatibility, 1),
            "GL_FRAGMENT_PRECISION_HIGH" => when(es || version.number >= 130, 1),
            text if self.stage.map(stage_macro) == Some(text) => when(!es, 1),
            text => when(Ext::from_name(text).is_some_and(|extension| extension.has_macro(version)), 1),
        }?;
        Some(self.macros.add(name, body, false))
    }

    /// The name after `#define`, `#undef`, `#ifdef` or `#ifndef`.
    pub(super) fn macro_name(&mut self) -> Option<Token> {
        let name = self.lex();
        if name.kind != Kind::Identifier {
            self.expected("the name of a macro", name);
            return None;
        }
        Some(name)
    }

    /// The name after `#define` or `#undef`, unless it is reserved.
    #[inline]
    fn changeable_name(&mut self) -> Option<Token> {
        let name = self.macro_name()?;
        let text = self.interner.text(name.symbol()).as_bytes();
        let reserved = match text {
            b"defined" => true,
            b"__LINE__" | b"__FILE__" | b"__VERSION__" => self.version.profile == Profile::Es,
            // Headers of SPIR-V intrinsics define the macros of the extensions that they implement.
            [b'G', b'L', b'_', ..] => !self.enabled.has(Ext::EXT_spirv_intrinsics),
            _ => false,
        };
        if reserved {
            self.error(name.span(), format!("{} is reserved, and cannot be defined or undefined", self.describe(name)));
            return None;
        }
        Some(name)
    }

    pub(super) fn undefine(&mut self) {
        let Some(name) = self.changeable_name() else { return };
        if let Some(index) = self.find_macro(name) {
            self.macros.set(name.symbol(), UNDEFINED);
            // Whoever compiles the listing would have the macro again.
            if self.macros.list[index].is_predefined() {
                self.keep_line(name.span(), format!("#undef {}", self.spelling(name)));
            }
        }
        self.expect_line_end();
    }

    pub(super) fn define(&mut self) {
        let Some(name) = self.changeable_name() else { return };
        let text = self.sources.text().as_bytes();
        let function_like = text[scan::after_continuations(text, self.cursor.at)] == b'(';
        let body = Body::Text(self.cursor);
        // Builds pass dozens of macros that a shader does not use. Their faults are found if it does.
        if function_like && !self.in_preamble && self.read_parameters().is_none() {
            return;
        }
        if !self.in_preamble && self.skip_blanks() == b'#' && self.sources.text()[self.cursor.at..].starts_with("###") {
            return self
                .error(name.span(), format!("macro {} starts with `###`, which is no operator", self.describe(name)));
        }
        let earlier = self.find_macro(name);
        let index = self.macros.add(name, body, function_like);
        if let Some(earlier) = earlier {
            self.check_redefinition(name, earlier, index);
        }
    }

    fn check_redefinition(&mut self, name: Token, earlier: usize, later: usize) {
        if self.definition(earlier, name) == self.definition(later, name) {
            return;
        }
        let place = self.sources.locate(self.macros.list[earlier].name.start);
        let hint = match self.macros.list[earlier].is_predefined() {
            true => "it is predefined; `#undef` it first".into(),
            false => format!("it was defined at {}:{}; `#undef` it first", place.file, place.line),
        };
        let message = format!("macro {} is redefined differently", self.describe(name));
        self.report(Diagnostic::error(name.span(), message).with_hint(hint));
    }

    /// What two definitions of one macro must agree in: the number of parameters, and the spelling and spacing.
    fn definition(&mut self, index: usize, name: Token) -> (Option<usize>, String) {
        let (parameters, tokens) = self.replacement(index, name);
        self.spend(tokens.len(), name);
        let quoted =
            self.macros.bodies[tokens.clone()].iter().filter_map(|token| Some((token.parameter()?, token.flags)));
        let uses: String = quoted.map(|(position, flags)| format!(" {position}:{}", flags & flag::QUOTED)).collect();
        (self.macros.list[index].function_like.then_some(parameters), self.joined(&self.macros.bodies[tokens]) + &uses)
    }

    /// Reads a list in parentheses into `macros.parameters`.
    fn read_parameters(&mut self) -> Option<()> {
        self.macros.parameters.clear();
        self.lex();
        let mut token = self.lex();
        while token.kind != Kind::RightParen || !self.macros.parameters.is_empty() {
            if token.kind != Kind::Identifier {
                self.expected("the name of a parameter", token);
                return None;
            }
            if self.macros.parameters.contains(&token.symbol()) {
                self.error(token.span(), format!("two parameters are named {}", self.describe(token)));
                return None;
            }
            if self.macros.parameters.len() == MAX_MACRO_PARAMETERS {
                self.exceed(token.span(), "the number of a macro's parameters", MAX_MACRO_PARAMETERS);
                return None;
            }
            self.macros.parameters.push(token.symbol());
            match self.lex() {
                Token { kind: Kind::Comma, .. } => token = self.lex(),
                Token { kind: Kind::RightParen, .. } => break,
                other => {
                    self.expected("`,` or `)`", other);
                    return None;
                }
            }
        }
        Some(())
    }

    /// The number of parameters of a macro that is used at `name`, and its replacement list in `macros.bodies`.
    #[inline]
    pub(super) fn replacement(&mut self, index: usize, name: Token) -> (usize, Range<usize>) {
        let value = match self.macros.list[index].body.clone() {
            Body::Tokens { parameters, tokens } => return (parameters, tokens),
            Body::Text(cursor) => return self.lex_definition(index, cursor, name),
            Body::Constant(value) => value,
            Body::Line => self.sources.locate(self.sources.site(name.span()).start).line,
            Body::File => self.source_number,
        };
        let number = self.respelled(name, Lexeme::Number, value.to_string().as_bytes());
        self.macros.bodies.extend(number);
        (0, self.macros.bodies.len() - 1..self.macros.bodies.len())
    }

    fn lex_definition(&mut self, index: usize, cursor: Cursor, name: Token) -> (usize, Range<usize>) {
        let resume = std::mem::replace(&mut self.cursor, cursor);
        let first = self.macros.bodies.len();
        self.macros.parameters.clear();
        if !self.macros.list[index].function_like || self.read_parameters().is_some() {
            self.lex_replacement_list(name);
        }
        self.cursor = resume;
        let (parameters, tokens) = (self.macros.parameters.len(), first..self.macros.bodies.len());
        self.macros.list[index].body = Body::Tokens { parameters, tokens: tokens.clone() };
        (parameters, tokens)
    }

    fn lex_replacement_list(&mut self, name: Token) {
        let first = self.macros.bodies.len();
        loop {
            let mut token = self.lex_inline();
            let Macros { bodies, parameters, .. } = &mut self.macros;
            let previous = bodies[first..].last().copied();
            let follows = |mark| previous.is_some_and(|previous| previous.is_mark(mark));
            if token.kind == Kind::Identifier {
                if let Some(position) = parameters.iter().position(|&name| name == token.symbol()) {
                    token = Token { kind: Kind::End, value: mark::PARAMETER + position as u32, ..token };
                    if follows(mark::PASTE) {
                        token.flags |= flag::VERBATIM;
                    } else if let Some(hash) = bodies.pop_if(|_| follows(mark::HASH)) {
                        token.flags = hash.flags | flag::QUOTED;
                    }
                }
            } else if token.is_mark(mark::PASTE) {
                let Some(left) = bodies[first..].last_mut() else {
                    self.error(name.span(), format!("macro {} starts with `##`", self.describe(name)));
                    continue;
                };
                left.flags |= flag::VERBATIM;
            } else if token.is_end() {
                if bodies.pop_if(|_| follows(mark::PASTE)).is_some() {
                    self.error(name.span(), format!("macro {} ends with `##`", self.describe(name)));
                }
                return;
            }
            self.macros.bodies.push(token);
        }
    }
}
