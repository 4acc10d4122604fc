// Seeded random programs that mean the same here and in JavaScript.
const numbers = ['0', '1', '2', '3', '-1', '-0', '0.5', '2.5', '-2.5', '1.005', '7', '31', '32', '255', '1e21', '1e-7', '0xff',
  '2147483648', '4294967297', '9007199254740993', '123.456', '0.1', 'NaN', 'Infinity', '1_000'];
const others = ['true', 'false', 'null', 'undefined', '""', '"a"', '"1"', '" 12 "', '"0x10"', '"1e3"', '"a,b,,c"', '"éa日"',
  '"-4.5px"', '[]', '[2]', '[3, 1, 2]', '[1, , [2, "b"]]', '({})', '({b: 1, 2: 0, a: [4], 1: 5})'];
// TypeScript reads `a < b > (c)` as a generic call, so no bracket follows a `>`.
const binary = [...'+ + - * / % & | ^ << < <= >= == != === !== && ||'.split(' '), '> 1 *', '>> 1 *', '>>> 1 *'];
const assigning = '= += -= *= /= %= &= |= ^= <<= >>= >>>= &&= ||= ??='.split(' ');
// `@` is any expression, `#` a small number and `$` something that can be assigned.
const forms = ['(@ ? @ : @)', '(@, @)', '((@) ?? (@))', '(- (@))', '+(@)', '!@', '~@', 'typeof (@)', '$++', '--$', '`${@}:${@}`',
  '[@, ...[@, @]]', '({k: @, [@]: @, ...(@)})', '(@)?.length', '(@)?.[#]?.[0]', '((x, y = @) => x + y)(@)', '((#) ** 2)',
  ...'abs ceil floor round sign trunc sqrt fround clz32'.split(' ').map(f => `Math.${f}(@)`),
  ...'max min imul'.split(' ').map(f => `Math.${f}(@, @)`),
  ...'Number String Boolean parseFloat parseInt isNaN isFinite Number.isInteger Array.isArray JSON.stringify'.split(' ').map(f => `${f}(@)`),
  'parseInt(@, 16)', 'Object.is(@, @)', 'Object.entries((@) ?? 0)', 'JSON.stringify([@, {a: @}], null, #)', '((@) in o)',
  ...['toFixed(2)', 'toFixed()', 'toFixed(20)', 'toPrecision(1)', 'toPrecision(4)', 'toExponential()', 'toExponential(2)'].map(m => `Number(@).${m}`),
  '((@) | 0).toString(16)', '(((@) | 0) / 7).toLocaleString("en-US")',
  ...['slice(#, #)', 'substring(#, #)', 'at(#)', 'charAt(#)', 'charCodeAt(#)', 'indexOf(@, #)', 'lastIndexOf("e", #)', 'split(@)',
    'split("", #)', 'padStart(7, @)', 'padEnd(#)', 'trim()', 'toUpperCase()', 'toLowerCase()', 'repeat(2)', 'replace(@, @)',
    'replaceAll("e", @)', 'replaceAll("", "-")', 'startsWith(@)', 'endsWith("e", #)', 'includes(@)'].map(m => `String(@).${m}`),
  ...['map((x, i) => x + i)', 'filter(x => x)', 'reduce((s, x) => s + x)', 'reduceRight((s, x) => s + x, @)', 'flat()',
    'flatMap(x => [x, x])', 'slice(#, #)', 'splice(#, #, @)', 'concat(@, @)', 'join(@)', 'sort()', 'reverse()', 'fill(@, #)',
    'sort((p, q) => (p | 0) - (q | 0))', 'includes(@)', 'indexOf(@, #)', 'lastIndexOf(@, #)', 'at(#)', 'some(x => x > 1)',
    'every(x => x)', 'find(x => x)', 'findLastIndex(x => !x)', 'shift()', 'pop()', 'unshift(@)'].map(m => `[@, , @, @].${m}`)];
const statements = ['log.push(@);', 'log.push(@);', 'if (@) { § } else if (@) { § } else log.push(@)\n', '{ let a = 4; § log.push(a) }',
  'for (let i = 0; i < 3; i++) { later.push(() => i++); if (@) continue; § if (@) break; }', 'for (const [k, v = 9] of [[1], [2, @]]) { later.push(() => k + v); § }',
  'for (var key in @) { log.push(key) }', '{ let n = 0; do { § } while (++n < 2) }', '[a, o.p = @, ...b] = [@, @, @];',
  '({b: a = @, ...c} = {a: @, b: @, z: 1});', 'switch (#) { case 0: § case 1: § break; default: § case 2: § }',
  '{ log.push(f(@)); function f(x, ...r) { § return [x, r] } }', 'delete o.q;',
  '(() => { out: for (const x of "ab") for (const y of [1, 2]) { if (@) continue out; if (@) break out; log.push(x + y) } })();'];

export function generator(seed) {
  const below = bound => (seed = Math.imul(seed, 1664525) + 1013904223 >>> 0, Math.floor(seed / 2 ** 32 * bound));
  const pick = list => list[below(list.length)];
  const expand = (form, depth, nesting) => form.replace(/@|#|§|\$(?!\{)/g, mark => mark === '@' ? expression(depth)
    : mark === '§' ? statement(nesting) : pick(mark === '#' ? ['0', '1', '2', '-1', '-2', '5', '1.5'] : ['a', 'b', 'c', 'o.p', 'o["q"]']));
  function expression(depth) {
    const choice = depth ? below(10) : 0;
    if (choice < 2) return pick([numbers, numbers, others, ['a', 'b', 'c', 'o.p']][below(4)].map(x => x[0] === '-' ? `(${x})` : x));
    return expand(choice < 5 ? `@ ${pick(binary)} @` : choice < 6 ? `($ ${pick(assigning)} @)` : pick(forms), depth - 1);
  }
  const statement = nesting => expand(nesting ? pick(statements) : statements[0], 3, nesting - 1);
  return () => `let a = 1, b = "2", c; const o = {p: 3, q: [1]}, log = [], later = [];\n${statement(2)}\n${statement(2)}\n` +
    'const result = [log, later.map(f => f()), a, b, c, o];';
}
