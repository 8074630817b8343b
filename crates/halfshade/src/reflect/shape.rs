//! Describes a type: its name, its dimensions and members, and where they lie in a buffer.

use halfshade_ir::layout::{Layout, Layouts};
use halfshade_ir::spv::{BuiltIn, Decoration, ImageFormat};
use halfshade_ir::{Annotation, Image, Map, Module, Scalar, StructId, Type, TypeKind};

use super::{Dimension, Variable};

/// A struct is described wherever it is used, so a short source can ask for a great many members.
const MAX_MEMBERS: usize = 250_000;
/// Of the members' names and indentation, since long names and deep nesting multiply too.
const MAX_TEXT: usize = 128 << 20;
/// About what the lines of one member are indented by in JSON, for each struct around it.
const TEXT_PER_LEVEL: usize = 32;

pub struct Shapes<'a> {
    pub module: &'a Module,
    layouts: Layouts,
    /// The blocks that the references described so far point to.
    pub referenced: Vec<StructId>,
    is_referenced: Map<StructId, ()>,
    /// The members and array dimensions so far, and their text. Past a limit, structs are left empty.
    members: usize,
    text: usize,
    depth: usize,
}

pub fn scalar_name(scalar: Scalar) -> String {
    format!("{scalar:?}").to_lowercase()
}

/// The first operand of a decoration, or 0 if it has none.
pub fn find(module: &Module, annotations: &[Annotation], decoration: Decoration) -> Option<u32> {
    let annotation = annotations.iter().find(|annotation| annotation.decoration == decoration)?;
    Some(module.list(annotation.operands).first().and_then(|&operand| module.literal_word(operand)).unwrap_or(0))
}

impl<'a> Shapes<'a> {
    pub fn new(module: &'a Module) -> Shapes<'a> {
        let (layouts, is_referenced) = Default::default();
        Shapes { module, layouts, referenced: Vec::new(), is_referenced, members: 0, text: 0, depth: 0 }
    }

    /// The limit that the descriptions have passed, if any.
    pub fn excess(&self) -> Option<String> {
        if self.members > MAX_MEMBERS {
            return Some(format!("the interface has more members and dimensions than the limit of {MAX_MEMBERS}"));
        }
        (self.text > MAX_TEXT).then(|| format!("the interface has more text than the limit of {} MiB", MAX_TEXT >> 20))
    }

    fn count(&mut self, members: usize) {
        self.members += members;
        self.text += members * self.depth * TEXT_PER_LEVEL;
    }

    /// The dimensions of a type, and what is left of it without them.
    pub fn dimensions(&mut self, mut ty: Type, layout: Option<Layout>) -> (Vec<Dimension>, Type) {
        let (module, mut array) = (self.module, Vec::new());
        while let Some((element, length)) = module.types.as_array(ty) {
            array.push(Dimension {
                length: length.map(|length| module.default_integer(length).map_or(1, |length| length as u64)),
                specialized: length.is_some_and(|length| !module[length].is_constant()),
                stride: layout.map(|layout| self.layouts.extent(module, ty, layout).stride),
            });
            ty = element;
        }
        self.count(array.len());
        (array, ty)
    }

    /// `layout` is that of the buffer, for what lies in one.
    pub fn variable(
        &mut self,
        name: &str,
        whole: Type,
        layout: Option<Layout>,
        annotations: &[Annotation],
    ) -> Variable {
        let module = self.module;
        let decoration = |decoration| find(module, annotations, decoration);
        let (array, ty) = self.dimensions(whole, layout);
        let type_name = self.name(ty);
        self.text += name.len() + type_name.len();
        let mut extent = |ty| layout.map(|layout| self.layouts.extent(module, ty, layout));
        let format = match module.types.kind(ty) {
            TypeKind::Image(Image { format, .. }) if format != ImageFormat::Unknown => format.grammar_name(),
            _ => None,
        };
        Variable {
            name: name.into(),
            array,
            offset: None,
            size: extent(whole).map(|extent| extent.size),
            matrix_stride: extent(ty).filter(|_| ty.is_matrix()).map(|extent| extent.stride),
            row_major: layout.filter(|_| ty.is_matrix()).map(|layout| layout.row_major),
            format,
            location: decoration(Decoration::Location),
            component: decoration(Decoration::Component),
            index: decoration(Decoration::Index).or(decoration(Decoration::InputAttachmentIndex)),
            built_in: decoration(Decoration::BuiltIn).and_then(|number| BuiltIn(number as u16).grammar_name()),
            type_name,
            members: module.types.as_struct(ty).map_or(Vec::new(), |id| self.members(id, layout)),
        }
    }

    fn members(&mut self, id: StructId, layout: Option<Layout>) -> Vec<Variable> {
        let module = self.module;
        if self.excess().is_some() {
            return Vec::new();
        }
        self.depth += 1;
        self.count(module.types.members(id).len());
        let describe = |(index, member): (usize, &halfshade_ir::Member)| {
            let (name, annotations) = (module.text(member.name), module.types.annotations(member));
            let offset = layout.map(|layout| self.layouts.offsets(module, id, layout)[index]);
            Variable { offset, ..self.variable(name, member.ty, layout.map(|it| it.of_member(member)), annotations) }
        };
        let members = module.types.members(id).iter().enumerate().map(describe).collect();
        self.depth -= 1;
        members
    }

    fn name(&mut self, ty: Type) -> String {
        let module = self.module;
        let struct_name = |id| module.text(module.types.get_struct(id).name);
        let component = module.types.component(ty).map(scalar_name).unwrap_or_default();
        match module.types.kind(ty) {
            TypeKind::Numeric if ty.is_matrix() => format!("mat{}x{}<{component}>", ty.columns(), ty.rows()),
            TypeKind::Numeric if ty.is_vector() => format!("vec{}<{component}>", ty.rows()),
            TypeKind::Numeric => component,
            TypeKind::LongVector { length, .. } => {
                format!("vec{}<{component}>", module.default_integer(length).unwrap_or(1))
            }
            TypeKind::Struct(id) => struct_name(id).into(),
            TypeKind::Reference(id) => {
                if self.is_referenced.insert(id, ()).is_none() {
                    self.referenced.push(id);
                }
                format!("reference<{}>", struct_name(id))
            }
            TypeKind::Image(image) => image_name(if image.storage { "image" } else { "texture" }, image),
            TypeKind::SampledImage(image) => image_name("sampled_texture", image),
            TypeKind::Sampler { comparison } => if comparison { "sampler_comparison" } else { "sampler" }.into(),
            TypeKind::Opaque { op, .. } => format!("{op:?}").trim_start_matches("Type").into(),
            TypeKind::AtomicCounter => "atomic_counter".into(),
            TypeKind::CooperativeMatrix(_) => format!("cooperative_matrix<{component}>"),
            TypeKind::Void | TypeKind::Error | TypeKind::Array { .. } => "void".into(),
        }
    }
}

fn image_name(kind: &str, image: Image) -> String {
    let part = |present, text| if present { text } else { "" };
    let (depth, multisampled) = (part(image.depth, "_depth"), part(image.multisampled, "_multisampled"));
    let (dim, array) = (format!("{:?}", image.dim).to_lowercase().replace("dim", ""), part(image.arrayed, "_array"));
    format!("{kind}{depth}{multisampled}_{dim}{array}<{}>", scalar_name(image.sampled_type))
}
