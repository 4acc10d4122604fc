// What the front end tells the library of the invocation, at the start of a shader that needs it.

var<private> orrery_lane: u32;    // its index in the workgroup
var<private> orrery_place: vec3u; // its global id, or its pixel
var<private> orrery_spare: bool;  // it only fills up the last workgroup
var<private> orrery_idle: bool;   // it has nothing to do but meet the barriers

// How many spare invocations each axis of this dispatch has.
fn orrery_spares() -> vec3u {
    return (vec3u(orrery.spares) >> vec3u(0u, 10u, 20u)) & vec3u(1023u);
}

// The logical id of a folded dispatch's workgroup, from its number.
fn orrery_unfold(number: u32) -> vec3u {
    let row = number / orrery.workgroups.x;
    return vec3u(number % orrery.workgroups.x, row % orrery.workgroups.y, row / orrery.workgroups.y);
}
