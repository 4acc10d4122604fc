@vertex fn vs_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f { return corner(index, -0.3); }
@fragment fn fs_main(@builtin(position) pixel: vec4f) -> @location(0) vec4f { return shade(pixel, 0.6); }
