// What a suite is given and what it returns.

export interface Options {
    /** Check the results at the smallest sizes, which a CPU driver manages in seconds. */
    quick: boolean;
}

/** `null` is a figure that could not be measured on this machine. */
export type Cell = string | number | null;

export interface Table {
    title: string;
    /** The keys of the first row head the columns. */
    rows: Record<string, Cell>[];
}

/** What results.json holds. */
export interface Results {
    adapter: string;
    quick: boolean;
    suites: Record<string, Table[]>;
}

/** Throws, rather than report a time, if a result is wrong. */
export type Suite = (options: Options) => Promise<Table[]>;

function show(cell: Cell): string {
    if (typeof cell === "number") {
        return Math.abs(cell) >= 100 ? Math.round(cell).toLocaleString("en") : cell.toPrecision(3);
    }
    return cell ?? "";
}

export function markdown(table: Table): string {
    const columns = Object.keys(table.rows[0]);
    const lines = [
        columns,
        columns.map((column) => (typeof table.rows[0][column] === "string" ? "---" : "---:")),
        ...table.rows.map((row) => columns.map((column) => show(row[column]))),
    ];
    return `### ${table.title}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |\n`).join("")}`;
}
