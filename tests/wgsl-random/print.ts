// A tree as WGSL text, with few more parentheses than the grammar needs.
import { type Expression, type Func, type Program, type Statement, LANES, STRUCTS, partsOf, typeName } from "./tree.ts";

const PRODUCTS: string[] = ["*", "/", "%"];
const SUMS: string[] = ["+", "-"];
const COMPARISONS: string[] = ["==", "!=", "<", "<=", ">", ">="];

function standsBare(inner: string, outer: string, isLeft: boolean): boolean {
    const isArithmetic = PRODUCTS.includes(inner) || SUMS.includes(inner);
    if (PRODUCTS.includes(outer)) return isLeft && PRODUCTS.includes(inner);
    if (SUMS.includes(outer)) return isLeft ? isArithmetic : PRODUCTS.includes(inner);
    if (COMPARISONS.includes(outer)) return isArithmetic;
    if (outer === "&&" || outer === "||") return COMPARISONS.includes(inner) || (isLeft && inner === outer);
    return isLeft && inner === outer && "&|^".includes(outer);
}

function operand(inner: Expression, outer: string, isLeft: boolean): string {
    const isBare = inner.kind !== "binary" || standsBare(inner.operator, outer, isLeft);
    return isBare ? expression(inner) : `(${expression(inner)})`;
}

function primary(inner: Expression): string {
    const text = expression(inner);
    return inner.kind === "binary" || /^[-!~*&]/.test(text) ? `(${text})` : text;
}

// `f(a < b, c > d)` would read as a template.
function list(operands: Expression[]): string {
    return operands.map((each) => (each.kind === "binary" && expression(each).includes(" < ") ? primary(each) : expression(each))).join(", ");
}

function expression(node: Expression): string {
    switch (node.kind) {
        case "literal":
            if (typeName(node.type) === "bool") return String(node.value !== 0);
            if (node.value === -(2 ** 31)) return "i32(-2147483648)";
            return `${node.value}${node.hasSuffix ? typeName(node.type)[0] : ""}`;
        case "name":
            return node.name;
        case "unary":
            return node.operator + primary(node.operand);
        case "binary":
            return `${operand(node.left, node.operator, true)} ${node.operator} ${operand(node.right, node.operator, false)}`;
        case "construct":
            return `${typeName(node.type)}(${list(node.operands)})`;
        case "builtin":
        case "call":
            return `${node.name}(${list(node.operands)})`;
        case "member":
            return `${primary(node.base)}.${node.base.type.kind === "vector" ? "xyzw"[node.index] : `m${node.index}`}`;
        case "swizzle":
            return `${primary(node.base)}.${node.indices.map((index) => "xyzw"[index]).join("")}`;
        case "index":
            return `${primary(node.base)}[${expression(node.index)}]`;
    }
}

function braces(lines: string[]): string {
    return ["{", ...lines.map((line) => line.replace(/^/gm, "    ")), "}"].join("\n");
}

const block = (body: Statement[]): string => braces(body.map(statement));
const clause = (node: Statement): string => statement(node).slice(0, -1);

function statement(node: Statement): string {
    switch (node.kind) {
        case "declare":
            return `${node.keyword} ${node.name}${node.value ? ` = ${expression(node.value)}` : `: ${typeName(node.type)}`};`;
        case "assign":
            return `${expression(node.target)} ${node.operator}= ${expression(node.value)};`;
        case "step":
            return `${primary(node.target)}${node.operator.repeat(2)};`;
        case "evaluate":
            return `${node.value.kind === "call" ? "" : "_ = "}${expression(node.value)};`;
        case "block":
            return block(node.body);
        case "if": {
            const branches = node.branches.map(({ condition, body }) => `if ${expression(condition)} ${block(body)}`);
            return [...branches, ...(node.otherwise.length > 0 ? [block(node.otherwise)] : [])].join(" else ");
        }
        case "switch": {
            const cases = node.cases.map(({ values, body }) => `${values.length > 0 ? `case ${values.join(", ")}` : "default"}: ${block(body)}`);
            return `switch (${expression(node.selector)}) ${braces(cases)}`;
        }
        case "for":
            return `for (${clause(node.start)}; ${expression(node.condition)}; ${clause(node.update)}) ${block(node.body)}`;
        case "while":
            return `while (${expression(node.condition)}) ${block(node.body)}`;
        case "loop": {
            const exit = node.breakIf ? [`break if ${expression(node.breakIf)};`] : [];
            return `loop ${braces([...node.body.map(statement), `continuing ${braces([...node.continuing.map(statement), ...exit])}`])}`;
        }
        case "break":
        case "continue":
            return `${node.kind};`;
        case "return":
            return `return ${expression(node.value)};`;
    }
}

function func({ name, parameters, result, body }: Func): string {
    const declared = parameters.map((each) => `${each.name}: ${each.isPointer ? `ptr<function, ${typeName(each.type)}>` : typeName(each.type)}`);
    return `fn ${name}(${declared.join(", ")}) -> ${typeName(result)} ${block(body)}`;
}

export function printProgram({ globals, shared, functions }: Program): string {
    return [
        ...globals.map((global) => statement(global).replace(/^var/, "var<private>")),
        `var<workgroup> ${shared.name}: array<${typeName(shared.element)}, ${LANES}>;`,
        ...functions.map(func),
    ].join("\n");
}

export function printStructs(): string {
    return STRUCTS.map((type) => `struct ${typeName(type)} ${braces(partsOf(type).map((member, i) => `m${i}: ${typeName(member)},`))}`).join("\n");
}

export { expression as printExpression };
