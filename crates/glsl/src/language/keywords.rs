//! The keywords of the core language (GLSL 4.60 §3.6), and those of extensions that add nothing else.

use halfshade_ir::spv::Op;
use halfshade_ir::{Type, TypeKind};

use super::barrier::SCOPED;
use crate::extension::Ext::*;
use crate::parse::{Marks, Precision, Storage, layout_qualifier, statement};
use crate::table::Table;
use crate::table::gate::{Gate, NEVER, Stages};
use crate::table::keyword::Keyword::{self, *};
use crate::table::keyword::{KeywordRow, keyword};

const ALWAYS: &Gate = &Gate::ALWAYS;
const MEMORY: &Gate = &Gate::since(420, 310).or(&[ARB_shader_image_load_store, ARB_shader_storage_buffer_object]);

const VULKAN: &Gate = &Gate::ALWAYS.vulkan();

const fn always(name: &'static str, meaning: Keyword) -> KeywordRow {
    keyword(name, meaning, ALWAYS)
}

const fn reserved(name: &'static str) -> KeywordRow {
    always(name, Reserved)
}

pub const TABLE: Table = Table {
    keywords: &[
        always("const", Mark(Marks::CONST)),
        always("in", Keyword::Storage(Storage::In)),
        always("out", Keyword::Storage(Storage::Out)),
        always("inout", Keyword::Storage(Storage::InOut)),
        always("uniform", Keyword::Storage(Storage::Uniform)),
        keyword(
            "buffer",
            Keyword::Storage(Storage::Buffer),
            &Gate::since(430, 310).or(&[ARB_shader_storage_buffer_object]),
        ),
        keyword("shared", Keyword::Storage(Storage::Shared), &Gate::ALWAYS.stages(Stages::WORKGROUP)),
        always(
            "attribute",
            Qualifier(|parser, qualifiers| old_storage(parser, qualifiers, Stages::VERTEX, Storage::In)),
        ),
        always(
            "varying",
            Qualifier(|parser, qualifiers| {
                let storage = if Stages::FRAGMENT.has(parser.dialect.stage) { Storage::In } else { Storage::Out };
                old_storage(parser, qualifiers, Stages::all(), storage)
            }),
        ),
        always("layout", Qualifier(layout_qualifier)),
        always("invariant", Mark(Marks::INVARIANT)),
        keyword(
            "precise",
            Mark(Marks::PRECISE),
            &Gate::since(400, 320).or(&[EXT_gpu_shader5, OES_gpu_shader5, ARB_gpu_shader5, NV_gpu_shader5]),
        ),
        always("smooth", Mark(Marks::SMOOTH)),
        always("flat", Mark(Marks::FLAT)),
        keyword(
            "noperspective",
            Mark(Marks::NO_PERSPECTIVE),
            &Gate::DESKTOP.or(&[NV_shader_noperspective_interpolation]),
        ),
        always("centroid", Mark(Marks::CENTROID)),
        keyword(
            "sample",
            Mark(Marks::SAMPLE),
            &Gate::since(400, 320).or(&[OES_shader_multisample_interpolation, ARB_gpu_shader5, NV_gpu_shader5]),
        ),
        keyword(
            "patch",
            Mark(Marks::PATCH),
            &Gate::since(400, 320)
                .or(&[EXT_tessellation_shader, OES_tessellation_shader, ARB_tessellation_shader])
                .stages(Stages::TESSELLATION),
        ),
        keyword("coherent", Mark(Marks::COHERENT), MEMORY),
        keyword("volatile", Mark(Marks::VOLATILE), MEMORY),
        keyword("restrict", Mark(Marks::RESTRICT), MEMORY),
        keyword("readonly", Mark(Marks::READ_ONLY), MEMORY),
        keyword("writeonly", Mark(Marks::WRITE_ONLY), MEMORY),
        keyword("devicecoherent", Mark(Marks::DEVICE_COHERENT), SCOPED),
        keyword("queuefamilycoherent", Mark(Marks::QUEUE_FAMILY_COHERENT), SCOPED),
        keyword("workgroupcoherent", Mark(Marks::WORKGROUP_COHERENT), SCOPED),
        keyword("subgroupcoherent", Mark(Marks::SUBGROUP_COHERENT), SCOPED),
        keyword("nonprivate", Mark(Marks::NON_PRIVATE), SCOPED),
        keyword("nontemporal", Mark(Marks::NONTEMPORAL), &Gate::extension(&[EXT_nontemporal_keyword])),
        keyword("nonuniformEXT", Mark(Marks::NON_UNIFORM), &Gate::extension(&[EXT_nonuniform_qualifier])),
        always("lowp", Keyword::Precision(Precision::Low)),
        always("mediump", Keyword::Precision(Precision::Medium)),
        always("highp", Keyword::Precision(Precision::High)),
        always("precision", DefaultPrecision),
        always("struct", Struct),
        always("void", Keyword::Type(|_| Ok(Type::VOID))),
        keyword(
            "sampler",
            Keyword::Type(|parser| Ok(parser.ir.types.intern(TypeKind::Sampler { comparison: false }))),
            VULKAN,
        ),
        keyword(
            "samplerShadow",
            Keyword::Type(|parser| Ok(parser.ir.types.intern(TypeKind::Sampler { comparison: true }))),
            VULKAN,
        ),
        keyword(
            "atomic_uint",
            Keyword::Type(|parser| Ok(parser.ir.types.intern(TypeKind::AtomicCounter))),
            &Gate::since(420, 310).or(&[ARB_shader_atomic_counters]).opengl(),
        ),
        always("true", Boolean(true)),
        always("false", Boolean(false)),
        always("if", Statement(statement::if_statement)),
        always("else", Else),
        always("switch", Statement(statement::switch_statement)),
        always("case", Statement(statement::case_label)),
        always("default", Statement(statement::default_label)),
        always("for", Statement(statement::for_statement)),
        always("while", While),
        always("do", Statement(statement::do_statement)),
        always("break", Statement(statement::break_statement)),
        always("continue", Statement(statement::continue_statement)),
        always("return", Statement(statement::return_statement)),
        keyword("discard", Effect(Op::Kill), &Gate::ALWAYS.stages(Stages::FRAGMENT)),
        keyword(
            "demote",
            Effect(Op::DemoteToHelperInvocation),
            &Gate::extension(&[EXT_demote_to_helper_invocation]).stages(Stages::FRAGMENT),
        ),
        keyword(
            "terminateInvocation",
            Effect(Op::TerminateInvocation),
            &Gate::extension(&[EXT_terminate_invocation]).stages(Stages::FRAGMENT),
        ),
        // SPIR-V has no subroutines.
        keyword("subroutine", Reserved, &Gate::since(400, 0)),
        keyword("resource", Reserved, &Gate::since(420, 0)),
        keyword("superp", Reserved, &Gate::since(NEVER, 0)),
        reserved("common"),
        reserved("partition"),
        reserved("active"),
        reserved("asm"),
        reserved("class"),
        reserved("union"),
        reserved("enum"),
        reserved("typedef"),
        reserved("template"),
        reserved("this"),
        reserved("goto"),
        reserved("inline"),
        reserved("noinline"),
        reserved("public"),
        reserved("static"),
        reserved("extern"),
        reserved("external"),
        reserved("interface"),
        reserved("long"),
        reserved("short"),
        reserved("half"),
        reserved("fixed"),
        reserved("unsigned"),
        reserved("input"),
        reserved("output"),
        reserved("hvec2"),
        reserved("hvec3"),
        reserved("hvec4"),
        reserved("fvec2"),
        reserved("fvec3"),
        reserved("fvec4"),
        reserved("filter"),
        reserved("sizeof"),
        reserved("cast"),
        reserved("namespace"),
        reserved("using"),
        reserved("sampler3DRect"),
    ],
    ..Table::EMPTY
};

/// `attribute` and `varying`, which GLSL 4.20 core and ESSL 3.00 dropped.
fn old_storage(
    parser: &mut crate::parse::Parser,
    qualifiers: &mut crate::parse::Qualifiers,
    stages: Stages,
    storage: Storage,
) -> crate::parse::Parse<()> {
    let (token, version) = (parser.position - 1, parser.dialect.version);
    if version.profile != crate::Profile::Compatibility && (parser.dialect.is_es() || version.number >= 420) {
        parser.error_about(token, format!("is not in this version: write `{}`", storage.name()));
    }
    parser.require_name(&Gate::ALWAYS.stages(stages), token);
    parser.ensure(qualifiers.storage == Storage::None, token, "a declaration has one storage qualifier");
    qualifiers.storage = storage;
    Ok(())
}
