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
