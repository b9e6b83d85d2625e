interface Span {
  text: string;
  bold: boolean;
  italic: boolean;
  underline: boolean;
}

type Style = Exclude<keyof Span, 'text'>;

/** Text, or a run of marks. A run's `text` holds the marks that found no partner, which are printed. */
interface Token {
  text: string;
  closes: Style[];
  opens: Style[];
}

const TOKEN = /\\[\\*_[\]/]|\*+|_+|\n|[^\\*_\n]+|\\/g;

/** Splits text at its `*italic*`, `**bold**` and `_underline_` marks. A mark with no partner on its line is text. */
export function parseEmphasis(text: string): Span[] {
  const depth = { bold: 0, italic: 0, underline: 0 };
  const spans: Span[] = [];
  for (const token of pairMarks(text)) {
    for (const style of token.closes) depth[style]--;
    append(spans, { text: token.text, bold: depth.bold > 0, italic: depth.italic > 0, underline: depth.underline > 0 });
    for (const style of token.opens) depth[style]++;
  }
  return spans;
}

export const withoutEmphasis = (text: string): string =>
  pairMarks(text)
    .map((token) => token.text)
    .join('');

function pairMarks(text: string): Token[] {
  const tokens: Token[] = [];
  let openStars: Token[] = [];
  let openUnderscores: Token[] = [];
  for (const { 0: found, index } of text.matchAll(TOKEN)) {
    const token: Token = { text: found.startsWith('\\') ? found.slice(-1) : found, closes: [], opens: [] };
    tokens.push(token);
    if (found === '\n') {
      openStars = [];
      openUnderscores = [];
    } else if (found.startsWith('*') || found === '_') {
      const open = found === '_' ? openUnderscores : openStars;
      // A mark must touch the word that it opens or closes, so that "dial *69 or *70" is not emphasis.
      if (text.charAt(index - 1).trim()) close(token, open);
      if (token.text && text.charAt(index + found.length).trim()) open.push(token);
    }
  }
  return tokens;
}

function close(closer: Token, open: Token[]): void {
  for (let opener = open.at(-1); opener && closer.text; opener = open.at(-1)) {
    const width = Math.min(opener.text.length, closer.text.length, 2);
    const starStyle = width === 2 ? 'bold' : 'italic';
    const style = closer.text === '_' ? 'underline' : starStyle;
    opener.opens.push(style);
    closer.closes.push(style);
    opener.text = opener.text.slice(width);
    closer.text = closer.text.slice(width);
    if (!opener.text) open.pop();
  }
}

function append(spans: Span[], span: Span): void {
  const last = spans.at(-1);
  if (last?.bold === span.bold && last.italic === span.italic && last.underline === span.underline) {
    last.text += span.text;
  } else if (span.text) {
    spans.push(span);
  }
}
