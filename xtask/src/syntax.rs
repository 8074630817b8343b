//! Generates the disassembler's tables: the names and operands of every instruction and enumerant.

use std::fmt::Write;
use std::path::Path;

use serde_json::Value;

use crate::vocabulary::{CREDIT, items, read_grammar};
use crate::{Result, root};

/// The extended instruction sets: how a module's import starts, and the file that describes it.
const SETS: [(&str, &str); 17] = [
    ("GLSL.std.450", "glsl.std.450"),
    ("OpenCL.std", "opencl.std.100"),
    ("OpenCL.DebugInfo.100", "opencl.debuginfo.100"),
    ("DebugInfo", "debuginfo"),
    ("NonSemantic.Shader.DebugInfo.", "nonsemantic.shader.debuginfo"),
    ("NonSemantic.Graph.DebugInfo.", "nonsemantic.graph.debuginfo"),
    ("NonSemantic.ClspvReflection.", "nonsemantic.clspvreflection"),
    ("NonSemantic.VkspReflection", "nonsemantic.vkspreflection"),
    ("NonSemantic.DebugPrintf", "nonsemantic.debugprintf"),
    ("NonSemantic.DebugBreak", "nonsemantic.debugbreak"),
    ("SPV_AMD_gcn_shader", "spv-amd-gcn-shader"),
    ("SPV_AMD_shader_ballot", "spv-amd-shader-ballot"),
    ("SPV_AMD_shader_explicit_vertex_parameter", "spv-amd-shader-explicit-vertex-parameter"),
    ("SPV_AMD_shader_trinary_minmax", "spv-amd-shader-trinary-minmax"),
    ("TOSA.001000.1", "tosa.001000.1"),
    ("Arm.MotionEngine.100", "arm.motion-engine.100"),
    ("Arm.ExperimentalMLOperations.", "arm.experimental-ml-operations"),
];

/// A list of named numbers: an operand kind, or a set of instructions.
struct Kind<'a> {
    name: &'a str,
    category: &'a str,
    rows: &'a [Value],
    /// The grammar that declares it. Several have a kind of one name.
    file: usize,
}

#[derive(Default)]
struct Tables {
    names: String,
    kinds: Vec<String>,
    items: Vec<String>,
    operands: Vec<String>,
}

impl Tables {
    fn name(&mut self, name: &str) -> String {
        let start = self.names.find(name).unwrap_or_else(|| {
            self.names += name;
            self.names.len() - name.len()
        });
        format!("{start}, {}", name.len())
    }

    fn operands(&mut self, list: Vec<String>) -> String {
        let start = (0..=self.operands.len()).find(|&at| self.operands[at..].starts_with(&list)).unwrap_or_else(|| {
            self.operands.extend_from_slice(&list);
            self.operands.len() - list.len()
        });
        format!("{start}, {}", list.len())
    }

    fn add(&mut self, kind: &Kind, all: &[Kind]) -> Result {
        let mut rows: Vec<_> = kind.rows.iter().filter_map(|row| Some((number(row)?, row))).collect();
        rows.sort_by_key(|row| row.0);
        rows.dedup_by_key(|row| row.0);
        let name = self.name(kind.name);
        self.kinds.push(format!("kind({}, {name}, {}, {})", kind.category, self.items.len(), rows.len()));
        for (value, row) in rows {
            let operand = |operand: &Value| {
                let of = |file| all.iter().position(|one| one.file == file && operand["kind"] == one.name);
                let index = of(kind.file).or(of(0)).ok_or_else(|| format!("unknown kind {}", operand["kind"]))?;
                let count =
                    operand["quantifier"].as_str().map_or("One", |it| if it == "?" { "Optional" } else { "Any" });
                Ok(format!("({index}, {count})"))
            };
            let list = items(row, "operands").iter().chain(items(row, "parameters")).map(operand);
            let operands = self.operands(list.collect::<Result<_>>()?);
            let name = self.name(row["opname"].as_str().or(row["enumerant"].as_str()).ok_or("a row has no name")?);
            self.items.push(format!("item({value}, {name}, {operands})"));
        }
        Ok(())
    }
}

fn number(row: &Value) -> Option<u64> {
    let mask = || u64::from_str_radix(row["value"].as_str()?.trim_start_matches("0x"), 16).ok();
    row["opcode"].as_u64().or(row["value"].as_u64()).or_else(mask)
}

pub fn generate(folder: &Path) -> Result {
    let mut grammars = vec![("", read_grammar(folder, "spirv.core.grammar.json")?)];
    for (import, file) in SETS {
        grammars.push((import, read_grammar(folder, &format!("extinst.{file}.grammar.json"))?));
    }
    let mut kinds = Vec::new();
    for (file, (name, grammar)) in grammars.iter().enumerate() {
        kinds.push(Kind { name, category: "Instructions", rows: items(grammar, "instructions"), file });
        for kind in items(grammar, "operand_kinds") {
            let name = kind["kind"].as_str().ok_or("a kind has no name")?;
            let category = kind["category"].as_str().filter(|category| category.ends_with("Enum")).unwrap_or(name);
            kinds.push(Kind { name, category, rows: items(kind, "enumerants"), file });
        }
    }
    let mut tables = Tables::default();
    kinds.iter().try_for_each(|kind| tables.add(kind, &kinds))?;

    let mut out = CREDIT.to_owned();
    let lists = [
        ("KINDS", "Kind", &tables.kinds, 2),
        ("ITEMS", "Item", &tables.items, 4),
        ("OPERANDS", "(u8, Count)", &tables.operands, 8),
    ];
    for (name, ty, rows, per_line) in lists {
        writeln!(out, "\nstatic {name}: [{ty}; {}] = [", rows.len())?;
        rows.chunks(per_line).try_for_each(|line| writeln!(out, "    {},", line.join(", ")))?;
        writeln!(out, "];")?;
    }
    writeln!(out, "\nconst NAMES: &str = \"\\")?;
    for line in tables.names.as_bytes().chunks(112) {
        writeln!(out, "    {}\\", str::from_utf8(line)?)?;
    }
    writeln!(out, "\";")?;
    Ok(std::fs::write(root().join("crates/dis/src/grammar/generated.rs"), out)?)
}
