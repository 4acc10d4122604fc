// Whatever the schema language accepts means what it means in Node.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { stripTypeScriptTypes } from 'node:module';
import test from 'node:test';
import { compare } from './compare.mjs';
import { generator } from './generate.mjs';

test('generated programs', () => {
  const programs = Array.from({ length: 1500 }, generator(Number(process.env.SEED ?? 1)));
  assert.ok(compare(programs, program => program) > programs.length * 0.8);
});

test('TypeScript as people write it', () => {
  const programs = readFileSync(new URL('corpus.txt', import.meta.url), 'utf8').split('----\n');
  assert.equal(compare(programs, program => stripTypeScriptTypes(program, { mode: 'transform' })), programs.length);
});
