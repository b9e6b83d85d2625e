const PLACES = ['INT. FERRY TERMINAL', 'EXT. PIER', 'INT. WHEELHOUSE', 'EXT. SALT MARSH', 'INT. OTTO’S KITCHEN'];
const CAST = ['INÉS', 'OTTO', 'DECKHAND', 'HARBOR MASTER', 'MARA', 'DR. OYELARAN', 'TEO'];

/** Two scenes fill about a page and a half, at 55 lines a page. */
const SCENES_PER_PAGE = 4 / 3;

function scene(index: number): string {
  const speaker = (offset: number) => CAST[(index + offset) % CAST.length];
  return `${PLACES[index % PLACES.length]} - ${index % 2 ? 'DAY' : 'NIGHT'} #${index + 1}#

= Ticket ${index} changes hands.

Rain on a tin roof. Somebody has been through the ledger with a red pencil, and has stopped, very neatly, at entry number ${index}. The kettle is *still warm*. [[Too much rain?]]

${speaker(0)}
You said the boat was empty when it came in. You said it twice, and you wrote it down.

${speaker(1)} (O.S.)
(not looking up)
I said there was nobody aboard. That is a different thing from empty.

A gull lands on the sill, considers them both, and leaves. The ticket lies between them on the counter, curling at one corner.

${speaker(0)}
Then tell me who bought the return half, because it was **punched** on Tuesday.

${speaker(2)}
Tuesday we didn't sail. Ask anyone. Ask the tide tables, they're more talkative.

${speaker(1)}
We sailed.

Nobody moves. Far out, a bell buoy rings once and thinks better of it.

CUT TO:

`;
}

/** A script of about that many printed pages. */
export const featureScript = (pages = 120): string =>
  Array.from({ length: Math.round(pages * SCENES_PER_PAGE) }, (_, index) => scene(index)).join('');

/** Inputs of about `length` characters on which a careless parser takes quadratic time or worse. */
export function awkwardScripts(length: number): Record<string, string> {
  const fill = (piece: string) => piece.repeat(length / piece.length);
  return {
    'spaces, then a letter': `${fill(' ')}a`,
    'capitals, then a small letter': `${fill('A ')}a\nb`,
    'unclosed boneyards': fill('/* '),
    'unclosed notes': `${fill('[[ ')}\n\n]]`,
    'notes on one line': fill('a [[b]] '),
    'unpaired emphasis': fill('*a _b '),
    'nested emphasis': `${fill('*a ')}${fill(' b*')}`,
    'two runs of stars': `${fill('*')}a${fill('*')}`,
    'open brackets in a cue': `A${fill('(')}\nb`,
    'hashes in a heading': `INT. A ${fill('#1')}`,
    'one endless speech': `A\n${fill('b\n  \n')}`,
    'one endless title': `Title:\n${fill('   a\n')}`,
    'blank lines': `a${fill('\n')}b`,
    'stacked accents': `a${fill('\u0301\u0316')}`,
  };
}
