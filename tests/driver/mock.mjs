// Machines whose GPUs are copies of mock.c.
import fs from "node:fs";
import path from "node:path";
import { build, folderWith } from "../cli/support.mjs";

const lavapipe = path.join(build, "lib/orrery/libvulkan_lvp.so");
const driver = path.join(build, "tests/driver/libmock_driver.so");

export const skip = !fs.existsSync(lavapipe) && "built without the pinned environment";

/** The environment of a machine that has these cards, by their places on the bus. Vulkan lists them in the order given. */
export function machineWith(...cards) {
    const folder = folderWith({});
    const manifests = cards.map((card, i) => {
        fs.copyFileSync(driver, path.join(folder, `card.so.${card}`));
        const manifest = path.join(folder, `${i}.json`);
        fs.writeFileSync(manifest, JSON.stringify({ file_format_version: "1.0.0", ICD: { library_path: `./card.so.${card}`, api_version: "1.3.0" } }));
        return manifest;
    });
    return { ...process.env, MOCK_LAVAPIPE: lavapipe, VK_ADD_DRIVER_FILES: manifests.join(":"), CUDA_VISIBLE_DEVICES: undefined };
}

/** What the driver said as each device closed. */
export function closings(stderr) {
    const lines = stderr.matchAll(/mock: closed; (\d+) devices and (\d+) buffers are left, of (\d+)/g);
    return [...lines].map(([, devices, buffers, most]) => ({ left: Number(devices) + Number(buffers), most: Number(most) }));
}

/** A folder for LD_LIBRARY_PATH in which `present` names libraries that load, and `absent` ones that do not. */
export function librariesWith(present, absent = []) {
    const folder = folderWith(Object.fromEntries(absent.map((name) => [name, ""])));
    present.forEach((name) => fs.copyFileSync(driver, path.join(folder, name)));
    return { ...process.env, CUDA_VISIBLE_DEVICES: undefined, MOCK_LAVAPIPE: lavapipe, LD_LIBRARY_PATH: folder };
}
