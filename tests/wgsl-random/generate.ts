// Random, valid programs: statements, functions and module-scope declarations.
import { Dice } from "./dice.ts";
import { type Visible, ARITHMETIC, Expressions } from "./expressions.ts";
import {
    type Case, type Declaration, type Expression, type Func, type Parameter, type Program, type Statement, type Type, BOOL, I32, LANES, U32,
    arrayOf, binary, call, construct, indexed, isInteger, leaves, literal, named, unary,
} from "./tree.ts";

// Few, so that they often shadow each other. The last also name a builtin and a library function.
const NAMES: string[] = ["a", "b", "c", "d", "i", "j", "k", "m", "n", "p", "q", "step", "wrap"];

interface Context {
    depth: number;
    result?: Type; // absent where `return` may not stand
    exits: ("break" | "continue")[];
}

interface Counting {
    from: number;
    comparison: string;
    to: number;
    operator: string;
    by: number;
}

const noteAll = (value: Expression): Statement[] =>
    leaves(value).map((leaf) => ({ kind: "evaluate", value: call(U32, "note", [construct(U32, [leaf])]) }));

class Generator extends Expressions {
    private statementsLeft: number = 0;

    program(seed: number): Program {
        const shared = { name: `shared_${seed}`, element: this.type() };
        this.show("trace", named(U32, "trace"), "read");
        this.show(shared.name, indexed(named(arrayOf(shared.element, LANES), shared.name), named(U32, "lane")), "write");
        const globals = this.dice.some(2, 4, (index) => this.global(`global${index}_${seed}`));
        for (let index = this.dice.below(3); index >= 0; index--) {
            const parameters = this.dice.some(0, 2, (at): Parameter => ({ name: NAMES[at], type: this.type(), isPointer: false }));
            if (this.dice.oneIn(2)) parameters.push({ name: "p", type: this.dice.pick([I32, I32, this.type()]), isPointer: true });
            this.functions.push(this.func(`helper${index}_${seed}`, parameters, this.dice.pick([BOOL, I32, this.type()]), 2));
        }
        const inputs = NAMES.slice(0, 3).map((name): Parameter => ({ name, type: I32, isPointer: false }));
        const entry = this.func(`program_${seed}`, inputs, U32, 14);
        return { seed, globals, shared, functions: [...this.functions, entry], inputs: this.dice.some(LANES, LANES, () => inputs.map(() => this.integer())) };
    }

    private show(name: string, access: Expression, use: Visible["use"]): void {
        this.scopes[this.scopes.length - 1].push({ name, access, use });
    }

    private scoped<Made>(make: () => Made): Made {
        this.scopes.push([]);
        const made = make();
        this.scopes.pop();
        return made;
    }

    private freshName(): string {
        const taken = this.scopes[this.scopes.length - 1].map((each) => each.name);
        const free = NAMES.filter((name) => !taken.includes(name));
        return free.length > 0 ? this.dice.pick(free) : `v${taken.length}`;
    }

    private global(name: string): Declaration {
        const type = this.dice.pick([I32, this.type()]);
        const isConstant = this.dice.oneIn(3);
        this.show(name, named(type, name, isConstant), isConstant ? "read" : "write");
        const value = isConstant || this.dice.oneIn(2) ? this.constant(type) : undefined;
        return { kind: "declare", keyword: isConstant ? "const" : "var", name, type, value };
    }

    private func(name: string, parameters: Parameter[], result: Type, size: number): Func {
        return this.scoped(() => {
            for (const each of parameters) {
                const access = named(each.type, each.name);
                this.show(each.name, each.isPointer ? unary("*", access) : access, each.isPointer ? "point" : "read");
            }
            this.statementsLeft = size;
            const context: Context = { depth: size > 2 ? 3 : 1, result, exits: [] };
            const body = this.dice.some(0, size > 2 ? 3 : 0, (): Statement => this.declaration());
            while (this.statementsLeft > 0) body.push(this.statement(context));
            body.push(this.assignment(), ...this.noteVariables(), { kind: "return", value: this.any(result, 1) });
            return { name, parameters, result, body };
        });
    }

    private noteVariables(): Statement[] {
        return this.scopes[this.scopes.length - 1].filter((each) => each.use === "point").flatMap((each) => noteAll(each.access));
    }

    private body(context: Context): Statement[] {
        const inner = { ...context, depth: context.depth - 1 };
        return this.scoped(() => [...this.dice.some(1, 3, () => this.statement(inner)), ...this.noteVariables()]);
    }

    private statement(context: Context): Statement {
        const nested = context.depth > 0 && this.statementsLeft > 0 ? 1 : 0;
        this.statementsLeft--;
        return this.dice.choose<Statement>([
            [4, (): Statement => this.declaration()],
            [5, (): Statement => this.assignment()],
            [2, (): Statement => ({ kind: "evaluate", value: call(U32, "note", [construct(U32, [this.runtime(this.dice.pick([I32, BOOL]), 3)])]) })],
            [1, (): Statement => ({ kind: "evaluate", value: this.call(undefined, 1) ?? this.any(BOOL, 2) })],
            [context.exits.length > 0 ? 3 : 0, (): Statement => this.when({ kind: this.dice.pick(context.exits) })],
            [context.depth < 3 ? 1 : 0, (): Statement | undefined => context.result && this.when({ kind: "return", value: this.any(context.result, 2) })],
            [nested, (): Statement => ({ kind: "block", body: this.body(context) })],
            [3 * nested, (): Statement => this.conditional(context)],
            [nested, (): Statement => this.switchOver(context)],
            [6 * nested, (): Statement => this.scoped(() => this.forLoop({ ...context, exits: ["break", "continue"] }))],
            [3 * nested, (): Statement => this.scoped(() => this.otherLoop({ ...context, exits: ["break", "continue"] }))],
        ]);
    }

    private when(exit: Statement, condition: Expression = this.any(BOOL, 2)): Statement {
        return { kind: "if", branches: [{ condition, body: [exit] }], otherwise: [] };
    }

    private declaration(): Declaration {
        const type = this.type();
        const name = this.freshName();
        const pointer = this.dice.oneIn(4) ? this.pointer(type, 1) : undefined;
        const keyword = pointer ? "let" : this.dice.pick(["var", "var", "var", "var", "let", "let", "const"] as const);
        const value = pointer ?? (keyword === "const" ? this.constant(type) : keyword === "var" && this.dice.oneIn(2) ? undefined : this.any(type, 3));
        const access = named(type, name, keyword === "const");
        this.show(name, pointer ? unary("*", access) : access, pointer || keyword === "var" ? "point" : "read");
        return { kind: "declare", keyword, name, type, value };
    }

    private assignment(): Statement {
        for (;;) {
            const type = this.type();
            const target = this.place(type, ["write", "point"], 1);
            if (!target && this.dice.oneIn(8)) return { kind: "evaluate", value: this.any(BOOL, 2) };
            if (!target) continue;
            if (!isInteger(type) || this.dice.oneIn(3)) return { kind: "assign", target, operator: "", value: this.any(type, 2) };
            if (type.kind === "scalar" && this.dice.oneIn(6)) return { kind: "step", target, operator: this.dice.pick(["+", "-"] as const) };
            const operator = this.dice.pick(ARITHMETIC);
            return { kind: "assign", target, operator, value: this.rightOperand(type, operator, 2) };
        }
    }

    private conditional(context: Context): Statement {
        const branches = this.dice.some(1, 3, () => ({ condition: this.any(BOOL, 2), body: this.body(context) }));
        return { kind: "if", branches, otherwise: this.dice.oneIn(2) ? this.body(context) : [] };
    }

    private switchOver(context: Context): Statement {
        const selector = binary(I32, this.runtime(I32, 2), "%", literal(I32, 3, false));
        const inner: Context = { ...context, exits: [...context.exits, "break"] };
        const values = this.dice.pick([[[0], [-1, 1], []], [[], [-2, 2]], [[1], [], [0, -1]]]);
        return { kind: "switch", selector, cases: values.map((each): Case => ({ values: each, body: this.body(inner) })) };
    }

    private counting(type: Type): Counting {
        const from = this.dice.pick(type === I32 ? [0, 0, 1, -2] : [0, 0, 1]);
        const to = from + this.dice.pick([0, 1, 2, 2, 3, 3, 4, 5, 9, 70, 96]);
        return this.dice.pick<Counting>([
            { from, comparison: "<", to, operator: "+", by: 1 },
            { from, comparison: "<", to, operator: "+", by: this.dice.pick([1, 2, 3]) },
            { from, comparison: this.dice.pick(["<=", "!="]), to, operator: "+", by: 1 },
            { from: to, comparison: type === I32 ? ">=" : ">", to: from, operator: "-", by: 1 },
            { from: this.dice.pick([4, 7]), comparison: ">", to: 0, operator: this.dice.pick([">>", "/"]), by: 2 },
            { from: 1, comparison: "<", to: 9, operator: this.dice.pick(["<<", "*"]), by: 2 },
        ]);
    }

    // Declares a counter. Now and then the body may change it; programs that then run too long are discarded.
    private counter(): { start: Statement; condition: Expression; update: Statement } {
        const type = this.dice.pick([I32, U32]);
        const { from, comparison, to, operator, by } = this.counting(type);
        const name = this.freshName();
        const target = named(type, name);
        this.show(name, target, this.dice.oneIn(10) ? "point" : "read");
        const bound = this.dice.oneIn(4) ? binary(type, this.runtime(type, this.dice.below(2)), "&", literal(type, this.dice.pick([7, 31]))) : literal(type, to, this.dice.oneIn(2));
        const test = binary(BOOL, target, comparison, bound);
        const stride = operator === "+" && this.dice.oneIn(8) ? binary(type, literal(type, by), "+", construct(type, [this.any(BOOL, 2)])) : literal(type, by, false);
        return {
            start: { kind: "declare", keyword: "var", name, type, value: literal(type, from, type === U32) },
            condition: this.dice.oneIn(5) ? binary(BOOL, test, "&&", this.any(BOOL, 2)) : test,
            update: by === 1 && this.dice.oneIn(2) ? { kind: "step", target, operator: operator as "+" | "-" } : { kind: "assign", target, operator, value: stride },
        };
    }

    private forLoop(context: Context): Statement {
        return { kind: "for", ...this.counter(), body: this.body(context) };
    }

    private otherLoop(context: Context): Statement {
        const { start, condition, update } = this.counter();
        if (this.dice.oneIn(2)) return { kind: "block", body: [start, { kind: "while", condition, body: [update, ...this.body(context)] }] };
        const loop = this.scoped((): Statement => {
            // The counter's test and update were made outside, so nothing here may hide the names that they use.

            this.scopes[this.scopes.length - 1].push(...this.visible());
            const isDone = unary("!", condition);
            const testsFirst = this.dice.oneIn(2);
            const body = [...(testsFirst ? [this.when({ kind: "break" }, isDone)] : []), this.declaration()];
            body.push({ kind: "block", body: this.body(context) });
            const continuing = [update, this.assignment()];
            return { kind: "loop", body, continuing, breakIf: testsFirst ? undefined : binary(BOOL, isDone, "||", this.any(BOOL, 1)) };
        });
        return { kind: "block", body: [start, loop] };
    }
}

export function generate(seed: number): Program {
    return new Generator(new Dice(seed)).program(seed);
}
