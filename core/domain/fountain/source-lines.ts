export interface SourceLine {
  /** Counted from 0. */
  line: number;
  text: string;
}

/** Normalizes line endings and accents, and drops byte order marks. */
export const normalizeText = (text: string): string =>
  text
    .replaceAll('\uFEFF', '')
    .replace(/\r\n?|[\v\f\u0085\u2028\u2029]/g, '\n')
    // Normalizing is quadratic in a run of combining marks. No language stacks more than Unicode's limit of 30.
    .replace(/(\p{M}{30})\p{M}+/gu, '$1')
    .normalize('NFC');

/**
 * Splits a script into lines, dropping the boneyard and setting notes aside.
 * A line that held nothing else goes too, so that it cannot split a speech.
 */
export function splitSource(source: string): { lines: SourceLine[]; notes: SourceLine[] } {
  const text = normalizeText(source);
  const nextBoneyardEnd = forwardSearch(text, /\*\//g);
  const nextNoteEnd = forwardSearch(text, /\]\]/g);
  const nextEmptyLine = forwardSearch(text, /\n ?\n/g);
  const lines: SourceLine[] = [];
  const notes: SourceLine[] = [];
  let current: SourceLine = { line: 0, text: '' };
  let line = 0;
  let position = 0;
  let lineWasCut = false;

  const endLine = (end: number) => {
    current.text += text.slice(position, end);
    if (lineWasCut) current.text = current.text.trimEnd();
    if (current.text || !lineWasCut) lines.push(current);
    current = { line: ++line, text: '' };
    position = end + 1;
    lineWasCut = false;
  };

  const cut = (start: number, end: number): SourceLine => {
    const inside = { line, text: text.slice(start + 2, end) };
    const before = text.slice(position, start);
    current.text += before;
    line += inside.text.split('\n').length - 1;
    position = end + 2;
    // "a [[note]] b" leaves one space, not two.
    if (text[position] === ' ' && (before.endsWith(' ') || !current.text)) position++;
    lineWasCut = true;
    return inside;
  };

  for (const { 0: mark, index } of text.matchAll(/\\[\\/[]|\n|\/\*|\[\[/g)) {
    if (index < position) continue;
    if (mark === '\n') {
      endLine(index);
    } else if (mark === '/*') {
      const end = nextBoneyardEnd(index + 2);
      if (end < Infinity) cut(index, end);
    } else if (mark === '[[') {
      const end = nextNoteEnd(index + 2);
      if (end < nextEmptyLine(index)) notes.push(cut(index, end));
    }
  }
  endLine(text.length);
  return { lines, notes };
}

/** Remembers its last find, so that a thousand unclosed marks cost one scan and not a thousand. */
function forwardSearch(text: string, pattern: RegExp): (from: number) => number {
  let found = -1;
  return (from) => {
    if (found < from) {
      pattern.lastIndex = from;
      found = pattern.exec(text)?.index ?? Infinity;
    }
    return found;
  };
}
