import { AppError } from '#ports/errors.ts';
import { decodeText, type DecodedText } from './decode-text.ts';
import { normalizeText } from './source-lines.ts';

const MAX_MEGABYTES = 2;
export const MAX_SCRIPT_BYTES = MAX_MEGABYTES * 1024 * 1024;
const HEAD_BYTES = 1024;

/** The part of a browser's `File` that is needed here. */
type ScriptFile = Pick<File, 'name' | 'size' | 'slice'>;

const EXPORT = 'Export it as Fountain or plain text, and open that.';

const NOT_TEXT =
  'is not a text file that this page can read: it holds binary data, or is in an encoding such as UTF-32. Open a .fountain or .txt file in UTF-8.';

/** Formats that writers try by mistake, known by their first characters or, where those say little, by name. */
const OTHER_FORMATS = [
  { what: 'a PDF', start: /^\s*%PDF-/ },
  { what: 'a Final Draft file', start: /^\s*(<\?xml[^>]*>\s*)?(<![^>]*>\s*)?<FinalDraft\b/, name: /\.fd[xr]$/i },
  { what: 'a rich text (RTF) file', start: /^\{\\rtf/ },
  { what: 'a word processor’s document', name: /\.(docx?|odt|pages)$/i },
];

/** Gives a file's text, or throws an `AppError` that names the cause and the way out. */
export async function readScriptFile(file: ScriptFile): Promise<DecodedText> {
  const refusal = (problem: string) => new AppError('invalid-argument', `“${file.name}” ${problem}`);
  const tooLarge = file.size > MAX_SCRIPT_BYTES;

  // The start of an oversized file is still read: "it is a PDF" helps more than "it is too large".
  const buffer = await file
    .slice(0, tooLarge ? HEAD_BYTES : file.size)
    .arrayBuffer()
    .catch(() => {
      throw refusal('could not be read. It may be a folder, or it may have been moved.');
    });
  const bytes = new Uint8Array(buffer);
  const decoded = decodeText(bytes);
  const heads = [new TextDecoder().decode(bytes.subarray(0, HEAD_BYTES)), decoded?.text.slice(0, HEAD_BYTES) ?? ''];

  const format = OTHER_FORMATS.find(
    ({ start, name }) => heads.some((head) => start?.test(head)) || name?.test(file.name),
  );
  if (format) throw refusal(`is ${format.what}. ${EXPORT}`);
  if (tooLarge) throw refusal(`is over ${MAX_MEGABYTES} MB, the most that this page opens. Try a part of it.`);
  if (!decoded) throw refusal(NOT_TEXT);

  // DOS ended its text files with Ctrl-Z.
  const text = normalizeText(decoded.text).replaceAll('\u001A', '');
  if (text.trim() === '') throw refusal('is empty.');
  return { text, encoding: decoded.encoding };
}
