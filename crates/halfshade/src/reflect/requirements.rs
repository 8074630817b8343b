//! Turns a module's capabilities and extensions into what Vulkan calls them.

use halfshade_ir::spv::{Capability, ExecutionMode, Op};

/// Lines of `ITEM KIND NAME STRUCTURE PROVIDERS`, each one way to allow a capability or an extension of SPIR-V.
const REGISTRY: &str = include_str!("vulkan.txt");
const HEADER_WORDS: usize = 5;

super::records! {
    /// What a Vulkan device must have to run a module. Each list is sorted.
    pub struct Requirements {
        /// The `N` of SPIR-V 1.`N`.
        pub spirv_minor_version: u32,
        /// The `N` of the first Vulkan 1.`N` that takes this SPIR-V. The other lists are what that version lacks.
        pub vulkan_minor_version: u32,
        /// The SPIR-V capabilities that the module declares.
        pub capabilities: Vec<String>,
        /// The SPIR-V extensions that it declares.
        pub spirv_extensions: Vec<String>,
        /// Members of Vulkan's feature structures, such as `shaderFloat16`, that must be enabled.
        pub features: Vec<&'static str>,
        /// Members of Vulkan's property structures that must be true, or with `.BIT`, must have that bit.
        pub properties: Vec<&'static str>,
        /// Lists of features or properties, of each of which the device needs those that fit what the shader does.
        pub alternatives: Vec<Vec<&'static str>>,
        /// Device extensions that must be enabled, unless the device's version of Vulkan has taken them in.
        pub extensions: Vec<&'static str>,
        /// The `extensions` that no version has taken in and that no feature or property stands for.
        pub bare_extensions: Vec<&'static str>,
        /// The capabilities and SPIR-V extensions that the Vulkan registry does not know.
        pub unknown: Vec<String>,
    }
}

struct Way {
    kind: &'static str,
    name: &'static str,
    providers: &'static str,
}

fn ways(item: &str) -> Vec<Way> {
    let start = format!("\n{item} ");
    let way = |at: usize| {
        let mut words = REGISTRY[at + start.len()..].lines().next()?.split(' ');
        Some(Way { kind: words.next()?, name: words.next()?, providers: words.nth(1)? })
    };
    memchr::memmem::find_iter(REGISTRY.as_bytes(), &start).filter_map(way).collect()
}

fn insert<T: Ord>(list: &mut Vec<T>, item: T) {
    if let Err(place) = list.binary_search(&item) {
        list.insert(place, item);
    }
}

impl Requirements {
    /// What follows from a module's header, capabilities, extensions and execution modes. A reflection and
    /// [`crate::Compiler::compile_with_requirements`] add the features for its buffers.
    pub fn of(words: &[u32]) -> Requirements {
        let spirv_minor_version = words.get(1).map_or(0, |version| version >> 8 & 0xff);
        let vulkan_minor_version = [0, 1, 1, 1, 2, 2].get(spirv_minor_version as usize).map_or(3, |&minor| minor);
        let mut it = Requirements { spirv_minor_version, vulkan_minor_version, ..Requirements::default() };
        let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
        while let Some(([first, operands @ ..], after)) =
            rest.first().and_then(|first| rest.split_at_checked((first >> 16) as usize))
        {
            match (Op(*first as u16), operands) {
                (Op::Capability, &[number]) => insert(&mut it.capabilities, format!("{:?}", Capability(number as u16))),
                (Op::Extension, _) => {
                    let bytes = operands.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
                    insert(&mut it.spirv_extensions, String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).into());
                }
                (Op::ExecutionModeId, &[_, mode, ..]) if mode == ExecutionMode::LocalSizeId.0.into() => {
                    it.add_feature("maintenance4", "VK_KHR_maintenance4", 3);
                }
                (Op::Name | Op::Decorate | Op::Function, _) => break,
                _ => {}
            }
            rest = after;
        }
        // Capabilities go first, so that an extension is known to have a feature by the time that it comes up.
        for item in [it.capabilities.clone(), it.spirv_extensions.clone()].concat() {
            it.allow(item);
        }
        it
    }

    fn allow(&mut self, item: String) {
        let mut ways = ways(&item);
        if ways.is_empty() {
            return insert(&mut self.unknown, item);
        }
        let version = self.vulkan_minor_version;
        let core = |provider: &str| provider.strip_prefix("VK_VERSION_1_")?.parse::<u32>().ok();
        let is_given = |way: &Way| way.providers.split(',').any(|it| core(it).is_some_and(|minor| minor <= version));
        if ways.iter().any(|way| way.kind == "provided" && is_given(way)) {
            return;
        }
        if ways.iter().any(|way| way.kind != "provided") {
            ways.retain(|way| way.kind != "provided");
        }
        let mut names = Vec::new();
        ways.iter().filter(|way| way.kind != "provided").for_each(|way| insert(&mut names, way.name));
        let providers = || ways.iter().flat_map(|way| way.providers.split(','));
        let rank =
            |name: &&str| (!self.extensions.contains(name), !name.starts_with("VK_KHR"), !name.starts_with("VK_EXT"));
        let extension = providers().filter(|name| core(name).is_none()).min_by_key(rank);
        if let Some(extension) = extension.filter(|_| !ways.iter().any(is_given)) {
            if names.is_empty() && !self.extensions.contains(&extension) && providers().all(|it| core(it).is_none()) {
                insert(&mut self.bare_extensions, extension);
            }
            insert(&mut self.extensions, extension);
        }
        match names[..] {
            [] => {}
            [name] if ways[0].kind == "feature" => insert(&mut self.features, name),
            [name] => insert(&mut self.properties, name),
            _ => insert(&mut self.alternatives, names),
        }
    }

    /// Adds a feature that comes with `extension` before Vulkan 1.`core`.
    pub(super) fn add_feature(&mut self, feature: &'static str, extension: &'static str, core: u32) {
        insert(&mut self.features, feature);
        if self.vulkan_minor_version < core {
            insert(&mut self.extensions, extension);
        }
    }
}
