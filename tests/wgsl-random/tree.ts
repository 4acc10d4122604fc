// The integer and boolean part of WGSL, as a tree.

export type Scalar = "bool" | "i32" | "u32";

export type Type =
    | { kind: "scalar"; scalar: Scalar }
    | { kind: "vector"; scalar: Scalar; parts: Type[] }
    | { kind: "array"; parts: Type[] }
    | { kind: "struct"; name: string; parts: Type[] };

export type Expression = { type: Type; isConstant: boolean } & (
    | { kind: "literal"; value: number; hasSuffix: boolean }
    | { kind: "name"; name: string }
    | { kind: "unary"; operator: string; operand: Expression }
    | { kind: "binary"; operator: string; left: Expression; right: Expression }
    | { kind: "construct"; operands: Expression[] }
    | { kind: "builtin" | "call"; name: string; operands: Expression[] }
    | { kind: "member"; base: Expression; index: number }
    | { kind: "swizzle"; base: Expression; indices: number[] }
    | { kind: "index"; base: Expression; index: Expression }
);

export interface Declaration {
    kind: "declare";
    keyword: "var" | "let" | "const";
    name: string;
    type: Type;
    value?: Expression;
}

export interface Branch {
    condition: Expression;
    body: Statement[];
}

// No values make it the default.
export interface Case {
    values: number[];
    body: Statement[];
}

export type Statement =
    | Declaration
    | { kind: "assign"; target: Expression; operator: string; value: Expression }
    | { kind: "step"; target: Expression; operator: "+" | "-" }
    | { kind: "evaluate"; value: Expression }
    | { kind: "block"; body: Statement[] }
    | { kind: "if"; branches: Branch[]; otherwise: Statement[] }
    | { kind: "switch"; selector: Expression; cases: Case[] }
    | { kind: "for"; start: Statement; condition: Expression; update: Statement; body: Statement[] }
    | { kind: "while"; condition: Expression; body: Statement[] }
    | { kind: "loop"; body: Statement[]; continuing: Statement[]; breakIf?: Expression }
    | { kind: "break" | "continue" }
    | { kind: "return"; value: Expression };

export interface Parameter {
    name: string;
    type: Type;
    isPointer: boolean;
}

export interface Func {
    name: string;
    parameters: Parameter[];
    result: Type;
    body: Statement[];
}

// Besides its own declarations a program sees `trace`, `lane` and `note`, which folds its argument into `trace`.
export interface Program {
    seed: number;
    globals: Declaration[];
    // An array in workgroup memory, of which each lane uses its own element.
    shared: { name: string; element: Type };
    // The last is the entry, which takes three i32.
    functions: Func[];
    inputs: number[][]; // for each lane
}

export const LANES: number = 6;

export const scalarOf = (scalar: Scalar): Type => ({ kind: "scalar", scalar });
export const BOOL: Type = scalarOf("bool");
export const I32: Type = scalarOf("i32");
export const U32: Type = scalarOf("u32");

// A width of 1 is the scalar itself.
export function vectorOf(scalar: Scalar, width: number): Type {
    return width === 1 ? scalarOf(scalar) : { kind: "vector", scalar, parts: Array<Type>(width).fill(scalarOf(scalar)) };
}

export const arrayOf = (element: Type, count: number): Type => ({ kind: "array", parts: Array<Type>(count).fill(element) });
export const partsOf = (type: Type): Type[] => (type.kind === "scalar" ? [] : type.parts);
export const widthOf = (type: Type): number => Math.max(partsOf(type).length, 1);
export const scalarIn = (type: Type): Scalar | undefined => ("scalar" in type ? type.scalar : undefined);
export const isInteger = (type: Type): boolean => scalarIn(type) === "i32" || scalarIn(type) === "u32";

const INNER: Type = { kind: "struct", name: "Inner", parts: [I32, vectorOf("u32", 2), BOOL] };
export const STRUCTS: Type[] = [INNER, { kind: "struct", name: "Outer", parts: [vectorOf("i32", 3), INNER, arrayOf(I32, 3)] }];

export function typeName(type: Type): string {
    switch (type.kind) {
        case "scalar":
            return type.scalar;
        case "vector":
            return `vec${type.parts.length}<${type.scalar}>`;
        case "array":
            return `array<${typeName(type.parts[0])}, ${type.parts.length}>`;
        case "struct":
            return type.name;
    }
}

export const sameType = (a: Type, b: Type): boolean => typeName(a) === typeName(b);

export const literal = (type: Type, value: number, hasSuffix: boolean = true): Expression => ({
    kind: "literal", type, isConstant: true, value, hasSuffix,
});
export const named = (type: Type, name: string, isConstant: boolean = false): Expression => ({ kind: "name", type, isConstant, name });
export const unary = (operator: string, operand: Expression): Expression => ({
    kind: "unary", type: operand.type, isConstant: operand.isConstant, operator, operand,
});
export const binary = (type: Type, left: Expression, operator: string, right: Expression): Expression => ({
    kind: "binary", type, isConstant: left.isConstant && right.isConstant, operator, left, right,
});
export const construct = (type: Type, operands: Expression[]): Expression => ({
    kind: "construct", type, isConstant: operands.every((operand) => operand.isConstant), operands,
});
export const call = (type: Type, name: string, operands: Expression[]): Expression => ({
    kind: "call", type, isConstant: false, name, operands,
});
export const indexed = (base: Expression, index: Expression): Expression => ({
    kind: "index", type: partsOf(base.type)[0], isConstant: base.isConstant && index.isConstant, base, index,
});

export function part(base: Expression, index: number): Expression {
    if (base.type.kind === "array") return indexed(base, literal(I32, index, false));
    return { kind: "member", type: partsOf(base.type)[index], isConstant: base.isConstant, base, index };
}

// Every scalar within a value, in order.
export function leaves(base: Expression): Expression[] {
    return base.type.kind === "scalar" ? [base] : base.type.parts.flatMap((_, index) => leaves(part(base, index)));
}
