export interface DecodedText {
  text: string;
  /** Windows-1252 is a guess: any bytes at all are valid in it. */
  encoding: 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';
}

// oxlint-disable-next-line no-control-regex -- these are what tells a binary file from text
const CONTROL_CHARACTER = /[\0-\x08\x0e-\x19\x1c-\x1f]/;

/** Reads text in whichever encoding a writer's editor saved it. `null` means that it is not text. */
export function decodeText(bytes: Uint8Array): DecodedText | null {
  const decoded = decodeUtf16(bytes) ?? decodeBytewise(bytes);
  return CONTROL_CHARACTER.test(decoded.text) ? null : decoded;
}

const decode = (bytes: Uint8Array, encoding: DecodedText['encoding']): DecodedText => ({
  text: new TextDecoder(encoding).decode(bytes),
  encoding,
});

const count = (text: string, pattern: RegExp) => text.length - text.replace(pattern, '').length;

function decodeUtf16(bytes: Uint8Array): DecodedText | null {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return decode(bytes, 'utf-16le');
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return decode(bytes, 'utf-16be');
  if (!bytes.includes(0)) return null;

  // With no byte order mark, the right order is the one that yields spaces and line breaks, or failing that ASCII.
  const little = decode(bytes, 'utf-16le');
  const big = decode(bytes, 'utf-16be');
  const lead = (pattern: RegExp) => count(little.text, pattern) - count(big.text, pattern);
  const best = (lead(/[ \r\n]/g) || lead(/[!-~]/g)) >= 0 ? little : big;
  const readsAsText = count(best.text, /[ -~\r\n]/g) >= best.text.length / 100 && !best.text.includes('\uFFFD');
  return readsAsText ? best : null;
}

function decodeBytewise(bytes: Uint8Array): DecodedText {
  const utf8 = decode(bytes, 'utf-8');
  const broken = count(utf8.text, /\uFFFD/g);
  if (broken === 0 || isUtf8(bytes)) return utf8;
  const sound = count(utf8.text, /[\u0080-\uFFFC]/g);
  const hasMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  return sound > broken || hasMark ? decodeMixed(bytes) : decode(bytes, 'windows-1252');
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/** A UTF-8 file to which an older editor has added lines. */
function decodeMixed(bytes: Uint8Array): DecodedText {
  const utf8Lines = decode(bytes, 'utf-8').text.split('\n');
  const legacyLines = decode(bytes, 'windows-1252').text.replace(/^ï»¿/, '').split('\n');
  const lines = utf8Lines.map((line, index) => (line.includes('\uFFFD') ? legacyLines[index] : line));
  return { text: lines.join('\n'), encoding: 'windows-1252' };
}
