// Runs a tree by the rules of the WGSL specification. Shares no logic with Orrery's front end.
import { BINARY, BUILTINS, UNARY, convert } from "./operators.ts";
import { type Expression, type Program, type Scalar, type Statement, type Type, LANES, arrayOf, scalarIn } from "./tree.ts";

// A place in memory. It is also the value of a pointer.
interface Reference {
    load(): Value;
    store(value: Value): void;
}

type Value = bigint | Value[] | Reference;

interface Scope {
    names: Map<string, Binding>;
    outer?: Scope;
}

type Binding = { reference: Reference } | { value: Value };
type Exit = "break" | "continue" | { result: Value } | undefined;

export class TooLong extends Error {}

const MAX_STATEMENTS: number = 3000;

const zero = (type: Type): Value => (type.kind === "scalar" ? 0n : type.parts.map(zero));
const within = (outer?: Scope): Scope => ({ names: new Map(), outer });
const flatten = (value: Value): bigint[] => (Array.isArray(value) ? value.flatMap(flatten) : [value as bigint]);
const loaded = (binding: Binding): Value => ("reference" in binding ? binding.reference.load() : binding.value);

function variable(initial: Value): Reference {
    let held = initial;
    return { load: () => held, store: (value) => void (held = value) };
}

function select(base: Binding, index: number): Binding {
    const parts = (): Value[] => loaded(base) as Value[];
    if (parts()[index] === undefined) throw new Error("the generator made an index out of range");
    if ("value" in base) return { value: parts()[index] };
    return { reference: { load: () => parts()[index], store: (value) => base.reference.store(parts().with(index, value)) } };
}

// Component by component, where a scalar operand stands for each component.
function apply(type: Type, operation: (...operands: bigint[]) => bigint | boolean, operands: Value[]): Value {
    const at = (index: number): bigint =>
        convert(scalarIn(type) as Scalar, operation(...operands.map((each) => (Array.isArray(each) ? each[index] : each) as bigint)));
    return type.kind === "scalar" ? at(0) : type.parts.map((_, index) => at(index));
}

function construct(type: Type, operands: Value[]): Value {
    if (operands.length === 0) return zero(type);
    if (type.kind === "array" || type.kind === "struct") return operands;
    return apply(type, (each) => each, [operands.length === 1 ? operands[0] : flatten(operands)]);
}

function builtin(type: Type, name: string, operands: Value[]): Value {
    if (name === "any") return BigInt(flatten(operands).includes(1n));
    if (name === "all") return BigInt(!flatten(operands).includes(0n));
    return apply(type, BUILTINS[name], operands);
}

class Invocation {
    private readonly program: Program;
    private readonly module: Scope = within();
    private readonly trace: Reference = variable(0n);
    private statements: number = 0;

    constructor(program: Program, lane: number, shared: Reference) {
        this.program = program;
        this.module.names.set("trace", { reference: this.trace });
        this.module.names.set("lane", { value: BigInt(lane) });
        this.module.names.set(program.shared.name, { reference: shared });
        this.sequence(program.globals, this.module);
    }

    note(value: bigint): bigint {
        this.trace.store(convert("u32", (this.trace.load() as bigint) * 1664525n + value + 1n));
        return value;
    }

    traced(): number {
        return Number(this.trace.load());
    }

    call(name: string, operands: Value[]): Value {
        const callee = this.program.functions.find((each) => each.name === name);
        if (!callee) return this.note(operands[0] as bigint);
        const scope = within(this.module);
        callee.parameters.forEach((parameter, index) => scope.names.set(parameter.name, { value: operands[index] }));
        return (this.sequence(callee.body, scope) as { result: Value }).result;
    }

    // A reference stays one through members and indices, and is loaded only when its value is needed.
    private locate(node: Expression, scope: Scope): Binding {
        if (node.kind === "name") return scope.names.get(node.name) ?? this.locate(node, scope.outer as Scope);
        if (node.kind === "member") return select(this.locate(node.base, scope), node.index);
        if (node.kind === "index") return select(this.locate(node.base, scope), Number(this.value(node.index, scope)));
        if (node.kind === "unary" && node.operator === "*") return { reference: this.value(node.operand, scope) as Reference };
        return { value: this.value(node, scope) };
    }

    private reference(node: Expression, scope: Scope): Reference {
        return (this.locate(node, scope) as { reference: Reference }).reference;
    }

    private value(node: Expression, scope: Scope): Value {
        const values = (operands: Expression[]): Value[] => operands.map((each) => this.value(each, scope));
        switch (node.kind) {
            case "literal":
                return BigInt(node.value);
            case "unary":
                if (node.operator === "&") return this.reference(node.operand, scope);
                if (node.operator === "*") return loaded(this.locate(node, scope));
                return apply(node.type, UNARY[node.operator], values([node.operand]));
            case "binary":
                if (node.operator === "&&") return this.value(node.left, scope) && this.value(node.right, scope);
                if (node.operator === "||") return this.value(node.left, scope) || this.value(node.right, scope);
                return apply(node.type, BINARY[node.operator], values([node.left, node.right]));
            case "construct":
                return construct(node.type, values(node.operands));
            case "builtin":
                return builtin(node.type, node.name, values(node.operands));
            case "call":
                return this.call(node.name, values(node.operands));
            case "swizzle": {
                const parts = this.value(node.base, scope) as Value[];
                return node.indices.map((index) => parts[index]);
            }
            default:
                return loaded(this.locate(node, scope));
        }
    }

    private sequence(body: Statement[], scope: Scope): Exit {
        for (const node of body) {
            const exit = this.execute(node, scope);
            if (exit) return exit;
        }
        return undefined;
    }

    // `next` runs between rounds, sees the body's declarations, and says whether to go on.
    private repeat(body: Statement[], scope: Scope, next: (inner: Scope) => boolean): Exit {
        for (;;) {
            const inner = within(scope);
            this.count();
            const exit = this.sequence(body, inner);
            if (typeof exit === "object") return exit;
            if (exit === "break" || !next(inner)) return undefined;
        }
    }

    private count(): void {
        if (++this.statements > MAX_STATEMENTS) throw new TooLong();
    }

    private execute(node: Statement, scope: Scope): Exit {
        this.count();
        const holds = (condition: Expression, inner: Scope = scope): boolean => this.value(condition, inner) === 1n;
        switch (node.kind) {
            case "declare": {
                const value = node.value ? this.value(node.value, scope) : zero(node.type);
                return void scope.names.set(node.name, node.keyword === "var" ? { reference: variable(value) } : { value });
            }
            case "assign":
            case "step": {
                const target = this.reference(node.target, scope);
                const before = target.load();
                const value = node.kind === "step" ? 1n : this.value(node.value, scope);
                return void target.store(node.operator ? apply(node.target.type, BINARY[node.operator], [before, value]) : value);
            }
            case "evaluate":
                return void this.value(node.value, scope);
            case "block":
                return this.sequence(node.body, within(scope));
            case "if":
                return this.sequence(node.branches.find((branch) => holds(branch.condition))?.body ?? node.otherwise, within(scope));
            case "switch": {
                const selector = Number(this.value(node.selector, scope));
                const chosen = node.cases.find((each) => each.values.includes(selector)) ?? node.cases.find((each) => each.values.length === 0);
                const exit = this.sequence(chosen?.body ?? [], within(scope));
                return exit === "break" ? undefined : exit;
            }
            case "for": {
                const header = within(scope);
                this.execute(node.start, header);
                if (!holds(node.condition, header)) return undefined;
                return this.repeat(node.body, header, () => (this.execute(node.update, header), holds(node.condition, header)));
            }
            case "while":
                return holds(node.condition) ? this.repeat(node.body, scope, () => holds(node.condition)) : undefined;
            case "loop":
                return this.repeat(node.body, scope, (inner) => {
                    const continuing = within(inner);
                    this.sequence(node.continuing, continuing);
                    return !node.breakIf || !holds(node.breakIf, continuing);
                });
            case "break":
            case "continue":
                return node.kind;
            case "return":
                return { result: this.value(node.value, scope) };
        }
    }
}

// Each lane's final `trace`, after it has noted the entry's result and then the next lane's workgroup memory.
export function interpret(program: Program): number[] {
    const shared = variable(zero(arrayOf(program.shared.element, LANES)));
    const entry = program.functions[program.functions.length - 1].name;
    const invocations = program.inputs.map((inputs, lane) => {
        const invocation = new Invocation(program, lane, shared);
        invocation.note(invocation.call(entry, inputs.map(BigInt)) as bigint);
        return invocation;
    });
    return invocations.map((invocation, lane) => {
        flatten((shared.load() as Value[])[(lane + 1) % LANES]).forEach((value) => invocation.note(value));
        return invocation.traced();
    });
}
