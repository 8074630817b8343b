//! The readable names that `spirv-dis` gives to ids.

use halfshade_ir::Map;
use halfshade_ir::spv::{Decoration, Op};

use crate::decode::{Instruction, Module, Operand};
use crate::number::Format;
use crate::{Damage, MAX_TEXT};

/// A type's name holds those of its parts, so a module could make names grow without end.
const MAX_NAME: usize = 4096;

/// The built-ins that are named as in GLSL: the grammar's name where it differs, and what follows `gl_`.
const GLSL_BUILT_INS: &str = "Position PointSize ClipDistance CullDistance VertexId=VertexID InstanceId=InstanceID \
    PrimitiveId=PrimitiveID InvocationId=InvocationID Layer ViewportIndex TessLevelOuter TessLevelInner TessCoord \
    PatchVertices FragCoord PointCoord FrontFacing SampleId=SampleID SamplePosition SampleMask FragDepth \
    HelperInvocation NumWorkgroups=NumWorkGroups WorkgroupSize=WorkGroupSize WorkgroupId=WorkGroupID \
    LocalInvocationId=LocalInvocationID GlobalInvocationId=GlobalInvocationID LocalInvocationIndex VertexIndex \
    InstanceIndex BaseInstance";

pub type Names = Map<u32, String>;

#[derive(Default)]
struct Namer {
    names: Names,
    /// Each name in use, and the suffix to try next for another of its kind.
    used: Map<String, u32>,
}

pub fn of(module: &Module) -> Result<Names, Damage> {
    let (mut namer, mut room) = (Namer::default(), MAX_TEXT);
    module.visit(|instruction| {
        if let Some((id, name)) = namer.suggest(instruction) {
            // A name is kept twice, and then printed at least once.
            room = room.checked_sub(2 * name.len()).ok_or(std::fmt::Error)?;
            namer.save(id, &name);
        }
        Ok(())
    })?;
    Ok(namer.names)
}

impl Namer {
    /// An id keeps the first name that it gets.
    fn save(&mut self, id: u32, wanted: &str) {
        if self.names.contains_key(&id) {
            return;
        }
        let base: String = match wanted.len() {
            0 => "_".into(),
            MAX_NAME.. => id.to_string(),
            _ => wanted.bytes().map(|byte| if byte.is_ascii_alphanumeric() { byte.into() } else { '_' }).collect(),
        };
        let mut name = base.clone();
        while self.used.contains_key(&name) {
            let suffix = self.used.entry_ref(&base).or_default();
            name = format!("{base}_{suffix}");
            *suffix += 1;
        }
        self.used.insert(name.clone(), 0);
        self.names.insert(id, name);
    }

    fn suggest(&self, it: &Instruction) -> Option<(u32, String)> {
        let name = |id: u32| self.names.get(&id).cloned().unwrap_or_else(|| id.to_string());
        let enumerant =
            |index| if let Some(Operand::Enumerant(_, item)) = it.operand(index) { item.name() } else { "" };
        let Some(id) = it.result else {
            return match it.op {
                Op::Name => Some((it.word(0), it.text().into())),
                Op::Decorate if it.word(1) == Decoration::BuiltIn.0.into() => {
                    Some((it.word(0), built_in(enumerant(2))?))
                }
                _ => None,
            };
        };
        let text = match (it.op, it.format(), it.operand(0)) {
            (_, Some(format), _) => scalar(format),
            (Op::TypeVoid, ..) => "void".into(),
            (Op::TypeBool, ..) => "bool".into(),
            (Op::TypeVector, ..) => format!("v{}{}", it.word(1), name(it.word(0))),
            (Op::TypeMatrix, ..) => format!("mat{}{}", it.word(1), name(it.word(0))),
            (Op::TypeArray, ..) => format!("_arr_{}_{}", name(it.word(0)), name(it.word(1))),
            (Op::TypeRuntimeArray, ..) => format!("_runtimearr_{}", name(it.word(0))),
            (Op::TypePointer, ..) => format!("_ptr_{}_{}", enumerant(0), name(it.word(1))),
            (Op::TypeUntypedPointerKHR, ..) => format!("_ptr_{}", enumerant(0)),
            (Op::TypeStruct, ..) => format!("_struct_{id}"),
            (Op::ConstantTrue, ..) => "true".into(),
            (Op::ConstantFalse, ..) => "false".into(),
            (Op::Constant, _, Some(Operand::Number(number))) => {
                format!("{}_{}", name(it.ty?), number.to_string().replace('-', "n"))
            }
            // Taking the number keeps an `OpName` of the same digits from being mistaken for it.
            _ => id.to_string(),
        };
        Some((id, text))
    }
}

fn built_in(name: &str) -> Option<String> {
    let mut rows = GLSL_BUILT_INS.split(' ').map(|row| row.split_once('=').unwrap_or((row, row)));
    rows.find(|row| row.0 == name).map(|row| format!("gl_{}", row.1))
}

fn scalar(format: Format) -> String {
    match format {
        Format::Integer { width, signed } => {
            let sign = if signed { "" } else { "u" };
            match width {
                8 => format!("{sign}char"),
                16 => format!("{sign}short"),
                32 => format!("{sign}int"),
                64 => format!("{sign}long"),
                _ => format!("{}{width}", if signed { "i" } else { "u" }),
            }
        }
        Format::Float { width: 16, encoding: "" } => "half".into(),
        Format::Float { width: 32, encoding: "" } => "float".into(),
        Format::Float { width: 64, encoding: "" } => "double".into(),
        Format::Float { width, encoding: "" } => format!("fp{width}"),
        Format::Float { encoding, .. } => {
            let name = encoding.trim_end_matches("EXT").trim_end_matches("KHR").replace("Unsigned", "");
            name.strip_prefix("Float").map_or(name.clone(), |rest| format!("fp{rest}")).to_lowercase()
        }
    }
}
