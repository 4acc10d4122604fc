// Reading a buffer back, on Dawn or in a page.

export function createStaging(device: GPUDevice, size: number): GPUBuffer {
    return device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
}

export async function readStaging(staging: GPUBuffer): Promise<ArrayBuffer> {
    await staging.mapAsync(GPUMapMode.READ);
    const bytes = staging.getMappedRange().slice(0);
    staging.unmap();
    return bytes;
}
