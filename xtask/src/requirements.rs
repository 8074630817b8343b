//! Generates the writer's tables of what each item of Khronos's SPIR-V grammar requires.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use serde_json::Value;

use crate::vocabulary::{CREDIT, items, read_grammar};
use crate::{Result, root};

/// The operand kinds that get a table, and its name. A mask's rows are keyed by the position of their bit.
const KINDS: [(&str, &str); 11] = [
    ("BuiltIn", "BUILT_INS"),
    ("Capability", "CAPABILITIES"),
    ("Decoration", "DECORATIONS"),
    ("ExecutionMode", "EXECUTION_MODES"),
    ("ExecutionModel", "EXECUTION_MODELS"),
    ("ImageFormat", "IMAGE_FORMATS"),
    ("ImageOperands", "IMAGE_OPERANDS"),
    ("LoopControl", "LOOP_CONTROLS"),
    ("MemoryAccess", "MEMORY_ACCESSES"),
    ("StorageClass", "STORAGE_CLASSES"),
    ("TensorAddressingOperands", "TENSOR_ADDRESSING"),
];
/// The opcodes below this have their traits in a table that they index.
const DENSE_OPCODES: usize = 512;
const NEVER_CORE: u8 = u8::MAX;

fn strings<'a>(row: &'a Value, key: &str) -> impl Iterator<Item = &'a str> {
    items(row, key).iter().filter_map(Value::as_str)
}

/// The minor version of SPIR-V that has the item without an extension.
fn version(row: &Value) -> u8 {
    row["version"].as_str().map_or(0, |text| text.strip_prefix("1.").and_then(|s| s.parse().ok()).unwrap_or(NEVER_CORE))
}

/// The capabilities of which a shader needs one: none, if every shader has one of them.
fn capabilities(row: &Value) -> Vec<&str> {
    let all: Vec<&str> = strings(row, "capabilities").collect();
    if all.iter().any(|name| matches!(*name, "Shader" | "Matrix")) { Vec::new() } else { all }
}

fn is_free(row: &Value) -> bool {
    version(row) == 0 && capabilities(row).is_empty()
}

/// The bits of the writer's `Traits`.
fn traits(instruction: &Value) -> u8 {
    let has = |kind: &str| items(instruction, "operands").iter().any(|operand| operand["kind"] == kind);
    let class = instruction["class"].as_str().unwrap_or_default();
    let demanding = !is_free(instruction) || matches!(class, "Image" | "Atomic" | "Barrier");
    let bits = [true, has("IdResult"), has("IdResultType"), class == "Arithmetic", demanding];
    bits.iter().rev().fold(0, |sum, &bit| sum << 1 | u8::from(bit))
}

struct Tables<'a> {
    capabilities: &'a [Value],
    extensions: Vec<&'a str>,
    lists: Vec<u64>,
    out: String,
}

impl Tables<'_> {
    fn write_row(&mut self, key: u64, row: &Value, traits: u8) -> Result {
        let mut list = Vec::new();
        for name in capabilities(row) {
            let named = |one: &&Value| one["enumerant"] == name || strings(one, "aliases").any(|alias| alias == name);
            let number = self.capabilities.iter().find(named).and_then(|one| one["value"].as_u64());
            list.push(number.ok_or_else(|| format!("unknown capability {name}"))?);
        }
        let capabilities = list.len();
        let mut extensions: Vec<&str> = strings(row, "extensions").collect();
        extensions.sort_by_key(|name| (!name.starts_with("SPV_KHR_"), !name.starts_with("SPV_EXT_")));
        list.extend(extensions.iter().filter_map(|name| self.extensions.binary_search(name).ok()).map(|at| at as u64));
        let start = (0..=self.lists.len()).find(|&at| self.lists[at..].starts_with(&list)).unwrap_or_else(|| {
            self.lists.extend(&list);
            self.lists.len() - list.len()
        });
        let (extensions, version) = (extensions.len(), version(row));
        Ok(writeln!(self.out, "    row({key}, {start}, {capabilities}, {extensions}, {version}, {traits}),")?)
    }

    fn write_table(&mut self, name: &str, mut rows: Vec<(u64, &Value, u8)>) -> Result {
        rows.sort_by_key(|row| row.0);
        writeln!(self.out, "\npub static {name}: [Row; {}] = [", rows.len())?;
        for (key, row, traits) in rows {
            self.write_row(key, row, traits)?;
        }
        Ok(writeln!(self.out, "];")?)
    }

    fn write_numbers(&mut self, name: &str, ty: &str, numbers: &[u64]) -> Result {
        writeln!(self.out, "\nstatic {name}: [{ty}; {}] = [", numbers.len())?;
        for line in numbers.chunks(16) {
            writeln!(self.out, "    {},", line.iter().map(u64::to_string).collect::<Vec<_>>().join(", "))?;
        }
        Ok(writeln!(self.out, "];")?)
    }
}

pub fn generate(folder: &Path) -> Result {
    let core = read_grammar(folder, "spirv.core.grammar.json")?;
    let enumerants = |name: &str| {
        let kind = items(&core, "operand_kinds").iter().find(|kind| kind["kind"] == name);
        kind.map_or(&[][..], |kind| items(kind, "enumerants"))
    };
    let instructions = items(&core, "instructions");
    let all_rows = KINDS.iter().flat_map(|kind| enumerants(kind.0)).chain(instructions);
    let extensions: BTreeSet<&str> = all_rows.flat_map(|row| strings(row, "extensions")).collect();
    let mut tables = Tables {
        capabilities: enumerants("Capability"),
        extensions: extensions.into_iter().collect(),
        lists: Vec::new(),
        out: CREDIT.to_owned(),
    };

    let opcodes = instructions.iter().filter_map(|row| Some((row["opcode"].as_u64()?, row, traits(row))));
    let mut dense = [0; DENSE_OPCODES];
    for (opcode, _, traits) in opcodes.clone().filter(|row| row.0 < DENSE_OPCODES as u64) {
        dense[opcode as usize] = traits.into();
    }
    tables.write_numbers("DENSE_TRAITS", "u8", &dense)?;
    tables.write_table("OPCODES", opcodes.filter(|row| row.0 >= DENSE_OPCODES as u64 || !is_free(row.1)).collect())?;
    for (kind, name) in KINDS {
        let key = |row: &Value| match row["value"].as_str() {
            Some(mask) => u32::from_str_radix(mask.trim_start_matches("0x"), 16).ok()?.checked_ilog2().map(u64::from),
            None => row["value"].as_u64(),
        };
        let rows = enumerants(kind).iter().filter(|row| !is_free(row));
        tables.write_table(name, rows.filter_map(|row| Some((key(row)?, row, 0))).collect())?;
    }
    tables.write_numbers("LISTS", "u16", &tables.lists.clone())?;

    let mut starts = vec![0];
    writeln!(tables.out, "\nconst EXTENSION_NAMES: &str = \"\\")?;
    for name in &tables.extensions {
        starts.push(starts[starts.len() - 1] + name.len() as u64);
        writeln!(tables.out, "    {name}\\")?;
    }
    writeln!(tables.out, "\";")?;
    tables.write_numbers("EXTENSION_STARTS", "u16", &starts)?;
    Ok(std::fs::write(root().join("crates/spirv/src/grammar/generated.rs"), tables.out)?)
}
