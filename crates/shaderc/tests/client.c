// A program written against libshaderc's own header. It calls every function there, and names the enumerators.

#include <shaderc/shaderc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
    if (!(condition)) { fprintf(stderr, "line %d: %s\n", __LINE__, #condition); exit(1); }

enum { OP_ENTRY_POINT = 15, OP_EXECUTION_MODE = 16, OP_DECORATE = 71, BINDING = 33 };

static shaderc_compiler_t compiler;
static int open_includes;

static shaderc_compilation_result_t compile(const char *text, shaderc_shader_kind kind, shaderc_compile_options_t options) {
    shaderc_compilation_result_t result = shaderc_compile_into_spv(compiler, text, strlen(text), kind, "test", "main", options);
    fputs(shaderc_result_get_error_message(result), stderr);
    CHECK(shaderc_result_get_compilation_status(result) == shaderc_compilation_status_success);
    return result;
}

// Word `index` of the first instruction with this opcode and, unless it is 0, this second operand. Releases the result.
static uint32_t word_of(shaderc_compilation_result_t result, uint32_t opcode, uint32_t second, int index) {
    const uint32_t *words = (const uint32_t *)shaderc_result_get_bytes(result);
    const uint32_t *end = words + shaderc_result_get_length(result) / 4;
    for (words += 5; words < end && ((*words & 0xffff) != opcode || (second && words[2] != second));) words += *words >> 16;
    CHECK(words < end);
    uint32_t word = words[index];
    shaderc_result_release(result);
    return word;
}

static void expect_failure(shaderc_compilation_result_t result, shaderc_compilation_status status, const char *words) {
    CHECK(shaderc_result_get_compilation_status(result) == status);
    CHECK(shaderc_result_get_num_errors(result) == 1 && shaderc_result_get_num_warnings(result) == 0);
    CHECK(strstr(shaderc_result_get_error_message(result), words));
    shaderc_result_release(result);
}

static shaderc_include_result *resolve(void *user, const char *name, int type, const char *from, size_t depth) {
    static shaderc_include_result result = {"size.h", 6, "#define SIZE (BASE + 1)", 23, NULL};
    CHECK(user == &open_includes && !strcmp(name, "size") && !strcmp(from, "test"));
    CHECK(type == shaderc_include_type_standard && depth == 1);
    open_includes++;
    return &result;
}

static void release(void *user, shaderc_include_result *result) {
    CHECK(user == &open_includes && result->source_name_length == 6);
    open_includes--;
}

static void stages(void) {
    static const struct { shaderc_shader_kind forced, fallback; const char *layout; uint32_t model; } rows[] = {
        {shaderc_vertex_shader, shaderc_glsl_default_vertex_shader, "", 0},
        {shaderc_tess_control_shader, shaderc_glsl_default_tess_control_shader, "layout(vertices = 3) out;", 1},
        {shaderc_tess_evaluation_shader, shaderc_glsl_default_tess_evaluation_shader, "layout(quads) in;", 2},
        {shaderc_geometry_shader, shaderc_glsl_default_geometry_shader, "layout(points) in; layout(points, max_vertices = 1) out;", 3},
        {shaderc_fragment_shader, shaderc_glsl_default_fragment_shader, "", 4},
        {shaderc_compute_shader, shaderc_glsl_default_compute_shader, "", 5},
        {shaderc_raygen_shader, shaderc_glsl_default_raygen_shader, "", 5313},
        {shaderc_intersection_shader, shaderc_glsl_default_intersection_shader, "", 5314},
        {shaderc_anyhit_shader, shaderc_glsl_default_anyhit_shader, "", 5315},
        {shaderc_closesthit_shader, shaderc_glsl_default_closesthit_shader, "", 5316},
        {shaderc_miss_shader, shaderc_glsl_default_miss_shader, "", 5317},
        {shaderc_callable_shader, shaderc_glsl_default_callable_shader, "", 5318},
        {shaderc_task_shader, shaderc_glsl_default_task_shader, "", 5364},
        {shaderc_mesh_shader, shaderc_glsl_default_mesh_shader, "layout(points, max_vertices = 1, max_primitives = 1) out;", 5365},
    };
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
    for (size_t row = 0; row < sizeof rows / sizeof *rows; row++) {
        uint32_t model = rows[row].model;
        const char *extension = model > 5318 ? "GL_EXT_mesh_shader" : model > 5 ? "GL_EXT_ray_tracing" : "GL_EXT_scalar_block_layout";
        char text[256];
        snprintf(text, sizeof text, "#version 460\n#extension %s : require\n%s\nvoid main() {}", extension, rows[row].layout);
        CHECK(word_of(compile(text, rows[row].forced, options), OP_ENTRY_POINT, 0, 1) == model);
        CHECK(word_of(compile(text, rows[row].fallback, options), OP_ENTRY_POINT, 0, 1) == model);
    }
    shaderc_compile_options_release(options);
}

static void macros_includes_and_limits(void) {
    const char *text = "#include <size>\nlayout(local_size_x = SIZE + gl_MaxSamples) in;\nvoid main() {}";
    shaderc_compile_options_t first = shaderc_compile_options_initialize();
    shaderc_compile_options_add_macro_definition(first, "BASE.", 4, "20.", 2);
    shaderc_compile_options_add_macro_definition(first, "EMPTY", 5, NULL, 0);
    shaderc_compile_options_set_include_callbacks(first, resolve, release, &open_includes);
    shaderc_compile_options_set_forced_version_profile(first, 450, shaderc_profile_core);
    shaderc_compile_options_set_limit(first, shaderc_limit_max_samples, 100);
    shaderc_compile_options_set_limit(first, shaderc_limit_max_dual_source_draw_buffers_ext, 1);
    shaderc_compile_options_set_target_spirv(first, shaderc_spirv_version_1_1);
    shaderc_compile_options_set_target_env(first, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_1);
    shaderc_compile_options_t options = shaderc_compile_options_clone(first);
    shaderc_compile_options_release(first);

    shaderc_compilation_result_t result = compile(text, shaderc_compute_shader, options);
    CHECK(((const uint32_t *)shaderc_result_get_bytes(result))[1] == shaderc_spirv_version_1_1);
    CHECK(word_of(result, OP_EXECUTION_MODE, 0, 3) == 121 && open_includes == 0);
    result = shaderc_compile_into_preprocessed_text(compiler, text, strlen(text), shaderc_compute_shader, "test", "main", options);
    CHECK(strlen(shaderc_result_get_bytes(result)) == shaderc_result_get_length(result));
    CHECK(strstr(shaderc_result_get_bytes(result), "20"));
    shaderc_result_release(result);
    shaderc_compile_options_release(options);
}

static void bindings(void) {
    static const struct { shaderc_uniform_kind kind; const char *declaration; } rows[] = {
        {shaderc_uniform_kind_image, "layout(binding = 1, r32f) uniform image2D x;"},
        {shaderc_uniform_kind_sampler, "layout(binding = 1) uniform sampler x;"},
        {shaderc_uniform_kind_texture, "layout(binding = 1) uniform texture2D x;"},
        {shaderc_uniform_kind_buffer, "layout(binding = 1) uniform X { int x; };"},
        {shaderc_uniform_kind_storage_buffer, "layout(binding = 1) buffer X { int x; };"},
    };
    for (size_t row = 0; row < sizeof rows / sizeof *rows; row++) {
        char text[256];
        snprintf(text, sizeof text, "#version 450\n%s\nvoid main() {}", rows[row].declaration);
        shaderc_compile_options_t options = shaderc_compile_options_initialize();
        shaderc_compile_options_set_auto_bind_uniforms(options, true);
        shaderc_compile_options_set_binding_base(options, rows[row].kind, 10);
        shaderc_compile_options_set_binding_base_for_stage(options, shaderc_vertex_shader, rows[row].kind, 20);
        CHECK(word_of(compile(text, shaderc_compute_shader, options), OP_DECORATE, BINDING, 3) == 11);
        CHECK(word_of(compile(text, shaderc_vertex_shader, options), OP_DECORATE, BINDING, 3) == 21);
        shaderc_compile_options_release(options);
    }
}

static void other_options_and_failures(void) {
    const char *text = "#version 450\nout float x;\nvoid main() { x = 1.0; }";
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    expect_failure(shaderc_compile_into_spv(compiler, text, strlen(text), shaderc_vertex_shader, "test", "main", options),
                   shaderc_compilation_status_compilation_error, "test:2: error: ");
    expect_failure(shaderc_compile_into_spv(compiler, text, strlen(text), shaderc_glsl_infer_from_source, "test", "main", NULL),
                   shaderc_compilation_status_invalid_stage, "stage");
    shaderc_compile_options_set_auto_map_locations(options, true);
    shaderc_compile_options_set_auto_combined_image_sampler(options, true);
    shaderc_compile_options_set_optimization_level(options, shaderc_optimization_level_performance);
    shaderc_compile_options_set_max_id_bound(options, 1000);
    shaderc_compile_options_set_preserve_bindings(options, true);
    shaderc_compile_options_set_invert_y(options, true);
    shaderc_compile_options_set_nan_clamp(options, true);
    shaderc_compile_options_set_warnings_as_errors(options);
    shaderc_compile_options_set_suppress_warnings(options);
    shaderc_compile_options_set_vulkan_rules_relaxed(options, false);
    shaderc_compile_options_set_hlsl_offsets(options, false);
    shaderc_compile_options_set_hlsl_io_mapping(options, true);
    shaderc_compile_options_set_hlsl_functionality1(options, true);
    shaderc_compile_options_set_hlsl_16bit_types(options, true);
    shaderc_compile_options_set_hlsl_register_set_and_binding(options, "t0", "0", "0");
    shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(options, shaderc_vertex_shader, "t0", "0", "0");
    shaderc_result_release(compile(text, shaderc_vertex_shader, options));

    shaderc_compile_options_set_generate_debug_info(options);
    shaderc_compile_options_set_source_language(options, shaderc_source_language_hlsl);
    expect_failure(shaderc_compile_into_spv_assembly(compiler, "", 0, shaderc_vertex_shader, "test", "main", options),
                   shaderc_compilation_status_configuration_error, "HLSL");
    expect_failure(shaderc_assemble_into_spv(compiler, "", 0, NULL), shaderc_compilation_status_configuration_error, "not supported");
    shaderc_compile_options_release(options);
    shaderc_compile_options_release(NULL);
}

int main(void) {
    unsigned spirv, revision;
    int version;
    shaderc_profile profile;
    shaderc_get_spv_version(&spirv, &revision);
    CHECK(spirv == shaderc_spirv_version_1_6);
    CHECK(shaderc_parse_version_profile("320es", &version, &profile) && version == 320 && profile == shaderc_profile_es);

    compiler = shaderc_compiler_initialize();
    stages();
    macros_includes_and_limits();
    bindings();
    other_options_and_failures();
    shaderc_compiler_release(compiler);
    return 0;
}
