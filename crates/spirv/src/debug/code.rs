//! Tells which line and which scope each instruction of a function comes from.

use halfshade_ir::Value;
use halfshade_ir::debug::{Position, Site, Tables};
use halfshade_ir::spv::Op;

use super::{Info, is_non_semantic};
use crate::context::{Context, Id};

/// Where in a function the writer is.
#[derive(Default)]
pub struct Cursor {
    /// The `DebugFunction`.
    pub function: Id,
    /// What the latest `Locate` marker said.
    site: Site,
    /// The block in which a site was last announced, and that site. Its effect ends with the block.
    announced: Option<(Id, Site)>,
}

fn declared_at(tables: &Tables, function: Value) -> Position {
    tables.functions.get(&function).copied().unwrap_or_default().position
}

impl Context<'_> {
    /// Writes what goes before an `OpFunction`.
    pub fn locate_function(&mut self, tables: &Tables, function: Value) {
        if !is_non_semantic(tables) {
            self.write_line(declared_at(tables, function));
        }
    }

    /// Writes a body one instruction at a time, with its markers.
    pub fn write_located_body(&mut self, tables: &Tables, function: Value, parameters: &[Value], body: &[Value]) {
        let site = Site { position: declared_at(tables, function), scope: None };
        self.b.debug.cursor = Cursor { site, ..Cursor::default() };
        if is_non_semantic(tables) {
            self.b.debug.cursor.function = self.describe_function(tables, function, parameters);
            self.announce(tables);
            let operands = [self.b.debug.cursor.function, self.id(function)];
            self.remark(Info::FunctionDefinition, &operands);
        }
        let (module, mut rest) = (self.module, body);
        while let [value, after @ ..] = rest {
            let operands = module.operands(*value);
            match module[*value].op {
                Op::Locate => self.b.debug.cursor.site = tables.sites[operands[0].word() as usize],
                Op::Declare if is_non_semantic(tables) => {
                    self.announce(tables);
                    self.describe_local(tables, tables.locals[operands[0].word() as usize], operands[1].value());
                }
                // A phi must stay at the start of its block, and the others are nothing that a debugger should stop at.
                Op::Phi | Op::Declare | Op::Variable | Op::Undef | Op::Dereference => {}
                Op::Else | Op::EndIf | Op::Continuing | Op::Case | Op::EndSwitch => {}
                _ => self.announce(tables),
            }
            match module[*value].op {
                // A loop's header takes in the phis that follow it.
                Op::Loop => self.write_control(*value, operands, after),
                _ => self.write_body(std::slice::from_ref(value)),
            }
            rest = self.skip_dead_code(after);
        }
        self.announce(tables);
    }

    /// Makes the cursor's line and scope hold for the next instruction.
    fn announce(&mut self, tables: &Tables) {
        let (block, site) = (self.b.flow.block, self.b.debug.cursor.site);
        if block == 0 {
            return;
        }
        let old = self.b.debug.cursor.announced.replace((block, site)).filter(|old| old.0 == block).map(|old| old.1);
        let has_left_scope = is_non_semantic(tables) && old.is_none_or(|old| old.scope != site.scope);
        if has_left_scope {
            let scope = self.scope(tables, site.scope);
            self.remark(Info::Scope, &[scope]);
        }
        let line = |site: Site| (site.position.file, site.position.line);
        if !has_left_scope && old.map(line) == Some(line(site)) {
            return;
        }
        if is_non_semantic(tables) {
            // A site is a point and not a range of columns, so the whole line is named.
            let [source, line, whole] = self.position(Position { column: 0, ..site.position });
            self.remark(Info::Line, &[source, line, line, whole, whole]);
        } else {
            self.write_line(site.position);
        }
    }

    fn write_line(&mut self, position: Position) {
        self.put(Op::Line, &[self.b.debug.files[position.file as usize], position.line, position.column]);
    }
}
