// Seeded choices.
import { createHash } from "node:crypto";

export class Dice {
    private readonly seed: number;
    private throws: number = 0;

    constructor(seed: number) {
        this.seed = seed;
    }

    below(count: number): number {
        return createHash("sha1").update(`${this.seed} ${this.throws++}`).digest().readUInt32LE() % count;
    }

    oneIn(count: number): boolean {
        return this.below(count) === 0;
    }

    pick<Item>(items: readonly Item[]): Item {
        return items[this.below(items.length)];
    }

    some<Item>(least: number, most: number, make: (index: number) => Item): Item[] {
        return Array.from({ length: least + this.below(most - least + 1) }, (_, index) => make(index));
    }

    // Tries makers, chosen by weight, until one applies.
    choose<Item>(makers: [weight: number, make: () => Item | undefined][]): Item {
        const weighted = makers.flatMap(([weight, make]) => Array<typeof make>(weight).fill(make));
        for (;;) {
            const item = this.pick(weighted)();
            if (item !== undefined) return item;
        }
    }
}
