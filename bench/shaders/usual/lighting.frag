// A metallic-roughness material under point lights, one of them with a filtered shadow.
#version 450

const float PI = 3.14159265;

struct Light { vec3 position; float radius; vec3 color; float power; };

layout(binding = 0) uniform Scene { mat4 to_shadow; vec3 eye; uint count; Light lights[16]; } scene;
layout(binding = 1) uniform sampler2D albedo_map;
layout(binding = 2) uniform sampler2D normal_map;
layout(binding = 3) uniform sampler2D material_map;
layout(binding = 4) uniform sampler2DShadow shadow_map;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;
layout(location = 0) out vec4 color;

float distribution(float cosine, float roughness) {
    float square = pow(roughness, 4.0);
    float d = cosine * cosine * (square - 1.0) + 1.0;
    return square / (PI * d * d);
}

float masking(float cosine, float roughness) {
    float k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
    return cosine / (cosine * (1.0 - k) + k);
}

float shadow() {
    vec4 p = scene.to_shadow * vec4(position, 1.0);
    vec2 texel = 1.0 / vec2(textureSize(shadow_map, 0));
    float lit = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) lit += textureLod(shadow_map, p.xyz / p.w + vec3(vec2(x, y) * texel, 0.0), 0.0);
    return lit / 9.0;
}

vec3 shade(Light light, vec3 n, vec3 v, vec3 albedo, vec2 material) {
    vec3 toward = light.position - position;
    vec3 l = normalize(toward), h = normalize(l + v);
    float nl = max(dot(n, l), 0.0), nv = max(dot(n, v), 1e-4);
    vec3 base = mix(vec3(0.04), albedo, material.x);
    vec3 fresnel = base + (1.0 - base) * pow(1.0 - max(dot(h, v), 0.0), 5.0);
    float facets = distribution(max(dot(n, h), 0.0), material.y) * masking(nl, material.y) * masking(nv, material.y);
    float falloff = smoothstep(light.radius, 0.0, length(toward)) * light.power;
    return ((1.0 - fresnel) * (1.0 - material.x) * albedo / PI + fresnel * facets / (4.0 * nl * nv + 1e-4)) * light.color * falloff * nl;
}

void main() {
    vec4 albedo = texture(albedo_map, uv);
    vec2 material = texture(material_map, uv).bg;
    mat3 frame = mat3(tangent.xyz, cross(normal, tangent.xyz) * tangent.w, normal);
    vec3 n = normalize(frame * (texture(normal_map, uv).xyz * 2.0 - 1.0)), v = normalize(scene.eye - position);
    if (albedo.a < 0.1) discard;
    vec3 sum = 0.03 * albedo.rgb;
    for (uint i = 0u; i < scene.count; i++) sum += shade(scene.lights[i], n, v, albedo.rgb, material) * (i == 0u ? shadow() : 1.0);
    color = vec4(pow(sum / (sum + 1.0), vec3(1.0 / 2.2)), albedo.a);
}
