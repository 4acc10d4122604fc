// Random, valid expressions. WGSL refuses overflow, division by zero and the like in a constant expression, so
// each operation that risks them has a run-time operand.
import type { Dice } from "./dice.ts";
import {
    type Expression, type Func, type Scalar, type Type, BOOL, I32, STRUCTS, U32, arrayOf, binary, call, construct, indexed, isInteger,
    literal, named, part, partsOf, sameType, scalarIn, unary, vectorOf, widthOf,
} from "./tree.ts";

export interface Visible {
    name: string;
    access: Expression;
    // Only a function's own variables may be passed by pointer, which keeps clear of the rules against aliasing.
    use: "read" | "write" | "point";
}

const EDGES: number[] = [0, -1, 31, 32, 33, 768, -768, 65536, 2 ** 31 - 1, -(2 ** 31)];
export const ARITHMETIC: string[] = ["+", "+", "-", "*", "/", "%", "%", "%", "&", "|", "^", "<<", ">>"];

const contains = (outer: Type, inner: Type): boolean => sameType(outer, inner) || partsOf(outer).some((each) => contains(each, inner));

export class Expressions {
    readonly dice: Dice;
    readonly functions: Func[] = [];
    // Innermost last.
    readonly scopes: Visible[][] = [[]];

    constructor(dice: Dice) {
        this.dice = dice;
    }

    visible(): Visible[] {
        return [...new Map(this.scopes.flat().map((each) => [each.name, each])).values()];
    }

    integer(): number {
        return this.dice.choose<number>([
            [5, (): number => this.dice.below(19) - 9],
            [2, (): number => this.dice.pick(EDGES)],
            [1, (): number => this.dice.below(2 ** 32) | 0],
        ]);
    }

    type(): Type {
        const scalar = (): Scalar => this.dice.pick(["i32", "i32", "u32", "bool"]);
        return this.dice.choose<Type>([
            [6, (): Type => vectorOf(scalar(), 1)],
            [3, (): Type => vectorOf(scalar(), 2 + this.dice.below(3))],
            [2, (): Type => arrayOf(vectorOf(scalar(), this.dice.pick([1, 1, 2])), 2 + this.dice.below(4))],
            [1, (): Type => this.dice.pick(STRUCTS)],
        ]);
    }

    constant(type: Type, number: () => number = (): number => this.integer()): Expression {
        if (type.kind !== "scalar") return construct(type, type.parts.map((each) => this.constant(each, number)));
        return literal(type, type.scalar === "bool" ? number() & 1 : type.scalar === "u32" ? number() >>> 0 : number());
    }

    // A variable, or a part of one, of the type and for the use.
    place(type: Type, uses: Visible["use"][], depth: number): Expression | undefined {
        const roots = this.visible().filter((each) => uses.includes(each.use) && contains(each.access.type, type));
        // Leaning to the latest declarations brings loop counters into play.
        const root = roots[Math.max(this.dice.below(roots.length + 1), this.dice.below(roots.length + 1)) - 1] ?? roots.at(-1);
        return root && this.descend(root.access, type, depth);
    }

    // WGSL has no pointer to a vector's component.
    pointer(type: Type, depth: number): Expression | undefined {
        const place = this.place(type, ["point"], depth);
        return !place || ("base" in place && place.base.type.kind === "vector") ? undefined : unary("&", place);
    }

    // What may follow `operator` when a run-time value of `type` comes before it.
    rightOperand(type: Type, operator: string, depth: number): Expression {
        const isShift = operator === "<<" || operator === ">>";
        const mayBeScalar = "+-*/%".includes(operator) && this.dice.oneIn(2);
        const wanted = vectorOf(isShift ? "u32" : (scalarIn(type) as Scalar), mayBeScalar ? 1 : widthOf(type));
        let right = this.any(wanted, depth);
        if (right.isConstant && isShift) right = this.constant(wanted, () => this.dice.below(32));
        if (right.isConstant && "/%".includes(operator)) right = this.constant(wanted, () => this.integer() || 3);
        return right.kind === "literal" ? { ...right, hasSuffix: this.dice.oneIn(2) } : right;
    }

    runtime(type: Type, depth: number): Expression {
        const value = this.any(type, depth);
        if (!value.isConstant) return value;
        if (type.kind !== "scalar") return construct(type, type.parts.map((each) => this.runtime(each, 0)));
        return construct(type, [named(U32, this.dice.pick(["lane", "trace"]))]);
    }

    any(type: Type, depth: number): Expression {
        const deep = (weight: number): number => (depth > 0 ? weight : 0);
        const isBool = scalarIn(type) === "bool";
        return this.dice.choose<Expression>([
            [1, (): Expression => this.constant(type)],
            [depth > 0 ? 2 : 5, (): Expression | undefined => this.place(type, ["read", "write", "point"], depth - 1)],
            [deep(3), (): Expression | undefined => this.call(type, depth - 1)],
            [deep(2), (): Expression => this.constructed(type, depth - 1)],
            [deep(1), (): Expression | undefined => this.picked(type, depth - 1)],
            [deep(isInteger(type) ? 7 : 0), (): Expression => this.arithmetic(type, depth - 1)],
            [deep(isBool ? 5 : 0), (): Expression => this.comparison(type, depth - 1)],
            [deep(sameType(type, BOOL) ? 9 : 0), (): Expression | undefined => this.logical(depth - 1)],
            [deep(scalarIn(type) ? 2 : 0), (): Expression => this.builtin(type, depth - 1)],
        ]);
    }

    call(type: Type | undefined, depth: number): Expression | undefined {
        const callees = this.functions.filter((each) => !type || contains(each.result, type));
        if (callees.length === 0 || this.dice.oneIn(3)) {
            const noted = call(U32, "note", [this.any(U32, depth)]);
            return !type || sameType(type, U32) ? noted : type.kind === "scalar" ? construct(type, [noted]) : undefined;
        }
        const { name, parameters, result } = this.dice.pick(callees);
        const operands = parameters.map((each) => (each.isPointer ? this.pointer(each.type, depth) : this.any(each.type, depth)));
        if (operands.includes(undefined)) return undefined;
        return this.descend(call(result, name, operands as Expression[]), type ?? result, depth);
    }

    private descend(base: Expression, type: Type, depth: number): Expression {
        if (sameType(base.type, type)) return base;
        const parts = partsOf(base.type);
        if (base.type.kind !== "struct" && depth >= 0 && this.dice.oneIn(2)) {
            const index = binary(U32, construct(U32, [this.runtime(I32, depth)]), "%", literal(U32, parts.length));
            return this.descend(indexed(base, index), type, depth - 1);
        }
        const fitting = parts.flatMap((each, index) => (contains(each, type) ? [index] : []));
        return this.descend(part(base, this.dice.pick(fitting)), type, depth);
    }

    private constructed(type: Type, depth: number): Expression {
        if (scalarIn(type) && (type.kind === "scalar" || this.dice.oneIn(3))) {
            return construct(type, [this.runtime(vectorOf(this.dice.pick(["bool", "bool", "i32", "u32"]), widthOf(type)), depth)]);
        }
        return construct(type, this.dice.oneIn(8) ? [] : partsOf(type).map((each) => this.any(each, depth)));
    }

    // Components of a vector that need not be in memory.
    private picked(type: Type, depth: number): Expression | undefined {
        const scalar = scalarIn(type);
        if (!scalar) return undefined;
        const base = this.any(vectorOf(scalar, 2 + this.dice.below(3)), depth);
        if (type.kind === "scalar") return this.descend(base, type, depth);
        return { kind: "swizzle", type, isConstant: base.isConstant, base, indices: partsOf(type).map(() => this.dice.below(widthOf(base.type))) };
    }

    private arithmetic(type: Type, depth: number): Expression {
        const operator = this.dice.pick(ARITHMETIC);
        const small = (): number => this.dice.below(19) - 9 || 2;
        return this.dice.choose<Expression>([
            [8, (): Expression => binary(type, this.runtime(type, depth), operator, this.rightOperand(type, operator, depth))],
            [1, (): Expression => unary(scalarIn(type) === "i32" && this.dice.oneIn(2) ? "-" : "~", this.runtime(type, depth))],
            [2, (): Expression => {
                const left = this.any(vectorOf(scalarIn(type) as Scalar, 1), depth);
                return binary(type, left, this.dice.pick(["-", "/", "%"]), this.runtime(type, depth));
            }],
            [scalarIn(type) === "i32" ? 1 : 0, (): Expression =>
                binary(type, this.constant(type, small), this.dice.pick(["*", "/", "%"]), literal(I32, small(), false))],
        ]);
    }

    private comparison(type: Type, depth: number): Expression {
        if (this.dice.oneIn(5)) return binary(type, this.any(type, depth), this.dice.pick(["&", "|", "==", "!="]), this.any(type, depth));
        const compared = vectorOf(this.dice.pick(["i32", "u32"]), widthOf(type));
        return binary(type, this.any(compared, depth), this.dice.pick(["==", "!=", "<", "<=", ">", ">="]), this.any(compared, depth));
    }

    private logical(depth: number): Expression | undefined {
        if (!this.dice.oneIn(5)) return binary(BOOL, this.any(BOOL, depth), this.dice.pick(["&&", "||"]), this.any(BOOL, depth + this.dice.below(2)));
        // An index that is in range only because of the test before it, as in `i > 0 && a[i - 1] > 0`.
        const arrays = this.visible().filter(({ access }) => access.type.kind === "array" && access.type.parts[0].kind === "scalar");
        const counter = this.place(I32, ["read", "write", "point"], -1);
        if (arrays.length === 0 || !counter || counter.isConstant) return undefined;
        const array = this.dice.pick(arrays).access;
        const index = binary(I32, counter, "-", literal(I32, this.dice.below(3), false));
        const inRange = binary(BOOL, construct(U32, [index]), "<", literal(U32, widthOf(array.type)));
        return binary(BOOL, inRange, "&&", construct(BOOL, [indexed(array, index)]));
    }

    private builtin(type: Type, depth: number): Expression {
        const make = (name: string, operands: Expression[]): Expression => ({ kind: "builtin", type, isConstant: false, name, operands });
        const first = (): Expression => this.runtime(type, depth);
        const integer = isInteger(type) ? 2 : 0;
        return this.dice.choose<Expression>([
            [3, (): Expression => make("select", [first(), this.any(type, depth), this.any(vectorOf("bool", this.dice.pick([1, widthOf(type)])), depth)])],
            [integer, (): Expression => make(this.dice.pick(["min", "max"]), [first(), this.any(type, depth)])],
            [integer, (): Expression => make(this.dice.pick(["abs", "countOneBits", "firstLeadingBit", "firstTrailingBit", "reverseBits"]), [first()])],
            [2 - integer, (): Expression => unary("!", this.any(type, depth))],
            [sameType(type, BOOL) ? 2 : 0, (): Expression => make(this.dice.pick(["any", "all"]), [this.runtime(vectorOf("bool", 3), depth)])],
        ]);
    }
}
