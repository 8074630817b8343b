// Lets a test record values with `put(x)`. The harness compares them, and their types, with the `=` comment on the
// line of the call.
layout(std430, binding = 15) buffer Record {
    uint count;
    uint zero;
    uint words[];
} record;

// The same number, vector or matrix, but one that no compiler can know.
#define live(x) (record.zero == 0u ? (x) : (x) - (x))

#define put(x) put_on(__LINE__, x)

void put_word(int line, uint kind, uint word) {
    uint at = 3u * atomicAdd(record.count, 1u);
    record.words[at] = uint(line);
    record.words[at + 1u] = kind;
    record.words[at + 2u] = word;
}

void put_on(int line, bool x) { put_word(line, 0u, uint(x)); }
void put_on(int line, int x) { put_word(line, 1u, uint(x)); }
void put_on(int line, uint x) { put_word(line, 2u, x); }
void put_on(int line, float x) { put_word(line, 3u, floatBitsToUint(x)); }

#define PUT_PARTS(T, N) void put_on(int line, T x) { for (int i = 0; i < N; i++) put_on(line, x[i]); }
#define PUT_SIZES(T) PUT_PARTS(T##2, 2) PUT_PARTS(T##3, 3) PUT_PARTS(T##4, 4)
#define PUT_MATRICES(T, N) PUT_PARTS(T##x2, N) PUT_PARTS(T##x3, N) PUT_PARTS(T##x4, N)
PUT_SIZES(bvec) PUT_SIZES(ivec) PUT_SIZES(uvec) PUT_SIZES(vec)
PUT_MATRICES(mat2, 2) PUT_MATRICES(mat3, 3) PUT_MATRICES(mat4, 4)
