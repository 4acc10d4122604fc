// Unindexed triangle meshes at their usual divisions. A vertex is eight floats: its place, its height below
// an arrow's tip in head lengths, its normal, and padding.

type Vector = [number, number, number];

function unit([x, y, z]: Vector): Vector {
    const length = Math.hypot(x, y, z);
    return [x / length, y / length, z / length];
}

function middle(a: Vector, b: Vector): Vector {
    return unit([a[0] + b[0], a[1] + b[1], a[2] + b[2]]);
}

function sphere(): number[] {
    const phi = (1 + Math.sqrt(5)) / 2;
    const corners = [1, -1].flatMap((a) =>
        [phi, -phi].flatMap((b): Vector[] => [unit([0, a, b]), unit([a, b, 0]), unit([b, 0, a])]),
    );
    const touch = (i: number, j: number): boolean =>
        i < j && Math.hypot(...corners[i].map((x, k) => x - corners[j][k])) < 1.1;
    let faces = corners.flatMap((a, i) =>
        corners.flatMap((b, j) =>
            corners.flatMap((c, k) => (touch(i, j) && touch(j, k) && touch(i, k) ? [[a, b, c]] : [])),
        ),
    );
    for (let level = 0; level < 2; level++) {
        faces = faces.flatMap(([a, b, c]) => {
            const [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
            return [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]];
        });
    }
    return faces.flat().flatMap((p) => [...p, 0, ...p, 0]);
}

/** Radius, height as a share of the length, and head lengths below that. */
type Ring = [number, number, number];

function band(low: Ring, high: Ring, outward: number, upward: number): number[] {
    const vertex = ([radius, height, below]: Ring, side: number): number[] => {
        const [x, z] = [Math.cos((side * Math.PI) / 8), Math.sin((side * Math.PI) / 8)];
        return [radius * x, height, radius * z, below, outward * x, upward, outward * z, 0];
    };
    return Array.from({ length: 16 }, (_, i) => [
        low[0] > 0 ? [vertex(low, i), vertex(low, i + 1), vertex(high, i)] : [],
        high[0] > 0 ? [vertex(high, i), vertex(low, i + 1), vertex(high, i + 1)] : [],
    ]).flat(3);
}

const tube: number[] = band([1, 0, 0], [1, 1, 0], 1, 0);

export const MESHES: Record<string, number[]> = {
    sphere: sphere(),
    tube,
    cylinder: [...tube, ...band([0, 0, 0], [1, 0, 0], 0, -1), ...band([1, 1, 0], [0, 1, 0], 0, 1)],
    arrow: [
        ...band([0.01, 0, 0], [0.01, 1, 1], 1, 0),
        ...band([0, 1, 1], [0.03, 1, 1], 0, -1),
        ...band([0.03, 1, 1], [0, 1, 0], 0.97, 0.24),
    ],
};
