//! The parser's state, and its reading of tokens. Declarations and statements go to IR in one pass.

mod atomic_counter;
mod attribute;
mod block;
mod budget;
mod builtin;
mod debug;
mod declaration;
mod depth;
mod finish;
mod function;
mod hlsl_offsets;
mod idle;
mod initializer;
mod interface;
mod layout;
mod link;
pub mod modes;
mod precise;
mod precision;
mod qualifier;
mod relaxed;
mod report;
mod rules;
mod scope;
pub mod statement;
mod transform_feedback;
mod types;
mod variable;

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::layout::Layouts;
use halfshade_ir::{Builder, Operand, ScalarSet, SpirvVersion, Stage, Type, Value};

pub use self::function::{FunctionId, Functions, Intrinsic, Parameter};
pub use self::layout::{LayoutItem, layout_qualifier};
pub use self::precision::Precision;
pub use self::qualifier::{Marks, Qualifiers, Storage};
pub use self::scope::{Binding, Word};
pub use self::types::{MemberInfo, POSITIVE, Structs};
pub use self::variable::{Variable, VariableId};
use crate::expression::{Node, NodeId};
use crate::extension::{Ext, ExtSet};
use crate::preprocess::{Directive, Pragma, Preprocessor};
use crate::resources::Limits;
use crate::table::gate::{Dialect, Gate};
use crate::table::type_name;
use crate::token::{Kind, Token};
use crate::{Options, Version};

/// How deeply statements, expressions, initializers and types may nest, together.
pub const MAX_NESTING: u16 = 200;

/// The index of a token. It stands for a place in the source until a diagnostic needs its span.
pub type TokenId = u32;

/// A syntax error has been reported, and the parser must skip to where it can go on.
pub struct SyntaxError;

pub type Parse<T> = Result<T, SyntaxError>;

#[derive(Default)]
pub struct Parser {
    pub pp: Preprocessor,
    pub ir: Builder,
    pub layouts: Layouts,
    pub dialect: Dialect,
    /// Those of the dialect's extensions that the shader names. `#extension all : warn` only allows the use of the
    /// others, and must not change a shader that uses none.
    named_extensions: ExtSet,
    pub limits: Limits,
    /// The scalar types that the shader can compute with at this point.
    pub arithmetic: ScalarSet,
    /// The index of the next token.
    pub position: TokenId,
    pub diagnostics: Vec<(TokenId, Diagnostic)>,
    pub errors: usize,
    warnings: usize,
    /// How many parts of constants have been taken apart, which is work that leaves no instruction.
    pub folded_parts: usize,
    /// A type that was read to see whether it is a cast's: where it starts, and where it ends.
    pub type_read_ahead: Option<(TokenId, Type, TokenId)>,
    /// How many different types `spirv_type` has made.
    pub spirv_types: usize,
    /// The variables of the resource heap and of the sampler heap, once they are used.
    pub heaps: [Option<Value>; 2],
    next_directive: usize,
    nesting: u16,

    pub names: scope::Names,
    pub variables: Vec<Variable>,
    pub structs: Structs,
    pub functions: Functions,
    pub interface: interface::Interface,
    pub modes: modes::Modes,
    pub flow: statement::Flow,
    precisions: precision::Defaults,
    /// The layout qualifiers of the declaration being read.
    layout_items: Vec<LayoutItem>,
    /// Whether the shader asks for the Vulkan memory model, as far as it has been read.
    pub wants_memory_model: bool,
    uses_precise: bool,
    /// Whether a constructor has made a shadow sampler of a texture.
    pub compares_textures: bool,
    pub promotes_indices: bool,
    discard_demotes: bool,
    relaxed: relaxed::Relaxed,
    linker: link::Linker,
    recorder: Option<Box<debug::Recorder>>,

    /// The typed expressions that are not yet emitted, in postorder.
    pub nodes: Vec<Node>,
    /// The argument lists of those nodes.
    pub arguments: Vec<NodeId>,
    pub calls: Vec<crate::table::function::Call>,
    /// Stacks that recursive routines share: each leaves them as it found them.
    pub node_stack: Vec<NodeId>,
    pub operand_stack: Vec<Operand>,
    pub place_stack: Vec<(crate::emit::Place, Value)>,
    /// Empty vectors that have memory.
    pub spare_values: Vec<Vec<Value>>,
    /// The variables that hold constants which are indexed at run time.
    pub tables: halfshade_ir::Map<Value, Value>,
}

impl Parser {
    /// Compiles the tokens that the preprocessor holds.
    pub fn parse(&mut self, stage: Stage, options: &Options) {
        if options.relaxed_errors {
            self.read_relaxed(|parser| parser.read(stage, options));
        } else {
            self.read(stage, options);
        }
        self.finish(options);
    }

    /// The Vulkan memory model changes the code of every access, but a shader may ask for it as late as its last
    /// function. So it is guessed from the directives, and the rare wrong guess costs a second reading.
    fn read(&mut self, stage: Stage, options: &Options) {
        const COOPERATIVE: ExtSet =
            ExtSet::of(&[Ext::KHR_cooperative_matrix, Ext::NV_cooperative_matrix, Ext::NV_cooperative_vector]);
        let guess = self.pp.directives.iter().any(|(_, directive)| match *directive {
            Directive::Extensions(extensions) => extensions.intersects(COOPERATIVE),
            Directive::Named(_) => false,
            Directive::Pragma(pragma) => pragma == Pragma::UseVulkanMemoryModel,
        });
        for vulkan_memory_model in [guess, !guess] {
            self.reset(stage, options);
            self.ir.vulkan_memory_model = vulkan_memory_model;
            (0..self.linker.files.len()).for_each(|file| self.translation_unit(file));
            if self.wants_memory_model == vulkan_memory_model || self.errors > 0 {
                break;
            }
        }
        self.end_files();
    }

    fn reset(&mut self, stage: Stage, options: &Options) {
        self.ir.clear();
        self.layouts.clear();
        self.dialect =
            Dialect { version: Version::default(), stage, target: options.target, extensions: ExtSet::EMPTY };
        self.limits.clone_from(&options.limits);
        self.diagnostics.clear();
        (self.errors, self.warnings, self.folded_parts, self.spirv_types) = (0, 0, 0, 0);
        (self.type_read_ahead, self.heaps) = (None, [None; 2]);
        self.flow.labels.clear();
        self.linker.functions.clear();
        self.names.unbind_all();
        self.variables.clear();
        self.structs.clear();
        self.functions.reset(self.pp.interner.intern(options.source_entry.as_deref().unwrap_or("main")));
        self.interface.clear();
        self.modes.clear();
        self.wants_memory_model = false;
        (self.uses_precise, self.compares_textures) = (false, false);
        self.promotes_indices = false;
        self.tables.clear();
        self.next_directive = 0;
        self.ir.hlsl_offsets = options.hlsl_offsets;
        self.discard_demotes = options.target.spirv >= SpirvVersion::V1_6 && !options.discard_is_terminate;
        self.begin_recording(options);
    }

    fn translation_unit(&mut self, file: usize) {
        self.begin_file(file);
        self.set_extensions(ExtSet::EMPTY);
        self.nesting = 0;
        self.names.cover(self.pp.interner.count());
        self.precisions.reset(&self.dialect);
        loop {
            self.apply_directives();
            if self.peek() == Kind::End || self.has_given_up() {
                break;
            }
            self.layout_items.clear();
            self.forget_nodes(Default::default());
            let start = self.position;
            if self.external_declaration().is_err() {
                self.recover(start);
                self.eat(Kind::RightBrace);
            }
            self.has_room();
        }
    }

    /// Takes in the `#extension` and `#pragma` lines that come before the next token.
    #[inline]
    fn apply_directives(&mut self) {
        while let Some((at, directive)) = self.pp.directives.get(self.next_directive)
            && *at <= self.position
        {
            self.next_directive += 1;
            match *directive {
                Directive::Extensions(extensions) => self.set_extensions(extensions),
                Directive::Named(named) => self.named_extensions = named.or(self.relaxed.assumed),
                Directive::Pragma(pragma) => self.apply_pragma(pragma),
            }
        }
    }

    fn apply_pragma(&mut self, pragma: Pragma) {
        match pragma {
            Pragma::UseStorageBuffer => self.ir.storage_buffer_class = true,
            Pragma::UseVulkanMemoryModel => self.wants_memory_model = true,
            Pragma::UseVariablePointers => self.ir.require(halfshade_ir::spv::Capability::VariablePointers),
            Pragma::UseReplicatedComposites => self.ir.replicated_composites = true,
            Pragma::PromoteUint32Indices => self.promotes_indices = true,
            Pragma::Shader64BitIndexing => {
                let mode = halfshade_ir::spv::ExecutionMode::Shader64BitIndexingEXT;
                self.modes.set_default(mode, crate::table::layout::ModeGroup::Alone, None);
            }
            Pragma::InvariantAll => self.interface.defaults.all_invariant = true,
        }
    }

    fn set_extensions(&mut self, extensions: ExtSet) {
        use halfshade_ir::Scalar::*;
        self.dialect.extensions = extensions.or(self.relaxed.assumed);
        self.named_extensions = self.dialect.extensions;
        self.functions.choices.clear();
        let gated = [
            (&type_name::FLOAT16_ARITHMETIC, ScalarSet::one(F16)),
            (&type_name::INT16_ARITHMETIC, ScalarSet::of(&[I16, U16])),
            (&type_name::INT8_ARITHMETIC, ScalarSet::of(&[I8, U8])),
            (&type_name::INT64, ScalarSet::of(&[I64, U64])),
            (&type_name::DOUBLE, ScalarSet::one(F64)),
            (&type_name::FLOAT64, ScalarSet::one(F64)),
        ];
        let open = gated.iter().filter(|(gate, _)| gate.in_language(&self.dialect));
        self.arithmetic = open.fold(ScalarSet::of(&[Bool, I32, U32, F32]), |all, &(_, scalars)| all.or(scalars));
        self.ir.storage_only = ScalarSet::SMALL.without(self.arithmetic);
    }

    /// Whether the shader enables an extension by its name.
    pub fn names_extension(&self, extension: Ext) -> bool {
        self.named_extensions.has(extension)
    }

    /// Whether a gate is open by the version or by an extension that the shader names.
    pub fn asks_for(&self, gate: &Gate) -> bool {
        gate.is_open(&Dialect { extensions: self.named_extensions, ..self.dialect })
    }

    #[inline]
    pub fn token(&self, id: TokenId) -> Token {
        self.pp.tokens[id as usize]
    }

    #[inline]
    pub fn peek(&self) -> Kind {
        self.token(self.position).kind
    }

    /// The kind of the token `distance` after the next.
    #[inline]
    pub fn peek_at(&self, distance: u32) -> Kind {
        self.pp.tokens.get((self.position + distance) as usize).map_or(Kind::End, |token| token.kind)
    }

    /// Takes the next token, which is known not to be the end.
    #[inline]
    pub fn advance(&mut self) -> TokenId {
        debug_assert!(self.peek() != Kind::End);
        self.position += 1;
        self.position - 1
    }

    #[inline]
    pub fn eat(&mut self, kind: Kind) -> bool {
        let found = self.peek() == kind;
        self.position += u32::from(found);
        found
    }

    #[inline]
    pub fn expect(&mut self, kind: Kind) -> Parse<TokenId> {
        if self.peek() == kind { Ok(self.advance()) } else { Err(self.expected_token(kind)) }
    }

    /// Takes a name that is no keyword.
    pub fn identifier(&mut self) -> Parse<TokenId> {
        if self.peek() != Kind::Identifier {
            return Err(self.expected("a name"));
        }
        match self.word(self.position) {
            Word::Name => Ok(self.advance()),
            _ => Err(self.expected("a name")),
        }
    }

    /// The text of a name or a string.
    pub fn text(&self, token: TokenId) -> &str {
        self.pp.interner.text(self.token(token).symbol())
    }

    /// Runs a routine that may recurse, within [`MAX_NESTING`].
    #[inline]
    pub fn nested<T>(&mut self, routine: impl FnOnce(&mut Parser) -> Parse<T>) -> Parse<T> {
        if self.nesting >= MAX_NESTING {
            return Err(self.too_deep(self.position));
        }
        self.nesting += 1;
        let result = routine(self);
        self.nesting -= 1;
        result
    }

    /// Skips the rest of the statement or declaration that began at `start` and has a syntax error.
    fn recover(&mut self, start: TokenId) {
        self.node_stack.clear();
        if self.has_given_up() {
            return;
        }
        let mut depth = 0_u32;
        let opens = |kind| kind == Kind::LeftBrace;
        for token in &self.pp.tokens[start as usize..self.position as usize] {
            depth = (depth + u32::from(opens(token.kind))).saturating_sub(u32::from(token.kind == Kind::RightBrace));
        }
        loop {
            match self.peek() {
                Kind::End => return,
                Kind::RightBrace if depth == 0 => return,
                Kind::Semicolon if depth == 0 => return self.position += 1,
                // A block's instance name is part of its declaration.
                Kind::RightBrace if depth == 1 && self.peek_at(2) != Kind::Semicolon => return self.position += 1,
                Kind::RightBrace => depth -= 1,
                kind => depth += u32::from(opens(kind)),
            }
            self.position += 1;
        }
    }
}
