import * as fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { withoutEmphasis } from '#core/domain/fountain/emphasis.ts';
import { outlineOf } from '#core/domain/fountain/outline.ts';
import { parseFountain } from '#core/domain/fountain/parse.ts';
import { readScriptFile } from '#core/domain/fountain/read-script-file.ts';
import { AppError } from '#ports/errors.ts';
import { ScriptPage } from '#src/features/marketing/script/script-page.tsx';
import { splitPassages } from '#src/features/marketing/try-it/passages.ts';
import { featureScript } from './feature-script.ts';

const MARKS = [...'\n\n\n \t.!@~>=#^*_()<\\', '\n\n', '  ', '===', '[[', ']]', 'TO:', 'INT. ', 'Title: ', '#1#'];
const WORDS = ['OTTO', 'INÉS', '李明', 'rain', '<img src=x>'];
const scriptOf = (pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 60, size: 'max' }).map((all) => all.join(''));
const script = scriptOf([...MARKS, ...WORDS, '/*', '*/']);
const anyText = fc.oneof(script, fc.string({ unit: 'binary' }));
const check = (property) => fc.assert(property, { numRuns: 1000 });

test('any text parses, outlines and renders, in source order and with its markup as text', () => {
  check(
    fc.property(anyText, (source) => {
      const elements = parseFountain(source);
      const lines = outlineOf(elements).scenes.map(({ line }) => line);
      expect(lines).toEqual([...new Set(lines)].toSorted((a, b) => a - b));
      expect(splitPassages(elements).flatMap((passage) => passage.elements)).toEqual(elements);
      expect(renderToStaticMarkup(createElement(ScriptPage, { elements }))).not.toContain('<img');
    }),
  );
});

test('no word outside a boneyard is lost or repeated', () => {
  const timesIn = (text) => text.match(/rain/g)?.length ?? 0;
  check(
    fc.property(scriptOf([...MARKS, ...WORDS]), (source) => {
      expect(timesIn(JSON.stringify(parseFountain(source)))).toBe(timesIn(source));
    }),
  );
});

test('emphasis removes nothing but marks', () => {
  const unmarked = (text) => text.replace(/[*_\\]/g, '');
  check(
    fc.property(anyText, (text) => {
      expect(unmarked(withoutEmphasis(text))).toBe(unmarked(text));
    }),
  );
});

test('line endings, a byte order mark and the form of accents change nothing', () => {
  check(
    fc.property(script, fc.constantFrom('\r\n', '\r'), (source, ending) => {
      expect(parseFountain(`\uFEFF${source.replaceAll('\n', ending).normalize('NFD')}`)).toEqual(parseFountain(source));
    }),
  );
});

test('any bytes give text or a message', async () => {
  await fc.assert(
    fc.asyncProperty(fc.uint8Array(), async (bytes) => {
      const outcome = await readScriptFile(new File([bytes], 'a.txt')).catch((error) => error);
      expect(outcome instanceof AppError || outcome.text.length > 0).toBe(true);
    }),
    { numRuns: 1000 },
  );
});

test('a new paragraph redraws its own scene and no other', () => {
  const passagesOf = (source) => splitPassages(parseFountain(source));
  const before = new Map(passagesOf(featureScript()).map(({ key, signature }) => [key, signature]));
  const after = passagesOf(featureScript().replace('= Ticket 40 ', 'Thunder.\n\n= Ticket 40 '));
  expect(after.filter(({ key, signature }) => before.get(key) !== signature)).toHaveLength(1);
});
