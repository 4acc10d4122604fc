// Whatever the schema language accepts means what it means in Node.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { stripTypeScriptTypes } from 'node:module';
import test from 'node:test';
import { BUILD } from '../support/places.ts';
import { generator } from './generate.mjs';

function show(value) {
  if (Array.isArray(value)) return `[${Array.from(value, show).join(',')}]`;
  if (typeof value === 'string') return JSON.stringify(value).replace(/\\./g, escape => escape === '\\n' ? '\\u000a' : escape);
  if (value && typeof value === 'object') return `{${Object.entries(value).map(([key, each]) => `${key}:${show(each)}`).join(',')}}`;
  return Object.is(value, -0) ? '-0' : String(value);
}

function inNode(program) {
  try {
    return show(new Function(`"use strict"; ${program}\nreturn result`)());
  } catch {
    return 'error';
  }
}

// Gives how many of the programs ran without an error.
function compare(programs, toJavaScript) {
  const input = programs.map(program => `${program}\f`).join('');
  const lines = execFileSync(`${BUILD}/tests/lang_tool_evaluate`, { input, encoding: 'utf8', maxBuffer: 1 << 28 }).split('\n');
  return programs.filter((program, i) => {
    const expected = inNode(toJavaScript(program));
    assert.equal(expected === 'error' ? lines[i].slice(0, 5) : lines[i], expected, `${program}\n${lines[i]}\n${expected}`);
    return expected !== 'error';
  }).length;
}

test('generated programs', () => {
  const programs = Array.from({ length: 1500 }, generator(Number(process.env.SEED ?? 1)));
  assert.ok(compare(programs, program => program) > programs.length * 0.8);
});

test('TypeScript as people write it', () => {
  const programs = readFileSync(new URL('corpus.txt', import.meta.url), 'utf8').split('----\n');
  assert.equal(compare(programs, program => stripTypeScriptTypes(program, { mode: 'transform' })), programs.length);
});

// Each would pass the limit of steps if one operation took time for the whole size.
test('queues, deletions and growing strings take time only for what changes', () => {
  const loop = 'for (let i = 0; i < 1e5; i++)';
  const programs = [
    `const o = {}; ${loop} o['k' + i] = i; for (const key in o) if (o[key] % 9999) delete o[key]; const result = o;`,
    `const o = {}; ${loop} o[i] = i; ${loop} delete o[i]; ${loop} { o.a = i; delete o.a; } const result = o;`,
    `const a = []; let result = 0; ${loop} a.push(i); while (a.length) result += a.shift();`,
    `const a = []; ${loop} a.unshift(i); ${loop} a.push(a.shift()); ${loop} a.unshift(a.pop()); const result = a.slice(0, 3);`,
    `const a = []; ${loop} a.splice(1, 0, i, -i); ${loop} a.splice(2, 1); const result = a.slice(0, 4);`,
    `let s = ''; ${loop} s += 'né ' + i; const result = [s.length, s.slice(-12)];`,
    `let s = ''; ${loop} s = \`\${s}\${i},\`; ${loop} s = '(' + s + ')'; const result = [s.length, s.slice(99998, 100005)];`,
    `const s = 'aé€'.repeat(5e4); let result = 0; ${loop} result += s.charCodeAt(i); ${loop} result += s[s.length - 1 - i] === 'é';`,
  ];
  assert.equal(compare(programs, program => program), programs.length);
});

test('random changes to a large object, an array and strings that share their bytes', () => {
  const programs = Array.from({ length: 12 }, (_, seed) => `let x = ${seed + 1};
    const pick = n => (x = x * 48271 % 2147483647) % n;
    const o = {}, a = [], kept = ['ab😀'.repeat(70)], byText = {}, result = [];
    for (let i = 0; i < 6000; i++) {
      const key = pick(3) ? 'k' + pick(60) : pick(20), s = kept[kept.length - 1 - pick(Math.min(kept.length, 2))];
      if (pick(i % 2000 < 1000 ? 3 : 8) < 2) o[key] = i; else delete o[key];
      a.splice(pick(2) ? pick(3) : pick(a.length + 1), pick(3), ...[i, -i, i].slice(pick(4)));
      if (i % 8 === 0) kept.push(pick(3) ? s + pick(2) : 'é' + s);
      if (i % 200 === 0) byText[s] = i;
      if (i % 97 === 0) result.push({ ...o }, key in o, a.join(), s === s.slice(0, 2) + s.slice(2), s.codePointAt(pick(s.length)), kept[pick(kept.length)]);
    }
    result.push(o, byText);`);
  assert.equal(compare(programs, program => program), programs.length);
});
