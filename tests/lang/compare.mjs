// Runs programs in the schema language and in Node, and holds them to the same results.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { BUILD } from '../support/places.ts';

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
export function compare(programs, toJavaScript) {
  const input = programs.map(program => `${program}\f`).join('');
  const lines = execFileSync(`${BUILD}/tests/lang_tool_evaluate`, { input, encoding: 'utf8', maxBuffer: 1 << 28 }).split('\n');
  return programs.filter((program, i) => {
    const expected = inNode(toJavaScript(program));
    assert.equal(expected === 'error' ? lines[i].slice(0, 5) : lines[i], expected, `${program}\n${lines[i]}\n${expected}`);
    return expected !== 'error';
  }).length;
}
