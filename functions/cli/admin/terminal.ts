import { createInterface } from 'node:readline';
import { AppError } from '#ports/errors.ts';
import type { AdminOptions } from './root.ts';

/** A user's name may hold control characters, which a terminal would obey. */
export const printable = (text: string): string => text.replaceAll(/(?![\r\n])\p{Cc}/gu, '\uFFFD');

export function printResult({ json }: AdminOptions, result: unknown, lines: string[]): void {
  const oneLine = (line: string) => printable(line.replaceAll(/[\r\n]+/g, ' '));
  console.log(json ? JSON.stringify(result, null, 2) : lines.map(oneLine).join('\n'));
}

export const minute = (date: Date) => `${date.toISOString().slice(0, 16).replace('T', ' ')} UTC`;

/** `NaN` for anything but digits. `Number` alone would accept "0x10", "1e3" and "". */
export const wholeNumber = (typed: string): number => (/^\d+$/.test(typed.trim()) ? Number(typed) : Number.NaN);

export const labelled = (rows: Record<string, string | number>): string[] =>
  Object.entries(rows).map(([label, value]) => `${`${label}:`.padEnd(14)}${value}`);

/** Anything but a typed "yes" is a no, an input that has ended included. */
export async function confirm({ yes }: AdminOptions, question: string): Promise<void> {
  if (yes) return;
  process.stderr.write(`${question} Type yes to go on: `);
  const lines = createInterface({ input: process.stdin });
  const answer = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (answer.done || !process.stdin.isTTY) process.stderr.write('\n');
  if (!answer.done && answer.value.trim().toLowerCase() === 'yes') return;
  throw new AppError('cancelled', 'Nothing was changed. Add --yes to go on without being asked.');
}

const PROGRESS_EVERY_MS = 1000;

/** On standard error, so that the result can be piped. */
export function progressPrinter(): (line: string) => void {
  let printedAtMs = 0;
  return (line) => {
    if (Date.now() - printedAtMs < PROGRESS_EVERY_MS) return;
    printedAtMs = Date.now();
    console.error(line);
  };
}
