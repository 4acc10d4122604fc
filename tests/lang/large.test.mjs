// Large objects, arrays and strings in the schema language.
import assert from 'node:assert/strict';
import test from 'node:test';
import { compare } from './compare.mjs';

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
