// Every member of a uniform buffer of 16- and 32-bit scalars, vectors, matrices, arrays and structs is read at its
// WGSL offset (14.4): one by one, by run-time indices, and as a whole. The padding of the copies stays zero.
// uniform 0: 1.5 2.5hf 3.5hf 4.5 5.5 6.5hf 7.5hf -1s*6 8.5 9.5 10.5 -1s*2 11.5hf 12.5hf 13.5hf -1s*5 14.5 15.5 16.5 17.5 18.5hf 19.5hf 20.5hf 21.5hf 22.5 23.5 24.5 25.5 -1s*4 26.5 27.5 28.5 -1s*2 29.5 30.5 31.5 -1s*2 32.5 33.5 34.5 35.5 36.5 37.5 38.5 39.5 40.5 41.5 42.5 43.5 44.5 45.5 -1s*4 46.5 47.5 48.5 -1s*2 49.5 50.5 51.5 -1s*2 52.5 53.5 54.5 -1s*2 55.5 56.5 57.5 58.5 59.5 60.5 61.5 62.5 63.5 64.5 65.5 66.5 67.5 68.5 69.5 70.5 71.5 72.5 73.5 74.5 75.5 76.5 77.5 -1s*2 78.5 79.5 80.5 -1s*2 81.5 82.5 83.5 -1s*2 84.5 85.5 86.5 -1s*2 87.5 88.5 89.5 90.5 91.5 92.5 93.5 94.5 95.5 96.5 97.5 98.5 99.5 100.5 101.5 102.5 103.5hf 104.5hf 105.5hf 106.5hf 107.5hf 108.5hf 109.5hf -1s 110.5hf 111.5hf 112.5hf -1s 113.5hf 114.5hf 115.5hf 116.5hf 117.5hf 118.5hf 119.5hf 120.5hf 121.5hf 122.5hf 123.5hf 124.5hf 125.5hf 126.5hf -1s*2 127.5hf 128.5hf 129.5hf -1s 130.5hf 131.5hf 132.5hf -1s 133.5hf 134.5hf 135.5hf -1s 136.5hf 137.5hf 138.5hf 139.5hf 140.5hf 141.5hf 142.5hf 143.5hf 144.5hf 145.5hf 146.5hf 147.5hf 148.5hf 149.5hf 150.5hf 151.5hf 152.5hf 153.5hf 154.5hf 155.5hf 156.5hf 157.5hf 158.5hf -1s 159.5hf 160.5hf 161.5hf -1s 162.5hf 163.5hf 164.5hf -1s 165.5hf 166.5hf 167.5hf -1s 168.5hf 169.5hf 170.5hf 171.5hf 172.5hf 173.5hf 174.5hf 175.5hf 176.5hf 177.5hf 178.5hf 179.5hf 180.5hf 181.5hf 182.5hf 183.5hf 184.5hf 185.5hf 186.5hf 187.5hf 188.5hf -1s*7 189.5 190.5 191.5 -1s*2 192.5 193.5 194.5 -1s*2 195.5hf 196.5hf 197.5hf 198.5hf 199.5hf 200.5hf 201.5hf 202.5hf 203.5hf 204.5hf 205.5hf 206.5hf 207.5hf 208.5hf 209.5hf 210.5hf 211.5 212.5hf -1s 213.5hf 214.5hf 215.5hf -1s 216.5 217.5hf -1s 218.5hf 219.5hf 220.5hf -1s 221.5 222.5hf -1s 223.5hf 224.5hf 225.5hf -1s
// storage 1: 0u*196
// storage 2: 0u*196
// storage 3: 0u*196
// expect 1: 1.5 2.5hf 3.5hf 4.5 5.5 6.5hf 7.5hf 0s*6 8.5 9.5 10.5 0s*2 11.5hf 12.5hf 13.5hf 0s*5 14.5 15.5 16.5 17.5 18.5hf 19.5hf 20.5hf 21.5hf 22.5 23.5 24.5 25.5 0s*4 26.5 27.5 28.5 0s*2 29.5 30.5 31.5 0s*2 32.5 33.5 34.5 35.5 36.5 37.5 38.5 39.5 40.5 41.5 42.5 43.5 44.5 45.5 0s*4 46.5 47.5 48.5 0s*2 49.5 50.5 51.5 0s*2 52.5 53.5 54.5 0s*2 55.5 56.5 57.5 58.5 59.5 60.5 61.5 62.5 63.5 64.5 65.5 66.5 67.5 68.5 69.5 70.5 71.5 72.5 73.5 74.5 75.5 76.5 77.5 0s*2 78.5 79.5 80.5 0s*2 81.5 82.5 83.5 0s*2 84.5 85.5 86.5 0s*2 87.5 88.5 89.5 90.5 91.5 92.5 93.5 94.5 95.5 96.5 97.5 98.5 99.5 100.5 101.5 102.5 103.5hf 104.5hf 105.5hf 106.5hf 107.5hf 108.5hf 109.5hf 0s 110.5hf 111.5hf 112.5hf 0s 113.5hf 114.5hf 115.5hf 116.5hf 117.5hf 118.5hf 119.5hf 120.5hf 121.5hf 122.5hf 123.5hf 124.5hf 125.5hf 126.5hf 0s*2 127.5hf 128.5hf 129.5hf 0s 130.5hf 131.5hf 132.5hf 0s 133.5hf 134.5hf 135.5hf 0s 136.5hf 137.5hf 138.5hf 139.5hf 140.5hf 141.5hf 142.5hf 143.5hf 144.5hf 145.5hf 146.5hf 147.5hf 148.5hf 149.5hf 150.5hf 151.5hf 152.5hf 153.5hf 154.5hf 155.5hf 156.5hf 157.5hf 158.5hf 0s 159.5hf 160.5hf 161.5hf 0s 162.5hf 163.5hf 164.5hf 0s 165.5hf 166.5hf 167.5hf 0s 168.5hf 169.5hf 170.5hf 171.5hf 172.5hf 173.5hf 174.5hf 175.5hf 176.5hf 177.5hf 178.5hf 179.5hf 180.5hf 181.5hf 182.5hf 183.5hf 184.5hf 185.5hf 186.5hf 187.5hf 188.5hf 0s*7 189.5 190.5 191.5 0s*2 192.5 193.5 194.5 0s*2 195.5hf 196.5hf 197.5hf 198.5hf 199.5hf 200.5hf 201.5hf 202.5hf 203.5hf 204.5hf 205.5hf 206.5hf 207.5hf 208.5hf 209.5hf 210.5hf 211.5 212.5hf 0s 213.5hf 214.5hf 215.5hf 0s 216.5 217.5hf 0s 218.5hf 219.5hf 220.5hf 0s 221.5 222.5hf 0s 223.5hf 224.5hf 225.5hf 0s
// expect 2: 1.5 2.5hf 3.5hf 4.5 5.5 6.5hf 7.5hf 0s*6 8.5 9.5 10.5 0s*2 11.5hf 12.5hf 13.5hf 0s*5 14.5 15.5 16.5 17.5 18.5hf 19.5hf 20.5hf 21.5hf 22.5 23.5 24.5 25.5 0s*4 26.5 27.5 28.5 0s*2 29.5 30.5 31.5 0s*2 32.5 33.5 34.5 35.5 36.5 37.5 38.5 39.5 40.5 41.5 42.5 43.5 44.5 45.5 0s*4 46.5 47.5 48.5 0s*2 49.5 50.5 51.5 0s*2 52.5 53.5 54.5 0s*2 55.5 56.5 57.5 58.5 59.5 60.5 61.5 62.5 63.5 64.5 65.5 66.5 67.5 68.5 69.5 70.5 71.5 72.5 73.5 74.5 75.5 76.5 77.5 0s*2 78.5 79.5 80.5 0s*2 81.5 82.5 83.5 0s*2 84.5 85.5 86.5 0s*2 87.5 88.5 89.5 90.5 91.5 92.5 93.5 94.5 95.5 96.5 97.5 98.5 99.5 100.5 101.5 102.5 103.5hf 104.5hf 105.5hf 106.5hf 107.5hf 108.5hf 109.5hf 0s 110.5hf 111.5hf 112.5hf 0s 113.5hf 114.5hf 115.5hf 116.5hf 117.5hf 118.5hf 119.5hf 120.5hf 121.5hf 122.5hf 123.5hf 124.5hf 125.5hf 126.5hf 0s*2 127.5hf 128.5hf 129.5hf 0s 130.5hf 131.5hf 132.5hf 0s 133.5hf 134.5hf 135.5hf 0s 136.5hf 137.5hf 138.5hf 139.5hf 140.5hf 141.5hf 142.5hf 143.5hf 144.5hf 145.5hf 146.5hf 147.5hf 148.5hf 149.5hf 150.5hf 151.5hf 152.5hf 153.5hf 154.5hf 155.5hf 156.5hf 157.5hf 158.5hf 0s 159.5hf 160.5hf 161.5hf 0s 162.5hf 163.5hf 164.5hf 0s 165.5hf 166.5hf 167.5hf 0s 168.5hf 169.5hf 170.5hf 171.5hf 172.5hf 173.5hf 174.5hf 175.5hf 176.5hf 177.5hf 178.5hf 179.5hf 180.5hf 181.5hf 182.5hf 183.5hf 184.5hf 185.5hf 186.5hf 187.5hf 188.5hf 0s*7 189.5 190.5 191.5 0s*2 192.5 193.5 194.5 0s*2 195.5hf 196.5hf 197.5hf 198.5hf 199.5hf 200.5hf 201.5hf 202.5hf 203.5hf 204.5hf 205.5hf 206.5hf 207.5hf 208.5hf 209.5hf 210.5hf 211.5 212.5hf 0s 213.5hf 214.5hf 215.5hf 0s 216.5 217.5hf 0s 218.5hf 219.5hf 220.5hf 0s 221.5 222.5hf 0s 223.5hf 224.5hf 225.5hf 0s
// expect 3: 1.5 2.5hf 3.5hf 4.5 5.5 6.5hf 7.5hf 0s*6 8.5 9.5 10.5 0s*2 11.5hf 12.5hf 13.5hf 0s*5 14.5 15.5 16.5 17.5 18.5hf 19.5hf 20.5hf 21.5hf 22.5 23.5 24.5 25.5 0s*4 26.5 27.5 28.5 0s*2 29.5 30.5 31.5 0s*2 32.5 33.5 34.5 35.5 36.5 37.5 38.5 39.5 40.5 41.5 42.5 43.5 44.5 45.5 0s*4 46.5 47.5 48.5 0s*2 49.5 50.5 51.5 0s*2 52.5 53.5 54.5 0s*2 55.5 56.5 57.5 58.5 59.5 60.5 61.5 62.5 63.5 64.5 65.5 66.5 67.5 68.5 69.5 70.5 71.5 72.5 73.5 74.5 75.5 76.5 77.5 0s*2 78.5 79.5 80.5 0s*2 81.5 82.5 83.5 0s*2 84.5 85.5 86.5 0s*2 87.5 88.5 89.5 90.5 91.5 92.5 93.5 94.5 95.5 96.5 97.5 98.5 99.5 100.5 101.5 102.5 103.5hf 104.5hf 105.5hf 106.5hf 107.5hf 108.5hf 109.5hf 0s 110.5hf 111.5hf 112.5hf 0s 113.5hf 114.5hf 115.5hf 116.5hf 117.5hf 118.5hf 119.5hf 120.5hf 121.5hf 122.5hf 123.5hf 124.5hf 125.5hf 126.5hf 0s*2 127.5hf 128.5hf 129.5hf 0s 130.5hf 131.5hf 132.5hf 0s 133.5hf 134.5hf 135.5hf 0s 136.5hf 137.5hf 138.5hf 139.5hf 140.5hf 141.5hf 142.5hf 143.5hf 144.5hf 145.5hf 146.5hf 147.5hf 148.5hf 149.5hf 150.5hf 151.5hf 152.5hf 153.5hf 154.5hf 155.5hf 156.5hf 157.5hf 158.5hf 0s 159.5hf 160.5hf 161.5hf 0s 162.5hf 163.5hf 164.5hf 0s 165.5hf 166.5hf 167.5hf 0s 168.5hf 169.5hf 170.5hf 171.5hf 172.5hf 173.5hf 174.5hf 175.5hf 176.5hf 177.5hf 178.5hf 179.5hf 180.5hf 181.5hf 182.5hf 183.5hf 184.5hf 185.5hf 186.5hf 187.5hf 188.5hf 0s*7 189.5 190.5 191.5 0s*2 192.5 193.5 194.5 0s*2 195.5hf 196.5hf 197.5hf 198.5hf 199.5hf 200.5hf 201.5hf 202.5hf 203.5hf 204.5hf 205.5hf 206.5hf 207.5hf 208.5hf 209.5hf 210.5hf 211.5 212.5hf 0s 213.5hf 214.5hf 215.5hf 0s 216.5 217.5hf 0s 218.5hf 219.5hf 220.5hf 0s 221.5 222.5hf 0s 223.5hf 224.5hf 225.5hf 0s
enable f16;

struct Inner { a: f32, b: f16, c: vec3h }
struct Data {
    s_f: f32, s_h: f16, t_h: f16, v2_f: vec2f, v2_h: vec2h, v3_f: vec3f, v3_h: vec3h, v4_f: vec4f, v4_h: vec4h,
    m2x2_f: mat2x2f, m2x3_f: mat2x3f, m2x4_f: mat2x4f, m3x2_f: mat3x2f, m3x3_f: mat3x3f, m3x4_f: mat3x4f,
    m4x2_f: mat4x2f, m4x3_f: mat4x3f, m4x4_f: mat4x4f, m2x2_h: mat2x2h, m2x3_h: mat2x3h, m2x4_h: mat2x4h,
    m3x2_h: mat3x2h, m3x3_h: mat3x3h, m3x4_h: mat3x4h, m4x2_h: mat4x2h, m4x3_h: mat4x3h, m4x4_h: mat4x4h,
    halves: array<f16, 5>, vectors: array<vec3f, 2>, matrices: array<mat4x2h, 2>, inner: Inner,
    inners: array<Inner, 2>,
}
@group(0) @binding(0) var<uniform> source: Data;
@group(0) @binding(1) var<storage, read_write> members: Data;
@group(0) @binding(2) var<storage, read_write> indexed: Data;
@group(0) @binding(3) var<storage, read_write> whole: Data;

@compute @workgroup_size(1)
fn main() {
    whole = source;
    members.s_f = source.s_f;
    members.s_h = source.s_h;
    members.t_h = source.t_h;
    members.v2_f = source.v2_f;
    members.v2_h = source.v2_h;
    members.v3_f = source.v3_f;
    members.v3_h = source.v3_h;
    members.v4_f = source.v4_f;
    members.v4_h = source.v4_h;
    members.m2x2_f = source.m2x2_f;
    members.m2x3_f = source.m2x3_f;
    members.m2x4_f = source.m2x4_f;
    members.m3x2_f = source.m3x2_f;
    members.m3x3_f = source.m3x3_f;
    members.m3x4_f = source.m3x4_f;
    members.m4x2_f = source.m4x2_f;
    members.m4x3_f = source.m4x3_f;
    members.m4x4_f = source.m4x4_f;
    members.m2x2_h = source.m2x2_h;
    members.m2x3_h = source.m2x3_h;
    members.m2x4_h = source.m2x4_h;
    members.m3x2_h = source.m3x2_h;
    members.m3x3_h = source.m3x3_h;
    members.m3x4_h = source.m3x4_h;
    members.m4x2_h = source.m4x2_h;
    members.m4x3_h = source.m4x3_h;
    members.m4x4_h = source.m4x4_h;
    members.halves = source.halves;
    members.vectors = source.vectors;
    members.matrices = source.matrices;
    members.inner = source.inner;
    members.inners = source.inners;
    for (var i = 0; i < 5; i++) {
        for (var j = 0; j < 4; j++) {
            indexed.s_f = source.s_f;
            indexed.s_h = source.s_h;
            indexed.t_h = source.t_h;
            indexed.v2_f[i] = source.v2_f[i];
            indexed.v2_h[i] = source.v2_h[i];
            indexed.v3_f[i] = source.v3_f[i];
            indexed.v3_h[i] = source.v3_h[i];
            indexed.v4_f[i] = source.v4_f[i];
            indexed.v4_h[i] = source.v4_h[i];
            indexed.m2x2_f[i][j] = source.m2x2_f[i][j];
            indexed.m2x3_f[i][j] = source.m2x3_f[i][j];
            indexed.m2x4_f[i][j] = source.m2x4_f[i][j];
            indexed.m3x2_f[i][j] = source.m3x2_f[i][j];
            indexed.m3x3_f[i][j] = source.m3x3_f[i][j];
            indexed.m3x4_f[i][j] = source.m3x4_f[i][j];
            indexed.m4x2_f[i][j] = source.m4x2_f[i][j];
            indexed.m4x3_f[i][j] = source.m4x3_f[i][j];
            indexed.m4x4_f[i][j] = source.m4x4_f[i][j];
            indexed.m2x2_h[i][j] = source.m2x2_h[i][j];
            indexed.m2x3_h[i][j] = source.m2x3_h[i][j];
            indexed.m2x4_h[i][j] = source.m2x4_h[i][j];
            indexed.m3x2_h[i][j] = source.m3x2_h[i][j];
            indexed.m3x3_h[i][j] = source.m3x3_h[i][j];
            indexed.m3x4_h[i][j] = source.m3x4_h[i][j];
            indexed.m4x2_h[i][j] = source.m4x2_h[i][j];
            indexed.m4x3_h[i][j] = source.m4x3_h[i][j];
            indexed.m4x4_h[i][j] = source.m4x4_h[i][j];
            indexed.halves[i] = source.halves[i];
            indexed.vectors[i][j] = source.vectors[i][j];
            indexed.matrices[i][j] = source.matrices[i][j];
            indexed.inner.a = source.inner.a;
            indexed.inner.b = source.inner.b;
            indexed.inner.c[j] = source.inner.c[j];
            indexed.inners[i].a = source.inners[i].a;
            indexed.inners[i].b = source.inners[i].b;
            indexed.inners[i].c[j] = source.inners[i].c[j];
        }
    }
}
