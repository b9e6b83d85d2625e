import { expect, test } from 'vitest';
import { parseEmphasis } from '#core/domain/fountain/emphasis.ts';

const marked = (source) =>
  parseEmphasis(source)
    .map(({ text, bold, italic, underline }) => {
      const styles = `${bold ? 'b' : ''}${italic ? 'i' : ''}${underline ? 'u' : ''}`;
      return styles ? `${styles}(${text})` : text;
    })
    .join('');

test.each([
  ['*low* **tide** ***now*** _here_', 'i(low) b(tide) bi(now) u(here)'],
  ['_the *last* boat_', 'u(the )iu(last)u( boat)'],
  ['**the *last* boat**', 'b(the )bi(last)b( boat)'],
  ['***last* boat**', 'bi(last)b( boat)'],
  ['_**SLACK WATER**_', 'bu(SLACK WATER)'],
  ['un*believ*able', 'uni(believ)able'],
  ['**\\*41\\***', 'b(*41*)'],
  ['a\\_b\\_c \\\\*d*', 'a_b_c \\i(d)'],
  ['C:\\boats\\', 'C:\\boats\\'],
  ['press *4 or *5', 'press *4 or *5'],
  ['2 * 3 * 4', '2 * 3 * 4'],
  ['*one\ntwo*', '*one\ntwo*'],
  ['**half*', '*i(half)'],
  ['sign ____ here ____', 'sign ____ here ____'],
])('%j', (source, expected) => {
  expect(marked(source)).toBe(expected);
});
