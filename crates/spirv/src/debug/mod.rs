//! Debug information: SPIR-V's own `OpLine` and `OpSource`, or NonSemantic.Shader.DebugInfo.100.
//!
//! The rest of the writer enters here once a function and twice a module, and only if the module has debug tables.

mod code;
mod entities;
mod sources;
mod types;

use halfshade_ir::debug::{DebugInfo, Position, Tables};
use halfshade_ir::spv::Op;
use halfshade_ir::{Map, Scalar, Type};

use crate::context::{Context, Id, Section};

const SET: &str = "NonSemantic.Shader.DebugInfo.100";

/// The instructions of [`SET`], without their prefix `Debug`.
#[derive(Clone, Copy)]
enum Info {
    None = 0,
    CompilationUnit = 1,
    TypeBasic = 2,
    TypePointer = 3,
    TypeArray = 5,
    TypeVector = 6,
    TypeFunction = 8,
    TypeComposite = 10,
    TypeMember = 11,
    GlobalVariable = 18,
    Function = 20,
    LexicalBlock = 21,
    Scope = 23,
    LocalVariable = 26,
    Declare = 28,
    Value = 29,
    Expression = 31,
    Source = 35,
    FunctionDefinition = 101,
    SourceContinued = 102,
    Line = 103,
    EntryPoint = 107,
    TypeMatrix = 108,
}

/// Values of `DebugInfoFlags`.
const PUBLIC: u32 = 3;
const LOCAL: u32 = 4;
const DEFINITION: u32 = 8;

/// What has been written of a module's debug information.
#[derive(Default)]
pub struct Described {
    set: Id,
    unit: Id,
    /// The `OpString` or the `DebugSource` of each file.
    files: Vec<Id>,
    strings: Map<String, Id>,
    types: types::Types,
    scopes: Map<u32, Id>,
    cursor: code::Cursor,
}

fn is_non_semantic(tables: &Tables) -> bool {
    tables.level != DebugInfo::Lines
}

impl Context<'_> {
    /// Writes what the rest of the debug information refers to.
    pub fn begin_debug(&mut self, tables: &Tables) {
        self.b.debug = Described::default();
        if is_non_semantic(tables) {
            self.b.debug.set = self.import(SET);
            self.describe_unit(tables);
        } else {
            self.write_sources(tables);
        }
    }

    /// Writes what depends on which variables the functions have used.
    pub fn end_debug(&mut self, tables: &Tables) {
        if is_non_semantic(tables) {
            self.describe_globals(tables);
        }
    }

    fn number(&mut self, value: u32) -> Id {
        self.unsigned(Scalar::U32, value.into())
    }

    fn string(&mut self, text: &str) -> Id {
        if let Some(&id) = self.b.debug.strings.get(text) {
            return id;
        }
        let id = self.new_string(text);
        self.b.debug.strings.insert(text.to_owned(), id);
        id
    }

    fn new_string(&mut self, text: &str) -> Id {
        let id = self.fresh();
        self.put_text(Section::Sources, Op::String, &[id], text);
        id
    }

    /// The operands Source, Line and Column. Code that the compiler adds has line 0, which is not allowed here.
    fn position(&mut self, position: Position) -> [Id; 3] {
        [self.b.debug.files[position.file as usize], self.number(position.line.max(1)), self.number(position.column)]
    }

    fn open_info(&mut self, id: Id, info: Info, operands: &[Id]) -> usize {
        let void = self.ty(Type::VOID);
        let start = self.open_result(void, id);
        self.push_words(&[self.b.debug.set, info as u32]);
        self.push_words(operands);
        start
    }

    /// A debug instruction outside functions, with an id that has been set aside for it.
    fn describe_as(&mut self, op: Op, id: Id, info: Info, operands: &[Id]) -> Id {
        let start = self.open_info(id, info, operands);
        self.close_in(Section::Globals, op, start);
        id
    }

    /// A debug instruction outside functions.
    fn describe(&mut self, info: Info, operands: &[Id]) -> Id {
        let id = self.fresh();
        self.describe_as(Op::ExtInst, id, info, operands)
    }

    /// The same, for one that has no identity beyond its operands.
    fn describe_once(&mut self, info: Info, operands: &[Id]) -> Id {
        let start = self.open_info(0, info, operands);
        self.close_unique(Op::ExtInst, start, 2)
    }

    /// A debug instruction in the block being written.
    fn remark(&mut self, info: Info, operands: &[Id]) {
        let id = self.fresh();
        let start = self.open_info(id, info, operands);
        self.close(Op::ExtInst, start);
    }
}
