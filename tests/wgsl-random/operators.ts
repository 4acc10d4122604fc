// WGSL's operators and integer builtins on one component, in exact arithmetic. Booleans are 0 and 1.
import type { Scalar } from "./tree.ts";

type Operation = (...operands: bigint[]) => bigint | boolean;

const bitsOf = (value: bigint): string => BigInt.asUintN(32, value).toString(2).padStart(32, "0");
const position = (fromLeft: number): bigint => BigInt(fromLeft < 0 ? -1 : 31 - fromLeft);

export const UNARY: Record<string, Operation> = {
    "-": (a) => -a,
    "~": (a) => ~a,
    "!": (a) => a === 0n,
};

// BigInt division truncates, as WGSL's does. At run time x / 0 is x, x % 0 is 0, and shifts count modulo 32.
export const BINARY: Record<string, Operation> = {
    "+": (a, b) => a + b,
    "-": (a, b) => a - b,
    "*": (a, b) => a * b,
    "/": (a, b) => (b === 0n ? a : a / b),
    "%": (a, b) => (b === 0n ? 0n : a % b),
    "&": (a, b) => a & b,
    "|": (a, b) => a | b,
    "^": (a, b) => a ^ b,
    "<<": (a, b) => a << b % 32n,
    ">>": (a, b) => a >> b % 32n,
    "==": (a, b) => a === b,
    "!=": (a, b) => a !== b,
    "<": (a, b) => a < b,
    "<=": (a, b) => a <= b,
    ">": (a, b) => a > b,
    ">=": (a, b) => a >= b,
};

export const BUILTINS: Record<string, Operation> = {
    abs: (a) => (a < 0n ? -a : a),
    min: (a, b) => (a < b ? a : b),
    max: (a, b) => (a > b ? a : b),
    select: (a, b, condition) => (condition === 0n ? a : b),
    countOneBits: (a) => BigInt(bitsOf(a).replaceAll("0", "").length),
    firstLeadingBit: (a) => position(bitsOf(a < 0n ? ~a : a).indexOf("1")),
    firstTrailingBit: (a) => position(bitsOf(a).lastIndexOf("1")),
    reverseBits: (a) => BigInt(`0b${[...bitsOf(a)].reverse().join("")}`),
};

export function convert(scalar: Scalar, value: bigint | boolean): bigint {
    if (scalar === "bool") return BigInt(Boolean(value));
    return scalar === "i32" ? BigInt.asIntN(32, BigInt(value)) : BigInt.asUintN(32, BigInt(value));
}
