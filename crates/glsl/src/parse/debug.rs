//! Records where statements, scopes and names are in the source, if debug information is asked for.

use halfshade_ir::debug::{DebugInfo, Declaration, Local, Position, Site, Tables};
use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::{Client, Map, Name, Operand, StructId, Value};

use super::{Parser, TokenId, VariableId};
use crate::Options;
use crate::table::type_name;

pub struct Recorder {
    tables: Tables,
    /// The innermost open lexical block.
    scope: Option<u32>,
    /// The `{` of the latest list of members.
    brace: TokenId,
}

/// The options in the words that debuggers read from glslang's modules.
fn settings(options: &Options) -> Vec<String> {
    let definition = |line: &str| {
        let rest = line.strip_prefix("#define ")?.trim_start();
        let after_name = rest.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
        let value = if after_name.starts_with('(') { after_name.split_once(')')?.1 } else { after_name };
        let (name, value) = (&rest[..rest.len() - value.len()], value.trim());
        Some(format!("define-macro {name}{}{value}", if value.is_empty() { "" } else { "=" }))
    };
    let removal = |line: &str| Some(format!("undef-macro {}", line.strip_prefix("#undef ")?));
    let mut settings: Vec<_> = options.preamble.lines().filter_map(|line| definition(line).or(removal(line))).collect();
    let (client, environment) = match options.target.client {
        Client::Vulkan { minor } => ("vulkan100", format!("vulkan1.{minor}")),
        Client::OpenGl => ("opengl100", "opengl".to_owned()),
    };
    settings.extend([
        format!("client {client}"),
        format!("target-env spirv1.{}", options.target.spirv as u8),
        format!("target-env {environment}"),
        format!("entry-point {}", options.entry_name.as_deref().unwrap_or("main")),
    ]);
    settings.extend(options.source_entry.iter().map(|name| format!("source-entrypoint {name}")));
    let switches = [
        (options.auto_map_bindings, "auto-map-bindings"),
        (options.auto_map_locations, "auto-map-locations"),
        (options.hlsl_offsets, "hlsl-offsets"),
        (options.relaxed_errors, "relaxed-errors"),
    ];
    settings.extend(switches.iter().filter(|switch| switch.0).map(|switch| switch.1.to_owned()));
    settings
}

impl Parser {
    pub(super) fn begin_recording(&mut self, options: &Options) {
        self.recorder = (options.debug_info != DebugInfo::None).then(|| {
            let tables = Tables::new(options.debug_info, &self.pp.sources, type_name::spell);
            Box::new(Recorder { tables, scope: None, brace: 0 })
        });
    }

    /// Runs a routine if debug information is asked for. Otherwise this costs one test.
    #[inline(always)]
    fn record(&mut self, routine: impl FnOnce(&mut Parser, &mut Recorder)) {
        #[cold]
        #[inline(never)]
        fn run(parser: &mut Parser, routine: impl FnOnce(&mut Parser, &mut Recorder)) {
            if let Some(mut recorder) = parser.recorder.take() {
                routine(parser, &mut recorder);
                parser.recorder = Some(recorder);
            }
        }
        if self.recorder.is_some() {
            run(self, routine);
        }
    }

    fn position_of(&self, recorder: &mut Recorder, token: TokenId) -> Position {
        recorder.tables.position(&self.pp.sources, self.token(token).span())
    }

    fn site_of(&self, recorder: &mut Recorder, token: TokenId) -> Site {
        Site { position: self.position_of(recorder, token), scope: recorder.scope }
    }

    fn name_of(&mut self, token: TokenId) -> Name {
        let symbol = self.token(token).symbol();
        self.ir.module.add_name(self.pp.interner.text(symbol))
    }

    fn declaration_of(&mut self, recorder: &mut Recorder, token: TokenId) -> Declaration {
        Declaration { name: self.name_of(token), position: self.position_of(recorder, token) }
    }

    /// Says that the code that follows comes from the line of `token`.
    #[inline]
    pub fn locate(&mut self, token: TokenId) {
        self.record(move |parser, recorder| {
            let site = parser.site_of(recorder, token);
            parser.ir.effect(Op::Locate, &[Operand::literal(recorder.tables.sites.len() as u32)]);
            recorder.tables.sites.push(site);
        });
    }

    /// The same for the closing brace of a function, unless a jump keeps it from being reached.
    #[inline]
    pub(super) fn locate_end(&mut self, brace: TokenId) {
        if self.recorder.is_some() && !self.ir.code.last().is_some_and(|&last| self.ir[last].op.is_jump()) {
            self.locate(brace);
        }
    }

    /// Follows the opening of a scope of names. The first in a function is the function's own.
    #[inline]
    pub(super) fn record_scope(&mut self) {
        self.record(|parser, recorder| {
            if parser.names.depth() > 1 {
                let site = parser.site_of(recorder, parser.position);
                recorder.scope = Some(recorder.tables.scopes.len() as u32);
                recorder.tables.scopes.push(site);
            }
        });
    }

    #[inline]
    pub(super) fn record_scope_end(&mut self) {
        self.record(|_, recorder| {
            recorder.scope = recorder.scope.and_then(|index| recorder.tables.scopes[index as usize].scope);
        });
    }

    /// Follows the declaration of a variable, a constant or, with its number, a parameter.
    #[inline]
    pub(super) fn record_variable(&mut self, id: VariableId, name: TokenId, parameter: Option<u32>) {
        self.record(move |parser, recorder| {
            let value = parser.variable(id).value;
            // A constant that an earlier file has declared is known by that declaration.
            if parser.is_global_variable(value) || parser.variable(id).token != name {
                return;
            }
            if parser.names.is_global() {
                let declaration = parser.declaration_of(recorder, name);
                return recorder.tables.globals.push((value, declaration));
            }
            let local = Local { name: parser.name_of(name), site: parser.site_of(recorder, name), parameter };
            parser.ir.effect(Op::Declare, &[Operand::literal(recorder.tables.locals.len() as u32), value.into()]);
            recorder.tables.locals.push(local);
        });
    }

    pub(super) fn is_global_variable(&self, value: Value) -> bool {
        self.ir[value].op == Op::Variable && self.ir[value].class() != Some(StorageClass::Function)
    }

    #[inline]
    pub(super) fn record_function(&mut self, function: Value, name: TokenId) {
        self.record(move |parser, recorder| {
            let declaration = parser.declaration_of(recorder, name);
            recorder.tables.functions.insert(function, declaration);
        });
    }

    #[inline]
    pub(super) fn record_member_list(&mut self, brace: TokenId) {
        self.record(move |_, recorder| recorder.brace = brace);
    }

    /// Follows the definition of a struct or a block, whose fields are on the stack from `start` on.
    #[inline]
    pub(super) fn record_struct(&mut self, id: StructId, start: usize) {
        self.record(move |parser, recorder| {
            let fields = &parser.structs.fields[start..];
            // A built-in block has no declaration, and is placed at its first use.
            let name = fields.first().filter(|field| field.info.builtin.is_some()).map(|field| field.token);
            let tokens = [name.unwrap_or(recorder.brace.saturating_sub(1))].into_iter();
            let tokens = tokens.chain(fields.iter().map(|field| field.token));
            let positions = tokens.map(|token| parser.position_of(recorder, token)).collect();
            recorder.tables.structs.insert(id, positions);
        });
    }

    /// Adds the global variables, built-in ones and blocks among them, and hands the tables to the module.
    pub(super) fn finish_recording(&mut self, options: &Options) {
        let Some(mut recorder) = self.recorder.take() else { return };
        let tokens: Map<_, _> = self.variables.iter().rev().map(|variable| (variable.value, variable.token)).collect();
        for &(value, name) in self.ir.names.iter().filter(|named| self.is_global_variable(named.0)) {
            let position =
                tokens.get(&value).map_or(Position::default(), |&token| self.position_of(&mut recorder, token));
            recorder.tables.globals.push((value, Declaration { name, position }));
        }
        recorder.tables.settings = settings(options);
        self.ir.debug = Some(Box::new(recorder.tables));
    }
}
