@fragment fn main(@location(0) tint: vec4f) -> @location(0) vec4f { return tint; }
