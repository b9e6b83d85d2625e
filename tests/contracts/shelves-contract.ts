import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import type { ShelvesPort } from '#ports/server/shelf.ts';
import { Timestamp } from '#ports/timestamp.ts';

const Note = v.object({ lines: v.array(v.string()), at: v.nullable(Timestamp) });
const note = (...lines: string[]) => ({ lines, at: null });

export const shelvesContract = (name: string, open: () => ShelvesPort) =>
  describe(`ShelvesPort on ${name}`, () => {
    test('gives back what was set, on that shelf alone', () => {
      const shelves = open();
      const dated = { lines: ['FADE IN:'], at: new Date(1_800_000_000_123) };
      shelves.open('notes', Note).set('__proto__', dated);

      expect(shelves.open('notes', Note).get('__proto__')).toEqual(dated);
      expect(shelves.open('notes', Note).get('constructor')).toBeUndefined();
      expect(shelves.open('others', Note).values()).toEqual([]);
    });

    test('counts a change only once it is set', () => {
      const notes = open().open('notes', Note);
      const first = note('one');
      notes.set('a', first);
      for (const copy of [first, notes.get('a'), ...notes.values()]) copy.lines.push('two');

      expect(notes.get('a')).toEqual(note('one'));
    });

    test('lists in order of first insertion', () => {
      const notes = open().open('notes', Note);
      for (const key of ['c', 'b', 'a']) notes.set(key, note(key));
      notes.set('c', note('c again'));
      notes.delete('b');
      notes.delete('missing');
      notes.set('b', note('b again'));

      expect(notes.values()).toEqual([note('c again'), note('a'), note('b again')]);
    });

    test('refuses a record that does not fit the schema', () => {
      const notes = open().open('notes', Note);

      expect(() => notes.set('a', { lines: 1 })).toThrow(v.ValiError);
      expect(notes.values()).toEqual([]);
    });

    test('lets atomic work nest, read its own writes and return', () => {
      const shelves = open();
      const notes = shelves.open('notes', Note);
      const result = shelves.atomically(() => {
        shelves.atomically(() => notes.set('a', note('one')));
        return notes.get('a');
      });

      expect([result, notes.get('a')]).toEqual([note('one'), note('one')]);
    });
  });
