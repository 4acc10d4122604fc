// Third part: each agent takes the next place in its bin.
@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x < Params.alive) {
        let agent = AgentsBefore[id.x];
        Agents[atomicAdd(&Bins[bin_of(agent, id.x)], 1u)] = agent;
    }
}
