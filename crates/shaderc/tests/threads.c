// Sixteen threads compile through one compiler and one set of options, and must get what one thread gets.

#include <pthread.h>
#include <shaderc/shaderc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 16, SHADERS = 12, ROUNDS = 3 };

static shaderc_compiler_t compiler;
static shaderc_compile_options_t options[2];
static shaderc_compilation_result_t expected[SHADERS];
static pthread_barrier_t start;

static shaderc_include_result *resolve(void *user, const char *name, int type, const char *from, size_t depth) {
    static const char text[] = "layout(binding = 0) buffer Data { vec4 data[]; };";
    shaderc_include_result *result = malloc(sizeof *result);
    *result = (shaderc_include_result){"data.h", 6, text, sizeof text - 1, NULL};
    return result;
}

static void release(void *user, shaderc_include_result *result) { free(result); }

// Each shader has names and a size of its own. The last has an error.
static shaderc_compilation_result_t compile(int shader) {
    char text[4096];
    int length = sprintf(text, "#version 450\n#include \"data.h\"\nvec4 f0(vec4 v) { return v * SCALE; }\n");
    for (int step = 1; step <= shader; step++)
        length += sprintf(text + length, "vec4 f%d(vec4 v%d) { for (int i = 0; i < %d; i++) v%d += f%d(data[i]); return sin(v%d); }\n",
                          step, shader, step, shader, step - 1, shader);
    length += sprintf(text + length, "void main() { data[0] = f%d(data[1]); }", shader + (shader == SHADERS - 1));
    return shaderc_compile_into_spv(compiler, text, length, shaderc_compute_shader, "test", "main", options[shader % 2]);
}

static void *work(void *first) {
    pthread_barrier_wait(&start);
    for (int turn = 0; turn < ROUNDS * SHADERS; turn++) {
        int shader = (turn + (int)(size_t)first) % SHADERS;
        shaderc_compilation_result_t result = compile(shader), wanted = expected[shader];
        size_t length = shaderc_result_get_length(result);
        if (length != shaderc_result_get_length(wanted) || (length == 0) != (shader == SHADERS - 1) ||
            (length && memcmp(shaderc_result_get_bytes(result), shaderc_result_get_bytes(wanted), length)) ||
            strcmp(shaderc_result_get_error_message(result), shaderc_result_get_error_message(wanted))) {
            fprintf(stderr, "shader %d differs: %s\n", shader, shaderc_result_get_error_message(result));
            exit(1);
        }
        shaderc_result_release(result);
    }
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    compiler = shaderc_compiler_initialize();
    options[0] = shaderc_compile_options_initialize();
    shaderc_compile_options_add_macro_definition(options[0], "SCALE", 5, "2.0", 3);
    shaderc_compile_options_set_include_callbacks(options[0], resolve, release, NULL);
    options[1] = shaderc_compile_options_clone(options[0]);
    shaderc_compile_options_set_optimization_level(options[1], shaderc_optimization_level_performance);
    for (int shader = 0; shader < SHADERS; shader++) expected[shader] = compile(shader);

    pthread_barrier_init(&start, NULL, THREADS);
    for (size_t thread = 0; thread < THREADS; thread++)
        if (pthread_create(&threads[thread], NULL, work, (void *)thread)) return 1;
    for (int thread = 0; thread < THREADS; thread++) pthread_join(threads[thread], NULL);

    for (int shader = 0; shader < SHADERS; shader++) shaderc_result_release(expected[shader]);
    shaderc_compile_options_release(options[0]);
    shaderc_compile_options_release(options[1]);
    shaderc_compiler_release(compiler);
    return 0;
}
